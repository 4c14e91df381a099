import random
from itertools import takewhile

from monitor.demo.traffic import PREDICTIONS_TOPIC, simulate


def test_recall_drops_within_the_first_minute():
    predictions, caught = {}, {"early": [], "later": []}
    for seconds, topic, event in takewhile(lambda step: step[0] < 40, simulate(random.Random(1))):
        if topic == PREDICTIONS_TOPIC:
            predictions[event["id"]] = event["prediction"]
        elif event["outcome"] and not 10 < seconds < 30:
            caught["early" if seconds < 30 else "later"].append(predictions[event["id"]])
    early, later = (sum(flags) / len(flags) for flags in caught.values())
    assert early > 0.85
    assert later < 0.65
