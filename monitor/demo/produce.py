"""The demo's traffic on a real Kafka: `python -m monitor.demo.produce SERVERS`.

It is slowed down, because a daemon with ordinary settings looks for drops once a minute.
"""

import argparse
import random
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any

import msgspec
from kafka import KafkaProducer
from kafka.errors import KafkaError

from monitor.demo.traffic import GOOD_SECONDS, simulate

_SLOWDOWN = 20
DROP_AFTER_MS = GOOD_SECONDS * _SLOWDOWN * 1000


def events(rng: random.Random, began_ms: int) -> Iterator[tuple[int, str, dict[str, Any]]]:
    """Time, topic and event. Ids differ from run to run, or a second run would only repeat."""
    for seconds, topic, event in simulate(rng):
        time_ms = began_ms + round(seconds * _SLOWDOWN * 1000)
        yield time_ms, topic, event | {"id": f"{began_ms}-{event['id']}"}


def produce(servers: str, began_ms: int) -> None:
    """Until interrupted, or until Kafka refuses a record."""
    errors: list[Exception] = []
    with closing(KafkaProducer(bootstrap_servers=servers.split(","), linger_ms=50)) as producer:
        for time_ms, topic, event in events(random.Random(), began_ms):
            time.sleep(max(0, time_ms / 1000 - time.time()))
            value, key = msgspec.json.encode(event), event["id"].encode()
            producer.send(topic, value, key, timestamp_ms=time_ms).add_errback(errors.append)
            if errors:
                raise errors[0]


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m monitor.demo.produce",
        description="Write a simulated model's events to the topics predictions and outcomes.",
    )
    parser.add_argument("servers", help="host:port, with commas between several")
    parser.add_argument(
        "--history", type=int, default=0, metavar="MINUTES", help="begin this long ago"
    )
    arguments = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            produce(arguments.servers, round((time.time() - arguments.history * 60) * 1000))
    except KafkaError as error:
        sys.exit(f"error: Cannot write to Kafka at {arguments.servers}: {error}")


if __name__ == "__main__":
    main()
