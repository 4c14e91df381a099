"""Pages that are costly to render, shared so that scraping in a loop cannot starve ingest."""

import gzip
import math
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

_REST_PER_SECOND_OF_WORK = 4  # so rendering takes at most a fifth of the interpreter

Render = Callable[[], bytes]


class Rendering(NamedTuple):
    plain: bytes
    gzipped: bytes
    shared_until: float


class Renderer:
    """Renders one page at a time, and rests after each. Until then that page is shared."""

    def __init__(self) -> None:
        self._latest: dict[Render, Rendering] = {}
        self._resting_until = -math.inf
        self._lock = threading.Lock()

    def get(self, render: Render) -> Rendering:
        asked = time.monotonic()
        if shared := self._shared(render, asked):
            return shared
        with self._lock:
            return self._shared(render, asked) or self._render(render)

    def _shared(self, render: Render, asked: float) -> Rendering | None:
        latest = self._latest.get(render)
        return latest if latest and asked < latest.shared_until else None

    def _render(self, render: Render) -> Rendering:
        time.sleep(max(0, self._resting_until - time.monotonic()))
        began = time.thread_time()  # not the wall clock, which also counts waiting for ingest
        plain = render()
        gzipped = gzip.compress(plain, compresslevel=1)
        work_seconds = time.thread_time() - began
        self._resting_until = time.monotonic() + _REST_PER_SECOND_OF_WORK * work_seconds
        self._latest[render] = Rendering(plain, gzipped, self._resting_until)
        return self._latest[render]
