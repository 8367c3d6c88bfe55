"""Antigravity CLI's steps. A call has no id: its result is the step so many places after it."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from amnesia.adapters.antigravity_cli import NAME
from amnesia.adapters.append_only import GrowingReader, ReaderState
from amnesia.adapters.calls import call_event, finish, remember
from amnesia.adapters.contract import Reading, Source
from amnesia.adapters.database import opened
from amnesia.adapters.documents import all_lines
from amnesia.adapters.event_builder import (
    SLASH_COMMAND,
    EventBuilder,
    ToolNames,
    counted,
    embedded,
    outcome,
)
from amnesia.adapters.fields import (
    Record,
    count,
    element,
    mapping,
    moment,
    plain_text,
    records,
    string,
)
from amnesia.core.lazy import pattern
from amnesia.core.timeline import Bookmark, Kind, Outcome, digest

_EDITS = ("write_to_file", "replace_file_content", "multi_replace_file_content")
_TOOLS = ToolNames(shells=("run_command",), edits=(*_EDITS, "edit_file", "write_file"))
_ARGUMENTS = {"CommandLine": "command", "TargetFile": "file_path", "AbsolutePath": "path"}
_TOKENS = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")
_BOOKKEEPING = {"CHECKPOINT", "CONVERSATION_HISTORY", "EPHEMERAL_MESSAGE", "SYSTEM_MESSAGE"}
_COMPACTION = pattern(r"\{\{ CHECKPOINT [1-9]")  # every conversation has number 0
_HEADER = pattern(
    r"(?:Created At: .*\n?)?(?:Completed At: (?P<at>.*)\n?)?\s*"
    r"(?:The command (?:completed successfully|(?:failed with exit code:|exited with code) "
    r"(?P<code>-?\d{1,9}))\.?\s*(?:Output:\s*)?)?"
)

_SUMMARIES = "conversation_summaries"
_MAX_SUBAGENT_DEPTH = 16
_BEFORE_DRIVE = pattern(r"^/(?=[A-Za-z]:)")


@dataclass(slots=True)
class State(ReaderState):
    open_calls: dict[str, int] = field(default_factory=dict)
    """The keys of the calls that await a result, by the number of the step where it is due."""
    early_results: dict[str, tuple[int, str]] = field(default_factory=dict)
    """The time and outcome of results that were written before their calls."""


class Reader(GrowingReader[State]):
    record_start = '{"step_index"'
    state_type = State

    def __init__(self, source: Source, bookmark: Bookmark | None) -> None:
        super().__init__(source, bookmark)
        session, summary = self.session, _summary_of(Path(source.root), source.name)
        session.native_id, session.secondhand = summary.owner or source.name, bool(summary.owner)
        session.folder, session.title = summary.folder or session.folder, summary.title

    def describe_session(self) -> None:
        """Add nothing: no step says anything about its session."""

    def feed(self, record: Record) -> None:
        state, kind = self.state, string(record.get("type"))
        state.clock = moment(record.get("created_at")) or state.clock
        step, text = count(record.get("step_index")), string(record.get("content"))
        # A rewind uses a step's number again.
        key = digest(NAME, self.source.name, step, self.now())
        turn = EventBuilder(self.session, key, self.now(), self.session.secondhand)
        if kind == "USER_INPUT":
            self._user(turn, record, text)
        elif kind == "PLANNER_RESPONSE":
            self._response(turn, step, record)
        elif kind == "CHECKPOINT" and _COMPACTION.match(text):
            turn.note(Kind.COMPACTION)
        elif kind == "ERROR_MESSAGE" and not state.open_calls:
            turn.error(string(record.get("error")) or text)
        elif kind == "ERROR_MESSAGE" or (
            record.get("source") == "MODEL" and kind not in _BOOKKEEPING
        ):
            self._result(step, record, text)  # each tool has a type of its own
        elif kind not in _BOOKKEEPING:
            self.reading.unknown[kind or "(no type)"] += 1

    def _user(self, turn: EventBuilder, record: Record, text: str) -> None:
        self.state.open_calls.clear()
        self.state.early_results.clear()
        typed = element(text, "USER_REQUEST") if record.get("source") == "USER_EXPLICIT" else ""
        self.state.prompted |= bool(typed)
        if SLASH_COMMAND.match(typed) and not turn.subagent:
            turn.note(Kind.COMMAND, typed)
        else:
            turn.prompt(typed)

    def _response(self, turn: EventBuilder, step: int, record: Record) -> None:
        state = self.state
        state.answered = True
        state.open_calls.clear()
        turn.reply(string(record.get("content")))
        if "output_tokens" in record:  # older versions have none
            turn.usage(record.get("model"), counted(record, *_TOKENS))
        for due, asked in enumerate(records(record.get("tool_calls")), step + 1):
            given = mapping(asked.get("args"))
            arguments = {_ARGUMENTS.get(name, name): _plain(given[name]) for name in given}
            call = turn.call(due, asked.get("name"), arguments, _TOOLS)
            self.session.folder = self.session.folder or string(arguments.get("Cwd"))
            if early := state.early_results.pop(str(due), None):
                finish(call, early[0], Outcome(early[1]))
            else:
                remember(state.open_calls, str(due), call.key)

    def _result(self, step: int, record: Record, text: str) -> None:
        state, header = self.state, _HEADER.match(text)
        told, output = (header.groupdict(""), text[header.end() :]) if header else ({}, text)
        at = moment(told.get("at")) or self.now()
        code = record.get("exit_code") or int(told.get("code") or 0)
        failed = code or record.get("status") == "ERROR" or record.get("type") == "ERROR_MESSAGE"
        result = Outcome.UNKNOWN if record.get("status") == "RUNNING" else outcome(failed=failed)
        if not state.open_calls:
            remember(state.early_results, str(step), (at, result.value))
            return
        # A checkpoint can take the number that was due.
        due = str(step) if str(step) in state.open_calls else next(iter(state.open_calls))
        key = state.open_calls.pop(due)
        call = call_event(self.session, key, at, subagent=self.session.secondhand)
        finish(call, at, result, output)


def _plain(value: object) -> object:
    """Undo the short transcript's second encoding of each argument."""
    is_encoded = isinstance(value, str) and value.startswith('"')
    return embedded(f'{{"value": {value}}}').get("value", value) if is_encoded else value


class _Summary(NamedTuple):
    """What the client keeps about a conversation outside its transcript."""

    title: str
    folder: str
    owner: str
    """For a subagent's conversation, the id of the one at the top."""


def _summary_of(root: Path, native_id: str) -> _Summary:
    """Look a conversation up in the index or, if that lacks it, in the files of older versions."""
    row = _summary_row(root, native_id)
    owner, above = "", row
    for _ in range(_MAX_SUBAGENT_DEPTH):
        if not (parent := _parent_id(root, owner or native_id, above)):
            break
        owner, above = parent, _summary_row(root, parent)
    folder = _workspace(row) or _folder_in_history(root, owner or native_id)
    return _Summary(string(row.get("title")), folder, owner)


def _summary_row(root: Path, native_id: str) -> Record:
    with suppress(OSError), opened(str(root / f"{_SUMMARIES}.db"), [_SUMMARIES]) as database:
        return database.row(f"SELECT * FROM {_SUMMARIES} WHERE conversation_id = ?", native_id)  # noqa: S608
    return {}


def _parent_id(root: Path, native_id: str, row: Record) -> str:
    if row:
        return string(row.get("parent_conversation_id"))
    with suppress(OSError, ValueError):
        for folder in (root / "brain").iterdir():
            if (folder / ".system_generated" / "subagents" / f"{native_id}.json").is_file():
                return folder.name
    return ""


def _workspace(row: Record) -> str:
    listed = embedded(f'{{"list": {row.get("workspace_uris")}}}').get("list")
    with suppress(ValueError):
        address = urlsplit(plain_text(listed).partition("\n")[0])
        if address.scheme == "file":
            return _BEFORE_DRIVE.sub("", unquote(address.path))
    return ""


def _folder_in_history(root: Path, native_id: str) -> str:
    with suppress(OSError):
        for line in all_lines(str(root / "history.jsonl"), Reading(), '{"display"'):
            if line.get("conversationId") == native_id:
                return string(line.get("workspace"))
    return ""
