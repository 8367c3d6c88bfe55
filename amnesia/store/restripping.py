"""Passing all stored text through a better stripper."""

from collections.abc import Collection
from functools import partial
from typing import NamedTuple

from amnesia.core.language import sentence_key, words
from amnesia.core.strip import Stripper
from amnesia.core.strip.secrets import secret_values, without_values
from amnesia.core.timeline import TYPED_KINDS, digest
from amnesia.store.database import Store

_OF_SESSION = "session = (SELECT id FROM sessions WHERE number = ?1)"
_CITING = f"SELECT belief FROM changes JOIN evidence ON change = key WHERE {_OF_SESSION}"  # noqa: S608
# Where a secret that a session told may have been repeated.
_REPEATS = (
    ("events", "text", "session = ?1 AND text != ''"),
    ("sessions", "title", "number = ?1"),
    ("checkpoints", "text", _OF_SESSION),
    ("evidence", "quote", _OF_SESSION),
    ("changes", "text", f"text IS NOT NULL AND belief IN ({_CITING})"),
    ("beliefs", "text", f"key IN ({_CITING})"),
    ("belief_words", "own", f"rowid IN ({_CITING})"),
    ("belief_words", "related", f"rowid IN ({_CITING})"),
)


class ChangedTurn(NamedTuple):
    key: int
    session: int
    kind: str
    old: str
    new: str


def changed_turns(store: Store, stripper: Stripper) -> list[ChangedTurn]:
    """Find the turns that a stripper changes. It is the slow part, and needs no write lock."""
    turns = store.execute("SELECT key, session, kind, text FROM events WHERE text != ''")
    return [
        ChangedTurn(key, session, kind, old, new)
        for key, session, kind, old in turns
        if (new := stripper.text(old, typed=kind in TYPED_KINDS)) != old
    ]


def strip_again(store: Store, stripper: Stripper, changed: Collection[ChangedTurn]) -> None:
    earlier = store.execute("SELECT key, text FROM changes WHERE topic != ''").fetchall()
    store.execute_many(
        "UPDATE events SET text = ? WHERE key = ? AND text = ?",
        [(turn.new, turn.key, turn.old) for turn in changed],
    )
    for turn in changed:
        if turn.kind in TYPED_KINDS and (values := secret_values(turn.old)):
            _remove_repeats(store, turn.session, values)
    _strip_the_rest(store, stripper)
    for change, old in earlier:
        _mend_topic(store, change, old)


def _mend_topic(store: Store, change: int, old: str) -> None:
    """Take the words that a claim has lost out of its topic, which may be made of their stems."""
    claim = "SELECT belief, text, topic FROM changes WHERE key = ?"
    belief, new, topic = store.execute(claim, (change,)).fetchone()
    if new == old:
        return
    lost = set(words(old)) - set(words(new))
    kept = (part for part in topic.split() if not any(part[:3] == word[:3] for word in lost))
    values = {"change": change, "belief": belief, "old": topic, "new": " ".join(kept)}
    for statement in (
        "UPDATE changes SET topic = :new WHERE key = :change",
        "UPDATE beliefs SET topic = :new WHERE key = :belief AND topic = :old",
        "UPDATE belief_words SET related = replace(related, :old, :new) WHERE rowid = :belief",
    ):
        store.execute(statement, values)


def _remove_repeats(store: Store, number: int, values: Collection[str]) -> None:
    store.connection.create_function("blanked", 1, partial(without_values, values=values))
    for table, column, rows in _REPEATS:
        store.execute(
            f"UPDATE {table} SET {column} = blanked({column}) WHERE {rows}",  # noqa: S608
            (number,),
        )


def _strip_the_rest(store: Store, stripper: Stripper) -> None:
    define = store.connection.create_function
    define("strip_text", 2, lambda old, kind: stripper.text(old, typed=kind in TYPED_KINDS))
    define("strip_belief", 1, stripper.keeping_paths().text)
    define("strip_label", 1, stripper.label)
    define("wording", 1, lambda text: digest(sentence_key(text)))
    store.execute("UPDATE sessions SET title = strip_label(title), branch = strip_label(branch)")
    store.execute("UPDATE evidence SET quote = strip_text(quote, 'prompt')")
    for key, saved in store.execute("SELECT key, text FROM checkpoints").fetchall():
        # Line by line, since the whole is longer than any one text may be.
        lines = (stripper.text(line, typed=False) for line in saved.split("\n"))
        store.execute("UPDATE checkpoints SET text = ? WHERE key = ?", ("\n".join(lines), key))
    for table in ("changes", "beliefs"):
        store.execute(
            f"UPDATE {table} SET text = strip_belief(text), topic = strip_label(topic)"  # noqa: S608
            " WHERE text IS NOT NULL"
        )
    store.execute("UPDATE beliefs SET wording = wording(text)")
    store.execute(
        "UPDATE belief_words SET own = strip_belief(own), related = strip_belief(related)"
    )
