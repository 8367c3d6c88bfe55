"""The part of a session that is worth a model's reading.

The person's words are all there, bar repeated chores. The agent's cost far more, so they are shown
only where it gave reasons, where the person objected, and where a failure keeps coming back.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from amnesia.core import language
from amnesia.core.strip.plain import shorten
from amnesia.core.timeline import (
    LIST_SEPARATOR,
    MENU,
    Kind,
    Outcome,
    StrippedEvent,
)
from amnesia.distill import passages
from amnesia.distill.recurring import RecurringFailures
from amnesia.distill.rounds import Round, approved_parts, rounds
from amnesia.memory.authorship import looks_pasted
from amnesia.model.messages import tokens_in

_MAX_TYPED_CHARS = 1500
_MAX_PASTED_CHARS = 500
_MAX_REPEAT_CHARS = 200
_MAX_QUESTION_CHARS = 600
_CHARS_AT_FRICTION = 320
_CHARS_OF_A_QUESTION = 160
_MAX_NAMED = 3
_MAX_CHORE_WORDS = 4
_TOKENS_A_TURN = 5
_PASSAGE_TOKENS_A_ROUND = 160
"""How much of the agent's reasons a session may show for each turn or approved plan."""

_OBJECTION = re.compile(
    rf"{language.NEGATION}|^no\b|\b(?:why|wrong|instead|again|still|remember|memory|learning|should)"
    r"\b|\b(?:claude|agents)\.md|[!?！？]{2}|[不别没又]|为什么|记住|ない|違|覚え|\bn[ãa]o\b",
    re.IGNORECASE,
)


class ExcerptTurn(NamedTuple):
    speaker: str
    text: str


class Exchange(NamedTuple):
    """One turn of the person's, after what the agent did before it."""

    until: int
    turns: list[ExcerptTurn]

    @property
    def involves_the_person(self) -> bool:
        return any(turn.speaker in {"person", "pasted", "plan"} for turn in self.turns)

    @property
    def tokens(self) -> int:
        return sum(tokens_in(turn.text) + _TOKENS_A_TURN for turn in self.turns)


def exchanges(
    events: Sequence[StrippedEvent], after: int, recurring: RecurringFailures
) -> list[Exchange]:
    """Condense the events after a time."""
    unread = [its for its in rounds(events) if _end(its) > after]
    approved = approved_parts(events)
    plans = {r.key for its in unread for r in its.replies if r.key in approved and r.tool != MENU}
    room = _PASSAGE_TOKENS_A_ROUND * (sum(bool(its.reaction) for its in unread) + len(plans))
    shown = passages.chosen(unread, approved, room)
    found = []
    said: set[str] = set()
    for its in unread:
        typed = _typed(its, said, is_answer=any(r.key in shown for r in its.closing))
        turns = _agent_turns(its if typed else its._replace(reaction=None), shown, plans, recurring)
        found.append(Exchange(_end(its), [*turns, *filter(None, [typed])]))
    return found


def _end(its: Round) -> int:
    return (its.reaction or its.work[-1]).at


def _typed(its: Round, said: set[str], *, is_answer: bool) -> ExcerptTurn | None:
    """Show the turn that ends a round, unless it is a bare go-ahead or a chore said before."""
    if (event := its.reaction) is None:
        return None
    text, normal = _one_line(event.text), language.normal(event.text)
    is_pasted, is_repeat = looks_pasted(event.text), normal in said
    said.add(normal)
    if event.kind != Kind.FEEDBACK and not (is_answer and its.is_taken_up):
        is_chore = len(language.words(text)) <= _MAX_CHORE_WORDS and not _is_objection(event)
        if not language.content_words(text) or (is_repeat and is_chore):
            return None
    most = _MAX_REPEAT_CHARS if is_repeat else _MAX_PASTED_CHARS if is_pasted else _MAX_TYPED_CHARS
    return ExcerptTurn("pasted" if is_pasted else "person", shorten(text, most))


def _agent_turns(
    its: Round, shown: dict[int, list[str]], plans: set[int], recurring: RecurringFailures
) -> Iterator[ExcerptTurn]:
    """Show the chosen passages after the failures that led to them, and what was objected to."""
    stopped = any(e.kind == Kind.INTERRUPT or e.outcome == Outcome.REFUSED for e in its.work)
    objected = its.reaction is not None and (stopped or _is_objection(its.reaction))
    last = next(reversed(its.replies), None)
    for failed, reply in _after_failures(its.work):
        parts = shown.get(reply.key, [])
        sessions = recurring.to_show(failed.failure) if failed else 0
        if failed and (sessions or parts):
            count = f", as in {sessions} sessions in all" if sessions else ""
            yield ExcerptTurn("failed", f"{_deeds([failed])} #{failed.failure}{count}")
            parts = parts or [next(passages.split(reply.text))]
        if reply is last:
            ending = map(_one_line, _ending(its, reply, objected=objected))
            unsaid = " ".join(s for s in ending if not any(s in part for part in parts))
            parts = [*parts, *filter(None, [shorten(unsaid, _MAX_QUESTION_CHARS)])]
        if parts:
            yield ExcerptTurn("plan" if reply.key in plans else "agent", " … ".join(parts))
        if sessions:
            later = (e for e in its.work[its.work.index(reply) :] if e.programs)
            if deeds := _deeds(list(islice(later, 1))):
                yield ExcerptTurn("did", deeds)
    if objected and (deeds := _deeds(its.work)):
        yield ExcerptTurn("did", deeds)
    if objected and stopped:
        yield ExcerptTurn("stopped", "")


def _after_failures(
    work: Sequence[StrippedEvent],
) -> Iterator[tuple[StrippedEvent | None, StrippedEvent]]:
    """Pair each reply with the command just before it, if that failed."""
    failed = None
    for event in work:
        if event.programs and event.outcome != Outcome.UNKNOWN:
            failed = event if event.outcome == Outcome.FAILED else None
        elif event.kind == Kind.REPLY and event.text:
            yield failed, event
            failed = None


def _is_objection(event: StrippedEvent) -> bool:
    """Tell whether a turn may answer or correct the agent. A miss only costs it some context."""
    return event.kind == Kind.FEEDBACK or bool(
        _OBJECTION.search(event.text) and not looks_pasted(event.text)
    )


def _ending(its: Round, reply: StrippedEvent, *, objected: bool) -> list[str]:
    """Return the reply's last sentences, as far as the person's next turn needs them."""
    if its.reaction is None:
        return []
    sentences = language.sentences(reply.text)
    questions = [sentence for sentence in sentences if sentence.endswith(("?", "？"))]
    if its.reaction.kind == Kind.FEEDBACK and questions:  # a menu asks several at once
        return questions
    kept = sentences[-1:]
    if not objected:
        return [last for last in kept if last in questions and len(last) <= _CHARS_OF_A_QUESTION]
    for sentence in reversed(sentences[:-1]):
        if len(sentence) + sum(map(len, kept)) > _CHARS_AT_FRICTION:
            break
        kept.insert(0, sentence)
    return kept


def _deeds(work: Sequence[StrippedEvent]) -> str:
    """Name the last few programs that were run and files that were edited."""
    deeds = (
        deed
        for event in reversed(work)
        for deed in reversed((event.programs or event.files).split(LIST_SEPARATOR))
        if deed
    )
    return ", ".join(reversed(list(dict.fromkeys(deeds))[:_MAX_NAMED]))


def _one_line(text: str) -> str:
    return " ".join(text.split())
