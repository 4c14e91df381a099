"""HTTP, and how the process starts and ends."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.end_to_end.events import LIVE, Topics, cells, outcome, prediction
from tests.support.daemon import run_command, write_config


@pytest.fixture(scope="module")
def models(kafka):
    topics = Topics(kafka)
    topics.true_positives(["a"])
    return {"m": topics.model()}


@pytest.fixture(scope="module")
def monitor(kafka, module_daemon, models):
    monitor = module_daemon(kafka, models)
    monitor.counted("m", 1)
    return monitor


@pytest.mark.parametrize("path", ["/-/healthy", "/-/ready", "/metrics", "/metrics?x=1"])
def test_known_paths_answer(monitor, path):
    assert monitor.get(path).status == 200


@pytest.mark.parametrize("path", ["/metric", "/metrics/more", "/-/other"])
def test_other_paths_are_not_found(monitor, path):
    status, text = monitor.get(path)

    assert status == 404
    assert "model_cases" not in text


def test_a_port_in_use_is_one_message_and_status_1(kafka, models, monitor, tmp_path):
    result = run_command("run", write_config(tmp_path, kafka, models, listen=monitor.address))

    assert result.returncode == 1
    assert result.stdout == ""
    (message,) = result.stderr.splitlines()
    assert monitor.address in message


@pytest.mark.parametrize("stop_signal", [signal.SIGTERM, signal.SIGINT], ids=lambda s: s.name)
def test_a_signal_stops_it_cleanly(kafka, daemon, models, stop_signal):
    monitor = daemon(kafka, models)
    monitor.caught_up("m")

    assert monitor.stop(stop_signal) == 0
    assert "Traceback" not in monitor.log


def test_every_scrape_under_ingest_is_one_snapshot(real_kafka, daemon):
    topics = Topics(real_kafka, partitions=2)
    monitor = daemon(real_kafka, {"m": topics.model(windows=["1h", "24h"], segments=["shard"])})
    monitor.caught_up("m")
    enough = threading.Event()
    totals_seen = set()

    def produce_until_enough():
        cases = 0
        while not enough.is_set():
            ids = range(cases, cases + 2000)
            topics.predict(*(prediction(n, n % 2, shard=f"s{n % 7}") for n in ids))
            topics.observe(*(outcome(n, n // 2 % 2) for n in ids))
            cases = ids.stop
        return cases

    def check_consistency(scrape):
        counts = scrape.counts(model="m", **LIVE)
        cases = sum(counts.values())
        assert scrape.value("model_cases", **LIVE) == cases
        assert scrape.counts(model="m", view="live", window="1h") == counts
        assert scrape.total("model_segment_cases", **LIVE) == cases
        assert scrape.total("model_segment_true_positives", **LIVE) == counts["tp"]
        assert scrape.value("model_monitor_events_total", stream="outcomes") >= cases
        if counts["tp"]:
            recall = counts["tp"] / (counts["tp"] + counts["fn"])
            assert scrape.value("model_recall_ratio", **LIVE) == pytest.approx(recall, rel=1e-12)
        totals_seen.add(cases)
        return len(totals_seen) >= 15

    with ThreadPoolExecutor() as pool:
        produced = pool.submit(produce_until_enough)
        try:
            monitor.scrape_until(check_consistency, "15 different snapshots")
        finally:
            enough.set()

    each = produced.result() // 4
    assert monitor.counted("m", 4 * each).counts(**LIVE) == cells(each, each, each, each)
