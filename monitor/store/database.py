"""The state directory: one SQLite file of checksummed pages, and the lock on it."""

import fcntl
import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from crc32c import crc32c

from monitor.errors import MonitorError
from monitor.store.readahead import SQLITE_PAGE_BYTES, read_ahead

FORMAT_VERSION = 1
FILE_NAME = "state.db"
PAGE_BYTES = 4032  # with its key and checksum, fills one page of SQLite's
_APPLICATION_ID = int.from_bytes(b"mmon")
_SCHEMA = f"""
    PRAGMA page_size = {SQLITE_PAGE_BYTES};
    PRAGMA application_id = {_APPLICATION_ID};
    PRAGMA user_version = {FORMAT_VERSION};
    CREATE TABLE pages (key INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, data BLOB NOT NULL);
    PRAGMA journal_mode = WAL;
"""
_FEW_PAGES = 3
_KEPT_LOG_BYTES = 256 << 20

Data = bytes | memoryview


class CannotWrite(Exception):
    """Nothing of the transaction was written. It may be tried again."""


class DamagedState(MonitorError):
    def __init__(self, folder: Path, cause: object) -> None:
        super().__init__(
            f"The state in {folder} is damaged ({cause}), and is left as it is. Restore the folder "
            "from a backup or a replica, or move it away to start again from what Kafka still has."
        )


def _checksum(key: int, data: Data) -> int:
    return crc32c(data, (key ^ key >> 32) & 0xFFFFFFFF)  # a page under another key is wrong too


class Database:
    """Opens read-only, so that state which turns out to be unusable is not touched."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._file = folder / FILE_NAME
        self._log = folder / f"{FILE_NAME}-wal"
        self._flusher = ThreadPoolExecutor(1, "flush")
        self._flushed = self._flusher.submit(lambda: None)
        self._opened = ExitStack()
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock = os.open(folder, os.O_RDONLY)
        except OSError as error:
            raise self._unusable(error.strerror) from None
        self._opened.callback(os.close, self._lock)
        try:
            self._open()
        except BaseException:
            self.close()
            raise

    def _open(self) -> None:
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if not self._file.exists():
                self._create()
            # Closed after the connections, because closing it drops SQLite's locks on the file.
            self._hints = os.open(self._file, os.O_RDONLY)
            self._opened.callback(os.close, self._hints)
            # Even a read-only connection would leave the files of a write-ahead log behind.
            self._sql = self._connect("mode=ro" if self._log.exists() else "immutable=1")
        except BlockingIOError:
            raise MonitorError(
                f"Another model-monitor is using {self.folder}. Stop it, or give each its own "
                "`state_dir`."
            ) from None
        except (OSError, sqlite3.OperationalError) as error:
            raise self._unusable(error) from None
        with self._reading():
            (application,) = self._sql.execute("PRAGMA application_id").fetchone()
            (version,) = self._sql.execute("PRAGMA user_version").fetchone()
        if application != _APPLICATION_ID:
            raise DamagedState(self.folder, f"{FILE_NAME} is empty or another program's")
        if version != FORMAT_VERSION:
            raise MonitorError(
                f"The state in {self.folder} has format {version}, and this release reads format "
                f"{FORMAT_VERSION}. It is left as it is. Run the newer release that wrote it, or "
                "restore a backup from before the upgrade."
            )

    def _create(self) -> None:
        if self._log.exists():
            raise DamagedState(self.folder, f"{FILE_NAME} is missing")
        # Renamed when complete, so that an empty file is always damage and never a new start.
        for leftover in self.folder.glob("new.db*"):
            leftover.unlink()
        with closing(sqlite3.connect(self.folder / "new.db")) as sql:
            sql.executescript(_SCHEMA)
        (self.folder / "new.db").rename(self._file)

    def _connect(self, mode: str) -> sqlite3.Connection:
        uri = f"{self._file.absolute().as_uri()}?{mode}"
        sql = sqlite3.connect(uri, uri=True, isolation_level=None, check_same_thread=False)
        return self._opened.enter_context(closing(sql))

    def _unusable(self, cause: object) -> MonitorError:
        return MonitorError(
            f"Cannot keep state in {self.folder}: {cause}. Set `state_dir` to a folder that this "
            "user can write, on a disk with room."
        )

    def allow_writing(self) -> None:
        self._sql.close()
        try:
            if not os.access(self._file, os.W_OK):
                raise self._unusable(f"{FILE_NAME} is read-only")
            self._sql, self._flush_sql = self._connect("mode=rw"), self._connect("mode=rw")
            # A power cut may undo the last commits, whose events are then read from Kafka again.
            self._sql.executescript(f"""
                PRAGMA synchronous = NORMAL;
                PRAGMA secure_delete = OFF;
                PRAGMA wal_autocheckpoint = 0;
                PRAGMA journal_size_limit = {_KEPT_LOG_BYTES};
            """)
        except sqlite3.OperationalError as error:
            raise self._unusable(error) from None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self._flushed.result()  # a log that is flushed whole is reused, and so stays small
        try:
            self._sql.execute("BEGIN IMMEDIATE")
            yield
            self._sql.execute("COMMIT")
        except sqlite3.OperationalError as error:
            raise CannotWrite(str(error)) from None
        except sqlite3.DatabaseError as error:
            raise DamagedState(self.folder, error) from None
        finally:
            if self._sql.in_transaction:
                self._sql.execute("ROLLBACK")
            self._flushed = self._flusher.submit(self._flush)

    def _flush(self) -> None:
        """Sync the log and copy it to the file, while ingest goes on."""
        with suppress(sqlite3.Error):  # the log keeps it all, and the next commit meets the cause
            self._flush_sql.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()

    def put(self, pages: Iterable[tuple[int, Data]]) -> None:
        self._sql.executemany(
            "INSERT INTO pages VALUES (?, ?, ?) ON CONFLICT (key) "
            "DO UPDATE SET checksum = excluded.checksum, data = excluded.data",
            ((key, _checksum(key, data), data) for key, data in pages),
        )

    def delete(self, keys: range) -> None:
        if keys:
            self._sql.execute("DELETE FROM pages WHERE key >= ? AND key < ?", (keys[0], keys.stop))

    def get(self, keys: Sequence[int]) -> Iterator[bytes]:
        """These pages, whose keys must ascend. Each must exist."""
        query, arguments = "key IN (SELECT value FROM json_each(?))", [str(keys)]
        if isinstance(keys, range):
            query, arguments = "key >= ? AND key < ?", [str(keys.start), str(keys.stop)]
        count = 0
        with self._reading():
            sql = f"SELECT key, checksum, data FROM pages WHERE {query} ORDER BY key"
            for key, checksum, data in self._sql.execute(sql, arguments):
                if not isinstance(data, bytes) or checksum != _checksum(key, data):
                    raise DamagedState(self.folder, f"page {key:#x} fails its checksum")
                count += 1
                yield data
        if count != len(keys):
            raise DamagedState(self.folder, f"pages from {keys[0]:#x} on are missing")

    def get_scattered(self, keys: Sequence[int]) -> Iterator[bytes]:
        """As `get`, for pages from all over the file."""
        if len(keys) > _FEW_PAGES:
            with suppress(OSError):  # SQLite will meet the cause too, and name it
                read_ahead(self._hints, keys)
        return self.get(keys)

    def is_empty(self) -> bool:
        with self._reading():
            return self._sql.execute("SELECT 1 FROM pages LIMIT 1").fetchone() is None

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise DamagedState(self.folder, error) from None

    def size_bytes(self) -> int:
        return sum(file.stat().st_size for file in (self._file, self._log) if file.exists())

    def free_bytes(self) -> int:
        disk = os.fstatvfs(self._lock)
        return disk.f_bavail * disk.f_frsize

    def close(self) -> None:
        self._flusher.shutdown()
        self._opened.close()
