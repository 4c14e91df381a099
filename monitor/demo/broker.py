"""librdkafka's mock cluster: enough of Kafka for the demo, inside this process."""

from types import TracebackType
from typing import Any, Self

from monitor.errors import InputError


class EmbeddedBroker:
    """Topics appear on first use, with four partitions that keep a few megabytes each."""

    def __enter__(self) -> Self:
        try:
            from confluent_kafka import Producer
        except ImportError:
            raise InputError(
                "The demo needs the embedded broker. Install it with: pip install confluent-kafka"
            ) from None
        # The cluster lives as long as the client that asked for it.
        self.producer = Producer({"test.mock.num.brokers": 1, "log_level": 2, "linger.ms": 50})
        (broker,) = self.producer.list_topics(timeout=10).brokers.values()
        self.bootstrap_servers = f"{broker.host}:{broker.port}"
        # kafka-python cannot negotiate a version with it.
        self.client_options: dict[str, Any] = {"api_version": (2, 3)}
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        self.producer.flush(1)
        del self.producer
