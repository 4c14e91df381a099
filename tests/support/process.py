"""A background process whose output goes to a log file."""

import os
import signal
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from tests.support.waiting import DEADLINE_S, wait_until

T = TypeVar("T")

STOP_DEADLINE_S = 30
LOG_TAIL_LINES = 60


class Process:
    def __init__(
        self, command: Sequence[str | Path], log_file: Path, env: Mapping[str, str] | None = None
    ) -> None:
        self._log_file = log_file
        with log_file.open("wb") as log:
            self._popen = subprocess.Popen(
                command,
                cwd=log_file.parent,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    @property
    def pid(self) -> int:
        return self._popen.pid

    @property
    def running(self) -> bool:
        return self._popen.poll() is None

    @property
    def log(self) -> str:
        return self._log_file.read_text(errors="replace")

    def log_tail(self) -> str:
        return "\n".join([f"--- {self._log_file}", *self.log.splitlines()[-LOG_TAIL_LINES:]])

    def wait_until(
        self,
        condition: Callable[[], T | None],
        what: str,
        *,
        deadline_s: float = DEADLINE_S,
        explain: Callable[[], str] = str,
    ) -> T:
        """Like `waiting.wait_until`, but shows the log and gives up once the process has ended."""
        __tracebackhide__ = True

        def condition_while_running() -> T | None:
            if not self.running:
                raise AssertionError(
                    f"Exited with {self._popen.returncode} before {what}.\n{self.log_tail()}"
                )
            return condition()

        return wait_until(
            condition_while_running,
            what,
            deadline_s=deadline_s,
            explain=lambda: f"{explain()}\n{self.log_tail()}",
        )

    def wait_for_log(self, phrase: str) -> None:
        __tracebackhide__ = True
        self.wait_until(lambda: phrase in self.log, f"{phrase!r} in the log")

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Whatever happens inside has all happened by the time the process can see any of it."""
        self._popen.send_signal(signal.SIGSTOP)
        os.waitpid(self.pid, os.WUNTRACED)
        try:
            yield
        finally:
            self._popen.send_signal(signal.SIGCONT)

    def send_signal(self, signal_number: int) -> None:
        self._popen.send_signal(signal_number)

    def stop(self, signal_number: int = signal.SIGTERM) -> int:
        """Returns the exit status. A process that ignores the signal is killed."""
        self._popen.send_signal(signal_number)
        try:
            return self._popen.wait(STOP_DEADLINE_S)
        except subprocess.TimeoutExpired:
            return self.kill()

    def kill(self) -> int:
        self._popen.kill()
        return self._popen.wait()
