"""Pulling from Firestore, and pushing to it.

Every document carries a number from one counter, and a push must name the counter's value. So a
machine has merged all there is before it overwrites anything, and no machine's clock matters.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from amnesia.core.errors import AmnesiaError, OfflineError
from amnesia.memory.corrections import hold_back_overruled
from amnesia.memory.write_log import unique_key
from amnesia.ops.exchange.merge import BadRecordError, Merge, checked
from amnesia.ops.exchange.records import VERSION
from amnesia.ops.sync import bundles
from amnesia.ops.sync.bundles import SESSION, STATE, BundlePart
from amnesia.ops.sync.excluded import Excluded, identities, refuse_unknown_names, without_forgotten
from amnesia.store import Store, erasure, remote, rows, tombstones
from amnesia.store.database import Row

if TYPE_CHECKING:
    from amnesia.store.cloud.firestore import Fields, Firestore, Versioned

DOCUMENTS_A_PAGE = 50
DOCUMENTS_A_BATCH = 200
_BYTES_A_BATCH = 4 << 20
_MAX_ROUNDS = 8
_CURSOR, _SPACE = "sync cursor", "sync space"


@dataclass(slots=True)
class Synced:
    """Counts of the documents `pushed` and `pulled`, and of what Firestore bills."""

    pushed: int = 0
    pulled: int = 0
    reads: int = 0
    writes: int = 0
    deletes: int = 0


class _Update(NamedTuple):
    """What must change in one bundle. A part that is None is deleted."""

    name: str
    parts: dict[int, BundlePart | None]
    session: Row | None = None


class Syncer:
    """A store's exchange with Firestore. Without `sessions` it syncs only the rest."""

    def __init__(self, store: Store, database: "Firestore", *, sessions: bool = True) -> None:
        self._store, self.database, self._sessions = store, database, sessions
        self._done = Synced()

    def sync(self) -> Synced:
        """Pull and push, and return the counts so far. Each page and batch commits on its own."""
        for _ in range(_MAX_ROUNDS):
            if self._push(self._pull()):
                refuse_unknown_names(self._store)
                done, database = self._done, self.database
                done.reads, done.writes = database.reads, database.writes
                done.deletes = database.deletes
                return done
        raise OfflineError("Other machines kept pushing first. The sync goes on next time.")

    def start_from(self, head: "Versioned", documents: "list[Fields]") -> None:
        """Merge these documents, and count all up to `head` as pulled."""
        self._reset_if_wiped(head)
        self._take(documents, head.fields.get("sequence", 0))

    def pull_beliefs_ahead(self) -> None:
        """Merge all but the sessions now. The next sync still pulls everything, in order."""
        self._reset_if_wiped(self.database.control("head"))
        documents = self.database.bundles_where("kind", STATE)
        self._take(sorted(documents, key=lambda document: document["sequence"]), self._cursor)

    def _pull(self) -> "Versioned":
        head = self.database.control("head")
        self._reset_if_wiped(head)
        while (cursor := self._cursor) < head.fields.get("sequence", 0):
            page = self.database.bundles_after(cursor, DOCUMENTS_A_PAGE)
            # Past the last document there can be numbers whose documents are gone.
            reached = page[-1]["sequence"] if page else head.fields["sequence"]
            self._take([d for d in page if self._sessions or d["kind"] == STATE], reached)
        erasure.finish(self._store)
        return head

    def _reset_if_wiped(self, head: "Versioned") -> None:
        """Reset what is known of the database if it is new or was wiped, so that all is pushed."""
        space = head.fields.get("space", "")
        if self._store.recorded(_SPACE) != space:
            with self._store.writing():
                remote.start_over(self._store)
                self._store.record(_SPACE, space)
                self._store.record(_CURSOR, "0")

    @property
    def _cursor(self) -> int:
        return int(self._store.recorded(_CURSOR) or 0)

    def _take(self, documents: "list[Fields]", cursor: int) -> None:
        if any(document.get("version") != VERSION for document in documents):
            raise AmnesiaError("A newer Amnesia has synced here. Upgrade on this machine too.")
        found = [record for document in documents for record in bundles.unpack(document["data"])]
        try:
            arrived = [checked(record) for record in found]
        except BadRecordError as error:
            raise AmnesiaError(f"A record in Firestore {error}. Upgrade Amnesia here.") from None
        with self._store.writing():
            merge = Merge(self._store)
            merge.take(arrived)
            if merge.added["changes"]:
                hold_back_overruled(self._store)
            remote.note_records(self._store, chain.from_iterable(map(identities, found)))
            for document in documents:
                remote.note_document(
                    self._store, document["name"], document["part"], document["digest"]
                )
            self._store.record(_CURSOR, str(cursor))
        self._done.pulled += len(documents)

    def _push(self, head: "Versioned") -> bool:
        """Push what has changed. Return False if another machine pushed meanwhile."""
        batch: list[_Update] = []
        documents: dict[str, Fields | None] = {}
        size = 0
        for update in self._updates():
            for number, part in update.parts.items():
                if len(documents) == DOCUMENTS_A_BATCH or size > _BYTES_A_BATCH:
                    if not (moved := self._commit(head, documents, batch)):
                        return False
                    head, batch, documents, size = moved, [], {}, 0
                document = documents[f"{update.name}-{number}"] = part and _document(
                    update.name, number, part
                )
                size += len(document["data"]) if document else 0
            batch.append(update)
        return bool(self._commit(head, documents, batch))

    def _updates(self) -> Iterator[_Update]:
        store = self._store
        with store.snapshot():
            excluded, known = Excluded(store), remote.digests(store)
            state = bundles.of_state(store, excluded)
            changed = rows.sessions(store, only_unsynced=True) if self._sessions else []
            sessions = {bundles.tombstone_key(n): n for n in known if n.startswith(SESSION)}
            forgotten = [sessions[key] for key in tombstones.among(store, sessions)]
        for name in (*state, *(n for n in known if n not in state and not n.startswith(SESSION))):
            yield _Update(name, _differences(state.get(name, []), known[name]))
        for name in forgotten:
            yield _Update(name, _differences([], known[name]))
        for row in changed:
            name = bundles.session_name(row["id"])
            if not excluded.keeps(row):
                parts = bundles.of_session(store, row) if row["started_at"] or known[name] else []
                yield _Update(name, _differences(parts, known[name]), row)
            elif known[name]:
                keys = [event["key"] for event in rows.events(store, row["number"])]
                if tombstones.among(store, [tombstones.title_key(row["id"]), *keys]):
                    yield self._scrubbed(name)

    def _scrubbed(self, name: str) -> _Update:
        """Remove what was forgotten from a session that went up before it was excluded."""
        parts: dict[int, BundlePart | None] = {}
        for document in self.database.bundles_where("name", name):
            (record,) = bundles.unpack(document["data"])
            if (kept := without_forgotten(self._store, record)) != record:
                parts[document["part"]] = bundles.session_part(kept)
        return _Update(name, parts)

    def _commit(
        self, head: "Versioned", documents: "dict[str, Fields | None]", batch: list[_Update]
    ) -> "Versioned | None":
        sequence = head.fields.get("sequence", 0)
        if documents:
            for sequence, document in enumerate(documents.values(), sequence + 1):  # noqa: B020
                if document:
                    document["sequence"] = sequence
            space = head.fields.get("space") or f"{unique_key():x}"
            moved = self.database.swap(head, {"sequence": sequence, "space": space}, documents)
            if moved is None:
                return None
            head = moved
            self._done.pushed += len(documents)
        if documents or any(update.session for update in batch):
            self._record_push(head, batch)
        return head

    def _record_push(self, head: "Versioned", batch: list[_Update]) -> None:
        store = self._store
        with store.writing():
            for name, parts, session in batch:
                for number, part in parts.items():
                    remote.note_document(store, name, number, part.digest if part else None)
                    remote.note_records(
                        store, chain.from_iterable(map(identities, part.records if part else ()))
                    )
                if session:
                    rows.set_unsynced(store, session["id"], 0, only_if=session["unsynced"])
            store.record(_SPACE, head.fields.get("space", ""))
            store.record(_CURSOR, str(head.fields.get("sequence", 0)))


def _differences(parts: list[BundlePart], known: dict[int, int]) -> dict[int, BundlePart | None]:
    changed = {n: part for n, part in enumerate(parts) if known.get(n) != part.digest}
    return {**changed, **dict.fromkeys(number for number in known if number >= len(parts))}


def _document(name: str, number: int, part: BundlePart) -> "Fields":
    kind = SESSION if name.startswith(SESSION) else STATE
    place = {"version": VERSION, "kind": kind, "name": name, "part": number}
    return place | {"digest": part.digest, "data": part.data}
