"""Mending the beliefs that an earlier release left in a store.

Those from before format 19 are checked once against today's gates. That goes through the log, so
that `why` shows it and sync carries it.
"""

from collections import defaultdict
from dataclasses import replace
from itertools import groupby

from amnesia.core.belief import (
    AGENT,
    CONFIRMED_ORIGINS,
    CONSOLIDATION,
    CURRENT,
    MENDING,
    MERGED,
    OFFLINE,
    Action,
    Belief,
    Change,
    Origin,
    Status,
)
from amnesia.core.timeline import HOUR
from amnesia.distill import support
from amnesia.memory import authorship, changes_of_mind, compare, state
from amnesia.memory.undoing import in_its_place
from amnesia.memory.verify_quotes import was_withdrawn
from amnesia.memory.write_log import Act, refresh
from amnesia.store import Store, beliefs, log, utterances

_UNCHECKED = "beliefs unchecked until"


def mend_beliefs(store: Store) -> None:
    _correct_dates(store)
    _check_against_gates(store)


def _correct_dates(store: Store) -> None:
    """Date each quote as its turn is, where that had only the time of its file when it was read."""
    if misdated := log.misdated(store):
        with store.writing():
            for _, event, at in misdated:
                log.date_quotes(store, event, at)
            for key in {key for key, _, _ in misdated}:
                if belief := refresh(store, key):
                    _restore_later(store, belief)


def _restore_later(store: Store, belief: Belief) -> None:
    """Bring back what a guess reversed only because it seemed the later word."""
    if belief.origin is Origin.INFERRED:
        for key, act in log.reversals_by(store, belief.key):
            if (loser := beliefs.get(store, key)) and loser.fresh_at > belief.fresh_at:
                Act(store, MENDING).undo(key, act)


def _check_against_gates(store: Store) -> None:
    if not store.recorded(_UNCHECKED):
        return
    with store.writing():
        until = int(store.recorded(_UNCHECKED) or 0)
        by_agents, tidying = (
            [change for change in log.by_authors(store, author) if change.clock <= until]
            for author in (AGENT, CONSOLIDATION)
        )
        for change in (c for c in by_agents if c.action is Action.OVERRULE):
            _restore_stated(store, change)
        _restore_swept(store, [c for c in tidying if c.action is Action.SUPERSEDE and not c.other])
        for change in (c for c in reversed(tidying) if c.claim):
            _undo_unrelated(store, change, [c for c in tidying if c.act == change.act])
        for belief in beliefs.learned(store):
            _drop_contrary_quotes(store, belief)
        for belief in beliefs.with_status(store, [Status.ACTIVE], Origin.INFERRED):
            if belief.author.is_any_model and _is_foreign(store, belief):
                Act(store, MENDING).hold(belief, None)
        for belief in beliefs.with_status(store, CURRENT):
            if not belief.triggers:  # format 11 kept none
                refresh(store, belief.key)
        changes_of_mind.settle_these(store, beliefs.with_status(store, CURRENT))
        store.record(_UNCHECKED, "")


def _before(store: Store, change: Change) -> Belief | None:
    """Return a belief as it was before one of its changes."""
    return state.fold([c for c in log.history(store, change.belief) if c.clock < change.clock])


def _restore_stated(store: Store, overruling: Change) -> None:
    """Bring back what the person stated and an agent overruled with no word from them."""
    was, now = _before(store, overruling), beliefs.get(store, overruling.belief)
    if not (was and now and was.origin in CONFIRMED_ORIGINS and was.status is Status.ACTIVE):
        return
    instead = in_its_place(store, now)
    if instead and (instead.key, instead.origin) != (overruling.other, Origin.INFERRED):
        return
    if not was_withdrawn(store, now, overruling.at):
        Act(store, MENDING).undo(now.key, overruling.act)
        if instead:
            Act(store, MENDING).hold(instead, now)


def _restore_swept(store: Store, retirements: list[Change]) -> None:
    """Serve again what one consolidation retired wholesale, and ask the person about it."""
    for _, together in groupby(retirements, lambda change: change.at // HOUR):
        made = {change.belief: change for change in together}
        going = list(filter(None, (_before(store, change) for change in made.values())))
        at = max(change.at for change in made.values())
        guesses = beliefs.with_status(store, [Status.ACTIVE], Origin.INFERRED)
        staying = [b for b in guesses if b.created_at <= at and b.key not in made]
        for belief in support.sweeping(going, staying):
            change, now = made[belief.key], beliefs.get(store, belief.key)
            if now and now.status is Status.SUPERSEDED and now.reason == change.reason:
                Act(store, MENDING).undo(belief.key, change.act)
                Act(store, MENDING).doubt(belief, change.reason)


def _undo_unrelated(store: Store, wording: Change, act: list[Change]) -> None:
    """Undo a merge whose text does not follow from the guesses that it replaced."""
    now = beliefs.get(store, wording.belief)
    if not (now and wording.claim and now.origin is Origin.INFERRED and now.status in CURRENT):
        return
    parts = [change for change in act if change.claim or change.reason == MERGED]
    sources = list(filter(None, (_before(store, change) for change in parts)))
    evidence = log.evidence_for(store, [now.key])[now.key]
    if now.text != wording.claim.text or support.follows(
        now.text, [source.text for source in sources], evidence
    ):
        return
    mending = Act(store, MENDING)
    for change in parts:
        mending.undo(change.belief, change.act)
    # Later evidence was logged under the unrelated words, and would keep them alive.
    for later in state.not_undone(log.history(store, now.key)):
        if later.claim and later.claim.text == now.text:
            mending.undo(now.key, later.act)


def _drop_contrary_quotes(store: Store, belief: Belief) -> None:
    """Claim a belief again without the quotes that say its opposite."""
    contrary = defaultdict(set)
    claims = [(c, c.claim) for c in state.not_undone(log.history(store, belief.key)) if c.claim]
    for change, claim in claims:
        for item in claim.evidence:
            if (claim.author in OFFLINE and compare.at_odds(belief.text, item.quote)) or (
                claim.author.is_model
                and support.is_contradicted(belief.text, item.quote, item.quote)
            ):
                contrary[change.key].add(item)
    for change, claim in claims:
        if change.key in contrary:
            Act(store, MENDING).undo(belief.key, change.act)
            kept = tuple(item for item in claim.evidence if item not in contrary[change.key])
            if kept or belief.origin is not Origin.INFERRED:
                again = replace(claim, text=belief.text, type=belief.type, evidence=kept)
                Act(store, claim.author).claim(belief.key, again)


def _is_foreign(store: Store, belief: Belief) -> bool:
    """Tell whether a belief is an order that only an agent gave, or rests only on pasted text."""
    if belief.is_account:
        return support.is_order(belief.text)
    evidence = log.evidence_for(store, [belief.key])[belief.key]
    typed = utterances.typed_among(store, evidence)
    return bool(evidence) and all(
        authorship.is_quoted(item.quote, typed.get(item.event, "")) for item in evidence
    )
