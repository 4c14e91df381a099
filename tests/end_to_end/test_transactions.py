"""Only committed records count, and the clock waits for those that may yet commit."""

import pytest

from tests.end_to_end.events import (
    LIVE,
    SECOND,
    SETTLED,
    Topics,
    cells,
    now_ms,
    outcome,
    prediction,
)
from tests.support.kafka import send, unique_name
from tests.support.waiting import DEADLINE_S


@pytest.fixture
def producer(real_kafka):
    producer = real_kafka.producer(transactional_id=unique_name(), transaction_timeout_ms=600_000)
    producer.init_transactions(DEADLINE_S)
    return producer


def test_an_aborted_outcome_is_never_counted(real_kafka, daemon, producer):
    topics = Topics(real_kafka)
    topics.predict(prediction("a"), prediction("b"))
    producer.begin_transaction()
    send(producer, topics.outcomes, [outcome("a", 0)])
    producer.abort_transaction(DEADLINE_S)
    # The same producer's next transaction must not be taken for part of the aborted one.
    producer.begin_transaction()
    send(producer, topics.outcomes, [outcome("b", 1)])
    producer.commit_transaction(DEADLINE_S)

    scrape = daemon(real_kafka, {"m": topics.model()}).counted("m", 1)

    assert scrape.counts(model="m", **LIVE) == cells(tp=1)
    assert scrape.value("model_monitor_events_total", stream="outcomes") == 1
    assert scrape.total("model_monitor_rejected_total") == 0


@pytest.mark.parametrize(("ending", "cases"), [("commit", 1), ("abort", 0)])
def test_silence_after_a_transaction_is_not_lag(real_kafka, daemon, producer, ending, cases):
    topics = Topics(real_kafka)
    topics.predict(prediction("a"))
    producer.begin_transaction()
    send(producer, topics.outcomes, [outcome("a")])
    getattr(producer, f"{ending}_transaction")(DEADLINE_S)
    monitor = daemon(real_kafka, {"m": topics.model()})

    started_s = now_ms() / SECOND
    scrape = monitor.scrape_until(
        lambda scrape: (
            scrape.total("model_monitor_clock_seconds") > started_s
            and scrape.value("model_monitor_lag_records", topic=topics.outcomes) == 0
        ),
        "the clock to pass the transaction's marker",
    )

    assert scrape.counts(model="m", **LIVE) == cells(tp=cases)
    assert monitor.get("/-/ready").status == 200


def test_an_open_transaction_holds_the_clock(real_kafka, daemon, producer):
    held, free = Topics(real_kafka), Topics(real_kafka)
    settings = {"missing_outcome": "negative", "wait": "1s", "grace": "1s"}
    monitor = daemon(real_kafka, {"held": held.model(**settings), "free": free.model(**settings)})
    monitor.caught_up("held")
    producer.begin_transaction()
    send(producer, held.outcomes, [outcome("opens the transaction", None)])
    then = now_ms()
    send(producer, held.outcomes, [outcome("a", 1, then)])
    held.predict(prediction("a", 1, then))

    scrape = monitor.scrape_until(
        lambda scrape: (
            scrape.total("model_monitor_clock_seconds", model="free") > then / SECOND + 3
        ),
        "the other model's clock to pass the case's closing time",
    )
    assert scrape.value("model_monitor_clock_seconds", model="held") <= then / SECOND
    assert scrape.total("model_monitor_closed_cases_total", model="held") == 0

    producer.commit_transaction(DEADLINE_S)
    scrape = monitor.counted("held", 1, view="settled")
    assert scrape.counts(model="held", **SETTLED) == cells(tp=1)
