"""Small state (windows, positions, counters), of which only the pages that differ are written."""

import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import msgspec
import numpy as np

from monitor.core.state import State
from monitor.store.database import PAGE_BYTES, Database
from monitor.store.keys import FileNumbers, key, keys, page_count, split

Listing = dict[str, tuple[int, int]]  # by name, the part's file and its length in bytes


@dataclass(frozen=True, slots=True)
class Part:
    file: int
    data: bytes


Parts = Mapping[str, Part]


def _serialised(state: State, prefix: str = "") -> Iterator[tuple[str, bytes]]:
    for name, value in state.items():
        if isinstance(value, dict):
            yield from _serialised(value, f"{prefix}{name}/")
        elif isinstance(value, np.ndarray):
            np.save(data := io.BytesIO(), value, allow_pickle=False)
            yield f"{prefix}{name}.npy", data.getvalue()
        else:
            yield f"{prefix}{name}.json", msgspec.json.encode(value)


def state_of(parts: Parts) -> State:
    state: State = {}
    for path, part in parts.items():
        stem, _, kind = path.rpartition(".")
        *folders, name = stem.split("/")
        section = state
        for folder in folders:
            section = section.setdefault(folder, {})
        is_array = kind == "npy"
        section[name] = (
            np.load(io.BytesIO(part.data)) if is_array else msgspec.json.decode(part.data)
        )
    return state


def listing_of(parts: Parts) -> Listing:
    return {name: (part.file, len(part.data)) for name, part in parts.items()}


def read_parts(database: Database, listing: Listing) -> Parts:
    return {
        name: Part(file, b"".join(database.get(keys(file, 0, page_count(length, PAGE_BYTES)))))
        for name, (file, length) in listing.items()
    }


def write_part(database: Database, part: Part, before: bytes) -> None:
    if part.data != before:
        first = key(part.file)
        database.put(
            (page, data)
            for page, data in split(part.file, memoryview(part.data), PAGE_BYTES)
            if bytes(data) != before[(page - first) * PAGE_BYTES : (page - first + 1) * PAGE_BYTES]
        )
        if len(part.data) < len(before):
            database.delete(keys(part.file, page_count(len(part.data), PAGE_BYTES)))


def write_parts(database: Database, numbers: FileNumbers, state: State, saved: Parts) -> Parts:
    parts = {}
    for name, data in _serialised(state):
        before = saved.get(name) or Part(numbers.take(), b"")
        parts[name] = Part(before.file, data)
        write_part(database, parts[name], before.data)
    for name in saved.keys() - parts.keys():
        database.delete(keys(saved[name].file))
    return parts
