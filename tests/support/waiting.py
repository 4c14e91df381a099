"""Waiting for a condition instead of sleeping."""

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

# Deadlines only end a test that has already failed, so they allow for a slow, busy machine.
DEADLINE_S = 60.0
POLL_S = 0.05


def wait_until(
    condition: Callable[[], T | None],
    what: str,
    *,
    deadline_s: float = DEADLINE_S,
    explain: Callable[[], str] = str,
) -> T:
    """Returns the first true result of `condition`, or fails with what `explain` has to say."""
    __tracebackhide__ = True
    give_up_at = time.monotonic() + deadline_s
    while not (result := condition()):
        if time.monotonic() > give_up_at:
            raise AssertionError(f"Waited {deadline_s:g} s for {what}.\n{explain()}")
        time.sleep(POLL_S)
    return result
