"""A bad record is counted and located in the log. It harms no neighbour and is never quoted."""

import re

import pytest

from tests.end_to_end.events import LIVE, Topics, cells, outcome, prediction
from tests.support.kafka import Record

SECRET = "4111-1111-1111-1111"

# Each goes to the outcomes topic of a model of its own, between two good records.
BAD_RECORDS = {
    "not_json": (f"card {SECRET}".encode(), "malformed", None),
    "cut_short": (f'{{"id": "bad", "card": "{SECRET}", "outcome":'.encode(), "malformed", None),
    "not_utf8": (b'\xff\xfe\x00"' + SECRET.encode(), "malformed", None),
    "not_an_object": (f'["{SECRET}", 0]'.encode(), "malformed", None),
    "two_documents": (b'{"id": "bad", "outcome": 0}\n{"id": "x", "outcome": 0}', "malformed", None),
    "no_id": ({"card": SECRET, "outcome": 0}, "missing_id", "id"),
    "object_as_id": ({"id": {"card": SECRET}, "outcome": 0}, "invalid_id", "id"),
    "no_label": ({"id": "bad", "card": SECRET}, "missing_label", "outcome"),
    "unknown_label": ({"id": "bad", "outcome": SECRET}, "invalid_label", "outcome"),
    "long_label": ({"id": "bad", "outcome": SECRET * 20}, "label_too_long", "outcome"),
    "deep": (b'{"a": %s}' % (b"[" * 5000 + b"]" * 5000), "too_deep", None),
}


@pytest.fixture(scope="module")
def topics(kafka):
    predictions = kafka.create_topic()
    kafka.produce(predictions, [prediction(case_id) for case_id in ("before", "bad", "after")])
    topics = {name: Topics(kafka, predictions=predictions) for name in BAD_RECORDS}
    for name, (value, _, _) in BAD_RECORDS.items():
        records = [outcome("before"), Record(value), outcome("after")]
        topics[name].observe(*(record._replace(partition=0) for record in records))
    return topics


@pytest.fixture(scope="module")
def monitor(kafka, module_daemon, topics):
    return module_daemon(kafka, {name: topics[name].model() for name in BAD_RECORDS})


@pytest.mark.parametrize("name", BAD_RECORDS)
def test_it_is_counted_by_reason_and_its_neighbours_count(monitor, name):
    _, reason, _ = BAD_RECORDS[name]

    scrape = monitor.counted(name, 2)

    assert scrape.counts(model=name, **LIVE) == cells(tp=2)
    rejected = scrape.select("model_monitor_rejected_total", model=name)
    assert [(s.labels["stream"], s.labels["reason"], s.value) for s in rejected if s.value] == [
        ("outcomes", reason, 1)
    ]


@pytest.mark.parametrize("name", BAD_RECORDS)
def test_the_log_says_where_it_is_and_not_what_it_holds(monitor, topics, name):
    _, reason, field = BAD_RECORDS[name]

    monitor.counted(name, 2)

    (line,) = (
        line
        for line in monitor.log.splitlines()
        if topics[name].outcomes in line and reason in line
    )
    assert re.search(r"partition\W+0\b", line)
    assert re.search(r"offset\W+1\b", line)
    assert field is None or re.search(rf"field\W+{field}\b", line)
    assert SECRET not in monitor.log + monitor.get("/metrics").text


def test_a_flood_is_counted_in_full_and_logged_in_brief(kafka, daemon):
    topics = Topics(kafka)
    topics.observe(*[Record(b"not json")] * 5000)
    topics.true_positives(["a"])

    monitor = daemon(kafka, {"m": topics.model()})

    assert monitor.counted("m", 1).total("model_monitor_rejected_total", reason="malformed") == 5000
    assert 0 < monitor.log.count("malformed") < 50
