"""The events that most clients record alike."""

from typing import NamedTuple

from amnesia.adapters.calls import add_plan, call_event
from amnesia.adapters.fields import Record, count, mapping, records, string
from amnesia.adapters.intentions import written_plan
from amnesia.adapters.jsonl import decode
from amnesia.core.calls.actions import patched_files
from amnesia.core.lazy import pattern
from amnesia.core.timeline import Event, Kind, Outcome, Session, Tokens, digest

SLASH_COMMAND = pattern(r"/[\w:-]+(?:\s|$)")
_LIMIT = pattern(r"(?i)\b429\b|quota|rate.?limit|usage.?limit|resource.exhausted")
_PATH_ARGUMENTS = ("file_path", "filePath", "path", "target_file", "relativeWorkspacePath")
_PATCH_ARGUMENTS = ("patchText", "patch", "input")


class ToolNames(NamedTuple):
    """What a client calls the tools that run a command, and those that change a file."""

    shells: tuple[str, ...]
    edits: tuple[str, ...]


class EventBuilder(NamedTuple):
    """Adds one message's events to a session, under keys that follow from the message's own."""

    session: Session
    key: int
    at: int
    subagent: bool = False

    def prompt(self, text: str) -> None:
        """Add a prompt, unless it is a subagent's: a model wrote that one."""
        if text.strip() and not self.subagent:
            self.note(Kind.PROMPT, text.strip())

    def reply(self, text: str) -> None:
        if text.strip() and not self.subagent:
            self.session.add(Event(digest(self.key, "text"), Kind.REPLY, self.at, text))

    def note(self, kind: Kind, text: str = "", shell: str = "") -> None:
        self.session.add(Event(self.key, kind, self.at, text, self.subagent, shell=shell))

    def error(self, message: str) -> None:
        self.note(Kind.LIMIT if _LIMIT.search(message[:1000]) else Kind.ERROR)

    def usage(self, model: object, tokens: Tokens) -> None:
        event = Event(digest(self.key, "usage"), Kind.USAGE, self.at, subagent=self.subagent)
        event.model, event.tokens = string(model), tokens
        self.session.add(event)

    def call(self, call_id: object, name: object, given: object, tools: ToolNames) -> Event:
        call = call_event(self.session, digest(self.key, call_id), self.at, subagent=self.subagent)
        call.tool, arguments = string(name), embedded(given)
        if call.tool in tools.shells:
            call.shell = string(arguments.get("command"))
        elif call.tool in tools.edits:
            named = (path for field in _PATH_ARGUMENTS if (path := string(arguments.get(field))))
            patch = string(next(filter(None, map(arguments.get, _PATCH_ARGUMENTS)), given))
            call.files = tuple(named)[:1] or patched_files(patch)
        call.arguments = None if call.files else arguments
        if not self.subagent:
            add_plan(self.session, call.key, self.at, written_plan(call))
        return call


def stand_in(client: str, native_id: str, folder: str = "") -> Session:
    """Make a session from a lesser record, which the store drops once it has the real one."""
    return Session(client, native_id, folder, secondhand=True, untimed=True)


def listed(value: object) -> list[Record]:
    """Read a list of objects, which may be stored as JSON text."""
    return records(embedded(f'{{"list": {value}}}').get("list") if type(value) is str else value)


def embedded(value: object) -> Record:
    """Read an object, which may be stored as JSON text."""
    if isinstance(value, str):
        value = value.encode(errors="replace")
    return next(iter(decode(value)[0]), {}) if isinstance(value, bytes) else mapping(value)


def counted(usage: Record, *names: str) -> Tokens:
    """Read tokens from the fields that hold input, output, cache reads and cache writes."""
    return Tokens._make([count(usage.get(name)) for name in names])


def outcome(*, failed: object) -> Outcome:
    return Outcome.FAILED if failed else Outcome.OK
