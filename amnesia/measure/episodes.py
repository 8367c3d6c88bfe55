"""Stuck episodes in stored history. `measure.stuck` judges; this module chooses what it reads."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

from amnesia.core.period import Zone, now
from amnesia.core.timeline import DAY, digest
from amnesia.history.selection import Selection
from amnesia.history.withheld import withheld
from amnesia.measure import stuck
from amnesia.measure.stuck import AskTurn, Ending, Struggle
from amnesia.measure.stuck.attempts import account
from amnesia.measure.stuck.outlines import Case, Outline, cases, outline
from amnesia.measure.stuck.struggles import STILL_AT_IT, cost, summary
from amnesia.measure.stuck.turns import turns_of
from amnesia.store import Store, derived, history
from amnesia.store import episodes as queries
from amnesia.store.history import StoredSession

_MARGIN = 7 * DAY
"""How far to read beyond what was asked about, so that an episode is seen whole."""
_RECENT = 30 * DAY
_MAX_IN_BRIEF = 5
_MAX_QUOTE_CHARS = 300


@dataclass(frozen=True, slots=True)
class Quote:
    session: str
    at: str
    text: str


@dataclass(frozen=True, slots=True)
class Episode:
    id: str
    """An id that is the same on every machine, and as the episode grows."""
    title: str
    session: str
    """The session with its last ask."""
    sessions: list[str]
    project: str | None
    started_at: str
    ended_at: str
    minutes: int
    asks: int
    reason: str
    quotes: list[Quote]
    tried: list[str]
    outcome: Ending

    @property
    def summary(self) -> str:
        return summary(self.minutes, self.asks, self.reason)

    @property
    def cost(self) -> str:
        return cost(self.minutes, self.asks)

    @property
    def is_titled_by_ask(self) -> bool:
        """False when the person only pasted, so that the title is the reason and not a quote."""
        return self.title != self.reason


@dataclass(frozen=True, slots=True)
class Ask(Quote):
    """One of an episode's asks in full, and the agent's attempt at it."""

    same_paste_as: int | None
    """The first ask, counted from 1, that pasted the same error."""
    answered: bool
    tried: str
    failing: list[str]


@dataclass(frozen=True, slots=True)
class Explained:
    episode: Episode
    asks: list[Ask]
    sequel: Quote | None
    """What the person said next in the session of the last ask."""


class _Found(NamedTuple):
    """An episode as it is kept: in no time zone, and without its project's name."""

    id: str
    title: str
    asked: list[tuple[str, int, str]]
    """The session, time and excerpt of each ask about the problem."""
    ended_at: int
    minutes: int
    asks: int
    reason: str
    tried: list[str]
    ending: Ending


def episodes_in(store: Store, selection: Selection) -> list[Episode]:
    """Find the episodes that touch a selection, worst first. They may reach beyond it."""
    period = selection.period
    chosen = {session.id for session in selection.sessions}
    everyone = history.sessions(store) if selection.client else selection.sessions
    groups = history.by_project(_near(everyone, period.start, period.end))
    return _worst_first(
        _episode(found, session, period.zone)
        for session, found in _found_in(store, groups)
        if any(name in chosen and period.start <= at < period.end for name, at, _ in found.asked)
    )


def episodes_of(store: Store, session: StoredSession, zone: Zone) -> list[Episode]:
    """Find the episodes that a session is part of, worst first."""
    found = map(_found, _struggles_of(store, session))
    return _worst_first(_episode(each, session, zone) for each in found)


def explain(store: Store, session: StoredSession, at: str, zone: Zone) -> Explained | None:
    """Lay out the episode that holds a session's ask at this time, if there is one."""
    for struggle in _struggles_of(store, session):
        turns = struggle.turns
        if any((turn.session, zone.iso(turn.at)) == (session.id, at) for turn in turns):
            asks = [_ask(turn, turns[:number], zone) for number, turn in enumerate(turns)]
            sequel = _sequel(store, turns[-1], zone)
            return Explained(_episode(_found(struggle), session, zone), asks, sequel)
    return None


def latest(store: Store, project: int | None, zone: Zone) -> list[Episode]:
    """Return a few episodes from a project's last month of work, short enough for a model."""
    sessions = [] if project is None else history.sessions(store, project=project)
    held = withheld(store).sessions
    sessions = [session for session in sessions if session.id not in held]
    _, end = history.extent(sessions) or (0, 0)
    group = _near(sessions, end - _RECENT, end + 1)
    newest = sorted(_found_in(store, [group]), key=lambda pair: -pair[1].ended_at)
    found = (_episode(each, session, zone) for session, each in newest[:_MAX_IN_BRIEF])
    few = slice(-_MAX_IN_BRIEF, None)
    return [replace(e, quotes=e.quotes[:1] + e.quotes[1:][few], tried=e.tried[few]) for e in found]


def _near(sessions: Iterable[StoredSession], start: int, end: int) -> list[StoredSession]:
    return [
        session
        for session in sessions
        if not session.automated
        and session.ended_at >= start - _MARGIN
        and session.started_at < end + _MARGIN
    ]


def _found_in(
    store: Store, groups: Sequence[Sequence[StoredSession]]
) -> list[tuple[StoredSession, _Found]]:
    """Find each group's episodes, with a session of each. Only what has changed is read."""
    with store.snapshot():
        revisions = history.revisions(store)
        by_number = {s.number: s for group in groups for s in group if s.number in revisions}
        by_id = {session.id: session for session in by_number.values()}
        to_judge = {by_id[case.sessions[0]].number: case for case in _cases(store, groups)}
        at, idle_limit = now(), store.settings.idle_limit

        def stamp(case: Case) -> int:
            may_go_on = any(at - by_id[name].ended_at <= STILL_AT_IT for name in case.sessions)
            read = ([revisions[by_id[name].number] for name in names] for names in case)
            return digest(*read, idle_limit, may_go_on and at)

        def judge(number: int) -> list[_Found]:
            sessions, sequels = ([by_id[name] for name in names] for names in to_judge[number])
            events = {session.id: history.events(store, session) for session in sessions}
            asks = queries.asks(store, sequels)
            return list(map(_found, stuck.find(events, now=at, idle_limit=idle_limit, asks=asks)))

        judged = derived.each(store, "episodes", {n: stamp(c) for n, c in to_judge.items()}, judge)
    return [(by_number[number], found) for number in to_judge for found in judged[number]]


def _cases(store: Store, groups: Sequence[Sequence[StoredSession]]) -> list[Case]:
    """Find the cases again only in the groups where a session has changed."""

    def work(changed: list[Sequence[StoredSession]]) -> Iterator[list[Case]]:
        known = derived.per_session(store, "outlines", chain.from_iterable(changed), _outline)
        for group in changed:
            yield list(cases({s.id: own for s in group if (own := known.get(s.number))}))

    return list(chain.from_iterable(derived.per_group(store, "cases", groups, work)))


def _outline(store: Store, session: StoredSession) -> Outline | None:
    if not (asks := queries.asks(store, [session])[session.id]):
        return None
    return outline(
        asks,
        lambda: turns_of(session.id, history.events(store, session)),
        keeps_failing=bool(queries.with_recurring_failure(store, [session])),
    )


def _struggles(store: Store, group: Sequence[StoredSession], always: str) -> list[Struggle]:
    """Read only the sessions that look suspect, and the one with the id `always`."""
    asks = queries.asks(store, group)
    wanted = stuck.suspects(asks) | queries.with_recurring_failure(store, group) | {always}
    events = {s.id: history.events(store, s) for s in group if s.id in wanted}
    return stuck.find(events, now=now(), idle_limit=store.settings.idle_limit, asks=asks)


def _struggles_of(store: Store, session: StoredSession) -> list[Struggle]:
    if session.automated:
        return []
    project = session.project_key
    others = [] if project is None else history.sessions(store, project=project)
    group = _near(others, session.started_at, session.ended_at + 1) or [session]
    found = _struggles(store, group, session.id)
    return [struggle for struggle in found if any(t.session == session.id for t in struggle.turns)]


def _ask(turn: AskTurn, earlier: Sequence[AskTurn], zone: Zone) -> Ask:
    pasted = set(turn.said.errors)
    same = (n for n, other in enumerate(earlier, 1) if pasted.intersection(other.said.errors))
    return Ask(
        turn.session,
        zone.iso(turn.at),
        turn.text,
        same_paste_as=next(same, None),
        answered=turn.answered,
        tried=account(turn),
        failing=sorted(turn.failing),
    )


def _sequel(store: Store, last: AskTurn, zone: Zone) -> Quote | None:
    said = queries.asks(store, [history.find_session(store, last.session)])[last.session]
    later = (Quote(last.session, zone.iso(at), _excerpt(text)) for at, text in said if at > last.at)
    return next(later, None)


def _found(struggle: Struggle) -> _Found:
    return _Found(
        struggle.id,
        _excerpt(struggle.title),
        [(turn.session, turn.at, _excerpt(turn.text)) for turn in struggle.turns],
        struggle.ended_at,
        struggle.minutes,
        struggle.asks,
        struggle.reason,
        struggle.tried,
        struggle.ending,
    )


def _episode(found: _Found, of_project: StoredSession, zone: Zone) -> Episode:
    quotes = [Quote(session, zone.iso(at), text) for session, at, text in found.asked]
    return Episode(
        id=found.id,
        title=found.title,
        session=quotes[-1].session,
        sessions=list(dict.fromkeys(quote.session for quote in quotes)),
        project=of_project.project_name,
        started_at=quotes[0].at,
        ended_at=zone.iso(found.ended_at),
        minutes=found.minutes,
        asks=found.asks,
        reason=found.reason,
        quotes=quotes,
        tried=found.tried,
        outcome=found.ending,
    )


def _excerpt(text: str) -> str:
    """Shorten a long ask in the middle, since an error's point is at its end."""
    half = _MAX_QUOTE_CHARS // 2
    return text if len(text) <= _MAX_QUOTE_CHARS else f"{text[:half]} […] {text[-half:]}"


def _worst_first(episodes: Iterable[Episode]) -> list[Episode]:
    return sorted(episodes, key=lambda episode: (-episode.minutes, -episode.asks, episode.id))
