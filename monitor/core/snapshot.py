"""One model's counts at one moment. Never changed, so any thread may read it without a lock."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from monitor.core import binary
from monitor.core.detector import Findings
from monitor.core.predictions import PredictionCounts
from monitor.core.rows import Ints
from monitor.core.windows import WHOLE_MODEL, Recent

CLOSING_RESULTS = ("matched", "no_outcome", "no_prediction", "unobserved")


@dataclass(frozen=True, slots=True)
class WindowCounts:
    view: str
    window: str
    totals: Ints  # by slot and counter
    known: frozenset[str]
    covered: float
    recent: Recent

    def figures(self, slot: int = WHOLE_MODEL) -> binary.Figures:
        return binary.figures(self.totals[slot].tolist(), self.known)


@dataclass(frozen=True, slots=True)
class NamedDrop:
    figure: str
    view: str
    segment: str | None  # None for the whole model, as the next
    value: str | None
    before: float
    since: float
    start_ms: int


@dataclass(frozen=True, slots=True)
class Snapshot:
    clock_ms: int
    windows: tuple[WindowCounts, ...]
    segment_slots: tuple[tuple[str, str, int], ...]
    segment_overflows: Mapping[str, int]
    accepted: tuple[int, ...]  # by stream, as the next two
    repeats: tuple[int, ...]
    awaited: tuple[int, ...]  # open cases that lack this stream's event
    corrections: int
    open_cases: int
    cases_on_disk: int
    closed_cases: Mapping[str, int]
    waiting_events: int
    findings: Mapping[tuple[str, str], Findings]  # by view and figure
    predictions: tuple[PredictionCounts, ...]
    outcome_delays: tuple[int, ...]  # by bucket of DELAY_BOUNDS_SECONDS, then the longer ones
    outcome_delay_sum_ms: int
    unmatched_outcomes: int
    last_event_ms: tuple[int | None, ...]  # by stream, as the next
    usual_silence_ms: tuple[int | None, ...]

    def drops(self) -> Iterator[NamedDrop]:
        """The whole model's first, then those of segment values."""
        for segment, value, slot in [(None, None, WHOLE_MODEL), *sorted(self.segment_slots)]:
            for (view, figure), findings in self.findings.items():
                if drop := findings.drops.get(slot):
                    levels = (drop.before, drop.since, drop.start_ms)
                    yield NamedDrop(figure, view, segment, value, *levels)

    def segments(self) -> Iterator[tuple[str, str, int]]:
        """Segment, value and slot of the values that have a case in any window."""
        used = sum(counts.totals.sum(axis=1) for counts in self.windows)
        assert not isinstance(used, int), "a model has at least one window"
        return (entry for entry in sorted(self.segment_slots) if used[entry[2]])
