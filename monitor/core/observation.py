"""When a stream was observed. Only there does the lack of an event mean anything."""

from collections.abc import Iterable

import numpy as np

from monitor.core.rows import LONG_AGO_MS, NEVER_MS, Ints, Mask
from monitor.core.state import State

Span = tuple[int, int]  # the first and the last millisecond


def merged(spans: Iterable[Span], gap_ms: int = 0) -> list[Span]:
    """In order, with those at most `gap_ms` apart made one."""
    result: list[Span] = []
    for first, last in sorted(spans):
        if result and first - result[-1][1] <= gap_ms:
            result[-1] = (result[-1][0], max(result[-1][1], last))
        elif first <= last:
            result.append((first, last))
    return result


def within(spans: Iterable[Span], time_ms: Ints) -> Mask:
    edges = [edge for first, last in merged(spans) for edge in (first, last + 1)]
    inside: Mask = np.searchsorted(np.array(edges, np.int64), time_ms, side="right") % 2 == 1
    return inside


def share_outside(spans: Iterable[Span], start_ms: int, end_ms: int) -> float:
    inside = sum(max(0, min(last, end_ms) - max(first, start_ms)) for first, last in merged(spans))
    return 1 - inside / (end_ms - start_ms)


class Observation:
    def __init__(self, expect_every_ms: int | None) -> None:
        self._expect_every_ms = expect_every_ms
        self.unread: list[Span] = []
        self._heard: list[Span] = []  # runs of events with no long silence inside

    def miss(self, span: Span) -> None:
        self.unread = merged([*self.unread, span])

    def hear(self, time_ms: Ints) -> None:
        if self._expect_every_ms is not None and len(time_ms):
            ordered = np.sort(time_ms)
            ends = np.flatnonzero(np.diff(ordered) > self._expect_every_ms)
            firsts, lasts = ordered[np.append(0, ends + 1)], ordered[np.append(ends, -1)]
            runs = zip(firsts.tolist(), lasts.tolist(), strict=True)
            self._heard = merged([*self._heard, *runs], self._expect_every_ms)

    def outages(self, since_ms: int, clock_ms: int) -> list[Span]:
        """From when each silence became too long to when it ended. One may begin at `since_ms`."""
        if self._expect_every_ms is None:
            return []
        began = [since_ms, *(last for _, last in self._heard)]
        ended = [*(first for first, _ in self._heard), NEVER_MS]
        return [
            (start + self._expect_every_ms + 1, end - 1)
            for start, end in zip(began, ended, strict=True)
            if min(end, clock_ms) - start > self._expect_every_ms
        ]

    def forget(self, through_ms: int) -> None:
        """Times at or before `through_ms` will not be asked about again."""
        self.unread = [span for span in self.unread if span[1] > through_ms]
        while len(self._heard) > 1 and self._heard[1][0] <= through_ms:
            del self._heard[0]

    def export(self) -> State:
        return {"unread": self.unread, "heard": self._heard if self._expect_every_ms else None}

    def restore(self, state: State, clock_ms: int) -> None:
        self.unread = [(first, last) for first, last in state["unread"]]
        # Before there was an `expect_every`, no silence was too long.
        heard = [(LONG_AGO_MS, clock_ms)] if state["heard"] is None else state["heard"]
        self._heard = [(first, last) for first, last in heard if last > LONG_AGO_MS]
