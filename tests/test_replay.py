"""`replay` through the command line's own entry point."""

import gzip
import json
import logging
import random
import sys

import pytest

from monitor import cli, replay
from monitor.core.rules import Rules
from monitor.sources import files
from tests.reference import CELLS, Event, O, P, reference

T0 = 1_700_000_000


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Takes the files' contents by option name. Gives the exit status, the output and the log."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(logging.root, "handlers", [])

    def run(*arguments, config=None, **contents):
        for name, content in contents.items():
            if not isinstance(content, bytes):
                content = "".join(json.dumps(line) + "\n" for line in content).encode()
            (tmp_path / name).write_bytes(content)
            arguments += (f"--{name}", name)
        if config is not None:
            (tmp_path / "c.yaml").write_text(json.dumps({"models": {"default": config}}))
            arguments += ("c.yaml",)
        monkeypatch.setattr(sys, "argv", ["model-monitor", "replay", *arguments])
        with pytest.raises(SystemExit) as exit_:
            cli.main()
        return exit_.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def report(run):
    def report(*arguments, **options):
        status, output, log = run("--format", "json", *arguments, **options)
        assert status == 0, log
        model = json.loads(output)["models"]["default"]
        return model | {(one["view"], one["window"]): one for one in model["figures"]}

    return report


def predicted(number, seconds=None, label=1, **more):
    return {"id": number, "prediction": label, **more} | stamp(seconds)


def happened(number, seconds=None, label=1):
    return {"id": number, "outcome": label} | stamp(seconds)


def stamp(seconds):
    return {} if seconds is None else {"timestamp": T0 + seconds}


@pytest.mark.parametrize("seed", range(5))
def test_lines_in_any_order_give_the_reference(report, monkeypatch, seed):
    monkeypatch.setattr(replay, "_EVENTS_PER_STEP", 37)
    monkeypatch.setattr(files, "_BYTES_AT_ONCE", 3000)
    rng = random.Random(seed)
    events = [
        Event(
            rng.randrange(90), rng.choice([P, O]), rng.randrange(60), rng.random() < 0.5, (), 0, n
        )
        for n in range(600)
    ]
    lines = [(predicted, happened)[e.stream](e.id, e.time, e.label) for e in events]
    config = {"windows": ["30s"], "wait": "9s", "grace": "2s", "missing_outcome": "negative"}
    result = report("--at", str(T0 + 80), config=config, events=lines)

    rules = Rules({"30s": 30_000, "all": 10**15}, 9000, 2000, (False, True))
    events = [event._replace(time=(T0 + event.time) * 1000) for event in events]
    expected = reference(events, rules, (T0 + 80) * 1000)
    assert result["open_cases"] == expected.open_cases
    for one in result["figures"]:
        for cell in one.keys() & CELLS.values():
            assert one[cell] == expected.counts[one["view"], one["window"], None, None, cell]


def test_open_cases_are_pending_and_never_negatives(report):
    config = {"wait": "1h", "missing_outcome": "negative"}
    result = report(config=config, predictions=[predicted(1, 0), predicted(2, 7200)], outcomes=[])
    assert result["settled", "all"]["false_positives"] == 1
    assert (result["pending"]["no_outcome"], result["wait"]) == (1, "1h")
    assert result["clock"] == "2023-11-15T00:13:20Z"


def test_files_without_times_close_every_case(report):
    config = {"wait": "30d", "missing_outcome": "negative", "outcomes": {"expect_every": "1h"}}
    result = report(config=config, predictions=[predicted(1), predicted(2)], outcomes=[happened(1)])
    assert result["settled", "5m"]["precision"] == result["settled", "all"]["precision"] == 0.5
    assert result["open_cases"] == 0


def test_without_a_configuration_there_is_no_limit_on_wait(report):
    result = report(predictions=[predicted(1, -(10**9))], outcomes=[happened(1, 0)])
    assert (result["live", "5m"]["true_positives"], result["wait"]) == (1, "unlimited")


def test_an_outcome_without_a_time_takes_its_predictions(report):
    predictions = [predicted(1, 0), predicted(2, 7200)]
    result = report(predictions=predictions, outcomes=[happened(1), happened(2), happened(3)])
    assert (result["live", "1h"]["cases"], result["live", "all"]["cases"]) == (1, 2)
    assert result["pending"]["no_prediction"] == 1


def test_a_line_without_a_time_among_lines_with_one_is_rejected(run):
    _, output, log = run(predictions=[predicted(1, 0), predicted(2)], outcomes=[happened(2)])
    assert "1 rejected as missing_time" in output
    assert "predictions line 2" in log


def test_silence_cannot_settle_predictions_that_have_no_time(run):
    config = {"wait": "1h", "missing_outcome": "negative"}
    status, _, log = run(config=config, predictions=[predicted(2)], outcomes=[happened(1, 0)])
    assert status == 2
    assert "have no times" in log


def test_files_as_people_save_them(report):
    lines = b'\xef\xbb\xbf{"ID":1,"Prediction ":1,"Timestamp":"2023-11-14 22:13:20"}\r\n\r\n \r\n'
    lines += b'{"ID":2,"Prediction ":0,"Timestamp":"2023-11-14T22:13:21Z"}'
    outcomes = [happened(1), happened(2)]
    clean = report(predictions=[predicted(1, 0), predicted(2, 1, 0)], outcomes=outcomes)
    assert report(predictions=lines, outcomes=outcomes) == clean


def test_a_rejected_line_is_named_but_not_shown(run):
    outcomes = b'{"id":1,"outcome":1}\n\n{"id":2,"outcome":"private"}\n'
    status, output, log = run(predictions=[predicted(1)], outcomes=outcomes)
    assert status == 0
    assert "invalid_label at outcomes line 3, field 'outcome'" in log
    assert "private" not in output + log


def test_a_segment_value_stays_text_in_the_table(run):
    line = predicted(1, outcome=1, version="[bold]\x1b[2J\n:smile:")
    _, output, _ = run(config={"segments": ["version"]}, events=[line])
    assert r"[bold]\x1b[2J\n:smile:" in output


@pytest.mark.parametrize(
    ("arguments", "content", "message"),
    [
        ((), b"id,prediction\n1,1\n", "Give JSON Lines"),
        ((), b'[\n{"id":1,"prediction":1},\n{"id":2,"prediction":1}\n]', "is a JSON array"),
        ((), '{"id":1,"prediction":1}'.encode("utf-16"), "UTF-8"),
        ((), gzip.compress(b"{}", mtime=0), "gunzip"),
        (("--at", "20260302"), b"", "is not a time"),
        ((), b'{"key":1,"prediction":1}', "Check the field 'id'"),
        pytest.param((), b"x" * (18 << 20), "line 1 is over 16 MiB", id="long line"),
        (("--at", "noon"), b"", "--at: 'noon' is not a time"),
        (("--model", "x"), b"", "Choose from: default"),
        (("--outcomes", "x"), b"", "or --events alone"),
    ],
)
def test_bad_input_is_one_message(run, arguments, content, message):
    status, output, log = run(*arguments, events=content)
    assert (status, output) == (2, "")
    assert message in log.splitlines()[-1]


@pytest.mark.parametrize(("path", "cause"), [("nothing", "No such file"), (".", "directory")])
def test_a_file_that_cannot_be_read(run, path, cause):
    status, _, log = run("--events", path)
    assert status == 2
    assert cause in log
