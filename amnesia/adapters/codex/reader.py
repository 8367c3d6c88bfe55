"""Codex's records, turned into events.

There are three generations: bare response items with no times, wrapped records with
`user_message` events, and paginated files with `item_completed` events. Most things are logged in
two layers, so prompts come from events and replies from response items. Keys use times and text
rather than item ids, because a migration keeps the first and invents the second.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from amnesia.adapters.append_only import GrowingReader, ReaderState
from amnesia.adapters.calls import add_plan
from amnesia.adapters.codex import layout, prompts
from amnesia.adapters.codex.replay import Replay
from amnesia.adapters.codex.tools import ToolCalls, ToolState
from amnesia.adapters.codex.usage import TokenCounter, UsageState, is_window_full
from amnesia.adapters.contract import Source
from amnesia.adapters.fields import (
    Record,
    count,
    element,
    label,
    mapping,
    moment,
    plain_text,
    string,
)
from amnesia.core.strip.wrappers import question_answered
from amnesia.core.timeline import SECOND, Bookmark, Event, Kind, digest

_IGNORED = {
    # Whole records
    *("inter_agent_communication", "inter_agent_communication_metadata", "realtime_item"),
    *("security_risk_score", "state", "world_state"),
    # Response items. An `agent_message` here is mail between agents.
    *("item/additional_tools", "item/agent_message", "item/compaction", "item/ghost_snapshot"),
    *("item/reasoning", "item/tool_search_output"),
    # Events that repeat a response item or say nothing about the work
    *("event/agent_message", "event/agent_reasoning", "event/agent_reasoning_raw_content"),
    *("event/collab_agent_interaction_end", "event/collab_agent_spawn_end"),
    *("event/collab_close_end", "event/collab_waiting_end", "event/context_compacted"),
    *("event/dynamic_tool_call_request", "event/dynamic_tool_call_response"),
    *("event/sub_agent_activity", "event/thread_goal_updated", "event/thread_rolled_back"),
    *("event/thread_settings_applied", "event/view_image_tool_call", "event/web_search_end"),
    *("AgentMessage", "CollabAgentToolCall", "ContextCompaction", "DynamicToolCall", "Extension"),
    *("HookPrompt", "ImageView", "Plan", "Reasoning", "SubAgentActivity", "WebSearch"),
}
_LAYERS = {"event_msg": "event", "response_item": "item"}


@dataclass(slots=True)
class State(ReaderState):
    thread: str = ""
    """The thread's id, from the file's first header."""
    native_id: str = ""
    forked_from: str = ""
    opened_at: int = 0
    launcher: str = ""
    subagent: bool = False
    untimed: bool = False
    approximate: bool = False
    first_own_ordinal: int = 0
    imported_until: int = 0
    importing: bool = False
    may_resend_total: bool = False
    """Whether this is a fork with no answer yet, whose token count can only be its parent's."""
    just_opened: bool = False
    reviewing: bool = False
    heartbeat: bool = False
    window_full: bool = False
    """Whether the quota is used up. Work often goes on with credits, so this alone is no stop."""
    has_prompt_events: bool = False
    unconfirmed: list[int] = field(default_factory=list)
    """Prompts taken from response items, to be withdrawn if an event repeats them."""
    prompts: int = 0
    first_prompt: int = 0
    first_prompt_aborted: bool = False
    last_reply: list[int] = field(default_factory=list)
    """The last reply's `[length, digest, event key]`, in case it is a compaction summary."""
    repeats: dict[str, int] = field(default_factory=dict)
    """In a file without times, how often each text has occurred."""
    tools: ToolState = field(default_factory=ToolState)
    usage: UsageState = field(default_factory=UsageState)

    def __post_init__(self) -> None:
        if isinstance(self.tools, dict) and isinstance(self.usage, dict):  # loaded from JSON
            self.tools, self.usage = ToolState(**self.tools), UsageState(**self.usage)


class Reader(GrowingReader[State]):
    record_start = '{"timestamp"'
    state_type = State

    def __init__(self, source: Source, bookmark: Bookmark | None) -> None:
        super().__init__(source, bookmark)
        self._thread = layout.thread_in_name(source.name)
        self._replay: Replay | None = None
        self.session.secondhand = self.state.subagent
        self._tools = tools = ToolCalls(self.state.tools, self.session, self._thread)
        self._usage = TokenCounter(self.state.usage, self.session, self._thread)
        self._handlers: dict[str, Callable[[Record, int], None]] = {
            "turn_context": self._turn_context,
            "compacted": self._compacted,
            "token_usage_record": self._usage.response,
            "item/message": self._message,
            "item/function_call": tools.call,
            "item/custom_tool_call": tools.call,
            "item/local_shell_call": tools.call,
            "item/web_search_call": tools.call,
            "item/tool_search_call": tools.call,
            "item/image_generation_call": tools.call,
            "item/function_call_output": tools.output,
            "item/custom_tool_call_output": tools.output,
            "event/task_started": self._turn_started,
            "event/turn_started": self._turn_started,
            "event/task_complete": self._turn_ended,
            "event/turn_complete": self._turn_ended,
            "event/turn_aborted": self._turn_aborted,
            "event/error": self._error,
            "event/token_count": self._token_count,
            "event/thread_name_updated": self._renamed,
            "event/user_message": self._prompt_event,
            "UserMessage": self._prompt_event,
            "event/exec_command_end": self._command_ended,
            "CommandExecution": self._command_ended,
            "event/patch_apply_end": tools.patch_ended,
            "FileChange": tools.patch_ended,
            "event/mcp_tool_call_end": tools.mcp_ended,
            "McpToolCall": tools.mcp_ended,
            "event/entered_review_mode": self._review_started,
            "EnteredReviewMode": self._review_started,
            "event/exited_review_mode": self._review_ended,
            "ExitedReviewMode": self._review_ended,
        }

    def feed(self, record: Record) -> None:
        state = self.state
        kind, payload = _unwrap(record)
        if kind == "session_meta":
            self._header(record, payload)
            return
        state.just_opened = False
        if kind == "event/thread_settings_applied":  # a fork's copy of one holds for the fork too
            tier = label(mapping(payload.get("thread_settings")).get("service_tier"))
            state.usage.service_tier = "" if tier == "default" else tier
        own = [record]
        if self._replay:
            own = self._replay.own_records(record)
            if self._replay.over:
                state.approximate, self._replay = self._replay.guessed, None
        elif "ordinal" in record and count(record["ordinal"]) < state.first_own_ordinal:
            own = []
        if not own and kind == "event/token_count":
            self._usage.inherit(payload)
        for own_record in own:
            self._take(
                own_record, *((kind, payload) if own_record is record else _unwrap(own_record))
            )

    def can_pause(self) -> bool:
        return self._replay is None

    def describe_session(self) -> None:
        state, session = self.state, self.session
        session.native_id = state.native_id or self._thread
        session.forked_from = state.forked_from
        session.opened_at = state.opened_at
        session.untimed = state.untimed
        session.approximate = state.approximate
        only_heartbeats = state.heartbeat and not state.prompts
        session.launcher = state.launcher or ("heartbeat" if only_heartbeats else "")

    def _take(self, record: Record, kind: str, payload: Record) -> None:
        state = self.state
        handler = self._handlers.get(kind)
        if handler is None:
            if kind not in _IGNORED:
                self.reading.unknown[kind] += 1
            return
        state.clock = moment(record.get("timestamp")) or state.clock
        if turn := string(payload.get("turn_id")):
            state.importing = turn.startswith("external-import-turn-")
        if state.importing or self.now() <= state.imported_until:
            self._usage.inherit(payload)
        elif not ("metadata" in record and mapping(record["metadata"]).get("compaction_output")):
            handler(payload, state.clock)

    def _header(self, record: Record, header: Record) -> None:
        state, session, root = self.state, self.session, self.source.root
        thread = string(header.get("id")) or self._thread
        if state.thread:
            if state.just_opened and thread != state.thread:
                self._expect_replay(thread)
            return
        state.thread = state.native_id = thread
        state.clock = state.opened_at = moment(record.get("timestamp"))
        state.untimed = "payload" not in record
        git = mapping(header.get("git"))
        session.folder = string(header.get("cwd"))
        session.remote, session.branch = (
            string(git.get("repository_url")),
            string(git.get("branch")),
        )
        state.launcher = _launcher(header)
        if layout.is_subagent(header):
            session.secondhand = state.subagent = True
            state.native_id = layout.top_thread(root, header) or thread
            if state.native_id == thread:
                state.launcher = state.launcher or "subagent"
        if imported_at := layout.imported_at(root, thread):
            state.imported_until = imported_at + SECOND
        state.first_own_ordinal = count(header.get("subagent_history_start_ordinal"))
        state.forked_from = string(header.get("forked_from_id"))
        if header.get("history_base"):
            state.may_resend_total = True
        elif not state.first_own_ordinal:
            state.just_opened = True
            if state.forked_from:
                self._expect_replay(state.forked_from)

    def _expect_replay(self, parent: str) -> None:
        self.state.just_opened, self.state.forked_from = False, parent
        self._replay = Replay(self.state.opened_at, layout.turn_ids(self.source.root, parent))

    def _key(self, at: int, text: str) -> int:
        key = digest(layout.NAME, self._thread, at, text)
        if not self.state.untimed:
            return key
        repeats = self.state.repeats
        repeats[str(key)] = repeats.get(str(key), 0) + 1
        return digest(key, repeats[str(key)])

    def _add(self, kind: Kind, at: int, identity: str) -> None:
        self.session.add(Event(self._key(at, identity), kind, at, subagent=self.state.subagent))

    def _turn_context(self, context: Record, at: int) -> None:
        self.state.usage.model = label(context.get("model")) or self.state.usage.model
        if not (self.state.subagent and self.session.folder):
            self.session.enter(string(context.get("cwd")), at)

    def _turn_started(self, _event: Record, _at: int) -> None:
        self._usage.start_turn()

    def _turn_ended(self, event: Record, at: int) -> None:
        state = self.state
        state.reviewing = self.session.mid_turn = False
        state.unconfirmed.clear()
        if error := event.get("error"):
            self._error(error if isinstance(error, dict) else {"message": error}, at)
        elif state.window_full and not event.get("last_agent_message"):
            self._add(Kind.LIMIT, at, "error")  # older builds do not store the error
        state.window_full = False

    def _turn_aborted(self, event: Record, at: int) -> None:
        state = self.state
        state.reviewing = False
        state.unconfirmed.clear()
        state.first_prompt_aborted = state.prompts == 1
        if string(event.get("reason")) in {"interrupted", ""} and not state.subagent:
            self._add(Kind.INTERRUPT, at, "turn_aborted")

    def _error(self, error: Record, at: int) -> None:
        limit = error.get("codex_error_info") == "usage_limit_exceeded"
        limit = limit or "hit your usage limit" in string(error.get("message"))
        self._add(Kind.LIMIT if limit else Kind.ERROR, at, "error")
        self.state.window_full = False

    def _token_count(self, event: Record, at: int) -> None:
        if self.state.may_resend_total and not (self.state.answered or self.state.tools.open_calls):
            self._usage.inherit(event)
        else:
            self.state.may_resend_total = False
            self._usage.running_total(event, at)
        self.state.window_full = is_window_full(mapping(event.get("rate_limits")))

    def _renamed(self, event: Record, _at: int) -> None:
        self.session.title = string(event.get("thread_name")) or self.session.title

    def _review_started(self, _event: Record, at: int) -> None:
        self.state.reviewing = True
        self._command(at, text="/review")

    def _review_ended(self, _event: Record, _at: int) -> None:
        self.state.reviewing = False

    def _command_ended(self, end: Record, at: int) -> None:
        if end.get("source") != "user_shell":
            self._tools.command_ended(end, at)

    def _command(self, at: int, *, text: str = "", shell: str = "") -> None:
        if not self.state.subagent:
            self.state.prompted = True
            self.session.add(
                Event(self._key(at, text + shell), Kind.COMMAND, at, text, shell=shell)
            )

    def _message(self, item: Record, at: int) -> None:
        state, text = self.state, plain_text(item.get("content")).strip()
        if item.get("role") == "assistant":
            state.answered = True
            self.session.mid_turn = item.get("phase") == "commentary"
            state.unconfirmed.clear()
            if text and not state.subagent and text != "<EXTERNAL SESSION IMPORTED>":
                key = self._key(at, text)
                state.last_reply = [len(text), digest(text), key]
                self.session.add(Event(key, Kind.REPLY, at, text))
        elif item.get("role") == "user":
            if not self.session.folder and text.startswith("<environment_context>"):
                self.session.folder = element(text, "cwd")
            if text.startswith("<user_shell_command>"):
                self._command(at, shell=element(text, "command"))
            elif not state.has_prompt_events:
                typed = prompts.typed_text(prompts.labelled_blocks(item))
                if key := self._prompt(at, text, typed):
                    state.unconfirmed.append(key)

    def _prompt_event(self, event: Record, at: int) -> None:
        state = self.state
        state.has_prompt_events = True
        for key in state.unconfirmed:
            self.session.retract(key)
            self.session.retract(digest(key, "question"))
        state.prompts = max(0, state.prompts - len(state.unconfirmed))
        state.unconfirmed.clear()
        content = event.get("content") or event.get("message")
        has_image = bool(event.get("images") or event.get("local_images"))
        self._prompt(
            at, plain_text(content).strip(), prompts.typed_text(content, has_image=has_image)
        )

    def _prompt(self, at: int, raw: str, typed: str) -> int:
        """Add a prompt unless it is a machine's. Returns its key, or 0."""
        state, key = self.state, self._key(at, raw)
        if raw.startswith(prompts.SELF_STARTED):
            state.prompted = True
            state.heartbeat |= raw.startswith(prompts.HEARTBEAT)
        if raw.startswith(prompts.GIVEN_PLAN) and not state.subagent:
            # The message and its event both hold it, a moment apart.
            plan = raw.removeprefix(prompts.GIVEN_PLAN)
            add_plan(self.session, digest(layout.NAME, self._thread, plan), at, plan, approved=True)
        if (question := question_answered(raw)) and typed and not state.subagent:
            self.session.add(Event(digest(key, "question"), Kind.REPLY, at - 1, question))
            self.session.add(Event(key, Kind.FEEDBACK, at, typed))
            return key
        resent = state.first_prompt_aborted and digest(typed) == state.first_prompt
        if typed:
            state.first_prompt_aborted = False
        if not typed or resent or state.subagent or state.reviewing:
            self.session.retract(key)  # an older parser may have taken it for a prompt
            return 0
        if not state.prompts:
            state.first_prompt = digest(typed)
        state.prompts += 1
        state.prompted = True
        self.session.add(Event(key, Kind.PROMPT, at, typed))
        return key

    def _compacted(self, record: Record, at: int) -> None:
        self._add(Kind.COMPACTION, at, "compacted")
        if self.state.last_reply:
            length, text_digest, key = self.state.last_reply
            if digest(string(record.get("message")).rstrip()[-length:]) == text_digest:
                self.session.retract(key)


def _unwrap(record: Record) -> tuple[str, Record]:
    """Return a record's type, qualified by its layer, and the object that holds its fields."""
    kind = string(record.get("type"))
    if "payload" not in record:
        if kind:
            return f"item/{kind}", record
        return string(record.get("record_type")) or (
            "session_meta" if "id" in record else "(no type)"
        ), record
    payload = mapping(record["payload"])
    if kind not in _LAYERS:
        return kind or "(no type)", payload
    inner = string(payload.get("type"))
    if inner == "item_completed":
        item = mapping(payload.get("item"))
        return string(item.get("type")) or "event/item_completed", {
            **item,
            "turn_id": payload.get("turn_id"),
        }
    return f"{_LAYERS[kind]}/{inner}", payload


def _launcher(header: Record) -> str:
    source = string(header.get("source"))
    if source == "exec" or header.get("originator") == "codex_exec":
        return "codex_exec"
    if source == "mcp":
        return "codex_mcp"
    return "automation" if header.get("thread_source") == "automation" else ""
