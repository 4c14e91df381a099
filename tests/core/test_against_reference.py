"""On random streams, however they arrive, the engine gives the reference's counts."""

import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monitor.core import engine as engine_module
from monitor.core import rows
from monitor.core.cases import Cases
from monitor.core.engine import Engine
from monitor.core.rules import Rules
from tests.core.driver import key_of, offer, result_of
from tests.reference import Event, O, P, reference


def random_rules(rng):
    negative = (rng.random() < 0.3, rng.random() < 0.4)
    return Rules(
        windows_ms={"short": rng.choice([7, 60, 61]), "long": rng.choice([200, 5000])},
        wait_ms=rng.choice([1, 4, 15, 40, 300]),
        grace_ms=rng.choice([0, 3, 20, 60]),
        negative_if_absent=negative,
        expect_every_ms=(rng.choice([None, 5, 30]), rng.choice([None, 5, 30])),
        segments=() if negative[0] else ("a", "b", "c")[: rng.randrange(4)],
        max_segment_values=100,
    )


def random_arrivals(rng, rules, count):
    """Events with their arrival: within grace, and in order for one id on one stream."""
    ids, span = rng.choice([1, 3, count // 3 + 1, count]), rng.choice([30, 200, 1000])
    partitions = rng.choice([1, 3])
    events = sorted(
        (rng.randrange(span), rng.choice([P, O]), rng.randrange(partitions)) for _ in range(count)
    )
    arrivals, latest = [], {}
    for offset, (time, stream, partition) in enumerate(events):
        number = rng.randrange(ids)
        segments = tuple(f"v{time // 50 + rng.randrange(2)}" for _ in rules.segments)
        delay = rng.choice([0, rules.grace_ms, rng.randint(0, rules.grace_ms)])
        latest[number, stream] = max(latest.get((number, stream), 0), time + delay)
        event = Event(time, stream, number, rng.random() < 0.5, segments, partition, offset)
        arrivals.append((latest[number, stream], event))
    return sorted(arrivals, key=lambda arrival: arrival[0])


def small_engine(rules, rng):
    largest_generation = rng.choice([3, 40, 4096])
    return Engine(rules, Cases(rows.width(len(rules.segments)), largest_generation))


@pytest.mark.parametrize("seed", range(400))
def test_any_batch_size_and_interleaving(seed, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr(engine_module, "_EVENTS_AT_ONCE", rng.choice([1, 5, 1000]))
    rules = random_rules(rng)
    arrivals = random_arrivals(rng, rules, rng.choice([10, 40, 150]))
    events = [event for _, event in arrivals]
    engine = small_engine(rules, rng)
    # Keys that share their tag and their bucket must still be told apart.
    keys = rng.choice([key_of, lambda number: number << 16])
    step = rng.choice([1, 7, 50, 2000])
    end = arrivals[-1][0] + rules.grace_ms
    clock = 0
    while clock < end:
        clock = min(clock + rng.randint(1, step), end)
        read_ahead = clock + rng.choice([0, 0, 30])
        batch = [event for arrival, event in arrivals if arrival <= read_ahead]
        arrivals = arrivals[len(batch) :]
        assert offer(engine, sorted(batch, key=lambda event: event.offset), keys) == 0
        engine.advance(clock)
    for clock in (end, end + rules.wait_ms // 2, end + rules.wait_ms, end + 10_000):
        engine.advance(clock)
        assert result_of(engine) == reference(events, rules, clock)
    assert engine.snapshot().segment_slots == ()
    assert engine.snapshot().awaited == (0, 0)


@pytest.mark.parametrize("seed", range(3))
def test_many_cases_at_every_step(seed):
    rng = random.Random(seed)
    rules = replace(random_rules(rng), wait_ms=300, expect_every_ms=(None, None))
    segments = ("x",) * len(rules.segments)
    events = [
        Event(n // 10, rng.choice([P, O]), n // 2 - rng.randrange(900), n % 3 == 0, segments, 0, n)
        for n in range(12_000)
    ]
    engine = Engine(rules, Cases(rows.width(len(rules.segments)), 3000))
    offer(engine, events)
    for clock in range(0, 1700, 130):
        engine.advance(clock, complete=True)
        assert result_of(engine) == reference(events, rules, clock)


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(
    st.lists(st.tuples(st.integers(0, 12), st.sampled_from([P, O]), st.booleans()), max_size=8),
    st.integers(1, 5),
    st.sampled_from([P, O]),
)
def test_one_stream_wholly_after_the_other(timeline, wait_ms, slow_stream):
    rules = Rules({"w": 60}, wait_ms, grace_ms=13, negative_if_absent=(False, True))
    events = [
        Event(time, stream, 1, label, offset=offset)
        for offset, (time, stream, label) in enumerate(timeline)
    ]
    engine = Engine(rules)
    for stream in (1 - slow_stream, slow_stream):
        offer(engine, [event for event in events if event.stream == stream])
        engine.advance(12)
    engine.advance(40)
    assert result_of(engine) == reference(events, rules, 40)
