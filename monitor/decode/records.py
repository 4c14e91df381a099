"""Many records in a few arrays, as every source delivers them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from monitor.core.rows import Ints

Bytes = NDArray[np.uint8]
NEWLINE = 10
NO_TIME = -1  # as Kafka writes it
_BLOCK = 8192  # the Python objects of this many records stay in the processor's cache


@dataclass(frozen=True, slots=True)
class Records:
    """Value `n` is `values[bounds[n] : bounds[n + 1]]`, and ends in an added newline.

    A tombstone takes no bytes at all.
    """

    values: Bytes
    bounds: Ints
    offsets: Ints  # in a file, line numbers
    timestamps_ms: Ints

    def __len__(self) -> int:
        return len(self.offsets)

    def part(self, start: int, stop: int) -> "Records":
        return Records(
            self.values,
            self.bounds[start : stop + 1],
            self.offsets[start:stop],
            self.timestamps_ms[start:stop],
        )

    def from_offset(self, offset: int) -> "Records":
        return self.part(int(np.searchsorted(self.offsets, offset)), len(self))

    def blocks(self) -> Iterator["Records"]:
        return (self.part(start, start + _BLOCK) for start in range(0, len(self), _BLOCK))


def line_bounds(lines: Bytes) -> Ints:
    """Where each line begins, and where the last ends. It must end in a newline."""
    return np.append(0, np.flatnonzero(lines == NEWLINE) + 1)
