"""`kill -9` at random moments, over and over, under traffic."""

import random
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from tests.end_to_end.events import Topics
from tests.end_to_end.traffic import Traffic
from tests.support.daemon import Daemon, write_config
from tests.support.kafka import Kafka

MOMENTS = ("recovery", "ingest", "commit", "commit", "any")


def crash_repeatedly(kafka: Kafka, folder: Path, kills: int, seed: int) -> dict[str, object]:
    """Raises unless the counts end up equal to the reference's. Tells what was done."""
    chance, traffic = random.Random(seed), Traffic(Topics(kafka, partitions=3), seed)
    config = write_config(folder, kafka, traffic.models, memory="1MB", checkpoint_every="20ms")
    traffic.produce(20_000)
    with Daemon(["run", config], folder) as daemon:
        daemon.scrape_until(lambda s: s.total("model_monitor_cases_on_disk"), "cases on disk")

    moments = Counter()
    for kill in range(kills):
        traffic.produce(chance.randrange(500, 2500))
        daemon = Daemon(["run", config], folder)
        try:
            moment = MOMENTS[kill % len(MOMENTS)]
            _wait_for(moment, daemon, folder / "state" / "state.db-wal", chance)
            assert daemon.running, daemon.log
        finally:
            daemon.kill()
        moments[moment] += 1

    with Daemon(["run", config], folder) as daemon:
        events = traffic.check(daemon)
        on_disk = daemon.scrape().total("model_monitor_cases_on_disk")
    return {"kills": dict(moments), "events": events, "cases on disk": int(on_disk)}


def _wait_for(moment: str, daemon: Daemon, log_file: Path, chance: random.Random) -> None:
    def spin_until(condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + 120
        while not condition():
            assert daemon.running, daemon.log
            assert time.monotonic() < deadline, daemon.log
            time.sleep(0.0002)

    if moment == "any":
        time.sleep(chance.uniform(0, 2.5))
    elif moment == "recovery":  # the first model is loaded, and the second is next
        spin_until(lambda: "from its checkpoint" in daemon.log)
    else:
        daemon.wait_for_log("Serving")
        time.sleep(chance.uniform(0, 1.5))
    if moment == "commit":
        written = log_file.stat().st_mtime_ns
        spin_until(lambda: log_file.stat().st_mtime_ns != written)
