"""Records packed into documents: a bundle for each session, and a few dozen for all else."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import orjson

from amnesia.core.belief import MEASUREMENT
from amnesia.core.errors import AmnesiaError
from amnesia.core.timeline import digest, hexadecimal
from amnesia.ops.exchange import records
from amnesia.ops.exchange.records import Record
from amnesia.ops.sync.excluded import Excluded
from amnesia.store import Store, tombstones
from amnesia.store.database import Row

SESSION, STATE = "session", "state"

_MAX_BYTES = 900_000
"""The most bytes in one part of a bundle, before compression. A document holds 1 MiB."""


class BundlePart(NamedTuple):
    digest: int
    records: list[Record]

    @property
    def data(self) -> bytes:
        return zlib.compress(orjson.dumps(self.records))


def unpack(data: bytes) -> list[Record]:
    try:
        found: list[Record] = orjson.loads(zlib.decompress(data))
    except (zlib.error, ValueError, TypeError) as error:
        raise AmnesiaError(
            "A document in Firestore is damaged. See the manual's page on sync."
        ) from error
    return found


def session_name(session_id: str) -> str:
    """Name a session's bundle by its tombstone's key, which reveals nothing."""
    return f"{SESSION}-{hexadecimal(tombstones.session_key(session_id))}"


def tombstone_key(name: str) -> int:
    return int.from_bytes(bytes.fromhex(name.removeprefix(f"{SESSION}-")), signed=True)


def of_session(store: Store, row: Row) -> list[BundlePart]:
    return [session_part(record) for record in records.session(store, row)]


def session_part(record: Record) -> BundlePart:
    return BundlePart(digest(orjson.dumps(record)), [record])


def of_state(store: Store, excluded: Excluded) -> dict[str, list[BundlePart]]:
    """Bundle all but the sessions, with deletions first so that they are pushed first."""
    named: dict[str, list[Record]] = defaultdict(list)
    for record in records.tombstones(store):
        named[f"deletions-{record['key'] % 4}"].append(record)
    for record in filter(excluded.allows, records.projects(store)):
        named["projects"].append(record)
    for record in filter(excluded.allows, records.changes(store, with_counts=False)):
        named[f"beliefs-{record['belief'] % 16}"].append(record)
    for record in filter(excluded.allows, records.distilled(store)):
        named[f"distilled-{digest(record['session']) % 8}"].append(record)
    return {name: list(_parts(found)) for name, found in named.items()}


def _parts(found: Iterable[Record]) -> Iterator[BundlePart]:
    batch: list[Record] = []
    size = 0
    for record in found:
        length = len(orjson.dumps(record))
        if batch and size + length > _MAX_BYTES:
            yield _part(batch)
            batch, size = [], 0
        batch.append(record)
        size += length
    yield _part(batch)


def _part(batch: list[Record]) -> BundlePart:
    return BundlePart(digest(*sorted(mark for record in batch for mark in _marks(record))), batch)


def _marks(record: Record) -> list[str]:
    """List the strings that identify a record, by which two stores tell whether both have it.

    Its text is left out. That may differ by stripping rules, and would be pushed back and forth.
    """
    match record["record"]:
        case "tombstone":
            at = record["at"] if record["kind"] == "project" else 0
            return [f"{record['key']} {record['kind']} {at}"]
        case "project":
            return [f"{alias['key']} {alias['chosen_at']}" for alias in record["aliases"]]
        case "change" if record["author"] == MEASUREMENT:
            return [str(record["belief"])]
        case "change":
            proven = (
                f"{record['key']} {e['event']} {e['at']}"
                for e in record["evidence"]
                if e["session"]
            )
            return [str(record["key"]), *proven]
        case "distilled" if reading := record.get("reading"):
            # Whether it has words counts, so that the forgotten ones are taken down.
            has_words = reading["title"] or any(
                e["problem"] or e["tried"] for e in reading["stuck"]
            )
            return [f"{record['session']} {record['until']} {reading['at']} {bool(has_words)}"]
    return [f"{record['session']} {record['until']}"]
