"""Runs cases until one fails. Each depends on its seed alone, and so can be repeated."""

import argparse
import faulthandler
import logging
import os
import resource
import sys
import time
import warnings
from collections import Counter
from random import Random

from tests.support.paths import CACHE

HANG_SECONDS = 120  # the first cases compile
# A claimed length that is believed then fails at once, instead of being lent memory never touched.
MEMORY_LIMIT_BYTES = 1 << 30


def _check_every_read() -> None:
    """Must come before Numba is imported, whose cache does not tell checked code from unchecked."""
    os.environ["NUMBA_BOUNDSCHECK"] = "1"
    os.environ["NUMBA_CACHE_DIR"] = str(CACHE / "numba-boundscheck")
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # each thread's buffer counts against the limit
    import numba
    import numpy as np

    from monitor.core import compiled

    @numba.njit
    def checked_read_word(data, position):
        if not 0 <= position <= len(data) - 8:
            raise IndexError("read_word is out of bounds")
        return unchecked_read_word(data, position)

    unchecked_read_word, compiled.read_word = compiled.read_word, checked_read_word
    from monitor.decode.hashing import hash_spans

    for length in (3, 8):  # by index, and by `read_word`
        try:
            hash_spans(np.zeros(length - 1, np.uint8), *np.array([[0], [length], [0]]))
        except IndexError:
            continue
        sys.exit(f"Reads are not checked. Delete {os.environ['NUMBA_CACHE_DIR']}.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="of the first case")
    parser.add_argument("--cases", type=int, default=200_000)
    arguments = parser.parse_args()
    _check_every_read()
    from tests.fuzz import fetches, values

    logging.disable()
    warnings.simplefilter("error", RuntimeWarning)  # NumPy's overflows and invalid casts
    faulthandler.enable()
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT_BYTES, MEMORY_LIMIT_BYTES))
    tally: Counter[str] = Counter()
    began = time.monotonic()
    for seed in range(arguments.seed, arguments.seed + arguments.cases):
        if seed % 1000 == 0:
            print(f"seed {seed}", file=sys.stderr)  # a crash has no chance to name its own
        faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
        try:
            (fetches if seed % 3 else values).run_case(Random(seed), tally)
        except BaseException as error:
            error.add_note(f"Repeat it with --seed {seed} --cases 1")
            raise
    for name, count in sorted(tally.items()):
        print(f"{count:>12,} {name}")
    print(f"{arguments.cases:,} cases passed in {time.monotonic() - began:.0f} s")


main()
