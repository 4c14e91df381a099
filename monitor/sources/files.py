"""JSON Lines files, as blocks of records."""

import codecs
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import BinaryIO

import msgspec
import numpy as np

from monitor.core.compiled import compiled
from monitor.core.rows import Ints, Mask
from monitor.decode.records import NO_TIME, Bytes, Records, line_bounds
from monitor.errors import InputError

MAX_LINE_BYTES = 16 << 20
_BYTES_AT_ONCE = 1 << 20
_LINES_TO_SAMPLE = 100
_SPACE = ord(" ")
_OTHER_FORMATS = {
    b"[": "a JSON array, which `jq -c '.[]'` converts",
    b"\x1f\x8b": "compressed, so `gunzip` it first",
}


@compiled
def _has_text(lines: Bytes, bounds: Ints) -> Mask:
    has_text = np.zeros(len(bounds) - 1, np.bool_)
    for line in range(len(has_text)):
        for at in range(bounds[line], bounds[line + 1]):
            if lines[at] > _SPACE:
                has_text[line] = True
                break
    return has_text


def read_lines(file: BinaryIO, name: str) -> Iterator[Records]:
    """Every line that is not blank, with its number as the offset."""
    next_line = 1
    while text := file.read(_BYTES_AT_ONCE):
        text += file.readline(MAX_LINE_BYTES)
        if next_line == 1:
            text = text.removeprefix(codecs.BOM_UTF8)
            _refuse_other_formats(text, name)
        lines = np.frombuffer(text if text.endswith(b"\n") else text + b"\n", np.uint8)
        bounds = line_bounds(lines)
        if bounds[-1] - bounds[-2] > MAX_LINE_BYTES:
            raise InputError(
                f"{name} line {next_line + len(bounds) - 2} is over {MAX_LINE_BYTES >> 20} MiB. "
                "Give JSON Lines, with one object on each line."
            )
        kept = np.flatnonzero(_has_text(lines, bounds))
        # A blank line becomes trailing space of the line before it.
        kept_bounds = np.append(bounds[kept], bounds[-1])
        yield from Records(
            lines, kept_bounds, kept + next_line, np.full(len(kept), NO_TIME)
        ).blocks()
        next_line += len(bounds) - 1


def _refuse_other_formats(start: bytes, name: str) -> None:
    for beginning, advice in _OTHER_FORMATS.items():
        if start.lstrip().startswith(beginning):
            raise InputError(f"{name} is {advice}. Give JSON Lines, with one object on each line.")


def spellings(records: Records, fields: Iterable[str]) -> dict[str, str]:
    """The keys that the first lines use for fields that they write in another case or spacing."""
    keys: set[str] = set()
    sample = records.part(0, _LINES_TO_SAMPLE).bounds.tolist()
    for start, stop in pairwise(sample):
        with suppress(msgspec.DecodeError, ValueError, RecursionError):
            keys.update(msgspec.json.decode(records.values.data[start:stop], type=dict))
    alike = {
        name: [key for key in keys if key.strip().casefold() == name.casefold()]
        for name in fields
        if name not in keys
    }
    return {name: found[0] for name, found in alike.items() if len(found) == 1}
