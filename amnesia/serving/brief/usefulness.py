"""Which beliefs a brief keeps when it cannot hold them all."""

import math
from collections.abc import Collection, Sequence
from enum import IntEnum

from amnesia.core.belief import (
    HALF_LIFE_DAYS,
    PERSON,
    SESSIONS_FOR_THE_BRIEF,
    SITUATIONAL,
    USUAL_HOURS,
    Belief,
    Origin,
    Type,
)
from amnesia.core.period import now
from amnesia.core.timeline import DAY
from amnesia.memory.work_clock import WorkClock
from amnesia.serving.brief import layout
from amnesia.serving.brief.layout import Entry
from amnesia.serving.frame import line
from amnesia.store import Store

_NEW_FOR = 7 * DAY
_MAX_NEW = 3
_OWN_PROJECT = 1.1
_WORTH = {Type.DECISION: 0.8, Type.FACT: 0.6}
"""A rule or a pitfall changes what an agent does. What merely informs is worth less."""


class Tier(IntEnum):
    COUNTED = 0
    STALE = 1
    IMPORTED = 2
    SITUATIONAL = 3
    INFERRED = 4
    STATED = 5
    CORRECTED = 6
    JUST_ADDED = 7
    ASKED_FOR = 8


def is_of_use(belief: Belief) -> bool:
    """Tell whether a belief can help an agent unasked. Usual hours and past events cannot."""
    is_hours = belief.origin is Origin.MEASURED and belief.topic == USUAL_HOURS
    return not is_hours and belief.type is not Type.EVENT


def waits_for_its_subject(belief: Belief) -> bool:
    """Tell whether a belief is about one subject, and few sessions suggest it.

    A model gives a fact keywords unless it bears on most tasks.
    """
    is_guess = belief.origin is Origin.INFERRED and not belief.author.is_team
    is_narrow = belief.type is Type.FACT and belief.author.is_any_model and bool(belief.tags)
    is_seldom = belief.sessions < SESSIONS_FOR_THE_BRIEF
    return (belief.type in SITUATIONAL or is_narrow) and is_guess and is_seldom


def ranked(store: Store, found: Sequence[Belief], just_said: Collection[int] = ()) -> list[Entry]:
    """Rank beliefs, the most useful first."""
    at, clock, useful = now(), WorkClock(store), list(filter(is_of_use, found))
    saved = [b for b in useful if b.author == PERSON or b.author.is_agent or b.key in just_said]
    saved.sort(key=_added_at)
    own, shared = [b for b in saved if b.project], [b for b in saved if not b.project]
    newest = [
        belief
        for group in (own, shared)
        for is_situational in (False, True)
        for belief in [b for b in group if (b.type in SITUATIONAL) == is_situational][-_MAX_NEW:]
    ]
    new = {b.key for b in newest if at - _added_at(b) < _NEW_FOR and not b.stale}

    def has_faded(belief: Belief) -> bool:
        return clock.age(belief) > HALF_LIFE_DAYS * max(belief.sessions, 1)

    def rank(belief: Belief) -> tuple[float, ...]:
        own = standing(belief)
        # A decision that the brief leaves out still comes with its subject, and a rule may not.
        return (min(own[0], Tier.SITUATIONAL.value), *own) if belief.type in SITUATIONAL else own

    def standing(belief: Belief) -> tuple[float, ...]:
        if belief.key in new:
            return Tier.JUST_ADDED.value, _added_at(belief)
        worth = (
            clock.confidence(belief)
            * math.sqrt(max(belief.sessions, 1))
            * _WORTH.get(belief.type, 1)
        )
        worth *= _OWN_PROJECT if belief.project else 1
        return _tier(belief).value, round(worth, 2), belief.fresh_at

    entries = (
        Entry(rank(b), b.key, "" if has_faded(b) else _heading(b), line(b), b.text) for b in useful
    )
    return sorted(entries, reverse=True)


def about_files(found: Sequence[Belief]) -> list[Entry]:
    """Make entries that come before all others."""
    first = Tier.ASKED_FOR.value
    return [
        Entry((first, _tier(b).value, b.fresh_at), b.key, layout.FILES, line(b), b.text)
        for b in found
    ]


def _added_at(belief: Belief) -> int:
    return max(belief.created_at, belief.fresh_at)


def _tier(belief: Belief) -> Tier:
    """Class a belief. What an agent can read in the repository is below what was only said."""
    if belief.origin is Origin.MEASURED:
        return Tier.COUNTED
    if belief.stale:
        return Tier.STALE
    if belief.author.is_team and not (belief.sessions or belief.affirmed):
        return Tier.INFERRED  # no client reads it by itself, and the person's own word is above it
    if belief.author.is_imported and not (belief.sessions or belief.affirmed):
        return Tier.IMPORTED
    return Tier[belief.origin.name]


def _heading(belief: Belief) -> str:
    if (
        belief.is_account and belief.sessions <= 1
    ):  # an agent may only have repeated a page that it read
        return ""
    if waits_for_its_subject(belief):
        return ""
    if belief.origin in {Origin.CORRECTED, Origin.MEASURED}:
        return layout.CORRECTIONS if belief.origin is Origin.CORRECTED else layout.HABITS
    by_type = {Type.PREFERENCE: layout.RULES, Type.PITFALL: layout.PITFALLS}
    return by_type.get(belief.type, layout.PROJECT)
