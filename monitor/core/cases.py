"""The open cases: found by key, closed by opening time.

Cases are appended to the newest *generation*, which has a fixed size and its own index. So nothing
is ever rehashed or copied as the number of cases grows, and a generation is dropped whole when
its last case closes. Closing writes nothing: a row is closed if it opened at or before
`closed_through_ms`.
"""

import mmap
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from monitor.core import index
from monitor.core.numbering import lower_to
from monitor.core.rows import KEY, LONG_AGO_MS, NEVER_MS, OPENED, Ints, Rows, select

BLOCK = 1024  # rows that share one record of their earliest opening time
_BLOCKS_AT_ONCE = 64


def _zeroed(count: int, dtype: DTypeLike) -> tuple[mmap.mmap, NDArray[Any]]:
    """An array that starts on a page and takes memory only where it is written."""
    pages = mmap.mmap(-1, count * np.dtype(dtype).itemsize, flags=mmap.MAP_PRIVATE)
    if hasattr(mmap, "MADV_HUGEPAGE") and len(pages) >= 1 << 22:
        pages.madvise(mmap.MADV_HUGEPAGE)
    return pages, np.frombuffer(pages, dtype)


class Generation:
    def __init__(self, capacity: int, width: int) -> None:
        self.capacity = capacity
        self.size = 0
        buckets = index.buckets_for(capacity)
        self._pages, words = _zeroed(capacity * width, np.int64)
        self._rows: Rows = words.reshape(capacity, width)
        self._tags = _zeroed(buckets * index.BUCKET, np.uint16)[1].reshape(buckets, index.BUCKET)
        self._places = _zeroed(buckets * index.BUCKET, np.uint32)[1]
        # For each block, a time at or before the opening of every case that is open in it.
        self._earliest_ms = np.full(-(-capacity // BLOCK), NEVER_MS)
        self.earliest_ms = NEVER_MS
        self._released_bytes = 0

    def append(self, rows: Rows) -> None:
        index.insert(self._tags, self._places, rows, self.size)
        self._rows[self.size : self.size + len(rows)] = rows
        self._note_openings(np.arange(self.size, self.size + len(rows)), rows)
        self.size += len(rows)

    def find(self, keys: Ints, closed_through_ms: int) -> tuple[Ints, Ints, Rows]:
        """The open cases with these keys: their indexes in `keys`, their places and their rows."""
        numbers, entries = index.candidates(self._tags, keys)
        places = self._places.take(entries).astype(np.int64)
        rows = self._rows.take(places, axis=0)
        real = (rows[:, KEY] == keys.take(numbers)) & (rows[:, OPENED] > closed_through_ms)
        return select(numbers, real), select(places, real), select(rows, real)

    def update(self, places: Ints, rows: Rows) -> None:
        row = np.dtype((np.void, rows.shape[1] * rows.itemsize))
        self._rows.view(row).put(places, rows.view(row))
        self._note_openings(places, rows)

    def close(self, after_ms: int, through_ms: int) -> Iterator[Rows]:
        due = np.flatnonzero(self._earliest_ms <= through_ms)
        for start in range(0, len(due), _BLOCKS_AT_ONCE):
            blocks = due[start : start + _BLOCKS_AT_ONCE]
            places = (blocks[:, None] * BLOCK + np.arange(BLOCK)).ravel()
            rows = self._rows.take(places[places < self.size], axis=0)
            opened_ms = rows[:, OPENED]
            still_open = opened_ms > through_ms
            self._earliest_ms[blocks] = np.minimum.reduceat(
                np.where(still_open, opened_ms, NEVER_MS), np.arange(len(blocks)) * BLOCK
            )
            yield select(rows, ~still_open & (opened_ms > after_ms))
        self.earliest_ms = int(self._earliest_ms.min())
        self._release_closed_rows()

    def _note_openings(self, places: Ints, rows: Rows) -> None:
        lower_to(self._earliest_ms, places // BLOCK, rows[:, OPENED].copy())
        self.earliest_ms = int(rows[:, OPENED].min(initial=self.earliest_ms))

    def _release_closed_rows(self) -> None:
        """Give back the pages before the first open case. Zeros read as closed cases too."""
        first_open = int(np.argmax(self._earliest_ms != NEVER_MS)) * BLOCK
        closed_bytes = first_open * self._rows.strides[0] // mmap.PAGESIZE * mmap.PAGESIZE
        if closed_bytes > self._released_bytes:
            self._pages.madvise(
                mmap.MADV_DONTNEED, self._released_bytes, closed_bytes - self._released_bytes
            )
            self._released_bytes = closed_bytes


@dataclass(frozen=True, slots=True)
class Found:
    """Copies of some open cases, and where they came from."""

    rows: Rows
    key_indexes: Ints
    origins: list[tuple[Generation, Ints]]


class Cases:
    def __init__(self, width: int, generation_rows: tuple[int, int] = (1 << 16, 1 << 23)) -> None:
        self._width = width
        self._smallest, self._largest = generation_rows
        self._generations: list[Generation] = []
        self.closed_through_ms = LONG_AGO_MS
        self.count = 0

    def find(self, keys: Ints) -> Found:
        rows = [np.empty((0, self._width), np.int64)]
        key_indexes = [np.empty(0, np.int64)]
        origins = []
        for generation in self._generations:
            numbers, places, found = generation.find(keys, self.closed_through_ms)
            if len(found):
                rows.append(found)
                key_indexes.append(numbers)
                origins.append((generation, places))
        return Found(np.concatenate(rows), np.concatenate(key_indexes), origins)

    def save(self, found: Found, rows: Rows) -> None:
        """`rows` are the found cases as they are now, followed by new ones."""
        for generation, places in found.origins:
            generation.update(places, rows[: len(places)])
            rows = rows[len(places) :]
        while len(rows):
            newest = self._generation_with_room()
            fitting = rows[: newest.capacity - newest.size]
            newest.append(fitting)
            self.count += len(fitting)
            rows = rows[len(fitting) :]

    def close(self, through_ms: int) -> Iterator[Rows]:
        """Close the cases that opened at or before `through_ms`, and yield them in pieces."""
        if through_ms <= self.closed_through_ms:
            return
        for generation in list(self._generations):
            if generation.earliest_ms <= through_ms:
                for rows in generation.close(self.closed_through_ms, through_ms):
                    self.count -= len(rows)
                    yield rows
                if generation.earliest_ms == NEVER_MS:
                    self._generations.remove(generation)
        self.closed_through_ms = through_ms

    def _generation_with_room(self) -> Generation:
        if not self._generations or self._generations[-1].size == self._generations[-1].capacity:
            # Every lookup asks every generation, so they are kept few: each doubles the room.
            capacity = min(max(self.count, self._smallest), self._largest)
            self._generations.append(Generation(capacity, self._width))
        return self._generations[-1]
