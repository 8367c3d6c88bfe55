"""Where this machine's projects lie. It is kept under `local/`, which never leaves the machine."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from amnesia.core.files import local
from amnesia.store.database import (
    LISTED,
    connect,
    connect_or_read,
    json_list,
    scrub,
    use_write_ahead_log,
)


class Folder(NamedTuple):
    path: str
    in_repository: bool
    """Whether a session there had a branch or a remote. This outlasts the folder."""


class Visit(NamedTuple):
    """When a session first entered a folder. `session` and `folder` are keys."""

    session: int
    folder: int
    at: int
    path: str
    """The folder's path, or empty if the folder was already excluded."""


def path(home: Path) -> Path:
    return local(home, "folders.db")


def load(home: Path) -> dict[int, Folder]:
    if not path(home).exists():
        return {}
    with connect_or_read(path(home)) as (connection, _):
        if not _has_table(connection, "folders"):
            return {}
        rows = connection.execute("SELECT key, path, in_repository FROM folders")
        return {key: Folder(os.fsdecode(name), bool(flag)) for key, name, flag in rows}


def visits(home: Path) -> list[Visit]:
    if not path(home).exists():
        return []
    with connect_or_read(path(home)) as (connection, _):
        if not _has_table(connection, "visits"):
            return []
        rows = connection.execute("SELECT session, folder, at, path FROM visits")
        return [Visit(session, key, at, os.fsdecode(name)) for session, key, at, name in rows]


def save(home: Path, folders: Mapping[int, Folder], visited: Iterable[Visit] = ()) -> None:
    with _opened(home) as connection, connection:
        connection.execute("BEGIN IMMEDIATE")
        connection.executemany(
            "INSERT INTO folders VALUES (?, ?, ?) ON CONFLICT (key) DO UPDATE"
            " SET in_repository = in_repository OR excluded.in_repository",
            [(key, os.fsencode(path), flag) for key, (path, flag) in folders.items()],
        )
        connection.executemany(
            "INSERT INTO visits VALUES (?, ?, ?, ?) ON CONFLICT (session, folder)"
            " DO UPDATE SET at = min(at, excluded.at), path = max(path, excluded.path)",
            [(session, key, at, os.fsencode(path)) for session, key, at, path in visited],
        )


def keep_only(home: Path, keys: Iterable[int], sessions: Iterable[int]) -> bool:
    """Delete all but these folders, and these sessions' visits.

    Return whether the others have left the file's bytes too.
    """
    with _opened(home) as connection:
        connection.execute(
            f"DELETE FROM visits WHERE session NOT IN {LISTED}",  # noqa: S608
            (json_list(sessions),),
        )
        connection.execute(
            f"DELETE FROM folders WHERE key NOT IN {LISTED}",  # noqa: S608
            (json_list(keys),),
        )
        return scrub(connection)


def _has_table(connection: sqlite3.Connection, name: str) -> bool:
    return bool(
        connection.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (name,)).fetchone()
    )


@contextmanager
def _opened(home: Path) -> Iterator[sqlite3.Connection]:
    with connect(path(home)) as connection:
        if not _has_table(connection, "visits"):
            use_write_ahead_log(connection)
            connection.execute(
                "CREATE TABLE IF NOT EXISTS folders"
                " (key INTEGER PRIMARY KEY, path BLOB NOT NULL, in_repository INTEGER NOT NULL)"
            )
            connection.execute(
                "CREATE TABLE IF NOT EXISTS visits (session INTEGER, folder INTEGER,"
                " at INTEGER NOT NULL, path BLOB NOT NULL, PRIMARY KEY (session, folder))"
            )
        yield connection
