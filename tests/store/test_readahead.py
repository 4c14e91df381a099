import os
import random
from contextlib import closing

from monitor.store.database import PAGE_BYTES, Database
from monitor.store.readahead import SQLITE_PAGE_BYTES, locate


def test_the_pages_read_ahead_are_those_that_hold_the_keys(tmp_path):
    keys = range(1 << 40, (1 << 40) + 3000)  # enough for two levels above the leaves
    shuffled = random.Random(1).sample(keys, len(keys))
    with closing(Database(tmp_path)) as database, database.transaction():
        database.put((key, b"<%d>" % key + bytes(PAGE_BYTES - 20)) for key in shuffled)
    with (tmp_path / "state.db").open("rb") as file:
        for key, (page, _) in zip(
            keys[700:], locate(file.fileno(), keys[700:]).tolist(), strict=True
        ):
            offset = page * SQLITE_PAGE_BYTES
            assert b"<%d>" % key in os.pread(file.fileno(), SQLITE_PAGE_BYTES, offset)


def test_nonsense_gives_only_wrong_hints(tmp_path):
    rng = random.Random(2)
    for _ in range(20):
        (tmp_path / "junk").write_bytes(bytes(rng.choices([0, 0, 0, 1, 5, 5, 255], k=40_000)))
        with (tmp_path / "junk").open("rb") as file:
            assert locate(file.fileno(), range(100)).shape == (100, 2)
