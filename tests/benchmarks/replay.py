"""Rows per second of `replay` over JSON Lines, by the wall clock and with its start-up."""

import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from tests.benchmarks.bench import WARM_UP_CASES, Bench, spread
from tests.benchmarks.workload import MODEL, SEGMENTS, Workload, counts_from_scrape, require_counts
from tests.support.daemon import PROGRAM, write_yaml
from tests.support.scrape import Scrape

FIRST_TIME_MS = 1_750_000_000_000
OUTCOME_DELAY_MS = 60_000


def measure(bench: Bench, cases: int, runs: int) -> Iterator[tuple[str, str]]:
    *_, small_s = _durations_s(bench.new_folder(), WARM_UP_CASES, runs=2)  # the first may compile
    rates = [2 * cases / duration_s for duration_s in _durations_s(bench.new_folder(), cases, runs)]

    yield "rows per second", spread(rates)
    yield f"{2 * WARM_UP_CASES:,} rows, s", f"{small_s:.2f}"


def _durations_s(folder: Path, cases: int, runs: int) -> Iterator[float]:
    workload = Workload()
    predictions, outcomes = folder / "predictions.jsonl", folder / "outcomes.jsonl"
    with predictions.open("w") as prediction_lines, outcomes.open("w") as outcome_lines:
        for time_ms, (prediction, outcome) in enumerate(workload.cases(cases), FIRST_TIME_MS):
            prediction_lines.write(f'{prediction[:-1]},"timestamp":{time_ms}}}\n')
            outcome_lines.write(f'{outcome[:-1]},"timestamp":{time_ms + OUTCOME_DELAY_MS}}}\n')
    config = write_yaml(folder / "config.yaml", {"models": {MODEL: {"segments": list(SEGMENTS)}}})
    files = ["--predictions", predictions, "--outcomes", outcomes]
    command = [*PROGRAM, "replay", config, *files, "--format", "prometheus"]

    for _ in range(runs):
        start = time.perf_counter()
        report = subprocess.check_output(command, text=True)
        duration_s = time.perf_counter() - start
        require_counts("replay", counts_from_scrape(Scrape(report), "all"), workload)
        yield duration_s
