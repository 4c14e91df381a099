"""All models at a glance."""

from grafana_foundation_sdk.models.dashboard import Dashboard

from deploy.generate import panels
from deploy.generate.board import MODEL_UID, board, choice, chosen, rate
from deploy.generate.panels import CAUGHT_UP_STATES, DROP_STATES, PER_SECOND, RATIO, Column, Panel
from deploy.generate.promql import by, join, once

_MODEL = ("job", "model")
_ALL = chosen()
_OPEN_MODEL = (
    f"/d/{MODEL_UID}?${{datasource:queryparam}}&${{window:queryparam}}&${{__url_time_range}}"
    "&var-job=${__data.fields.Job:percentencode}&var-model=${__data.fields.Model:percentencode}"
)


def _each_model(expression: str) -> str:
    return once(_MODEL, expression, _ALL)


def _figure(figure: str) -> str:
    """From the live view where that can know the figure, as in the alerts."""
    live, settled = (
        _each_model(f"model_{figure}_ratio{chosen('window', view=view)}")
        for view in ("live", "settled")
    )
    known_live = f"model_{figure}_dropped{chosen(view='live')}"
    return join(live, "or", _MODEL, join(settled, "unless", _MODEL, known_live))


def _dropped(figure: str) -> str:
    live = _each_model(f"model_{figure}_dropped{chosen(view='live')}")
    return join(live, "or", _MODEL, _each_model(f"model_{figure}_dropped{_ALL}"))


def _events(stream: str) -> str:
    return _each_model(rate("model_monitor_events_total", chosen(stream=stream)))


def _models() -> Panel:
    columns = []
    for figure in ("recall", "precision"):
        name = figure.title()
        columns += [
            Column(f"{name} state", _dropped(figure), states=DROP_STATES),
            Column(name, _figure(figure), RATIO),
            Column(f"{name} target", _each_model(f"model_{figure}_target_ratio{_ALL}"), RATIO),
        ]
    reading = by("max", _MODEL, f"model_monitor_caught_up{_ALL}")
    columns += [
        Column("Predictions", _each_model(f"model_predictions{chosen('window')}")),
        Column("Reading", reading, states=CAUGHT_UP_STATES),
    ]
    listing = panels.listing(
        "Models",
        "Each model's figures in the chosen window. A model that is behind shows none.",
        _MODEL,
        columns,
        sort_by="Recall state",
        descending=True,
    )
    return panels.with_link(listing, "Model", "Open this model", _OPEN_MODEL)


def overview_dashboard() -> Dashboard:
    drops = panels.timeline(
        "Drops",
        "When the change detector saw a drop.",
        DROP_STATES,
        {f"{{{{model}}}} {figure}": _dropped(figure) for figure in ("recall", "precision")},
    )
    quality = [
        panels.graph(
            figure.title(),
            f"Each model's {figure} in the chosen window. A gap is a window without cases.",
            RATIO,
            {"{{model}}": _figure(figure)},
        )
        for figure in ("recall", "precision")
    ]
    traffic = [
        panels.graph(
            stream.title(),
            f"{stream.title()} accepted each second.",
            PER_SECOND,
            {"{{model}}": _events(stream)},
        )
        for stream in ("predictions", "outcomes")
    ]
    return board(
        "model-monitor-overview",
        "All models",
        "Recall and precision of every model, and which of them dropped.",
        [choice("window", f"model_cases{_ALL}")],
        {"Now": [_models()], "Quality": [drops, *quality], "Traffic": traffic},
    )
