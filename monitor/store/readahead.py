"""Asks the operating system for many of SQLite's pages at once, before SQLite reads them in turn.

From a cold disk that is about eight times faster. SQLite has no call for it, so the pages are found
here, through the interior pages of its documented file format. They are only hints: a wrong one,
from a page that is being rewritten, costs a little time and nothing else.
"""

import os

import numpy as np
from numpy.typing import NDArray

from monitor.core.compiled import compiled, inner
from monitor.core.rows import Ints
from monitor.decode.records import Bytes

SQLITE_PAGE_BYTES = 4096
Locations = NDArray[np.uint32]  # pages of the file, from 0
_ROOT = 1  # of the first and only table
_MOST_CELLS = SQLITE_PAGE_BYTES // 7
_INTERIOR = 5
_DEEPEST = 8


@inner
def _number(page: Bytes, at: int, size: int) -> int:
    number = 0
    for byte in page[at : at + size]:
        number = number << 8 | int(byte)
    return number


@compiled
def _children(pages: Bytes, largest_keys: Ints) -> tuple[Ints, Ints]:
    """The pages below these, and the largest key of each. Slices keep every read within a page."""
    below = np.empty((2, len(largest_keys) * (_MOST_CELLS + 1)), np.int64)
    count = 0
    for number in range(len(pages) // SQLITE_PAGE_BYTES):
        page = pages[number * SQLITE_PAGE_BYTES : (number + 1) * SQLITE_PAGE_BYTES]
        for entry in range(min(_number(page, 3, 2), _MOST_CELLS)):
            cell, key = _number(page, 12 + 2 * entry, 2), 0
            for byte in page[cell + 4 : cell + 12]:
                key = key << 7 | int(byte) & 0x7F
                if byte < 0x80:
                    break
            below[0, count], below[1, count] = _number(page, cell, 4), key
            count += 1
        below[0, count], below[1, count] = _number(page, 8, 4), largest_keys[number]
        count += 1
    return below[0, :count], below[1, :count]


def read_ahead(file: int, pages: Locations) -> None:
    for page in np.unique(pages).tolist() if hasattr(os, "posix_fadvise") else ():
        os.posix_fadvise(file, page * SQLITE_PAGE_BYTES, SQLITE_PAGE_BYTES, os.POSIX_FADV_WILLNEED)


def locate(file: int, keys: range) -> Locations:
    """For each key, its page and the one above it. Rewriting a page does not move it."""
    pages, largest_keys = np.array([_ROOT], np.uint32), np.array([keys.stop])
    above = np.full(len(keys), _ROOT, np.uint32)
    for _ in range(_DEEPEST):
        if _read(file, int(pages[0]))[0] != _INTERIOR:  # all leaves are equally deep
            break
        above = pages[_holding(largest_keys, keys)]
        read_ahead(file, pages)
        level = b"".join([_read(file, page) for page in pages.tolist()])
        numbers, largest_keys = _children(np.frombuffer(level, np.uint8), largest_keys)
        needed = np.flatnonzero(np.bincount(_holding(largest_keys, keys)))
        pages, largest_keys = (numbers[needed] - 1).astype(np.uint32), largest_keys[needed]
    return np.column_stack((pages[_holding(largest_keys, keys)], above))


def _read(file: int, page: int) -> bytes:
    data = os.pread(file, SQLITE_PAGE_BYTES, page * SQLITE_PAGE_BYTES)
    return data.ljust(SQLITE_PAGE_BYTES, b"\0")  # a wrong number may lie past the end


def _holding(largest_keys: Ints, keys: range) -> Ints:
    return np.searchsorted(largest_keys[:-1], np.arange(keys.start, keys.stop))
