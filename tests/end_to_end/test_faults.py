"""Nothing is lost or doubled when the daemon, its disk or a broker fails."""

import os
import resource
import sys

import pytest

from tests.end_to_end.crashes import crash_repeatedly
from tests.end_to_end.events import DAY, LIVE, Topics, ago, cells, outcome, prediction
from tests.end_to_end.traffic import Traffic
from tests.support.kafka import Kafka
from tests.support.waiting import wait_until


def checkpointed(monitor):
    """Waits until all that the daemon shows now is on disk."""
    name = "model_monitor_checkpoint_timestamp_seconds"
    before = monitor.scrape_until(lambda scrape: scrape.value(name), "a checkpoint").value(name)
    monitor.scrape_until(lambda scrape: scrape.value(name) > before, "another checkpoint")


def test_kills_at_random_moments(real_kafka, tmp_path):
    assert crash_repeatedly(real_kafka, tmp_path, kills=10, seed=1)["cases on disk"] > 0


def test_outcomes_join_predictions_that_kafka_has_deleted(real_kafka, daemon, tmp_path):
    topics, count = Topics(real_kafka), 60_000
    models = {"m": topics.model(wait="30d")}
    settings = {"state_dir": str(tmp_path), "memory": "1MB", "checkpoint_every": "100ms"}
    topics.predict(*(prediction(n, n % 2, ago(20 * DAY)) for n in range(count)))
    first = daemon(real_kafka, models, **settings)
    first.scrape_until(lambda scrape: scrape.value("model_monitor_open_cases") == count, "all")
    checkpointed(first)
    first.kill()
    real_kafka.delete_records(topics.predictions, count)

    second = daemon(real_kafka, models, **settings)
    assert second.caught_up("m").value("model_monitor_cases_on_disk") > count / 2
    topics.observe(*(outcome(n, 1) for n in range(count)))

    scrape = second.counted("m", count)
    assert scrape.counts(model="m", **LIVE) == cells(tp=count // 2, fn=count // 2)
    assert scrape.total("model_monitor_lost_records_total") == 0


def test_what_happened_to_the_topics_while_the_daemon_was_down(real_kafka, daemon, tmp_path):
    names = ("quiet", "trimmed", "shorter", "longer", "wider")
    topics = {name: Topics(real_kafka) for name in names}
    models = {name: topics[name].model() for name in names}
    first = daemon(real_kafka, models, state_dir=str(tmp_path))
    for name in names:
        topics[name].predict(*map(prediction, range(20)))
        topics[name].observe(*map(outcome, range(5)))
    for name in names:
        first.counted(name, 5)
    assert first.stop() == 0

    topics["trimmed"].observe(*map(outcome, range(5, 12)))
    real_kafka.delete_records(topics["trimmed"].outcomes, 8)
    for name, more in (("shorter", 2), ("longer", 9)):
        real_kafka.delete_topic(topics[name].outcomes)
        real_kafka.create_topic(name=topics[name].outcomes)
        topics[name].observe(*map(outcome, range(5, 5 + more)))
    real_kafka.add_partitions(topics["wider"].outcomes, 2)
    topics["wider"].observe(outcome(5)._replace(partition=1))
    second = daemon(real_kafka, models, state_dir=str(tmp_path))

    for name, cases in zip(names, (5, 9, 7, 14, 6), strict=True):
        second.caught_up(name)
        scrape = second.counted(name, cases)
    assert scrape.total("model_monitor_repeats_total") == 0
    assert scrape.total("model_monitor_lost_records_total") == 3
    assert second.log.count("was recreated") == 2
    assert "offsets 5 to 7 were deleted" in second.log


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process's files with prlimit")
def test_a_full_disk_pauses_reading_and_loses_nothing(real_kafka, daemon, tmp_path):
    traffic = Traffic(Topics(real_kafka), seed=2, grace_s=5)
    settings = {"state_dir": str(tmp_path), "memory": "1MB", "checkpoint_every": "100ms"}
    monitor = daemon(real_kafka, traffic.models, **settings)
    monitor.caught_up("patient")
    unlimited = resource.prlimit(monitor.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(monitor.pid, resource.RLIMIT_FSIZE, (200_000, unlimited[1]))
    traffic.produce(20_000)
    monitor.scrape_until(lambda scrape: scrape.value("model_monitor_disk_full"), "a full disk")
    traffic.produce(1000)

    monitor.scrape_until(
        lambda s: s.total("model_monitor_lag_records") and not s.total("model_monitor_caught_up"),
        "it to fall behind",
    )
    assert monitor.get("/-/healthy").status == 200
    assert "Reading is paused" in monitor.log

    resource.prlimit(monitor.pid, resource.RLIMIT_FSIZE, unlimited)
    traffic.check(monitor)
    monitor.kill()
    traffic.check(daemon(real_kafka, traffic.models, **settings))


def test_replicas_agree_through_leader_changes_and_a_broker_restart(local_kafka, daemon):
    cluster = local_kafka(nodes=3, properties={"broker.session.timeout.ms": 4000})
    kafka = Kafka(cluster.bootstrap_servers)
    predictions, outcomes = (kafka.create_topic(3, replicas=3) for _ in range(2))
    # A producer waits out an election with its records already stamped.
    traffic = Traffic(Topics(kafka, predictions=predictions, outcomes=outcomes), 3, grace_s=25)
    early = daemon(kafka, traffic.models, checkpoint_every="200ms")
    traffic.produce(2000)
    early.caught_up("patient")

    cluster.nodes[0].stop()
    traffic.produce(2000)
    cluster.nodes[0].start()
    wait_until(lambda: kafka.fully_replicated(predictions, outcomes), "the replicas to catch up")
    late = daemon(kafka, traffic.models)
    traffic.produce(2000)
    cluster.nodes[1].kill()
    traffic.produce(2000)

    assert traffic.check(early) == traffic.check(late)


def test_a_truncated_log_is_read_from_where_it_parted(local_kafka, daemon):
    cluster = local_kafka()
    topics = Topics(Kafka(cluster.bootstrap_servers))
    topics.predict(*map(prediction, range(50)))
    topics.observe(*map(outcome, range(10)))
    (segment,) = cluster.nodes[0].folder.glob(f"data/{topics.outcomes}-0/*.log")
    size = segment.stat().st_size
    topics.observe(*map(outcome, range(10, 20)))
    monitor = daemon(Kafka(cluster.bootstrap_servers), {"m": topics.model()})
    monitor.counted("m", 20)

    with monitor.paused():  # until the log has grown past the daemon's position again
        cluster.kill()
        os.truncate(segment, size)
        cluster.start()
        Kafka(cluster.bootstrap_servers).produce(topics.outcomes, map(outcome, range(20, 50)))

    assert monitor.counted("m", 50).total("model_monitor_repeats_total") == 0
    assert "was truncated to offset 10" in monitor.log


def test_offsets_are_committed_to_a_group_that_is_never_read(real_kafka, daemon):
    topics = Topics(real_kafka)
    topics.true_positives(range(3))
    for _ in range(2):  # the second finds the first one's offsets, and must not start from them
        monitor = daemon(real_kafka, {"m": topics.model()}, checkpoint_every="100ms")
        monitor.counted("m", 3)
        wait_until(lambda: real_kafka.committed("model-monitor", topics.outcomes) == 3, "a commit")
