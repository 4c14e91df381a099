"""One model's counting. `offer` takes events in any order; `advance` moves the clock over them.

What a case adds to the live view is a function of its row alone. So a batch is counted by taking
back what the touched rows added before and adding what they add now.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from monitor.core import binary, join, rows
from monitor.core.backlog import Backlog, Lane
from monitor.core.cases import Cases
from monitor.core.numbering import number_keys
from monitor.core.observation import Observation, Span, share_outside, within
from monitor.core.rows import (
    ABSENT,
    DUE,
    KEY,
    LONG_AGO_MS,
    NEVER_MS,
    OPENED,
    ORDER,
    OUTCOMES,
    PREDICTIONS,
    STREAM_NAMES,
    Ints,
    Mask,
    Rows,
)
from monitor.core.segments import SegmentSlots
from monitor.core.snapshot import CLOSING_RESULTS, Snapshot, WindowCounts
from monitor.core.state import State
from monitor.core.windows import Window

LIVE, SETTLED = "live", "settled"
_EVENTS_AT_ONCE = 1 << 14  # keeps a batch's working set in the processor's cache
_CASES_CLOSED_AT_ONCE = 1 << 21
_DEFERRED_LANE = (-1, -1)


@dataclass(frozen=True, slots=True)
class Rules:
    windows_ms: Mapping[str, int]
    wait_ms: int
    grace_ms: int
    negative_if_absent: tuple[bool, bool] = (False, False)  # by stream, as the next
    expect_every_ms: tuple[int | None, int | None] = (None, None)
    segments: tuple[str, ...] = ()
    max_segment_values: int = 0

    @property
    def lifetime_ms(self) -> int:
        """From a case's first event to its closing."""
        return self.wait_ms + self.grace_ms

    @property
    def history_ms(self) -> int:
        """How far back the events reach that the windows depend on."""
        longest_ms = max(self.windows_ms.values())
        return longest_ms + longest_ms // 60 + 60 + self.lifetime_ms + self.wait_ms

    @property
    def views(self) -> tuple[str, ...]:
        return ((LIVE,), (LIVE, SETTLED), (SETTLED,))[sum(self.negative_if_absent)]


class Engine:
    def __init__(self, rules: Rules, cases: Cases | None = None) -> None:
        self.rules = rules
        self.clock_ms = LONG_AGO_MS
        self.backlog = Backlog()
        self.segments = SegmentSlots(rules.segments, rules.max_segment_values)
        self.cases = cases or Cases(rows.width(len(rules.segments)))
        self._windows = {
            (view, name): Window(length_ms, len(binary.COUNTERS), len(rules.segments))
            for view in rules.views
            for name, length_ms in rules.windows_ms.items()
        }
        self._observations = [Observation(every_ms) for every_ms in rules.expect_every_ms]
        self._began_ms = NEVER_MS
        self._verdicts = np.zeros((4, 2), np.int64)  # by verdict and stream
        self._awaited = np.zeros(2, np.int64)
        self._closed = np.zeros(len(CLOSING_RESULTS), np.int64)

    def too_late(self, time_ms: Ints, due_ms: Ints) -> Mask:
        """Events so old that a case opened by them would already be closed. Do not offer them."""
        closed_ms = np.maximum(due_ms - self.rules.lifetime_ms, self.cases.closed_through_ms)
        return time_ms <= closed_ms

    def offer(self, lane: Lane, events: Rows) -> None:
        self._began_ms = int(events[:, DUE].min(initial=self._began_ms))
        self._observations[lane[0]].hear(events[:, DUE])
        self.backlog.add(lane, events)
        for window in self._windows.values():
            window.make_room(len(self.segments))

    def miss(self, stream: int, span: Span) -> None:
        """Some of the stream's records from this time will never be read."""
        self._observations[stream].miss(span)

    def next_step(self, clock_ms: int) -> int:
        """How far towards `clock_ms` one `advance` can go without taking very long."""
        lifetime_ms = self.rules.lifetime_ms
        closable_ms = self.cases.closable_through(clock_ms - lifetime_ms, _CASES_CLOSED_AT_ONCE)
        return closable_ms + lifetime_ms

    def advance(self, clock_ms: int, *, complete: bool = False) -> None:
        """Apply the events that are due by `clock_ms`, close cases and slide the windows.

        `complete` promises that every event up to `clock_ms` has been offered, as with files.
        """
        self.clock_ms = clock_ms = max(self.clock_ms, clock_ms)
        for window in self._windows.values():
            window.slide(clock_ms)
        self._apply_backlog(clock_ms if complete else clock_ms - self.rules.grace_ms)
        self.close(clock_ms - self.rules.lifetime_ms)

        reach_ms = max(window.reach_ms for window in self._windows.values())
        gone_ms = self.cases.closed_through_ms - reach_ms
        self.segments.release(gone_ms)
        for observation in self._observations:
            observation.forget(gone_ms - self.rules.wait_ms)

    def close(self, opened_through_ms: int) -> None:
        """Close cases. One that is closed before its time counts at the clock."""
        for closed in self.cases.close(opened_through_ms):
            self._awaited -= _lacking(closed)
            observed = rows.select(closed, ~within(self._unobserved(), closed[:, OPENED]))
            no_prediction, no_outcome = _lacking(observed)
            matched = len(observed) - no_prediction - no_outcome
            self._closed += (matched, no_outcome, no_prediction, len(closed) - len(observed))
            closed_ms = np.minimum(observed[:, OPENED] + self.rules.lifetime_ms, self.clock_ms)
            self._count(SETTLED, observed, closed_ms, 1)

    def snapshot(self) -> Snapshot:
        accepted = self._verdicts[join.ACCEPTED] + self._verdicts[join.CORRECTION]
        return Snapshot(
            clock_ms=self.clock_ms,
            windows=tuple(
                WindowCounts(
                    view,
                    name,
                    window.totals(),
                    binary.knowable(self.rules.negative_if_absent, live=view == LIVE),
                    self._covered(view, window),
                )
                for (view, name), window in self._windows.items()
            ),
            segment_slots=self.segments.in_use(),
            segment_overflows=dict(zip(self.segments.names, self.segments.overflows, strict=True)),
            accepted=tuple(accepted.tolist()),
            repeats=tuple(self._verdicts[join.REPEAT].tolist()),
            awaited=tuple(self._awaited.tolist()),
            corrections=int(self._verdicts[join.CORRECTION, OUTCOMES]),
            open_cases=self.cases.count,
            cases_on_disk=self.cases.count_on_disk,
            closed_cases=dict(zip(CLOSING_RESULTS, self._closed.tolist(), strict=True)),
            waiting_events=len(self.backlog),
        )

    def export(self) -> State:
        """Everything but the cases."""
        return {
            "clock": self.clock_ms,
            "began": self._began_ms,
            "verdicts": self._verdicts,
            "awaited": self._awaited,
            "closed": self._closed,
            "backlog": self.backlog.export(),
            "segments": self.segments.export(),
            "observed": {
                name: observation.export()
                for name, observation in zip(STREAM_NAMES, self._observations, strict=True)
            },
            "windows": {
                self._identity(view, window): window.export()
                for (view, _), window in self._windows.items()
            },
        }

    def restore(self, state: State) -> None:
        """The rules may have changed since, apart from the segments."""
        self.clock_ms, self._began_ms = state["clock"], state["began"]
        self._verdicts, self._awaited = state["verdicts"], state["awaited"]
        self._closed = state["closed"]
        self.backlog.restore(state.get("backlog", {}))
        self.segments.restore(state["segments"])
        for name, observation in zip(STREAM_NAMES, self._observations, strict=True):
            observation.restore(state["observed"][name], self.clock_ms)
        for (view, _), window in self._windows.items():
            if saved := state["windows"].get(self._identity(view, window)):
                window.restore(saved)
            else:
                window.empty_through_ms = self.clock_ms
            window.make_room(len(self.segments))

    def _identity(self, view: str, window: Window) -> str:
        """Windows with the same identity count the same thing, whatever they are called."""
        absent = zip(STREAM_NAMES, self.rules.negative_if_absent, strict=True)
        negatives = [name for name, negative in absent if negative and view == SETTLED]
        return " ".join([view, str(window.length_ms), *negatives])

    def _apply_backlog(self, complete_ms: int) -> None:
        deferred = None
        # Each batch asks every generation, so with many of them larger batches pay.
        at_once = _EVENTS_AT_ONCE * (1 + len(self.cases.generations) // 12)
        for events in self.backlog.take(self.clock_ms, at_once):
            # Deferred events go first in the next batch, or their successors would overtake them.
            batch = events if deferred is None else np.concatenate((deferred, events))
            deferred = self._apply(batch, complete_ms)
        if deferred is not None:
            deferred = self._apply(deferred, complete_ms)  # a later event may have freed some
        if deferred is not None:
            self.backlog.add(_DEFERRED_LANE, deferred)

    def _apply(self, events: Rows, complete_ms: int) -> Rows | None:
        """Returns the events that were deferred, if any."""
        keys = np.ascontiguousarray(events[:, KEY])
        firsts, id_of_event = number_keys(keys)
        found = self.cases.find(keys.take(firsts))
        cases = np.empty((len(found.rows) + len(events), events.shape[1]), np.int64)
        cases[: len(found.rows)] = found.rows
        count, verdicts = join.join(
            events, id_of_event, cases, found.key_indexes, self.rules.wait_ms, complete_ms
        )
        cases = cases[:count]
        self.cases.save(found, cases)
        for version, amount in ((found.rows, -1), (cases, 1)):
            self._awaited += amount * _lacking(version)
            self._count(LIVE, version, rows.times_ms(version), amount)

        tally = np.bincount(verdicts * 2 + (events[:, ORDER] & 1), minlength=8).reshape(4, 2)
        self._verdicts += tally
        if not tally[join.DEFERRED].any():
            return None
        return rows.select(events, verdicts == join.DEFERRED)

    def _count(self, view: str, cases: Rows, time_ms: Ints, amount: int) -> None:
        if view not in self.rules.views or not len(cases):
            return
        counters = binary.counters(
            rows.labels(cases, PREDICTIONS),
            rows.labels(cases, OUTCOMES),
            self.rules.negative_if_absent if view == SETTLED else (False, False),
        )
        for name in self.rules.windows_ms:
            self._windows[view, name].add(cases, time_ms, counters, amount)

    def _unobserved(self) -> list[Span]:
        """The opening times of cases for which silence cannot be taken as a negative."""
        wait_ms = self.rules.wait_ms
        spans = []
        for stream, observation in enumerate(self._observations):
            if self.rules.negative_if_absent[stream]:
                # The missing event may have come before the one that seems to be the first.
                spans += [(first - wait_ms, last + wait_ms) for first, last in observation.unread]
                # Once an outcome feed is back, new predictions will hear from it.
                after_ms = wait_ms if stream == PREDICTIONS else 0
                outages = observation.outages(self._began_ms, self.clock_ms)
                spans += [(first - wait_ms, last + after_ms) for first, last in outages]
        return spans

    def _covered(self, view: str, window: Window) -> float:
        unread = [span for observation in self._observations for span in observation.unread]
        if view == SETTLED:
            delay_ms = self.rules.lifetime_ms
            unread = [
                (first + delay_ms, last + delay_ms) for first, last in unread + self._unobserved()
            ]
        unread.append((LONG_AGO_MS, window.empty_through_ms))
        return share_outside(unread, self.clock_ms - window.length_ms, self.clock_ms)


def _lacking(cases: Rows) -> Ints:
    """How many of the cases have no event from each stream."""
    return np.array(
        [np.count_nonzero(rows.labels(cases, side) == ABSENT) for side in (PREDICTIONS, OUTCOMES)]
    )
