"""Reading Cursor's two kinds of history: the editor's database, and the agent's transcripts."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote, urlsplit

from amnesia.adapters.calls import finish
from amnesia.adapters.contract import Reading, Source
from amnesia.adapters.cursor import NAME, prompts
from amnesia.adapters.database import DatabaseReader, opened
from amnesia.adapters.documents import all_lines, content, document
from amnesia.adapters.event_builder import EventBuilder, ToolNames, embedded, outcome, stand_in
from amnesia.adapters.fields import (
    Record,
    blocks,
    count,
    integer,
    mapping,
    moment,
    plain_text,
    records,
    string,
)
from amnesia.adapters.files import modified_at
from amnesia.core.lazy import pattern
from amnesia.core.timeline import Bookmark, Outcome, Session, Tokens, digest

_COMPOSERS = "FROM cursorDiskKV WHERE key > 'composerData:' AND key < 'composerData;'"
_PERSON = 1

_TOOLS = ToolNames(
    shells=("Shell", "run_terminal_cmd", "run_terminal_command_v2"),
    edits=(
        *("Write", "StrReplace", "ApplyPatch", "Delete", "MultiEdit", "apply_patch"),
        *("delete_file", "edit_file", "edit_file_v2", "search_replace", "write"),
    ),
)
_SPEAKER = pattern(r"(?m)^(user|assistant):[ \t]*$")
_SECTION = pattern(r"(?m)^\[(?:Thinking|Tool call|Tool result)\]")
_CALLED = pattern(r"(?m)^\[Tool call\] (\S+)(.*(?:\n(?!\[(?:Thinking|Tool )).*)*)")
_PATCH_LINE = pattern(r"\*\*\* (?:Add File|Update File|Delete File|Move to): .+")
_NOT_IN_SLUG = pattern(r"[^A-Za-z0-9]+")


def read(source: Source, bookmark: Bookmark | None) -> Reading:
    return Reader.read(source, bookmark) if source.in_place else _read_transcript(source)


class Reader(DatabaseReader):
    """Reads the database, in which a session is a "composer" and a message is a "bubble"."""

    tables = ("cursorDiskKV",)

    def versions(self) -> Iterator[Record]:
        """List the sessions by rowid: Cursor replaces a changed row, which gives it a new one."""
        query = f"SELECT substr(key, 14) AS id, rowid AS place {_COMPOSERS} ORDER BY +rowid DESC"
        for row in self.database.rows(query):
            size = "SELECT length(CAST(value AS BLOB)) FROM cursorDiskKV WHERE rowid = ?"
            yield row | self.database.row(size, row["place"])

    def session(self, native_id: str) -> Session | None:
        composer = self._value(f"composerData:{native_id}")
        bubbles = [
            header | self._value(f"bubbleId:{native_id}:{header.get('bubbleId')}")
            for header in records(composer.get("fullConversationHeadersOnly"))
        ] or records(composer.get("conversation"))
        if not bubbles:
            return None
        session = Session(NAME, native_id, title=string(composer.get("name")))
        place = mapping(mapping(composer.get("workspaceIdentifier")).get("uri"))
        session.folder = string(place.get("fsPath")) or self._older_folders.get(native_id, "")
        session.opened_at = at = moment(composer.get("createdAt"))
        if parent := self._parents.get(native_id):
            session.native_id, session.secondhand = parent, True
        else:
            session.untimed = not any(moment(bubble.get("createdAt")) for bubble in bubbles)
        model = mapping(composer.get("modelConfig")).get("modelName")
        for position, bubble in enumerate(bubbles):
            if at := moment(bubble.get("createdAt")) or at:
                # Without the session, so that a duplicated chat meets its original.
                key = digest(NAME, string(bubble.get("bubbleId")) or (native_id, position), at)
                _add_bubble(EventBuilder(session, key, at, session.secondhand), bubble, model)
        return session

    def _value(self, key: str) -> Record:
        raw = self.database.row("SELECT value FROM cursorDiskKV WHERE key = ?", key).get("value")
        if not (value := embedded(raw)) and raw:
            self.report("has a chat or message that is not valid JSON")
        return value

    @cached_property
    def _parents(self) -> dict[str, str]:
        """Map each subagent's id to its parent's. SQLite picks out the list, for speed."""
        rows = self.database.rows(
            "SELECT substr(key, 14) AS id, json_object('ids', json_extract(CAST(value AS TEXT),"
            f" '$.subagentComposerIds')) AS children {_COMPOSERS}"
            " AND json_valid(CAST(value AS TEXT))"
        )
        return {
            str(child): row["id"]
            for row in rows
            if isinstance(children := embedded(row["children"]).get("ids"), list)
            for child in children
        }

    @cached_property
    def _older_folders(self) -> dict[str, str]:
        """Map each composer to its folder, from the small database that each workspace has."""
        folders = {}
        workspaces = Path(self.source.root, "User", "workspaceStorage")
        for file in () if self.hurried else workspaces.glob("*/state.vscdb"):
            with suppress(OSError, ValueError), opened(str(file), ["ItemTable"]) as database:
                address = document(file.with_name("workspace.json"), Reading()).get("folder")
                path = unquote(urlsplit(string(address)).path)
                folder = path[1:] if path[2:3] == ":" else path
                query = "SELECT value FROM ItemTable WHERE key = 'composer.composerData'"
                for entry in records(
                    embedded(database.row(query).get("value")).get("allComposers")
                ):
                    folders[string(entry.get("composerId"))] = folder
        return folders


def _add_bubble(turn: EventBuilder, bubble: Record, model: object) -> None:
    if bubble.get("type") == _PERSON:
        if bubble.get("isSimulatedMsg") is True:
            turn.session.retract(turn.key)  # an older parser took it for a prompt
        else:
            turn.prompt(string(bubble.get("text")))
        return
    turn.reply(string(bubble.get("text")))
    used = mapping(bubble.get("tokenCount"))
    tokens = Tokens(count(used.get("inputTokens")), count(used.get("outputTokens")), 0, 0)
    if any(tokens):  # zero means unknown
        turn.usage(model, tokens)
    tool = mapping(bubble.get("toolFormerData"))
    if tool.get("name"):
        arguments = embedded(tool.get("params")) | embedded(tool.get("rawArgs"))
        call = turn.call("call", tool["name"], arguments or tool.get("rawArgs"), _TOOLS)
        if tool.get("userDecision") == "rejected":
            finish(call, turn.at, Outcome.REFUSED)
        elif tool.get("status") in ("completed", "error"):
            code = integer(embedded(tool.get("result")).get("exitCode"))
            failed = code or tool["status"] == "error"
            finish(call, turn.at, outcome(failed=failed), string(tool.get("result")))


def _read_transcript(source: Source) -> Reading:
    """Read an agent's transcript, which has no model, tokens or results, and few times."""
    reading, path = Reading(), Path(source.path)
    if path.suffix == ".txt":
        messages = _messages_in_text(content(path, reading).decode("utf-8-sig", "replace"))
    else:
        messages = all_lines(source.path, reading)
    slug = _slug(Path(source.name).parts[1])
    session = stand_in(NAME, path.stem, _folder_of_slug(Path(path.anchor), slug))
    seen = Counter[int]()

    def turn(at: int, *said: object) -> EventBuilder:
        """Start a turn, keyed by what was said and how often: both forms agree on that."""
        seen[key := digest(NAME, path.stem, *said)] += 1
        return EventBuilder(session, digest(key, seen[key]), at)

    for at, message in _dated(list(messages), modified_at(source.path)):
        text = _text(message)
        if message.get("role") == "user":
            typed = prompts.query(text)
            asked = turn(at, "user", typed)
            if prompts.is_follow_up(text):
                session.retract(asked.key)  # an older parser took it for a prompt
            else:
                asked.prompt(typed)
        elif message.get("role") == "assistant":
            turn(at, "assistant", text).reply(text)
            for part in _parts(message):
                if part.get("type") == "tool_use":
                    name = part.get("name")
                    turn(at, name).call("", name, part.get("input"), _TOOLS)
        elif message.get("type") != "turn_ended":
            reading.unknown[string(message.get("role") or message.get("type")) or "(no type)"] += 1
    reading.sessions.append(session)
    return reading


def _parts(message: Record) -> list[Record]:
    return blocks(mapping(message.get("message")).get("content"))


def _text(message: Record) -> str:
    return plain_text([part for part in _parts(message) if part.get("type") == "text"]).strip()


def _dated(messages: list[Record], file_time: int) -> Iterator[tuple[int, Record]]:
    """Give each message the time of the prompt before it, and a millisecond to keep its place."""
    times = [prompts.sent_at(_text(m)) if m.get("role") == "user" else 0 for m in messages]
    at = next((time - place - 1 for place, time in enumerate(times) if time), 0)
    for time, message in zip(times, messages, strict=True):
        at = at and max(at + 1, time)
        yield at or file_time, message


def _messages_in_text(text: str) -> list[Record]:
    """Read the plain text form. A reply ends where reasoning or a result starts."""
    pieces = _SPEAKER.split("\n".join(text.splitlines()))
    messages = []
    for role, body in zip(pieces[1::2], pieces[2::2], strict=True):
        said = body if role == "user" else _SECTION.split(body)[0]
        calls = [
            {"type": "tool_use", "name": name, "input": "\n".join(_PATCH_LINE.findall(given))}
            for name, given in _CALLED.findall(body)
        ]
        messages.append({"role": role, "message": {"content": [said, *calls]}})
    return messages


def _slug(name: str) -> str:
    return _NOT_IN_SLUG.sub("-", name).strip("-")


def _folder_of_slug(above: Path, slug: str) -> str:
    """Find the folder that a slug stands for. Its slashes are lost, so the folder must exist."""
    if os.name == "nt" and slug[1:2] == "-" and above == Path(above.anchor):
        above, slug = Path(f"{slug[0]}:/"), slug[2:]
    with suppress(OSError):
        for child in sorted(above.iterdir()):
            name = _slug(child.name)
            if name and name == slug and child.is_dir():
                return str(child)
            rest = slug.removeprefix(f"{name}-")
            if rest != slug and (found := _folder_of_slug(child, rest)):
                return found
    return ""
