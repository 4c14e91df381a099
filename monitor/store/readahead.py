"""Asks the operating system for many of SQLite's pages at once, before SQLite reads them in turn.

From a cold disk that is about eight times faster. SQLite has no call for it, so the pages are found
here, through the interior pages of its documented file format. They are only hints: a wrong one,
from a page that is being rewritten, costs a little time and nothing else.
"""

import os
from collections.abc import Sequence

import numpy as np

from monitor.core.compiled import compiled
from monitor.core.rows import Ints
from monitor.decode.records import Bytes

SQLITE_PAGE_BYTES = 4096
_ROOT = 2  # of the first and only table
_INTERIOR = 5
_DEEPEST = 8


@compiled
def _number(page: Bytes, at: int, size: int) -> int:
    number = 0
    for byte in page[at : at + size]:
        number = number << 8 | int(byte)
    return number


@compiled
def _children(pages: Bytes, page_of_key: Ints, keys: Ints) -> Ints:
    """The page below each key's interior page. Slices keep every read within that page."""
    children = np.empty(len(keys), np.int64)
    for position, key in enumerate(keys):
        start = page_of_key[position] * SQLITE_PAGE_BYTES
        page = pages[start : start + SQLITE_PAGE_BYTES]
        child, low, high = _number(page, 8, 4), 0, _number(page, 3, 2)
        while low < high:
            middle = (low + high) // 2
            cell, largest_key = _number(page, 12 + 2 * middle, 2), 0
            for byte in page[cell + 4 : cell + 12]:
                largest_key = largest_key << 7 | int(byte) & 0x7F
                if byte < 0x80:
                    break
            if key <= largest_key:
                child, high = _number(page, cell, 4), middle
            else:
                low = middle + 1
        children[position] = max(child, 1)
    return children


def read_ahead(file: int, keys: Sequence[int]) -> Ints:
    """Start reading SQLite's pages that hold these keys. Gives their numbers."""
    wanted, pages = np.array(keys), np.full(len(keys), _ROOT)
    for _ in range(_DEEPEST):
        distinct, page_of_key = np.unique(pages, return_inverse=True)
        offsets = ((distinct - 1) * SQLITE_PAGE_BYTES).tolist()
        for offset in offsets if hasattr(os, "posix_fadvise") else ():
            os.posix_fadvise(file, offset, SQLITE_PAGE_BYTES, os.POSIX_FADV_WILLNEED)
        if os.pread(file, 1, offsets[0]) != bytes([_INTERIOR]):  # all leaves are equally deep
            break
        level = b"".join([os.pread(file, SQLITE_PAGE_BYTES, offset) for offset in offsets])
        pages = _children(np.frombuffer(level, np.uint8), page_of_key, wanted)
    return pages
