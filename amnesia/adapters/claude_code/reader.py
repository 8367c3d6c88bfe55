"""Claude Code's records, turned into events.

Records are read in file order and not along `parentUuid`: a rewound branch still cost time and
tokens. Keys leave out the session, so that a fork's copies meet their originals in the store.
"""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from amnesia.adapters.append_only import GrowingReader, ReaderState, UnreadableRecordError
from amnesia.adapters.calls import (
    add_feedback,
    add_plan,
    add_question,
    call_event,
    finish,
    remember,
)
from amnesia.adapters.claude_code import layout, prompts
from amnesia.adapters.claude_code.queue import PromptQueue
from amnesia.adapters.claude_code.usage import add_usage
from amnesia.adapters.contract import Source
from amnesia.adapters.event_builder import SLASH_COMMAND
from amnesia.adapters.fields import Record, blocks, label, mapping, moment, plain_text, string
from amnesia.adapters.intentions import written_plan
from amnesia.core.lazy import pattern
from amnesia.core.timeline import Bookmark, Event, Kind, Outcome, digest

# `last-prompt` repeats a prompt.
# A `summary` is a title, but often another session's.
_BOOKKEEPING = {
    *("agent-color", "agent-name", "agent-setting", "api-request", "api-request-blob"),
    *("api-request-route", "api-request-shape", "atis-latch", "bridge-session", "call-started"),
    *("cost-state", "file-history-delta", "file-history-snapshot", "last-prompt", "mode"),
    *("continued-in", "frame-link", "permission-mode", "pr-link", "summary", "tag", "tools-used"),
}
_EDIT_TOOLS = frozenset({"Edit", "MultiEdit", "NotebookEdit", "Write"})
_TIMER_TOOLS = frozenset({"CronCreate", "ScheduleWakeup"})
_LIMIT = pattern(r"usage limit reached|You.ve hit your \w* ?limit", re.IGNORECASE)
_USAGE_PROBE = "usage-probe"
_RECENT_TEXTS = 8
_RECENT_TIMERS = 16


@dataclass(slots=True)
class State(ReaderState):
    native_id: str = ""
    opened_at: int = 0
    launcher: str | None = None
    """What started the session. None until the first message says."""
    forked_from: str = ""
    background: bool = False
    only_usage_checks: bool | None = None
    """Whether only `/usage` has run, as menu-bar apps do. None until the first action."""
    titled_by_person: bool = False
    scheduled: bool = False
    """Whether a timer fired, so that the next prompt is the timer's."""
    timer_prompts: list[int] = field(default_factory=list)
    """Digests of the prompts that the agent scheduled for itself, which may come unmarked."""
    compacting: bool = False
    refused: bool = False
    """Whether a call was just refused, so that the interruption marker after it is a repeat."""
    open_calls: dict[str, int] = field(default_factory=dict)
    queue: list[list[int]] = field(default_factory=list)
    recent_texts: list[list[int]] = field(default_factory=list)
    """`[response, length, digest, event key]` of the last replies, which a line may extend."""


class Reader(GrowingReader[State]):
    record_start = '{"parentUuid"'
    state_type = State

    def __init__(self, source: Source, bookmark: Bookmark | None) -> None:
        super().__init__(source, bookmark)
        native_id, self.session.secondhand = layout.owner(source)
        self.state.native_id = self.state.native_id or native_id
        self._queue = PromptQueue(self.state.queue, self.session)
        self._last_usage: tuple[int, str, Record] | None = None
        self._handlers = {
            "user": self._user,
            "assistant": self._assistant,
            "attachment": self._attachment,
            "system": self._system,
            "queue-operation": self._queue_operation,
            "ai-title": self._title,
            "custom-title": self._title,
            "worktree-state": self._moved,
            "relocated": self._moved,
        }

    def feed(self, record: Record) -> None:
        kind = string(record.get("type"))
        if handler := self._handlers.get(kind):
            if at := moment(record.get("timestamp")):
                self.state.clock = at
                self.state.opened_at = self.state.opened_at or at
            handler(record)
        elif kind == "progress":
            self._progress(record)
        elif kind not in _BOOKKEEPING:
            self.reading.unknown[kind or "(no type)"] += 1

    def describe_session(self) -> None:
        state, session = self.state, self.session
        session.native_id = state.native_id
        session.opened_at = state.opened_at
        session.forked_from = state.forked_from
        session.background = state.background
        probe = state.only_usage_checks and not state.answered
        session.launcher = state.launcher or (_USAGE_PROBE if probe else "")

    def _note_envelope(self, record: Record) -> bool:
        """Learn what a record says about its session. Returns whether it is a subagent's."""
        state, session = self.state, self.session
        is_subagent = session.secondhand or record.get("isSidechain") is True
        if (folder := record.get("cwd")) != session.folder and not (is_subagent and session.folder):
            session.enter(string(folder), state.clock)
        named = string(record.get("sessionId"))
        state.native_id = state.native_id or named
        if state.launcher is None:
            state.launcher = label(_launcher(record))
        if is_subagent:
            return True
        session.branch = string(record.get("gitBranch")) or session.branch
        if record.get("sessionKind") == "bg":
            state.background = True
        if "forkedFrom" in record:
            named = string(mapping(record["forkedFrom"]).get("sessionId"))
        elif "session_id" in record:
            named = string(record["session_id"])
        if named and named != state.native_id:
            state.forked_from = named
        return False

    def _key(self, record: Record, content: object = "") -> int:
        if uuid := string(record.get("uuid")):
            return digest(layout.NAME, uuid)
        return digest(layout.NAME, self.state.native_id, self.state.clock, plain_text(content))

    def _user(self, record: Record) -> None:
        subagent = self._note_envelope(record)
        content = _message(record).get("content")
        if not isinstance(content, str | list | dict):
            raise UnreadableRecordError("a user message whose content is not text")
        results = [block for block in blocks(content) if block.get("type") == "tool_result"]
        for result in results:
            self._tool_result(record, result, subagent=subagent)
        if results or subagent:
            return
        state = self.state
        if prompts.is_handed_over(text := plain_text(content)):
            state.prompted, key = True, self._key(record, content)
            add_plan(self.session, key, self.now(), prompts.given_plan(text), approved=True)
        if record.get("isCompactSummary"):
            if not state.compacting:
                self.session.add(Event(self._key(record, content), Kind.COMPACTION, self.now()))
            state.compacting = False
            return
        said = prompts.classify(content)
        if said:
            self._queue.replace(said[0].text)
        scripted = record.get("entrypoint") == "sdk-cli" and not state.launcher
        timed = state.scheduled and not prompts.is_marked_human(record)
        if prompts.is_machine_made(record) or scripted or timed:
            said = []
        elif state.refused:
            said = [action for action in said if action.kind is not Kind.INTERRUPT]
        state.scheduled = state.refused = False
        self._add_said(self._key(record, content), said)

    def _attachment(self, record: Record) -> None:
        attachment = mapping(record.get("attachment"))
        if attachment.get("type") != "queued_command" or self._note_envelope(record):
            return
        content = attachment.get("prompt")
        said = prompts.classify(content)
        if said:
            self._queue.replace(said[0].text)
        self._add_said(
            self._key(record, content), [] if prompts.is_machine_made(attachment) else said
        )

    def _queue_operation(self, record: Record) -> None:
        operation, content = record.get("operation"), record.get("content")
        said = prompts.classify(content)
        text = said[0].text if said and said[0].kind is Kind.PROMPT else ""
        if operation == "enqueue" and text and not self.session.secondhand:
            if not SLASH_COMMAND.match(text):
                key = digest(layout.NAME, operation, self.now(), plain_text(content))
                self._queue.enqueue(key, text)
                self._add_said(key, said[:1])
        elif operation == "remove" and (text or not content):
            self._queue.absorb(text, self.state.clock)
        elif operation == "popAll":
            self._queue.replace(text)

    def _add_said(self, key: int, said: list[prompts.Said]) -> None:
        if said and self.state.timer_prompts and digest(said[0].text) in self.state.timer_prompts:
            said = []
        if not said:
            self.session.retract(key)  # an older parser may have taken it for a prompt
        for position, (kind, text, shell) in enumerate(said):
            own_key = digest(key, position) if position else key
            self.session.add(Event(own_key, kind, self.now(), text, shell=shell))
            self.state.prompted |= kind is not Kind.INTERRUPT
            if text != "/exit":
                self.state.only_usage_checks = (
                    text == "/usage" and self.state.only_usage_checks is not False
                )

    def _system(self, record: Record) -> None:
        subtype = record.get("subtype")
        if subtype == "compact_boundary":
            subagent = self._note_envelope(record)
            self.session.add(Event(self._key(record), Kind.COMPACTION, self.now(), "", subagent))
            self.state.compacting = not subagent
        elif subtype == "scheduled_task_fire":
            self.state.scheduled = self.state.prompted = True
        elif subtype == "local_command" and not self._note_envelope(record):
            content = record.get("content")
            commands = [said for said in prompts.classify(content) if said.kind is Kind.COMMAND]
            self._add_said(self._key(record, content), commands)

    def _assistant(self, record: Record) -> None:
        subagent = self._note_envelope(record)
        message, state, at = _message(record), self.state, self.now()
        content = message.get("content")
        model = string(message.get("model"))
        if record.get("isApiErrorMessage"):
            limit = record.get("error") == "rate_limit" or _LIMIT.search(plain_text(content)[:200])
            kind = Kind.LIMIT if limit else Kind.ERROR
            self.session.add(Event(self._key(record, content), kind, at, subagent=subagent))
            return
        if model == "<synthetic>" or record.get("isCompactSummary"):
            return
        if not subagent:
            state.answered, state.scheduled, state.refused = True, False, False
            self.session.mid_turn = message.get("stop_reason") == "tool_use"
            if state.queue:
                self._queue.settle(at)
        response = string(message.get("id")) or str(self._key(record, content))
        response_key = _response_key(response)
        self._usage(response_key, at, message, subagent=subagent)
        for position, block in enumerate(blocks(content)):
            if block.get("type") == "tool_use":
                self._tool_use(response, block, subagent=subagent)
            elif block.get("type") == "text" and not subagent:
                key = digest(self._key(record, content), position)
                self._reply(response_key, key, string(block.get("text")))

    def _progress(self, record: Record) -> None:
        """Count the tokens of a subagent's echoed response, since its own file may be gone."""
        echo = mapping(mapping(record.get("data")).get("message"))
        message = mapping(echo.get("message"))
        if (response := string(message.get("id"))) and message.get("model") != "<synthetic>":
            at = moment(echo.get("timestamp")) or moment(record.get("timestamp")) or self.now()
            self._usage(_response_key(response), at, message, subagent=True)

    def _usage(self, key: int, at: int, message: Record, *, subagent: bool) -> None:
        """Count a response's tokens. Every line repeats them, and the early lines count too few."""
        model, usage = string(message.get("model")), mapping(message.get("usage"))
        event = self.session.events.get(key)
        if event is None:
            event = Event(key, Kind.USAGE, at, subagent=subagent)
            self.session.add(event)
        elif at < event.at or (event.subagent and not subagent):
            event.at, event.subagent = min(event.at, at), event.subagent and subagent
        elif (key, model, usage) == self._last_usage:
            return
        self._last_usage = key, model, usage
        add_usage(self.session, event, model, usage)

    def _reply(self, response: int, key: int, text: str) -> None:
        if not text.strip():
            return
        recent, at = self.state.recent_texts, self.now()
        for entry in recent:
            its_response, length, opening, earlier_key = entry
            if its_response == response and digest(text[:length]) == opening:
                recent.remove(entry)
                key = earlier_key
                break
        recent.append([response, len(text), digest(text), key])
        del recent[:-_RECENT_TEXTS]
        earlier = self.session.events.get(key)
        self.session.add(Event(key, Kind.REPLY, min(at, earlier.at) if earlier else at, text))

    def _tool_use(self, response: str, block: Record, *, subagent: bool) -> None:
        call_id, arguments = string(block.get("id")), mapping(block.get("input"))
        key = digest(layout.NAME, response, call_id)  # some endpoints reuse call ids
        remember(self.state.open_calls, call_id, key)
        name = string(block.get("name"))
        if name == "AskUserQuestion" and not subagent:
            add_question(self.session, key, self.now(), arguments)
        elif name in _TIMER_TOOLS:
            timers = self.state.timer_prompts
            timers[:] = (
                *timers[1 - _RECENT_TIMERS :],
                digest(string(arguments.get("prompt")).strip()),
            )
        call = call_event(self.session, key, self.now(), subagent=subagent)
        call.tool = name
        if call.tool in {"Bash", "PowerShell", "Monitor"}:
            call.shell = string(arguments.get("command"))
        elif call.tool in _EDIT_TOOLS:
            call.files = (string(arguments.get("file_path") or arguments.get("notebook_path")),)
        call.arguments = None if call.files else arguments
        if not subagent:
            add_plan(self.session, key, self.now(), written_plan(call))

    def _tool_result(self, record: Record, result: Record, *, subagent: bool) -> None:
        call_id, at = string(result.get("tool_use_id")), self.now()
        key = self.state.open_calls.pop(call_id, None) or digest(self._key(record), call_id)
        call = call_event(self.session, key, at, subagent=subagent)
        if result.get("is_error"):
            output = plain_text(result.get("content"))
            outcome = prompts.error_outcome(record, output)
            finish(call, at, outcome, output)
            refused = outcome is Outcome.REFUSED
            self.state.refused |= refused
            words = prompts.refusal_reason(output) if refused else ""
        else:
            finish(call, at, Outcome.OK)
            if call.shell or call.tool == "TaskCreate":  # which answers with the task's number
                call.output = plain_text(result.get("content"))
            words = prompts.answers(record)
        if not subagent:
            add_feedback(self.session, key, at, words)

    def _title(self, record: Record) -> None:
        if title := string(record.get("customTitle")):
            self.session.title, self.state.titled_by_person = title, True
        elif not self.state.titled_by_person:
            self.session.title = string(record.get("aiTitle")) or self.session.title

    def _moved(self, record: Record) -> None:
        """Note a move to a worktree or another folder."""
        details = mapping(record.get("worktreeSession")) or record
        folder = string(details.get("originalCwd") or details.get("relocatedCwd"))
        self.session.enter(folder, self.state.clock + 1)  # it follows the last record with a time


@lru_cache(maxsize=1)  # a response has several lines in a row
def _response_key(response: str) -> int:
    return digest(layout.NAME, response)


def _message(record: Record) -> Record:
    message = record.get("message")
    return message if isinstance(message, dict) else {"content": message}


def _launcher(record: Record) -> str:
    entrypoint = string(record.get("entrypoint"))
    # The editor extension and the desktop app send what a person types through the SDK.
    if prompts.is_marked_human(record) or entrypoint in {"claude-vscode", "claude-desktop"}:
        return ""
    if entrypoint.startswith("sdk") or record.get("promptSource") == "sdk":
        return entrypoint or "sdk"
    return ""
