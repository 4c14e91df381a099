"""What the detector is compared with: an alert on a window's recall, looked at each minute."""

import numpy as np

from tests.benchmarks.simulation import DAY, WEEK, Curve, falling, steady

MONTH = 30 * DAY


def recalls(curve: Curve, per_minute: float, minutes: int, window: int, rng) -> np.ndarray:
    """At the end of each minute from the `window`th on. An empty window never alerts."""
    positives = rng.poisson(per_minute, minutes)
    caught = rng.binomial(positives, curve(np.arange(minutes) + 0.5))
    hits, trials = (np.append(0, np.cumsum(counts)) for counts in (caught, positives))
    hits, trials = hits[window:] - hits[:-window], trials[window:] - trials[:-window]
    return np.divide(hits, trials, out=np.ones(len(hits)), where=trials > 0)


def alarms_a_month(series: np.ndarray, threshold: float, window: int) -> float:
    """Crossings less than a window apart are one alarm."""
    below = np.flatnonzero(series < threshold)
    return np.count_nonzero(np.diff(below, prepend=-window - 1) > window) / len(series) * MONTH


def tuned(per_minute: float, window: int, allowed_a_month: float, months: int, rng) -> float:
    """The highest threshold that steady traffic allows. At 0 it can never fire."""
    series = recalls(steady, per_minute, months * MONTH, window, rng)
    low, high = 0.0, float(np.quantile(series[::7], 0.01))
    for _ in range(20):
        middle = (low + high) / 2
        allowed = alarms_a_month(series, middle, window) <= allowed_a_month
        low, high = (middle, high) if allowed else (low, middle)
    return low


def minutes_to_drop(per_minute: float, window: int, threshold: float, to: float, rng) -> float:
    began = window + rng.random()

    def curve(minutes):  # the minute in which the drop begins is a mix
        share = np.clip(minutes + 0.5 - began, 0, 1)
        return (1 - share) * steady(minutes) + share * falling(0, to)(minutes)

    below = np.flatnonzero(recalls(curve, per_minute, window + WEEK, window, rng)[1:] < threshold)
    return window + 1 + below[0] - began if len(below) else np.inf
