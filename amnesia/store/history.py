"""Reading the timeline: sessions and their events."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import repeat
from typing import Any, NamedTuple

from amnesia.core.errors import UsageError
from amnesia.core.timeline import APPROVED_PLAN, PLAN, StrippedEvent, digest
from amnesia.store import projects
from amnesia.store.database import LISTED, Store, json_list
from amnesia.store.projects import Project

WORKED_IN = """EXISTS (
    SELECT 1 FROM events WHERE session = sessions.number
    AND at < :end AND max(at, events.ended_at) >= :start AND NOT (subagent AND kind = 'usage')
)"""
"""An SQL condition for a session with work in it. Subagents' usage alone is only a warm-up."""


class StoredSession(NamedTuple):
    number: int
    id: str
    client: str
    project: Project | None
    automated: bool
    folder: int | None
    title: str
    branch: str
    launcher: str
    forked_from: str
    untimed: bool
    approximate: bool
    started_at: int
    ended_at: int

    @property
    def native_id(self) -> str:
        return self.id.partition(":")[2]

    @property
    def project_key(self) -> int | None:
        return self.project.key if self.project else None

    @property
    def project_name(self) -> str | None:
        return self.project.name if self.project else None


_SESSION_COLUMNS = [name for name in StoredSession._fields if name != "automated"]


def sessions(
    store: Store, *, project: int | None = None, client: str | None = None
) -> list[StoredSession]:
    """Return the sessions that have an event of their own, oldest first."""
    condition = "(:project IS NULL OR project = :project) AND client = coalesce(:client, client)"
    return _where(store, f"{condition} ORDER BY started_at, id", project=project, client=client)


def latest(store: Store, project: int) -> list[StoredSession]:
    """Return a project's last few sessions, newest first."""
    newest = (
        "SELECT number FROM sessions WHERE alias IN"
        " (SELECT key FROM aliases WHERE project = :project) ORDER BY ended_at DESC LIMIT 20"
    )
    return _where(store, f"number IN ({newest}) ORDER BY ended_at DESC", project=project)


def session(store: Store, session_id: str) -> StoredSession | None:
    return next(iter(_where(store, "id = :id", id=session_id)), None)


def with_numbers(store: Store, wanted: Collection[int]) -> list[StoredSession]:
    return _where(
        store, "number IN (SELECT value FROM json_each(:wanted))", wanted=json_list(wanted)
    )


def is_automated(launcher: str, session_id: str, claims: Collection[str]) -> bool:
    return bool(launcher) and {launcher, session_id, session_id.partition(":")[0]}.isdisjoint(
        claims
    )


def _where(store: Store, condition: str, **parameters: object) -> list[StoredSession]:
    with store.snapshot():
        known = projects.by_key(store)
        rest = f"FROM sessions LEFT JOIN aliases ON key = alias WHERE started_at AND {condition}"
        columns = store.columns(_SESSION_COLUMNS, rest, parameters)
    found: dict[str, Iterable[Any]] = dict(zip(_SESSION_COLUMNS, columns, strict=True))
    claims = repeat(store.settings.claim)
    found |= {
        "project": map(known.get, found["project"]),
        "automated": map(is_automated, found["launcher"], found["id"], claims),
        "untimed": map(bool, found["untimed"]),
        "approximate": map(bool, found["approximate"]),
    }
    rows = zip(*(found[name] for name in StoredSession._fields), strict=True)
    return list(map(StoredSession._make, rows))


def matching_id(store: Store, part: str) -> list[StoredSession]:
    """Return the session with this id or, failing that, those whose id contains it."""
    if exact := session(store, part):
        return [exact]
    known = sessions(store)
    return [s for s in known if part == s.native_id] or [
        s for s in known if part and part.lower() in s.id.lower()
    ]


def find_session(store: Store, part: str) -> StoredSession:
    matches = matching_id(store, part)
    if not matches:
        raise UsageError(f"No session matches {part!r}. `amnesia sessions --all` lists them.")
    if len(matches) > 1:
        newest = ", ".join(session.id for session in matches[-3:])
        raise UsageError(
            f"{part!r} matches {len(matches)} sessions, such as {newest}. Give more of the id."
        )
    return matches[0]


def with_events_between(
    store: Store, among: Collection[StoredSession], start: int, end: int
) -> list[StoredSession]:
    """Keep the sessions with work in this time, not those merely left open across it."""
    touching = numbers([s for s in among if s.started_at < end and s.ended_at >= start])
    query = f"SELECT number FROM json_each(:among) JOIN sessions ON number = value AND {WORKED_IN}"  # noqa: S608
    kept = set(store.column(query, {"among": touching, "start": start, "end": end}))
    return [session for session in among if session.number in kept]


def by_project(among: Iterable[StoredSession]) -> list[list[StoredSession]]:
    """Group sessions by project. One without a project stands alone."""
    groups: dict[Project | str, list[StoredSession]] = defaultdict(list)
    for session in among:
        groups[session.project or session.id].append(session)
    return list(groups.values())


def extent(among: Collection[StoredSession]) -> tuple[int, int] | None:
    """Return the times of the first and last events."""
    return (min(s.started_at for s in among), max(s.ended_at for s in among)) if among else None


def starts(store: Store, client: str | None) -> dict[str, int]:
    """Return when the timed history of each client, or of one, begins."""
    rows = store.execute(
        "SELECT client, min(started_at) FROM sessions"
        " WHERE started_at AND NOT untimed AND client = coalesce(?, client) GROUP BY client",
        (client,),
    )
    return dict(rows.fetchall())


def tallies(store: Store) -> dict[str, tuple[int, int, int]]:
    """Map each client to its count of sessions, and the times of its first and last events."""
    rows = store.execute(
        "SELECT client, count(*), min(started_at), max(ended_at) FROM sessions"
        " WHERE started_at GROUP BY client"
    )
    return {client: (count, first, last) for client, count, first, last in rows}


class SessionLocation(NamedTuple):
    number: int
    id: str
    project: int | None
    folder: int | None
    ended_at: int


def locations(store: Store) -> list[SessionLocation]:
    """Return each session's project and folder, even if it has no event of its own."""
    names = ("number", "id", "project", "folder", "coalesce(ended_at, 0)")
    columns = store.columns(names, "FROM sessions LEFT JOIN aliases ON key = alias")
    return list(map(SessionLocation._make, zip(*columns, strict=True)))


def ids(store: Store) -> set[str]:
    return set(*store.columns(["id"], "FROM sessions WHERE started_at"))


def clients(store: Store) -> list[str]:
    return store.column("SELECT DISTINCT client FROM sessions WHERE started_at ORDER BY client")


def revisions(store: Store, among: Collection[StoredSession] | None = None) -> dict[int, int]:
    """Map each session's number to a value that changes whenever its events may have."""
    rest = "FROM sessions" if among is None else f"FROM sessions WHERE number IN {LISTED}"
    columns = store.columns(("number", "revision"), rest, () if among is None else [numbers(among)])
    return dict(zip(*columns, strict=True))


def fingerprint(store: Store) -> int:
    """Return a value that changes with any session, or with the projects that they are in."""
    revised = store.execute("SELECT count(*), sum(revision % (1 << 40)) FROM sessions").fetchone()
    return digest(revised, projects.fingerprint(store), store.settings.claim)


# Events stay tuples in the order of `StrippedEvent._fields`, here and in `writer`: there are
# millions, and a dictionary for each would slow both ingest and reading.
def events(store: Store, session: StoredSession) -> list[StrippedEvent]:
    rows = store.execute(
        f"SELECT {', '.join(StrippedEvent._fields)} FROM events"  # noqa: S608
        " WHERE session = ? ORDER BY at, number",
        (session.number,),
    )
    return [StrippedEvent(*row) for row in rows]


def newest_first(store: Store, session: StoredSession) -> Iterator[StrippedEvent]:
    """Yield a session's events from its end, without usage, reading only as far as is asked."""
    rows = store.execute(
        f"SELECT {', '.join(StrippedEvent._fields)} FROM events"  # noqa: S608
        " WHERE session = ? AND kind != 'usage' ORDER BY at DESC, number DESC",
        (session.number,),
    )
    return map(StrippedEvent._make, rows)


def recent_events(store: Store, session: StoredSession, most: int = 600) -> list[StrippedEvent]:
    """Return a session's last events, and what the person typed early in it."""
    rows = store.execute(
        f"""
        SELECT {_present_columns(store)} FROM events WHERE number IN (
            SELECT * FROM (SELECT number FROM events WHERE session = ?1 ORDER BY at DESC LIMIT ?2)
            UNION SELECT number FROM (
                SELECT number, kind FROM events WHERE session = ?1 ORDER BY at LIMIT 5 * ?2
            ) WHERE kind IN ('prompt', 'feedback', 'command')
        ) ORDER BY at, number
        """,  # noqa: S608
        (session.number, most),
    )
    return [StrippedEvent(*row) for row in rows]


def events_between(
    store: Store, session: int, start: int, end: int, most: int
) -> list[StrippedEvent]:
    """Return a session's first events in a stretch of time, without usage or its subagents'."""
    rows = store.execute(
        f"SELECT {_present_columns(store)} FROM events WHERE session = ? AND at >= ? AND at < ?"  # noqa: S608
        " AND kind != 'usage' AND NOT subagent ORDER BY at, number LIMIT ?",
        (session, start, end, most),
    )
    return [StrippedEvent(*row) for row in rows]


def _present_columns(store: Store) -> str:
    """List an event's columns for a hook, which may meet a store that lacks the newest."""
    present = store.column("SELECT name FROM pragma_table_info('events')")
    return ", ".join(name if name in present else "''" for name in StrippedEvent._fields)


def prompt_counts(store: Store, among: Collection[StoredSession]) -> dict[int, int]:
    """Map each session's number to its count of prompts."""
    rows = store.execute(
        "SELECT session, count(*) FROM events"  # noqa: S608
        f" WHERE kind = 'prompt' AND session IN {LISTED} GROUP BY session",
        (numbers(among),),
    )
    return dict(rows.fetchall())


def requests(store: Store, session: StoredSession, start: int, end: int) -> Iterator[str]:
    """Yield the prompts in a stretch of time, and the slash commands that set the agent to work."""
    rows = store.execute(
        """
        SELECT text FROM events typed WHERE session = ?1 AND at >= ?2 AND at < ?3 AND text != ''
        AND (kind = 'prompt' OR kind = 'command' AND text LIKE '/%' AND (
            SELECT kind IN ('reply', 'tool') FROM events
            WHERE session = ?1 AND (at, number) > (typed.at, typed.number) AND kind != 'usage'
            ORDER BY at, number LIMIT 1
        )) ORDER BY at, number
        """,
        (session.number, start, end),
    )
    return (text for (text,) in rows)


def plans(store: Store, session: StoredSession, start: int, end: int) -> list[str]:
    """Return the plans that were proposed or approved in a stretch of time, in order."""
    return store.column(
        "SELECT text FROM events WHERE session = ? AND at >= ? AND at < ? AND tool IN (?, ?)"
        " AND kind = 'reply' ORDER BY at, number",
        (session.number, start, end, PLAN, APPROVED_PLAN),
    )


def has_edits(store: Store, session: StoredSession, start: int, end: int) -> bool:
    """Tell whether a session edited a file in a stretch of time."""
    query = (
        "SELECT 1 FROM events WHERE session = ? AND at >= ? AND at < ? AND files != ''"
        " AND outcome NOT IN ('failed', 'refused') LIMIT 1"
    )
    return bool(store.column(query, (session.number, start, end)))


def last_typed(store: Store, among: Collection[StoredSession]) -> dict[int, int]:
    """Map each session's number to when the person last typed more than a bare command.

    Approving a plan counts too.
    """
    rows = store.execute(
        f"SELECT session, max(at) FROM events WHERE session IN {LISTED}"  # noqa: S608
        " AND (kind IN ('prompt', 'feedback') AND text != ''"
        " OR kind = 'command' AND instr(text, ' ') OR tool = ?"
        " OR kind IN ('prompt', 'feedback', 'command') AND pruned_length) GROUP BY session",
        (numbers(among), APPROVED_PLAN),
    )
    return dict(rows.fetchall())


def last_agent_turn(store: Store, among: Collection[StoredSession]) -> dict[str, int]:
    """Map each session's id to when its agent last replied or called a tool, or else to 0."""
    query = (
        "SELECT id, coalesce((SELECT at FROM events WHERE session = sessions.number"  # noqa: S608
        " AND kind IN ('reply', 'tool') ORDER BY at DESC LIMIT 1), 0)"
        f" FROM sessions WHERE number IN {LISTED}"
    )
    return dict(store.execute(query, (numbers(among),)))


def event_columns(
    store: Store, among: Collection[StoredSession], columns: Sequence[str]
) -> list[list[Any]]:
    """Return a few sessions' events by column.

    `columns` are columns of the events table, `length` for the length of a prompt, or `approves`
    for whether the person approved a plan.
    """
    worked_out = {
        "length": "iif(kind = 'prompt', length(text) + pruned_length, 0)",
        "approves": f"tool = '{APPROVED_PLAN}'",
    }
    chosen = [worked_out.get(column, column) for column in columns]
    return store.columns(chosen, f"FROM events WHERE session IN {LISTED}", (numbers(among),))


def numbers(among: Collection[StoredSession]) -> str:
    """Pack sessions into one query parameter, for `json_each`."""
    return json_list(session.number for session in among)
