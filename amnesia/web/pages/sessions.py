"""Sessions, and the episodes in which they were stuck."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from http import HTTPStatus
from itertools import groupby
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Response
from pydantic import AwareDatetime, Field

from amnesia.core import phrases
from amnesia.core.period import EARLIEST_DAY, LATEST_DAY
from amnesia.core.timeline import TYPED_KINDS, Kind
from amnesia.history.browse import FoundTurn, ShownEvent, around
from amnesia.measure.episodes import explain
from amnesia.store import history
from amnesia.web import prose
from amnesia.web.api import beliefs, figures
from amnesia.web.api import sessions as api
from amnesia.web.failures import looking_up
from amnesia.web.pages.frame import PAGE_SIZE, Frame
from amnesia.web.prose import Finder
from amnesia.web.reading import Limit, Page, Paging, ScopeQuery, reading

router = APIRouter()

_TURNS_A_PAGE = 200
_MAX_HIT_CHARS = 280


class _SessionPageFilter(api.SessionFilter):
    limit: Limit = PAGE_SIZE
    q: str = ""


class _Position(ScopeQuery, Paging):
    """The turn or day to open at, and what to mark: a belief's quote, or the words searched for."""

    at: AwareDatetime | None = None
    day: date | None = Field(default=None, ge=EARLIEST_DAY, le=LATEST_DAY)
    belief: str = ""
    q: str = ""


class _StuckPageFilter(figures.StuckFilter):
    limit: Limit = PAGE_SIZE


@dataclass(frozen=True, slots=True)
class Turn:
    """One event, or a day's run of events without words: tool calls, and turns that were pruned."""

    number: int
    events: list[ShownEvent]

    @property
    def is_wordless(self) -> bool:
        return _is_wordless(self.events[0])

    @property
    def calls(self) -> list[ShownEvent]:
        return [event for event in self.events if event.kind == Kind.TOOL]

    @property
    def counts(self) -> str:
        found = Counter(Kind.PROMPT if e.kind in TYPED_KINDS else e.kind for e in self.events)
        said = (
            (found[Kind.PROMPT], "prompt", ""),
            (found[Kind.REPLY], "reply", "replies"),
            (found[Kind.TOOL], "tool call", ""),
        )
        return phrases.listed([phrases.counted(*kind) for kind in said if kind[0]])


@router.get("/sessions")
def sessions(wanted: Annotated[_SessionPageFilter, Query()], frame: Frame) -> Response:
    if not wanted.q.strip():
        with reading() as (store, _):
            zone = wanted.zone(store)
        first = None if wanted.everything else wanted.options(zone).resolve(zone, None).first
        return frame("sessions.html", page=api.sessions(wanted), first_day=first, hits=None)
    found = api.search(api.Search(**wanted.model_dump()))
    return frame(
        "sessions.html",
        hits=[(hit, _excerpt(hit, wanted.q)) for hit in found.hits],
        marks=prose.words_of(wanted.q),
        more=found.more,
        page=wanted,
    )


@router.get("/sessions/{session:path}")
def session(session: str, place: Annotated[_Position, Query()], frame: Frame) -> Response:
    shown = api.show(session)
    belief = beliefs.why(place.belief).belief if place.belief else None
    quotes = [e.quote for e in belief.evidence if e.session == shown.session.id] if belief else []
    every = _grouped(shown.events)
    marked = prose.passages(quotes) if quotes else prose.words_of(place.q)
    target = _said_at(every, place.at, marked) if place.at else None
    day_start = _day_start(every, place)
    opened = day_start if target is None else target
    offset = place.offset if opened is None else opened - opened % _TURNS_A_PAGE
    return frame(
        "session.html",
        shown=shown,
        belief=belief,
        turns=every[offset:][:_TURNS_A_PAGE],
        target=target,
        day_start=day_start,
        marks=marked,
        stuck_asks={
            ask.at: (episode, number)
            for episode in shown.stuck
            for number, ask in enumerate(episode.quotes)
            if ask.session == shown.session.id
        },
        page=Page(len(every), _TURNS_A_PAGE, offset),
    )


@router.get("/stuck")
def episodes(wanted: Annotated[_StuckPageFilter, Query()], frame: Frame) -> Response:
    return frame("stuck.html", page=figures.stuck(wanted))


@router.get("/stuck/{session:path}")
def episode(session: str, ask: str, frame: Frame) -> Response:
    """Show the episode of one ask. Its session says what to read, where an id would need all."""
    with reading() as (store, zone), looking_up():
        found = explain(store, history.find_session(store, session), ask, zone)
    if found is None:
        raise HTTPException(HTTPStatus.NOT_FOUND, "That ask is no longer part of a stuck episode.")
    return frame(
        "episode.html",
        episode=found.episode,
        asks=found.asks,
        sequel=found.sequel,
        told=found.told,
    )


def _excerpt(hit: FoundTurn, query: str) -> str:
    text = prose.plain(hit.text) if hit.kind == Kind.REPLY else hit.text
    return around(text, query, _MAX_HIT_CHARS)


def _day_start(every: list[Turn], place: _Position) -> int | None:
    """Find the chosen day's first turn. None if the session begins there, and so opens whole."""
    if place.day is None:
        return None
    with reading() as (store, _):
        zone = place.zone(store)
    return _first_since(every, zone.local(zone.midnight(place.day))) or None


def _grouped(events: Sequence[ShownEvent]) -> list[Turn]:
    shown = (event for event in events if event.kind == Kind.TOOL or not event.subagent)
    groups: list[list[ShownEvent]] = []
    for (is_wordless, _), run in groupby(shown, lambda e: (_is_wordless(e), e.at[:10])):
        alike = list(run)
        groups += [alike] if is_wordless else [[event] for event in alike]
    return [Turn(number, group) for number, group in enumerate(groups)]


def _said_at(turns: Sequence[Turn], at: datetime, find: Finder) -> int | None:
    """Find the turn of a moment. Of several, prefer one with marks, then any with words."""

    def fit(turn: Turn) -> tuple[bool, bool]:
        text = turn.events[0].text
        return bool(find(text)), bool(text)

    then = (turn for turn in turns if any(_time(event) == at for event in turn.events))
    best = max(then, key=fit, default=None)
    return best.number if best else None


def _first_since(turns: Sequence[Turn], since: datetime) -> int | None:
    return next((turn.number for turn in turns if _time(turn.events[-1]) >= since), None)


def _is_wordless(event: ShownEvent) -> bool:
    return event.kind in (Kind.TOOL, Kind.REPLY, *TYPED_KINDS) and not event.text


def _time(event: ShownEvent) -> datetime:
    return datetime.fromisoformat(event.at)
