"""Settling beliefs that oppose each other, so that only the person's later word is served.

`settle` runs at the end of every transaction that changed a belief, whoever changed it.
"""

from collections.abc import Collection, Iterator
from functools import cache, partial
from typing import NamedTuple

from amnesia.core.belief import (
    CONFIRMED_ORIGINS,
    CURRENT,
    LATER_WORD,
    NOT_SAID,
    OUTRANKED,
    PERSON,
    REVERSED,
    WORDING,
    Action,
    Author,
    Belief,
    Change,
    Evidence,
    Origin,
    Status,
    Type,
)
from amnesia.core.period import Zone
from amnesia.memory import compare, state
from amnesia.memory.write_log import Act
from amnesia.store import Store, beliefs, log

_COMPARISON = Author("a comparison with your own rule")


class _Said(NamedTuple):
    """When a belief was last said. The clock parts two things that one millisecond holds."""

    at: int
    clock: int


class _Side(NamedTuple):
    belief: Belief
    history: list[Change]

    @property
    def said(self) -> _Said:
        return max(self._tellings(), default=_Said(self.belief.fresh_at, 0))

    @property
    def is_imported(self) -> bool:
        return self.belief.author.is_imported and not self.belief.affirmed

    @property
    def quotes(self) -> list[tuple[Evidence, str]]:
        """List the turns that it cites, each with the author who cited it."""
        claims = (change.claim for change in state.not_undone(self.history) if change.claim)
        return [(item, claim.author) for claim in claims for item in claim.evidence if item.event]

    def _tellings(self) -> Iterator[_Said]:
        is_guess = self.belief.origin is Origin.INFERRED
        for change in state.not_undone(self.history):
            claim = change.claim
            is_saved = change.author == PERSON or (is_guess and change.author.is_agent)
            if is_saved and (claim or change.action is Action.CONFIRM):
                yield _Said(change.at, change.clock)
            # A mere suggestion that is added to a served belief may quote a one-off request.
            elif claim and claim.status in {Status.ACTIVE, self.belief.status}:
                yield from (_Said(item.at, 0) for item in claim.evidence if item.session)


def settle(store: Store) -> None:
    """Settle each belief that the open transaction changed against those served beside it."""
    while store.changed_beliefs:
        changed = beliefs.with_keys(store, store.changed_beliefs)
        store.changed_beliefs.clear()
        _bring_back(store, changed)
        settle_these(store, changed)


def settle_these(store: Store, changed: Collection[Belief]) -> None:
    if not (chosen := [belief for belief in changed if _can_oppose(belief)]):
        return
    scopes = {belief.project for belief in chosen}
    beside = filter(_can_oppose, beliefs.current_in(store, None if None in scopes else scopes))
    side = cache(partial(_side, store))
    pairs = {frozenset(pair) for pair in _candidates(chosen, list(beside))}
    in_order = [sorted(map(side, pair), key=_lateness) for pair in pairs]
    # The latest word first, so that it settles every belief that it opposes.
    for old, new in sorted(in_order, key=lambda pair: [*map(_lateness, pair[::-1])], reverse=True):
        if _are_at_odds(old, new) and _both_stand(store, old.belief, new.belief):
            _settle(store, old, new)


def lost_to(store: Store, winner: Belief) -> list[Belief]:
    """List the beliefs that one has reversed, or set aside in its project."""
    return beliefs.with_keys(store, [loser for loser, _ in log.reversals_by(store, winner.key)])


def reversed_on(store: Store, at: int) -> str:
    """Word the reason for a reversal, with the day on which the person said it."""
    return f"{REVERSED} on {Zone.named(store.settings.timezone).day(at)}"


def _side(store: Store, belief: Belief) -> _Side:
    return _Side(belief, log.history(store, belief.key))


def _lateness(side: _Side) -> tuple[_Said, int]:
    return side.said, side.belief.key


def _can_oppose(belief: Belief) -> bool:
    is_claim = belief.origin is not Origin.MEASURED and belief.type is not Type.EVENT
    return is_claim and belief.status in CURRENT and not belief.is_held


def _candidates(chosen: list[Belief], beside: list[Belief]) -> Iterator[tuple[Belief, Belief]]:
    """Pair beliefs that meet in some project, and whose words or author say that they clash."""
    index = compare.Index(belief.text for belief in beside)
    by_key = {belief.key: belief for belief in beside}
    for belief in chosen:
        rivals = [beside[place] for place in index.at_odds_with(belief.text)]
        for other in (*rivals, *filter(None, [by_key.get(belief.replaces or 0)])):
            meet = None in {belief.project, other.project} or belief.project == other.project
            if meet and other.key != belief.key:
                yield belief, other


def _are_at_odds(old: _Side, new: _Side) -> bool:
    """Tell whether a later belief reverses an earlier, and the person has not kept both."""
    is_one_telling = old.said == new.said or (old.is_imported and new.is_imported)
    is_declared = new.belief.replaces == old.belief.key and new.belief.origin in CONFIRMED_ORIGINS
    return (
        new.belief.status is Status.ACTIVE
        and not is_one_telling
        and (is_declared or compare.opposed(old.belief.text, new.belief.text))
        and not (_was_restored(old, new) or _was_restored(new, old))
    )


def _was_restored(loser: _Side, winner: _Side) -> bool:
    """Tell whether the person took back one belief's reversal by the other."""
    undone = {c.other for c in loser.history if (c.action, c.author) == (Action.UNDO, PERSON)}
    return any(
        (change.author, change.other) == (LATER_WORD, winner.belief.key) and change.act in undone
        for change in loser.history
    )


def _both_stand(store: Store, *pair: Belief) -> bool:
    now = {belief.key: belief.status for belief in beliefs.with_keys(store, [b.key for b in pair])}
    return all(now.get(belief.key) is belief.status for belief in pair)


def _settle(store: Store, old: _Side, new: _Side) -> None:
    winner, loser = (new, old) if _may_reverse(new, old) else (old, new)
    act = Act(store, LATER_WORD)
    if loser.belief.project is None and winner.belief.project is not None:
        if loser.belief not in lost_to(store, winner.belief):
            act.set_aside(loser.belief, winner.belief)
    elif winner is new:
        act.reverse(old.belief, new.belief.key, reversed_on(store, new.said.at))
    elif new.belief.origin is Origin.INFERRED:
        Act(store, _COMPARISON).hold(new.belief, old.belief)
    else:
        act.reverse(new.belief, old.belief.key, f"{REVERSED} by your own rule")


def _may_reverse(new: _Side, old: _Side) -> bool:
    """Tell whether a later belief is firm enough to take an earlier one's place unasked."""
    if old.belief.origin is Origin.INFERRED:
        return old.belief.is_account or not new.belief.is_account
    if old.belief.guards:  # only the person lifts a guard
        return bool(new.belief.affirmed)
    if new.belief.origin in CONFIRMED_ORIGINS:
        return not (new.is_imported and new.belief.author.is_team)
    return not new.belief.is_account and any(
        item.at > old.said.at
        and compare.opposed(old.belief.text, item.quote)
        and (author == WORDING or old.belief.origin is Origin.STATED)
        for item, author in new.quotes
    )


def _bring_back(store: Store, changed: Collection[Belief]) -> None:
    """Restore what a belief had reversed, once it turns out that the person did not say it."""
    for belief in changed:
        is_undone = belief.status is Status.RETRACTED and not belief.overruled
        if is_undone or belief.status is Status.SUGGESTED or belief.reason in {NOT_SAID, OUTRANKED}:
            for loser, act in log.reversals_by(store, belief.key):
                Act(store, LATER_WORD).undo(loser, act)
