"""Choosing the few turns that are worth reading and scoring, however many there are."""

from collections import defaultdict
from itertools import chain

from amnesia.core.strip import errors
from amnesia.history.search.terms import Term
from amnesia.store import Store, search
from amnesia.store.search import IndexedTurn, SearchScope
from amnesia.store.words import phrase

_MAX_CHECKED = 6
"""How many common words are looked for in the older candidates. The rest say too little."""


def as_typed(
    store: Store, query: str, terms: list[Term], scope: SearchScope, most: int
) -> list[int]:
    if _never_meet(terms):
        return []
    return search.matching(store, phrase(query), scope, most, typed=query)


def by_terms(store: Store, terms: list[Term], scope: SearchScope, most: int) -> list[int]:
    """Return the turns with the most and the rarest of the terms, roughly best first."""
    terms = [term for term in terms if term.holders]
    found = _with_all(store, terms, scope, most)
    if len(found) < most:
        found += _with_all(store, terms[:2], scope, most // 2) if terms[2:] else []
        found += search.first_within(store, _by_rarity(terms), scope, most)
    if len(found) < most and terms[1:]:
        # The last holders of a common word may all lie outside the scope.
        found += chain.from_iterable(_with_all(store, [term], scope, most) for term in terms[:2])
    return list(dict.fromkeys(found))


def _with_all(store: Store, terms: list[Term], scope: SearchScope, most: int) -> list[int]:
    """Ask the index for turns with all the terms, unless the lists of holders already tell."""
    if _never_meet(terms) or not any(term.listed_from for term in terms):
        return []
    found = search.matching(store, " AND ".join(term.expression for term in terms), scope, most)
    for term in terms:
        term.holders.update(found)
    return found


def _never_meet(terms: list[Term]) -> bool:
    """Tell whether the rare terms alone show that no turn has them all."""
    complete = [term.holders for term in terms if not term.listed_from]
    return bool(complete) and not set.intersection(*complete)


def _by_rarity(terms: list[Term]) -> list[int]:
    scores: dict[int, float] = defaultdict(float)
    for term in terms:
        for number in term.holders:
            scores[number] += term.rarity
    return sorted(sorted(scores, reverse=True), key=scores.__getitem__, reverse=True)


def complete_holders(store: Store, terms: list[Term], numbers: set[int]) -> None:
    """Find out which of these turns hold the common words."""
    for term in [term for term in terms if term.listed_from][:_MAX_CHECKED]:
        unknown = [number for number in numbers - term.holders if number < term.listed_from]
        term.holders.update(search.holders_among(store, term.expression, unknown))


def with_this_error(store: Store, query: str, scope: SearchScope, most: int) -> list[IndexedTurn]:
    """Find the error whose name, code or first line is the query."""
    name, line = query.strip("\"'`[]():"), errors.headline(query)
    labels = {errors.name_key(name): name} | ({errors.line_key(line): line} if line else {})
    return _turns_with_errors(store, labels, scope, most)


def with_errors_named(store: Store, query: str, scope: SearchScope, most: int) -> list[IndexedTurn]:
    """Find the errors that a longer query names."""
    labels = {errors.name_key(name): name for name in errors.error_names(query)}
    return _turns_with_errors(store, labels, scope, most) if labels else []


def _turns_with_errors(
    store: Store, labels: dict[str, str], scope: SearchScope, most: int
) -> list[IndexedTurn]:
    """Find errors by their hashes, which is all that is stored, and label each as it was asked."""
    turns = []
    for found in search.with_error(store, labels, scope, most):
        named = ", ".join(label for key, label in labels.items() if key in found.errors)
        text = f"[{found.source} printed {named}]" if found.source else f"[pasted {named}]"
        turns.append(IndexedTurn(found.number, found.session, found.kind, found.at, text))
    return turns
