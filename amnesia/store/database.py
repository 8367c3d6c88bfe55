"""The connection, transactions, and plain words for what SQLite can run into."""

import errno
import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import orjson

from amnesia.core.errors import AmnesiaError, DiskError, StoreBusyError
from amnesia.core.files import PRIVATE, make_private_folder
from amnesia.core.language import folded
from amnesia.core.settings import Settings
from amnesia.store import read_only, schema
from amnesia.store.words import searchable, spaced

FILE_NAME = "amnesia.db"
LISTED = "(SELECT value FROM json_each(?))"
"""SQL for the values of a `json_list` parameter."""
WAIT_SECONDS = 20.0
_SHORT_WAIT_SECONDS = 1.5

Parameters = Sequence[object] | Mapping[str, object]
Row = dict[str, Any]

_CHECK_ACCESS = "Check that you may write to it and its folder, or set AMNESIA_HOME."
_FREE_SPACE = "Free some disk space and run this again."
_OS_HINTS = dict.fromkeys((errno.ENOSPC, errno.EDQUOT, errno.EFBIG), _FREE_SPACE) | dict.fromkeys(
    (errno.EROFS, errno.EACCES, errno.EPERM), _CHECK_ACCESS
)
_HINTS = {
    sqlite3.SQLITE_FULL: _FREE_SPACE,
    sqlite3.SQLITE_IOERR: "Check the disk and its free space. The store needs a local disk.",
    sqlite3.SQLITE_CANTOPEN: _CHECK_ACCESS,
    sqlite3.SQLITE_READONLY: _CHECK_ACCESS,
    sqlite3.SQLITE_PERM: _CHECK_ACCESS,
}


class DamagedStoreError(AmnesiaError):
    """A database's file is damaged."""

    @classmethod
    def of(cls, path: Path) -> "DamagedStoreError":
        return cls(
            f"{path} is damaged. Keep the file, and run `amnesia doctor --restore`: it sets the "
            "file aside and rebuilds it from the newest backup."
        )


class OlderStoreError(AmnesiaError):
    """The store must be upgraded, which a reader cannot do."""


@dataclass(frozen=True, slots=True)
class Store:
    home: Path
    settings: Settings
    connection: sqlite3.Connection
    before_commit: list[Callable[["Store"], None]] = field(default_factory=list, compare=False)
    """What is called at the end of each transaction that wrote, while it still holds the lock."""
    unwritable: DiskError | None = None
    """Why the store could be opened only for reading."""
    changed_beliefs: set[int] = field(default_factory=set, compare=False)
    """The keys of the beliefs that have changed, and are yet to be compared with the others."""

    @property
    def path(self) -> Path:
        return self.home / FILE_NAME

    def execute(self, sql: str, parameters: Parameters = ()) -> sqlite3.Cursor:
        return self.connection.execute(sql, parameters)

    def execute_many(self, sql: str, rows: Iterable[Parameters]) -> int:
        """Run a statement for each row, and return how many rows changed."""
        return self.connection.executemany(sql, rows).rowcount

    def column(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        return [value for (value,) in self.execute(sql, parameters)]

    def rows(self, sql: str, parameters: Parameters = ()) -> list[Row]:
        """Run a query, and return each row by the names of its columns."""
        cursor = self.execute(sql, parameters)
        names = [name for name, *_ in cursor.description]
        return [dict(zip(names, row, strict=True)) for row in cursor]

    def columns(
        self, names: Sequence[str], rest: str, parameters: Parameters = ()
    ) -> list[list[Any]]:
        """Run `SELECT names rest`, and return a list for each column.

        They come as JSON, which for many rows is three times as fast as a row at a time.
        """
        chosen = ", ".join(f"{name} AS c{place}" for place, name in enumerate(names))
        arrays = ", ".join(f"json_group_array(c{place})" for place in range(len(names)))
        query = f"SELECT {arrays} FROM (SELECT {chosen} {rest})"  # noqa: S608
        return list(map(orjson.loads, self.execute(query, parameters).fetchone()))

    def insert(self, table: str, row: Mapping[str, object], on_conflict: str = "ABORT") -> bool:
        """Insert a row by the names of its columns. Return False if it was ignored."""
        into = f"INTO {table} ({', '.join(row)}) VALUES (:{', :'.join(row)})"
        return bool(self.execute(f"INSERT OR {on_conflict} {into}", row).rowcount)

    def require_writable(self) -> None:
        if self.unwritable:
            raise self.unwritable

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Run a transaction that holds the write lock from its start. Readers carry on."""
        self.require_writable()
        with explained(self.path), self.connection:
            self.execute("BEGIN IMMEDIATE")
            before = self.connection.total_changes
            yield
            for listener in self.before_commit if self.connection.total_changes > before else ():
                listener(self)

    @contextmanager
    def supposing(self) -> Iterator[None]:
        """Run queries on a change that is then taken back."""
        self.require_writable()
        with explained(self.path):
            self.execute("BEGIN IMMEDIATE")
            try:
                yield
            finally:
                self.connection.rollback()

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Let several queries see the same state, whatever is written meanwhile."""
        self.execute("SAVEPOINT snapshot")
        try:
            yield
        finally:
            if self.connection.in_transaction:
                self.execute("RELEASE snapshot")

    @contextmanager
    def no_wait(self, seconds: float | None = None) -> Iterator[None]:
        """Wait only briefly for the write lock, for work that can be left out.

        What the lock or the disk keeps from being written raises a `CannotWriteError`.
        """
        seconds = min(_SHORT_WAIT_SECONDS, WAIT_SECONDS) if seconds is None else seconds
        self.execute(f"PRAGMA busy_timeout = {seconds * 1000:.0f}")
        try:
            with disk_explained(self.path):
                yield
        finally:
            self.execute(f"PRAGMA busy_timeout = {WAIT_SECONDS * 1000:.0f}")

    def recorded(self, name: str) -> str:
        return next(iter(self.column("SELECT value FROM meta WHERE name = ?", (name,))), "")

    def recorded_names(self, prefix: str) -> list[str]:
        return self.column("SELECT name FROM meta WHERE instr(name, ?) = 1", (prefix,))

    def record(self, name: str, value: str) -> None:
        self.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (name, value))


@contextmanager
def open_as_it_is(home: Path, settings: Settings) -> Iterator[Store]:
    with connect_or_read(home / FILE_NAME) as (connection, unwritable):
        _define_functions(connection)
        yield Store(home, settings, connection, unwritable=unwritable)


@contextmanager
def upgraded_in_memory(store: Store, reason: DiskError) -> Iterator[Store]:
    """Open an upgraded copy to read from, when the disk does not allow the upgrade itself."""
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
        store.connection.backup(db)
        _define_functions(db)
        db.execute("PRAGMA temp_store = MEMORY")
        db.execute("PRAGMA trusted_schema = ON")
        while schema.version(db, store.path) < len(schema.MIGRATIONS):
            schema.apply_next(db, store.path)
        db.execute("PRAGMA query_only = ON")  # a write here would be lost in silence
        yield Store(store.home, store.settings, db, unwritable=reason)


def _define_functions(connection: sqlite3.Connection) -> None:
    for function in (searchable, spaced, folded):
        connection.create_function(function.__name__, 1, function, deterministic=True)


def migrate(store: Store) -> None:
    """Upgrade the store in one transaction, so that it is only ever in a released format."""
    use_write_ahead_log(store.connection)
    with store.writing():
        while schema.version(store.connection, store.path) < len(schema.MIGRATIONS):
            schema.apply_next(store.connection, store.path)


@contextmanager
def open_for_reading(home: Path, settings: Settings) -> Iterator[Store]:
    """Open the store read-only, with no long wait. A missing store reads as an empty one."""
    path = home / FILE_NAME
    with explained(path), ExitStack() as stack:

        def opened(address: str) -> sqlite3.Connection:
            db = sqlite3.connect(
                address, 0.1, isolation_level=None, uri=True, check_same_thread=False
            )
            return stack.enter_context(closing(db))

        db = opened(f"{path.as_uri()}?mode=ro") if path.exists() else None
        try:
            with explained(path):
                is_made = db and schema.version(db, path)  # another process may be creating it
        except DiskError:
            db = stack.enter_context(read_only.connect(path))
            is_made = schema.version(db, path)
        if db is None or not is_made:
            db = opened(":memory:")
            _define_functions(db)  # migrations call them
            while schema.version(db, path) < len(schema.MIGRATIONS):
                schema.apply_next(db, path)
        if schema.version(db, path) < len(schema.MIGRATIONS):
            raise OlderStoreError("the store is not yet upgraded. `amnesia run` does that.")
        yield Store(home, settings, db)


@contextmanager
def connect(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        make_private_folder(path.parent)
        if not path.exists():
            path.touch(mode=PRIVATE)
    except OSError as error:
        reason = "a file is in the way" if isinstance(error, FileExistsError) else error.strerror
        raise AmnesiaError(
            f"Cannot create {path}: {reason}. Set AMNESIA_HOME to a folder that you may write to."
        ) from error
    with explained(path), closing(sqlite3.connect(path, WAIT_SECONDS, isolation_level=None)) as db:
        # A power cut can then lose the last commits but never part of one, and they are read again.
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA wal_autocheckpoint = 8192")
        db.execute("PRAGMA secure_delete = FAST")
        db.execute("PRAGMA cache_size = -32768")
        db.execute("PRAGMA trusted_schema = ON")  # the index's triggers call `searchable`
        yield db


@contextmanager
def connect_or_read(path: Path) -> Iterator[tuple[sqlite3.Connection, DiskError | None]]:
    """Connect or, if the disk does not allow that, open the file only to read and give why."""
    with explained(path), ExitStack() as stack:
        try:
            db, unwritable = stack.enter_context(connect(path)), None
        except DiskError as error:
            db, unwritable = stack.enter_context(read_only.connect(path)), error
        if not os.access(path, os.W_OK):  # SQLite may have opened it read-only, without a word
            unwritable = DiskError(f"Cannot use {path}: it is read-only. {_CHECK_ACCESS}")
        yield db, unwritable


def json_list(values: Iterable[object]) -> str:
    """Pack any number of values into one parameter, for `json_each`."""
    return orjson.dumps(list(values)).decode()


def scrub(connection: sqlite3.Connection) -> bool:
    """Rewrite the file and empty its log. False if another process still reads the old pages."""
    connection.execute("VACUUM")
    (busy, *_) = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    return not busy


def use_write_ahead_log(connection: sqlite3.Connection) -> None:
    """Switch to WAL mode. It retries, as SQLite does not wait when two processes do so at once."""
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
        except sqlite3.OperationalError as error:
            if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
        else:
            return


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn the failures that come from the machine, not from a bug, into advice."""
    try:
        yield
    except sqlite3.Error as error:
        if _code(error) == sqlite3.SQLITE_BUSY:
            raise StoreBusyError(
                f"Another process has been writing to {path} for over {WAIT_SECONDS:.0f} seconds. "
                "Let it finish, or end it, and run this again."
            ) from error
        if "no such module: fts5" in str(error):
            raise AmnesiaError(
                "This Python's SQLite lacks full-text search (FTS5). Use a Python from python.org, "
                "uv or your system's packages."
            ) from error
        is_garbled = str(error).startswith("Could not decode")
        if is_garbled or _code(error) in {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}:
            raise DamagedStoreError.of(path) from error
        if getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_IOERR_SHMSIZE:
            raise DiskError(f"Cannot use {path}: its disk is full. {_FREE_SPACE}") from error
        if hint := _HINTS.get(_code(error)):
            raise DiskError(f"Cannot use {path}: {error}. {hint}") from error
        raise


@contextmanager
def disk_explained(path: Path) -> Iterator[None]:
    """Like `explained`, for work that also writes the files beside the store."""
    try:
        with explained(path):
            yield
    except OSError as error:
        if hint := _OS_HINTS.get(error.errno or 0):
            file = error.filename or path.parent
            raise DiskError(f"Cannot use {file}: {error.strerror}. {hint}") from error
        raise


def _code(error: sqlite3.Error) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF
