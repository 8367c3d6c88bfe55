"""Making what an agent saved the person's own word, once its quote is found in their prompts."""

import re
from collections.abc import Iterator
from dataclasses import replace

from amnesia.core import language
from amnesia.core.belief import CURRENT, Belief, Evidence, Origin, Status, Utterance
from amnesia.core.lazy import pattern
from amnesia.core.period import now
from amnesia.core.timeline import DAY, HOUR
from amnesia.memory import authorship, compare, state
from amnesia.memory.write_log import Act
from amnesia.store import Store, beliefs, history, log, utterances
from amnesia.store.history import StoredSession

_BACKED = 0.4
_WITHDRAWS = pattern(
    r"\b(?:wrong|forget|drop|remove|delete|retract|withdraw|scrap|scratch|obsolete|outdated"
    r"|out of date|no longer|any ?more|not true)\b",
    re.IGNORECASE,
)
_NAMES_A_BELIEF = pattern(r"\b(?:rule|belief|memory)\b", re.IGNORECASE)


def backing(text: str, quote: str, said: str) -> str | None:
    """Find the quote in what the person said, provided that it supports `text`.

    Otherwise an agent could lend any claim the person's authority with any three of their words.
    """
    found = _in_own_words(quote, said)
    if found is None or not compare.covers(found[0], text, _BACKED):
        return None
    # The quote may have been cut from behind a denial in its sentence.
    return found[0] if compare.covers(found[1], text, _BACKED) else None


def withdrawing(wrong: Belief, quote: str, said: str) -> str | None:
    """Find the quote in what the person said, provided that it takes a belief back."""
    if (found := _in_own_words(quote, said)) is None:
        return None
    words, sentence = found
    is_about_it = compare.related(sentence, wrong.text) or wrong.short_id in sentence
    is_named = _WITHDRAWS.search(sentence) and (is_about_it or _NAMES_A_BELIEF.search(sentence))
    is_against = compare.opposed(wrong.text, sentence)
    is_restated = compare.covers(wrong.text, sentence)
    return words if is_against or (is_named and not is_restated) else None


def correcting(wrong: Belief, text: str, quote: str, said: str) -> str | None:
    """Find the quote by which the person overrules a belief, with `text` or with nothing."""
    if not text:
        return withdrawing(wrong, quote, said)
    is_about_it = wrong.origin is Origin.INFERRED or compare.related(wrong.text, f"{text}. {said}")
    return backing(text, quote or text, said) if is_about_it else None


def proof_of_correction(store: Store, wrong: Belief, text: str, quote: str) -> Evidence | None:
    """Look for the person's correction in their prompts of the last day."""
    near = _said_near(store, history.sessions(store), wrong.project, now())
    for said in (said for said in near if said.at > wrong.fresh_at):
        if words := correcting(wrong, text, quote, said.text):
            return Evidence(said.session, said.event, said.at, words)
    return None


def was_withdrawn(store: Store, wrong: Belief, at: int) -> bool:
    """Tell whether the person took a belief back in their prompts of the day before a time."""
    return any(
        withdrawing(wrong, sentence, said.text)
        for said in _said_near(store, history.sessions(store), wrong.project, at)
        for sentence in language.sentences(said.text)
    )


def verify_quotes(store: Store) -> int:
    """Promote the guesses whose quote is in a prompt of that project and time. Count them."""
    with store.writing():
        guesses = beliefs.with_status(store, CURRENT, Origin.INFERRED)
        waiting = [belief for belief in guesses if belief.author.is_agent]
        sessions = history.sessions(store) if waiting else []
        return sum(_verify(store, belief, sessions) for belief in waiting)


def _verify(store: Store, belief: Belief, sessions: list[StoredSession]) -> bool:
    change = [c for c in state.not_undone(log.history(store, belief.key)) if c.claim][-1]
    claim = change.claim
    assert claim  # noqa: S101
    quote = next((item.quote for item in claim.evidence if not item.session), claim.text)
    firmer = beliefs.get(store, belief.replaced_by or belief.replaces)
    firmer = firmer if firmer and firmer.status in CURRENT else None
    if firmer and firmer.guards:
        return False
    for said in _said_near(store, sessions, belief.project, change.at):
        if firmer is None:
            words = backing(claim.text, quote, said.text)
        else:
            words = correcting(firmer, claim.text, quote, said.text)
        if words and (firmer is None or said.at > firmer.fresh_at):
            log.drop_unproven(store, belief.key)
            origin = Origin.STATED if belief.replaces is None else Origin.CORRECTED
            proof = Evidence(said.session, said.event, said.at, words)
            proven = replace(claim, origin=origin, status=Status.ACTIVE, evidence=(proof,))
            # As part of the agent's own act, so that one undo takes back both.
            act = Act(store, claim.author, change.act)
            act.carry_out(act.claim(belief.key, proven))
            return True
    return False


def _said_near(
    store: Store, sessions: list[StoredSession], project: int | None, at: int
) -> Iterator[Utterance]:
    """Yield what the person typed in a project in the day before a time, newest first."""
    near = [s for s in sessions if s.ended_at >= at - DAY and project in {None, s.project_key}]
    return reversed(utterances.utterances(store, near, at - DAY, at + HOUR, commands=True))


def _in_own_words(quote: str, said: str) -> tuple[str, str] | None:
    """Return a quote as the person typed it, and its sentence. None if they only passed it on."""
    found = language.quote_pattern(quote).search(said)
    if not (found and found[0]) or authorship.is_quoted(found[0], said):
        return None
    return found[0], language.sentence_around(said, *found.span())
