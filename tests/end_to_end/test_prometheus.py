"""What a real Prometheus server makes of the metrics."""

import csv
import random

import pytest

from tests.end_to_end.events import HOUR, MINUTE, Topics, ago, outcome, prediction
from tests.support.kafka import Record
from tests.support.prometheus import lint_metrics

GAME_ID = ["date", "team1", "team2"]


@pytest.fixture
def nba_games(data_sets):
    with (data_sets / "nba" / "nba_games.csv").open(newline="") as file:
        return list(csv.DictReader(file))[::-1]


def test_nba_forecasts_give_the_known_counts(nba_games, real_kafka, daemon, prometheus):
    # The data has no arrival times: games are spread over five hours, and results take up to three.
    start, delays = ago(9 * HOUR), random.Random(538)
    forecasts, results = [], []
    for index, game in enumerate(nba_games):
        time_ms = start + index * 5 * HOUR // len(nba_games)
        game_id = {field: game[field] for field in GAME_ID}
        forecast = {**game_id, "season": int(game["season"]), "prob1": float(game["prob1"])}
        result = {**game_id, "prob1_outcome": int(game["prob1_outcome"])}
        forecasts.append(Record(forecast, time_ms, key=game["team1"]))
        results.append(Record(result, time_ms + delays.randrange(MINUTE, 3 * HOUR), game["team2"]))
    results.sort(key=lambda record: record.time_ms)
    topics = Topics(real_kafka, partitions=3)
    model = topics.model(
        threshold=0.5,
        segments=["season"],
        predictions={"fields": {"id": GAME_ID, "score": "prob1"}},
        outcomes={"fields": {"id": GAME_ID, "outcome": "prob1_outcome"}},
    )

    # The last thousand results arrive while the daemon is running.
    topics.predict(*forecasts)
    topics.observe(*results[:-1000])
    monitor = daemon(real_kafka, {"nba": model})
    monitor.counted("nba", len(nba_games) - 1000)
    topics.observe(*(record._replace(time_ms=0) for record in results[-1000:]))
    monitor.counted("nba", len(nba_games))

    server = prometheus(monitor)
    day = '{model="nba", view="live", window="24h"}'
    assert server.value(f"model_true_positives{day}") == 4256
    assert server.value(f"model_false_positives{day}") == 2191
    assert server.value(f"model_false_negatives{day}") == 824
    assert server.value(f"model_true_negatives{day}") == 1615
    assert server.value(f"model_precision_ratio{day}") == pytest.approx(4256 / (4256 + 2191))
    assert server.value(f"model_recall_ratio{day}") == pytest.approx(4256 / (4256 + 824))
    assert server.value(f"sum(model_segment_true_positives{day})") == 4256
    assert lint_metrics(monitor.scrape().text) == ""


def test_odd_segment_text_survives_and_promtool_finds_nothing(kafka, daemon, prometheus):
    values = ['say "hi"', "C:\\new\\", "two\nlines", 'a="b",c}', "Zürich 東京 🙂", "# HELP"]
    topics = Topics(kafka)
    then = ago(HOUR)
    topics.predict(*(prediction(index, 1, then, region=text) for index, text in enumerate(values)))
    topics.observe(*(outcome(index, 1, then) for index in range(len(values))), Record(b"{", then))
    # Both views, targets and a rejected record, so that there is every kind of series to lint.
    model = topics.model(
        segments=["region"], missing_outcome="negative", wait="1m", targets={"recall": 0.9}
    )
    monitor = daemon(kafka, {"m": model})
    scrape = monitor.counted("m", len(values), view="settled")

    series = prometheus(monitor).query('model_segment_true_positives{view="settled",window="24h"}')

    assert {labels.get("value"): count for labels, count in series} == dict.fromkeys(values, 1)
    assert lint_metrics(scrape.text) == ""
