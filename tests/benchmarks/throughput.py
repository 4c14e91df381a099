"""Events per CPU-second of the daemon and of a hand-written loop, on the same records."""

import json
import statistics
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack

from tests.benchmarks import plain_loop
from tests.benchmarks.bench import LONG_DEADLINE_S, WARM_UP_CASES, Bench, spread, wait_for_cases
from tests.benchmarks.workload import Feed, counts_from_joint, counts_from_scrape, require_counts

CPU = "process_cpu_seconds_total"


def measure(
    bench: Bench, cases: int, runs: int, batching: dict[str, int]
) -> Iterator[tuple[str, str]]:
    feed = Feed(bench.kafka, batching)
    feed.produce(WARM_UP_CASES)
    total = WARM_UP_CASES + cases
    daemon_rates, loop_rates = [], []
    with ExitStack() as running:
        # Every run's daemon starts first and is frozen while the records are produced. Start-up is
        # thus left out exactly, and all runs read the same backlog.
        frozen = []
        for _ in range(runs):
            daemon = running.enter_context(bench.daemon(feed))
            start_cpu_s = wait_for_cases(daemon, WARM_UP_CASES).value(CPU)
            pause = running.enter_context(ExitStack())
            pause.enter_context(daemon.paused())
            frozen.append((daemon, pause, start_cpu_s))
        feed.produce(cases)

        for daemon, pause, start_cpu_s in frozen:
            pause.close()
            scrape = wait_for_cases(daemon, total)
            daemon.kill()
            require_counts("The daemon", counts_from_scrape(scrape), feed.workload)
            daemon_rates.append(2 * cases / (scrape.value(CPU) - start_cpu_s))
            loop_rates.append(2 * total / _plain_loop_cpu_s(bench, feed, total))

    yield "model-monitor run, events per CPU-second", spread(daemon_rates)
    yield "hand-written loop, events per CPU-second", spread(loop_rates)
    yield "ratio", f"{statistics.median(daemon_rates) / statistics.median(loop_rates):.2f}"


def _plain_loop_cpu_s(bench: Bench, feed: Feed, cases: int) -> float:
    arguments = [bench.kafka.bootstrap_servers, str(cases), feed.predictions, feed.outcomes]
    command = [sys.executable, "-m", plain_loop.__name__, *arguments]
    result = json.loads(subprocess.check_output(command, timeout=LONG_DEADLINE_S))
    require_counts("The hand-written loop", counts_from_joint(result["counts"]), feed.workload)
    return result["cpu_s"]
