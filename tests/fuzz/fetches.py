"""Fetches with one damaged batch, in every codec. The checksum is mostly repaired afterwards."""

import struct
import zlib
from collections import Counter
from itertools import pairwise
from random import Random

import lz4.frame
import numpy as np
import zstandard
from kafka.codec import snappy_encode
from kafka.record.default_records import DefaultRecordBatchBuilder

from monitor.decode.records import NEWLINE
from monitor.sources.batches import Unpacked, unpack
from tests.fuzz.mutation import mutate
from tests.fuzz.values import count_in_full, some_value
from tests.sources.building import with_right_checksum

HEADER_BYTES = 61
CODECS = {
    "none": (0, bytes),
    "gzip": (1, lambda body: zlib.compress(body, 1, 31)),
    "snappy": (2, lambda body: snappy_encode(body, xerial_compatible=False)),
    "snappy-java": (2, lambda body: snappy_encode(body, xerial_blocksize=300)),
    "lz4": (3, lambda body: lz4.frame.compress(body, store_size=False)),
    "lz4-sized": (3, lz4.frame.compress),
    "zstd": (4, zstandard.compress),
}
# Where each number of the header starts, and its size. The checksum covers those from 21 on.
HEADER_FIELDS = [(0, 8), (8, 4), (12, 4), (16, 1), (21, 2), (23, 4), (27, 8), (35, 8), (57, 4)]
EXTREMES = [0, 1, -1, -2, -4, 60, 2**31 - 1, 2**31, 2**62, 2**63 - 1, 2**63]
# Varints and fixed-width lengths: zero, minus one, the largest, and too long to be one.
PIECES = [
    b"\0",
    b"\1",
    *(
        b"\xff" * size + last
        for size in (1, 3, 4, 8, 9, 11)
        for last in (b"\x01", b"\x0f", b"\x7f")
    ),
    *(b"\xfe" + b"\xff" * size + b"\x01" for size in (3, 8)),
    *(struct.pack(f"{order}i", n) for order in "<>" for n in (0, -1, -4, -20, 2**31 - 1)),
]
DAMAGES = ("none", "records", "compressed", "header", "base offset", "bytes")


def _batch(rng: Random, base: int, values: list[bytes | None], codec: str, damage: str) -> bytes:
    builder = DefaultRecordBatchBuilder(2, 0, rng.random() < 0.2, 7, 0, 0, 1 << 30)
    for delta, value in enumerate(values):
        headers = [("h", b"v")] * rng.randrange(2)
        builder.append(delta, 1000 + delta, rng.choice((None, b"key")), value, headers)
    built = builder.build()
    header, body = built[:HEADER_BYTES], bytes(built[HEADER_BYTES:])
    number, compress = CODECS[codec]
    header[:8] = struct.pack(">q", base)
    header[22] |= number
    body = compress(mutate(rng, body, PIECES) if damage == "records" else body)
    body = mutate(rng, body, PIECES) if damage == "compressed" else body
    built = with_right_checksum(header + body)
    if damage in ("header", "base offset"):
        at, size = rng.choice(HEADER_FIELDS) if damage == "header" else (0, 8)
        old = int.from_bytes(built[at : at + size])
        new = rng.choice(
            [rng.choice(EXTREMES), old ^ 1 << rng.randrange(8 * size), old - 1, old + 1]
        )
        built[at : at + size] = (new % 256**size).to_bytes(size)
        built = with_right_checksum(built) if at > 20 else built
    return mutate(rng, built, PIECES) if damage == "bytes" else bytes(built)


def _check_shape(unpacked: Unpacked, offset: int, high: int) -> list[bytes | None]:
    """What the rest of the daemon relies on without checking. Gives the values."""
    records = unpacked.records
    assert len(records.bounds) - 1 == len(records.offsets) == len(records.timestamps_ms)
    assert (np.diff([0, *records.bounds, len(records.values)]) >= 0).all()
    for position in filter(None, (unpacked.end, unpacked.after_damage)):
        assert offset < position.offset <= high, "it would read again, or skip too far"
    end = unpacked.end.offset if unpacked.end else offset
    assert (np.diff([offset - 1, *records.offsets, end]) > 0).all()
    lines = [bytes(records.values[start:stop]) for start, stop in pairwise(records.bounds)]
    assert all(line[-1] == NEWLINE for line in lines if line)
    return [line[:-1] if line else None for line in lines]


def run_case(rng: Random, tally: Counter[str]) -> None:
    contents = [
        [some_value(rng, 0) for _ in range(rng.choice((1, 2, 9)))] for _ in range(rng.randint(1, 4))
    ]
    codecs = [rng.choice(list(CODECS)) for _ in contents]
    damaged, damage = rng.randrange(len(contents)), rng.choice(DAMAGES)
    first = high = rng.choice((0, 1000, 2**40))
    fetched = b""
    for number, (values, codec) in enumerate(zip(contents, codecs, strict=True)):
        fetched += _batch(rng, high, values, codec, damage if number == damaged else "none")
        high += len(values)
    offset = first + rng.randrange(len(contents[0]))
    aborted = [(7, rng.randrange(first, high))] if rng.random() < 0.1 else []

    unpacked = unpack(fetched, offset, aborted, high)

    read = _check_shape(unpacked, offset, high)
    if not aborted:
        sound = contents if damage == "none" else contents[:damaged]
        expected = [value for values in sound for value in values][offset - first :]
        assert read[: len(expected)] == expected, "a sound batch before the damage was lost"
    if damage in ("records", "compressed") and len(read):
        count_in_full(unpacked.records)
    tally["fetches"] += 1
    tally["fetches cut short"] += not unpacked.end or unpacked.end.offset < high
    tally[f"fetches damaged in {codecs[damaged]}"] += damage != "none"
