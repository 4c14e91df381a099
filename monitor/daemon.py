"""The one loop: read Kafka, move the clocks, publish a new status."""

import gc
import logging
import signal
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

from monitor.config.settings import Settings
from monitor.serve.http import serving
from monitor.sources.follower import Follower
from monitor.sources.kafka import KafkaSource, wall_clock_ms
from monitor.status import Status
from monitor.tracker import Tracker

_REFRESH_MS = 500  # counters and lag move even while the clocks stand still
_log = logging.getLogger(__name__)


class Daemon:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._followers = []
        for model in settings.models.values():
            tracker = Tracker(model)
            needed_ms = max(0, wall_clock_ms() - tracker.engine.rules.history_ms)
            self._followers.append(
                Follower(tracker, needed_ms if settings.start == "needed" else 0)
            )
        self._status = Status(tuple(follower.status() for follower in self._followers))
        self._published_ms = 0

    def status(self) -> Status:
        return self._status

    def run(self, stop: threading.Event) -> None:
        with closing(KafkaSource(self._settings.kafka, self._followers)) as source:
            gc.freeze()  # what exists by now is never garbage, so collections need not visit it
            while not stop.is_set():
                source.step()
                self._publish(source)

    def _publish(self, source: KafkaSource) -> None:
        now_ms = wall_clock_ms()
        changed = [follower.advance(now_ms) for follower in self._followers]
        if any(changed) or abs(now_ms - self._published_ms) > _REFRESH_MS:
            models = tuple(follower.status() for follower in self._followers)
            self._status = Status(models, source.lag_records())
            self._published_ms = now_ms


@contextmanager
def stop_on_signals() -> Iterator[threading.Event]:
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    yield stop
    _log.info("Stopped")


def run(settings: Settings) -> None:
    daemon = Daemon(settings)
    with (
        stop_on_signals() as stop,
        serving(settings.listen, daemon.status, lambda: True, settings.http),
    ):
        daemon.run(stop)
