"""The part of history that a question is about: a period, and perhaps one project or client."""

from dataclasses import dataclass

from amnesia.adapters import CLIENTS, LOCAL_CLIENTS
from amnesia.core import phrases
from amnesia.core.belief import TEAM_FOLDER, TeamSource
from amnesia.core.errors import UsageError
from amnesia.core.period import Period, PeriodOptions, Zone
from amnesia.store import Store, history, projects
from amnesia.store.history import StoredSession
from amnesia.store.projects import Project

MADE_UP = "made-up"
"""The file that marks the demo's store, so that its report or card cannot pass for someone's."""

_SHORT_ID_CHARS = 8


@dataclass(frozen=True, slots=True)
class Selection:
    period: Period
    project: Project | None
    client: str | None
    sessions: list[StoredSession]
    """The sessions of the project and client, of any date."""
    made_up: bool = False


def select(
    store: Store,
    options: PeriodOptions,
    zone: Zone,
    *,
    project: str | None = None,
    client: str | None = None,
) -> Selection:
    chosen = None if project is None else projects.find(store, project)
    client = None if client is None else find_client(client)
    sessions = history.sessions(store, project=chosen.key if chosen else None, client=client)
    period = options.resolve(zone, history.extent(sessions))
    return Selection(period, chosen, client, sessions, (store.home / MADE_UP).exists())


def find_client(wanted: str) -> str:
    """Find the client with this name, or the only one whose name starts so."""
    part = wanted.strip().lower().replace(" ", "-").replace("_", "-")
    matches = (
        [part] if part in CLIENTS else [c.name for c in LOCAL_CLIENTS if c.name.startswith(part)]
    )
    if len(matches) != 1:
        raise UsageError(f"{wanted!r} is not a client. Use one of: {', '.join(CLIENTS)}.")
    return matches[0]


def explain_empty(store: Store, selection: Selection) -> str | None:
    """Say why a selection is empty, and what to try. None if there is no history at all."""
    period = selection.period
    if extent := history.extent(selection.sessions):
        covered = phrases.days(*map(period.zone.day, extent))
        return (
            f"Nothing in {phrases.days(period.first, period.last)}. There is history from "
            f"{covered} ({phrases.counted(len(selection.sessions), 'session')}): see it with --all."
        )
    if history.sessions(store):
        return "No session is of that client or project. `amnesia sessions --all` lists the others."
    return None


def short_session_id(source: str) -> str:
    """Return the end of a session's id, which commands accept in place of the whole.

    Not the start: many clients begin an id with the time, so neighbours share it. An id that is
    short already, and evidence that is no session, stay whole. A team rule gives its file.
    """
    if team := TeamSource.parse(source):
        return f"{TEAM_FOLDER}/{team.file}"
    client, _, native_id = source.partition(":")
    if client not in CLIENTS or len(native_id) <= _SHORT_ID_CHARS:
        return source
    return native_id[-_SHORT_ID_CHARS:].lstrip("-")  # or it would be taken for an option
