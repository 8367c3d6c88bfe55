"""Stripping stored text again: by better rules, or of a secret that was told only later."""

from collections.abc import Collection
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from amnesia.core.language import normal, sentence_key, words
from amnesia.core.strip.answers import answers
from amnesia.core.strip.markers import fuller
from amnesia.core.strip.secrets import secret_values, without_values
from amnesia.core.strip.stripper import Stripper
from amnesia.core.strip.values import SECRET
from amnesia.core.timeline import TYPED_KINDS, digest
from amnesia.store import readings
from amnesia.store.database import Store

_TURNS = "events WHERE session = (SELECT number FROM sessions WHERE id = ?1) AND text != ''"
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
_TAGGED = (
    ("changes", "tags", "belief"),
    ("beliefs", "tags", "key"),
    ("belief_words", "own", "rowid"),
)


class ChangedTurn(NamedTuple):
    key: int
    session: int
    old: str
    new: str
    told: set[str]


def changed_turns(store: Store, stripper: Stripper) -> list[ChangedTurn]:
    """Find the turns that a stripper changes. It is the slow part, and needs no write lock."""
    turns = store.execute(
        "SELECT session, key, kind, text FROM events WHERE text != '' ORDER BY session, at, number"
    )
    changed = []
    for session, rows in groupby(turns, itemgetter(0)):
        stored = {key: (kind, text) for _, key, kind, text in rows}
        stripped = [
            (key, kind, stripper.text(text, typed=kind in TYPED_KINDS))
            for key, (kind, text) in stored.items()
        ]
        answered = {key: (text, told) for key, text, told in answers(stripped)}
        for key, _, text in stripped:
            new, told = answered.get(key, (text, set()))
            if new != (old := stored[key][1]):
                changed.append(ChangedTurn(key, session, old, new, told | secret_values(old)))
    return changed


def strip_again(store: Store, stripper: Stripper, changed: Collection[ChangedTurn]) -> None:
    earlier = _topics(store)
    store.execute_many(
        "UPDATE events SET text = ? WHERE key = ? AND text = ?",
        [(turn.new, turn.key, turn.old) for turn in changed],
    )
    for turn in changed:
        if turn.told:
            _remove_repeats(store, turn.session, turn.told)
    _strip_the_rest(store, stripper)
    _mend_wordings(store, earlier)


def remove_secrets(store: Store, session_id: str, told: Collection[str]) -> bool:
    """Take secrets out of a stored session and what quotes it. Return whether any was there."""
    numbers = store.column("SELECT number FROM sessions WHERE id = ?", (session_id,))
    if not numbers:
        return False
    earlier = _topics(store)
    if was_there := _remove_repeats(store, numbers[0], told):
        _mend_wordings(store, earlier)
    return was_there


def has_lost_a_secret(store: Store, session_id: str) -> bool:
    query = f"SELECT 1 FROM {_TURNS} AND instr(text, ?2) LIMIT 1"  # noqa: S608
    return bool(store.column(query, (session_id, SECRET)))


def never_said(store: Store, session_id: str, words: Collection[str]) -> set[str]:
    """Return those of some words that no stored turn of a session holds."""
    said = "\n".join(store.column(f"SELECT text FROM {_TURNS}", (session_id,))) if words else ""  # noqa: S608
    return {word for word in words if word not in said}


def turn_before(store: Store, session_id: str, key: int, at: int) -> str:
    """Return the text of the stored turn that precedes an event, or nothing."""
    query = f"SELECT text FROM {_TURNS} AND key != ?2 AND at <= ?3 ORDER BY at DESC, number DESC"  # noqa: S608
    return "".join(store.column(f"{query} LIMIT 1", (session_id, key, at)))


def restore_quotes(store: Store) -> None:
    """Give quotes back the paths and commands that their turns have regained by a new reading.

    A quote that no longer stood in its turn would count as cut, and its belief would be retired.
    """
    outdated = store.execute(
        "SELECT DISTINCT event, quote, text FROM evidence CROSS JOIN events ON key = event"
        " WHERE (instr(quote, '[path]') OR instr(quote, '[pasted ')) AND NOT instr(text, quote)"
    ).fetchall()
    restored = [(new, key, old) for key, old, text in outdated if (new := fuller(old, text))]
    if restored:
        with store.writing():
            store.execute_many(
                "UPDATE evidence SET quote = ? WHERE event = ? AND quote = ?", restored
            )


def _topics(store: Store) -> list[tuple[int, str]]:
    return store.execute("SELECT key, text FROM changes WHERE topic != ''").fetchall()


def _mend_wordings(store: Store, earlier: list[tuple[int, str]]) -> None:
    store.connection.create_function("wording", 1, lambda text: digest(sentence_key(text)))
    store.execute("UPDATE beliefs SET wording = wording(text) WHERE wording != wording(text)")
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


def _remove_repeats(store: Store, number: int, values: Collection[str]) -> bool:
    blanked = partial(without_values, values=values)
    store.connection.create_function("blanked", 1, blanked)
    (session,) = store.column("SELECT id FROM sessions WHERE number = ?", (number,))
    was_retold = readings.reword(store, readings.of(store, session), blanked)
    was_tagged = _remove_tags(store, number, values)
    updates = (
        f"UPDATE {table} SET {column} = blanked({column})"  # noqa: S608
        f" WHERE {rows} AND {column} != blanked(coalesce({column}, ''))"
        for table, column, rows in _REPEATS
    )
    changed = sum(store.execute(update, (number,)).rowcount for update in updates)
    return changed > 0 or was_retold or was_tagged


def _remove_tags(store: Store, number: int, values: Collection[str]) -> bool:
    """Drop the tags that hold a secret. A tag is in lower case, with hyphens between its words."""
    marks = [f"-{normal(value).lstrip('#')}-" for value in values]
    query = f"SELECT belief, tags FROM changes WHERE tags != '' AND belief IN ({_CITING})"  # noqa: S608
    telling = {
        (belief, tag)
        for belief, tags in store.execute(query, (number,)).fetchall()
        for tag in tags.split()
        if any(mark in f"-{tag}-" for mark in marks)
    }
    for table, column, key in _TAGGED:
        store.execute_many(
            f"UPDATE {table} SET {column} = trim(replace(' ' || {column} || ' ', ?2, ' '))"  # noqa: S608
            f" WHERE {key} = ?1",
            [(belief, f" {tag} ") for belief, tag in telling],
        )
    return bool(telling)


def _sound_tags(stripper: Stripper, tags: str | None) -> str | None:
    return tags and " ".join(tag for tag in tags.split() if stripper.text(tag) == tag)


def _strip_the_rest(store: Store, stripper: Stripper) -> None:
    define = store.connection.create_function
    define("strip_text", 2, lambda old, kind: stripper.text(old, typed=kind in TYPED_KINDS))
    define("strip_belief", 1, stripper.keeping_paths().text)
    define("strip_label", 1, stripper.label)
    define("strip_tags", 1, partial(_sound_tags, stripper.keeping_paths()))
    store.execute("UPDATE sessions SET title = strip_label(title), branch = strip_label(branch)")
    readings.reword(store, readings.everything(store), stripper.line)
    store.execute("UPDATE evidence SET quote = strip_text(quote, 'prompt')")
    for key, saved in store.execute("SELECT key, text FROM checkpoints").fetchall():
        # Line by line, since the whole is longer than any one text may be.
        lines = (stripper.text(line, typed=False) for line in saved.split("\n"))
        store.execute("UPDATE checkpoints SET text = ? WHERE key = ?", ("\n".join(lines), key))
    for table in ("changes", "beliefs"):
        store.execute(
            f"UPDATE {table} SET text = strip_belief(text), topic = strip_label(topic)"  # noqa: S608
            ", tags = strip_tags(tags) WHERE text IS NOT NULL"
        )
    store.execute(
        "UPDATE belief_words SET own = strip_belief(own), related = strip_belief(related)"
    )
