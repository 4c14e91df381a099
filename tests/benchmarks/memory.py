"""Resident memory for each open case."""

from collections.abc import Iterator

from tests.benchmarks.bench import WARM_UP_CASES, Bench, wait_for_cases, wait_for_total
from tests.benchmarks.workload import Feed

RESIDENT = "process_resident_memory_bytes"


def measure(bench: Bench, open_cases: int) -> Iterator[tuple[str, str]]:
    feed = Feed(bench.kafka)
    feed.produce(WARM_UP_CASES)
    with bench.daemon(feed) as daemon:
        before = wait_for_cases(daemon, WARM_UP_CASES).value(RESIDENT)
        # As a backlog, so that the figure includes what catching up leaves behind in buffers.
        with daemon.paused():
            feed.produce(open_cases, with_outcomes=False)
        scrape = wait_for_total(daemon, "model_monitor_open_cases", WARM_UP_CASES + open_cases)
    after = scrape.value(RESIDENT)

    yield "resident before, MB", f"{before / 1e6:,.0f}"
    yield "resident after, MB", f"{after / 1e6:,.0f}"
    yield "growth per open case, bytes", f"{(after - before) / open_cases:.1f}"
    yield "whole process per open case, bytes", f"{after / open_cases:.1f}"
