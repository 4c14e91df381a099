"""Outcomes that find no prediction, counted long before their cases close."""

import numpy as np

from monitor.core.compiled import compiled
from monitor.core.join import CASE, UNCHANGED, WAS_OPENED, WAS_OUTCOME, WAS_PREDICTION
from monitor.core.rows import ABSENT, DUE, LONG_AGO_MS, ORDER, OUTCOMES, Ints, Rows
from monitor.core.state import State

_SHORTEST_ALLOWANCE_MS = 5000
_GROUP_MS = 1000


@compiled
def _groups(events: Rows, journal: Rows, allowance_ms: int, blind_through_ms: int) -> Ints:
    """For runs of outcomes of one second: the second, the change in strays, the latest arrival."""
    groups = np.empty((len(events), 3), np.int64)
    count = 0
    for event in range(len(events)):
        if journal[event, CASE] == UNCHANGED or journal[event, WAS_PREDICTION] != ABSENT:
            continue
        time_ms, is_outcome = events[event, ORDER] >> 1, events[event, ORDER] & 1 == OUTCOMES
        if journal[event, WAS_OUTCOME] == ABSENT:
            if not is_outcome:
                continue
            group, amount, due_ms = time_ms // _GROUP_MS, 1, events[event, DUE]
        elif not is_outcome and time_ms <= journal[event, WAS_OPENED] + allowance_ms:
            group, amount, due_ms = journal[event, WAS_OPENED] // _GROUP_MS, -1, 0
        else:
            continue
        if group * _GROUP_MS <= blind_through_ms:
            continue
        if not count or groups[count - 1, 0] != group:
            groups[count, 0], groups[count, 1], groups[count, 2] = group, 0, 0
            count += 1
        groups[count - 1, 1] += amount
        groups[count - 1, 2] = max(groups[count - 1, 2], due_ms)
    return groups[:count]


class Strays:
    """An outcome that opens a case is a suspect until its prediction comes or its time is up."""

    def __init__(self, grace_ms: int) -> None:
        self.count = 0
        self.blind_through_ms = LONG_AGO_MS  # earlier outcomes' predictions may not have been read
        self._allowance_ms = max(grace_ms, _SHORTEST_ALLOWANCE_MS)
        self._suspects: list[Ints] = []

    def note(self, events: Rows, journal: Rows) -> None:
        if len(groups := _groups(events, journal, self._allowance_ms, self.blind_through_ms)):
            self._suspects.append(groups.copy())

    def advance(self, complete_ms: int) -> None:
        if self._suspects:
            groups = np.concatenate(self._suspects)
            groups = groups.take(np.argsort(groups[:, 0], kind="stable"), axis=0)
            firsts = np.flatnonzero(np.append(True, np.diff(groups[:, 0])))
            amounts = np.add.reduceat(groups[:, 1], firsts)
            due_ms = np.maximum.reduceat(groups[:, 2], firsts)
            over = due_ms + self._allowance_ms <= complete_ms
            self.count += int(amounts[over].clip(0).sum())
            left = np.column_stack((groups[firsts, 0], amounts, due_ms))[~over]
            self._suspects = [left] if len(left) else []

    def export(self) -> State:
        suspects = np.concatenate([np.empty((0, 3), np.int64), *self._suspects])
        return {"count": self.count, "suspects": suspects, "blind_through": self.blind_through_ms}

    def restore(self, state: State) -> None:
        self.count, self.blind_through_ms = state["count"], state["blind_through"]
        self._suspects = [state["suspects"]] if len(state["suspects"]) else []
