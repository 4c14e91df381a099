"""Tells systemd how the daemon is doing, by the protocol of sd_notify(3)."""

import logging
import os
import socket
import time
from collections.abc import Callable, Mapping

from monitor.logs import Throttle

_PINGS_PER_DEADLINE = 4  # the loop only pings between its steps, so leave room for a long one
_log = logging.getLogger(__name__)


class Notifier:
    """Does nothing unless systemd started the process. No method blocks or raises."""

    def __init__(
        self,
        environment: Mapping[str, str] = os.environ,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        name = environment.get("NOTIFY_SOCKET", "")
        self._address = "\0" + name[1:] if name.startswith("@") else name  # @ is an abstract one
        self._deadline_seconds = _watchdog_seconds(environment)
        self._clock = clock
        self._next_ping = clock()
        self._throttle = Throttle(_log)

    def ready(self) -> None:
        """After the start, and after every reload, even one that failed."""
        self._send("READY=1")

    def reloading(self) -> None:
        now_us = time.clock_gettime_ns(time.CLOCK_MONOTONIC) // 1000
        self._send(f"RELOADING=1\nMONOTONIC_USEC={now_us}")

    def stopping(self) -> None:
        self._send("STOPPING=1")

    def alive(self) -> None:
        """Feeds the watchdog when that is due. Cheap enough for every turn of the loop."""
        if self._deadline_seconds and (now := self._clock()) >= self._next_ping:
            self._next_ping = now + self._deadline_seconds / _PINGS_PER_DEADLINE
            self._send("WATCHDOG=1")

    def _send(self, message: str) -> None:
        if not self._address:
            return
        try:
            with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
                sender.sendto(message.encode(), socket.MSG_DONTWAIT, self._address)
        except OSError as error:
            self._throttle.warn("send", "Cannot notify systemd (%s). Check NOTIFY_SOCKET", error)


def _watchdog_seconds(environment: Mapping[str, str]) -> float:
    """0 if there is no watchdog, or if it watches another process."""
    own_pid = str(os.getpid())
    microseconds = environment.get("WATCHDOG_USEC", "")
    if environment.get("WATCHDOG_PID", own_pid) != own_pid or not microseconds.isdecimal():
        return 0
    return int(microseconds) / 1e6
