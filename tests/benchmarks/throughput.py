"""Events per CPU-second of the daemon and of a hand-written loop, on the same records."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack

from tests.benchmarks import plain_loop
from tests.benchmarks.bench import LONG_DEADLINE_S, WARM_UP_CASES, Bench, spread, wait_for_cases
from tests.benchmarks.workload import Feed, counts_from_joint, counts_from_scrape, require_counts
from tests.support.daemon import PROGRAM, Daemon
from tests.support.scrape import Scrape

CPU = "process_cpu_seconds_total"

# The daemon has no setting for this, and should have none.
WITHOUT_CHECKPOINTS = (
    sys.executable,
    "-c",
    "from monitor import cli, keeper; keeper.Keeper.checkpoint_is_due = lambda _: 0; cli.main()",
)


def measure(
    bench: Bench, cases: int, runs: int, batching: dict[str, int]
) -> Iterator[tuple[str, str]]:
    feed = Feed(bench.kafka, batching)
    feed.produce(WARM_UP_CASES)
    total = WARM_UP_CASES + cases
    rates = {PROGRAM: [], WITHOUT_CHECKPOINTS: []}
    loop_rates = []
    with ExitStack() as running:
        # Every run's daemon starts first and is frozen while the records are produced. Start-up is
        # thus left out exactly, and all runs read the same backlog.
        frozen = []
        for program in [*rates] * runs:
            daemon = running.enter_context(bench.daemon(feed, program))
            start_cpu_s = wait_for_cases(daemon, WARM_UP_CASES).value(CPU)
            pause = running.enter_context(ExitStack())
            pause.enter_context(daemon.paused())
            frozen.append((program, daemon, pause, start_cpu_s))
        feed.produce(cases)

        for program, daemon, pause, start_cpu_s in frozen:
            pause.close()
            scrape = wait_for_cases(daemon, total)
            if program == PROGRAM:
                scrape = _after_next_checkpoint(daemon)
            daemon.kill()
            require_counts("The daemon", counts_from_scrape(scrape), feed.workload)
            rates[program].append(2 * cases / (scrape.value(CPU) - start_cpu_s))
            if program == PROGRAM:
                loop_rates.append(2 * total / _plain_loop_cpu_s(bench, feed, total))

    ours, unsaved, loop = map(statistics.median, (*rates.values(), loop_rates))
    yield "model-monitor run, events per CPU-second", spread(rates[PROGRAM])
    yield "the same without checkpoints", spread(rates[WITHOUT_CHECKPOINTS])
    yield "hand-written loop, events per CPU-second", spread(loop_rates)
    yield "ratio to the loop", f"{ours / loop:.2f}"
    yield "cost of checkpoints", f"{1 - ours / unsaved:.0%}"


def _after_next_checkpoint(daemon: Daemon) -> Scrape:
    """So that writing every case is paid for. The idling until then is counted against it."""
    now = time.time()
    while (scrape := daemon.scrape()).total("model_monitor_checkpoint_timestamp_seconds") < now:
        time.sleep(1)
    return scrape


def _plain_loop_cpu_s(bench: Bench, feed: Feed, cases: int) -> float:
    arguments = [bench.kafka.bootstrap_servers, str(cases), feed.predictions, feed.outcomes]
    command = [sys.executable, "-m", plain_loop.__name__, *arguments]
    result = json.loads(subprocess.check_output(command, timeout=LONG_DEADLINE_S))
    require_counts("The hand-written loop", counts_from_joint(result["counts"]), feed.workload)
    return result["cpu_s"]
