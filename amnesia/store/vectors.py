"""The vectors of turns and beliefs. Triggers drop one when its text changes or goes."""

from collections.abc import Collection, Iterable, Iterator

from amnesia.store.beliefs import IN_SCOPE
from amnesia.store.database import LISTED, Store, json_list

_SOURCE = "embeddings"
_TURNS_WAITING = "events WHERE text != '' AND number NOT IN (SELECT turn FROM turn_vectors)"
_BELIEFS_WAITING = (
    "beliefs WHERE status = 'active' AND key NOT IN (SELECT belief FROM belief_vectors)"
)

Embedded = tuple[int, str, bytes]
"""A turn's number or a belief's key, the text that was read, and its vector."""


def source(store: Store) -> str:
    """Return the chosen source of vectors. It is empty while embeddings are off."""
    return store.recorded(_SOURCE)


def change_source(store: Store, identity: str) -> None:
    """Record a new source, and drop the old vectors, which cannot be compared with its own."""
    store.execute("DELETE FROM turn_vectors")
    store.execute("DELETE FROM belief_vectors")
    store.record(_SOURCE, identity)


def vector_size(store: Store) -> int | None:
    sizes = store.column(
        "SELECT length(vector) FROM turn_vectors"
        " UNION ALL SELECT length(vector) FROM belief_vectors LIMIT 1"
    )
    return next(iter(sizes), None)


def turns_waiting(store: Store, without_sessions: Collection[int]) -> list[int]:
    """Return the turns without a vector, newest first, as the likeliest to be looked for."""
    query = f"SELECT number FROM {_TURNS_WAITING} AND session NOT IN {LISTED}"  # noqa: S608
    return sorted(store.column(query, (json_list(without_sessions),)), reverse=True)


def beliefs_waiting(store: Store, without: Collection[int]) -> dict[int, str]:
    query = f"SELECT key, text FROM {_BELIEFS_WAITING} AND key NOT IN {LISTED}"  # noqa: S608
    return dict(store.execute(query, (json_list(without),)))


def save_turns(store: Store, rows: Iterable[Embedded]) -> int:
    """Save vectors, except for a text that was forgotten or changed while the model read it."""
    return store.execute_many(
        "INSERT OR IGNORE INTO turn_vectors (turn, vector)"
        " SELECT number, :vector FROM events WHERE number = :id AND text = :text",
        _named(rows),
    )


def save_beliefs(store: Store, rows: Iterable[Embedded]) -> int:
    return store.execute_many(
        "INSERT OR IGNORE INTO belief_vectors"
        " SELECT key, :vector FROM beliefs WHERE key = :id AND text = :text",
        _named(rows),
    )


def revision(store: Store) -> tuple[int, int]:
    """Return the count of turn vectors and the last serial, in which any change shows."""
    return store.execute(  # type: ignore[no-any-return]
        "SELECT (SELECT count(*) FROM turn_vectors),"
        " (SELECT coalesce(max(serial), 0) FROM turn_vectors)"
    ).fetchone()


def of_all_turns(store: Store, batch: int) -> Iterator[list[tuple[int, bytes]]]:
    rows = store.execute("SELECT turn, vector FROM turn_vectors")
    return iter(lambda: rows.fetchmany(batch), [])


def of_turns(store: Store, numbers: Collection[int]) -> dict[int, bytes]:
    query = "SELECT turn, vector FROM json_each(?) JOIN turn_vectors ON turn = value"
    return dict(store.execute(query, (json_list(numbers),)))


def of_beliefs(store: Store, project: int | None) -> list[tuple[int, str, bytes | None]]:
    """Return the beliefs served in a project, newest first, each with its vector if any."""
    return store.execute(
        "SELECT key, text, vector FROM beliefs LEFT JOIN belief_vectors ON belief = key"  # noqa: S608
        f" WHERE status = 'active' AND {IN_SCOPE} ORDER BY created_at DESC",
        (project,),
    ).fetchall()


def _named(rows: Iterable[Embedded]) -> list[dict[str, object]]:
    return [{"id": key, "text": text, "vector": vector} for key, text, vector in rows]
