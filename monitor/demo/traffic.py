"""A simulated fraud model. Its new version misses much of the fraud, and is later rolled back."""

import heapq
import itertools
import random
from collections.abc import Iterator
from typing import Any

PREDICTIONS_TOPIC, OUTCOMES_TOPIC = "predictions", "outcomes"
PAYMENTS_PER_SECOND = 400
GOOD_SECONDS, CYCLE_SECONDS = 15, 75
_FRAUD_SHARE = 0.2
_RECALL = {"v1": 0.92, "v2": 0.55}
_FALSE_ALARM_SHARE = 0.03
_LONGEST_DELAY_SECONDS = 3


def version_at(seconds: float) -> str:
    """The bad version is live for 30 seconds of each cycle."""
    return "v2" if GOOD_SECONDS <= seconds % CYCLE_SECONDS < GOOD_SECONDS + 30 else "v1"


def simulate(rng: random.Random) -> Iterator[tuple[float, str, dict[str, Any]]]:
    """Seconds since the start, topic and event, in time order and without end."""
    outcomes: list[tuple[float, int, bool]] = []
    for number in itertools.count():
        seconds = number / PAYMENTS_PER_SECOND
        while outcomes and outcomes[0][0] <= seconds:
            due, paid, was_fraud = heapq.heappop(outcomes)
            yield due, OUTCOMES_TOPIC, {"id": f"payment-{paid}", "outcome": was_fraud}
        version = version_at(seconds)
        fraud = rng.random() < _FRAUD_SHARE
        flagged = rng.random() < (_RECALL[version] if fraud else _FALSE_ALARM_SHARE)
        prediction = {"id": f"payment-{number}", "prediction": flagged, "version": version}
        yield seconds, PREDICTIONS_TOPIC, prediction
        heapq.heappush(outcomes, (seconds + rng.random() * _LONGEST_DELAY_SECONDS, number, fraud))
