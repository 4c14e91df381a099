"""The command line. Commands import what they need when they run, so that `check` starts fast."""

import shutil
import signal
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from monitor.config.load import load_settings
from monitor.config.settings import Model
from monitor.config.values import format_duration, parse_address
from monitor.errors import InputError, MonitorError
from monitor.logs import report_failure, start_logging
from monitor.tuning import tune_process

app = typer.Typer(
    help="Live precision and recall of production models, from Kafka to Prometheus.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
Config = Annotated[Path, typer.Argument(metavar="CONFIG", help="The YAML configuration.")]


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    PROMETHEUS = "prometheus"


@app.command()
def run(config: Config) -> None:
    """Follow the models in Kafka, and serve their metrics."""
    signal.signal(signal.SIGHUP, signal.SIG_IGN)  # until the daemon is there to reload
    settings = load_settings(config)
    start_logging(settings.log_format)
    from monitor import daemon

    daemon.run(lambda: load_settings(config), settings)


@app.command()
def check(config: Config) -> None:
    """Validate a configuration."""
    models = load_settings(config).models
    print(f"{config} is valid.")
    for model in models.values():
        print(
            f"  {model.name}: predictions from {model.predictions.topic}, outcomes from "
            f"{model.outcomes.topic}, wait {format_duration(model.wait_ms or 0)}, "
            f"windows {', '.join(model.windows_ms)}"
        )


@app.command()
def forget(
    config: Config, model: Annotated[str, typer.Argument(metavar="MODEL", help="Its name.")]
) -> None:
    """Discard a model's stored state. The daemon must be stopped."""
    settings = load_settings(config)
    from monitor import keeper

    keeper.forget(settings, model)
    print(f"The state of model {model} is discarded.")


@app.command()
def demo(
    listen: Annotated[
        str, typer.Option(metavar="ADDR", help="Where to serve the metrics.")
    ] = "127.0.0.1:10180",
) -> None:
    """Run on an embedded broker, with a simulated model whose recall drops."""
    try:
        address = parse_address(listen)
    except ValueError as error:
        raise InputError(f"--listen: {error}.") from None
    from monitor.demo.show import run_demo

    run_demo(address)


@app.command()
def replay(
    config: Annotated[
        Path | None, typer.Argument(metavar="[CONFIG]", help="The YAML configuration.")
    ] = None,
    predictions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Predictions, as JSON Lines.")
    ] = None,
    outcomes: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Outcomes, as JSON Lines.")
    ] = None,
    events: Annotated[
        Path | None, typer.Option(metavar="FILE", help="One file that holds both.")
    ] = None,
    model: Annotated[str | None, typer.Option(metavar="NAME", help="Only this model.")] = None,
    at: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="The clock, in ISO 8601 or as an epoch number."),
    ] = None,
    output: Annotated[Format, typer.Option("--format", help="How to report.")] = Format.TABLE,
) -> None:
    """Count the events in files, as the daemon would."""
    if events and not predictions and not outcomes:
        predictions = outcomes = events
    elif events or not predictions or not outcomes:
        raise InputError("Give --predictions and --outcomes, or --events alone.")
    models = {"default": Model("default", wait_ms=None)}
    if config:
        models = dict(load_settings(config, needs_kafka=False).models)
    if model is not None and model not in models:
        raise InputError(f"There is no model {model!r}. Choose from: {', '.join(models)}.")
    from monitor.decode.times import parse_time
    from monitor.replay import replay as count_files
    from monitor.serve import report

    at_ms = None if at is None else parse_time(at)
    # Eight digits may be a date, or seconds in 1970.
    if at is not None and (at_ms is None or (len(at) == 8 and at.isdecimal())):
        raise InputError(f"--at: {at!r} is not a time. Write it like 2026-03-01T12:00:00Z.")
    chosen = models.values() if model is None else [models[model]]
    columns = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
    status = count_files(chosen, predictions, outcomes, at_ms)
    if output == Format.TABLE:
        print(report.as_table(status, columns), end="")
    else:
        print((report.as_json if output == Format.JSON else report.as_prometheus)(status), end="")


def main() -> None:
    tune_process()
    start_logging()
    try:
        app(prog_name="model-monitor")
    except MonitorError as error:
        report_failure(error)
        sys.exit(error.exit_status)
