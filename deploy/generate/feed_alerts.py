"""Alerts on the events that a model's figures are made of."""

from deploy.generate.alert import COUNT, DURATION, PERCENT, Alert, Number
from deploy.generate.promql import MODEL, REPLICA_MODEL, bracket, by, join, once

_STREAM = (*MODEL, "stream")
_TIMES_USUAL_SILENCE = 3
_SHORTEST_OUTAGE_S = 15 * 60


def _allowed_silence(stream: str, *, only_if_awaited: bool) -> str:
    selector = f'{{stream="{stream}"}}'
    usual = f"{_TIMES_USUAL_SILENCE} * model_monitor_usual_silence_seconds{selector}"
    learned = f"clamp_min{bracket(usual, str(_SHORTEST_OUTAGE_S))}"
    if only_if_awaited:
        learned = join(learned, "and", REPLICA_MODEL, f"model_monitor_awaited_cases{selector} > 0")
    configured = f"model_monitor_expect_every_seconds{selector}"
    return once(MODEL, join(configured, "or", REPLICA_MODEL, learned))


def _stopped(stream: str, *, caused_by: Alert | None = None) -> Alert:
    last_event = f'model_monitor_last_event_timestamp_seconds{{stream="{stream}"}}'
    allowed = _allowed_silence(stream, only_if_awaited=caused_by is not None)
    # By the model's clock: while that waits, the events may well be there.
    silence = join("model_monitor_clock_seconds", "-", REPLICA_MODEL, last_event)
    condition = join(once(MODEL, f"floor{bracket(silence)}"), ">", MODEL, allowed)
    return Alert(
        name=f"Model{stream.title()}Stopped",
        severity="warning",
        labels=MODEL,
        condition=join(condition, "unless", MODEL, caused_by.condition) if caused_by else condition,
        watches=last_event,
        pending_minutes=5,
        linger_minutes=5,
        summary=f"{stream.title()} for {{model}} stopped",
        description="None has arrived for {silence}. The limit is {allowed}.",
        numbers={"silence": Number(DURATION), "allowed": Number(DURATION, allowed)},
    )


def _rejecting() -> Alert:
    stream = (*REPLICA_MODEL, "stream")
    by_reason = "increase(model_monitor_rejected_total[15m])"
    rejected = by("sum", stream, by_reason)
    used = "increase(model_monitor_events_total[15m]) + increase(model_monitor_repeats_total[15m])"
    share = join(f"{rejected} >= 10", "/", stream, join(rejected, "+", stream, used))
    commonest = by("topk", _STREAM, "1", once((*_STREAM, "reason"), by_reason))
    return Alert(
        name="ModelRecordsRejected",
        severity="warning",
        labels=_STREAM,
        condition=f"{once(_STREAM, share)} > 0.05",
        watches="model_monitor_rejected_total",
        pending_minutes=5,
        summary="Many {stream} for {model} are rejected",
        description="{share} were rejected in the last 15 minutes, {commonest}.",
        numbers={
            "share": Number(PERCENT),
            "commonest": Number(COUNT + " of them as {{ LABELS.reason }}", commonest),
        },
    )


def _unmatched() -> Alert:
    """A rise, not a level: a model that shares its outcomes topic always has some."""
    unmatched = "increase(model_monitor_unmatched_outcomes_total{})"
    outcomes = 'increase(model_monitor_events_total{{stream="outcomes"}}{})'
    recent, earlier = "[30m]", "[1w] offset 30m"
    share = join(f"{unmatched.format(recent)} >= 20", "/", REPLICA_MODEL, outcomes.format(recent))
    # Summed over every replica there has been, which leaves a ratio as it is.
    usual = join(
        by("sum", MODEL, unmatched.format(earlier)),
        "/",
        MODEL,
        by("sum", MODEL, outcomes.format(earlier)) + " > 0",
    )
    return Alert(
        name="ModelOutcomesUnmatched",
        severity="warning",
        labels=MODEL,
        condition=join(once(MODEL, share), ">", MODEL, f"0.1 + {bracket(usual)}"),
        watches="model_monitor_unmatched_outcomes_total",
        pending_minutes=10,
        summary="More outcomes for {model} find no prediction",
        description="{share} found none in the last 30 minutes, against {usual} the week before.",
        numbers={"share": Number(PERCENT), "usual": Number(PERCENT, usual)},
    )


_PREDICTIONS_STOPPED = _stopped("predictions")
FEED_ALERTS = (
    _PREDICTIONS_STOPPED,
    _stopped("outcomes", caused_by=_PREDICTIONS_STOPPED),
    _rejecting(),
    _unmatched(),
)
