"""From Kafka through two replicas, Prometheus and Alertmanager to a webhook."""

import itertools
import random
import re

import pytest

from monitor.demo.produce import DROP_AFTER_MS, events
from monitor.demo.traffic import PREDICTIONS_TOPIC
from tests.end_to_end.events import MINUTE, Topics, ago
from tests.support import shipped
from tests.support.alertmanager import PROGRAM, Alertmanager
from tests.support.kafka import Record
from tests.support.programs import require_programs


@pytest.fixture
def alertmanager(tmp_path):
    require_programs(PROGRAM)
    with Alertmanager(tmp_path) as server:
        yield server


def in_seconds_for_minutes(rule):
    delays = {key: rule[key].replace("m", "s") for key in rule.keys() & {"for", "keep_firing_for"}}
    return rule | delays | {"expr": rule["expr"].replace("[5m]", "[5s]")}


def send_traffic(topics, began_ms, start_ms, end_ms):
    """The part of the demo's traffic that lies between two times after its beginning."""
    predictions, outcomes = [], []
    traffic = events(random.Random(4), began_ms)
    for time_ms, topic, event in itertools.takewhile(lambda e: e[0] < began_ms + end_ms, traffic):
        if time_ms >= began_ms + start_ms:
            (predictions if topic == PREDICTIONS_TOPIC else outcomes).append(Record(event, time_ms))
    topics.predict(*predictions)
    topics.observe(*outcomes)
    return len(outcomes)


def active(server):
    """The alerts that are pending or firing."""
    rules = server.evaluated_rules()
    assert [rule["name"] for rule in rules if rule["health"] != "ok"] == []
    return sorted(rule["name"] for rule in rules for _ in rule["alerts"])


def wait_for_only(server, *names):
    __tracebackhide__ = True
    server.wait_until(
        lambda: active(server) == list(names),
        f"the active alerts to be {names}",
        explain=lambda: str(server.result("ALERTS")),
    )


def test_a_drop_pages_once_and_steady_traffic_never(real_kafka, daemon, prometheus, alertmanager):
    # The bad minutes lie in the past and arrive within `grace`, so the test need not live them.
    steady, fraud = Topics(real_kafka), Topics(real_kafka)
    bad_ms = 3 * MINUTE
    began_ms = ago(DROP_AFTER_MS + bad_ms)
    send_traffic(steady, ago(DROP_AFTER_MS), 0, DROP_AFTER_MS)
    good_cases = send_traffic(fraud, began_ms, 0, DROP_AFTER_MS)
    settings = {"grace": "10m", "segments": ["version"], "targets": {"recall": 0.8}}
    models = {"steady": steady.model(**settings), "fraud": fraud.model(**settings)}
    replicas = [daemon(real_kafka, models), daemon(real_kafka, models)]
    for replica in replicas:
        replica.counted("fraud", good_cases)
        replica.caught_up("steady")
    server = prometheus(*replicas, alertmanager=alertmanager.address)
    server.query("count(model_recall_dropped) == 4")
    # Whether the disk is filling depends on what else this machine is doing.
    rules = [one for one in shipped.prometheus_rules() if one["alert"] != "ModelMonitorDiskFilling"]
    server.load_rules([in_seconds_for_minutes(rule) for rule in rules])

    wait_for_only(server)
    server.wait_until(server.alertmanagers, "Alertmanager to be known")
    assert alertmanager.alerts() == alertmanager.notifications == []

    send_traffic(fraud, began_ms, DROP_AFTER_MS, DROP_AFTER_MS + bad_ms)
    server.query('sum(model_recall_dropped{model="fraud"}) == 2')
    server.query("model_segment_recall_dropped == 1")
    alertmanager.wait_until(lambda: alertmanager.notifications, "a notification")
    wait_for_only(server, "ModelRecallDropped")

    replicas[0].kill()
    expected = ["ModelMonitorReplicaDown", "ModelRecallDropped"]
    wait_for_only(server, *expected)

    (page,) = (each for each in alertmanager.notifications if each["receiver"] == "page")
    (alert,) = page["alerts"]
    assert alert["labels"] == {
        "alertname": "ModelRecallDropped",
        "job": "model-monitor",
        "model": "fraud",
        "severity": "critical",
    }
    levels = re.fullmatch(
        r"Recall was ([\d.]+)%, and has been ([\d.]+)% since 20\d\d-.* UTC\.",
        alert["annotations"]["description"],
    )
    assert float(levels[1]) == pytest.approx(92, abs=4)
    assert float(levels[2]) == pytest.approx(60, abs=12)
    assert alert["annotations"]["runbook"] == "docs/runbook.md#modelrecalldropped"
    assert {each["labels"]["alertname"] for each in alertmanager.alerts()} <= set(expected)
