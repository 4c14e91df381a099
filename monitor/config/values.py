"""Values that are written as text. Every parser raises ValueError with a message for the user."""

import ipaddress
import math
import re
from datetime import UTC, datetime
from fractions import Fraction

from monitor.config.settings import HOUR_MS, MINUTE_MS, Address

DAY_MS = 24 * HOUR_MS
MAX_DURATION_MS = 3650 * DAY_MS

_UNITS_MS = {"w": 7 * DAY_MS, "d": DAY_MS, "h": HOUR_MS, "m": MINUTE_MS, "s": 1000, "ms": 1}
_AMOUNT = r"[0-9]{1,20}(?:\.[0-9]{1,20})?"
# Each unit at most once and the largest first, so that `30m1h` or `5m5m` is seen as a slip.
_DURATION = re.compile("".join(f"(?:(?P<{unit}>{_AMOUNT}){unit})?" for unit in _UNITS_MS))
_UNITS_BYTES = {
    **{f"{prefix}b": 1000**power for power, prefix in enumerate("kmgt", 1)},
    **{f"{prefix}ib": 1024**power for power, prefix in enumerate("kmgt", 1)},
}
_SIZE = re.compile(f"({_AMOUNT}) ?({'|'.join(_UNITS_BYTES)})")
_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_ADDRESS = re.compile(
    r"(?:\[(?P<ipv6>[0-9A-Fa-f.]*:[0-9A-Fa-f:.]*(?:%\w+)?)\]|(?P<name>[\w.-]*)):(?P<port>[0-9]{1,9})"
)


def parse_duration(text: str) -> int:
    """Milliseconds in a duration such as `90s`, `1.5h` or `1h30m`. Only 0 needs no unit."""
    if text == "0":
        return 0
    if re.fullmatch(_AMOUNT, text):
        raise ValueError(f"{text} has no unit. Add a unit, as in {text}s, {text}m or {text}h")
    match = _DURATION.fullmatch(text)
    if not text or not match:
        raise ValueError(
            f"{text!r} is not a duration. Write it like 90s, 1h30m or 365d, "
            "with the units w, d, h, m, s and ms"
        )
    total_ms = sum(
        Fraction(amount) * _UNITS_MS[unit] for unit, amount in match.groupdict().items() if amount
    )
    if total_ms > MAX_DURATION_MS:
        raise ValueError(f"{text} is too long. The limit is 10 years (3650d)")
    if total_ms != int(total_ms):
        raise ValueError(f"{text} is too fine. Use a whole number of milliseconds")
    return int(total_ms)


def format_duration(ms: int) -> str:
    """The duration in the largest unit that keeps it whole: `90s`, `24h`, `30d`."""
    if ms == 0:
        return "0s"
    units = ("d", "h", "m", "s", "ms") if ms > DAY_MS else ("h", "m", "s", "ms")
    unit = next(unit for unit in units if ms % _UNITS_MS[unit] == 0)
    return f"{ms // _UNITS_MS[unit]}{unit}"


def parse_moment(text: str) -> int:
    """Unix milliseconds of an ISO 8601 date or time, which is UTC if it has no offset."""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise ValueError(f"{text!r} is not a time. Write it like 2027-01-31T09:30:00Z") from None
    return round(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000)


def parse_size(text: str) -> int:
    """Bytes in a size such as `2GB` or `1.5 GiB`."""
    match = _SIZE.fullmatch(text.lower())
    if not match:
        raise ValueError(
            f"{text!r} is not a size. Write it like 500MB or 1.5GiB, "
            "with the units KB, MB, GB, TB, KiB, MiB, GiB and TiB"
        )
    return int(Fraction(match[1]) * _UNITS_BYTES[match[2]])


def parse_number(text: str) -> float:
    if not _NUMBER.fullmatch(text) or not math.isfinite(float(text)):
        raise ValueError(f"{text!r} is not a finite number. Write it like 0.75")
    return float(text)


def parse_address(text: str) -> Address:
    """An address to listen on: `host:port`, `[::1]:port`, or `:port` for all interfaces."""
    match = _ADDRESS.fullmatch(text)
    if not match:
        port = text if text.isdecimal() else Address().port
        raise ValueError(
            f"{text!r} is not an address. Write host:port, as in 127.0.0.1:{port} or "
            f"[::1]:{port}, or :{port} for all interfaces"
        )
    if int(match["port"]) > 65535:
        raise ValueError(f"there is no port {match['port']}. Use one from 0 to 65535")
    return Address(match["ipv6"] or match["name"] or "0.0.0.0", int(match["port"]))


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
