"""Prints the tables of docs/detector.md. Needs no broker."""

import argparse
from collections.abc import Iterator
from functools import partial

import numpy as np

from tests.benchmarks import fixed_thresholds as fixed
from tests.benchmarks import simulation
from tests.benchmarks.simulation import (
    DAY,
    HOUR,
    USUAL_RECALL,
    WEEK,
    Traffic,
    over_seeds,
    steady,
    swinging,
)

_WINDOWS = {"5m": 5, "1h": HOUR, "6h": 6 * HOUR}
_DROPS_TO = (0.85, 0.8, 0.7)
_QUIET_AFTER = 3 * WEEK  # for variation that takes that long to learn


def _wandering(rng):
    """Noise that forgets itself in three hours, with a standard deviation of 0.015."""
    kernel = np.exp(-np.arange(24 * 6) / 18)
    noise = np.convolve(rng.normal(size=60 * 24 * 6), kernel / np.linalg.norm(kernel), "valid")
    return lambda minutes: USUAL_RECALL + 0.015 * noise[(minutes // 10).astype(int)]


def _bursty(rng):
    by_minute = rng.beta(9, 1, 60 * DAY)
    return lambda minutes: by_minute[minutes.astype(int)]


def _weekends(rng):
    return lambda minutes: USUAL_RECALL - 0.04 * (minutes % WEEK >= 5 * DAY)


def _row(*cells: object) -> str:
    return "| " + " | ".join(map(str, cells)) + " |"


def _rate(alarms: np.ndarray) -> str:
    return f"{alarms.mean():.2f} ({np.count_nonzero(alarms > 1)} over 1)"


def _minutes(delays: np.ndarray, share: float = 0.5) -> str:
    minutes = np.quantile(delays, share, method="higher")
    return "over a week" if np.isinf(minutes) else f"{minutes:.{int(minutes < 100)}f}"


def quiet(seeds) -> Iterator[str]:
    yield _row("Traffic", "Runs", "Model", "50 values together")
    for name, traffic, after in (
        ("Steady, from the first minute", Traffic(values=50), 0),
        ("Swinging", Traffic(swinging, values=50), WEEK),
        ("Nightly batches", Traffic(values=50, nightly=True), WEEK),
        ("Swinging, in nightly batches", Traffic(swinging, values=50, nightly=True), WEEK),
    ):
        alarms = over_seeds(partial(simulation.false_alarms, traffic, after=after), seeds(30))
        yield _row(name, len(alarms), _rate(alarms[:, 0]), _rate(alarms[:, 1]))
    for name, curve in (("Weekends", _weekends), ("Wandering", _wandering), ("Bursts", _bursty)):
        alarms = over_seeds(
            lambda rng, curve=curve: simulation.false_alarms(
                Traffic(curve(rng)), rng, _QUIET_AFTER
            ),
            seeds(20),
        )
        yield _row(name, len(alarms), _rate(alarms[:, 0]), "")


def quick(seeds) -> Iterator[str]:
    yield _row("Change", "Runs", "Median minutes", "90th percentile", "Within 3 hours")
    drop, canary = simulation.minutes_to_drop, simulation.minutes_to_canary
    for name, measure, runs in (
        ("To 0.80", partial(drop, Traffic(), 0.8), 200),
        ("To 0.70", partial(drop, Traffic(), 0.7), 200),
        ("By 0.10, swinging", partial(drop, Traffic(swinging), 0.8), 50),
        ("By 0.20, swinging", partial(drop, Traffic(swinging), 0.7), 50),
        ("Canary beside 1 value", partial(canary, Traffic(values=1)), 100),
        ("Canary beside 50 values", partial(canary, Traffic(values=50)), 100),
    ):
        delays = over_seeds(measure, seeds(runs))
        soon = f"{np.mean(delays <= 3 * HOUR):.0%}"
        yield _row(name, len(delays), _minutes(delays), _minutes(delays, 0.9), soon)


def slides(seeds) -> Iterator[str]:
    yield _row("Before the slide", "Runs", "Median recall at the alarm", "Lowest")
    for name, curve, history in (
        ("No history", steady, 0),
        ("Four steady weeks", steady, 4 * WEEK),
        ("Four weeks of a swing that goes on", swinging, 4 * WEEK),
    ):
        measure = partial(simulation.recall_at_slide_alarm, Traffic(curve), history=history)
        recalls = over_seeds(measure, seeds(20))
        yield _row(name, len(recalls), f"{np.median(recalls):.3f}", f"{recalls.min():.3f}")


def comparison(seeds) -> Iterator[str]:
    yield _row("Positives a minute", "Alert", "False: steady", "False: swinging", *_DROPS_TO)
    allowed = None
    # Runs for steady, swinging and each drop; then the history before a drop.
    for rate, runs, history in (
        (20, (150, 20, 100), WEEK),
        (2, (150, 20, 100), WEEK),
        (2000, (2, 2, 21), 3 * HOUR),
    ):
        alarms = [
            over_seeds(
                partial(simulation.false_alarms, Traffic(curve, rate), after=after), seeds(count)
            )[:, 0].mean()
            for curve, after, count in ((steady, 0, runs[0]), (swinging, WEEK, runs[1]))
        ]
        measure = partial(simulation.minutes_to_drop, Traffic(steady, rate), history=history)
        delays = [_minutes(over_seeds(partial(measure, to), seeds(runs[2]))) for to in _DROPS_TO]
        yield _row(rate, "Detector", *(f"{mean:.2f}" for mean in alarms), *delays)
        allowed = alarms[0] or allowed  # no threshold can be tuned to a rate of 0
        for name, window in _WINDOWS.items():
            yield _fixed_row(rate, name, window, allowed or 0.1, seeds(300))


def _fixed_row(rate: int, name: str, window: int, allowed: float, seeds: range) -> str:
    rng = np.random.default_rng(seeds[0])
    threshold = fixed.tuned(rate, window, allowed, len(seeds), rng)
    alarms = [
        fixed.alarms_a_month(
            fixed.recalls(curve, rate, len(seeds) // 2 * fixed.MONTH, window, rng),
            threshold,
            window,
        )
        for curve in (steady, swinging)
    ]
    delays = [
        _minutes(over_seeds(partial(fixed.minutes_to_drop, rate, window, threshold, to), seeds))
        for to in _DROPS_TO
    ]
    return _row(rate, f"{name} below {threshold:.3f}", *(f"{n:.2f}" for n in alarms), *delays)


def main() -> None:
    tables = {table.__name__: table for table in (quiet, quick, slides, comparison)}
    parser = argparse.ArgumentParser(
        prog="python -m tests.benchmarks.detection",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    parser.add_argument("--only", nargs="+", choices=tables, default=list(tables), help="tables")
    parser.add_argument("--first-seed", type=int, default=10_000, help="runs count up from it")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the number of runs")
    options = parser.parse_args()

    def seeds(runs: int) -> range:
        return range(options.first_seed, options.first_seed + max(2, round(runs * options.scale)))

    for name in options.only:
        print(f"\n{name}", flush=True)
        for row in tables[name](seeds):
            print(row, flush=True)


if __name__ == "__main__":
    main()
