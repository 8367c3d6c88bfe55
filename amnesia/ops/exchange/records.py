"""A store's contents as plain records, which an export writes and a sync sends."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import orjson

from amnesia.core.belief import MEASUREMENT
from amnesia.ops.exchange import shapes
from amnesia.store import Store, beliefs, readings, rows
from amnesia.store.database import Row

VERSION = 1
Record = dict[str, Any]
"""A row, with a `record` key that says of which table."""

# Their order is part of a synced session's digest.
_SESSION_COLUMNS = [
    name
    for name in shapes.Session.model_fields
    if name not in {"record", "alias", "events", "retracted", "pinned"}
]
_MAX_BYTES = 600_000


def tombstones(store: Store) -> Iterator[Record]:
    return _tagged("tombstone", rows.of(store, "tombstones", "1 ORDER BY key"))


def projects(store: Store) -> Iterator[Record]:
    groups = rows.grouped(rows.of(store, "aliases", "1 ORDER BY key"), by="project")
    return ({"record": "project", "aliases": aliases} for aliases in groups.values())


def session(store: Store, row: Row) -> Iterator[Record]:
    """Yield a session as one record, or several if long. Each can be read without the others."""
    alias = next(iter(rows.of(store, "aliases", "key = ?", row["alias"])), None)
    head = {
        "record": "session",
        **{name: row[name] for name in _SESSION_COLUMNS},
        "alias": alias and {name: alias[name] for name in ("key", "rank", "name", "strong")},
    }
    events: list[Row] = []
    size = 0
    for event in rows.events(store, row["number"]):
        if (size := size + len(orjson.dumps(event))) > _MAX_BYTES:
            yield {**head, "events": events, "retracted": []}
            events, size = [], len(orjson.dumps(event))
        events.append(event)
    yield {**head, "events": events, "retracted": rows.retractions(store, row["number"])}


def changes(store: Store, *, with_counts: bool) -> Iterator[Record]:
    """Yield the log of changes to beliefs.

    Each store measures for itself, so measured changes are left out unless `with_counts` is set or
    the person overruled the belief.
    """
    evidence = rows.grouped(rows.of(store, "evidence"), by="change")
    overruled = {belief.key for belief in beliefs.overruled(store)}
    for row in rows.of(store, "changes", "1 ORDER BY clock, key"):
        if with_counts or row["author"] != MEASUREMENT or row["belief"] in overruled:
            given = {name: value for name, value in row.items() if value is not None}
            yield {"record": "change", **given, "evidence": evidence.get(row["key"], [])}


def distilled(store: Store) -> Iterator[Record]:
    """Yield how far each session was read, and then what a model said of each stretch."""
    for row in rows.of(store, "distilled", "until ORDER BY session"):
        yield {"record": "distilled", "session": row["session"], "until": row["until"]}
    for reading in map(asdict, readings.everything(store)):
        place = {name: reading.pop(name) for name in ("session", "until")}
        yield {"record": "distilled", **place, "reading": reading}


def everything(store: Store) -> Iterator[Record]:
    yield from tombstones(store)
    yield from projects(store)
    for row in rows.sessions(store):
        for record in session(store, row):
            yield record | {"pinned": row["pinned"]}
    yield from changes(store, with_counts=True)
    yield from distilled(store)
    yield from _tagged("served", rows.of(store, "served"))
    yield from _tagged("refusal", rows.of(store, "refusals"))
    yield from _tagged("checkpoint", rows.of(store, "checkpoints"))


def _tagged(kind: str, found: list[Row]) -> Iterator[Record]:
    return ({"record": kind, **row} for row in found)
