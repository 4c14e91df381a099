"""Topics appear, grow, lose their oldest records and are replaced while the daemon runs."""

import pytest

from tests.end_to_end.events import (
    HOUR,
    LIVE,
    MINUTE,
    SETTLED,
    Topics,
    ago,
    cells,
    outcome,
    prediction,
)
from tests.support.kafka import unique_name


def test_a_missing_topic_is_waited_for_and_holds_back_no_other_model(real_kafka, daemon):
    complete = Topics(real_kafka)
    waiting = Topics(real_kafka, predictions=unique_name(), outcomes=complete.outcomes)
    complete.true_positives(["before"], ago(HOUR))
    monitor = daemon(real_kafka, {"complete": complete.model(), "waiting": waiting.model()})
    monitor.wait_for_log("does not exist")
    monitor.counted("complete", 1)
    complete.true_positives(["during"])

    scrape = monitor.counted("complete", 2)
    assert scrape.value("model_monitor_caught_up", model="waiting") == 0
    assert scrape.select("model_cases", model="waiting") == []
    assert monitor.get("/-/ready").status == 503
    assert monitor.get("/-/healthy").status == 200
    assert waiting.predictions in monitor.log
    assert waiting.predictions not in real_kafka.topics()

    real_kafka.create_topic(name=waiting.predictions)
    waiting.predict(prediction("before", 0), prediction("during", 1))

    # It gets the outcomes that the other model read long ago, and that one does not get them twice.
    scrape = monitor.counted("waiting", 2)
    assert scrape.counts(model="waiting", **LIVE) == cells(tp=1, fn=1)
    assert scrape.counts(model="complete", **LIVE) == cells(tp=2)
    assert scrape.total("model_monitor_repeats_total") == 0
    assert monitor.get("/-/ready").status == 200


def test_added_partitions_are_read_from_their_start(real_kafka, daemon):
    topics = Topics(real_kafka)
    topics.predict(*(prediction(n) for n in range(6)))
    monitor = daemon(real_kafka, {"m": topics.model()})
    monitor.caught_up("m")

    with monitor.paused():
        real_kafka.add_partitions(topics.outcomes, total=3)
        topics.observe(*(outcome(n)._replace(partition=n % 3) for n in range(6)))

    assert monitor.counted("m", 6).counts(model="m", **LIVE) == cells(tp=6)


@pytest.fixture
def five_outcomes_read(real_kafka, daemon):
    topics = Topics(real_kafka)
    topics.predict(*(prediction(n) for n in range(100)))
    topics.observe(*(outcome(n, 1) for n in range(5)))
    monitor = daemon(real_kafka, {"m": topics.model()})
    monitor.counted("m", 5)
    return topics, monitor


@pytest.mark.parametrize("length", [2, 5, 20], ids=["shorter", "as long", "longer"])
def test_a_recreated_topic_is_read_from_its_start(real_kafka, five_outcomes_read, length):
    topics, monitor = five_outcomes_read

    with monitor.paused():
        real_kafka.delete_topic(topics.outcomes)
        real_kafka.create_topic(name=topics.outcomes)
        topics.observe(*(outcome(5 + n, 0) for n in range(length)))

    scrape = monitor.counted("m", 5 + length)
    assert scrape.counts(model="m", **LIVE) == cells(tp=5, fp=length)
    assert scrape.total("model_monitor_repeats_total") == 0
    assert "was recreated" in monitor.log


def test_a_deleted_topic_is_waited_for(real_kafka, five_outcomes_read):
    topics, monitor = five_outcomes_read

    real_kafka.delete_topic(topics.outcomes)
    monitor.wait_for_log("does not exist")
    monitor.scrape_until(
        lambda scrape: scrape.value("model_monitor_caught_up") == 0, "it to fall behind"
    )
    assert topics.outcomes not in real_kafka.topics()
    real_kafka.create_topic(name=topics.outcomes)
    topics.observe(*(outcome(n, 0) for n in range(5, 15)))

    assert monitor.counted("m", 15).counts(model="m", **LIVE) == cells(tp=5, fp=10)


def test_records_deleted_before_they_were_read_are_counted_as_lost(real_kafka, five_outcomes_read):
    topics, monitor = five_outcomes_read

    with monitor.paused():
        # A fetch that is already waiting at the broker may still get the first of these.
        for n in range(5, 15):
            topics.observe(outcome(n, 1))
        topics.observe(*(outcome(n, 0) for n in range(15, 18)))
        real_kafka.delete_records(topics.outcomes, before_offset=15)

    scrape = monitor.scrape_until(
        lambda scrape: scrape.counts(model="m", **LIVE)["fp"] == 3, "the records after the gap"
    )
    lost = scrape.value("model_monitor_lost_records_total", model="m", topic=topics.outcomes)
    assert lost > 0
    assert scrape.counts(model="m", **LIVE)["tp"] + lost == 15
    assert "were deleted before they were read" in monitor.log


def test_outcomes_lost_to_retention_are_not_taken_for_negatives(real_kafka, daemon):
    topics = Topics(real_kafka)
    old, recent = ago(5 * HOUR), ago(HOUR)
    topics.predict(prediction("old hit", 1, old), prediction("old miss", 0, old))
    topics.observe(outcome("old hit", 1, old + MINUTE), outcome("old miss", 1, old + MINUTE))
    topics.observe(outcome("oldest record left", None, ago(3 * HOUR)))
    topics.predict(prediction("hit", 1, recent), prediction("false alarm", 1, recent))
    topics.observe(outcome("hit", 1, recent + MINUTE))
    real_kafka.delete_records(topics.outcomes, before_offset=2)

    model = topics.model(missing_outcome="negative", wait="10m")
    scrape = daemon(real_kafka, {"m": model}).caught_up("m")

    assert scrape.counts(model="m", **SETTLED) == cells(tp=1, fp=1)
    assert scrape.value("model_monitor_closed_cases_total", result="unobserved") == 2
