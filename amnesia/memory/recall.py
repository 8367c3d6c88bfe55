"""Finding the beliefs that answer a question."""

import math
from collections import defaultdict
from collections.abc import Set as AbstractSet
from typing import NamedTuple

from amnesia.core import language
from amnesia.core.belief import Belief, Origin
from amnesia.history import withheld
from amnesia.memory.work_clock import WorkClock
from amnesia.store import Store, beliefs

_MAX_WORDS = 40
_SPARE = 200
"""How many more than are wanted are loaded, since their standing can change their order."""
_RELATED = 0.6
"""What a word counts for when a belief's quotes or subject have it, but not its text."""
WEAK_WORDS = language.stems("use using like prefer want need know remember tell work get make way")
_WEAK = 0.2
_MIN_OF_BEST = 0.25
_RARITY_SCALE = 50
# The ranges do not overlap, so no confidence lifts a belief over the origin above it.
_STANDING = {
    Origin.CORRECTED: (1.0, 0.0),
    Origin.STATED: (0.95, 0.0),
    Origin.MEASURED: (0.8, 0.1),
    Origin.INFERRED: (0.55, 0.25),
}
_OWN_PROJECT = 0.02
_STALE = 0.6


class Match(NamedTuple):
    belief: Belief
    relevance: float
    """The share of the question that it answers, from 0 to 1."""


def rank_weight(belief: Belief, clock: WorkClock) -> float:
    """Weigh a belief by its origin, confidence and scope, whatever the question."""
    floor, reach = _STANDING[belief.origin]
    weight = floor + reach * clock.confidence(belief) + (_OWN_PROJECT if belief.project else 0)
    return weight * (_STALE if belief.stale else 1)


def recall(
    store: Store,
    question: str,
    project: int | None,
    limit: int,
    without: AbstractSet[int] = frozenset(),
) -> list[Belief]:
    """Rank the served beliefs of a project and of everywhere. Recalling changes nothing."""
    from amnesia.model import embeddings  # here, since hooks import this module

    is_on = embeddings.is_on(store)
    found = matches(store, question, project, limit + _SPARE if is_on else limit, without)
    unread = without | withheld.from_embeddings(store).beliefs if is_on else without
    if language.stems(question) - WEAK_WORDS and (
        similarity := embeddings.similarity_of_beliefs(store, question, project, unread)
    ):
        by_words = {match.belief.key: match.relevance for match in found}
        alike = sorted(similarity, key=similarity.__getitem__, reverse=True)[: limit + _SPARE]
        keys = by_words.keys() | {key for key in alike if similarity[key] >= embeddings.ALIKE}
        blended = [
            Match(belief, (by_words.get(belief.key, 0) + max(similarity.get(belief.key, 0), 0)) / 2)
            for belief in beliefs.with_keys(store, keys)
        ]
        found = _best_first(store, blended)
    return [match.belief for match in found[:limit]]


def matches(
    store: Store,
    question: str,
    project: int | None,
    limit: int,
    without: AbstractSet[int] = frozenset(),
) -> list[Match]:
    """Rank beliefs by words alone. A question with no subject matches them all."""
    asked = {language.stem(word): word for word in language.content_words(question)}
    most = limit + _SPARE + len(without)
    if asked.keys() <= WEAK_WORDS:
        found = [Match(belief, 1.0) for belief in beliefs.top_ranked(store, project, most)]
    else:
        found = _by_words(store, dict(list(asked.items())[:_MAX_WORDS]), project, most)
    return _best_first(store, [m for m in found if m.belief.key not in without])[:limit]


def _best_first(store: Store, found: list[Match]) -> list[Match]:
    clock = WorkClock(store)
    best = max((match.relevance for match in found), default=0)
    kept = [match for match in found if match.relevance >= _MIN_OF_BEST * best]
    return sorted(
        kept, key=lambda m: (-m.relevance * rank_weight(m.belief, clock), -m.belief.fresh_at)
    )


def _by_words(store: Store, asked: dict[str, str], project: int | None, most: int) -> list[Match]:
    """Score beliefs by the rarity of the words they hold. Unlike in BM25, length is ignored."""
    scores: dict[int, float] = defaultdict(float)
    telling: set[int] = set()
    possible = 0.0
    for stem, word in asked.items():
        holders = dict.fromkeys(beliefs.with_word(store, word, project, own=False), _RELATED)
        holders |= dict.fromkeys(beliefs.with_word(store, word, project, own=True), 1.0)
        is_weak = stem in WEAK_WORDS
        weight = math.log(1 + _RARITY_SCALE / max(len(holders), 1)) * (_WEAK if is_weak else 1)
        possible += weight
        for key, share in holders.items():
            scores[key] += weight * share
        telling.update(() if is_weak else holders)
    best = sorted(telling, key=lambda key: -scores[key])[:most]
    return [
        Match(belief, scores[belief.key] / possible) for belief in beliefs.with_keys(store, best)
    ]
