"""The time of day, and how logs and reports write a time."""

import time
from datetime import UTC, datetime


def wall_clock_ms() -> int:
    return time.time_ns() // 1_000_000


def format_time(time_ms: int) -> str:
    moment = datetime.fromtimestamp(time_ms / 1000, UTC)
    precision = "milliseconds" if time_ms % 1000 else "seconds"
    return moment.isoformat(timespec=precision).replace("+00:00", "Z")
