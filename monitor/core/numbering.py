"""Grouping within one batch: numbers for its distinct keys, and extremes by group."""

import numpy as np

from monitor.core.compiled import compiled
from monitor.core.rows import Ints

_FREE = -1


@compiled
def number_keys(keys: Ints) -> tuple[Ints, Ints]:
    """Where each distinct key first occurs, and each key's number. Keys must be hashes."""
    size = 16
    while size < 4 * len(keys):
        size *= 2
    table = np.full(size, _FREE, np.int32)
    firsts = np.empty(len(keys), np.int64)
    numbers = np.empty(len(keys), np.int64)
    count = 0
    for position in range(len(keys)):
        slot = keys[position] & (size - 1)
        while table[slot] != _FREE and keys[firsts[table[slot]]] != keys[position]:
            slot = (slot + 1) & (size - 1)
        if table[slot] == _FREE:
            table[slot] = count
            firsts[count] = position
            count += 1
        numbers[position] = table[slot]
    return firsts[:count], numbers


@compiled
def lower_to(lowest: Ints, groups: Ints, values: Ints) -> None:
    """`np.minimum.at`, which is ten times slower."""
    for position in range(len(groups)):
        lowest[groups[position]] = min(lowest[groups[position]], values[position])
