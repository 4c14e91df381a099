"""Alerts on a model's recall and precision.

One drop shows in many series: both views, several segment values, the target, and precision as
well as recall. It is kept to one page here, in PromQL, because Grafana has no inhibition rules.
"""

from deploy.generate.alert import PERCENT, TIME, Alert, Number
from deploy.generate.promql import MODEL, REPLICA_MODEL, Labels, bracket, by, current, join, once

_RECALL, _PRECISION, _SEGMENT_RECALL = "model_recall", "model_precision", "model_segment_recall"
_SEGMENT = (*MODEL, "segment", "value")
_VIEW = (*REPLICA_MODEL, "view")
_LINGER_MINUTES = 20  # longer than it takes an outage to page
# The other signs of a drop may clear later than the drop itself.
_AFTERMATH = "30m"


def _earliest_view(figure: str, expression: str) -> str:
    """The settled view repeats the live one a `wait` later, so it counts only where it is alone."""
    dropped = f"model_{figure}_dropped"
    views = join(f'{dropped}{{view="live"}}', "or", REPLICA_MODEL, dropped)
    return join(expression, "and", _VIEW, views)


def _unless_explained(expression: str, *stems: str) -> str:
    """Leaves out what another drop accounts for: a model's, or that of the same segment value."""
    for stem in stems:
        recent = current(f"max_over_time({stem}_dropped[{_AFTERMATH}]) == 1")
        labels = _SEGMENT if stem == _SEGMENT_RECALL else MODEL
        expression = join(expression, "unless", (*labels, "view"), recent)
    return expression


def _below_what_recall_explains() -> str:
    """With fewer hits and as many false alarms, precision's odds fall as recall does."""
    since, before = (
        f"last_over_time({_RECALL}_{name}_drop_ratio[{_AFTERMATH}])" for name in ("since", "before")
    )
    precision = f"{_PRECISION}_before_drop_ratio"
    hits = join(precision, "*", _VIEW, join(since, "/", _VIEW, before))
    expected = join(hits, "/", _VIEW, join(hits, "+", _VIEW, f"1 - {precision}"))
    return join(f"{_PRECISION}_since_drop_ratio", "<", _VIEW, f"{bracket(expected)} - 0.1")


def _drop(
    figure: str, prefix: str, labels: Labels, *explained_by: str
) -> tuple[str, dict[str, Number]]:
    """The condition and the numbers of a drop in the metrics that begin with `prefix`."""
    stem = f"{prefix}_{figure}"
    # A ratio has no series while its window is empty.
    with_cases = join(f"{stem}_dropped == 1", "and", (*labels, "instance", "view"), f"{stem}_ratio")
    dropped = _earliest_view(figure, with_cases)
    condition = _unless_explained(dropped, *explained_by)
    if stem == _PRECISION:
        unexplained = join(dropped, "and", _VIEW, _below_what_recall_explains())
        condition = join(condition, "or", _VIEW, unexplained)

    def number(template: str, suffix: str) -> Number:
        return Number(template, once(labels, _earliest_view(figure, f"{stem}_{suffix}")))

    return once(labels, condition), {
        "before": number(PERCENT, "before_drop_ratio"),
        "since": number(PERCENT, "since_drop_ratio"),
        "start": number(TIME, "drop_start_timestamp_seconds"),
    }


def _dropped(figure: str, pending_minutes: int, *explained_by: str) -> Alert:
    condition, numbers = _drop(figure, "model", MODEL, *explained_by)
    return Alert(
        name=f"Model{figure.title()}Dropped",
        severity="critical",
        labels=MODEL,
        condition=condition,
        watches=f"model_{figure}_dropped",
        pending_minutes=pending_minutes,
        linger_minutes=_LINGER_MINUTES,
        summary=f"{figure.title()} of {{model}} dropped",
        description=f"{figure.title()} was {{before}}, and has been {{since}} since {{start}}.",
        numbers=numbers,
    )


def _segment_dropped(figure: str, *explained_by: str) -> Alert:
    condition, numbers = _drop(figure, "model_segment", _SEGMENT, *explained_by)
    return Alert(
        name=f"ModelSegment{figure.title()}Dropped",
        severity="warning",
        labels=_SEGMENT,
        condition=condition,
        watches=f"model_segment_{figure}_dropped",
        pending_minutes=5,
        linger_minutes=_LINGER_MINUTES,
        summary=f"{figure.title()} of {{model}} dropped where {{segment}} is {{value}}",
        description=(
            f"{figure.title()} there has been {{since}} since {{start}}, "
            "against a baseline of {before}."
        ),
        numbers=numbers,
    )


def _below_target(figure: str, *explained_by: str) -> Alert:
    """Decided by the shortest window whose interval lies wholly on one side of the target.

    So a long window catches a small shortfall, yet does not go on accusing a model that has
    recovered. Window names are free text; the shortest window is the one with the fewest cases.
    """
    stem, target = f"model_{figure}", f"model_{figure}_target_ratio"
    window = (*REPLICA_MODEL, "view", "window")
    below = join(f"{stem}_upper_ratio", "<", REPLICA_MODEL, target, many=True)
    above = join(f"{stem}_lower_ratio", ">=", REPLICA_MODEL, target, many=True)
    decisive = join("model_cases", "and", window, join(below, "or", window, above))
    shortest = by("bottomk", MODEL, "1", current(_earliest_view(figure, decisive)))
    short_of_target = join(f"{stem}_ratio", "and", window, join(shortest, "and", window, below))
    return Alert(
        name=f"Model{figure.title()}BelowTarget",
        severity="warning",
        labels=MODEL,
        condition=by("max", MODEL, _unless_explained(short_of_target, *explained_by)),
        watches=target,
        pending_minutes=15,
        linger_minutes=_LINGER_MINUTES,
        summary=f"{figure.title()} of {{model}} is below its target",
        description=f"{figure.title()} is {{level}}, confidently below the target of {{target}}.",
        numbers={"level": Number(PERCENT), "target": Number(PERCENT, once(MODEL, target))},
    )


# Missed positives lower precision too. Its alert waits longer, so that recall's comes first.
QUALITY_ALERTS = (
    _dropped("recall", 1),
    _dropped("precision", 5, _RECALL),
    _segment_dropped("recall", _RECALL),
    _segment_dropped("precision", _RECALL, _PRECISION, _SEGMENT_RECALL),
    _below_target("recall", _RECALL),
    _below_target("precision", _RECALL, _PRECISION),
)
