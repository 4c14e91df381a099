"""Keeping the open cases of all models within `memory`."""

from collections.abc import Collection

from monitor.core.cases import LARGEST_GENERATION, Cases
from monitor.core.generation import Generation, MemoryBody
from monitor.store.generations import memory_bytes

_FILLED = 0.9  # the rest is for what comes in while cases are being moved out
_NEWEST_SHARE = 1 / 8  # of the budget, for the generations that are still being filled
_INDEX_BYTES_PER_ROW = 8
_FEWEST_ROWS = 1024


def used_bytes(all_cases: Collection[Cases]) -> int:
    return sum(memory_bytes(one) for cases in all_cases for one in cases.generations)


def size_generations(all_cases: Collection[Cases], budget_bytes: int) -> None:
    """Only a full generation can leave memory, so each model's get a part of one fixed share."""
    counts = [cases.count + 1 for cases in all_cases]
    for cases, count in zip(all_cases, counts, strict=True):
        share_bytes = budget_bytes * _NEWEST_SHARE * count / sum(counts)
        fitting = int(share_bytes / (8 * cases.width + _INDEX_BYTES_PER_ROW))
        # A model with few cases today must not be left with a crowd of tiny generations.
        fewest = max(_FEWEST_ROWS, min(1 << 16, budget_bytes // 1024 // len(all_cases)))
        cases.largest_generation = min(max(fitting, fewest), LARGEST_GENERATION)


def to_move_out(all_cases: Collection[Cases], budget_bytes: int) -> list[Generation]:
    """The generations that must go to disk. The oldest are the least likely to be asked for."""
    excess_bytes = used_bytes(all_cases) - budget_bytes * _FILLED
    if excess_bytes <= 0:
        return []
    movable = [
        one
        for cases in all_cases
        for one in cases.generations
        # One that is larger than its share was begun under another budget, and ends early.
        if isinstance(one.body, MemoryBody)
        and (not one.room or one.size > cases.largest_generation)
    ]
    leaving = []
    for generation in sorted(movable, key=lambda one: one.earliest_ms):
        if excess_bytes > 0:
            leaving.append(generation)
            excess_bytes -= memory_bytes(generation) - generation.tags.nbytes
    return leaving
