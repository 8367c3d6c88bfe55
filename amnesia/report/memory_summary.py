"""What memory holds and what it has spared the person, over all time."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from amnesia.core import phrases
from amnesia.core.belief import Origin, Status
from amnesia.core.period import Zone
from amnesia.memory import views
from amnesia.memory.views import BeliefView
from amnesia.serving.brief.effect import Effect, effects_in, how_to_know, reached
from amnesia.store import Store, beliefs, history, served

_EXAMPLES = 3


@dataclass(frozen=True, slots=True)
class Known:
    origins: Counter[Origin]
    """How many served beliefs there are of each."""
    examples: list[BeliefView]
    """The firmest beliefs, with rules before counted habits."""
    waiting: int


@dataclass(frozen=True, slots=True)
class Spared:
    sentences: list[str]
    """What memory has spared the person. Empty if no session was served and no call refused."""
    example: Effect | None
    """The rule that was said most, however it has fared."""


def known(store: Store, project: int | None, zone: Zone) -> Known:
    """Sum up the beliefs that hold in a project, global ones too, or with None all of them."""
    active, waiting = (
        [b for b in views.listed(store, views.Filter([status])) if _holds(b.project, project)]
        for status in (Status.ACTIVE, Status.SUGGESTED)
    )
    telling = sorted(active, key=lambda belief: belief.origin is Origin.MEASURED)
    return Known(
        Counter(belief.origin for belief in active),
        views.show(store, telling[:_EXAMPLES], zone),
        len(waiting),
    )


def spared(store: Store, project: int | None) -> Spared:
    own = [s for s in history.sessions(store, project=project) if not s.automated]
    told = len(reached(store, own))
    by_belief = served.refusals_by_belief(store)
    guarded = beliefs.with_keys(store, list(by_belief))
    refusals = sum(by_belief[b.key] for b in guarded if _holds(b.project, project))
    repeated = [effect for effect in effects_in(store, own) if effect.said_before]
    sentences = (
        f"Your memory went into {phrases.counted(told, 'session')}." if told else "",
        *(_verdict(repeated) if told else ()),
        f"Guards refused {phrases.counted(refusals, 'tool call')}." if refusals else "",
    )
    example = max((e for e in repeated if e.is_judged), key=lambda e: e.said, default=None)
    return Spared(list(filter(None, sentences)), example)


def _holds(scope: int | None, project: int | None) -> bool:
    return project is None or scope in {None, project}


def _verdict(repeated: list[Effect]) -> Iterator[str]:
    judged = [effect for effect in repeated if effect.is_judged]
    unknown = [effect for effect in repeated if effect.unread_since and not effect.is_judged]
    if judged:
        rules, again = phrases.counted(len(judged), "rule"), sum(bool(e.said_since) for e in judged)
        is_partial = any(effect.unread_since and not effect.said_since for effect in judged)
        where = ", in the sessions that a model has read" if is_partial else ""
        repeats = f"you have had to repeat {again or 'none'} since"
        yield f"Of {rules} that you used to say, {repeats}{where}."
    if unknown:
        rules = phrases.counted(len(unknown), "other rule" if judged else "rule")
        yield f"It is not known if you had to repeat {rules}."
        yield how_to_know(unknown)
    elif not judged:
        yield "It is too soon to tell what that saves."
