"""What the benchmarks share: a broker, a folder, and daemons that are past their start-up."""

import statistics
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tests.benchmarks.workload import Feed
from tests.support.daemon import PROGRAM, Daemon, write_config
from tests.support.kafka import Kafka
from tests.support.scrape import Scrape

# Read before anything is measured, so that connections are open and compiled code is loaded.
WARM_UP_CASES = 1000
LONG_DEADLINE_S = 1800
# Scrapes cost the daemon CPU time, which is counted against it.
EXTRA_POLL_S = 0.15


@dataclass(frozen=True)
class Bench:
    kafka: Kafka
    folder: Path

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.folder))

    def daemon(self, feed: Feed, program: Sequence[str] = PROGRAM) -> Daemon:
        folder = self.new_folder()
        return Daemon(["run", write_config(folder, self.kafka, feed.models())], folder, program)


def wait_for_total(daemon: Daemon, name: str, total: int, **labels: str) -> Scrape:
    def reached(scrape: Scrape) -> bool:
        if scrape.total(name, **labels) == total:
            return True
        time.sleep(EXTRA_POLL_S)
        return False

    return daemon.scrape_until(reached, f"{name} to reach {total}", LONG_DEADLINE_S)


def wait_for_cases(daemon: Daemon, cases: int) -> Scrape:
    return wait_for_total(daemon, "model_cases", cases, window="24h")


def spread(values: Sequence[float], number_format: str = ",.0f") -> str:
    low, median, high = min(values), statistics.median(values), max(values)
    return (
        f"{median:{number_format}} "
        f"(median of {len(values)}; {low:{number_format}} to {high:{number_format}})"
    )
