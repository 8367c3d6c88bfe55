"""Full-text search over the stripped turns."""

import re
from typing import Any, NamedTuple

from amnesia.store.database import Store
from amnesia.store.history import StoredSession, with_numbers
from amnesia.store.words import phrase

_WORD = re.compile(r"[^\W_]")
_MOST_TERMS = 64
_CHOSEN = """(:project IS NULL AND :client IS NULL OR +session IN (
    SELECT number FROM sessions LEFT JOIN aliases ON key = alias
    WHERE (:project IS NULL OR project = :project) AND client = coalesce(:client, client)
))"""


class Hit(NamedTuple):
    session: StoredSession
    kind: str
    at: int
    text: str


def search(
    store: Store, query: str, limit: int, project: int | None = None, client: str | None = None
) -> list[Hit]:
    """Turns with the query as it was typed, then those with all its words, then with any."""
    query = query.encode("utf-8", "ignore").decode().replace("\0", " ").strip()
    if not query:
        return []
    parameters = {"typed": query.casefold(), "project": project, "client": client, "limit": limit}
    fold = "lower" if query.isascii() else "casefold"  # SQLite's own is quick, but knows only ASCII
    found: dict[int, tuple[Any, ...]] = {}
    for expression in _expressions(query):
        rows = store.execute(
            f"""
            SELECT number, session, kind, at, events.text
            FROM event_words JOIN events ON number = event_words.rowid
            WHERE event_words MATCH :words AND {_CHOSEN}
            ORDER BY instr({fold}(events.text), :typed) = 0, rank, at DESC LIMIT :limit
            """,  # noqa: S608
            {**parameters, "words": expression},
        )
        found |= {row[0]: row[1:] for row in rows}
        if len(found) >= limit:
            break
    if not found:
        # Punctuation alone, or a part of a word, is not in the index.
        rows = store.execute(
            f"""
            SELECT number, session, kind, at, text FROM events
            WHERE instr({fold}(text), :typed) AND {_CHOSEN}
            ORDER BY at DESC LIMIT :limit
            """,  # noqa: S608
            parameters,
        )
        found = {row[0]: row[1:] for row in rows}
    by_number = {
        session.number: session
        for session in with_numbers(store, [row[0] for row in found.values()])
    }
    return [Hit(by_number[number], *rest) for number, *rest in found.values()][:limit]


def _expressions(query: str) -> list[str]:
    terms = dict.fromkeys(term for term in query.split() if _WORD.search(term))
    phrases = [phrase(term) for term in terms][:_MOST_TERMS]
    return list(dict.fromkeys([" AND ".join(phrases), " OR ".join(phrases)])) if phrases else []
