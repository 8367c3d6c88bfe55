"""Writing to the log: the one way in which a belief changes."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from amnesia.core.belief import (
    CONFIRMED_ORIGINS,
    CURRENT,
    NEED_THE_PERSON,
    PERSON,
    Action,
    Author,
    Belief,
    Change,
    Claim,
    Evidence,
    Origin,
)
from amnesia.core.errors import UsageError
from amnesia.core.period import now
from amnesia.memory import triggers
from amnesia.memory.concepts import related_words
from amnesia.memory.state import fold
from amnesia.store import Store, beliefs, code_links, log, utterances

_QUOTES_INDEXED = 3


def unique_key() -> int:
    return int.from_bytes(os.urandom(8), signed=True)


def spare_guarded(going: Iterable[Belief], author: Author) -> None:
    """Refuse to let anyone but the person remove a belief, and its guard with it."""
    for belief in going:
        if belief.guards and author != PERSON:
            raise UsageError(
                f"{belief.short_id} has a guard, so only the person can change it, outside an "
                "agent's shell."
            )


def spare_stated(going: Iterable[Belief], author: Author) -> None:
    """Refuse to let an agent remove what the person stands behind."""
    for belief in going:
        if belief.origin in CONFIRMED_ORIGINS and belief.status in CURRENT and author != PERSON:
            raise UsageError(
                f"{belief.short_id} is the person's own word, so it stays. Quote them withdrawing "
                "it, or ask them to do this themselves, outside an agent's shell."
            )


class Act:
    """Changes that are made, and undone, together. The caller holds the write lock."""

    def __init__(self, store: Store, author: Author, key: int | None = None) -> None:
        self._store, self._author, self._key = store, author, key or unique_key()

    def claim(self, belief: int, claim: Claim) -> Belief:
        return self._record(belief, Action.CLAIM, claim=claim)

    def confirm(self, belief: Belief) -> Belief:
        confirmed = self._record(belief.key, Action.CONFIRM)
        return self.carry_out(confirmed)

    def carry_out(self, correction: Belief) -> Belief:
        """Overrule what an agent's correction was for, if that has waited for the person."""
        wrong = beliefs.latest_wording(self._store, correction.replaces)
        if wrong and wrong.key != correction.key and correction.origin is Origin.CORRECTED:
            self.overrule(wrong, correction.key)
            return self.guard(correction, tuple(dict.fromkeys(correction.guards + wrong.guards)))
        return correction

    def overrule(self, belief: Belief, replacement: int | None) -> Belief:
        spare_guarded([belief], self._author)
        return self._record(belief.key, Action.OVERRULE, other=replacement)

    def supersede(self, belief: Belief, replacement: int | None, reason: str = "") -> Belief:
        return self._record(belief.key, Action.SUPERSEDE, other=replacement, reason=reason)

    def reverse(self, belief: Belief, winner: int, reason: str) -> Belief:
        return self._record(belief.key, Action.REVERSE, other=winner, reason=reason)

    def set_aside(self, belief: Belief, winner: Belief) -> Belief:
        return self._record(belief.key, Action.SET_ASIDE, other=winner.key)

    def hold(self, belief: Belief, firmer: Belief | None) -> Belief:
        """Make a guess wait for the person, since it opposes `firmer` or is not their word."""
        reason = f"opposes {firmer.short_id}" if firmer else "not your own words"
        return self._record(belief.key, Action.HOLD, other=firmer and firmer.key, reason=reason)

    def doubt(self, belief: Belief, reason: str) -> Belief:
        return self._record(belief.key, Action.DOUBT, reason=reason)

    def link(self, belief: Belief, links: Iterable[str]) -> Belief:
        """Replace a belief's links."""
        wanted = tuple(dict.fromkeys(links))
        is_same = wanted == belief.links
        return belief if is_same else self._record(belief.key, Action.LINK, links=wanted)

    def guard(self, belief: Belief, guards: tuple[str, ...]) -> Belief:
        """Replace a belief's guards."""
        if guards == belief.guards:
            return belief
        return self._record(belief.key, Action.LINK, links=belief.links, guards=guards)

    def undo(self, belief: int, act: int) -> Belief:
        return self._record(belief, Action.UNDO, other=act)

    def _record(self, belief: int, action: Action, **details: Any) -> Belief:  # noqa: ANN401
        stamp = unique_key(), log.next_clock(self._store), now(), self._key
        log.append(self._store, Change(*stamp, belief, action, self._author, **details))
        changed = refresh(self._store, belief)
        assert changed  # noqa: S101 - an act either claims a belief or names one that exists
        return changed


def refresh(store: Store, key: int) -> Belief | None:
    """Bring a belief's state, and the words that find it, in line with the log."""
    belief = fold(log.history(store, key))
    if belief:
        about = belief.triggers or triggers.named_in(belief.text)
        evidence = log.evidence_for(store, [key])[key]
        belief = replace(
            belief,
            stale=code_links.why_stale(store, belief),
            triggers=about,
            sessions=len({item.session for item in evidence if item.event}),
            is_account=_is_account(store, belief, evidence),
        )
        # A correction answers the questions that the belief it overruled would have answered.
        replaced = beliefs.get(store, belief.replaces)
        quotes = [item.quote for item in evidence[-_QUOTES_INDEXED:]]
        context = " ".join((replaced.text if replaced else "", belief.topic, *quotes))
        related = related_words(f"{belief.text} {context}")
        if _standing(beliefs.get(store, key)) != _standing(belief):
            store.changed_beliefs.add(key)
        beliefs.save(store, belief, f"{context} {belief.type} {related}")
    return beliefs.get(store, key)


def _standing(belief: Belief | None) -> object:
    """Return all of a belief that decides how it fares against its opposite."""
    return belief and replace(belief, project=None, stale="", links=(), triggers=(), tags=())


def _is_account(store: Store, belief: Belief, evidence: list[Evidence]) -> bool:
    return (
        belief.origin is Origin.INFERRED
        and belief.author.is_any_model
        and belief.type not in NEED_THE_PERSON
        and not utterances.typed_among(store, evidence)
    )
