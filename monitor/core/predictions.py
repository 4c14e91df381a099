"""Predictions by their own time: how many, how many positive, and how soon outcomes follow."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from monitor.core.binary import NEGATIVE, POSITIVE
from monitor.core.compiled import compiled
from monitor.core.join import CASE, UNCHANGED, WAS_OPENED, WAS_ORDER, WAS_OUTCOME, WAS_PREDICTION
from monitor.core.rows import ABSENT, FIRST_CELL, ORDER, PREDICTIONS, Ints, Rows
from monitor.core.state import State
from monitor.core.windows import NOT_COUNTED, WHOLE_MODEL, Window

_MINUTE, _HOUR, _DAY = 60, 3600, 86_400
DELAY_BOUNDS_SECONDS = (
    *(1, 2, 5, 15, 30),
    *(n * _MINUTE for n in (1, 2, 5, 15, 30)),
    *(n * _HOUR for n in (1, 3, 6, 12)),
    *(n * _DAY for n in (1, 2, 4, 7, 14, 30, 60, 90)),
)
_DELAY_BOUNDS_MS = np.array(DELAY_BOUNDS_SECONDS) * 1000
# A counter is the label that an event brought, if any, plus this if it gave a case its second side.
_MATCHED = POSITIVE + 1


@dataclass(frozen=True, slots=True)
class PredictionCounts:
    window: str
    predictions: int
    positives: int | None  # unknown where negatives are not logged
    answered: int

    def figures(self) -> dict[str, float]:
        figures: dict[str, float] = {"predictions": self.predictions}
        if self.predictions:
            if self.positives is not None:
                figures["predicted_positive"] = self.positives / self.predictions
            figures["outcome_coverage"] = self.answered / self.predictions
        return figures


@compiled
def _read(events: Rows, journal: Rows, bounds_ms: Ints, delays: Ints) -> tuple[Ints, Ints, int]:
    """Each event's prediction time and counter, and the sum of the delays put in `delays`."""
    cells = events.view(np.uint16)
    predicted_ms, counters = np.zeros(len(events), np.int64), np.full(len(events), NOT_COUNTED)
    sum_ms = bucket = 0
    for event in range(len(events)):
        if journal[event, CASE] == UNCHANGED:
            continue
        time_ms = events[event, ORDER] >> 1
        had_outcome = journal[event, WAS_OUTCOME] != ABSENT
        if events[event, ORDER] & 1 == PREDICTIONS:
            predicted_ms[event] = time_ms
            counters[event] = cells[event, FIRST_CELL + PREDICTIONS] + _MATCHED * had_outcome
            time_ms = journal[event, WAS_OPENED]
        elif journal[event, WAS_PREDICTION] != ABSENT and not had_outcome:
            predicted_ms[event], counters[event] = journal[event, WAS_ORDER] >> 1, _MATCHED
        if counters[event] >= _MATCHED:
            delay_ms = max(0, time_ms - predicted_ms[event])
            while bucket and delay_ms <= bounds_ms[bucket - 1]:
                bucket -= 1
            while bucket < len(bounds_ms) and delay_ms > bounds_ms[bucket]:
                bucket += 1
            delays[bucket] += 1
            sum_ms += delay_ms
    return predicted_ms, counters, sum_ms


class Predictions:
    def __init__(self, windows_ms: Mapping[str, int], negatives_logged: bool) -> None:
        self._negatives_logged = negatives_logged
        self._windows = {name: Window(ms, 2 * _MATCHED, 0) for name, ms in windows_ms.items()}
        self.delays = np.zeros(len(DELAY_BOUNDS_SECONDS) + 1, np.int64)  # the last has no bound
        self.delay_sum_ms = 0

    def slide(self, clock_ms: int) -> None:
        for window in self._windows.values():
            window.slide(clock_ms)

    def note(self, events: Rows, journal: Rows) -> None:
        predicted_ms, counters, sum_ms = _read(events, journal, _DELAY_BOUNDS_MS, self.delays)
        self.delay_sum_ms += sum_ms
        for window in self._windows.values():
            window.add(events, predicted_ms, counters, 1)

    def counts(self) -> tuple[PredictionCounts, ...]:
        result = []
        for name, window in self._windows.items():
            totals = window.totals()[WHOLE_MODEL].tolist()
            negatives, positives = (totals[n] + totals[n + _MATCHED] for n in (NEGATIVE, POSITIVE))
            known = positives if self._negatives_logged else None
            result.append(
                PredictionCounts(name, negatives + positives, known, sum(totals[_MATCHED:]))
            )
        return tuple(result)

    def export(self) -> State:
        windows = {str(window.length_ms): window.export() for window in self._windows.values()}
        return {"windows": windows, "delays": self.delays, "delay_sum": self.delay_sum_ms}

    def restore(self, state: State, clock_ms: int) -> None:
        self.delays, self.delay_sum_ms = state["delays"], state["delay_sum"]
        for window in self._windows.values():
            window.restore(state["windows"].get(str(window.length_ms)), clock_ms)
