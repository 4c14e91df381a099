"""What each event of a batch changed in the live view, so that the batch's size leaves no trace."""

import numpy as np

from monitor.core.compiled import compiled
from monitor.core.join import CASE, UNCHANGED, WAS_ORDER, WAS_OUTCOME, WAS_PREDICTION
from monitor.core.rows import ABSENT, DUE, FIRST_CELL, ORDER, OUTCOMES, PREDICTIONS, Rows


@compiled
def versions(events: Rows, journal: Rows, cases: Rows, taken_back: bool) -> Rows:
    """The cases with both sides, as each event left them, or as a correction found them.

    In place of its opening time, each has the time from which this was known.
    """
    result = np.empty_like(events)
    cells, event_cells = result.view(np.uint16), events.view(np.uint16)
    count = 0
    for event in range(len(events)):
        case, order = journal[event, CASE], journal[event, WAS_ORDER]
        if case == UNCHANGED:
            continue
        prediction, outcome = journal[event, WAS_PREDICTION], journal[event, WAS_OUTCOME]
        if not taken_back:
            order = max(order, events[event, ORDER])
            if events[event, ORDER] & 1 == PREDICTIONS:
                prediction = event_cells[event, FIRST_CELL + PREDICTIONS]
            else:
                outcome = event_cells[event, FIRST_CELL + OUTCOMES]
        if prediction != ABSENT and outcome != ABSENT:
            for word in range(cases.shape[1]):
                result[count, word] = cases[case, word]
            result[count, ORDER], result[count, DUE] = order, max(events[event, DUE], order >> 1)
            cells[count, FIRST_CELL + OUTCOMES] = outcome
            count += 1
    return result[:count]
