"""Logging to standard error, one line for each record, and a limit on lines that could flood it."""

import json
import logging
import sys
import threading
import time
from collections.abc import Hashable
from datetime import UTC, datetime
from typing import Any

from monitor.config.settings import LogFormat

_QUIET_SECONDS = 60
_log = logging.getLogger(__name__)


def escaped(text: str) -> str:
    """With newlines and other control characters spelled out."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


class _TextFormatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        """Escaped, so that no name can forge a line or steer a terminal."""
        return escaped(super().format(record).rstrip())


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage().rstrip(),
        }
        if record.exc_info:
            fields["exception"] = self.formatException(record.exc_info)
        return json.dumps(fields)


def start_logging(log_format: LogFormat = "text") -> None:
    """Call it again to change the format."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_JsonFormatter() if log_format == "json" else _TextFormatter())
    logging.basicConfig(level=logging.INFO, handlers=[handler], force=True)
    # kafka-python logs every retry, and at times whole responses. The source reports what matters.
    logging.getLogger("kafka").setLevel(logging.CRITICAL)
    logging.captureWarnings(True)
    sys.excepthook = lambda _kind, error, _traceback: _log_uncaught(error)
    threading.excepthook = sys.unraisablehook = _log_uncaught_elsewhere


def report_failure(error: Exception) -> None:
    """The last word of a command that failed in an expected way."""
    if any(isinstance(one.formatter, _JsonFormatter) for one in logging.getLogger().handlers):
        _log.error("%s", error)
    else:
        print(f"error: {error}", file=sys.stderr)


def _log_uncaught(error: BaseException | None) -> None:
    _log.critical("Unexpected error in %s", threading.current_thread().name, exc_info=error)


def _log_uncaught_elsewhere(report: Any) -> None:
    _log_uncaught(report.exc_value)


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
