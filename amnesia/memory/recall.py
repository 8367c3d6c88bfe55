"""Finding the beliefs that answer a question."""

from collections.abc import Collection
from collections.abc import Set as AbstractSet

from amnesia.core import language
from amnesia.core.belief import SITUATIONAL, Belief, Origin, Type
from amnesia.history import withheld
from amnesia.memory import match
from amnesia.memory.terms import WEAK_WORDS
from amnesia.memory.work_clock import WorkClock
from amnesia.store import Store, beliefs

_SPARE = 200
"""How many more than are wanted are loaded, since their standing can change their order."""
_MIN_SHARE = 0.4
_MIN_STRENGTH = 0.85
"""A belief answers a question if it holds that share of it, or matches with this strength."""
_MIN_OF_BEST = 0.5
# The ranges do not overlap, so no confidence lifts a belief over the origin above it.
_STANDING = {
    Origin.CORRECTED: (1.0, 0.0),
    Origin.STATED: (0.95, 0.0),
    Origin.MEASURED: (0.8, 0.1),
    Origin.INFERRED: (0.55, 0.25),
}
_OWN_PROJECT = 0.02
_STALE = 0.6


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
    """Rank the served beliefs that answer a question. One with no subject gets them all.

    Recalling changes nothing.
    """
    from amnesia.model import embeddings  # here, since hooks import this module

    if language.stems(question) <= WEAK_WORDS:
        return foremost(store, project, limit, without)
    relevance = _by_words(store, question, project, limit + _SPARE, without)
    is_on = embeddings.is_on(store)
    unread = without | withheld.from_embeddings(store).beliefs if is_on else without
    if similarity := embeddings.similarity_of_beliefs(store, question, project, unread):
        alike = sorted(similarity, key=similarity.__getitem__, reverse=True)[: limit + _SPARE]
        keys = relevance.keys() | {key for key in alike if similarity[key] >= embeddings.ALIKE}
        relevance = {k: (relevance.get(k, 0) + max(similarity.get(k, 0), 0)) / 2 for k in keys}
    return best_first(store, relevance)[:limit]


def foremost(
    store: Store,
    project: int | None,
    limit: int,
    without: AbstractSet[int] = frozenset(),
    types: Collection[Type] = tuple(Type),
) -> list[Belief]:
    """Rank served beliefs whatever the question, with rules before what is situational."""
    clock = WorkClock(store)
    found = beliefs.top_ranked(store, project, limit + _SPARE + len(without), types)
    found.sort(key=lambda b: (b.type in SITUATIONAL, -rank_weight(b, clock), -b.fresh_at))
    return [belief for belief in found if belief.key not in without][:limit]


def best_first(store: Store, relevance: dict[int, float]) -> list[Belief]:
    """Load beliefs, and rank them by relevance and standing. Those far behind are dropped."""
    least, clock = _MIN_OF_BEST * max(relevance.values(), default=0), WorkClock(store)
    found = beliefs.with_keys(store, [key for key in relevance if relevance[key] >= least])
    return sorted(found, key=lambda b: (-relevance[b.key] * rank_weight(b, clock), -b.fresh_at))


def _by_words(
    store: Store, question: str, project: int | None, most: int, without: AbstractSet[int]
) -> dict[int, float]:
    """Give each belief that fits a relevance from 0 to 1."""
    found = match.matches(store, question, project, without)
    fitting = [m for m in found if m.share >= _MIN_SHARE or m.strength >= _MIN_STRENGTH][:most]
    best = max((m.evidence for m in fitting), default=1)
    return {m.key: m.evidence / best for m in fitting}
