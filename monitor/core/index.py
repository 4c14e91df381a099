"""A hash index of fixed size, from keys to places. Entries are never moved or removed.

A bucket is one cache line of 16-bit tags, filled from the front; a full one spills into the next.
A tag is part of the key, so a match is only a candidate: about 1 absent key in 2,300 gets one.
`places` holds each entry's row number, at the same position as its tag, and 9 more bits of the key,
so that a false candidate seldom costs the reading of a row.
"""

from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from monitor.core.compiled import compiled, compiled_for_threads, inner, matching, prefetch
from monitor.core.rows import KEY, Cells, Ints, Mask, Rows

BUCKET = 32
PLACE_BITS = 23
_LOAD = 0.8
_LOOK_AHEAD = 16

Places = np.ndarray[tuple[int, ...], np.dtype[np.uint32]]


def buckets_for(capacity: int) -> int:
    return int(capacity / BUCKET / _LOAD) + 1


@inner
def _home(key: int, buckets: int) -> int:
    return (((key >> 32) & 0xFFFFFFFF) * buckets) >> 32


@inner
def _tag(key: int) -> np.uint16:
    return np.uint16(max(key & 0xFFFF, 1))  # 0 marks a free entry


@inner
def _check(key: Any) -> Any:
    return key >> 16 & 0x1FF


@compiled
def insert(tags: Cells, places: Places, rows: Rows, first_place: int) -> None:
    buckets = len(tags)
    for row in range(len(rows)):
        if row + _LOOK_AHEAD < len(rows):
            prefetch(tags, _home(rows[row + _LOOK_AHEAD, KEY], buckets))
        bucket = _home(rows[row, KEY], buckets)
        while tags[bucket, BUCKET - 1]:
            bucket = (bucket + 1) % buckets
        used = trailing_zeros(matching(tags, bucket, np.uint16(0)))
        tags[bucket, used] = _tag(rows[row, KEY])
        places[bucket * BUCKET + used] = _check(rows[row, KEY]) << PLACE_BITS | first_place + row


@compiled_for_threads
def _scan(tags: Cells, keys: Ints, found: Ints) -> int:
    buckets = len(tags)
    count = 0
    for number in range(len(keys)):
        if number + _LOOK_AHEAD < len(keys):
            prefetch(tags, _home(keys[number + _LOOK_AHEAD], buckets))
        bucket, tag = _home(keys[number], buckets), _tag(keys[number])
        while True:
            matches = matching(tags, bucket, tag)
            while matches:
                if count < found.shape[1]:
                    found[0, count] = number
                    found[1, count] = bucket * BUCKET + trailing_zeros(matches)
                count += 1
                matches &= matches - 1
            if not tags[bucket, BUCKET - 1]:
                break
            bucket = bucket + 1 if bucket + 1 < buckets else 0
    return count


def candidates(tags: Cells, keys: Ints) -> tuple[Ints, Ints]:
    """Pairs of an index into `keys` and a position in `places` that may hold that key."""
    room = len(keys) + 64
    while (count := _scan(tags, keys, found := np.empty((2, room), np.int64))) > room:
        room = count
    return found[0, :count], found[1, :count]


def places_of(values: Ints, keys: Ints) -> tuple[Ints, Mask]:
    """The row numbers in these values of `places`, and which of them may belong to these keys."""
    return values & (1 << PLACE_BITS) - 1, values >> PLACE_BITS == _check(keys)
