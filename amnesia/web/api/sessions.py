"""Sessions, what was said in them, and their projects."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from amnesia.core.period import EARLIEST_DAY, LATEST_DAY, Period, Zone
from amnesia.history import browse
from amnesia.history.browse import Conversation, FoundTurn, SessionSummary
from amnesia.history.projects import ProjectSummary, list_projects
from amnesia.history.selection import Selection, find_client
from amnesia.measure.episodes import Episode, episodes_of
from amnesia.store import Store, history, paging
from amnesia.store.history import StoredSession
from amnesia.web.failures import looking_up
from amnesia.web.reading import Page, Paging, ScopeQuery, project_key, reading

router = APIRouter()


class SessionFilter(ScopeQuery, Paging):
    automated: bool | None = Field(default=None, description="Only those, or only the others.")


class Search(Paging):
    q: str
    project: str | None = None
    client: str | None = None


@dataclass(frozen=True)
class SessionPage(Page):
    sessions: list[SessionSummary]


@dataclass(frozen=True)
class SearchHits:
    hits: list[FoundTurn]
    more: bool


@dataclass(frozen=True)
class Shown(Conversation):
    stuck: list[Episode]


@dataclass(frozen=True)
class Projects:
    projects: list[ProjectSummary]


@router.get("/sessions")
def sessions(wanted: Annotated[SessionFilter, Query()]) -> SessionPage:
    """List the sessions of a period, newest first."""
    with reading() as (store, _):
        zone = wanted.zone(store)
        period = wanted.options(zone).resolve(zone, None)
        found, total = paging.sessions(
            store,
            _all_time(zone) if wanted.everything else period,
            project_key(store, wanted.project),
            wanted.client and find_client(wanted.client),
            wanted.rows,
            automated=wanted.automated,
        )
        return SessionPage(total, wanted.limit, wanted.offset, summaries(store, found, zone))


@router.get("/sessions/{session:path}")
def show(session: str) -> Shown:
    """Return a session as it is stored, with its stuck episodes."""
    with reading() as (store, zone), looking_up():
        found = browse.conversation(store, session, zone)
        stored = history.session(store, found.session.id)
        stuck = episodes_of(store, stored, zone) if stored else []
    return Shown(found.session, found.resume, found.events, found.pruned, stuck)


@router.get("/search")
def search(wanted: Annotated[Search, Query()]) -> SearchHits:
    """Find turns of any date, best match first."""
    with reading() as (store, zone):
        hits = browse.find_turns(
            store,
            wanted.q,
            wanted.rows.stop + 1,
            zone,
            project=project_key(store, wanted.project),
            client=wanted.client and find_client(wanted.client),
        )
    return SearchHits(hits[wanted.cut], more=len(hits) > wanted.rows.stop)


@router.get("/projects")
def projects() -> Projects:
    """List projects, the most recently used first."""
    with reading() as (store, zone):
        return Projects(list_projects(store, zone))


def summaries(store: Store, chosen: Sequence[StoredSession], zone: Zone) -> list[SessionSummary]:
    return browse.list_sessions(store, Selection(_all_time(zone), None, None, list(chosen)))


def _all_time(zone: Zone) -> Period:
    return Period(EARLIEST_DAY, LATEST_DAY, zone)
