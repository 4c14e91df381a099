"""Times as producers write them, to milliseconds since the epoch."""

import math
from datetime import UTC, datetime

import numpy as np

from monitor.core.rows import Ints
from monitor.decode.columns import Column, number_of
from monitor.decode.records import NO_TIME
from monitor.decode.verdicts import Verdict, Verdicts, flag

MAX_AHEAD_MS = 5 * 60_000
# Numbers are seconds, milliseconds, microseconds or nanoseconds. Each limit is the year 5138 in
# the unit below it, and 1973 in the one above.
_UNIT_LIMITS = np.array([1e11, 1e14, 1e17])
_MICROSECONDS_PER_UNIT = np.array([1e6, 1e3, 1, 1e-3])
_LARGEST = 1e20


def _epoch_number(value: object) -> float:
    number = number_of(value)
    if math.isnan(number) and isinstance(value, str):
        try:
            moment = datetime.fromisoformat(value.strip().upper())
        except ValueError:
            return math.nan
        seconds = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
        return min(seconds, float(_UNIT_LIMITS[0]) - 1)  # or the year 9999 would read as 1978
    return number


def times_of(column: Column) -> tuple[Ints, Verdicts]:
    """NO_TIME stands wherever the verdict is not USABLE."""
    numbers = column.numbers(_epoch_number)
    invalid = ~((numbers >= 0) & (numbers < _LARGEST))
    numbers[invalid] = 0
    scale = _MICROSECONDS_PER_UNIT.take(np.searchsorted(_UNIT_LIMITS, numbers, side="right"))
    time_ms = np.rint(numbers * scale).astype(np.int64) // 1000
    time_ms[invalid] = NO_TIME
    verdicts = np.zeros(len(numbers), np.uint8)
    flag(verdicts, column.not_given(invalid), Verdict.MISSING_TIME)
    flag(verdicts, invalid, Verdict.INVALID_TIME)
    return time_ms, verdicts


def parse_time(text: str) -> int | None:
    time_ms, verdicts = times_of(Column([text]))
    return None if verdicts[0] else int(time_ms[0])
