"""Runs the benchmarks on one broker and prints their figures."""

import argparse
import os
import platform
import sys
import tempfile
from pathlib import Path

from tests.benchmarks import durability, latency, memory, replay, throughput
from tests.benchmarks.bench import Bench
from tests.benchmarks.workload import LARGE_BATCHES, SINGLE_RECORDS
from tests.support.clusters import EMBEDDED, choose_kind, real_cluster
from tests.support.kafka import Kafka
from tests.support.server_properties import KAFKA_VERSION

BENCHMARKS = ["throughput", "single-records", "memory", "latency", "replay"]
LONG_BENCHMARKS = ["kills", "many-cases", "long-run"]  # several minutes each


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m tests.benchmarks", formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add(
        "--only",
        nargs="+",
        choices=BENCHMARKS + LONG_BENCHMARKS,
        default=BENCHMARKS,
        help="what to run",
    )
    add("--runs", type=int, default=5, help="runs to take each median over")
    add("--cases", type=int, default=2_000_000, help="for throughput and replay")
    add("--single-record-cases", type=int, default=300_000, help="with one record per batch")
    add("--open-cases", type=int, default=10_000_000, help="for memory")
    add("--samples", type=int, default=40, help="outcomes and scrapes to time")
    add("--kills", type=int, default=200, help="for kills")
    add("--many-cases", type=int, default=500_000_000, help="these take 40 bytes of disk each")
    add("--long-run-events", type=int, default=100_000_000, help="for long-run")
    return parser.parse_args()


def run(bench: Bench, options: argparse.Namespace) -> None:
    # Generators: only those that are chosen do any work.
    benchmarks = {
        "throughput": (
            f"{options.cases:,} predictions and their outcomes, lz4, large batches",
            throughput.measure(bench, options.cases, options.runs, LARGE_BATCHES),
        ),
        "single-records": (
            f"{options.single_record_cases:,} predictions and their outcomes, one record per batch",
            throughput.measure(bench, options.single_record_cases, options.runs, SINGLE_RECORDS),
        ),
        "memory": (
            f"{options.open_cases:,} open cases, two segments",
            memory.measure(bench, options.open_cases),
        ),
        "latency": (
            "an otherwise idle daemon",
            latency.measure(bench, options.runs, options.samples),
        ),
        "replay": (
            f"{options.cases:,} predictions and their outcomes, JSON Lines",
            replay.measure(bench, options.cases, options.runs),
        ),
        "kills": (f"{options.kills} times `kill -9`", durability.kills(bench, options.kills)),
        "many-cases": (
            f"{options.many_cases:,} open cases, the default memory",
            durability.many_cases(bench, options.many_cases, options.cases),
        ),
        "long-run": (
            "wait, grace and window of 10s, memory of 50MB",
            durability.long_run(bench, options.long_run_events),
        ),
    }
    for name in options.only:
        setting, figures = benchmarks[name]
        print(f"\n{name}: {setting}", flush=True)
        for figure, value in figures:
            print(f"  {figure:<52}{value}", flush=True)


def main() -> None:
    options = parse_options()
    kind, reason = choose_kind()
    if kind == EMBEDDED:
        sys.exit(f"The benchmarks need real Kafka, but {reason}.")
    if sys.platform != "linux":
        sys.exit("The benchmarks read the process metrics, which exist on Linux only.")
    print(
        f"{platform.machine()}, {os.cpu_count()} cores shared with the broker, "
        f"Python {platform.python_version()}, Kafka {KAFKA_VERSION} ({kind})"
    )
    with tempfile.TemporaryDirectory() as folder, real_cluster(Path(folder)) as cluster:
        run(Bench(Kafka(cluster.bootstrap_servers), Path(folder)), options)


if __name__ == "__main__":
    main()
