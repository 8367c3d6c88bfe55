"""Gemini CLI's records. A message is written again as it changes, and merges by its id.

When the history is replaced, as by a compression, the turns that are kept are written once more
with new ids and times. They come in one run of lines, in which the replies name no model.
"""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from amnesia.adapters.append_only import GrowingReader, UnreadableRecordError
from amnesia.adapters.calls import add_feedback, add_question, finish
from amnesia.adapters.contract import Reading, Source
from amnesia.adapters.dialects import GEMINI_DIALECT
from amnesia.adapters.documents import document
from amnesia.adapters.event_builder import SLASH_COMMAND, EventBuilder, ToolNames, embedded, outcome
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
from amnesia.adapters.gemini_cli import NAME
from amnesia.adapters.gemini_cli.continuations import Turns, continues_turn, holds_result, was_typed
from amnesia.core.lazy import pattern
from amnesia.core.timeline import Bookmark, Kind, Outcome, Problem, Tokens, digest

_TOOLS = ToolNames(shells=("run_shell_command",), edits=("write_file", "replace"))
_HOOK_CONTEXT = pattern(r"(?s)<hook_context>.*?(?:</hook_context>|\Z)")
_EXIT_CODE = pattern(GEMINI_DIALECT.shell.failure_mark)
_WRAPPING = pattern(GEMINI_DIALECT.shell.wrapping)
_REFERENCED_FILES = "--- Content from referenced files ---"
_MAX_UNANSWERED = 32
_MACHINE = (
    "<session_context>",
    "This is the Gemini CLI. We are setting up",
    "I ran the following shell command:",
    "System: ",
)


@dataclass(slots=True)
class State(Turns):
    native_id: str = ""
    subagent: bool = False
    unanswered: list[int] = field(default_factory=list)
    """The keys of the prompts on the last lines, which are copies if a copied reply follows."""
    copying: bool = False


class Reader(GrowingReader[State]):
    record_start = '{"id"'
    state_type = State

    @classmethod
    def read(cls, source: Source, bookmark: Bookmark | None) -> Reading:
        if source.path.endswith(".jsonl"):
            return super().read(source, bookmark)
        reader = cls(source, None)
        try:
            if whole := document(source.path, reader.reading):
                reader.feed(whole)
        except UnreadableRecordError as error:
            reader.reading.problems.append(Problem(0, str(error)))
        return reader.result()

    def feed(self, record: Record) -> None:
        state = self.state
        if "type" in record:
            self._message(record)
            return
        if "$patch" in record and state.copying:  # it ends the run, and only rewords the rest
            self._drop_unanswered()
        self._end_run()
        if "sessionId" in record or "$set" in record:
            header = mapping(record.get("$set")) or record
            state.native_id = state.native_id or string(header.get("sessionId"))
            if "sessionId" in header:  # it is written again on resuming
                state.prompts = 0
            state.subagent |= header.get("kind") == "subagent"
            state.clock = state.clock or moment(header.get("startTime"))
            self.session.title = string(header.get("summary")) or self.session.title
            for message in records(header.get("messages")):
                self._message(message)
        elif not record.keys() & {"$patch", "$rewindTo"}:  # a rewound turn still cost time
            self.reading.unknown["(no type)"] += 1

    def describe_session(self) -> None:
        session, parts = self.session, Path(self.source.name).parts
        session.native_id = self.state.native_id or Path(self.source.name).stem
        match parts:
            case ["tmp", project, "chats", *below]:
                session.folder = session.folder or _folder(Path(self.source.root), project)
                if self.state.subagent and len(below) > 1:
                    session.native_id, session.secondhand = below[0], True
                elif self.state.subagent:
                    session.launcher = "subagent"

    def _message(self, message: Record) -> None:
        state, kind = self.state, string(message.get("type"))
        state.clock = moment(message.get("timestamp")) or state.clock
        text = plain_text([b for b in blocks(message.get("content")) if not b.get("thought")])
        key = digest(NAME, state.native_id, string(message.get("id")) or (state.clock, text))
        turn = EventBuilder(self.session, key, self.now(), state.subagent)
        if kind == "user":
            self._user(turn, message, _without_context(text))
            return
        if kind == "gemini" and _is_copy(message):
            self._drop_unanswered()
            state.copying = True
            for part in ("text", "usage"):  # an older parser took it for a reply
                self.session.retract(digest(key, part))
            return
        self._end_run()
        if kind == "gemini":
            state.answered, state.replied_at = True, turn.at
            state.ran_tool |= bool(message.get("toolCalls"))
            turn.reply(text)
            turn.usage(message.get("model"), _tokens(mapping(message.get("tokens"))))
            for position, call in enumerate(records(message.get("toolCalls"))):
                _call(turn, position, call)
        elif kind == "error":
            turn.error(text)
        elif kind == "info" and text.startswith("Request cancelled"):
            turn.note(Kind.INTERRUPT)
        elif kind not in {"info", "warning"}:
            self.reading.unknown[kind or "(no type)"] += 1

    def _user(self, turn: EventBuilder, message: Record, sent: str) -> None:
        text = _without_context(plain_text(message.get("displayContent"))) or sent
        # The model that writes a summary is told to think in a scratchpad first.
        is_summary = text.startswith(("<state_snapshot>", "<scratchpad>"))
        if is_summary:
            turn.note(Kind.COMPACTION)
        if holds_result(message.get("content")) or is_summary or not text:
            return
        project = Path(self.source.root, *Path(self.source.name).parts[:2])
        if sent.startswith(_MACHINE) or continues_turn(
            self.state, message, sent, lambda: was_typed(project, sent)
        ):
            self.session.retract(turn.key)  # an older parser may have taken it for a prompt
            return
        self.state.prompted = True
        self.state.unanswered[:] = (*self.state.unanswered[-_MAX_UNANSWERED:], turn.key)
        if SLASH_COMMAND.match(text):
            turn.note(Kind.COMMAND, text)
        else:
            turn.prompt(text)

    def _drop_unanswered(self) -> None:
        while self.state.unanswered:
            self.session.retract(self.state.unanswered.pop())

    def _end_run(self) -> None:
        self.state.unanswered, self.state.copying = [], False


def _without_context(text: str) -> str:
    return _HOOK_CONTEXT.sub("", text).partition(_REFERENCED_FILES)[0].strip()


def _is_copy(reply: Record) -> bool:
    made_now = reply.keys() & {"model", "tokens", "thoughts", "toolCalls"}
    return isinstance(reply.get("content"), list) and not made_now


def _tokens(used: Record) -> Tokens:
    fresh = max(0, count(used.get("input")) - count(used.get("cached"))) + count(used.get("tool"))
    output = count(used.get("output")) + count(used.get("thoughts"))
    return Tokens(fresh, output, count(used.get("cached")), 0)


def _call(turn: EventBuilder, position: int, record: Record) -> None:
    call = turn.call(record.get("id") or position, record.get("name"), record.get("args"), _TOOLS)
    result = next(iter(records(record.get("result"))), {})
    response = mapping(mapping(result.get("functionResponse")).get("response"))
    output = string(response.get("error") or response.get("output"))
    status, ended_at = string(record.get("status")), moment(record.get("timestamp")) or turn.at
    if status == "cancelled":
        finish(call, ended_at, Outcome.REFUSED)
    elif status in {"success", "error"}:
        failed = status == "error" or (call.shell and _EXIT_CODE.search(output))
        finish(call, ended_at, outcome(failed=failed), _WRAPPING.sub("", output))
    if call.tool == "ask_user" and status == "success" and not turn.subagent:
        answers = mapping(embedded(output).get("answers")).values()
        add_question(turn.session, call.key, ended_at - 1, mapping(record.get("args")))
        add_feedback(turn.session, call.key, ended_at, plain_text(list(answers)))


def _folder(root: Path, project: str) -> str:
    """Find a project's folder from its short name or, in older versions, the hash of its path."""
    with suppress(OSError):
        return (root / "tmp" / project / ".project_root").read_text("utf-8-sig", "replace").strip()
    from hashlib import sha256

    with suppress(OSError):
        known = mapping(document(root / "projects.json", Reading()).get("projects"))
        for path, name in known.items():
            if project in (name, sha256(path.encode()).hexdigest()):
                return path
    return ""
