"""The events that every benchmark uses: a fraud model's JSON, with UUID ids and two segments."""

import random
import uuid
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from confluent_kafka import Producer

from tests.support.kafka import Kafka
from tests.support.scrape import Scrape

MODEL = "fraud"
PARTITIONS = 4
SEGMENTS = {
    "version": ["v1", "v2", "v3"],
    "region": ["eu-west", "eu-north", "us-east", "us-west", "ap-south", "sa-east"],
}
CELLS = {(1, 1): "tp", (1, 0): "fp", (0, 1): "fn", (0, 0): "tn"}

LARGE_BATCHES = {"linger_ms": 100, "batch_size": 1_000_000, "batch_num_messages": 10_000}
SINGLE_RECORDS = {"linger_ms": 0, "batch_num_messages": 1}

# Outcomes trail their predictions by about this many cases.
ROUND_CASES = 40_000

_PREDICTION = (
    '{"id":"%s","model":"fraud","version":"%s","region":"%s",'
    '"prediction":%d,"score":%.4f,"amount":%.2f}'
)

# Cases by segment, value and cell. The model as a whole has the segment and value "".
Counts = Counter[tuple[str, str, str]]


class Workload:
    """Makes the same cases every time, and keeps the counts that they must give."""

    def __init__(self) -> None:
        self._random = random.Random(0)
        self._joint: Counter[tuple[str, str, int, int]] = Counter()

    def cases(self, count: int) -> Iterator[tuple[str, str]]:
        """A prediction and its outcome."""
        chance = self._random
        for _ in range(count):
            case_id = str(uuid.UUID(int=chance.getrandbits(128), version=4))
            version, region = chance.choice(SEGMENTS["version"]), chance.choice(SEGMENTS["region"])
            score, amount = chance.random(), 500 * chance.random()
            predicted, actual = int(score >= 0.7), int(chance.random() < score**3)
            self._joint[version, region, predicted, actual] += 1
            yield (
                _PREDICTION % (case_id, version, region, predicted, score, amount),
                f'{{"id":"{case_id}","outcome":{actual}}}',
            )

    def counts(self) -> Counts:
        return counts_from_joint((*key, cases) for key, cases in self._joint.items())


class Feed:
    """A workload's two topics."""

    def __init__(self, kafka: Kafka, batching: dict[str, int] = LARGE_BATCHES) -> None:
        self.workload = Workload()
        self.predictions = kafka.create_topic(PARTITIONS)
        self.outcomes = kafka.create_topic(PARTITIONS)
        self._producer: Producer = kafka.producer(
            compression_type="lz4", enable_idempotence=True, **batching
        )

    def models(self) -> dict[str, Any]:
        streams = {"predictions": {"topic": self.predictions}, "outcomes": {"topic": self.outcomes}}
        return {MODEL: {"segments": list(SEGMENTS), **streams}}

    def produce(self, cases: int, *, with_outcomes: bool = True) -> None:
        for done in range(0, cases, ROUND_CASES):
            pairs = list(self.workload.cases(min(ROUND_CASES, cases - done)))
            self._send(self.predictions, (prediction for prediction, _ in pairs))
            if with_outcomes:
                self._send(self.outcomes, (outcome for _, outcome in pairs))

    def _send(self, topic: str, values: Iterable[str]) -> None:
        for index, value in enumerate(values):
            self._producer.produce(topic, value, partition=index % PARTITIONS)
        self._producer.flush()


def counts_from_joint(rows: Iterable[tuple[str, str, int, int, int]]) -> Counts:
    counts: Counts = Counter()
    for version, region, predicted, actual, cases in rows:
        for segment, value in ("", ""), ("version", version), ("region", region):
            counts[segment, value, CELLS[predicted, actual]] += cases
    return counts


def counts_from_scrape(scrape: Scrape, window: str = "24h") -> Counts:
    counts: Counts = Counter()
    for cell, cases in scrape.counts(window=window).items():
        counts["", "", cell] = int(cases)
    for segment, values in SEGMENTS.items():
        for value in values:
            for cell, cases in scrape.counts(window=window, segment=segment, value=value).items():
                counts[segment, value, cell] = int(cases)
    return counts


def require_counts(who: str, counts: Counts, workload: Workload) -> None:
    if counts != workload.counts():
        raise AssertionError(f"{who} counted {counts}, not {workload.counts()}")
