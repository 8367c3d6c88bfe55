"""Choosing the sessions that a model has yet to read, and packing them into few requests."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, groupby

from amnesia.core.period import now
from amnesia.core.timeline import DAY, SECOND, digest
from amnesia.distill.excerpts import ExcerptTurn, exchanges
from amnesia.distill.recurring import RecurringFailures
from amnesia.history.withheld import withheld
from amnesia.store import Store, distilled, history
from amnesia.store.distilled import Progress
from amnesia.store.history import StoredSession

_WRITTEN_AFTER_THE_END = 10 * SECOND
_PERIOD = 30 * DAY
"""Sessions are read in periods of this length, newest first, since a ceiling may end the run."""
_SHARE_FOR_SESSIONS = 0.8
"""The share of a request that sessions may fill. The rest is the prompt and known beliefs."""
_TOKENS_A_SESSION = 40
_PARTS_AFTER_A_FAILURE = 4


@dataclass(frozen=True, slots=True)
class Unread:
    """A session's turns from `progress.until` to `until`."""

    session: StoredSession
    progress: Progress
    until: int
    turns: list[ExcerptTurn]
    tokens: int


Batch = list[Unread]


def due(store: Store) -> list[tuple[StoredSession, Progress]]:
    """List the unread sessions that their client has ended, or that have gone quiet."""
    latest, ended = now() - distilled.QUIET, distilled.ended(store)
    return [
        (session, progress)
        for session, progress in unread(store)
        if session.ended_at < max(latest, ended.get(digest(session.id), 0) + _WRITTEN_AFTER_THE_END)
    ]


def unread(store: Store) -> list[tuple[StoredSession, Progress]]:
    """List new or grown sessions: newest first, and after them those that failed."""
    read, held = distilled.by_session(store), withheld(store).sessions
    found = [
        (session, progress)
        for session in history.sessions(store)
        if not (session.automated or session.id in held)
        and (progress := read.get(session.id, Progress())).until < session.ended_at
        and not progress.is_given_up
    ]
    spoken = history.last_typed(store, [session for session, _ in found])
    found = [(s, progress) for s, progress in found if spoken.get(s.number, 0) > progress.until]
    return sorted(found, key=lambda entry: (entry[1].failures, -entry[0].ended_at))


def batches(store: Store, batch_tokens: int, project: int | None = None) -> Iterator[Batch]:
    """Pack the due sessions, keeping a project's together so that a model sees what recurs.

    Sessions that failed together are parted, so that the one at fault is soon alone.
    """
    wanted = [entry for entry in due(store) if project in {None, entry[0].project_key}]
    recurring = RecurringFailures(store, [session for session, _ in wanted])
    for failures, group in groupby(wanted, lambda entry: entry[1].failures):
        by_project: dict[object, list[tuple[StoredSession, Progress]]] = defaultdict(list)
        for entry in group:
            periods_ago = (wanted[0][0].ended_at - entry[0].ended_at) // _PERIOD
            by_project[periods_ago, entry[0].project_key].append(entry)
        waiting = list(chain.from_iterable(by_project.values()))
        most = math.ceil(len(waiting) / _PARTS_AFTER_A_FAILURE) if failures else len(waiting)
        room = int(batch_tokens * _SHARE_FOR_SESSIONS) >> failures
        batch: Batch = []
        spent = 0
        for part in chain.from_iterable(_parts(store, *its, room, recurring) for its in waiting):
            if batch and (spent + part.tokens > room or len(batch) == most):
                yield batch
                batch, spent = [], 0
            batch.append(part)
            spent += part.tokens
        if batch:
            yield batch


def _parts(
    store: Store,
    session: StoredSession,
    progress: Progress,
    room: int,
    recurring: RecurringFailures,
) -> Iterator[Unread]:
    """Cut what is unread of a session into parts that each fit a batch, and lose no turn."""
    found = exchanges(history.events(store, session), progress.until, recurring)
    turns: list[ExcerptTurn] = []
    tokens, until = _TOKENS_A_SESSION, progress.until
    for exchange in found:
        if turns and tokens + exchange.tokens > room and until < exchange.until:
            if exchange is found[-1] and not exchange.involves_the_person:
                break  # the agent's last word is not worth a request of its own
            yield Unread(session, progress, until, turns, tokens)
            progress, turns, tokens = progress._replace(until=until), [], _TOKENS_A_SESSION
        turns += exchange.turns
        tokens, until = tokens + exchange.tokens, exchange.until
    if found:
        yield Unread(session, progress, session.ended_at, turns, tokens)
