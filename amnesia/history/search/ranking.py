"""From a query to its hits: gather candidates, score them, and put them in order."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from enum import StrEnum
from itertools import chain
from typing import NamedTuple

from amnesia.core.language import folded, unmarked
from amnesia.core.period import Zone, now
from amnesia.core.timeline import MINUTE
from amnesia.history.search import candidates
from amnesia.history.search.dates import split_date
from amnesia.history.search.terms import Term, terms_of
from amnesia.model import embeddings
from amnesia.store import Store, search
from amnesia.store.search import IndexedTurn, Neighbours, SearchScope

_MAX_QUERY_CHARS = 2000
_CANDIDATES = 40
_SEEDS = 12
"""How many of the first candidates have their neighbours taken as candidates too."""
_MEANING_WEIGHT = 1.0
_IN_PERIOD_BONUS = 0.5
_TOLD_LATER = 3 * 24 * 60 * MINUTE
"""How far past a named day to look, since a day's work is often spoken of later."""

# What a word counts for in the turns before and after, nearest first. An answer seldom repeats
# the words of its question.
_WEIGHTS_BEFORE = (0.7, 0.4)
_WEIGHTS_AFTER = (0.4, 0.3)
_REACH = len(_WEIGHTS_BEFORE)
_SESSION_WEIGHT = 0.5
_SATURATION = 0.6
_LENGTH_WEIGHT = 0.2
_NEAR_IN_MEANING = (0.5, 0.25)


class Match(StrEnum):
    EXACT = "exact"
    ALL_WORDS = "all words"
    SOME_WORDS = "some words"
    MEANING = "meaning"


class Hit(NamedTuple):
    turn: IndexedTurn
    match: Match


def find(store: Store, query: str, limit: int, zone: Zone, scope: SearchScope) -> list[Hit]:
    """Search the turns. Those that hold the query as typed come first, then the rest by score."""
    query = query.encode("utf-8", "ignore").decode().replace("\0", " ").strip()[:_MAX_QUERY_CHARS]
    query = unmarked(query).strip()
    if not query:
        return []
    said = _in_text(store, query, limit, zone, scope)
    hits = [hit for hit in said if hit.match is Match.EXACT]
    hits += (
        Hit(turn, Match.EXACT) for turn in candidates.with_this_error(store, query, scope, limit)
    )
    hits += said
    hits += (
        Hit(turn, Match.SOME_WORDS)
        for turn in candidates.with_errors_named(store, query, scope, limit)
    )
    first: dict[int, Hit] = {}
    for hit in hits:
        first.setdefault(hit.turn.number, hit)
    return list(first.values())[:limit]


def _in_text(store: Store, query: str, limit: int, zone: Zone, scope: SearchScope) -> list[Hit]:
    period, undated = split_date(query, zone.day(now()), zone)
    terms = terms_of(store, undated) or terms_of(store, query)
    scopes = [scope]
    if period:
        scopes.append(scope._replace(start=period.start, end=period.end + _TOLD_LATER))
    most = max(limit, _CANDIDATES)
    meaning = embeddings.meaning_of(store, query) if terms else None
    lists = [candidates.by_terms(store, terms, each, most) for each in scopes]
    typed = candidates.as_typed(store, query, terms, scope, most)
    if not (typed or lists[0]):
        typed = search.containing(store, query, scope, most)
    if meaning:
        lists += (meaning.nearest_turns(each, most) for each in scopes)
    seeds = search.neighbours(store, {n for found in lists for n in found[:_SEEDS]}, _REACH)
    numbers = set(chain(typed, *lists, *chain.from_iterable(seeds.values())))
    if not numbers:
        return []
    candidates.complete_holders(store, terms, numbers)
    turns = search.turns(store, numbers)
    beside = seeds | search.neighbours(store, numbers - seeds.keys(), _REACH)
    similarity = meaning.similarity_of_turns(numbers) if meaning else {}
    scores = _blended(_word_scores(turns, terms, beside), _meaning_scores(similarity, beside))
    hits = []
    for turn in turns:
        if period and scopes[-1].start <= turn.at < scopes[-1].end:
            scores[turn.number] *= 1 + _IN_PERIOD_BONUS * (2 if turn.at < period.end else 1)
        has_words = _match(turn, query, terms, is_typed=turn.number in typed)
        if has_words or similarity.get(turn.number, 0) >= embeddings.ALIKE:
            hits.append(Hit(turn, has_words or Match.MEANING))
    hits.sort(key=lambda h: (h.match is not Match.EXACT, -scores[h.turn.number], -h.turn.at))
    return hits[:limit]


def _blended(words: Mapping[int, float], meaning: Mapping[int, float]) -> dict[int, float]:
    """Add the two scores. That of words has no scale, so it counts as a share of the best."""
    best = max(words.values()) or 1
    # A turn that has no vector yet is taken for an average candidate.
    usual = sum(meaning.values()) / len(meaning) if meaning else 0
    return {n: score / best + _MEANING_WEIGHT * meaning.get(n, usual) for n, score in words.items()}


def _match(turn: IndexedTurn, query: str, terms: list[Term], *, is_typed: bool) -> Match | None:
    held = [turn.number in term.holders for term in terms]
    if is_typed or (any(held) and folded(query) in folded(turn.text)):
        return Match.EXACT
    if any(held):
        return Match.ALL_WORDS if all(held) else Match.SOME_WORDS
    return None


def _word_scores(
    turns: Sequence[IndexedTurn], terms: Sequence[Term], beside: Mapping[int, Neighbours]
) -> dict[int, float]:
    """Score by BM25, in which a turn may borrow a term from its neighbours and its session."""
    usual_length = sum(len(turn.text) for turn in turns) / len(turns)
    in_session: dict[int, set[str]] = defaultdict(set)
    for turn in turns:
        in_session[turn.session].update(t.stem for t in terms if turn.number in t.holders)
    scores = {}
    for turn in turns:
        text, (before, after) = folded(turn.text), beside[turn.number]
        lenders = [
            *zip(before, _WEIGHTS_BEFORE, strict=False),
            *zip(after, _WEIGHTS_AFTER, strict=False),
        ]
        damping = _SATURATION * (
            1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * len(turn.text) / usual_length
        )
        score = 0.0
        for term in terms:
            if term.stem not in in_session[turn.session]:
                continue
            if turn.number in term.holders:
                count = text.count(term.stem) or 1
                share = count * (1 + _SATURATION) / (count + damping)
            else:
                share = max((lent for n, lent in lenders if n in term.holders), default=0)
            score += term.rarity * (share + _SESSION_WEIGHT)
        scores[turn.number] = score
    return scores


def _meaning_scores(
    similarity: Mapping[int, float], beside: Mapping[int, Neighbours]
) -> dict[int, float]:
    """Score by similarity to the query, drawn up towards that of the turn before or after."""
    scores = {}
    for number, own in similarity.items():
        lifts = (
            share * (similarity.get(side[0], own) - own)
            for side, share in zip(beside[number], _NEAR_IN_MEANING, strict=True)
            if side
        )
        scores[number] = own + max((0, *lifts))
    return scores
