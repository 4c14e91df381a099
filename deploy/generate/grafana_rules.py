"""Alerts in the shape of Grafana's file provisioning, which the SDK's builders do not emit.

Only rules are provisioned: `policies` would replace the whole notification policy tree.
Grafana does not expand `$name` in annotations and query models, so nothing is escaped.
"""

from collections.abc import Iterable
from typing import Any

from deploy.generate.alert import EVALUATE_EVERY_S, GROUP, Alert, Number
from deploy.generate.promql import by, join

DATA_SOURCE_UID = "model-monitor-prometheus"
FOLDER = "Model monitor"
_EXPRESSIONS = "__expr__"
_FIRING, _THRESHOLD = "firing", "threshold"


def provisioning_file(alerts: Iterable[Alert], runbook_url: str | None) -> dict[str, Any]:
    group = {
        "orgId": 1,
        "name": GROUP,
        "folder": FOLDER,
        "interval": f"{EVALUATE_EVERY_S}s",
        "rules": [_rule(alert, runbook_url) for alert in alerts],
    }
    return {"apiVersion": 1, "groups": [group]}


def _rule(alert: Alert, runbook_url: str | None) -> dict[str, Any]:
    # 1 or 0, never the figure itself: Grafana would take a recall of 0 for Normal.
    queries = {_FIRING: by("group", alert.labels, alert.condition)}
    queries |= {name: number.query or alert.condition for name, number in alert.numbers.items()}
    annotations = alert.annotations(_lookup, runbook_url)
    if alert.numbers:  # They are all 0 by the time that the alert is resolved.
        text = annotations["description"]
        annotations["description"] = f"{{{{ if $values.{_FIRING}.Value }}}}{text}{{{{ end }}}}"
    return {
        "uid": alert.name,
        "title": alert.name,
        "condition": _THRESHOLD,
        "data": [*(_query(name, _or_zero(alert, q)) for name, q in queries.items()), _threshold()],
        "for": f"{alert.pending_minutes}m",
        **_lingering(alert),
        # When Prometheus itself fails, one alert says so and the others stay as they were.
        "noDataState": "Alerting" if alert.fires_without_data else "OK",
        "execErrState": "Alerting" if alert.fires_without_data else "KeepLast",
        "labels": {"severity": alert.severity},
        "annotations": annotations,
    }


def _lingering(alert: Alert) -> dict[str, Any]:
    if not alert.linger_minutes:
        return {}
    return {
        "keepFiringFor": f"{alert.linger_minutes}m",
        "missing_series_evals_to_resolve": alert.linger_minutes * 60 // EVALUATE_EVERY_S,
    }


def _or_zero(alert: Alert, query: str) -> str:
    """One empty query would put the whole rule in the No Data state.

    The zeros are not per segment value, as Grafana stores a state for each series.
    """
    labels = [label for label in alert.labels if label not in ("segment", "value", "topic")]
    return join(query, "or", labels, f"0 * {by('group', labels, alert.watches)}")


def _lookup(name: str, number: Number) -> str:
    return number.render(f"$values.{name}.Value", f"$values.{name}.Labels")


def _query(name: str, expression: str) -> dict[str, Any]:
    return {
        "refId": name,
        "datasourceUid": DATA_SOURCE_UID,
        "relativeTimeRange": {"from": 600, "to": 0},
        "model": {"refId": name, "expr": expression, "instant": True, "range": False},
    }


def _threshold() -> dict[str, Any]:
    return {
        "refId": _THRESHOLD,
        "datasourceUid": _EXPRESSIONS,
        "relativeTimeRange": {"from": 0, "to": 0},
        "model": {
            "refId": _THRESHOLD,
            "type": "threshold",
            "datasource": {"type": _EXPRESSIONS, "uid": _EXPRESSIONS},
            "expression": _FIRING,
            "conditions": [{"evaluator": {"type": "gt", "params": [0]}}],
        },
    }
