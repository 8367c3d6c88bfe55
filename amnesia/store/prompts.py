"""Reading and rewriting stored prompts, and keeping the templates that were found in them."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

import orjson

from amnesia.core.belief import Evidence
from amnesia.store import writer
from amnesia.store.database import Store, json_list

_TEMPLATES = "templates"
_PROMPTS = "SELECT number, session, key, text FROM events WHERE kind = 'prompt' AND text != ''"


class StoredPrompt(NamedTuple):
    number: int
    session: int
    key: int
    text: str


def templates(store: Store) -> frozenset[int]:
    return frozenset(orjson.loads(store.recorded(_TEMPLATES) or "[]"))


def save_templates(store: Store, sentences: Collection[int]) -> None:
    store.record(_TEMPLATES, json_list(sorted(sentences)))


def newest_event(store: Store) -> int:
    (number,) = store.column("SELECT coalesce(max(number), 0) FROM events")
    return int(number)


def after(store: Store, number: int) -> list[StoredPrompt]:
    return list(map(StoredPrompt._make, store.execute(f"{_PROMPTS} AND number > ?", (number,))))


def latest_until(store: Store, number: int, *, min_bytes: int, most: int) -> list[StoredPrompt]:
    query = (
        f"{_PROMPTS} AND number <= ? AND length(CAST(text AS BLOB)) >= ? ORDER BY 1 DESC LIMIT ?"
    )
    return list(map(StoredPrompt._make, store.execute(query, (number, min_bytes, most))))


def rewrite(store: Store, prompts: Iterable[StoredPrompt]) -> None:
    """Save new texts. A prompt that is left with none is withdrawn from every session."""
    emptied = defaultdict(list)
    for _, session, key, text in prompts:
        if text:
            store.execute("UPDATE events SET text = ? WHERE key = ?", (text, key))
        else:
            store.execute("DELETE FROM copies WHERE key = ?", (key,))
            emptied[session].append(key)
    for session, keys in emptied.items():
        writer.withdraw(store, session, keys)


def was_cut(store: Store, evidence: Evidence) -> bool:
    """Tell whether a quote was taken out of its prompt. One that was only pruned was not."""
    cited = evidence._asdict()
    holds = "pruned_length OR instr(text, :quote)"
    query = f"SELECT kind NOT IN ('prompt', 'feedback') OR {holds} FROM events WHERE key = :event"  # noqa: S608
    if found := store.execute(query, cited).fetchone():
        return not found[0]
    # A queued prompt is withdrawn too, when its delivery takes its place.
    query = f"""
        SELECT 1 FROM sessions JOIN retractions ON session = number
        WHERE id = :session AND key = :event AND NOT EXISTS (
            SELECT 1 FROM events WHERE session = sessions.number AND kind = 'prompt' AND ({holds})
        )
    """  # noqa: S608
    return store.execute(query, cited).fetchone() is not None
