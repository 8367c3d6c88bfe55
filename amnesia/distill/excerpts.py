"""The part of a session that is worth a model's reading.

The person's words are all there, bar bare assent and repeats. The agent's cost far more, so they
are shown at length only where the person objected or something failed.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from amnesia.core import language
from amnesia.core.strip.plain import shorten
from amnesia.core.timeline import LIST_SEPARATOR, TYPED_KINDS, Kind, Outcome, StrippedEvent
from amnesia.memory.authorship import looks_pasted
from amnesia.model.messages import tokens_in

_MAX_TYPED_CHARS = 1500
_MAX_PASTED_CHARS = 500
_QUESTION_CHARS = 1200
_REPLY_CHARS_AT_FRICTION = 320
_REPLY_CHARS_OTHERWISE = 100
_MAX_CAUSE_CHARS = 240
_MAX_NAMED = 3
_MAX_CHORE_WORDS = 4
_TOKENS_A_TURN = 5

_OBJECTION = re.compile(
    rf"{language.NEGATION}|^no\b|\b(?:why|wrong|instead|again|still|remember|memory|learning|should)"
    r"\b|\b(?:claude|agents)\.md|[!?！？]{2}|[不别没又]|为什么|记住|ない|違|覚え|\bn[ãa]o\b",
    re.IGNORECASE,
)
_CAUSE = re.compile(
    r"\b(?:root cause|caused by|because|the (?:issue|problem|cause|bug|fix) (?:is|was))\b|原因",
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
    def is_typed(self) -> bool:
        return any(turn.speaker in {"person", "pasted"} for turn in self.turns)

    @property
    def tokens(self) -> int:
        return sum(tokens_in(turn.text) + _TOKENS_A_TURN for turn in self.turns)


def exchanges(events: Sequence[StrippedEvent], after: int) -> list[Exchange]:
    """Condense the events after a time. Empty if the person has typed nothing since."""
    found: list[Exchange] = []
    work: list[StrippedEvent] = []
    said: set[str] = set()
    asked = ""
    for event in events:
        if event.kind not in TYPED_KINDS:
            work += [] if event.subagent else [event]
        elif event.text and (event.kind != Kind.COMMAND or " " in event.text):  # not `/clear`
            if event.at > after:
                is_news = _is_news(event, said)
                turns = list(_agent_turns(work, asked, event if is_news else None))
                found.append(Exchange(event.at, [*turns, _typed(event)] if is_news else turns))
                said.add(language.normal(event.text))
            work, asked = [], event.text
    if found and work:
        found.append(Exchange(work[-1].at, list(_agent_turns(work, asked, None))))
    return found


def _is_news(event: StrippedEvent, said: set[str]) -> bool:
    """Tell whether a turn adds something. The same answer to another question does."""
    return event.kind == Kind.FEEDBACK or (
        bool(language.content_words(event.text)) and language.normal(event.text) not in said
    )


def _typed(event: StrippedEvent) -> ExcerptTurn:
    if looks_pasted(event.text):
        return ExcerptTurn("pasted", shorten(_one_line(event.text), _MAX_PASTED_CHARS))
    return ExcerptTurn("person", shorten(_one_line(event.text), _MAX_TYPED_CHARS))


def _agent_turns(
    work: Sequence[StrippedEvent], asked: str, reaction: StrippedEvent | None
) -> Iterator[ExcerptTurn]:
    """Show as much of the agent's work as the failures in it, or the reaction to it, call for."""
    failed = Counter(
        f"{e.programs} #{e.failure}" for e in work if e.programs and e.outcome == Outcome.FAILED
    )
    replies = [_one_line(event.text) for event in work if event.kind == Kind.REPLY and event.text]
    stopped = any(e.kind == Kind.INTERRUPT or e.outcome == Outcome.REFUSED for e in work)
    objected = reaction is not None and (stopped or _is_objection(reaction))
    if failed:
        listed = (f"{name} ×{n}" if n > 1 else name for name, n in failed.most_common(_MAX_NAMED))
        yield ExcerptTurn("failed", shorten(", ".join(listed), _MAX_CAUSE_CHARS))
    cause = _cause(replies) if failed or "[pasted" in asked else ""
    if reaction and reaction.kind == Kind.FEEDBACK and not stopped:
        ending = _ending(replies, _QUESTION_CHARS)  # a menu asks several questions at once
    elif objected or cause:
        ending = _ending(replies, _REPLY_CHARS_AT_FRICTION)
    elif reaction and len(language.words(reaction.text)) > _MAX_CHORE_WORDS:
        ending = _ending(replies, _REPLY_CHARS_OTHERWISE)
    else:
        ending = ""
    if ending:
        yield ExcerptTurn("agent", ending if cause in ending else f"{cause} {ending}")
    if objected and (deeds := _last_deeds(work)):
        yield ExcerptTurn("did", deeds)
    if objected and stopped:
        yield ExcerptTurn("stopped", "")


def _is_objection(event: StrippedEvent) -> bool:
    """Tell whether a turn may answer or correct the agent. A miss only costs it some context."""
    return event.kind == Kind.FEEDBACK or bool(
        _OBJECTION.search(event.text) and not looks_pasted(event.text)
    )


def _cause(replies: Sequence[str]) -> str:
    """Return the last sentence in which the agent names the cause of a failure."""
    sentences = (s for reply in reversed(replies) for s in reversed(language.sentences(reply)))
    return shorten(next(filter(_CAUSE.search, sentences), ""), _MAX_CAUSE_CHARS)


def _ending(replies: Sequence[str], chars: int) -> str:
    last = replies[-1] if replies else ""
    return last if len(last) <= chars else "…" + last[-chars:].split(" ", 1)[-1]


def _last_deeds(work: Sequence[StrippedEvent]) -> str:
    deeds = (
        deed
        for event in reversed(work)
        for deed in reversed((event.programs or event.files).split(LIST_SEPARATOR))
        if deed
    )
    return ", ".join(reversed(list(dict.fromkeys(deeds))[:_MAX_NAMED]))


def _one_line(text: str) -> str:
    return " ".join(text.split())
