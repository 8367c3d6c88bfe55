"""A belief's state, which follows from its changes alone and so is the same on every machine."""

from collections.abc import Sequence
from dataclasses import replace

from amnesia.core.belief import (
    CONFIRMED_ORIGINS,
    INFERRED_CAP,
    OFFLINE,
    PERSON,
    Action,
    Belief,
    Change,
    Claim,
    Origin,
    Status,
)

_FIRST_SESSION = 0.5
_EACH_FURTHER_SESSION = 0.15
_STATUS_AFTER = {
    Action.SUPERSEDE: Status.SUPERSEDED,
    Action.REVERSE: Status.SUPERSEDED,
    Action.HOLD: Status.SUGGESTED,
}


def not_undone(history: Sequence[Change]) -> list[Change]:
    undone = {change.other for change in history if change.action is Action.UNDO}
    return [c for c in history if c.action is not Action.UNDO and c.act not in undone]


def fold(history: Sequence[Change]) -> Belief | None:
    """Compute a belief from its changes. None until a claim arrives, as in a partial sync."""
    live = not_undone(history)
    claims = [(change, change.claim) for change in live if change.claim]
    if not claims:
        undone = next((_first(c, c.claim) for c in reversed(history) if c.claim), None)
        for change in live:  # a correction outlasts the line that it overruled
            undone = undone and _apply(undone, change)
        return undone and replace(undone, status=Status.RETRACTED, guards=())
    belief = _first(*claims[0])
    for change in live:
        is_new_wording = change.action is Action.OVERRULE and change.other
        belief = _apply(belief, change) if is_new_wording or not belief.overruled else belief
    evidence = [item for _, claim in claims for item in claim.evidence if item.session]
    if belief.origin is Origin.INFERRED:
        sessions = len({item.session for item in evidence})
        confidence = inferred_confidence(strength_of([claim for _, claim in claims]), sessions)
    else:
        confidence = 1.0 if belief.origin in CONFIRMED_ORIGINS else claims[-1][1].strength
    fresh_at = max((item.at for item in evidence), default=claims[-1][0].at)
    affirmed = next((change.key for change in reversed(live) if _affirms(change)), 0)
    return replace(belief, confidence=confidence, fresh_at=fresh_at, affirmed=affirmed)


def strength_of(claims: Sequence[Claim]) -> float:
    """Return the surest author's strength. The offline learner's last estimate is its only one."""
    offline = [claim.strength for claim in claims if claim.author in OFFLINE and claim.strength]
    others = (claim.strength for claim in claims if claim.author not in OFFLINE)
    return max((*offline[-1:], *others), default=0)


def inferred_confidence(strength: float, sessions: int) -> float:
    return min(INFERRED_CAP, strength * support(sessions))


def support(sessions: int) -> float:
    return _FIRST_SESSION + _EACH_FURTHER_SESSION * max(sessions - 1, 0)


def _affirms(change: Change) -> bool:
    return change.author == PERSON and change.action in {Action.CLAIM, Action.CONFIRM}


def _first(change: Change, claim: Claim) -> Belief:
    return Belief(
        key=change.belief,
        text=claim.text,
        type=claim.type,
        project=claim.project,
        topic=claim.topic,
        tags=claim.tags,
        author=claim.author,
        origin=claim.origin,
        status=claim.status,
        overruled=False,
        confidence=0,
        replaces=claim.replaces,
        replaced_by=None,
        created_at=change.at,
        fresh_at=change.at,
        triggers=claim.triggers,
    )


def _apply(belief: Belief, change: Change) -> Belief:
    if change.claim:
        return _claimed_again(belief, change.claim)
    if change.action is Action.LINK:
        guards = change.guards if change.author == PERSON else None
        return replace(
            belief, links=change.links, guards=belief.guards if guards is None else guards
        )
    if change.action is Action.OVERRULE:
        return _overruled(belief, change)
    if change.action is Action.CONFIRM:
        return _confirmed(belief)
    is_firm = belief.origin in CONFIRMED_ORIGINS and change.action is not Action.REVERSE
    if is_firm or change.action is Action.SET_ASIDE:
        return belief
    status = _STATUS_AFTER.get(change.action, belief.status)
    return replace(belief, status=status, replaced_by=change.other, reason=change.reason)


def _confirmed(belief: Belief) -> Belief:
    is_correction = belief.origin is Origin.CORRECTED or (
        belief.replaces is not None and belief.author.is_agent
    )
    origin = Origin.CORRECTED if is_correction else Origin.STATED
    return replace(belief, origin=origin, status=Status.ACTIVE, replaced_by=None, reason="")


def _overruled(belief: Belief, change: Change) -> Belief:
    if belief.guards and change.author != PERSON:
        return belief  # an agent did this on a machine that had not heard of the guard
    return replace(
        belief, status=Status.RETRACTED, overruled=True, replaced_by=change.other, guards=()
    )


def _claimed_again(belief: Belief, claim: Claim) -> Belief:
    """Apply a further claim. A guess adds only evidence to a count or the person's word."""
    if belief.origin in CONFIRMED_ORIGINS and claim.origin not in CONFIRMED_ORIGINS:
        is_said_again = belief.is_reversed and claim.status is Status.ACTIVE
        return _confirmed(belief) if is_said_again else belief
    if (belief.origin, claim.origin) == (Origin.MEASURED, Origin.INFERRED):
        return belief
    is_new = (claim.text, claim.origin) != (belief.text, belief.origin)
    return replace(
        belief,
        text=claim.text,
        type=claim.type,
        topic=claim.topic or belief.topic,
        tags=claim.tags or belief.tags,
        author=claim.author if is_new else belief.author,
        origin=belief.origin if belief.origin is Origin.CORRECTED else claim.origin,
        status=belief.status if belief.status is Status.ACTIVE else claim.status,
        replaces=claim.replaces or belief.replaces,
        triggers=claim.triggers or belief.triggers,
        reason="",
        replaced_by=None,
    )
