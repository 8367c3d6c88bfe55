"""The agent behind `amnesia ask`: a tool loop that is bounded in steps, tokens and time."""

import re
import time
from dataclasses import dataclass, field
from typing import Literal

from amnesia.agent import briefing, passages
from amnesia.agent.passages import Passage
from amnesia.agent.tools import DECLARED, Toolbox
from amnesia.core.belief import Belief
from amnesia.core.period import Zone
from amnesia.core.strip.stripper import Stripper
from amnesia.memory.recall import recall
from amnesia.model.access import Models
from amnesia.model.errors import (
    BadAnswerError,
    CeilingError,
    ModelChangedError,
    ModelUnavailableError,
)
from amnesia.model.messages import CallResult, Message, Reply, Request, as_text, estimate_tokens
from amnesia.store import Store, beliefs

WHAT_IS_SENT = (
    "Amnesia would send your questions (stripped), its beliefs about you and the project that you "
    "ask about (or all, if you choose that), a summary of your last 30 days with the names of your "
    "projects, and, if the agent checks, stripped passages from your past sessions. This also "
    "holds for later questions, on the page and on the command line, until "
    "`amnesia distill --withdraw`."
)
_MAX_RECALLED = 8
_MAX_PASSAGES = 3

Stop = Literal[
    "answered", "no key", "steps", "tokens", "time", "ceiling", "unavailable", "bad answer"
]

_TURNS_REMEMBERED = 6
_MAX_CALLS_A_STEP = 8
_OUTPUT_TOKENS = 4096

_BELIEF_ID = "[0-9a-f]{6,16}"
# In brackets, but not a link or an index; or after the word "belief". A bare one may be a commit.
_BELIEF_CITATION = re.compile(
    rf" ?(?<!\w)\[(?:belief:? |id:? )?({_BELIEF_ID}(?:[,;] ?{_BELIEF_ID})*)\](?!\()"
    rf"| ?\(?belief:? ({_BELIEF_ID})\b\)?",
    re.IGNORECASE,
)
_SESSION_CITATION = re.compile(r" ?\[session:? ([^\s\]]+)\](?!\()", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Limits:
    """The limits on answering one question."""

    steps: int = 6
    tokens: int = 80_000
    seconds: float = 120


@dataclass(slots=True)
class Answer:
    text: str = ""
    steps: int = 0
    tokens: int = 0
    stopped: Stop = "answered"
    trouble: str = ""
    """What went wrong, and its cure, if no model answered."""
    calls: list[CallResult] = field(default_factory=list)
    cited: list[Belief] = field(default_factory=list)
    history: list[Passage] = field(default_factory=list)
    """The passages that it cites."""
    written: list[Belief] = field(default_factory=list)


def from_memory(store: Store, models: Models, question: str, project: int | None) -> Answer:
    """Answer with the beliefs and passages that match, for when there is no model."""
    found = recall(store, question, project, _MAX_RECALLED)
    zone = Zone.named(store.settings.timezone)
    history = passages.find(store, question, project, zone, _MAX_PASSAGES)
    parts = ["\n".join(f"{belief.text} [{belief.short_id}]" for belief in found)]
    if history:
        parts += "The closest in past sessions:", *map(_quoted, history)
    text = "\n\n".join(filter(None, parts)) or "Nothing known here answers that."
    trouble = models.offer or models.how_to_add_key
    return Answer(text, stopped="no key", trouble=trouble, cited=found, history=history)


def _quoted(passage: Passage) -> str:
    said = (("You", passage.prompt), ("Agent", passage.reply))
    return "\n".join((passage.heading, *(f"  {who}: {text}" for who, text in said if text)))


@dataclass(slots=True)
class Conversation:
    store: Store
    models: Models
    scope: str | int | None
    """A folder, a project's key, `ALL_PROJECTS`, or None for everywhere."""
    zone: Zone
    limits: Limits = field(default_factory=Limits)
    earlier: list[Message] = field(default_factory=list)
    """Questions and their answers, without the calls between."""
    found: list[Passage] = field(default_factory=list)
    """All that its searches found, which a later answer may cite."""

    def ask(self, question: str) -> Answer:
        stripper = Stripper(
            (self.scope,) if isinstance(self.scope, str) else (),
            self.store.settings.keep_relative_paths,
        )
        question = stripper.text(question)
        said = [message for message in (*self.earlier, question) if isinstance(message, str)]
        toolbox = Toolbox(self.store, self.scope, said, self.models.may_send_passages)
        answer = Answer()
        try:
            reply = self._loop(question, toolbox, answer)
        except BadAnswerError as error:
            answer.stopped, answer.trouble = "bad answer", str(error)
        except ModelUnavailableError as error:
            answer.stopped = "ceiling" if isinstance(error, CeilingError) else "unavailable"
            answer.trouble = str(error)
        else:
            self.found += toolbox.found
            text, answer.history = _check_session_citations(reply.text, self.found)
            answer.text, answer.cited = _check_belief_citations(self.store, text, toolbox.project)
            if answer.text and not reply.calls:
                self.earlier = [*self.earlier, question, reply][-2 * _TURNS_REMEMBERED :]
        answer.written = toolbox.written
        return answer

    def _loop(self, question: str, toolbox: Toolbox, answer: Answer) -> Reply:
        system = briefing.system_prompt(self.store, toolbox.project, question, self.zone)
        messages: list[Message] = [*self.earlier, question]
        deadline = time.monotonic() + self.limits.seconds
        while True:
            size = estimate_tokens(Request(system, messages, tools=DECLARED))
            last = self._why_last(answer, size, deadline)
            request = Request(system, messages, None, DECLARED, bool(last), _OUTPUT_TOKENS)
            try:
                reply = self.models.ask(request, deadline=deadline)
            except ModelChangedError:
                # Another model cannot go on from these calls, so it is told of them instead.
                toolbox.inherited = [*toolbox.written]
                messages = [*self.earlier, question + _recap(answer.calls)]
                continue
            answer.steps += 1
            answer.tokens += reply.tokens
            if last or not reply.calls:
                answer.stopped = last or "answered"
                return reply
            results = [
                CallResult(
                    call, toolbox.run(call) if n < _MAX_CALLS_A_STEP else {"error": "Too many."}
                )
                for n, call in enumerate(reply.calls)
            ]
            answer.calls += results
            messages += reply, results

    def _why_last(self, answer: Answer, size: int, deadline: float) -> Stop | None:
        """Name the limit that makes this step the last, in which the model must answer."""
        if answer.steps + 1 >= self.limits.steps:
            return "steps"
        if answer.tokens + 2 * (size + _OUTPUT_TOKENS) > self.limits.tokens:
            return "tokens"
        return "time" if deadline - time.monotonic() < self.limits.seconds / 3 else None


def _recap(calls: list[CallResult]) -> str:
    made = [{"tool": r.call.name, "arguments": r.call.arguments, "result": r.output} for r in calls]
    return (
        f"\n\n(From Amnesia: these calls are done. Do not repeat them. {as_text({'calls': made})})"
    )


def _check_session_citations(answer: str, found: list[Passage]) -> tuple[str, list[Passage]]:
    """Remove the sessions that no search found from an answer, and return the passages cited."""
    cited: dict[Passage, None] = {}

    def keep_true(citation: re.Match[str]) -> str:
        named = f"[session {citation[1]}]"
        true = [p for p in found if named == p.citation or citation[1] == p.session]
        cited.update(dict.fromkeys(true))
        return f" {true[0].citation}" if true else ""

    return _SESSION_CITATION.sub(keep_true, answer).strip(), list(cited)


def _check_belief_citations(
    store: Store, answer: str, project: int | None
) -> tuple[str, list[Belief]]:
    """Remove the ids that name no belief from an answer, and return the beliefs cited."""
    cited: dict[Belief, None] = {}

    def keep_true(citation: re.Match[str]) -> str:
        named = (
            beliefs.matching_id(store, part)
            for part in re.split("[,; ]+", citation[1] or citation[2])
        )
        true = [
            found[0]
            for found in named
            if len(found) == 1 and beliefs.is_in_scope(found[0], project)
        ]
        cited.update(dict.fromkeys(true))
        return "".join(f" [{belief.short_id}]" for belief in true)

    return _BELIEF_CITATION.sub(keep_true, answer).strip(), list(cited)
