"""Sessions, conversations and search hits, in the shape that every surface shows them."""

import os
import re
import shlex
import subprocess
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from amnesia.adapters import CLIENTS
from amnesia.core.errors import UsageError
from amnesia.core.language import folded
from amnesia.core.period import Zone
from amnesia.core.timeline import LIST_SEPARATOR, Kind, StrippedEvent
from amnesia.history import titles
from amnesia.history.search.ranking import Match, find
from amnesia.history.selection import Selection
from amnesia.history.withheld import withheld
from amnesia.store import Store, history
from amnesia.store.database import json_list
from amnesia.store.folders import Folder
from amnesia.store.folders import load as load_folders
from amnesia.store.history import StoredSession
from amnesia.store.pruning import is_pruned
from amnesia.store.search import SearchScope

MAX_PRINTED_CHARS = 500_000

_MIN_CHARS_PER_EVENT = 40


@dataclass(frozen=True, slots=True)
class SessionSummary:
    id: str
    client: str
    project: str | None
    title: str
    """The client's title for the session, else a model's, a plan's, or its first real request."""
    branch: str
    started_at: str
    ended_at: str
    prompts: int
    automated: bool
    forked_from: str | None


@dataclass(frozen=True, slots=True)
class ShownEvent:
    kind: str
    at: str
    text: str
    subagent: bool
    tool: str | None
    programs: list[str]
    files: list[str]
    outcome: str | None
    failure: str | None


@dataclass(frozen=True, slots=True)
class Conversation:
    session: SessionSummary
    resume: str
    events: list[ShownEvent]
    pruned: bool


@dataclass(frozen=True, slots=True)
class FoundTurn:
    session: str
    project: str | None
    kind: str
    at: str
    text: str
    resume: str
    match: Match
    title: str
    """The session's title, if its client, a model or a plan gave it one."""


@dataclass(frozen=True, slots=True)
class Turn:
    turn: int
    kind: str
    at: str
    text: str


def list_sessions(store: Store, selection: Selection) -> list[SessionSummary]:
    period = selection.period
    sessions = history.with_events_between(store, selection.sessions, period.start, period.end)
    return _summaries(store, sessions, period.zone)


def conversation(store: Store, part_of_id: str, zone: Zone) -> Conversation:
    session = history.find_session(store, part_of_id)
    events = (event for event in history.events(store, session) if event.kind != Kind.USAGE)
    return _conversation(store, session, events, zone)


def conversation_end(store: Store, part_of_id: str, zone: Zone) -> tuple[Conversation, bool]:
    """Return as much of a session's end as is worth printing, and whether that is all of it."""
    session = history.find_session(store, part_of_id)
    kept: list[StrippedEvent] = []
    room = MAX_PRINTED_CHARS
    for event in history.newest_first(store, session):
        if (room := room - max(len(event.text), _MIN_CHARS_PER_EVENT)) < 0:
            break
        kept.append(event)
    return _conversation(store, session, reversed(kept), zone), room >= 0


def _conversation(
    store: Store, session: StoredSession, events: Iterable[StrippedEvent], zone: Zone
) -> Conversation:
    (summary,) = _summaries(store, [session], zone)
    resume = _resume_command(session, load_folders(store.home))
    shown = [_shown(event, zone) for event in events]
    return Conversation(summary, resume, shown, is_pruned(store, session))


def find_turns(  # noqa: PLR0913
    store: Store,
    query: str,
    limit: int,
    zone: Zone,
    *,
    project: int | None = None,
    client: str | None = None,
    for_a_model: bool = False,
) -> list[FoundTurn]:
    """Search the turns. A model gets no withheld session, and no path of this machine."""
    if not query.strip():
        raise UsageError("The query is empty. Give some words to look for.")
    known = {} if for_a_model else load_folders(store.home)
    without = json_list(withheld(store).session_numbers if for_a_model else ())
    with store.snapshot():
        hits = find(store, query, limit, zone, SearchScope(project, client, without=without))
        sessions = history.with_numbers(store, [hit.turn.session for hit in hits])
    by_number = {session.number: session for session in sessions}
    return [
        FoundTurn(
            by_number[turn.session].id,
            by_number[turn.session].project_name,
            turn.kind,
            zone.iso(turn.at),
            turn.text,
            _resume_command(by_number[turn.session], known),
            match,
            titles.written(store, by_number[turn.session]),
        )
        for turn, match in hits
    ]


def turns_of(store: Store, part_of_id: str, zone: Zone) -> list[Turn]:
    """Return what was said in a session, numbered from 1."""
    said = (e for e in history.events(store, history.find_session(store, part_of_id)) if e.text)
    return [Turn(n, event.kind, zone.iso(event.at), event.text) for n, event in enumerate(said, 1)]


def turn_at(turns: list[Turn], hit: FoundTurn) -> int:
    """Return a hit's number or, if a tool printed it, that of the turn before. 0 if there is none.

    Its time alone will not do, since many turns can share a second.
    """
    at = datetime.fromisoformat(hit.at)
    same = (t.turn for t in turns if (t.at, t.kind, t.text) == (hit.at, hit.kind, hit.text))
    before = (t.turn for t in reversed(turns) if datetime.fromisoformat(t.at) <= at)
    return next(same, 0) or next(before, 0)


def around(text: str, query: str, length: int) -> str:
    """Cut out the part of a text around the query or, failing that, around its longest word."""
    text = " ".join(text.split())
    query, plain = folded(query), folded(text)
    wanted = [query.strip(), *sorted(re.findall(r"\w+", query), key=len, reverse=True)]
    in_plain = next((at for word in wanted if (at := plain.find(word)) >= 0), 0)
    found = bisect_left(range(len(text)), in_plain, key=lambda end: len(folded(text[:end])))
    start = max(0, min(found - length // 4, len(text) - length))
    start = max(start, text.find(" ", start, found) + 1) if start else 0
    before, after = "…" if start else "", "…" if start + length < len(text) else ""
    return before + text[start : start + length] + after


def _summaries(store: Store, sessions: list[StoredSession], zone: Zone) -> list[SessionSummary]:
    prompts = history.prompt_counts(store, sessions)
    return [
        SessionSummary(
            id=session.id,
            client=session.client,
            project=session.project_name,
            title=titles.title(store, session),
            branch=session.branch,
            started_at=zone.iso(session.started_at),
            ended_at=zone.iso(session.ended_at),
            prompts=prompts.get(session.number, 0),
            automated=session.automated,
            forked_from=session.forked_from or None,
        )
        for session in sessions
    ]


def _shown(event: StrippedEvent, zone: Zone) -> ShownEvent:
    return ShownEvent(
        kind=event.kind,
        at=zone.iso(event.at),
        text=event.text,
        subagent=bool(event.subagent),
        tool=event.tool or None,
        programs=event.programs.split(LIST_SEPARATOR) if event.programs else [],
        files=event.files.split(LIST_SEPARATOR) if event.files else [],
        outcome=event.outcome or None,
        failure=event.failure or None,
    )


def _resume_command(session: StoredSession, known: dict[int, Folder]) -> str:
    """Build the command that resumes a session, with a `cd` if its folder is still here."""
    if not CLIENTS[session.client].resume:
        return f"# no command: open it in {CLIENTS[session.client].label}"
    quote = subprocess.list2cmdline if os.name == "nt" else shlex.join
    # The id comes from a file, and must not pass for one of the client's options.
    command = f"{CLIENTS[session.client].resume} {quote([session.native_id.lstrip('-')])}"
    folder = known.get(session.folder or 0)
    if folder and folder.path.isprintable() and os.path.isdir(folder.path):  # noqa: PTH112 - never raises
        return f"{quote(['cd', folder.path])} && {command}"
    return command
