"""The binary task: which counter a case adds to, and how counts become figures."""

import math
from collections.abc import Sequence

import numpy as np

from monitor.core.rows import ABSENT, Cells, Ints
from monitor.core.windows import NOT_COUNTED

NEGATIVE, POSITIVE = 1, 2
COUNTERS = ("true_positives", "false_positives", "false_negatives", "true_negatives")
_TP, _FP, _FN, _TN = range(4)
_RATIOS = (("precision", _FP), ("recall", _FN))  # each with its errors
_Z_95 = 1.959963984540054

Figures = dict[str, float]


def counters(prediction: Cells, outcome: Cells, negative_if_absent: tuple[bool, bool]) -> Ints:
    table = np.full((3, 3), NOT_COUNTED)
    table[NEGATIVE:, NEGATIVE:] = [[_TN, _FN], [_FP, _TP]]
    if negative_if_absent[0]:
        table[ABSENT, :] = table[NEGATIVE, :]
    if negative_if_absent[1]:
        table[:, ABSENT] = table[:, NEGATIVE]
    return table.take(prediction * 3 + outcome)


def knowable(negative_if_absent: tuple[bool, bool], *, live: bool) -> frozenset[str]:
    """The counters that mean something when negatives on one side are not logged."""
    unknown = set()
    if negative_if_absent[0]:
        unknown |= {_TN, _FN} if live else {_TN}
    if negative_if_absent[1] and live:
        unknown |= {_TN, _FP}
    return frozenset(name for counter, name in enumerate(COUNTERS) if counter not in unknown)


def knowable_ratios(known: frozenset[str]) -> tuple[str, ...]:
    return tuple(name for name, errors in _RATIOS if COUNTERS[errors] in known)


def figures(counts: Sequence[int], known: frozenset[str]) -> Figures:
    """Every figure that the known counters give. An undefined ratio is left out."""
    result: Figures = {name: n for name, n in zip(COUNTERS, counts, strict=True) if name in known}
    hits = counts[_TP]
    for name, errors in _RATIOS:
        trials = hits + counts[errors]
        if COUNTERS[errors] in known and trials:
            result[name] = hits / trials
            result[f"{name}_lower"], result[f"{name}_upper"] = wilson_interval(hits, trials)
    if COUNTERS[_FP] in known and COUNTERS[_FN] in known:
        result["cases"] = sum(counts)
        if denominator := 2 * hits + counts[_FP] + counts[_FN]:
            result["f1"] = 2 * hits / denominator
    return result


def wilson_interval(hits: int, trials: int) -> tuple[float, float]:
    """At 95%. Its ends are exactly 0 and 1 where rounding would leave them just beside."""
    square = _Z_95 * _Z_95
    centre = (hits + square / 2) / (trials + square)
    margin = _Z_95 * math.sqrt(hits * (trials - hits) / trials + square / 4) / (trials + square)
    return centre - margin if hits else 0.0, centre + margin if hits < trials else 1.0
