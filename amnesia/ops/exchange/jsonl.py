"""A whole store as versioned JSON Lines, out and in again."""

import codecs
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from time import monotonic, sleep
from typing import NamedTuple

import orjson

from amnesia.adapters.jsonl import decode
from amnesia.core.belief import CURRENT, MEASUREMENT, Belief
from amnesia.core.errors import AmnesiaError
from amnesia.core.files import atomic_write
from amnesia.memory import guards, state
from amnesia.ops.exchange import records, shapes
from amnesia.ops.exchange.merge import BadRecordError, Merge, checked
from amnesia.store import Store, beliefs, erasure, history, log, remote
from amnesia.store.backup import backup_policy

MAX_LINE_BYTES = 8 << 20
"""The longest line that is imported. An export splits a session into lines of about 600 kB."""

_HEADER = "amnesia-export"
_END = "end"
_HINT = "Nothing was imported. Export it again, with the same release if you can."
_RECORDS_AT_ONCE = 200
_BYTES_AT_ONCE = 256 << 10
_SECONDS_PER_COMMIT = 1.0
_SECONDS_BETWEEN_COMMITS = 0.12
"""The pause in which others may write. A waiting writer tries the lock every 0.1 s."""


def write_export(store: Store, path: Path) -> dict[str, int]:
    """Write a private export atomically. Return the counts of what it holds."""
    counts: Counter[str] = Counter()
    sessions = set()
    with store.snapshot(), atomic_write(path) as file:
        file.write(orjson.dumps({"record": _HEADER, "version": records.VERSION}) + b"\n")
        for record in records.everything(store):
            file.write(orjson.dumps(record) + b"\n")
            # As an import counts them: without the habits, which each store measures again.
            if record["record"] == "change" and record["author"] != MEASUREMENT:
                counts["changes"] += 1
            elif record["record"] == "session" and record["events"]:
                counts["events"] += len(record["events"])
                sessions.add(record["id"])
        file.write(orjson.dumps({"record": _END}) + b"\n")
    return {"sessions": len(sessions), "events": counts["events"], "changes": counts["changes"]}


def is_export(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return _HEADER.encode() in file.readline(200).replace(b"\0", b"")  # also as UTF-16


class ImportedExport(NamedTuple):
    added: dict[str, int]
    unset_guards: dict[Belief, list[str]]
    """The file's guards that this store lacks. A file may be anyone's, so the person decides."""


def read_export(store: Store, path: Path) -> ImportedExport:
    """Add what the store lacks, or nothing if the file is bad.

    The whole file is checked first. It then goes in by short transactions, so that others can
    write meanwhile. Importing it again completes an import that was interrupted.
    """
    guarding = [
        r for r, _ in _records(path) if isinstance(r, shapes.Change) and r.guards is not None
    ]
    merge = Merge(store, with_guards=False)
    known, batches = history.ids(store), _batches(path)
    batch = next(batches, None)
    while batch:
        with store.writing():
            deadline = monotonic() + _SECONDS_PER_COMMIT
            while batch:
                merge.take(batch)
                batch = next(batches, None)
                if monotonic() >= deadline:
                    break
            remote.mark_all_unsynced(store)
        if batch:
            sleep(_SECONDS_BETWEEN_COMMITS)
    erasure.finish(store)
    added = {name: merge.added[name] for name in ("events", "changes")}
    if any(merge.added.values()):
        backup_policy.after_importing(store)
    return ImportedExport(
        {"sessions": len(history.ids(store) - known), **added}, _unset_guards(store, guarding)
    )


def _unset_guards(store: Store, guarding: list[shapes.Change]) -> dict[Belief, list[str]]:
    """Find the guards that beliefs would have now, had these changes come with theirs."""
    given = {change.key: tuple((change.guards or "").splitlines()) for change in guarding}
    found = {}
    for belief in beliefs.with_keys(store, {change.belief for change in guarding}):
        changes = log.history(store, belief.key)
        whole = state.fold([c._replace(guards=given.get(c.key, c.guards)) for c in changes])
        wanted = whole.guards if whole and belief.status in CURRENT else ()
        if unset := [g for g in wanted if g not in belief.guards and guards.is_settable(g)]:
            found[belief] = unset
    return found


def _batches(path: Path) -> Iterator[list[shapes.Shape]]:
    batch: list[shapes.Shape] = []
    size = 0
    for record, length in _records(path):
        batch.append(record)
        if (size := size + length) >= _BYTES_AT_ONCE or len(batch) == _RECORDS_AT_ONCE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _records(path: Path) -> Iterator[tuple[shapes.Shape, int]]:
    """Yield each record, checked, with the length of its line."""
    is_whole = False
    for number, line in _lines(path):
        found, fault = decode(line)
        if fault:
            raise AmnesiaError(f"{path}: line {number} is {fault}. {_HINT}")
        for record in found:
            if is_whole := record.get("record") == _END:
                continue  # another export may have been joined to this one
            if record.get("record") != _HEADER:
                try:
                    yield checked(record), len(line)
                except BadRecordError as error:
                    raise AmnesiaError(f"{path}: line {number} {error}. {_HINT}") from None
            elif record.get("version") != records.VERSION:
                raise AmnesiaError(f"{path} is from a newer Amnesia. Upgrade, and import it again.")
    if not is_whole:
        raise AmnesiaError(f"{path} is cut short. {_HINT}")


def _lines(path: Path) -> Iterator[tuple[int, bytes]]:
    with path.open("rb") as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES + 1), b""), 1):
            if line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                raise AmnesiaError(f"{path} is UTF-16 text. Save it as UTF-8.")
            if len(line) > MAX_LINE_BYTES:
                limit = MAX_LINE_BYTES >> 20
                raise AmnesiaError(f"{path}: line {number} is longer than {limit} MiB. {_HINT}")
            yield number, line
