"""When each stream was last heard from, and how long it usually stays silent."""

import numpy as np

from monitor.core.compiled import compiled
from monitor.core.rows import DUE, LONG_AGO_MS, NEVER_MS, ORDER, Ints, Rows
from monitor.core.state import State

_DAY_MS = 86_400_000
_DAYS = 15  # two whole weeks, and the day of the last event
_RUN_MS = 1000  # gaps within one second are not looked at
_STREAM, _FIRST, _LAST = range(3)


@compiled
def _runs(events: Rows) -> Ints:
    """A row for each run of one stream's events that are due in the same second."""
    runs = np.empty((len(events), 3), np.int64)
    current, second_ms = np.zeros(2, np.int64), np.full(2, LONG_AGO_MS)
    count = 0
    for event in range(len(events)):
        stream, due_ms = events[event, ORDER] & 1, events[event, DUE]
        if not 0 <= due_ms - second_ms[stream] < _RUN_MS:
            current[stream], second_ms[stream] = count, due_ms - due_ms % _RUN_MS
            runs[count, _STREAM], runs[count, _FIRST], runs[count, _LAST] = stream, due_ms, due_ms
            count += 1
        run = current[stream]
        runs[run, _FIRST] = min(runs[run, _FIRST], due_ms)
        runs[run, _LAST] = max(runs[run, _LAST], due_ms)
    return runs[:count].copy()


@compiled
def _note_gaps(runs: Ints, last_ms: Ints, longest_ms: Ints) -> None:
    for run in range(len(runs)):
        stream, first_ms = runs[run, _STREAM], runs[run, _FIRST]
        before_ms = last_ms[stream]
        if before_ms != LONG_AGO_MS and first_ms // _RUN_MS > before_ms // _RUN_MS:
            today = first_ms // _DAY_MS
            for day in range(max(before_ms // _DAY_MS, today - _DAYS) + 1, today + 1):
                longest_ms[stream, day % _DAYS] = 0
            place = (stream, today % _DAYS)
            longest_ms[place] = max(longest_ms[place], first_ms - before_ms)
        last_ms[stream] = max(before_ms, runs[run, _LAST])


class Pace:
    """Its days move with the events, so a stream that has stopped keeps its usual silence."""

    def __init__(self) -> None:
        self._began_ms = NEVER_MS
        self._last_ms = np.full(2, LONG_AGO_MS)
        self._longest_ms = np.zeros((2, _DAYS), np.int64)  # by the day on which the gap ended
        self._heard: list[Ints] = []

    def hear(self, events: Rows) -> None:
        self._heard.append(_runs(events))

    def advance(self, clock_ms: int) -> None:
        """Events are applied in the order of their own times, but are heard in that of arrival."""
        if clock_ms > 0:
            self._began_ms = min(self._began_ms, clock_ms)
        if self._heard:
            runs = np.concatenate(self._heard)
            runs = runs.take(np.argsort(runs[:, _FIRST], kind="stable"), axis=0)
            self._began_ms = min(self._began_ms, int(runs[0, _FIRST]))
            _note_gaps(runs, self._last_ms, self._longest_ms)
            self._heard = []

    def last_event_ms(self) -> tuple[int | None, ...]:
        """By stream. Before its first event, when the model began."""
        began_ms = None if self._began_ms == NEVER_MS else self._began_ms
        return tuple(began_ms if ms == LONG_AGO_MS else ms for ms in self._last_ms.tolist())

    def usual_silence_ms(self) -> tuple[int | None, ...]:
        return tuple(ms or None for ms in self._longest_ms.max(axis=1).tolist())

    def export(self) -> State:
        return {"began": self._began_ms, "last": self._last_ms, "longest": self._longest_ms}

    def restore(self, state: State) -> None:
        self._began_ms, self._last_ms = state["began"], state["last"]
        self._longest_ms = state["longest"]
