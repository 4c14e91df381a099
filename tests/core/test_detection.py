"""How quiet and how quick the change detector is: a few seeds of what docs/detector.md measures."""

from functools import partial

import numpy as np
import pytest

from tests.benchmarks import fixed_thresholds as fixed
from tests.benchmarks import simulation
from tests.benchmarks.simulation import (
    DAY,
    HOUR,
    WEEK,
    Simulation,
    Traffic,
    falling,
    over_seeds,
    steady,
    swinging,
)


@pytest.mark.parametrize(
    ("traffic", "after"),
    [
        (Traffic(values=50), 0),
        (Traffic(swinging, values=50), WEEK),
        (Traffic(swinging, values=50, nightly=True), WEEK),
        (Traffic(partial(swinging, amplitude=0.05), per_minute=50), WEEK),
    ],
    ids=["steady", "swinging", "nightly", "wide swing"],
)
def test_a_month_is_quiet(traffic, after):
    assert simulation.false_alarms(traffic, np.random.default_rng(1), after).max() <= 1


@pytest.mark.parametrize(("to", "minutes"), [(0.8, 15), (0.7, 5)])
def test_a_drop_is_found_quickly(to, minutes):
    measure = partial(simulation.minutes_to_drop, Traffic(), to, history=DAY)
    assert np.median(over_seeds(measure, range(60))) <= minutes


def test_a_canary_is_named():
    measure = partial(simulation.minutes_to_canary, Traffic(values=3))
    assert np.median(over_seeds(measure, range(5))) <= 3 * HOUR


@pytest.mark.parametrize("history", [0, 2 * WEEK])
def test_a_slide_is_caught(history):
    assert simulation.recall_at_slide_alarm(Traffic(), np.random.default_rng(1), history) > 0.83


@pytest.mark.parametrize("curve", [steady, swinging])
@pytest.mark.parametrize("to", [0.86, 0.8])
def test_a_lasting_drop_is_one_alarm(curve, to):
    run = Simulation(Traffic(falling(3 * DAY, to, curve)), np.random.default_rng(1))
    earlier = run.run_to(3 * DAY).alarms()[0]
    assert run.run_to(13 * DAY).alarms()[0] == earlier + 1
    assert run.drops()[0].since == pytest.approx(to, abs=0.005)


def test_a_bad_night_is_found_in_its_batch_and_lasts_until_the_next():
    traffic = Traffic(falling(3 * DAY, 0.85), nightly=True)
    run = Simulation(traffic, np.random.default_rng(1))
    assert not run.run_to(4 * DAY).drops()
    assert run.run_to(4 * DAY + 10).drops()
    assert run.run_to(5 * DAY - 1).drops()


def test_a_fixed_threshold_is_tuned_to_its_rate_of_false_alarms():
    rng = np.random.default_rng(1)
    threshold = fixed.tuned(20, HOUR, 5, 20, rng)
    fresh = fixed.recalls(steady, 20, 20 * fixed.MONTH, HOUR, rng)
    assert fixed.alarms_a_month(fresh, threshold, HOUR) == pytest.approx(5, rel=0.4)
    assert 5 < fixed.minutes_to_drop(20, HOUR, threshold, 0.8, rng) < 40
