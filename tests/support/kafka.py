"""Topics and producers on a running broker, through a client independent of the daemon's."""

import functools
import json
import uuid
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from confluent_kafka import (
    OFFSET_BEGINNING,
    Consumer,
    ConsumerGroupTopicPartitions,
    KafkaError,
    KafkaException,
    Producer,
    TopicPartition,
)
from confluent_kafka.admin import AdminClient, NewPartitions, NewTopic, OffsetSpec

from tests.support.waiting import DEADLINE_S, wait_until

# Tests backdate records by months and postdate them by a year. By default Kafka would delete the
# first and refuse the second.
TOPIC_DEFAULTS = {"retention.ms": "-1", "message.timestamp.after.max.ms": str(2**63 - 1)}


class Record(NamedTuple):
    value: Mapping[str, Any] | bytes | None  # a mapping is sent as JSON; None is a tombstone
    time_ms: int = 0  # 0 is now
    key: str | None = None
    partition: int = -1  # -1 leaves it to the partitioner


def unique_name() -> str:
    return f"test-{uuid.uuid4().hex[:12]}"


def send(producer: Producer, topic: str, records: Iterable[Record]) -> None:
    """Returns once the broker has acknowledged every record."""
    errors: list[KafkaError] = []

    def note_error(error: KafkaError | None, _message: object) -> None:
        if error:
            errors.append(error)

    for value, time_ms, key, partition in records:
        encoded = json.dumps(value).encode() if isinstance(value, Mapping) else value
        producer.produce(topic, encoded, key, partition, note_error, timestamp=time_ms)
    undelivered = producer.flush(DEADLINE_S)
    assert not undelivered, f"{undelivered} records for {topic} were not acknowledged"
    assert not errors, f"{len(errors)} records for {topic} were refused: {errors[0]}"


class Kafka:
    def __init__(
        self, bootstrap_servers: str, client_options: Mapping[str, Any] | None = None
    ) -> None:
        self.bootstrap_servers = bootstrap_servers
        self.client_options = dict(client_options or {})  # what kafka-python needs to connect

    def producer(self, **config: Any) -> Producer:
        """Takes librdkafka's settings, with `_` or `.` between the words."""
        return Producer({**self._connection(), **_dotted(config)})

    def produce(self, topic: str, records: Iterable[Record]) -> None:
        send(self._producer, topic, records)

    def topics(self) -> set[str]:
        return set(self._admin.list_topics(timeout=DEADLINE_S).topics)

    def create_topic(self, partitions: int = 1, *, name: str | None = None, **config: Any) -> str:
        """Takes Kafka's topic settings, with `_` or `.` between the words, and `replicas`."""
        name = name or unique_name()
        replicas = config.pop("replicas", 1)
        settings = TOPIC_DEFAULTS | {key: str(value) for key, value in _dotted(config).items()}
        topic = NewTopic(name, partitions, replicas, config=settings)
        self._admin.create_topics([topic])[name].result(DEADLINE_S)
        self._wait_for_leaders(name, partitions)
        return name

    def add_partitions(self, topic: str, total: int) -> None:
        self._admin.create_partitions([NewPartitions(topic, total)])[topic].result(DEADLINE_S)
        self._forget("_producer", "_admin")
        self._wait_for_leaders(topic, total)

    def delete_topic(self, topic: str) -> None:
        self._admin.delete_topics([topic])[topic].result(DEADLINE_S)
        wait_until(lambda: topic not in self.topics(), f"{topic} to be deleted")
        self._forget("_producer", "_admin")

    def delete_records(self, topic: str, before_offset: int, partition: int = 0) -> None:
        """Moves the start of the log, as retention does."""
        request = [TopicPartition(topic, partition, before_offset)]
        for future in self._admin.delete_records(request).values():
            future.result(DEADLINE_S)

    def stored_offsets(self, topic: str, partition: int = 0) -> list[int]:
        settings = {"group.id": unique_name(), "enable.partition.eof": True}
        consumer = Consumer(self._connection() | settings | {"enable.auto.commit": False})
        try:
            consumer.assign([TopicPartition(topic, partition, OFFSET_BEGINNING)])
            offsets = []
            while not (message := consumer.poll(DEADLINE_S)).error():
                offsets.append(message.offset())
            return offsets
        finally:
            consumer.close()

    def fully_replicated(self, *topics: str) -> bool:
        known = self._admin.list_topics(timeout=DEADLINE_S).topics
        partitions = [one for topic in topics for one in known[topic].partitions.values()]
        return all(len(one.isrs) == len(one.replicas) for one in partitions)

    def committed(self, group: str, topic: str, partition: int = 0) -> int:
        request = [ConsumerGroupTopicPartitions(group, [TopicPartition(topic, partition)])]
        answer = self._admin.list_consumer_group_offsets(request)[group].result(DEADLINE_S)
        return answer.topic_partitions[0].offset

    def _wait_for_leaders(self, topic: str, partitions: int) -> None:
        def all_answer() -> bool:
            self.topics()  # refreshes the client's view, which `list_offsets` relies on
            request = {TopicPartition(topic, p): OffsetSpec.latest() for p in range(partitions)}
            try:
                for future in self._admin.list_offsets(request).values():
                    future.result(DEADLINE_S)
            except KafkaException:
                return False
            return True

        wait_until(all_answer, f"the partitions of {topic} to have leaders")

    def _connection(self) -> dict[str, Any]:
        # Level 2 keeps quiet about lost connections, which tests cause on purpose.
        return {"bootstrap.servers": self.bootstrap_servers, "log_level": 2}

    def _forget(self, *clients: str) -> None:
        """Drops clients whose cached view of a topic is out of date."""
        for client in clients:
            vars(self).pop(client, None)

    @functools.cached_property
    def _producer(self) -> Producer:
        return self.producer(enable_idempotence=True)

    @functools.cached_property
    def _admin(self) -> AdminClient:
        return AdminClient(self._connection())


class EmbeddedKafka(Kafka):
    """The embedded broker makes a topic on first use, with four partitions and no settings."""

    def create_topic(self, partitions: int = 1, *, name: str | None = None, **config: Any) -> str:
        assert partitions <= 4, "More than four partitions need the `real_kafka` fixture"
        assert not config, "Topic settings need the `real_kafka` fixture"
        name = name or unique_name()
        self._producer.list_topics(name, timeout=DEADLINE_S)
        return name


def _dotted(config: Mapping[str, Any]) -> dict[str, Any]:
    return {key.replace("_", "."): value for key, value in config.items()}
