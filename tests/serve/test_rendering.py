"""On a clock that only moves by the work done and the rests taken."""

import itertools

import pytest

from monitor.serve import rendering
from monitor.serve.rendering import Renderer


class Clock:
    now = worked = 0

    def monotonic(self):
        return self.now

    def thread_time(self):
        return self.worked

    def sleep(self, seconds):
        self.now += seconds

    def page(self):
        """One that takes a second to render, and says when that began."""

        def render():
            self.now, self.worked = self.now + 1, self.worked + 1
            return b"%d" % (self.now - 1)

        return render


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(rendering, "time", Clock())
    return rendering.time


def test_a_page_is_shared_for_four_times_what_it_cost(clock):
    renderer, page = Renderer(), clock.page()
    seen = []
    for clock.now in (0, 1, 4.9, 5):
        seen.append(renderer.get(page).plain)
    assert seen == [b"0", b"0", b"0", b"5"]


def test_pages_in_turn_take_a_fifth_of_the_time(clock):
    renderer, pages = Renderer(), itertools.cycle([clock.page(), clock.page()])
    while clock.now < 1000:
        renderer.get(next(pages))
        clock.sleep(0.125)
    assert clock.worked == pytest.approx(200, abs=1)
