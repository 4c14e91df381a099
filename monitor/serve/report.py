"""A status for people and for scripts: as tables, as JSON or as Prometheus text."""

import io
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

import msgspec
from prometheus_client import generate_latest
from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from monitor.config.values import format_duration
from monitor.core.rows import STREAM_NAMES
from monitor.decode.verdicts import REJECTIONS, SKIPS
from monitor.logs import escaped
from monitor.serve.collector import StatusCollector
from monitor.status import ModelStatus, Status
from monitor.wall_clock import format_time

_COUNT_COLUMNS = {
    "TP": "true_positives",
    "FP": "false_positives",
    "FN": "false_negatives",
    "TN": "true_negatives",
}
_WIDE_COLUMNS = 130
_UNDEFINED = "-"
_UNLIMITED_WIDTH = 10_000  # a cut or wrapped number could be misread


def as_prometheus(status: Status) -> str:
    return generate_latest(StatusCollector(lambda: status)).decode()


def as_json(status: Status) -> str:
    report = {"models": {model.model.name: _summary(model) for model in status.models}}
    return msgspec.json.format(msgspec.json.encode(report)).decode() + "\n"


def as_table(status: Status, columns: int | None = None) -> str:
    """In a narrow terminal, ratios and counts get a table each."""
    text, apart = io.StringIO(), columns is not None and columns < _WIDE_COLUMNS
    console = Console(file=text, width=_UNLIMITED_WIDTH, color_system=None)
    console.print(Group(*_report(status, apart)))
    return "".join(line.rstrip() + "\n" for line in text.getvalue().strip().splitlines())


def _summary(status: ModelStatus) -> dict[str, Any]:
    counts, wait_ms = status.counts, status.model.wait_ms
    windows = counts.windows if status.has_figures else ()
    return {
        "clock": format_time(counts.clock_ms) if counts.clock_ms >= 0 else None,
        "wait": "unlimited" if wait_ms is None else format_duration(wait_ms),
        "figures": [{"view": one.view, "window": one.window, **one.figures()} for one in windows],
        "segments": [
            {"view": one.view, "window": one.window, "segment": segment, "value": value}
            | one.figures(slot)
            for segment, value, slot in counts.segments()
            for one in windows
        ],
        "drops": [
            {key: value for key, value in asdict(drop).items() if key != "start_ms"}
            | {"start": format_time(drop.start_ms)}
            for drop in (counts.drops() if status.has_figures else ())
        ],
        "drops_found": [
            {
                "figure": figure,
                "view": view,
                "model": findings.found_in_model,
                "segment_values": findings.found_in_values,
            }
            for (view, figure), findings in counts.findings.items()
            if status.has_figures and (findings.found_in_model or findings.found_in_values)
        ],
        "open_cases": counts.open_cases,
        "pending": dict(zip(("no_prediction", "no_outcome"), counts.awaited, strict=True)),
        "closed_cases": counts.closed_cases,
        "corrections": counts.corrections,
        "streams": {
            name: {
                "accepted": counts.accepted[stream],
                "repeats": counts.repeats[stream],
                **{
                    kind: {
                        verdict.reason: status.unused[stream, verdict]
                        for verdict in verdicts
                        if (stream, verdict) in status.unused
                    }
                    for kind, verdicts in (("skipped", SKIPS), ("rejected", REJECTIONS))
                },
            }
            for stream, name in enumerate(STREAM_NAMES)
        },
    }


def _report(status: Status, apart: bool) -> Iterator[RenderableType]:
    for model in status.models:
        summary = _summary(model)
        clock = f" at {summary['clock']}" if summary["clock"] else ""
        yield _plain(f"Model {model.model.name}{clock}, wait {summary['wait']}")
        if summary["figures"]:
            yield from _tables(summary["figures"], ("view", "window"), apart)
        if summary["segments"]:
            yield from _tables(summary["segments"], ("segment", "value", "view", "window"), apart)
        for drop in summary["drops"]:
            where = f", {drop['segment']} {drop['value']}" if drop["segment"] else ""
            yield _plain(
                f"Drop in {drop['figure']} ({drop['view']}{where}): from {_ratio(drop, 'before')} "
                f"to {_ratio(drop, 'since')} since {drop['start']}"
            )
        for found in summary["drops_found"]:
            yield Text(
                f"Drops in {found['figure']} ({found['view']}) so far, ended or not: "
                f"{found['model']:,} in the model, {found['segment_values']:,} in segment values"
            )
        for name, stream in summary["streams"].items():
            tallies = {"accepted": stream["accepted"], "repeated": stream["repeats"]}
            for kind in ("skipped", "rejected"):
                tallies |= {f"{kind} as {reason}": n for reason, n in stream[kind].items()}
            yield Text(f"{name.capitalize()}: {_listed(tallies)}")
        yield Text(f"Open cases: {summary['open_cases']:,}; pending: {_listed(summary['pending'])}")
        yield Text(f"Closed cases: {_listed(summary['closed_cases'])}\n")


def _tables(figures: list[dict[str, Any]], keys: tuple[str, ...], apart: bool) -> Iterator[Table]:
    ratios = []
    for name in ("precision", "recall"):
        ratios.append((name, [_ratio(row, name) for row in figures]))
        ratios.append(("95% interval", [_interval(row, name) for row in figures]))
    ratios.append(("F1", [_ratio(row, "f1") for row in figures]))
    counts = [
        (heading, [f"{row[name]:,}" if name in row else _UNDEFINED for row in figures])
        for heading, name in _COUNT_COLUMNS.items()
    ]
    for columns in (ratios, counts) if apart else (ratios + counts,):
        table = Table(*keys, box=box.SIMPLE_HEAD, padding=(0, 0 if apart else 1))
        for heading, _ in columns:
            table.add_column(heading, justify="right")
        for number, row in enumerate(figures):
            cells = [row[key] for key in keys] + [cells[number] for _, cells in columns]
            table.add_row(*map(_plain, cells))
        yield table


def _interval(row: Mapping[str, Any], name: str) -> str:
    ends = (_ratio(row, f"{name}_lower"), _ratio(row, f"{name}_upper"))
    return "..".join(ends) if name in row else _UNDEFINED


def _ratio(row: Mapping[str, Any], name: str) -> str:
    return f"{row[name]:.4f}" if name in row else _UNDEFINED


def _listed(tallies: Mapping[str, int]) -> str:
    listed = (f"{n:,} {name.replace('no_', 'with no ')}" for name, n in tallies.items() if n)
    return ", ".join(listed) or "none"


def _plain(text: str) -> Text:
    """Users' text is neither markup nor a command to the terminal."""
    return Text(escaped(text))
