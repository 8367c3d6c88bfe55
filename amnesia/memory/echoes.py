"""Finding where else a forgotten sentence stands: in other turns, an agent's answer, a title."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from amnesia.core import language
from amnesia.core.belief import Belief, Evidence
from amnesia.core.timeline import Kind, StrippedEvent
from amnesia.store import Store, history, search, utterances
from amnesia.store.history import StoredSession
from amnesia.store.tombstones import FORGOTTEN
from amnesia.store.words import phrase

_MIN_WORDS = 2
_WORDS_BEYOND_CHANCE = 5
"""From this many words on, a match is no chance. Fewer count only where they stand alone."""
_RETOLD = 0.6
_ALL = -1


class Echoes(NamedTuple):
    quotes: list[Evidence]
    titled: list[StoredSession]
    """The sessions whose title tells of it."""


def spelling(text: str) -> re.Pattern[str]:
    """Make a pattern for a text's words in order, whatever their case, markup and punctuation."""
    words = re.findall(r"[^\W_]+", text)
    in_order = r"[\W_]{0,8}".join(map(re.escape, words)) or "(?!)"
    return re.compile(rf"(?<![a-z0-9]){in_order}(?![a-z0-9])", re.IGNORECASE)


class Wordings:
    """The ways in which one thing was put. What a belief that stays says too is left alone."""

    def __init__(self, texts: Iterable[str], staying: Collection[Belief] = ()) -> None:
        self.texts = sorted(set(texts), key=lambda text: (-len(text), text))
        counted = ((text, len(language.words(text))) for text in self.texts)
        self._patterns = [(spelling(text), count) for text, count in counted if count >= _MIN_WORDS]
        self._subjects = [subject for text in self.texts if (subject := language.subject(text))]
        self._kept = [(b.project, spelling(b.text)) for b in staying if any(self.exact_in(b.text))]

    def exact_in(self, text: str) -> Iterator[str]:
        for pattern, count in self._patterns:
            for found in pattern.finditer(text):
                beside = (
                    text[: found.start()].rstrip(" ")[-1:] + text[found.end() :].lstrip(" ")[:1]
                )
                if count >= _WORDS_BEYOND_CHANCE or not any(map(str.isalnum, beside)):
                    yield found[0]

    def retold_in(self, text: str) -> Iterator[str]:
        for sentence in language.sentences(text):
            stems = language.stems(sentence)
            if any(len(stems & its) >= _RETOLD * len(its) for its in self._subjects):
                yield sentence

    def touch(self, title: str) -> bool:
        return any(language.stems(title) & subject for subject in self._subjects)

    def are_kept(self, text: str, session: StoredSession) -> bool:
        return any(p in {None, session.project_key} and its.search(text) for p, its in self._kept)


def find(store: Store, wordings: Wordings, quotes: Collection[Evidence]) -> Echoes:
    """Find the echoes of these wordings, besides the quotes that are known to go."""
    holders = {n for text in wordings.texts for n in search.holders(store, phrase(text), _ALL)}
    holding = {turn.session for turn in search.turns(store, holders)}
    quoted = {quote.session for quote in quotes}
    echoes = Echoes([], [])
    for session in history.sessions(store):
        found = []
        if session.number in holding or session.id in quoted:
            found = list(_in_turns(session, history.events(store, session), wordings, quotes))
        echoes.quotes.extend(found)
        is_about_it = (found or session.id in quoted) and wordings.touch(session.title)
        is_named = is_about_it or any(wordings.exact_in(session.title))
        if is_named and not wordings.are_kept(session.title, session):
            echoes.titled.append(session)
    echoes.quotes.extend(list(_in_copied_plans(store, echoes.quotes)))
    return echoes


def _in_copied_plans(store: Store, found: Collection[Evidence]) -> Iterator[Evidence]:
    """Yield the same echoes in the copy of a plan that a client hands back once it is approved."""
    plans = utterances.plans(store) if found else []
    keys = {plan.event for plan in plans}
    for words in dict.fromkeys(item.quote for item in found if item.event in keys):
        copies = (plan._replace(quote=words) for plan in plans if words in plan.quote)
        yield from (copy for copy in copies if copy not in found)


def _in_turns(
    session: StoredSession,
    events: list[StrippedEvent],
    wordings: Wordings,
    quotes: Collection[Evidence],
) -> Iterator[Evidence]:
    """Yield the very words in any turn, and other words for it in the answer to one that has it."""
    is_answer = False
    for event in (event for event in events if event.text):
        text = event.text
        for quote in (quote for quote in quotes if quote.event == event.key):
            text = text.replace(quote.quote, FORGOTTEN)
        finders = [wordings.exact_in]
        if is_answer and event.kind == Kind.REPLY:
            finders.append(wordings.retold_in)
        for finder in () if wordings.are_kept(text, session) else finders:
            for words in list(finder(text)):
                if words in text:  # a longer wording may have taken it along
                    text = text.replace(words, FORGOTTEN)
                    yield Evidence(session.id, event.key, event.at, words)
        if event.kind != Kind.REPLY:
            is_answer = FORGOTTEN in text
