"""A local cache of what was worked out from the store, so that only what changed is redone.

`per_session` caches a value for each session, and `one` a value that rests on many. `load` and
`save` are for a value that its owner adds to. Each value is saved with a stamp, which is a hash of
its inputs and of this code, and is used only under the same stamp. So the file may be deleted at
any time, and one that cannot be used counts as empty.
"""

import os
import pickle
import sqlite3
import sys
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar
from zlib import crc32

import amnesia
from amnesia.core.errors import AmnesiaError
from amnesia.core.files import local
from amnesia.core.timeline import DAY, digest
from amnesia.store import history, parallel
from amnesia.store.database import LISTED, DamagedStoreError, Store, connect, json_list
from amnesia.store.history import StoredSession

Value = TypeVar("Value")

_FOLDER = "cache"
_SLOTS = 16
"""How many values of one stage `one` keeps at most."""
_MAX_LOOKED_UP = 2000
"""The most sessions whose revisions are looked up one by one. Beyond it, reading all is faster."""
_TABLE = """
    CREATE TABLE IF NOT EXISTS derived (
        stage TEXT, key INTEGER, stamp INTEGER, checksum INTEGER, value BLOB, UNIQUE (stage, key)
    )
"""


def per_session(
    store: Store,
    stage: str,
    sessions: Collection[StoredSession],
    work: Callable[[Store, StoredSession], Value],
) -> dict[int, Value]:
    """Map each session's number to its value, calling `work` for those that have changed.

    `work` may run in another process, so it must be a function of a module. A week's sessions are
    kept together, since loading a value costs far more than its size.
    """
    idle_limit = store.settings.idle_limit  # the one setting that `work` may depend on
    with store.snapshot():
        stamps = _stamps(store, sessions)
        stored = [session for session in sessions if session.number in stamps]
        weeks = defaultdict(dict, _load(store, stage, idle_limit, set(map(_week, stored))))
        found, missing = {}, []
        for session in stored:
            stamp, value = weeks[_week(session)].get(session.number, (None, None))
            if stamp == stamps[session.number]:
                found[session.number] = value
            else:
                missing.append(session)
        try:
            for fresh in parallel.in_batches(store, missing, partial(_for_each, work)):
                found |= fresh
        finally:  # what was done before a Ctrl-C is not done again
            done = [session for session in missing if session.number in found]
            for session in done:
                number = session.number
                weeks[_week(session)][number] = stamps[number], found[number]
            _save(store, stage, idle_limit, {week: weeks[week] for week in map(_week, done)})
        return found


def one(store: Store, stage: str, stamp: int, work: Callable[[], Value]) -> Value:
    """Return the value cached under a stamp, or else call `work`. A few are kept for each stage."""
    slot = stamp % _SLOTS
    found: dict[int, Value] = _load(store, stage, stamp, [slot])
    if not found:
        found[slot] = work()
        _save(store, stage, stamp, found)
    return found[slot]


def stamp_of(store: Store, sessions: Collection[StoredSession]) -> int:
    """Return a stamp that changes when any of these sessions does."""
    return digest(sum(_stamps(store, sessions).values()))


def load(store: Store, stage: str, stamp: int) -> Any:  # noqa: ANN401 - each stage has its own type
    """Return the value that `save` was last given for a stage, or None if its stamp differs."""
    return _load(store, stage, stamp, [0]).get(0)


def save(store: Store, stage: str, stamp: int, value: object) -> None:
    """Cache a value. Call it in the snapshot that its text came from: an erasure waits for that."""
    _save(store, stage, stamp, {0: value})


def delete_all(home: Path) -> bool:
    """Delete the cache. False if another process has it open, as Windows then refuses."""
    try:
        for file in local(home, _FOLDER).glob("*"):
            file.unlink(missing_ok=True)
    except PermissionError:
        return False
    return True


def _week(session: StoredSession) -> int:
    return session.started_at // (7 * DAY)


def _stamps(store: Store, sessions: Collection[StoredSession]) -> dict[int, int]:
    """Stamp each session that is still stored with its revision and its project."""
    revisions = history.revisions(store, sessions if len(sessions) < _MAX_LOOKED_UP else None)
    return {
        session.number: revisions[session.number] ^ (session.project_key or 0)
        for session in sessions
        if session.number in revisions
    }


def _for_each(
    work: Callable[[Store, StoredSession], Value], store: Store, sessions: list[StoredSession]
) -> dict[int, Value]:
    return {session.number: work(store, session) for session in sessions}


def _load(store: Store, stage: str, stamp: int, keys: Collection[int]) -> dict[int, Any]:
    if keys and _path(store.home).exists():
        with _unless_unusable(store.home), _opened(store.home) as db:
            rows = db.execute(
                "SELECT key, checksum, value FROM derived"  # noqa: S608
                f" WHERE stage = ? AND stamp = ? AND key IN {LISTED}",
                (stage, stamp ^ _version(), json_list(keys)),
            )
            return {
                key: pickle.loads(value)  # noqa: S301 - our own private file, and checked
                for key, checksum, value in rows
                if crc32(value) == checksum
            }
    return {}


def _save(store: Store, stage: str, stamp: int, values: Mapping[int, object]) -> None:
    if not values:
        return
    packed = {key: pickle.dumps(value) for key, value in values.items()}
    rows = [(stage, key, stamp ^ _version(), crc32(data), data) for key, data in packed.items()]
    with _unless_unusable(store.home), _opened(store.home) as db, db:
        db.execute("BEGIN IMMEDIATE")
        db.executemany("INSERT OR REPLACE INTO derived VALUES (?, ?, ?, ?, ?)", rows)


def _path(home: Path) -> Path:
    return local(home, _FOLDER, "derived.db")


@contextmanager
def _opened(home: Path) -> Iterator[sqlite3.Connection]:
    with connect(_path(home)) as db:
        db.execute("PRAGMA synchronous = OFF")
        db.execute("PRAGMA cache_size = -2048")
        db.execute(_TABLE)
        yield db


@contextmanager
def _unless_unusable(home: Path) -> Iterator[None]:
    with suppress(AmnesiaError, OSError):
        try:
            yield
        except (DamagedStoreError, sqlite3.Error, TypeError):  # damage can change a column's type
            delete_all(home)


@cache
def _version() -> int:
    """Fingerprint the installed code, so that no change to a rule can meet an older result."""
    files = (
        (name, status.st_size, status.st_mtime_ns)
        for folder, _, names in os.walk(amnesia.__path__[0])
        for name in names
        if name.endswith((".py", ".json")) and (status := os.stat(f"{folder}/{name}"))  # noqa: PTH116 - twice as fast
    )
    return digest(amnesia.__version__, sys.version, *sorted(files))
