"""Stuck episodes in stored history: the threads that a model or the counting found, as shown."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from operator import itemgetter
from typing import NamedTuple

from amnesia.core.period import Zone, now
from amnesia.core.timeline import DAY, StrippedEvent
from amnesia.history.selection import Selection
from amnesia.history.withheld import withheld
from amnesia.measure import inferred, stuck
from amnesia.measure.stuck import AskTurn, Ending, Thread, Verdict
from amnesia.measure.stuck.threads import may_be_stuck
from amnesia.measure.stuck.turns import supposed_turns
from amnesia.store import Store, derived, history, readings
from amnesia.store import episodes as queries
from amnesia.store.history import StoredSession

_MARGIN = 7 * DAY
"""How far to read beyond what was asked about, since a later session can show an outcome."""
_NEXT_SESSION_WITHIN = 2 * DAY
_CAME_BACK_WITHIN = DAY
_MAX_LATER_ASKS = 60
"""How many asks to search for a repeat. Each pass reads them again for every episode."""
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
    """A stuck thread as it is shown. Its fields are the JSON keys of `amnesia stuck`."""

    id: str
    """An id that is the same on every machine, and as the episode grows."""
    title: str
    session: str
    sessions: list[str]
    """The same session as a list of one, since the key is part of the JSON."""
    project: str | None
    started_at: str
    ended_at: str
    minutes: int
    asks: int
    reason: str
    quotes: list[Quote]
    tried: list[str]
    outcome: Ending
    sign: str
    """The sign on which the outcome rests, as a sentence, or that there is none."""
    ending: Quote | None
    """The turn that shows that sign, which may be in a later session."""
    inferred: bool
    """Whether a model found it. Then `tried` and `outcome` are the model's too."""
    problem: str | None
    """The model's line on what went wrong."""

    @property
    def summary(self) -> str:
        counts_asks = self.reason.endswith(" asks")
        return f"{self._spent if counts_asks else self.cost}, {self.reason}"

    @property
    def cost(self) -> str:
        return f"{self._spent}, {self.asks:,} asks"

    @property
    def _spent(self) -> str:
        return {0: "under a minute", 1: "1 minute"}.get(self.minutes, f"{self.minutes:,} minutes")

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
    """An episode ask by ask, for its own page."""

    episode: Episode
    asks: list[Ask]
    sequel: Quote | None
    """What the person said next in the session."""
    told: list[str]
    """What a model said was tried."""


class _Read(NamedTuple):
    """What is cached of a session. The times of its first and last asks are 0 if it has none."""

    first_ask: int
    last_ask: int
    threads: list[Thread]


def episodes_in(store: Store, selection: Selection) -> list[Episode]:
    """Find the episodes that touch a selection, worst first. They may reach beyond it."""
    period = selection.period
    chosen = {session.id for session in selection.sessions}
    everyone = history.sessions(store) if selection.client else selection.sessions
    return _worst_first(
        episode
        for thread, episode in _find(store, _near(everyone, period.start, period.end), period.zone)
        if episode.session in chosen
        and any(period.start <= turn.at < period.end for turn in thread.turns)
    )


def episodes_of(store: Store, session: StoredSession, zone: Zone) -> list[Episode]:
    """Find the episodes of one session, worst first."""
    return _worst_first(episode for _, episode in _find_in_session(store, session, zone))


def explain(store: Store, session: StoredSession, at: str, zone: Zone) -> Explained | None:
    """Lay out the episode that holds a session's ask at this time, if there is one."""
    for thread, episode in _find_in_session(store, session, zone):
        if any(quote.at == at for quote in episode.quotes):
            later = (_quote(session, turn, zone) for turn in thread.afterwards)
            asks = list(_asks(session, thread, zone))
            tried = thread.inference.tried if thread.inference else []
            return Explained(episode, asks, next(later, None), tried)
    return None


def latest(store: Store, project: int | None, zone: Zone) -> list[Episode]:
    """Return a few episodes from a project's last month of work, short enough for a model."""
    sessions = [] if project is None else history.sessions(store, project=project)
    held = withheld(store).sessions
    sessions = [session for session in sessions if session.id not in held]
    _, end = history.extent(sessions) or (0, 0)
    recent = _find(store, _near(sessions, end - _RECENT, end + 1), zone)
    newest = sorted(recent, key=lambda pair: -pair[0].ended_at)
    found = (episode for _, episode in newest[:_MAX_IN_BRIEF])
    few = slice(-_MAX_IN_BRIEF, None)
    return [replace(e, quotes=e.quotes[:1] + e.quotes[1:][few], tried=e.tried[few]) for e in found]


def _near(sessions: Iterable[StoredSession], start: int, end: int) -> list[StoredSession]:
    """Keep the person's own sessions that come within `_MARGIN` of a stretch of time."""
    return [
        session
        for session in sessions
        if not session.automated
        and session.ended_at >= start - _MARGIN
        and session.started_at < end + _MARGIN
    ]


def _find_in_session(
    store: Store, session: StoredSession, zone: Zone
) -> list[tuple[Thread, Episode]]:
    project = session.project_key
    others = [session] if project is None else history.sessions(store, project=project)
    found = _find(store, _near(others, session.started_at, session.ended_at + 1), zone)
    return [(thread, episode) for thread, episode in found if episode.session == session.id]


def _find(store: Store, sessions: list[StoredSession], zone: Zone) -> list[tuple[Thread, Episode]]:
    """Find the stuck threads in some sessions, each with its episode.

    Threads are cached. Outcomes are not, since they depend on the time and on the next session.
    """
    found = []
    with store.snapshot():
        read = derived.per_session(store, "stuck threads", sessions, _read)
        for group in history.by_project(s for s in sessions if s.number in read):
            starts = sorted(((read[s.number].first_ask, s) for s in group), key=itemgetter(0))
            for _, session in starts:
                for thread in read[session.number].threads:
                    last = thread.turns[-1].at
                    later = [s for s in group if read[s.number].last_ask > last]
                    verdict = stuck.ending(
                        thread,
                        now(),
                        partial(_next_asks, store, starts, last),
                        partial(_later_asks, store, later, last),
                    )
                    ending = _ending(store, [session, *later], verdict, zone)
                    found.append((thread, _episode(session, thread, verdict, ending, zone)))
    return found


def _read(store: Store, session: StoredSession) -> _Read:
    asks, read, threads = queries.asks(store, session), readings.of(store, session.id), []
    # These rule out most sessions without reading all their events.
    if (
        any(reading.stuck for reading in read)
        or may_be_stuck(supposed_turns(asks))
        or queries.has_recurring_failure(store, session)
    ):
        threads = inferred.threads(history.events(store, session), read, store.settings.idle_limit)
    return _Read(asks[0][0], asks[-1][0], threads) if asks else _Read(0, 0, threads)


def _next_asks(
    store: Store, starts: list[tuple[int, StoredSession]], at: int
) -> list[tuple[int, str]]:
    """Read the asks of the first session to start after a time, if one did so soon."""
    place = bisect_right(starts, at, key=itemgetter(0))
    if place < len(starts) and starts[place][0] - at <= _NEXT_SESSION_WITHIN:
        return queries.asks(store, starts[place][1])
    return []


def _later_asks(store: Store, sessions: list[StoredSession], at: int) -> list[tuple[int, str]]:
    """Read what was asked in any of these sessions soon after a time, in order."""
    until = at + _CAME_BACK_WITHIN
    near = (s for s in sessions if s.started_at <= until)
    asks = (ask for s in near for ask in queries.asks(store, s) if at < ask[0] <= until)
    return sorted(asks)[:_MAX_LATER_ASKS]


def _ending(
    store: Store, sessions: list[StoredSession], verdict: Verdict, zone: Zone
) -> Quote | None:
    """Quote the turn that shows a verdict. The episode's own session comes first in `sessions`."""
    if (turn := verdict.shown_by) is None:
        return None
    if turn.key:  # only a turn that was read from later asks has none
        return _quote(sessions[0], turn, zone)
    open_then = (s for s in sessions if s.started_at <= turn.at <= s.ended_at)
    asked_in = (s for s in open_then if (turn.at, turn.text) in queries.asks(store, s))
    return _quote(next(asked_in, sessions[0]), turn, zone)


def _episode(
    session: StoredSession, thread: Thread, verdict: Verdict, ending: Quote | None, zone: Zone
) -> Episode:
    return Episode(
        id=thread.id,
        title=_excerpt(thread.title),
        session=session.id,
        sessions=[session.id],
        project=session.project_name,
        started_at=zone.iso(thread.turns[0].at),
        ended_at=zone.iso(thread.ended_at),
        minutes=thread.minutes,
        asks=thread.asks,
        reason=thread.reason,
        quotes=[_quote(session, turn, zone) for turn in thread.turns],
        tried=thread.tried,
        outcome=verdict.outcome,
        sign=verdict.words,
        ending=ending,
        inferred=thread.inference is not None,
        problem=(thread.inference.problem or None) if thread.inference else None,
    )


def _asks(session: StoredSession, thread: Thread, zone: Zone) -> Iterator[Ask]:
    for number, turn in enumerate(thread.turns):
        earlier = enumerate(thread.turns[:number], 1)
        same = (n for n, other in earlier if turn.said.errors & other.said.errors)
        yield Ask(
            session.id,
            zone.iso(turn.at),
            turn.text,
            same_paste_as=next(same, None),
            answered=turn.answered,
            tried=thread.attempts[number],
            failing=sorted(turn.blamed),
        )


def _quote(session: StoredSession, turn: AskTurn | StrippedEvent, zone: Zone) -> Quote:
    return Quote(session.id, zone.iso(turn.at), _excerpt(turn.text))


def _excerpt(text: str) -> str:
    """Shorten a long ask in the middle, since an error's point is at its end."""
    half = _MAX_QUOTE_CHARS // 2
    return text if len(text) <= _MAX_QUOTE_CHARS else f"{text[:half]} […] {text[-half:]}"


def _worst_first(episodes: Iterable[Episode]) -> list[Episode]:
    return sorted(episodes, key=lambda episode: (-episode.minutes, -episode.asks, episode.id))
