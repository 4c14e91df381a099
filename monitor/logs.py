"""Logging to standard error, and a limit on lines that could come with every record."""

import logging
import sys
import time
from collections.abc import Hashable

_QUIET_SECONDS = 60


def start_logging(handler: logging.Handler | None = None) -> None:
    if handler is None:
        handler = logging.StreamHandler(sys.stderr)
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(level=logging.INFO, handlers=[handler], force=True)
    # kafka-python logs every retry, and at times whole responses. The source reports what matters.
    logging.getLogger("kafka").setLevel(logging.CRITICAL)


class Throttle:
    """Lets through the first warning of each kind, and then one a minute."""

    def __init__(self, log: logging.Logger) -> None:
        self._log = log
        self._quiet_until: dict[Hashable, float] = {}

    def warn(self, kind: Hashable, message: str, *arguments: object) -> None:
        now = time.monotonic()
        if now >= self._quiet_until.get(kind, now):
            self._quiet_until[kind] = now + _QUIET_SECONDS
            self._log.warning(message, *arguments)
