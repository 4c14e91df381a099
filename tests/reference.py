"""The counting rules, one event at a time, as plainly as they can be written."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

P, O = 0, 1  # noqa: E741
CELLS = {
    (True, True): "true_positives",
    (True, False): "false_positives",
    (False, True): "false_negatives",
    (False, False): "true_negatives",
}


class Event(NamedTuple):
    time: int
    stream: int
    id: object
    label: bool
    segments: tuple = ()
    partition: int = 0
    offset: int = 0


@dataclass
class Case:
    opened: int
    labels: list = field(default_factory=lambda: [None, None])
    times: list = field(default_factory=lambda: [None, None])
    segments: tuple = ()


@dataclass
class Result:
    counts: Counter = field(default_factory=Counter)  # by view, window, segment, value and cell
    accepted: list = field(default_factory=lambda: [0, 0])
    repeats: list = field(default_factory=lambda: [0, 0])
    corrections: int = 0
    open_cases: int = 0
    closed_cases: Counter = field(default_factory=Counter)


def reference(events, rules, clock):
    result = Result()
    events = [event for event in events if event.time <= clock]
    events.sort(key=lambda event: (event.time, event.stream, event.partition, event.offset))
    cases, latest = [], {}
    for event in events:
        case = latest.get(event.id)
        if case is None or event.time > case.opened + rules.wait_ms:
            case = latest[event.id] = Case(event.time)
            cases.append(case)
        standing = case.labels[event.stream]
        if standing is not None and (event.stream == P or standing == event.label):
            result.repeats[event.stream] += 1
            continue
        result.accepted[event.stream] += 1
        result.corrections += standing is not None
        case.labels[event.stream], case.times[event.stream] = event.label, event.time
        if event.stream == P:
            case.segments = event.segments

    def count(view, case, time, labels):
        for window, length in rules.windows_ms.items():
            bucket = -(-length // 60)
            if clock // bucket - time // bucket <= 60:
                for segment in [(None, None), *zip(rules.segments, case.segments, strict=False)]:
                    result.counts[view, window, *segment, CELLS[tuple(labels)]] += 1

    for case in cases:
        if None not in case.labels and not all(rules.negative_if_absent):
            count("live", case, max(case.times), case.labels)
        closing = case.opened + rules.wait_ms + rules.grace_ms
        if closing > clock:
            result.open_cases += 1
        elif any(_in_outage(case, stream, events, rules) for stream in (P, O)):
            result.closed_cases["unobserved"] += 1
        else:
            lacks = {(True, False): "no_prediction", (False, True): "no_outcome"}
            result.closed_cases[lacks.get(tuple(x is None for x in case.labels), "matched")] += 1
            labels = [
                False if label is None and negative else label
                for label, negative in zip(case.labels, rules.negative_if_absent, strict=True)
            ]
            if any(rules.negative_if_absent) and None not in labels:
                count("settled", case, closing, labels)
    return result


def _in_outage(case, stream, events, rules):
    every = rules.expect_every_ms[stream]
    if every is None or not rules.negative_if_absent[stream]:
        return False
    first = case.opened - (rules.wait_ms if stream == P else 0)
    last = case.opened + rules.wait_ms
    heard = [events[0].time, *(e.time for e in events if e.stream == stream), float("inf")]
    return any(min(end, last) - start > every and end > first for start, end in pairwise(heard))
