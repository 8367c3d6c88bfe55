"""Copilot CLI's events, less the hooks' output in `hook.end` and `transformedContent`."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from amnesia.adapters.append_only import GrowingReader, ReaderState
from amnesia.adapters.calls import add_feedback, add_question, call_event, finish, remember
from amnesia.adapters.contract import Source
from amnesia.adapters.copilot_cli import EVENTS, NAME
from amnesia.adapters.event_builder import EventBuilder, ToolNames, counted, embedded, outcome
from amnesia.adapters.fields import Record, count, integer, label, mapping, moment, records, string
from amnesia.core.lazy import pattern
from amnesia.core.timeline import Bookmark, Kind, Outcome, Tokens, digest

_TOOLS = ToolNames(shells=("bash", "powershell"), edits=("create", "edit", "apply_patch"))
_HEADLESS = "You are running in non-interactive mode"
_ANSWERED = ("User selected: ", "User responded: ")
_SHELL_FOOTER = pattern(r"<(?:shellId: \S+ completed|exited) with exit code (-?\d{1,9})>\s*\Z")
_CHOSEN_NAME = pattern(r"(?m)^name: ['\"]?([^|>\r\n].*?)['\"]?\s*$")
_MAX_HOOK_REASONS = 8
_BOOKKEEPING = {"assistant", "hook", "permission", "session", "skill", "subagent", "system", "tool"}


@dataclass(slots=True)
class State(ReaderState):
    native_id: str = ""
    opened_at: int = 0
    headless: bool | None = None
    model: str = ""
    answered_at: int = 0
    itemised: bool = False
    """Whether each request's tokens have a record, so that the other counts are repeats."""
    output: int = 0
    """Output tokens counted from messages since the last shutdown, whose totals include them."""
    open_calls: dict[str, int] = field(default_factory=dict)
    question: int = 0
    """The call that waits for the person's answer."""
    hook_reasons: list[int] = field(default_factory=list)
    """Digests of what stop hooks told the agent, which comes next as an unmarked user message."""


class Reader(GrowingReader[State]):
    record_start = '{"type"'
    state_type = State

    def __init__(self, source: Source, bookmark: Bookmark | None) -> None:
        super().__init__(source, bookmark)
        self._handlers = {
            "session.start": self._start,
            "session.resume": self._moved,
            "session.context_changed": self._moved,
            "session.model_change": self._model_change,
            "session.usage_record": self._usage_record,
            "session.shutdown": self._shutdown,
            "session.error": lambda turn, data: turn.error(str(data)),
            "session.compaction_complete": lambda turn, _: turn.note(Kind.COMPACTION),
            "abort": lambda turn, _: turn.note(Kind.INTERRUPT),
            "system.message": self._system,
            "hook.end": self._hook,
            "user.message": self._user,
            "assistant.message": self._assistant,
            "tool.execution_complete": self._result,
        }

    def feed(self, record: Record) -> None:
        kind, data = string(record.get("type")), mapping(record.get("data"))
        if handler := self._handlers.get(kind):
            self.state.clock = moment(record.get("timestamp")) or self.state.clock
            key = digest(NAME, self.now(), string(record.get("id")) or record)
            subagent = bool(record.get("agentId") or data.get("parentToolCallId"))
            handler(EventBuilder(self.session, key, self.now(), subagent), data)
        elif "." not in kind or kind.partition(".")[0] not in _BOOKKEEPING:
            self.reading.unknown[kind or "(no type)"] += 1

    def describe_session(self) -> None:
        state, session, path = self.state, self.session, Path(self.source.path)
        named = path.parent.name if path.name == EVENTS else path.stem
        session.native_id, session.opened_at = state.native_id or named, state.opened_at
        session.launcher = "copilot-prompt" if state.headless else ""
        with suppress(OSError):
            workspace = path.with_name("workspace.yaml").read_text("utf-8", "replace")
            # Any other name is the first prompt, cut where a secret may no longer be recognised.
            if "user_named: true" in workspace and (name := _CHOSEN_NAME.search(workspace)):
                session.title = name[1]

    def _start(self, turn: EventBuilder, data: Record) -> None:
        state, context = self.state, mapping(data.get("context"))
        state.native_id, state.opened_at = string(data.get("sessionId")), turn.at
        state.model = label(data.get("selectedModel"))
        self.session.folder = string(context.get("cwd"))
        self.session.branch = string(context.get("branch"))

    def _moved(self, turn: EventBuilder, data: Record) -> None:
        self.session.enter(string((mapping(data.get("context")) or data).get("cwd")), turn.at)

    def _model_change(self, _turn: EventBuilder, data: Record) -> None:
        self.state.model = label(data.get("newModel"))

    def _system(self, turn: EventBuilder, data: Record) -> None:
        if self.state.headless is None and not turn.subagent:
            self.state.headless = _HEADLESS in string(data.get("content"))[:500]

    def _hook(self, _turn: EventBuilder, data: Record) -> None:
        output, reasons = mapping(data.get("output")), self.state.hook_reasons
        if output.get("decision") == "block" and (reason := string(output.get("reason")).strip()):
            reasons[:] = (*reasons[1 - _MAX_HOOK_REASONS :], digest(reason))

    def _user(self, turn: EventBuilder, data: Record) -> None:
        self.state.prompted = True
        text = string(data.get("content"))
        by_machine = string(data.get("source")) not in {"", "user"}
        by_machine |= data.get("isAutopilotContinuation") is True
        if (said := digest(text.strip())) in self.state.hook_reasons:
            self.state.hook_reasons.remove(said)
            by_machine = True
        if by_machine or text.startswith(("<skill-context", "<system_notification")):
            self.session.retract(turn.key)  # an older parser may have taken it for a prompt
        else:
            turn.prompt(text)

    def _assistant(self, turn: EventBuilder, data: Record) -> None:
        state = self.state
        state.answered, state.answered_at = True, turn.at
        turn.reply(string(data.get("content")))
        if not state.itemised:
            output = count(data.get("outputTokens"))
            state.output += output
            turn.usage(data.get("model") or state.model, Tokens(0, output, 0, 0))
        for request in records(data.get("toolRequests")):
            call_id = string(request.get("toolCallId"))
            call = turn.call(call_id, request.get("name"), request.get("arguments"), _TOOLS)
            remember(state.open_calls, call_id, call.key)
            if call.tool == "ask_user" and not turn.subagent:
                add_question(self.session, call.key, turn.at, embedded(request.get("arguments")))
                state.question = call.key

    def _result(self, turn: EventBuilder, data: Record) -> None:
        key = self.state.open_calls.pop(string(data.get("toolCallId")), turn.key)
        call = call_event(self.session, key, turn.at, subagent=turn.subagent)
        error = mapping(data.get("error"))
        output = string(error.get("message") or mapping(data.get("result")).get("content"))
        code = integer(mapping(data.get("shellExecution")).get("exitCode"))
        if footer := _SHELL_FOOTER.search(output):
            code, output = int(footer[1]), output[: footer.start()]
        if error.get("code") == "rejected":
            finish(call, turn.at, Outcome.REFUSED)
        else:
            finish(call, turn.at, outcome(failed=code or data.get("success") is False), output)
        if key == self.state.question and output.startswith(_ANSWERED):
            add_feedback(self.session, key, turn.at, output.partition(": ")[2])

    def _usage_record(self, turn: EventBuilder, data: Record) -> None:
        self.state.itemised = True
        usage = mapping(data.get("usage"))
        turn.usage(usage.get("model"), _tokens(usage))

    def _shutdown(self, turn: EventBuilder, data: Record) -> None:
        """Count a shutdown's tokens at the last answer's time: an open window is not work."""
        state = self.state
        if state.itemised or not state.answered_at:
            return
        for model, metrics in mapping(data.get("modelMetrics")).items():
            total = _tokens(mapping(mapping(metrics).get("usage")))
            repeated = min(total.output, state.output)
            state.output -= repeated
            rest = total._replace(output=total.output - repeated)
            EventBuilder(self.session, digest(turn.key, model), state.answered_at).usage(
                model, rest
            )
        state.output = 0


def _tokens(usage: Record) -> Tokens:
    used = counted(usage, "inputTokens", "outputTokens", "cacheReadTokens", "cacheWriteTokens")
    return used._replace(input=max(0, used.input - used.cache_read - used.cache_write))
