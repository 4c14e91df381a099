"""JSON records to columns. One bad value costs itself and never shifts its neighbours."""

import codecs
import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import msgspec
import numpy as np

from monitor.core.compiled import compiled
from monitor.core.rows import Ints, Mask
from monitor.decode.columns import ABSENT, Column
from monitor.decode.limits import too_deep, too_large
from monitor.decode.records import Bytes, Records
from monitor.decode.verdicts import Verdict, Verdicts, flag

_OPEN, _CLOSE, _SPACE = b"{} "


@dataclass(frozen=True, slots=True)
class Documents:
    records: Records
    verdicts: Verdicts  # where it is not USABLE, every field is absent
    columns: Mapping[str, Column]
    # For the ids made of these fields: models that share them hash them once.
    keys: dict[tuple[str, ...], tuple[Ints, Verdicts]] = field(default_factory=dict)


@compiled
def _all_in_braces(values: Bytes, bounds: Ints) -> bool:
    """Whether each value, tombstones aside, begins with `{` and ends with `}`.

    If so, no document can run from one value into the next: JSON allows `}`, a newline and `{` in a
    row only between documents. As many documents as values then means one in each.
    """
    for record in range(len(bounds) - 1):
        first, last = bounds[record], bounds[record + 1] - 1
        if first > last:
            continue
        while first < last and values[first] <= _SPACE:
            first += 1
        while first < last and values[last] <= _SPACE:
            last -= 1
        if values[first] != _OPEN or values[last] != _CLOSE:
            return False
    return True


class JsonDecoder:
    def __init__(self, fields: Iterable[str], spellings: Mapping[str, str] | None = None) -> None:
        """Only `fields` are built. `spellings` gives the key of any that is written otherwise."""
        key_of = {name: (spellings or {}).get(name, name) for name in fields}
        attribute_of = {key: f"field_{n}" for n, key in enumerate(dict.fromkeys(key_of.values()))}
        document = msgspec.defstruct(
            "Document",
            [(attribute, Any, ABSENT) for attribute in attribute_of.values()],
            rename={attribute: key for key, attribute in attribute_of.items()},
            gc=False,
        )
        self._decoder = msgspec.json.Decoder(document)
        self._empty = document()
        # A comprehension that names its attribute is over twice as fast as `attrgetter`.
        self._getters: dict[str, Callable[[list[Any]], list[Any]]] = {
            name: eval(f"lambda documents: [one.{attribute_of[key]} for one in documents]")
            for name, key in key_of.items()
        }

    def decode(self, records: Records) -> Documents:
        has_value = np.diff(records.bounds) > 0
        verdicts = np.where(has_value, Verdict.USABLE, Verdict.TOMBSTONE).astype(np.uint8)
        flag(verdicts, too_large(records.bounds), Verdict.TOO_LARGE)
        flag(verdicts, too_deep(records.values, records.bounds), Verdict.TOO_DEEP)
        wanted = verdicts == Verdict.USABLE
        within_limits = np.array_equal(wanted, has_value)
        documents = self._decode_together(records, has_value) if within_limits else None
        if documents is None:
            documents = self._decode_apart(records, wanted)
            verdicts[wanted & [one is self._empty for one in documents]] = Verdict.MALFORMED
        columns = {name: Column(getter(documents)) for name, getter in self._getters.items()}
        return Documents(records, verdicts, columns)

    def _decode_together(self, records: Records, has_value: Mask) -> list[Any] | None:
        if not _all_in_braces(records.values, records.bounds):
            return None
        lines = records.values[records.bounds[0] : records.bounds[-1]].data
        try:
            documents = self._decoder.decode_lines(lines)
        except (msgspec.DecodeError, ValueError):
            return None
        if len(documents) != np.count_nonzero(has_value):
            return None
        if len(documents) == len(records):
            return documents
        decoded = iter(documents)
        return [next(decoded) if present else self._empty for present in has_value.tolist()]

    def _decode_apart(self, records: Records, wanted: Mask) -> list[Any]:
        values, decode = records.values.data, self._decoder.decode
        documents = []
        spans = pairwise(records.bounds.tolist())
        for (start, stop), is_wanted in zip(spans, wanted.tolist(), strict=True):
            try:
                documents.append(decode(values[start:stop]) if is_wanted else self._empty)
            except (msgspec.DecodeError, ValueError):
                documents.append(self._decode_lenient(bytes(values[start:stop])))
        return documents

    def _decode_lenient(self, value: bytes) -> Any:
        """Python writes a bare NaN or Infinity, and .NET a byte-order mark. Neither is JSON."""
        try:
            # No field takes a list, so NaN costs the event only where that field is used.
            # Numbers stay as written: as a float, `1e999` would be encoded again as null.
            text = value.removeprefix(codecs.BOM_UTF8).decode()
            document = json.loads(text, parse_constant=lambda _: [], parse_float=msgspec.Raw)
            return self._decoder.decode(msgspec.json.encode(document))
        except (msgspec.DecodeError, ValueError):
            return self._empty
