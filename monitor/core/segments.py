"""Small numbers (slots) for segment values, so that rows and windows hold no text."""

from collections.abc import Sequence

import numpy as np

from monitor.core.numbering import lower_to
from monitor.core.rows import LONG_AGO_MS, NEVER_MS, Cells, Ints
from monitor.core.state import State

NO_VALUE = "(none)"
OTHER_VALUES = "(other)"


class SegmentSlots:
    def __init__(self, names: Sequence[str], max_values: int) -> None:
        self.names = tuple(names)
        self._max_values = max_values
        self._slots: list[dict[str, int]] = [{} for _ in names]
        self._free: list[int] = []
        self._last_used_ms = np.array([NEVER_MS])  # slot 0 is the whole model's
        self.overflows = [0] * len(names)

    def __len__(self) -> int:
        return len(self._last_used_ms)

    def assign(self, segment: int, values: Sequence[str], codes: Ints, time_ms: Ints) -> Cells:
        """The slot of each event, whose value is `values[code]`."""
        uses = np.bincount(codes, minlength=len(values))
        slot_of_code = np.zeros(len(values), np.uint16)
        known = self._slots[segment]
        for code in np.flatnonzero(uses).tolist():
            value = values[code]
            if value not in known and value != NO_VALUE:
                reserved = (NO_VALUE in known) + (OTHER_VALUES in known)
                if len(known) - reserved >= self._max_values:
                    value = OTHER_VALUES
            if value == OTHER_VALUES:
                self.overflows[segment] += int(uses[code])
            if value not in known:
                known[value] = self._take_slot()
            slot_of_code[code] = known[value]
        negated_ms = np.full(len(values), NEVER_MS)
        lower_to(negated_ms, codes, -time_ms)
        np.maximum.at(self._last_used_ms, slot_of_code, -negated_ms)
        return slot_of_code.take(codes)

    def release(self, through_ms: int) -> None:
        """Free the values last seen at or before `through_ms`. No case or bucket may hold them."""
        stale = np.flatnonzero(self._last_used_ms <= through_ms).tolist()
        if stale:
            self._last_used_ms[stale] = NEVER_MS
            self._free += stale
            gone = set(stale)
            self._slots = [
                {value: slot for value, slot in known.items() if slot not in gone}
                for known in self._slots
            ]

    def in_use(self) -> tuple[tuple[str, str, int], ...]:
        """Segment, value and slot."""
        return tuple(
            (name, value, slot)
            for name, known in zip(self.names, self._slots, strict=True)
            for value, slot in known.items()
        )

    def export(self) -> State:
        return {"slots": self._slots, "last_used": self._last_used_ms, "overflows": self.overflows}

    def restore(self, state: State) -> None:
        self._slots, self._last_used_ms = state["slots"], state["last_used"]
        self.overflows = state["overflows"]
        used = {slot for known in self._slots for slot in known.values()}
        self._free = [slot for slot in range(1, len(self)) if slot not in used]

    def _take_slot(self) -> int:
        if not self._free:
            self._free.append(len(self))
            self._last_used_ms = np.append(self._last_used_ms, NEVER_MS)
        slot = self._free.pop()
        self._last_used_ms[slot] = LONG_AGO_MS
        return slot
