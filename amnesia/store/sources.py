"""How far each transcript has been read, and what was wrong with it."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import orjson

from amnesia.core.timeline import Problem
from amnesia.store.columns import from_row, to_row
from amnesia.store.database import LISTED, Store, json_list

_MAX_PROBLEMS = 20
_MAX_UNKNOWN_TYPES = 50


class Stamp(NamedTuple):
    """The state of a transcript at its last read, which tells whether it must be read again."""

    revision: int = 0
    """The count of saves, so that of two runs that read the same lines only one saves them."""
    parser_version: int = 0
    """A hash of the adapter's version and the settings that decide what is read."""
    signature: int = 0
    """A hash of the files' sizes and times; 0 while part of them is unread."""
    size: int = 0


class Position(NamedTuple):
    """A bookmark with its folder replaced by that folder's key."""

    offset: int
    line: int
    checksum: int
    state: bytes
    folder: int | None


@dataclass(frozen=True, slots=True)
class Findings:
    waiting: bool = False
    promptless: bool = False
    problem_count: int = 0
    problems: list[Problem] = field(default_factory=list)
    """The first few of `problem_count`."""
    unknown: Counter[str] = field(default_factory=Counter)

    def after(self, earlier: "Findings") -> "Findings":
        return Findings(
            self.waiting,
            self.promptless,
            earlier.problem_count + self.problem_count,
            earlier.problems + self.problems,
            earlier.unknown + self.unknown,
        )


def stamps(store: Store, among: Collection[int] | None = None) -> dict[int, Stamp]:
    names = ("key", "revision", "recipe", "signature", "size")
    if among is None:
        keys, *fields = store.columns(names, "FROM sources")
    else:
        rest = f"FROM sources WHERE key IN {LISTED}"
        keys, *fields = store.columns(names, rest, [json_list(among)])
    return dict(zip(keys, map(Stamp._make, zip(*fields, strict=True)), strict=True))


def stamp(store: Store, key: int) -> Stamp:
    rows = store.rows("SELECT revision, recipe, signature, size FROM sources WHERE key = ?", (key,))
    return from_row(Stamp, rows[0]) if rows else Stamp()


def position(store: Store, key: int) -> Position | None:
    rows = store.rows("SELECT * FROM sources WHERE key = ? AND offset IS NOT NULL", (key,))
    return from_row(Position, rows[0]) if rows else None


def findings(store: Store, key: int) -> Findings | None:
    """Return what was wrong with a source, or None if it was never read."""
    return next(map(_findings, store.rows("SELECT * FROM sources WHERE key = ?", (key,))), None)


def troubled(store: Store) -> dict[int, Findings]:
    """Return the findings of every source that has any."""
    rows = store.rows(
        "SELECT * FROM sources WHERE waiting OR promptless OR problem_count OR unknown != '{}'"
    )
    return {row["key"]: _findings(row) for row in rows}


def _findings(row: dict[str, Any]) -> Findings:
    problems = [Problem(*problem) for problem in orjson.loads(row["problems"])]
    return from_row(Findings, row, problems=problems, unknown=Counter(orjson.loads(row["unknown"])))


def save(store: Store, key: int, new: Stamp, at: Position | None, found: Findings) -> None:
    row = {"key": key} | to_row(new) | to_row(found) | (to_row(at) if at else {})
    row["problems"] = json_list(map(tuple, found.problems[:_MAX_PROBLEMS]))
    row["unknown"] = orjson.dumps(dict(found.unknown.most_common(_MAX_UNKNOWN_TYPES))).decode()
    store.insert("sources", row, "REPLACE")


def read_again_for_folders(store: Store) -> None:
    """Have every source read from the top, if sessions have folders and that is not due already."""
    if store.column("SELECT 1 FROM sessions, sources WHERE sessions.folder AND recipe LIMIT 1"):
        store.execute("UPDATE sources SET recipe = 0")
