"""The version and settings of Apache Kafka in tests, in a container or not."""

KAFKA_VERSION = "4.2.1"
HEAP_OPTIONS = ("-Xms128m", "-Xmx512m")
STARTED = "Kafka Server started"


def common_properties(nodes: int) -> dict[str, object]:
    replicas = min(nodes, 3)
    return {
        "process.roles": "broker,controller",
        "controller.listener.names": "CONTROLLER",
        "offsets.topic.replication.factor": replicas,
        "offsets.topic.num.partitions": 1,
        "transaction.state.log.replication.factor": replicas,
        "transaction.state.log.min.isr": 1,
        "transaction.state.log.num.partitions": 1,
        "group.initial.rebalance.delay.ms": 0,
        # On, so that tests notice a consumer that creates the topics it asks about.
        "auto.create.topics.enable": "true",
        # Compaction within a moment, from a buffer that fits the heap.
        "log.cleaner.backoff.ms": 200,
        "log.cleaner.dedupe.buffer.size": 8 << 20,
    }
