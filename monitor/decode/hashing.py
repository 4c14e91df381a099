"""XXH64 over many short texts at once. A library call for each would cost four times as much."""

import numpy as np
from numpy import uint64

from monitor.core.compiled import compiled, inner, read_word
from monitor.core.rows import Ints
from monitor.decode.records import Bytes

_PRIME_1 = uint64(0x9E3779B185EBCA87)
_PRIME_2 = uint64(0xC2B2AE3D27D4EB4F)
_PRIME_3 = uint64(0x165667B19E3779F9)
_PRIME_4 = uint64(0x85EBCA77C2B2AE63)
_PRIME_5 = uint64(0x27D4EB2F165667C5)


@inner
def _rotate(word: uint64, bits: int) -> uint64:
    return (word << uint64(bits)) | (word >> uint64(64 - bits))


@inner
def _absorb(state: uint64, word: uint64) -> uint64:
    return _rotate(state + word * _PRIME_2, 31) * _PRIME_1


@compiled
def hash_spans(data: Bytes, starts: Ints, stops: Ints, seeds: Ints) -> Ints:
    """The hash of each `data[start:stop]`, with its own seed. Spans must lie within `data`."""
    hashes = np.empty(len(starts), np.int64)
    zero = uint64(0)
    for span in range(len(starts)):
        at, stop, seed = starts[span], stops[span], uint64(seeds[span])
        state = seed + _PRIME_5
        if stop - at >= 32:
            a, b, c, d = seed + _PRIME_1 + _PRIME_2, seed + _PRIME_2, seed, seed - _PRIME_1
            while stop - at >= 32:
                a = _absorb(a, read_word(data, at))
                b = _absorb(b, read_word(data, at + 8))
                c = _absorb(c, read_word(data, at + 16))
                d = _absorb(d, read_word(data, at + 24))
                at += 32
            state = _rotate(a, 1) + _rotate(b, 7) + _rotate(c, 12) + _rotate(d, 18)
            for lane in (a, b, c, d):
                state = (state ^ _absorb(zero, lane)) * _PRIME_1 + _PRIME_4
        state += uint64(stop - starts[span])
        while stop - at >= 8:
            state = _rotate(state ^ _absorb(zero, read_word(data, at)), 27) * _PRIME_1 + _PRIME_4
            at += 8
        if stop - at >= 4:
            half = zero
            for byte in range(4):
                half |= uint64(data[at + byte]) << uint64(8 * byte)
            state = _rotate(state ^ half * _PRIME_1, 23) * _PRIME_2 + _PRIME_3
            at += 4
        for byte in range(at, stop):
            state = _rotate(state ^ uint64(data[byte]) * _PRIME_5, 11) * _PRIME_1
        state = (state ^ state >> uint64(33)) * _PRIME_2
        state = (state ^ state >> uint64(29)) * _PRIME_3
        hashes[span] = np.int64(state ^ state >> uint64(32))
    return hashes
