"""A session as rounds of asking and answering, and which proposals the person took up."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from amnesia.core import language
from amnesia.core.lazy import pattern
from amnesia.core.timeline import (
    APPROVED_PLAN,
    MENU,
    PLAN,
    TYPED_KINDS,
    Kind,
    Outcome,
    StrippedEvent,
    part_key,
)

_AGREES = pattern(
    r"\W*(?:(?:yes|yeah|yep|yup|ok|okay|sure|agreed?|approved?|lgtm|proceed|do (?:it|that|this)"
    r"|go (?:ahead|for|with)|let'?s (?:go|do|use|try|keep|proceed)|(?:sounds|looks) (?:good|great)"
    r"|that (?:works|sounds|makes)|makes sense|implement (?:it|th\w+)|option \w|sim|s[ií]|oui|ja)\b"
    r"|[a-d1-4]\W*$|[请請]?(?:好(?!像)|可以|同意|确认|是的|按(?![钮鈕键鍵])|就用|方案)"
    r"|はい|お願い)"
)
_TAKES_IT_BACK = pattern(
    r"\b(?:but|no|not|never|don'?t|wait|instead|forget|something else"
    r"|(?:another|different) (?:approach|way))\b|[?不但？吗]"
)
_SECOND_THOUGHT = pattern(
    r"\W*(?:(?:but|however)\b.*\b(?:instead|rather)"
    r"|actually|wait(?! for)|no[,.!]|never ?mind)(?!\w)"
)
_PROPOSES = pattern(
    r"[?？]|\b(?:recommend|suggest|propos|option|plan\b|i'd\b|let me know|say the word)"
    r"|建议|推荐|方案"
)


class Round(NamedTuple):
    """What the agent did between two turns of the person's."""

    asked: StrippedEvent | None
    work: list[StrippedEvent]
    reaction: StrippedEvent | None

    @property
    def replies(self) -> list[StrippedEvent]:
        return [event for event in self.work if event.kind == Kind.REPLY and event.text]

    @property
    def closing(self) -> list[StrippedEvent]:
        """The replies after the last command or edit, which are what the person answers."""
        since = takewhile(lambda e: not (e.programs or e.files), reversed(self.work))
        return [event for event in since if event.kind == Kind.REPLY and event.text][::-1]

    @property
    def is_taken_up(self) -> bool:
        """Whether the person said yes to what the agent proposed, or picked from its menu."""
        if self.reaction is None:
            return False
        opening, *rest = map(language.normal, language.sentences(self.reaction.text) or [""])
        closing = [(reply.tool, language.normal(reply.text)) for reply in self.closing]
        if any(tool == MENU and f"- {opening}:" in text for tool, text in closing):
            return True
        is_proposal = any(tool or _PROPOSES.search(text) for tool, text in closing[-1:])
        is_taken_back = _TAKES_IT_BACK.search(opening) or any(map(_SECOND_THOUGHT.match, rest[:1]))
        return is_proposal and bool(_AGREES.match(opening)) and not is_taken_back

    def passes_over(self, menu: StrippedEvent) -> bool:
        """Tell whether a menu's answer names none of its options. Not every answer is recorded."""
        answer = self.reaction
        if menu.tool != MENU or answer is None or answer.kind != Kind.FEEDBACK:
            return False
        calls = (event.key for event in self.work if event.ended_at == answer.at)
        lines, options = answer.text.splitlines(), language.normal(menu.text)
        picks = (*lines, *(part for line in lines for part in line.split(", ")))
        return any(part_key(call, MENU) == menu.key for call in calls) and not any(
            f"- {language.normal(pick)}:" in options for pick in picks
        )


def rounds(events: Sequence[StrippedEvent]) -> Iterator[Round]:
    asked, work = None, list[StrippedEvent]()
    for event in events:
        if event.kind not in TYPED_KINDS:
            work += [] if event.subagent else [event]
        elif event.text and (event.kind != Kind.COMMAND or " " in event.text):  # not `/clear`
            yield Round(asked, work, event)
            asked, work = event, []
    if work:
        yield Round(asked, work, None)


def approved_parts(events: Sequence[StrippedEvent]) -> set[int]:
    """Return the keys of the plans that the person approved, and the menus that they answered."""
    calls = [e.key for e in events if e.outcome == Outcome.OK and not (e.programs or e.files)]
    allowed = {part_key(call, part) for call in calls for part in (PLAN, MENU)}
    return {e.key for e in events if e.tool == APPROVED_PLAN or e.key in allowed}


def assents(events: Sequence[StrippedEvent]) -> dict[int, StrippedEvent]:
    """Map each reply that the person took up to their yes, or else to the plan that it led to."""
    found: dict[int, StrippedEvent] = {}
    settled = approved_parts(events)
    for its in rounds(events):
        for place, event in enumerate(its.work, 1):
            if event.key in settled and event.text and not its.passes_over(event):
                found |= {reply.key: event for reply in Round(None, its.work[:place], None).closing}
        if its.reaction and its.is_taken_up:
            found |= {reply.key: its.reaction for reply in its.closing}
    return found
