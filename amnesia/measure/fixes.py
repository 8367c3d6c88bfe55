"""Whether a failure was resolved, and how, as far as the events after it tell."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from amnesia.core import language
from amnesia.core.lazy import pattern
from amnesia.core.timeline import LIST_SEPARATOR, TYPED_KINDS, Kind, Outcome, StrippedEvent
from amnesia.measure.stuck.features import read

_MAX_CALLS = 15
_MAX_CALLS_TO_A_RETRY = 4
_MAX_REPLIES_TO_A_CAUSE = 3
_MAX_ASKS = 3
_MIN_SHARED_WORDS = 2
_MAX_ACCOUNT_CHARS = 500

_READ_ONLY_PROGRAM = pattern(
    r"cat|ls|echo|printf|head|tail|grep|rg|find|sed|awk|wc|nl|which|pwd|sleep|test|diff|ps|pgrep"
    r"|git(?: (?:status|diff|log|show|branch|grep|remote|rev-parse|ls-files))?"
)
_NOT_A_FIX = pattern(
    r"(?i)pre-?existing|unrelated|not (?:related|caused by|from (?:my|our))|transient|flaky"
    r"|bypass|no-verify|无关|無關|既有"
)
_MARKUP = pattern(r"(?m)\*\*|^\s*(?:#+|[-*>])\s+|^`?[★─].*")
_COMMON_WORDS = """
    error errors fail failed failure fatal exit code run running command file files line use using
    not no check new first need usage help try more see set make now found output warning hint
"""


class Fix(NamedTuple):
    account: str
    """The agent's words on the cause and the cure."""
    files: list[str]
    steps: list[str]
    """The programs that were run in between, without those that only read."""
    proof: str
    """What shows that it worked."""
    retry: tuple[str, str] | None = None
    """The command that failed, and its corrected form."""


def fix_of(events: Sequence[StrippedEvent], error: str) -> Fix | None:
    """Find the fix for the first event, a failed call or a pasted error that reads like `error`."""
    first, *later = events
    if first.kind == Kind.TOOL:
        return _fix_of_call(first, later, error)
    return _fix_of_paste(later, error)


def next_tries(events: Sequence[StrippedEvent]) -> list[int]:
    """List the positions of the commands that passed right after the first event, a failed call."""
    found, calls = [], 0
    for position, event in enumerate(events[1:], 1):
        calls += event.kind == Kind.TOOL
        # After an edit or a new request, a pass may have another cause.
        if event.files or event.kind in TYPED_KINDS or calls > _MAX_CALLS_TO_A_RETRY:
            break
        if event.programs and _succeeded([event]):
            found.append(position)
    return found


def by_retry(between: Sequence[StrippedEvent], failed: str, passed: str) -> Fix:
    """Describe the fix in which a changed command passed where the first had failed."""
    account = _account(replies[-1:]) if (replies := _replies(between)) else ""
    steps = _programs(_succeeded(between))
    return Fix(account, [], steps, "a changed command then passed", (failed, passed))


def _fix_of_call(call: StrippedEvent, later: list[StrippedEvent], error: str) -> Fix | None:
    """Accept a fix only if the programs then passed, and the agent spoke of this very error."""
    failed = _programs([call])
    end = _passing(failed, later)
    if end is None:
        return None
    work = later[:end]
    subject = _subject(error) - language.stems(call.programs)
    replies = _replies(work)
    first = replies[:_MAX_REPLIES_TO_A_CAUSE]
    telling = [text for text in first if len(subject & _subject(text)) >= _MIN_SHARED_WORDS]
    if not telling or any(map(_NOT_A_FIX.search, replies)):
        return None
    steps = [program for program in _programs(_succeeded(work)) if program not in failed]
    proof = f"`{failed[-1]}` then passed"
    return Fix(_account([telling[0], replies[-1]]), _files(work), steps, proof)


def _passing(failed: list[str], later: list[StrippedEvent]) -> int | None:
    """Return the position of the call by which all failed programs have passed, if it is soon."""
    waiting, calls, asks = set(failed), 0, 0
    for position, event in enumerate(later if failed else ()):
        calls += event.kind == Kind.TOOL
        asks += event.kind in TYPED_KINDS
        if calls > _MAX_CALLS or asks >= _MAX_ASKS:
            break
        for program in _programs(_succeeded([event])):
            # `uv run pytest` is `pytest` run in the right way.
            waiting = {name for name in waiting if not f" {program}".endswith(f" {name}")}
        if not waiting:
            return position
    return None


def _fix_of_paste(later: list[StrippedEvent], error: str) -> Fix | None:
    """Accept a fix if the person said that it works, or had the agent's edits committed."""
    for number, (work, answer) in enumerate(_turns(later)):
        said = read(answer.text)
        replies = _replies(work)
        if number == _MAX_ASKS or not replies or said.gives_up:
            break
        is_on_it = len(_subject(error) & _subject(replies[-1])) >= _MIN_SHARED_WORDS
        files = _files(work)
        if said.satisfied and (is_on_it or not number):
            return Fix(_account(replies[-1:]), files, [], "the person said that it worked")
        if files and is_on_it and said.routine:
            return Fix(_account(replies[-1:]), files, [], "the person moved on")
        if not said.troubled:
            break
    return None


def _turns(events: list[StrippedEvent]) -> Iterator[tuple[list[StrippedEvent], StrippedEvent]]:
    """Pair each stretch of the agent's work with what the person typed next."""
    work: list[StrippedEvent] = []
    for event in events:
        if event.kind not in TYPED_KINDS:
            work.append(event)
        elif work:
            yield work, event
            work = []


def _replies(events: Sequence[StrippedEvent]) -> list[str]:
    return [e.text for e in events if e.kind == Kind.REPLY and e.text and not e.is_plan_or_menu]


def _succeeded(events: Sequence[StrippedEvent]) -> list[StrippedEvent]:
    return [event for event in events if event.outcome == Outcome.OK and not event.errors]


def _programs(events: Sequence[StrippedEvent]) -> list[str]:
    ran = (program for event in events for program in event.programs.split(LIST_SEPARATOR))
    return [
        program
        for program in dict.fromkeys(ran)
        if program and not _READ_ONLY_PROGRAM.fullmatch(program)
    ]


def _files(events: Sequence[StrippedEvent]) -> list[str]:
    edits = (event for event in events if event.outcome not in {Outcome.FAILED, Outcome.REFUSED})
    names = (name for event in edits for name in event.files.split(LIST_SEPARATOR))
    return list(filter(None, dict.fromkeys(names)))


def _subject(text: str) -> frozenset[str]:
    stems = language.stems(language.MARKER.sub(" ", text)) - language.stems(_COMMON_WORDS)
    return frozenset(stem for stem in stems if not stem.isdigit())


def _account(replies: list[str]) -> str:
    """Join the replies' first sentences on one line, with an equal share for each."""
    distinct = list(dict.fromkeys(replies))
    room = _MAX_ACCOUNT_CHARS // len(distinct)
    plain = (" ".join(_MARKUP.sub("", reply).split()) for reply in distinct)
    return " … ".join(_cut(text, room) for text in plain)


def _cut(text: str, room: int) -> str:
    return text if len(text) <= room else f"{text[:room].rpartition(' ')[0] or text[:room]}…"
