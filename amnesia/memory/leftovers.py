"""Removing, once, what the `forget` of an earlier release left behind."""

from collections.abc import Iterator

from amnesia.core import language
from amnesia.core.period import now
from amnesia.core.timeline import Kind
from amnesia.memory import echoes, forget
from amnesia.memory.intake import derived_key
from amnesia.store import Store, beliefs, erasure, history, projects, tombstones
from amnesia.store.history import StoredSession

_DONE = "leftovers of forgetting removed"
_MIN_WORDS, _MAX_WORDS = 4, 40
"""The lengths of the runs of words that are looked up. A shorter one may match a topic."""


def remove(store: Store) -> None:
    """Forget first wordings, titles and echoes. The next ingest scrubs the files."""
    if store.recorded(_DONE):
        return
    with store.writing():
        store.record(_DONE, "yes")
        if not (gone := tombstones.of_kind(store, "belief")):
            return
        for belief in beliefs.overruled(store):
            if belief.replaced_by in gone and beliefs.get(store, belief.key):
                forget.carry_out(store, forget.for_belief(store, belief), now())
        cut = history.with_numbers(store, erasure.sessions_with_cuts(store))
        found = {text for session in cut for text in _known_by_hash(store, session, gone)}
        for session in history.sessions(store):
            if session.title and derived_key(session.project_key, session.title) in gone:
                found.add(session.title)
        going = forget.for_words(store, echoes.Wordings(found, beliefs.with_status(store)), [])
        # Which words were cut is not known, and so neither is whether the title holds them.
        going.titled.extend(session for session in cut if session.title)
        if going.quotes or going.titled:
            forget.carry_out(store, going, now())


def _known_by_hash(store: Store, session: StoredSession, gone: set[int]) -> Iterator[str]:
    """Yield the runs of words that are a forgotten belief, in the title or the answer to a cut."""
    scopes = [None, *projects.aliases_of(store, session.project_key or 0)]
    texts, is_answer = [session.title], False
    for event in (event for event in history.events(store, session) if event.text):
        if event.kind != Kind.REPLY:
            is_answer = tombstones.FORGOTTEN in event.text
        elif is_answer:
            texts.append(event.text)
    for sentence in (sentence for text in texts for sentence in language.sentences(text)):
        words = sentence.split()
        for start in range(len(words)):
            for end in range(start + _MIN_WORDS, min(start + _MAX_WORDS, len(words)) + 1):
                run = " ".join(words[start:end]).strip('*_"“”,;:.')
                if any(derived_key(scope, run) in gone for scope in scopes):
                    yield run
