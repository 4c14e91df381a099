"""Textbook examples of precision and recall, through Kafka and through `replay`."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import pytest

from tests.end_to_end.events import DAY, MINUTE, Topics, ago, cells, now_ms, outcome, prediction
from tests.support.daemon import run_command, write_yaml
from tests.support.kafka import Record
from tests.support.scrape import Scrape

RECENTLY = ago(10 * MINUTE)


@dataclass(frozen=True)
class Example:
    name: str
    settings: dict[str, Any]
    predictions: list[Record]
    outcomes: list[Record]
    counts: dict[str, int]
    precision: float
    recall: float
    view: str = "live"
    window: str = "24h"


# Balls 0 to 3 are red, and 2 to 8 are picked.
RED_BALLS = Example(
    "red_balls",
    {"positive": "red"},
    [prediction(ball, "red" if 2 <= ball <= 8 else "white", RECENTLY) for ball in range(10)],
    [outcome(ball, "red" if ball < 4 else "white", RECENTLY) for ball in range(10)],
    cells(tp=2, fp=5, fn=2, tn=1),
    precision=2 / 7,
    recall=2 / 4,
)

# People 0 to 94 have a valid passport. Both cameras write to one topic.
PASSPORTS = [outcome(person, person < 95, RECENTLY + MINUTE) for person in range(100)]
GATE_DECISIONS = [
    prediction(person, person in let_through, RECENTLY, camera=camera)
    for camera, let_through in [("first", range(29, 99)), ("second", range(13, 98))]
    for person in range(100)
]
FIRST_CAMERA = Example(
    "first_camera",
    {"predictions": {"where": {"camera": "first"}}},
    GATE_DECISIONS,
    PASSPORTS,
    cells(tp=66, fp=4, fn=29, tn=1),
    precision=66 / 70,
    recall=66 / 95,
)
SECOND_CAMERA = Example(
    "second_camera",
    {"predictions": {"where": {"camera": "second"}}},
    GATE_DECISIONS,
    PASSPORTS,
    cells(tp=82, fp=3, fn=13, tn=2),
    precision=82 / 85,
    recall=82 / 95,
)

# Only alarms and fires are logged, so quiet days are not there to count as true negatives.
FIRE_ALARM = Example(
    "fire_alarm",
    {
        "windows": ["365d"],
        "wait": "1h",
        "missing_outcome": "negative",
        "missing_prediction": "negative",
    },
    [prediction(f"day-{day}", 1, RECENTLY - day * DAY) for day in range(300, 0, -30)],
    [outcome("day-120", 1, RECENTLY - 120 * DAY + 5 * MINUTE)],
    {"tp": 1, "fp": 9, "fn": 0},
    precision=1 / 10,
    recall=1 / 1,
    view="settled",
    window="365d",
)

EXAMPLES = [RED_BALLS, FIRST_CAMERA, SECOND_CAMERA, FIRE_ALARM]
JSON_NAMES = {
    "tp": "true_positives",
    "fp": "false_positives",
    "fn": "false_negatives",
    "tn": "true_negatives",
}

pytestmark = pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)


@pytest.fixture(scope="module")
def monitor(kafka, module_daemon):
    balls, gate, alarm = (Topics(kafka, partitions=2) for _ in range(3))
    for topics, example in [(balls, RED_BALLS), (gate, FIRST_CAMERA), (alarm, FIRE_ALARM)]:
        topics.predict(*example.predictions)
        topics.observe(*example.outcomes)
    pairs = zip(EXAMPLES, [balls, gate, gate, alarm], strict=True)
    return module_daemon(kafka, {e.name: topics.model(**e.settings) for e, topics in pairs})


@pytest.fixture
def replay(example, tmp_path):
    config = write_yaml(
        tmp_path / "config.yaml", {"models": {e.name: e.settings for e in EXAMPLES}}
    )
    arguments = [config, "--model", example.name]
    # By default the clock stops at the last alarm, whose case is then still open.
    arguments += ["--at", datetime.fromtimestamp(now_ms() // 1000, UTC).isoformat()]
    for stream, records in [("predictions", example.predictions), ("outcomes", example.outcomes)]:
        file = tmp_path / f"{stream}.jsonl"
        rows = ({**record.value, "timestamp": record.time_ms} for record in records)
        file.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
        arguments += [f"--{stream}", file]

    def report(output_format):
        result = run_command("replay", *arguments, "--format", output_format)
        assert result.returncode == 0, result.stderr
        return result.stdout

    return report


def assert_figures(scrape, example, window):
    labels = {"model": example.name, "view": example.view, "window": window}
    tp, fp, fn = (example.counts[cell] for cell in ("tp", "fp", "fn"))
    assert scrape.counts(**labels) == example.counts
    assert scrape.value("model_precision_ratio", **labels) == pytest.approx(example.precision)
    assert scrape.value("model_recall_ratio", **labels) == pytest.approx(example.recall)
    assert scrape.value("model_f1_ratio", **labels) == pytest.approx(2 * tp / (2 * tp + fp + fn))
    views = {sample.labels["view"] for sample in scrape.select("model_cases", model=example.name)}
    assert views == {example.view}


def test_through_kafka(example, monitor):
    assert_figures(monitor.caught_up(example.name), example, example.window)


def test_replay_as_metrics(example, replay):
    scrape = Scrape(replay("prometheus"))

    assert_figures(scrape, example, example.window)
    assert_figures(scrape, example, "all")


def test_replay_as_json(example, replay):
    report = json.loads(replay("json"))["models"][example.name]

    rows = {(row["view"], row["window"]): row for row in report["figures"]}
    for row in rows[example.view, example.window], rows[example.view, "all"]:
        counts = {cell: row[name] for cell, name in JSON_NAMES.items() if name in row}
        assert counts == example.counts
        assert row["precision"] == pytest.approx(example.precision)
        assert row["recall"] == pytest.approx(example.recall)


def test_replay_as_a_table(example, replay):
    table = replay("table")

    (row,) = (line for line in table.splitlines() if "all" in line.split())
    assert row.index(f"{example.precision:.4f}") < row.index(f"{example.recall:.4f}")
