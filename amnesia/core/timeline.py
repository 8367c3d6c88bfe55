"""The timeline: all that crosses from an adapter to the rest of Amnesia.

Adapters build a `Session` of raw `Event`s. Stripping turns each into a `StrippedEvent`, the only
form the store accepts. Times are whole milliseconds since the epoch.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from hashlib import blake2b
from typing import Any, NamedTuple

SECOND = 1000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR


LEARNING_TOOL = "learn_from_history"
"""The MCP tool through which an agent reads past sessions."""

MENU, PLAN, APPROVED_PLAN = "menu", "plan", "approved plan"
"""The `tool` of a reply that lists options, proposes a plan, or restates an approved one."""

_EIGHT_BYTE_HASH = blake2b(digest_size=8)  # quicker to copy than to make


class Kind(StrEnum):
    PROMPT = "prompt"
    FEEDBACK = "feedback"
    COMMAND = "command"
    REPLY = "reply"
    TOOL = "tool"
    USAGE = "usage"
    INTERRUPT = "interrupt"
    COMPACTION = "compaction"
    LIMIT = "limit"
    ERROR = "error"


class Outcome(StrEnum):
    OK = "ok"
    FAILED = "failed"
    REFUSED = "refused"
    UNKNOWN = "unknown"


TYPED_KINDS = (Kind.PROMPT, Kind.FEEDBACK, Kind.COMMAND)
"""Events whose text the person typed."""

PERSON_KINDS = (*TYPED_KINDS, Kind.INTERRUPT)
"""Events that show the person at the keyboard. A refused tool call does too."""


class Tokens(NamedTuple):
    """One model response's tokens. `input` leaves out what was read from or written to cache."""

    input: int
    output: int
    cache_read: int
    cache_write: int


NO_TOKENS = Tokens(0, 0, 0, 0)


def digest(*parts: object) -> int:
    """Hash values to a 64-bit key that is the same on every machine and fits SQLite."""
    hashed = _EIGHT_BYTE_HASH.copy()
    hashed.update("\x1f".join(map(str, parts)).encode("utf-8", "surrogatepass"))
    return int.from_bytes(hashed.digest(), signed=True)


def part_key(holder: int, part: str) -> int:
    """Return the key of the `PLAN` or `MENU` that a tool call or a message holds."""
    return digest(holder, part)


def hexadecimal(key: int) -> str:
    """Format a key for people to read."""
    return f"{key % 2**64:016x}"


@dataclass(slots=True)
class Event:
    """One thing that happened, as the client recorded it: nothing here is stripped yet.

    Events with the same key are one event. The store merges them, so a tool's result may arrive
    in a later read than its call, and a fork's copy adds nothing.
    """

    key: int
    kind: Kind
    at: int
    text: str = ""
    subagent: bool = False
    tool: str = ""
    shell: str = ""
    """The command line of a shell call or a `!` command."""
    files: tuple[str, ...] = ()
    """The files that a tool call edits."""
    ended_at: int = 0
    """When a tool call's result came; 0 while there is none."""
    outcome: Outcome = Outcome.UNKNOWN
    failure: str = ""
    """What a failed tool call printed."""
    model: str = ""
    tokens: Tokens = NO_TOKENS
    cache_write_1h: int = 0
    """The part of the cache writes that is kept for an hour, at a higher price."""
    service_tier: str = ""
    """How the response was served if not in the standard way, such as `fast` or `priority`."""
    arguments: dict[str, Any] | None = None
    """What a tool call was given, unless it edits files. Only a handoff reads it."""
    output: str = ""
    """What a shell call printed, whatever its outcome."""


class StrippedEvent(NamedTuple):
    """An event as it is stored. What does not apply is an empty string or 0."""

    key: int
    kind: str
    at: int
    text: str
    subagent: int
    tool: str
    programs: str
    files: str
    ended_at: int
    outcome: str
    failure: str
    model: str
    input_tokens: int
    output_tokens: int
    cache_read_tokens: int
    cache_write_tokens: int
    errors: str = ""
    """Hashes, set apart by spaces, of the errors that a tool printed or the person pasted."""
    paths: str = ""
    """Hashes, set apart by spaces, of the edited files' paths in the project."""
    cache_write_1h_tokens: int = 0
    service_tier: str = ""

    @property
    def is_plan_or_menu(self) -> bool:
        """Whether it is stored as a reply, but tells of what might be done and not of what was."""
        return self.kind == Kind.REPLY and bool(self.tool)


LIST_SEPARATOR = "; "
"""Joins the entries of `StrippedEvent.programs` and `StrippedEvent.files`."""


@dataclass(slots=True)
class Session:
    """What one read of one source learned about a session. An empty field is no news."""

    client: str
    native_id: str
    folder: str = ""
    remote: str = ""
    title: str = ""
    branch: str = ""
    launcher: str = ""
    """The program that started the session, such as `codex_exec`; empty if a person did."""
    secondhand: bool = False
    """Whether it was read from a subagent's file. The session's own file has the last word."""
    forked_from: str = ""
    """The native id of the session whose history this one copied."""
    background: bool = False
    opened_at: int = 0
    """The first time in the file. Of two unlinked copies, the one opened first is the original."""
    untimed: bool = False
    """The client recorded no times, so the session's hours are unknown."""
    approximate: bool = False
    """Copied history was told from new work by timing alone."""
    mid_turn: bool = False
    """The client marked the last reply as a remark on the way. Only a handoff reads it."""
    events: dict[int, Event] = field(default_factory=dict)
    retracted: set[int] = field(default_factory=set)
    """Keys that an earlier read may have stored and that turned out to be no event."""
    moves: dict[str, int] = field(default_factory=dict)
    """The folders that it went on to, each with the time that it first did."""

    @property
    def id(self) -> str:
        return f"{self.client}:{self.native_id}"

    @property
    def given_plan(self) -> str:
        """The approved plan that the client last handed to the agent."""
        return next((e.text for e in reversed(self.events.values()) if e.tool == APPROVED_PLAN), "")

    def enter(self, folder: str, at: int) -> None:
        """Note where the session works from now on. It stays with its first folder's project."""
        if not self.folder:
            self.folder = folder
        elif folder and folder != self.folder:
            self.moves.setdefault(folder, at)

    def add(self, event: Event) -> None:
        self.events[event.key] = event
        self.retracted.discard(event.key)

    def keep_latest(self, most: int) -> None:
        """Drop all but the last few events, and all that the person typed or approved."""
        older = list(self.events.values())[:-most]
        for event in older:
            if event.kind not in TYPED_KINDS and event.tool != APPROVED_PLAN:
                del self.events[event.key]

    def retract(self, key: int) -> None:
        self.events.pop(key, None)
        self.retracted.add(key)


class Problem(NamedTuple):
    """Why part of a source could not be read. `line` is 0 when it concerns the whole source."""

    line: int
    reason: str


class Bookmark(NamedTuple):
    """Where a read of a growing file stopped."""

    offset: int
    line: int
    checksum: int
    """A hash of the bytes before `offset`, to notice a rewrite."""
    state: bytes
    """What the reader must remember. It is stored, so it holds no text and no path."""
    folder: str
    """The session's folder, which is stored apart, under `local/`."""


class StrippedSession(NamedTuple):
    """A `Session` as the store accepts it. `forked_from` is a whole session id here."""

    id: str
    client: str
    title: str
    branch: str
    launcher: str
    secondhand: bool
    forked_from: str
    background: bool
    opened_at: int
    untimed: bool
    approximate: bool
    events: list[StrippedEvent]
    retracted: list[int]
    told: frozenset[str] = frozenset()
    """The secrets that this read found, to remove from other reads. They are never stored."""


class Alias(NamedTuple):
    """One way to know a project: the hash of a remote, first commit, git directory or folder."""

    key: int
    rank: int
    """The alias with the lowest rank names its project."""
    name: str
    strong: bool
    """Whether it belongs to one repository for good. A folder can be reused for another."""


def retellings(events: Iterable[StrippedEvent]) -> set[int]:
    """Return the keys of the replies between a call of the learning tool and the next prompt.

    They retell past sessions, and must not become history themselves.
    """
    found, is_learning = set(), False
    for event in events:
        if event.tool.endswith(LEARNING_TOOL):  # each client has a prefix of its own
            is_learning = True
        elif event.kind in {Kind.PROMPT, Kind.COMMAND}:
            is_learning = False
        elif is_learning and event.kind == Kind.REPLY and event.text:
            found.add(event.key)
    return found
