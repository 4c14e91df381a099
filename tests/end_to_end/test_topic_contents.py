"""However records are compressed, partitioned, compacted or shared, they count the same."""

import pytest

from tests.end_to_end.events import HOUR, LIVE, MINUTE, Topics, ago, cells, outcome, prediction
from tests.support.kafka import Record, send
from tests.support.waiting import wait_until

CODECS = ["gzip", "snappy", "lz4", "zstd"]
CASES = 500


def keyed(record):
    return record._replace(key=str(record.value["id"]))


@pytest.fixture(scope="module")
def compressed(real_kafka, module_daemon):
    """A daemon with a model for each codec and each place where it can be set."""
    models = {}
    for codec in CODECS:
        for set_by, topic_codec, producer_codec in [
            ("producer", "producer", codec),
            ("topic", codec, "none"),
        ]:
            topic = real_kafka.create_topic(compression_type=topic_codec)
            producer = real_kafka.producer(compression_type=producer_codec)
            # The padding makes a single record worth compressing, so no batch is sent plain.
            predictions = [prediction(n, 1, padding="-" * 300) for n in range(CASES)]
            outcomes = [outcome(n, int(n % 5 > 0), padding="-" * 300) for n in range(CASES)]
            send(producer, topic, predictions)
            for record in outcomes[:3]:
                send(producer, topic, [record])
            send(producer, topic, outcomes[3:])
            stream = {"topic": topic}
            models[f"{codec}_{set_by}"] = {"predictions": stream, "outcomes": stream}
    return module_daemon(real_kafka, models)


@pytest.mark.parametrize("set_by", ["producer", "topic"])
@pytest.mark.parametrize("codec", CODECS)
def test_every_codec_is_read(compressed, codec, set_by):
    model = f"{codec}_{set_by}"

    assert compressed.counted(model, CASES).counts(model=model, **LIVE) == cells(tp=400, fp=100)


def test_events_join_whatever_the_partitioner(kafka, daemon):
    topics = Topics(kafka, predictions=kafka.create_topic(4), outcomes=kafka.create_topic(3))
    crc32 = kafka.producer(partitioner="consistent")
    murmur2 = kafka.producer(partitioner="murmur2")
    scattered = kafka.producer(partitioner="random", sticky_partitioning_linger_ms=0)
    send(crc32, topics.predictions, (keyed(prediction(n)) for n in range(200)))
    send(murmur2, topics.outcomes, (keyed(outcome(n, 1)) for n in range(120)))
    send(scattered, topics.outcomes, (outcome(n, 0) for n in range(120, 200)))

    scrape = daemon(kafka, {"m": topics.model()}).counted("m", 200)

    assert scrape.counts(model="m", **LIVE) == cells(tp=120, fp=80)


def test_a_compacted_topic_is_read_to_its_end(real_kafka, daemon):
    compacted = real_kafka.create_topic(
        cleanup_policy="compact", segment_ms=MINUTE, min_cleanable_dirty_ratio=0
    )
    topics = Topics(real_kafka, outcomes=compacted)
    then = ago(HOUR)
    topics.predict(*(prediction(case_id, 1, then) for case_id in "abcd"))
    labels = [("a", 0), ("b", 1), ("c", 0), ("a", 1)]
    topics.observe(*(keyed(outcome(*label, then)) for label in labels), Record(None, then, "c"))
    # A later record starts a new segment, which lets the cleaner at the first.
    topics.observe(keyed(outcome("d", 1, then + 2 * MINUTE)))
    wait_until(lambda: real_kafka.stored_offsets(compacted) == [1, 3, 4, 5], "compaction")

    scrape = daemon(real_kafka, {"m": topics.model()}).caught_up("m")

    assert scrape.counts(model="m", **LIVE) == cells(tp=3)
    assert scrape.value("model_monitor_skipped_total", stream="outcomes", reason="tombstone") == 1
    assert scrape.value("model_monitor_lag_records", topic=compacted) == 0
    assert scrape.total("model_monitor_lost_records_total") == 0
    assert scrape.total("model_monitor_rejected_total") == 0


def test_one_topic_can_hold_both_streams(kafka, daemon):
    topic = kafka.create_topic(2)
    topics = Topics(kafka, predictions=topic, outcomes=topic)
    whole_case = Record({"prediction": 0, "outcome": 1})
    separate = [prediction("a", 1), outcome("b", 0), outcome("a", 1), prediction("b", 1)]
    kafka.produce(topic, [*separate, whole_case, whole_case])

    scrape = daemon(kafka, {"m": topics.model()}).counted("m", 4)

    assert scrape.counts(model="m", **LIVE) == cells(tp=1, fp=1, fn=2)
    assert scrape.total("model_monitor_rejected_total") == 0


def test_events_delivered_twice_count_once(kafka, daemon):
    topics = Topics(kafka)
    monitor = daemon(kafka, {"m": topics.model()})
    topics.true_positives(["a"])
    monitor.counted("m", 1)

    topics.true_positives(["a"])

    scrape = monitor.scrape_until(
        lambda scrape: scrape.total("model_monitor_repeats_total") == 2, "two repeats"
    )
    assert scrape.counts(model="m", **LIVE) == cells(tp=1)
    assert scrape.total("model_monitor_events_total") == 2
