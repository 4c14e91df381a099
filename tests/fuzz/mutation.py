"""Damage that knows nothing of the format, apart from a list of pieces that matter in it."""

from collections.abc import Sequence
from random import Random


def mutate(rng: Random, original: bytes, pieces: Sequence[bytes]) -> bytes:
    data = bytearray(original)
    for _ in range(rng.choice((1, 1, 1, 2, 3, 8))):
        # Headers and lengths come first, so the start gets more than its share.
        at = rng.randrange(min(len(data), rng.choice((24, len(data)))) + 1)
        length, piece = rng.choice((1, 1, 2, 4, 40)), rng.choice(pieces)
        match rng.randrange(7):
            case 0 if at < len(data):
                data[at] ^= 1 << rng.randrange(8)
            case 1:
                data[at : at + length] = rng.randbytes(length)
            case 2:
                data[at : at + len(piece)] = piece
            case 3:
                data[at:at] = piece
            case 4:
                data[at:at] = data[at : at + length] * rng.choice((1, 2, 150))
            case 5:
                del data[at : at + length]
            case _:
                del data[at:]
    return bytes(data)
