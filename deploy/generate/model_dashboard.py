"""One model: how good it is, where it is worst, and whether its events can be trusted."""

from grafana_foundation_sdk.models.dashboard import Dashboard

from deploy.generate import panels
from deploy.generate.board import MODEL_UID, board, choice, chosen, rate
from deploy.generate.panels import DROP_STATES, NUMBER, PER_SECOND, RATIO, SECONDS, Column, Panel
from deploy.generate.promql import bracket, by, join, once

_FIGURES = ("recall", "precision")
_MODEL, _VIEW = chosen("model"), chosen("model", "view")
_WINDOW, _WINDOW_OF_ANY_VIEW = chosen("model", "view", "window"), chosen("model", "window")
_SEGMENT = ("job", "segment", "value")
_WORST_SHOWN = 10
_CELLS = {
    "TP": "true_positives",
    "FP": "false_positives",
    "FN": "false_negatives",
    "TN": "true_negatives",
}


def _one(expression: str, *labels: str) -> str:
    """Jobs stay apart: each is a deployment of its own."""
    return once(("job", *labels), expression, _MODEL)


def _counts() -> dict[str, str]:
    return {cell: _one(f"model_{name}{_WINDOW}") for cell, name in _CELLS.items()}


def _headline(figure: str) -> list[Panel]:
    name = figure.title()
    return [
        panels.figures(
            name, f"{name} in the window.", RATIO, {name: _one(f"model_{figure}_ratio{_WINDOW}")}
        ),
        panels.state(
            f"{name} state",
            f"Whether the change detector sees a drop in {figure}. No window affects it.",
            DROP_STATES,
            {name: _one(f"model_{figure}_dropped{_VIEW}")},
        ),
    ]


def _with_interval(figure: str) -> Panel:
    name = figure.title()
    graph = panels.graph(
        name,
        f"{name} in the window, with its 95% interval and its target. During a drop, also the "
        "level before it. A gap is a window without cases, or a daemon that was behind.",
        RATIO,
        {
            name: _one(f"model_{figure}_ratio{_WINDOW}"),
            "Lower": _one(f"model_{figure}_lower_ratio{_WINDOW}"),
            "Upper": _one(f"model_{figure}_upper_ratio{_WINDOW}"),
            "Target": _one(f"model_{figure}_target_ratio{_MODEL}"),
            "Before the drop": _one(f"model_{figure}_before_drop_ratio{_VIEW}"),
        },
    )
    panels.with_band(graph, name, "Lower", "Upper")
    return panels.with_line(panels.with_line(graph, "Target", "red"), "Before the drop", "orange")


def _evidence() -> Panel:
    queries = {one.title(): _one(f"model_{one}_drop_evidence{_VIEW}") for one in _FIGURES}
    queries["Alarm level"] = by("group", ("job",), f"model_monitor_caught_up{_MODEL}")
    graph = panels.graph(
        "Evidence of a drop", "The change detector raises its alarm at 1.", NUMBER, queries
    )
    return panels.with_line(graph, "Alarm level", "red")


def _by_segment(suffix: str, selector: str = _WINDOW) -> str:
    return _one(f"model_segment_{suffix}{selector}", "segment", "value")


def _worst(figure: str, expression: str) -> str:
    """By the interval's upper end, so that a value with two unlucky cases is not the worst."""
    ranked = f"bottomk{bracket(str(_WORST_SHOWN), _by_segment(f'{figure}_upper_ratio'))}"
    return join(expression, "and", _SEGMENT, ranked)


def _worst_segments(figure: str, errors: str) -> Panel:
    columns = [
        Column(figure.title(), _by_segment(f"{figure}_ratio"), RATIO),
        Column("At most", _by_segment(f"{figure}_upper_ratio"), RATIO),
        Column(errors, _by_segment(_CELLS[errors])),
        Column("State", _by_segment(f"{figure}_dropped", _VIEW), states=DROP_STATES),
    ]
    return panels.listing(
        f"Worst segments by {figure}",
        f"The {_WORST_SHOWN} segment values whose 95% interval ends lowest. Empty unless the "
        "model has `segments`.",
        _SEGMENT,
        [column._replace(query=_worst(figure, column.query)) for column in columns],
        sort_by="At most",
        width=12,
    )


def _segment_history(figure: str) -> Panel:
    return panels.graph(
        f"{figure.title()} of the worst segments",
        f"At each moment, the {_WORST_SHOWN} segment values whose 95% interval ended lowest.",
        RATIO,
        {"{{segment}} {{value}}": _worst(figure, _by_segment(f"{figure}_ratio"))},
    )


def _delay(quantile: float) -> str:
    buckets = _one(rate("model_monitor_outcome_delay_seconds_bucket", _MODEL), "le")
    return f"histogram_quantile{bracket(str(quantile), buckets)}"


def _events() -> list[Panel]:
    last_event = f"model_monitor_last_event_timestamp_seconds{_MODEL}"
    return [
        panels.graph(
            "Predicted positive",
            "The share of the window's predictions that are positive. It needs no outcomes, so it "
            "moves first.",
            RATIO,
            {"Positive": _one(f"model_predicted_positive_ratio{_WINDOW_OF_ANY_VIEW}")},
            width=8,
        ),
        panels.graph(
            "Predictions with an outcome",
            "The share of the window's predictions that have an outcome so far. The figures "
            "describe only those.",
            RATIO,
            {"With an outcome": _one(f"model_outcome_coverage_ratio{_WINDOW_OF_ANY_VIEW}")},
            width=8,
        ),
        panels.graph(
            "Outcome delay",
            "How long after its prediction an outcome comes. A drop cannot be seen sooner.",
            SECONDS,
            {"Median": _delay(0.5), "90%": _delay(0.9), "99%": _delay(0.99)},
            width=8,
        ),
        panels.graph(
            "Events",
            "Events accepted each second, and the outcomes among them that found no prediction.",
            PER_SECOND,
            {
                "{{stream}}": _one(rate("model_monitor_events_total", _MODEL), "stream"),
                "unmatched outcomes": _one(rate("model_monitor_unmatched_outcomes_total", _MODEL)),
            },
            width=8,
        ),
        panels.graph(
            "Rejected records",
            "Records that could not be used. The daemon's health dashboard gives the reasons.",
            PER_SECOND,
            {
                "{{stream}}": _one(
                    f"sum without (reason) ({rate('model_monitor_rejected_total', _MODEL)})",
                    "stream",
                )
            },
            width=8,
        ),
        panels.graph(
            "Silence",
            "The time since each stream's last event.",
            SECONDS,
            {"{{stream}}": _one(f"clamp_min(time() - {last_event}, 0)", "stream")},
            width=8,
        ),
    ]


def model_dashboard() -> Dashboard:
    counts = "True and false positives and negatives in the window."
    return board(
        MODEL_UID,
        "One model",
        "Recall and precision of one model, its worst segments and its events.",
        [
            choice("model", f"model_monitor_caught_up{chosen()}"),
            choice("view", f"model_cases{_MODEL}"),
            choice("window", f"model_cases{_VIEW}"),
        ],
        {
            "Now": [
                *(panel for figure in _FIGURES for panel in _headline(figure)),
                panels.figures("Confusion counts", counts, NUMBER, _counts(), width=8),
            ],
            "Quality": [
                *map(_with_interval, _FIGURES),
                _evidence(),
                panels.graph("Confusion counts over time", counts, NUMBER, _counts()),
            ],
            "Segments": [
                _worst_segments("recall", "FN"),
                _worst_segments("precision", "FP"),
                *map(_segment_history, _FIGURES),
            ],
            "Events": _events(),
        },
    )
