"""A sliding window: a ring of count buckets, whose memory does not depend on the traffic."""

from dataclasses import dataclass

import numpy as np

from monitor.core.compiled import compiled
from monitor.core.rows import FIRST_SEGMENT_CELL, LONG_AGO_MS, Cells, Ints, Rows
from monitor.core.state import State

_PARTS = 60
_BUCKETS = _PARTS + 1  # the clock's own bucket is only partly over
NOT_COUNTED = -1
WHOLE_MODEL = 0  # the slot that every case counts in, beside those of its segment values


@compiled
def _add(
    counts: Ints,
    earliest_ms: int,
    bucket_ms: int,
    time_ms: Ints,
    counters: Ints,
    cells: Cells,
    segments: int,
    amount: int,
) -> None:
    bucket, start_ms = 0, LONG_AGO_MS
    for case in range(len(time_ms)):
        counter = counters[case]
        if counter == NOT_COUNTED or time_ms[case] < earliest_ms:
            continue
        if not 0 <= time_ms[case] - start_ms < bucket_ms:  # dividing costs more than the rest
            number = time_ms[case] // bucket_ms
            bucket, start_ms = number % _BUCKETS, number * bucket_ms
        counts[bucket, WHOLE_MODEL, counter] += amount
        for cell in range(FIRST_SEGMENT_CELL, FIRST_SEGMENT_CELL + segments):
            counts[bucket, cells[case, cell], counter] += amount


@dataclass(frozen=True, slots=True)
class Recent:
    """The whole model's counts, bucket by bucket."""

    counts: Ints  # the oldest first
    start_ms: int
    bucket_ms: int


class Window:
    def __init__(self, length_ms: int, counters: int, segments: int) -> None:
        self._segments = segments
        self.length_ms = length_ms
        # A window that is added later must not take back what it never counted.
        self.empty_through_ms = LONG_AGO_MS
        self._bucket_ms = -(-length_ms // _PARTS)
        self._newest = LONG_AGO_MS // self._bucket_ms
        self._counts = np.zeros((_BUCKETS, 1, counters), np.int64)

    @property
    def reach_ms(self) -> int:
        """Nothing that is this old is still in the window."""
        return self._bucket_ms * _BUCKETS

    def make_room(self, slots: int) -> None:
        missing = slots - self._counts.shape[1]
        if missing > 0:
            self._counts = np.pad(self._counts, ((0, 0), (0, missing), (0, 0)))

    def slide(self, clock_ms: int) -> None:
        newest = clock_ms // self._bucket_ms
        for bucket in range(max(self._newest, newest - _BUCKETS) + 1, newest + 1):
            self._counts[bucket % _BUCKETS] = 0
        self._newest = newest

    def add(self, cases: Rows, time_ms: Ints, counters: Ints, amount: int) -> None:
        """Count cases, or with -1 take them back. No time may be ahead of the clock."""
        earliest_ms = max((self._newest - _PARTS) * self._bucket_ms, self.empty_through_ms + 1)
        cells = cases.view(np.uint16)
        _add(
            self._counts,
            earliest_ms,
            self._bucket_ms,
            time_ms,
            counters,
            cells,
            self._segments,
            amount,
        )

    def totals(self) -> Ints:
        """By slot and counter."""
        totals: Ints = self._counts.sum(axis=0)
        return totals

    def recent(self) -> Recent:
        oldest = self._newest - _PARTS
        counts = self._counts[np.arange(oldest, oldest + _BUCKETS) % _BUCKETS, WHOLE_MODEL]
        return Recent(counts, oldest * self._bucket_ms, self._bucket_ms)

    def export(self) -> State:
        return {
            "counts": self._counts,
            "newest": self._newest,
            "empty_through": self.empty_through_ms,
        }

    def restore(self, state: State | None, clock_ms: int) -> None:
        """Without a state, the window is new and begins at the clock."""
        if state:
            self._counts, self._newest = state["counts"], state["newest"]
        self.empty_through_ms = state["empty_through"] if state else clock_ms
