"""The clock: history is applied in time order, and then the wall clock takes over."""

import pytest

from tests.end_to_end.events import (
    DAY,
    HOUR,
    LIVE,
    MINUTE,
    SECOND,
    SETTLED,
    Topics,
    ago,
    cells,
    now_ms,
    outcome,
    prediction,
)


def test_catching_up_follows_time_and_not_the_order_of_fetching(real_kafka, daemon):
    topics = Topics(real_kafka)
    start = ago(3 * HOUR)
    topics.predict(prediction("a", 1, start), prediction("b", 1, start + 2 * HOUR))
    # Many fetches' worth of records, so that both predictions are at hand long before the outcome.
    filler = outcome("unlabelled", None, start, padding="-" * 100_000)
    topics.observe(*[filler] * 400, outcome("a", 1, start + MINUTE))

    scrape = daemon(real_kafka, {"m": topics.model(wait="1h")}).caught_up("m")

    assert scrape.counts(model="m", **LIVE) == cells(tp=1)
    assert scrape.counts(model="m", view="live", window="1h") == cells()
    assert scrape.value("model_monitor_closed_cases_total", result="matched") == 1


def test_empty_partitions_do_not_stop_the_clock(kafka, daemon):
    topics = Topics(kafka, partitions=3)
    model = topics.model(missing_outcome="negative", wait="1s", grace="1s")
    topics.predict(prediction("a"))

    scrape = daemon(kafka, {"m": model}).counted("m", 1, view="settled")

    assert scrape.counts(model="m", **SETTLED) == cells(fp=1)
    assert scrape.value("model_monitor_open_cases") == 0


def test_a_window_drains_when_traffic_stops(kafka, daemon):
    topics = Topics(kafka)
    monitor = daemon(kafka, {"m": topics.model(windows=["1s", "24h"])})
    topics.true_positives(["a"])
    monitor.counted("m", 1)

    scrape = monitor.counted("m", 0, window="1s")

    assert scrape.counts(model="m", window="1s") == cells()
    assert [sample.labels["window"] for sample in scrape.select("model_recall_ratio")] == ["24h"]


def test_a_record_dated_next_year_harms_nothing(real_kafka, daemon):
    topics = Topics(real_kafka)

    def produce_around_a_future_record(name, time_ms):
        topics.true_positives([f"before {name}"], time_ms)
        topics.predict(prediction(name, 1, now_ms() + 365 * DAY))
        topics.true_positives([f"after {name}"], time_ms)

    produce_around_a_future_record("in history", ago(HOUR))
    monitor = daemon(real_kafka, {"m": topics.model()})
    monitor.counted("m", 2)
    produce_around_a_future_record("live", now_ms())

    scrape = monitor.counted("m", 4)
    assert scrape.value("model_monitor_rejected_total", stream="predictions", reason="future") == 2
    assert scrape.value("model_monitor_clock_seconds") <= now_ms() / SECOND


def test_a_time_field_in_any_unit_overrides_the_record_timestamp(kafka, daemon):
    topics = Topics(kafka)
    seconds = ago(30 * MINUTE) // SECOND
    for per_second in (1, 10**3, 10**6, 10**9):
        topics.predict(prediction(per_second, at=seconds * per_second))
        topics.observe(outcome(per_second, at=seconds * per_second))
    stream = {"fields": {"time": "at"}}
    model = topics.model(predictions=stream, outcomes=stream, windows=["25m", "35m"], grace="1h")

    scrape = daemon(kafka, {"m": model}).counted("m", 4, window="35m")

    assert scrape.counts(model="m", window="25m") == cells()


@pytest.mark.parametrize("start", ["needed", "earliest"])
def test_windows_are_not_silently_empty_when_every_event_is_too_old(kafka, daemon, start):
    topics = Topics(kafka)
    topics.true_positives(range(3), ago(30 * DAY))

    monitor = daemon(kafka, {"m": topics.model()}, start=start)

    monitor.wait_for_log("older than the longest window")
    assert monitor.caught_up("m").counts(model="m", **LIVE) == cells()
