"""Finding a session's current task, and wording how far it got and how it ended."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from amnesia.core import language
from amnesia.core.language import asking_words
from amnesia.core.strip.plain import shorten
from amnesia.core.timeline import TYPED_KINDS, Kind, Outcome, StrippedEvent
from amnesia.serving.brief.handoff.work import Work

Ending = Literal["limit", "interrupt", "finished", "unknown"]

_MAX_TURN_CHARS = 700
_MAX_CONTEXT_CHARS = 500
_MAX_REMARK_CHARS = 300
_STEPS_BEFORE_REPLY = 3
_MAX_LINE_CHARS = 200
_MAX_CONSTRAINTS = 3
_MAX_EARLIER = 2
_MAX_SINCE = 3
_SELF_CONTAINED_WORDS = 40

_CONSTRAINT = (
    r"(?i)\b(?:don['’]?t|do not|never|always|must|make sure|avoid|without|only (?:use|change|touch)"
    r"|keep (?!going)|from now on|instead of|leave .+ alone)\b|不要|必须|不能|別"
)
_NO_CONSTRAINT = (
    r"(?i)\bi (?:don['’]?t|do not) (?:know|see|understand|get|think)|never ?mind|[?？]$"
)
_CLAIMS_PASSING = (
    r"(?i)\b(?:tests?|specs?|suite|checks)\b[^.\n]{0,40}\b(?:pass(?:es|ed|ing)?|green)\b"
    r"|\ball green\b"
)
_HEDGED = r"(?i)n['’]t\b|\b(?:not|fail|should|if|once|until|will|to make)"
_TEST_RUNS = {
    "passed": "the last test run passed",
    "failed": "the last test run failed",
    "unknown": "the last test run's outcome is not recorded",
}


def ending_of(events: Sequence[StrippedEvent]) -> Ending:
    """Tell how a session ended. A limit counts only where the client reported one."""
    for event in reversed(events):
        if event.kind == Kind.LIMIT:
            return "limit"
        if event.subagent or event.kind in {Kind.USAGE, Kind.COMPACTION, Kind.COMMAND}:
            continue
        if event.kind == Kind.INTERRUPT or event.outcome == Outcome.REFUSED:
            return "interrupt"
        return "finished" if event.kind == Kind.REPLY else "unknown"
    return "unknown"


class Said(NamedTuple):
    """Something that the person typed."""

    text: str
    at: int
    answered: str
    """The agent's words just before, if it had stopped there."""
    opens_turn: bool
    """False for what was typed while the agent worked, which adds to a task and replaces none."""


class CurrentTask(NamedTuple):
    request: Said
    earlier: list[Said]
    """The requests before it."""
    since: list[Said]
    """What the person typed after it: go-aheads, answers and remarks."""

    @property
    def last_answer(self) -> Said | None:
        """The newest words of the person that only make sense beside what they answered."""
        brief = len(language.words(self.request.text)) < _SELF_CONTAINED_WORDS
        candidates = [self.request, *self.since] if brief else self.since
        return next((said for said in reversed(candidates) if said.answered), None)


GIVEN_PLAN = CurrentTask(Said("", 0, "", opens_turn=True), [], [])
"""The task of a session that was opened with a plan, and in which nothing was typed."""


def current_task(events: Sequence[StrippedEvent]) -> CurrentTask | None:
    """Find the newest request that is more than a go-ahead. None if nothing was asked for."""
    said = list(_said(events))
    if not said:
        return None
    requests = [n for n, one in enumerate(said) if one.opens_turn and asking_words(one.text)]
    *earlier, newest = requests or [0]
    return CurrentTask(said[newest], [said[n] for n in earlier], said[newest + 1 :])


def _said(events: Sequence[StrippedEvent]) -> Iterator[Said]:
    flow = [e for e in events if not e.subagent and e.kind != Kind.USAGE]
    before: StrippedEvent | None = None
    reply = ""
    for event, after in zip(flow, [*flow[1:], None], strict=False):
        if event.kind == Kind.COMMAND and not _starts_work(before, event, after):
            continue
        if event.kind in TYPED_KINDS and event.text:
            follows = before.kind if before else ""
            is_feedback = event.kind == Kind.FEEDBACK
            answered = reply if follows == Kind.REPLY or is_feedback else ""
            yield Said(event.text, event.at, answered, follows != Kind.TOOL and not is_feedback)
            reply = ""
        elif event.kind == Kind.REPLY:
            reply = event.text
        before = event


def _starts_work(
    before: StrippedEvent | None, command: StrippedEvent, after: StrippedEvent | None
) -> bool:
    """Tell a command that sets the agent a task from one for the client, such as `/model`."""
    if before and before.kind in {Kind.PROMPT, Kind.TOOL} and " " not in command.text:
        return False  # a turn was under way, so what follows answers that turn
    is_answered = after is not None and after.kind in {Kind.REPLY, Kind.TOOL, Kind.LIMIT}
    return command.text.startswith("/") and is_answered


def summary(
    task: CurrentTask, events: Sequence[StrippedEvent], work: Work, tested: Work
) -> Iterator[tuple[str, str]]:
    """Yield each point's name and text, which may be empty. Only `tested` judges the tests."""
    yield from _requests(task, work)
    # A plan outlives a remark or two, but not a run of other requests.
    requests = [*task.earlier, task.request]
    lately = requests[-_MAX_EARLIER - 1].at if len(requests) > _MAX_EARLIER else 0
    yield "Plan", work.plan(lately)
    yield "To-do list", work.todos(lately)
    replies = [event for event in events if event.kind == Kind.REPLY and event.text]
    began = (task.last_answer or task.request).at
    yield from _progress([reply for reply in replies if reply.at >= began], work, began)
    yield "Tests", _tests(tested, "".join(reply.text for reply in replies[-1:]))
    yield "Failing tests", work.failing_tests()
    yield "Still failing when last run", work.failures()
    if edited := work.edited_files(task.request.at):
        yield "Edited", edited
    else:
        yield "Edited before this request", work.edited_files()


def _requests(task: CurrentTask, work: Work) -> Iterator[tuple[str, str]]:
    request, answer = _line(task.request.text, _MAX_TURN_CHARS), task.last_answer
    if task == GIVEN_PLAN or (answer and work.has_approved_plan(answer.at)):
        # Approving a plan is a go-ahead that is not typed, and the words before it are often small.
        yield "Objective", "carry out the plan that the person approved"
        yield "The request before that", request
        answer = None
    elif answer and answer is not task.request:
        words, asked = _line(answer.text, _MAX_LINE_CHARS), _line(answer.answered, _MAX_TURN_CHARS)
        yield "Objective", f'the person said "{words}" to this from the agent: {asked}'
        yield "The request before that", request
    else:
        yield "Objective", request
        yield "It followed this reply", _line(answer.answered, _MAX_CONTEXT_CHARS) if answer else ""
    yield "Also said", _joined([said for said in task.since if said is not answer][-_MAX_SINCE:])
    yield "Earlier requests, oldest first", _joined(task.earlier[-_MAX_EARLIER:])
    prompts = [said.text for said in (*task.earlier, task.request, *task.since)]
    yield "Constraints stated", " | ".join(_constraints(prompts))


def _progress(replies: list[StrippedEvent], work: Work, since: int) -> Iterator[tuple[str, str]]:
    if not replies:
        yield "Last steps", work.steps(since)
        return
    *earlier, last = replies[-_MAX_EARLIER - 1 :]
    yield "Replies on the way", " | ".join(_line(e.text, _MAX_REMARK_CHARS) for e in earlier)
    yield "Steps before the last reply", work.steps(since, last.at, _STEPS_BEFORE_REPLY)
    yield "Last reply (claimed, not verified)", _line(last.text, _MAX_TURN_CHARS)
    yield "Steps since", work.steps(last.at)


def _tests(work: Work, last_reply: str) -> str:
    verified = "no test run is recorded"
    if work.last_test:
        call, run = work.last_test
        edited = ", and files were edited after it" if work.edited(call.at + 1) else ""
        verified = f"{_TEST_RUNS[run.verdict]} (`{call.programs}`){edited}"
    return f"the reply says tests pass; {verified}" if _claims_passing(last_reply) else verified


def _constraints(prompts: list[str]) -> list[str]:
    sentences = (part for prompt in prompts for part in language.sentences(prompt))
    found = [
        _line(sentence, _MAX_LINE_CHARS)
        for sentence in sentences
        if re.search(_CONSTRAINT, sentence) and not re.search(_NO_CONSTRAINT, sentence)
    ]
    return list(dict.fromkeys(found))[-_MAX_CONSTRAINTS:]


def _claims_passing(reply: str) -> bool:
    sentences = language.sentences(reply)
    return any(re.search(_CLAIMS_PASSING, s) and not re.search(_HEDGED, s) for s in sentences)


def _joined(said: list[Said]) -> str:
    return " | ".join(_line(one.text, _MAX_LINE_CHARS) for one in said)


def _line(text: str, longest: int) -> str:
    return shorten(" ".join(text.split()), longest)
