"""The configuration changes under a daemon that has state."""

import signal

import pytest

from tests.end_to_end.events import LIVE, MINUTE, Topics, ago, cells, outcome, prediction
from tests.support.daemon import Daemon, run_command, write_config

RELOADED = "model_monitor_last_reload_successful"


@pytest.fixture
def topics(kafka):
    topics = Topics(kafka)
    topics.true_positives(["a", "b"], ago(MINUTE))
    topics.predict(prediction("open"))
    return topics


@pytest.fixture
def monitor(kafka, topics, tmp_path):
    with Daemon(["run", write_config(tmp_path, kafka, {"m": topics.model()})], tmp_path) as monitor:
        monitor.scrape_until(lambda scrape: scrape.value("model_monitor_open_cases") == 3, "all")
        yield monitor


@pytest.fixture
def reload(kafka, monitor, tmp_path):
    def reload(models, **settings):
        before = monitor.log.lower().count("reload")
        write_config(tmp_path, kafka, models, **settings)
        monitor.send_signal(signal.SIGHUP)
        monitor.wait_until(lambda: monitor.log.lower().count("reload") > before, "a reload")

    return reload


def test_targets_apply_at_once_and_a_new_window_fills_from_then_on(topics, monitor, reload):
    reload({"m": topics.model(windows=["1d", "2h"], targets={"recall": 0.9})})
    scrape = monitor.scrape_until(lambda s: s.value("model_recall_target_ratio") == 0.9, "a target")
    assert scrape.counts(window="1d") == cells(tp=2)
    assert scrape.counts(window="2h") == cells()
    assert scrape.value("model_window_covered_ratio", window="2h") < 0.1

    topics.observe(outcome("a", 0), outcome("open"))

    scrape = monitor.counted("m", 3, window="1d")
    assert scrape.counts(window="1d") == cells(tp=2, fp=1)
    assert scrape.counts(window="2h") == cells(tp=1, fp=1)


def test_a_new_model_reads_history_and_a_removed_one_keeps_its_state(topics, monitor, reload):
    reload({"m": topics.model(), "new": topics.model()})
    assert monitor.counted("new", 2).total("model_monitor_repeats_total") == 0

    reload({"new": topics.model()})
    topics.observe(outcome("open"))
    assert not monitor.counted("new", 3).select("model_cases", model="m")

    reload({"m": topics.model(), "new": topics.model()})
    assert monitor.counted("m", 3).total("model_monitor_repeats_total") == 0
    assert "Model m goes on from its checkpoint, with 3 open cases" in monitor.log


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"wiat": "1h"}, "Did you mean `wait`"), ({"positive": "0"}, "`positive` was []")],
)
def test_a_bad_file_keeps_the_old_configuration(topics, monitor, reload, change, cause):
    reload({"m": topics.model(windows=["2h"], **change)})
    monitor.scrape_until(lambda scrape: scrape.value(RELOADED) == 0, "the failure to show")
    topics.observe(outcome("open"))
    assert monitor.counted("m", 3).counts(**LIVE) == cells(tp=3)
    assert cause in monitor.log

    reload({"m": topics.model()})
    monitor.scrape_until(lambda scrape: scrape.value(RELOADED) == 1, "the success to show")


def test_state_is_only_discarded_when_asked(kafka, topics, monitor, tmp_path):
    config = write_config(tmp_path, kafka, {"m": topics.model(positive="0")})
    for command in (["run", config], ["forget", config, "m"]):
        refused = run_command(*command)
        assert refused.returncode == 1
        assert "Another model-monitor is using" in refused.stderr
    assert monitor.stop() == 0

    stored = {file: file.read_bytes() for file in (tmp_path / "state").iterdir()}
    refused = run_command("run", config)
    assert refused.returncode == 2
    assert "model-monitor forget CONFIG m" in refused.stderr
    assert {file: file.read_bytes() for file in (tmp_path / "state").iterdir()} == stored

    assert run_command("forget", config, "m").returncode == 0
    with Daemon(["run", config], tmp_path) as fresh:
        assert fresh.counted("m", 2).counts(**LIVE) == cells(tn=2)
