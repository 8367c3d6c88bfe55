"""A session as turns: what the person asked, and what the agent did about it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from amnesia.core.timeline import LIST_SEPARATOR, Kind, Outcome, StrippedEvent
from amnesia.measure.stuck.features import Wording, read

_ASKS = (Kind.PROMPT, Kind.FEEDBACK)
_CUT_SHORT = (Kind.INTERRUPT, Kind.LIMIT, Kind.ERROR)
# These fail whenever there is nothing to find, which is an answer and not a setback.
_LOOK_UP_NAMES = """
    [, awk, cat, diff, fd, find, git diff, git grep, git log, git show, git status, grep, ls, nl,
    pgrep, rg, sed, test, which
"""
# These only wait or set the scene, so a command that fails does so because of another program.
_AID_NAMES = """
    :, cd, date, echo, exit, export, head, kill, pkill, printf, pwd, set, sleep, sort, source, tail,
    tee, time, timeout, true, wait, wc
"""
_AIDS = frozenset(map(str.strip, _AID_NAMES.split(",")))
_LOOK_UPS = frozenset(map(str.strip, _LOOK_UP_NAMES.split(",")))


@dataclass(slots=True, eq=False)
class AskTurn:
    """An ask of the person's, and what the agent did until the next one."""

    position: int
    key: int
    at: int
    text: str
    said: Wording
    events: list[StrippedEvent] = field(default_factory=list)
    """The events from the ask up to the next one."""
    answered: bool = False
    """The agent got to try: it was not interrupted, stopped or overtaken by the next ask."""
    committed: bool = False
    replies: list[str] = field(default_factory=list)
    files: set[str] = field(default_factory=set)
    failing: dict[str, str] = field(default_factory=dict)
    """By program, the hash of the failure that its last run in this turn ended with."""
    blamed: set[str] = field(default_factory=set)
    """Those of the failing programs whose command held no other that could have failed."""
    passing: set[str] = field(default_factory=set)

    def note(self, event: StrippedEvent) -> None:
        self.events.append(event)
        if event.subagent:
            return
        if event.kind == Kind.REPLY:
            self.answered = True
            self.replies.append(event.text)
        elif event.kind in _CUT_SHORT:
            self.answered = bool(self.files)
        elif event.kind == Kind.TOOL:
            self.answered = True
            self._note_call(event)

    def _note_call(self, call: StrippedEvent) -> None:
        run = set(filter(None, call.programs.split(LIST_SEPARATOR))) - _AIDS
        programs = run - _LOOK_UPS
        if call.outcome == Outcome.FAILED:
            if call.failure:
                self.failing.update(dict.fromkeys(programs, call.failure))
                self.blamed |= programs if len(run) == 1 else set()
        elif call.outcome != Outcome.REFUSED:
            self.files.update(filter(None, call.files.split(LIST_SEPARATOR)))
            self.committed |= "git commit" in programs
        if call.outcome == Outcome.OK:
            self.passing |= programs
            self.blamed -= programs
            for program in programs:
                self.failing.pop(program, None)


def turns_of(events: Sequence[StrippedEvent]) -> list[AskTurn]:
    turns: list[AskTurn] = []
    for event in sorted(events, key=lambda event: event.at):
        if event.kind in _ASKS and event.text and not event.subagent:
            said = read(event.text)
            turns.append(AskTurn(len(turns), event.key, event.at, event.text, said))
        if turns:
            turns[-1].note(event)
    return turns


def supposed_turns(asks: Iterable[tuple[int, str]]) -> list[AskTurn]:
    """Build turns from asks alone, as if the agent had answered each and edited the same file."""
    return [
        AskTurn(position, 0, at, text, read(text), answered=True, files={""})
        for position, (at, text) in enumerate(asks)
    ]
