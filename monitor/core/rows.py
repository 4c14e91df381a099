"""Events and cases, as rows of 64-bit words.

    word     event                            case
    KEY      hash of the id                   the same
    ORDER    time x 2 + stream                the ORDER of the event that last changed its count
    third    DUE: when the clock applies it   OPENED: the time of its first event
    rest     16-bit cells: the prediction, the outcome, then a slot for each segment

ORDER sorts as the counting rules do: by time, and predictions first. Times are milliseconds since
the epoch and never negative. A label cell of 0 means that this side is absent.
"""

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.int64]
Ints = NDArray[np.int64]
Cells = NDArray[np.uint16]
Mask = NDArray[np.bool_]

KEY, ORDER, DUE = 0, 1, 2
OPENED = DUE
FIRST_CELL = 12
FIRST_SEGMENT_CELL = FIRST_CELL + 2

PREDICTIONS, OUTCOMES = 0, 1
STREAM_NAMES = ("predictions", "outcomes")
ABSENT = 0

# Far outside any real time, with room to add and double without overflow.
LONG_AGO_MS = -(1 << 60)
NEVER_MS = 1 << 60
NO_LIMIT_MS = 1 << 56


def width(segments: int) -> int:
    """Words in a row."""
    return (FIRST_SEGMENT_CELL + segments + 3) // 4


def labels(rows: Rows, stream: int) -> Cells:
    return rows.view(np.uint16)[:, FIRST_CELL + stream]


def segment_slots(rows: Rows, segments: int) -> Cells:
    return rows.view(np.uint16)[:, FIRST_SEGMENT_CELL : FIRST_SEGMENT_CELL + segments]


def times_ms(rows: Rows) -> Ints:
    return rows[:, ORDER] >> 1


def set_times(events: Rows, time_ms: Ints, due_ms: Ints) -> None:
    events[:, ORDER] = time_ms * 2 + (events[:, ORDER] & 1)
    events[:, DUE] = due_ms


def new_events(
    stream: int, keys: Ints, time_ms: Ints, due_ms: Ints, label: Cells, segments: int
) -> Rows:
    events = np.zeros((len(keys), width(segments)), np.int64)
    events[:, KEY] = keys
    events[:, ORDER] = stream
    set_times(events, time_ms, due_ms)
    labels(events, stream)[:] = label
    return events


def select(rows: Rows, mask: Mask) -> Rows:
    """The rows where `mask` is set. Several times faster than `rows[mask]`."""
    return rows if mask.all() else rows.compress(mask, axis=0)


def put_rows(table: Rows, places: Ints, rows: Rows) -> None:
    """`table[places] = rows`, several times faster."""
    row = np.dtype((np.void, rows.shape[1] * rows.itemsize))
    table.view(row).put(places, rows.view(row))
