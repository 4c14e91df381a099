"""Probes of the brokers: which partitions there are, and where they end.

An answer is stamped with the time at which it was *asked*: it holds for everything written before
then. Each broker is asked on its own, so one that is down holds back its partitions alone.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from concurrent import futures
from concurrent.futures import Future
from dataclasses import dataclass, field

from monitor.sources.client import KafkaTrouble, Offsets, Partition, Scout, Topic


@dataclass(slots=True)
class Answers:
    topics: tuple[int, dict[str, Topic | None]] | None = None
    offsets: list[tuple[int, dict[Partition, Offsets]]] = field(default_factory=list)
    trouble: str | None = None


class Survey:
    def __init__(self, scout: Scout) -> None:
        self._scout = scout
        self._topics: tuple[int, Future[dict[str, Topic | None]]] | None = None
        self._offsets: dict[int, tuple[int, Future[dict[Partition, Offsets]]]] = {}

    def ask(
        self,
        now_ms: int,
        names: Collection[str],
        leaders: Mapping[Partition, int],
        locate: Mapping[Partition, int],
    ) -> None:
        """Whoever has not answered the last question yet is not asked again."""
        if self._topics is None:
            self._topics = now_ms, self._scout.topics(names)
        led_by = defaultdict(list)
        for partition, leader in leaders.items():
            if leader >= 0 and leader not in self._offsets:
                led_by[leader].append(partition)
        for leader, partitions in led_by.items():
            times = {p: locate[p] for p in partitions if p in locate}
            self._offsets[leader] = now_ms, self._scout.offsets(leader, partitions, times)

    def wait(self, timeout_seconds: float) -> bool:
        """Wait for the open questions. Tells whether there were any."""
        asked = [*self._offsets.values(), *filter(None, [self._topics])]
        futures.wait([future for _, future in asked], timeout_seconds)  # type: ignore[arg-type]
        return bool(asked)

    def collect(self) -> Answers:
        answers = Answers()
        try:
            if self._topics and self._topics[1].done():
                (asked_ms, topics), self._topics = self._topics, None
                answers.topics = asked_ms, topics.result()
        except KafkaTrouble as error:
            answers.trouble = str(error)
        for leader, (asked_ms, offsets) in list(self._offsets.items()):
            try:
                if offsets.done():
                    del self._offsets[leader]
                    answers.offsets.append((asked_ms, offsets.result()))
            except KafkaTrouble as error:
                answers.trouble = f"broker {leader}: {error}"
        return answers

    def forget_offsets(self) -> None:
        """The open questions may be about a topic that has been replaced since."""
        self._offsets.clear()
