"""Turning a jcode session into events, less the messages that it copied from another."""

import re
from itertools import dropwhile

from amnesia.adapters.calls import call_event, finish
from amnesia.adapters.contract import Reading, Source
from amnesia.adapters.fields import (
    Record,
    blocks,
    count,
    mapping,
    moment,
    plain_text,
    records,
    string,
)
from amnesia.adapters.jcode import layout, prompts
from amnesia.core.calls.actions import patched_files
from amnesia.core.timeline import (
    PERSON_KINDS,
    SECOND,
    Bookmark,
    Event,
    Kind,
    Outcome,
    Problem,
    Session,
    Tokens,
    digest,
)

_ALIASES = {
    **dict.fromkeys(("shell", "shell_exec", "Bash"), "bash"),
    **dict.fromkeys(("edit_file", "file_edit", "Edit"), "edit"),
    **dict.fromkeys(("write_file", "file_write", "Write"), "write"),
    **dict.fromkeys(("task", "Agent"), "subagent"),
    "communicate": "swarm",
}
_KNOWN_BLOCKS = {
    *("text", "tool_use", "tool_result", "image", "reasoning", "reasoning_trace"),
    *("anthropic_thinking", "open_a_i_reasoning", "open_a_i_compaction"),
}
_BRANCH = re.compile(r"^ *Branch: (\S+)", re.MULTILINE)
_FINAL_EXIT_CODE = re.compile(
    r"^Exit code: (-?\d+)\s*(?:--- Command finished[^\n]*\s*)?\Z", re.MULTILINE
)
_BATCH_PART = re.compile(r"^--- \[(\d{1,4})\] [^\n]{1,200} ---$", re.MULTILINE)
_BATCH_FOOTER = re.compile(r"^Completed: \d+ succeeded.*\s*\Z", re.MULTILINE)
_ABANDONED = "Tool output missing (session interrupted"
_SKIPPED_BY_PERSON = "[Skipped: user interrupted]"
_NEVER_RAN = (_SKIPPED_BY_PERSON, "[Skipped - server reloading]", "[Tool '")

_HELPER_TITLE = re.compile(r"(?:auto)?(?:review|judge)$|.*\(@[^()]{1,80} swarm\)$", re.DOTALL)
_TIME_IN_ID = re.compile(r"message_(\d{13})_")
_MAX_HELPER_DEPTH = 16


def read(source: Source, _bookmark: Bookmark | None) -> Reading:
    reading = Reading()
    saved = layout.load(source.root, source.name, reading)
    meta, own = saved.meta, _own_messages(source, saved)
    served = _served_session(source, meta)
    session = Session(
        layout.NAME,
        served or source.name,
        folder=string(meta.get("working_dir")),
        title=string(meta.get("custom_title") or meta.get("title")),
        branch=_branch(saved),
        launcher="" if served else _launcher(meta, own),
        secondhand=bool(served),
        forked_from=_parent_of(meta),
    )
    conversation = _Conversation(session, reading, string(meta.get("provider_key")))
    for message in own:
        conversation.feed(message)
    kinds = {event.kind for event in session.events.values()}
    started = session.launcher or served or prompts.opening(own)
    reading.promptless = Kind.REPLY in kinds and kinds.isdisjoint(PERSON_KINDS) and not started
    reading.sessions.append(session)
    return reading


def _branch(saved: layout.SessionFiles) -> str:
    for environment in reversed(records(saved.meta.get("env_snapshots"))):
        if branch := string(mapping(environment.get("working_git")).get("branch")):
            return branch
    context = prompts.text_of(saved.messages[0]) if saved.messages else ""
    found = _BRANCH.search(context) if context.startswith("<system-reminder>") else None
    return found[1] if found else ""


class _Conversation:
    def __init__(self, session: Session, reading: Reading, provider: str) -> None:
        self._session = session
        self._reading = reading
        self._provider = provider.lower()
        self._subagent = session.secondhand
        self._open_calls: dict[str, list[Event]] = {}
        self._batches: set[str] = set()
        self._interrupted = False
        self._at = 0

    def feed(self, message: Record) -> None:
        own_time = _time_of(message)
        self._at = own_time or self._at
        if not self._at:
            self._reading.problems.append(Problem(0, "a message has no time"))
            return
        key = digest(layout.NAME, string(message.get("id")) or prompts.text_of(message), own_time)
        content = blocks(message.get("content"))
        kinds = [string(block.get("type")) for block in content]
        self._reading.unknown.update(f"block/{k}" for k in kinds if k not in _KNOWN_BLOCKS)
        role = string(message.get("role"))
        if role == "assistant":
            self._response(key, message, content)
        elif role != "user":
            self._reading.unknown[f"role/{role}"] += 1
        elif "tool_result" in kinds:
            for block in content:
                if block.get("type") == "tool_result":
                    self._result(block)
        elif not self._subagent and (said := prompts.classify(message)):
            self._person(key, *said)
        else:
            self._session.retract(key)  # an older parser may have taken it for a prompt

    def _person(self, key: int, kind: Kind, text: str = "") -> None:
        """Add what the person did. An interruption counts once, though it marks several calls."""
        if not (kind is Kind.INTERRUPT and self._interrupted):
            self._session.add(Event(key, kind, self._at, text))
        self._interrupted = kind is Kind.INTERRUPT

    def _response(self, key: int, message: Record, content: list[Record]) -> None:
        session, at = self._session, self._at
        self._interrupted = False
        if (text := prompts.text_of(message)) and not self._subagent:
            session.add(Event(key, Kind.REPLY, at, text))
        tokens = self._tokens(mapping(message.get("token_usage")))
        model = string(message.get("model"))
        usage = Event(digest(key, "token_usage"), Kind.USAGE, at, model=model, tokens=tokens)
        usage.subagent = self._subagent
        session.add(usage)
        for block in content:
            if block.get("type") == "tool_use":
                call_id, name = string(block.get("id")), string(block.get("name"))
                arguments = mapping(block.get("input"))
                nested = records(arguments.get("tool_calls")) if name == "batch" else []
                calls = [(string(c.get("tool")), mapping(c.get("parameters")) or c) for c in nested]
                if calls:
                    self._batches.add(call_id)
                self._open_calls[call_id] = [
                    self._call(digest(key, call_id, position), *call)
                    for position, call in enumerate(calls or [(name, arguments)])
                ]

    def _tokens(self, usage: Record) -> Tokens:
        """Count a message's tokens. Only some providers include the cache in `input_tokens`."""
        whole, read = count(usage.get("input_tokens")), count(usage.get("cache_read_input_tokens"))
        written = count(usage.get("cache_creation_input_tokens"))
        anthropic = "claude" in self._provider or "anthropic" in self._provider
        uncached = whole if anthropic or written or read > whole else whole - read
        return Tokens(uncached, count(usage.get("output_tokens")), read, written)

    def _call(self, key: int, name: str, arguments: Record) -> Event:
        call = call_event(self._session, key, self._at, subagent=self._subagent)
        call.tool = _ALIASES.get(name, name)
        if call.tool == "bash":
            call.shell = string(arguments.get("command"))
        elif call.tool in {"edit", "multiedit", "write"}:
            call.files = (string(arguments.get("file_path")),)
        elif call.tool in {"apply_patch", "patch"}:
            call.files = patched_files(string(arguments.get("patch_text")))
        call.arguments = None if call.files else arguments
        return call

    def _result(self, block: Record) -> None:
        call_id = string(block.get("tool_use_id"))
        calls = self._open_calls.pop(call_id, [])
        output = plain_text(block.get("content"))
        if output.startswith(_ABANDONED):
            return  # written with the next prompt, however much later that is
        if output.startswith(_SKIPPED_BY_PERSON) and not self._subagent:
            self._person(digest(self._session.id, self._at, _SKIPPED_BY_PERSON), Kind.INTERRUPT)
        parts = _batch_parts(output) if call_id in self._batches else {}
        for number, call in enumerate(calls, start=1):
            printed = parts.get(number, output)
            flagged = (
                printed.lstrip().startswith("Error:") if parts else bool(block.get("is_error"))
            )
            finish(call, self._at, _outcome(call, printed, flagged=flagged), printed)


def _batch_parts(output: str) -> dict[int, str]:
    """Split a batch's output into what each call printed, by the call's number."""
    _, *pieces = _BATCH_PART.split(_BATCH_FOOTER.sub("", output))
    return dict(zip(map(int, pieces[::2]), pieces[1::2], strict=True))


def _outcome(call: Event, output: str, *, flagged: bool) -> Outcome:
    """Work out a call's outcome. A failing shell command has an exit code, but no flag."""
    if output.startswith(_NEVER_RAN):
        return Outcome.UNKNOWN
    code = _FINAL_EXIT_CODE.search(output[-200:]) if call.tool == "bash" else None
    return Outcome.FAILED if flagged or (code and code[1] != "0") else Outcome.OK


def _time_of(message: Record) -> int:
    """Return a message's time. Before February 2026 it was only in the message's id."""
    in_id = _TIME_IN_ID.match(string(message.get("id")))
    return moment(message.get("timestamp")) or (moment(in_id[1]) if in_id else 0)


def _served_session(source: Source, meta: Record) -> str:
    """Return the session that a reviewer, judge or swarm worker works for, if this is one."""
    served = ""
    for _ in range(_MAX_HELPER_DEPTH):
        parent = _parent_of(meta)
        if not parent or not _HELPER_TITLE.match(string(meta.get("title"))):
            break
        served, meta = parent, _load_other(source, parent).meta
    return served


def _launcher(meta: Record, own: list[Record]) -> str:
    """Name what started the session, if a person did not. A `jcode run` leaves no sign."""
    title = string(meta.get("title"))
    opening = prompts.opening(own)
    if meta.get("is_debug") is True:
        return "headless"
    if _parent_of(meta) and title.startswith("Overnight"):
        return "overnight"
    if opening.startswith(prompts.SCHEDULED) or (_parent_of(meta) and title == "Scheduled task"):
        return "scheduler"
    from_user = (message for message in own if message.get("role") == "user")
    if prompts.SWARM_BRIEF in opening and not any(map(prompts.classify, from_user)):
        return "swarm"
    return ""


def _own_messages(source: Source, saved: layout.SessionFiles) -> list[Record]:
    """Return the messages that were not copied from a parent or from another client."""
    meta, messages = saved.meta, saved.messages
    created_at = moment(meta.get("created_at"))
    if source.name.startswith("imported_") or meta.get("provider_key") == "claude-code":
        return [m for m in messages if string(m.get("id")).startswith("message_")]
    if source.name.startswith("session_recovery_"):
        return _after_recovery(messages, created_at, _load_other(source, _parent_of(meta)).messages)
    if not _parent_of(meta):
        return messages
    # A judge's copies have new ids and no timestamps, so there the time in an id misleads.
    if any("timestamp" in m for m in messages) or "judge" in string(meta.get("title")):
        return [m for m in messages if moment(m.get("timestamp")) >= created_at]
    return [m for m in messages if _time_of(m) >= created_at]


def _after_recovery(messages: list[Record], created_at: int, lost: list[Record]) -> list[Record]:
    """Leave out what a recovery copied from the crashed session under new ids and times."""
    lost_texts = map(prompts.text_of, lost)

    def is_copy(message: Record) -> bool:
        text = prompts.text_of(message)
        if not text or text.startswith(prompts.RECOVERED):
            return True
        # `in` uses up the iterator, so the texts must come in the parent's order.
        return text in lost_texts or _time_of(message) <= created_at + SECOND

    return list(dropwhile(is_copy, messages))


def _parent_of(meta: Record) -> str:
    """Return the parent's id, if it is safe to use in a path."""
    parent = string(meta.get("parent_id"))
    return parent if re.fullmatch(r"[\w-]{1,200}", parent) else ""


def _load_other(source: Source, name: str) -> layout.SessionFiles:
    """Load another session's files. Their problems are reported when that session is read."""
    try:
        return layout.load(source.root, name, Reading()) if name else layout.SessionFiles({}, [])
    except OSError:
        return layout.SessionFiles({}, [])
