"""What each stage has worked out from the store, kept so that it redoes only what has changed.

A value is kept with a stamp of all that it came from, this code included, and is used only under
the same stamp. So the file may be deleted at any time, and one that cannot be used counts as empty.
"""

import os
import pickle
import sqlite3
import sys
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache, partial
from itertools import chain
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
_PER_COMMIT = 500
_SLOTS = 16
_FEW = 2000
"""More sessions are found sooner by reading them all."""
_WEEK = 7 * DAY
_TABLE = """
    CREATE TABLE IF NOT EXISTS derived (
        stage TEXT, key INTEGER, stamp INTEGER, checksum INTEGER, value BLOB, UNIQUE (stage, key)
    )
"""


def each(
    store: Store, stage: str, stamps: Mapping[int, int], work: Callable[[int], Value]
) -> dict[int, Value]:
    """Map each key to its value, calling `work` for those not kept under their stamp."""
    found = load(store, stage, stamps)
    missing = [key for key in stamps if key not in found]
    for start in range(0, len(missing), _PER_COMMIT):
        fresh = {key: work(key) for key in missing[start : start + _PER_COMMIT]}
        save(store, stage, stamps, fresh)
        found |= fresh
    return found


def per_session(
    store: Store,
    stage: str,
    sessions: Iterable[StoredSession],
    work: Callable[[Store, StoredSession], Value],
) -> dict[int, Value]:
    """Map each session's number to its value, calling `work` for those that have changed.

    `work` may run in another process, so it must be a function of a module. A week's sessions are
    kept together, since loading a value costs far more than its size.
    """
    with store.snapshot():
        chosen = {session.number: session for session in sessions}
        stamps = stamps_of(store, chosen.values())
        week_of = {number: chosen[number].started_at // _WEEK for number in stamps}
        weeks = dict.fromkeys(week_of.values(), store.settings.idle_limit)
        kept = defaultdict(dict, load(store, stage, weeks))
        found, missing = {}, []
        for number, week in week_of.items():
            stamp, value = kept[week].get(number, (None, None))
            if stamp == stamps[number]:
                found[number] = value
            else:
                missing.append(chosen[number])
        try:
            for fresh in parallel.in_batches(store, missing, partial(_for_each, work)):
                found |= fresh
        finally:  # what was done before a Ctrl-C is not done again
            done = [session.number for session in missing if session.number in found]
            for number in done:
                kept[week_of[number]][number] = stamps[number], found[number]
            save(store, stage, weeks, {week_of[number]: kept[week_of[number]] for number in done})
        return found


def per_group(
    store: Store,
    stage: str,
    groups: Iterable[Sequence[StoredSession]],
    work: Callable[[list[Sequence[StoredSession]]], Iterable[Value]],
) -> list[Value]:
    """Give each group of sessions a value. `work` is handed the groups that have changed."""
    with store.snapshot():
        by_first = {group[0].number: group for group in groups if group}
        own = stamps_of(store, list(chain.from_iterable(by_first.values())))
        stamps = {n: digest(sum(own.get(s.number, 0) for s in g)) for n, g in by_first.items()}
        found = load(store, stage, stamps)
        if changed := [first for first in by_first if first not in found]:
            fresh = dict(zip(changed, work([by_first[first] for first in changed]), strict=True))
            save(store, stage, stamps, fresh)
            found |= fresh
        return [found[first] for first in by_first]


def _for_each(
    work: Callable[[Store, StoredSession], Value], store: Store, sessions: list[StoredSession]
) -> dict[int, Value]:
    return {session.number: work(store, session) for session in sessions}


def stamps_of(store: Store, sessions: Collection[StoredSession]) -> dict[int, int]:
    """Stamp each session that is still stored with its revision and its project."""
    revisions = history.revisions(store, sessions if len(sessions) < _FEW else None)
    return {
        session.number: revisions[session.number] ^ (session.project.key if session.project else 0)
        for session in sessions
        if session.number in revisions
    }


def one(store: Store, stage: str, stamp: int, work: Callable[[], Value]) -> Value:
    """Return a value that rests on many sessions. A few are kept, as periods differ."""
    key = stamp % _SLOTS
    return each(store, stage, {key: stamp}, lambda _: work())[key]


def load(store: Store, stage: str, stamps: Mapping[int, int]) -> dict[int, Any]:
    """Return the values that are kept under these stamps."""
    if stamps and _path(store.home).exists():
        with _unless_unusable(store.home), _opened(store.home) as db:
            query = f"SELECT key, stamp, checksum, value FROM derived WHERE stage = ? AND key IN {LISTED}"  # noqa: E501, S608
            version = _version()
            return {
                key: pickle.loads(value)  # noqa: S301 - our own private file, and checked
                for key, stamp, checksum, value in db.execute(query, (stage, json_list(stamps)))
                if stamp == stamps[key] ^ version and crc32(value) == checksum
            }
    return {}


def save(store: Store, stage: str, stamps: Mapping[int, int], values: Mapping[int, object]) -> None:
    """Keep values. Call it in the snapshot that their text came from: an erasure waits for that."""
    if not values:
        return
    packed = {key: pickle.dumps(value) for key, value in values.items()}
    rows = [(stage, key, stamps[key] ^ _version(), crc32(v), v) for key, v in packed.items()]
    with _unless_unusable(store.home), _opened(store.home) as db, db:
        db.execute("BEGIN IMMEDIATE")
        db.executemany("INSERT OR REPLACE INTO derived VALUES (?, ?, ?, ?, ?)", rows)


def delete_all(home: Path) -> bool:
    """Delete all that is kept. False if another process has it open, as Windows then refuses."""
    try:
        for file in local(home, _FOLDER).glob("*"):
            file.unlink(missing_ok=True)
    except PermissionError:
        return False
    return True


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
