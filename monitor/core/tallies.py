"""Counts on their way to the change detector: a row for each tick and slot, not for each case.

A tally says in which tick its cases count, and in which that became known. The two differ for a
take-back, and for an event that is dated back.
"""

import numpy as np

from monitor.core.compiled import compiled
from monitor.core.history import COUNTERS
from monitor.core.rows import FIRST_SEGMENT_CELL, Cells, Ints
from monitor.core.windows import WHOLE_MODEL

KNOWN, TICK, SLOT, SEGMENT, AMOUNTS = range(5)
WIDTH = AMOUNTS + COUNTERS


@compiled
def tally(
    known_ms: Ints,
    time_ms: Ints,
    counters: Ints,
    cells: Cells,
    amount: int,
    after_ms: int,
    tick_ms: int,
    segments: int,
    slots: int,
) -> Ints:
    """Neighbours with the same ticks share rows, so cases in time order give few."""
    tallies = np.empty((len(time_ms) * (1 + segments), WIDTH), np.int64)
    row_of_slot = np.full(slots, -1)
    count = run_start = 0
    known = tick = -2
    for case in range(len(time_ms)):
        if not 0 <= counters[case] < COUNTERS or time_ms[case] <= after_ms:
            continue
        if not (
            0 <= known_ms[case] - known * tick_ms < tick_ms
            and 0 <= time_ms[case] - tick * tick_ms < tick_ms
        ):
            known, tick, run_start = known_ms[case] // tick_ms, time_ms[case] // tick_ms, count
        for segment in range(-1, segments):
            slot = WHOLE_MODEL if segment < 0 else cells[case, FIRST_SEGMENT_CELL + segment]
            if row_of_slot[slot] < run_start:
                row_of_slot[slot] = count
                tallies[count, KNOWN], tallies[count, TICK] = known, tick
                tallies[count, SLOT], tallies[count, SEGMENT] = slot, segment
                for column in range(AMOUNTS, WIDTH):
                    tallies[count, column] = 0
                count += 1
            tallies[row_of_slot[slot], AMOUNTS + counters[case]] += amount
    return tallies[:count].copy()


def merged(pieces: list[Ints]) -> Ints:
    """In the order in which they became known, with one row for each key."""
    tallies = np.concatenate([np.empty((0, WIDTH), np.int64), *pieces])
    if not len(tallies):
        return tallies
    tallies = tallies.take(np.lexsort(tallies[:, SLOT::-1].T), axis=0)
    keys = tallies[:, :SEGMENT]
    firsts = np.flatnonzero(np.append(True, (keys[1:] != keys[:-1]).any(axis=1)))
    sums = tallies.take(firsts, axis=0)
    sums[:, AMOUNTS:] = np.add.reduceat(tallies[:, AMOUNTS:], firsts)
    return sums
