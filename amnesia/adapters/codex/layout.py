"""Where Codex keeps rollouts and their names, and what one rollout needs to know of the others."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from amnesia.adapters.contract import CompressionError, OnError, Reading, Source
from amnesia.adapters.fields import Record, mapping, moment, records, string
from amnesia.adapters.files import COMPRESSED, ignore, is_file, open_transcript, walk
from amnesia.adapters.jsonl import MAX_LINE_BYTES, Lines, decode
from amnesia.core.lazy import pattern

NAME = "codex"
NAME_INDEX = "session_index.jsonl"
"""The file in which Codex keeps the names of its threads."""

_THREAD_IN_NAME = pattern(r"rollout-(?:[\d-]{10}T[\d-]{8}-)?([^_.]+)")
_TURN_ID = rb'"turn_id": ?"([^"]{1,80})"'
_MAX_SUBAGENT_DEPTH = 16


def find(root: str, on_error: OnError) -> Iterator[Source]:
    # Every ingest starts here, so what is cached about a root lasts for one ingest.
    _files_by_thread.cache_clear()
    _imports.cache_clear()
    yield from _rollouts(root, on_error)
    if is_file(index := Path(root, NAME_INDEX), on_error):
        yield Source(NAME, root, NAME_INDEX, str(index))


def _rollouts(root: str, on_error: OnError) -> Iterator[Source]:
    """List each rollout once, preferring the active copy, and then the uncompressed one."""
    seen = set()
    for tree in ("sessions", "archived_sessions"):
        for entry in walk(str(Path(root, tree)), on_error, depth=4):
            name = entry.name.removesuffix(COMPRESSED)
            if name.startswith("rollout-") and name.endswith(".jsonl") and name not in seen:
                seen.add(name)
                yield Source(NAME, root, name, entry.path)


def recent(root: str, _folders: Collection[str]) -> Iterator[Source]:
    """List the rollouts begun in the last two months that have any."""
    for month in sorted(Path(root, "sessions").glob("*/*"))[-2:]:
        files = walk(str(month), lambda _error: None, depth=1)
        yield from (source_at(root, file.path) for file in files if file.name.endswith(".jsonl"))


def source_at(root: str, path: str) -> Source:
    return Source(NAME, root, os.path.basename(path), path)  # noqa: PTH119 - five times as fast


def folder_of(source: Source) -> str:
    return string(_header_at(source.path).get("cwd"))


def thread_in_name(name: str) -> str:
    match = _THREAD_IN_NAME.match(name)
    return match[1] if match else name


def parent_of(header: Record) -> str:
    subagent = mapping(mapping(header.get("source")).get("subagent"))
    spawn = mapping(subagent.get("thread_spawn"))
    return string(spawn.get("parent_thread_id") or header.get("parent_thread_id"))


def is_subagent(header: Record) -> bool:
    source = mapping(header.get("source"))
    return (
        "subagent" in source
        or "internal" in source
        or string(header.get("thread_source")) in {"subagent", "guardian_review"}
    )


def top_thread(root: str, header: Record) -> str:
    """Find the session that a subagent works for, however many subagents lie between."""
    named = string(header.get("session_id"))
    if named and named != header.get("id"):
        return named
    thread = parent_of(header) or string(header.get("forked_from_id"))
    for _ in range(_MAX_SUBAGENT_DEPTH):
        files = _files_by_thread(root).get(thread, ()) if thread else ()
        above = next(filter(None, map(_header_at, files)), {})
        if not (is_subagent(above) and parent_of(above)):
            break
        thread = parent_of(above)
    return thread


def turn_ids(root: str, thread: str) -> frozenset[str]:
    """Return the ids of a thread's turns, or none if its files are gone."""
    found: frozenset[str] = frozenset()
    for path in _files_by_thread(root).get(thread, ()):
        with suppress(OSError, CompressionError):
            status = Path(path).stat()
            found |= _turn_ids_in(path, status.st_size, status.st_mtime_ns)
    return found


def imported_at(root: str, thread: str) -> int:
    """Return when a thread was imported from another client, or 0 if it was not."""
    return _imports(root).get(thread, 0)


@cache
def _imports(root: str) -> dict[str, int]:
    try:
        ledger, _ = decode(Path(root, "external_agent_session_imports.json").read_bytes())
    except OSError:
        return {}
    entries = records(ledger[0].get("records")) if ledger else []
    return {string(e.get("imported_thread_id")): moment(e.get("imported_at")) for e in entries}


@cache
def _files_by_thread(root: str) -> dict[str, list[str]]:
    """Index the rollouts by thread, once: most of a history can be children seeking a parent."""
    files: dict[str, list[str]] = {}
    # Discovery has already reported any folder that cannot be listed.
    for source in _rollouts(root, lambda _error: None):
        files.setdefault(thread_in_name(source.name), []).append(source.path)
    return files


def _header_at(path: str) -> Record:
    with suppress(OSError, CompressionError), open_transcript(path) as file:
        for record in decode(file.readline(MAX_LINE_BYTES))[0]:
            return mapping(record.get("payload"))
    return {}


@lru_cache(maxsize=32)
def _turn_ids_in(path: str, _size: int, _modified: int) -> frozenset[str]:
    """Read a file's turn ids, once for each version: a thread can have hundreds of children."""
    found: set[bytes] = set()
    overlap = b""
    with open_transcript(path) as file:
        while chunk := file.read(1 << 20):
            found.update(re.findall(_TURN_ID, overlap + chunk))
            overlap = chunk[-128:]
    return frozenset(turn.decode("utf-8", "replace") for turn in found)


def titles(root: Path) -> dict[str, str]:
    """Map threads to their names. `check_name_index` reports what is wrong with the file."""
    with suppress(OSError):
        if is_file(root / NAME_INDEX, ignore):
            return _names_in(str(root / NAME_INDEX), Reading())
    return {}


def check_name_index(source: Source) -> Reading:
    """Read the index for its faults alone: a name must not add a session, which may be excluded."""
    _names_in(source.path, reading := Reading())
    return reading


def _names_in(path: str, reading: Reading) -> dict[str, str]:
    found = {}
    with open_transcript(path) as file:
        lines = Lines(file, reading, '{"id"')
        for record in (record for batch in lines for record in batch):
            if thread := string(record.get("id")):
                found[thread] = string(record.get("thread_name"))  # the last line wins
            else:
                lines.report("a name without a thread's id")
    return found
