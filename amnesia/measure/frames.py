"""Loading stored history into the frames that measurement works on."""

from collections.abc import Collection, Sequence
from functools import partial

import polars as pl

from amnesia.adapters import CLIENTS
from amnesia.core.timeline import digest
from amnesia.measure.summaries import EVENT_SCHEMA, Summary, summarize
from amnesia.measure.window import SESSION_SCHEMA, Frames
from amnesia.model import prices
from amnesia.store import Store, derived, history, parallel
from amnesia.store.history import StoredSession

ALL_TIME = (0, 1 << 62)
WORTH_CACHING = 10_000
"""How many newly summarized events it takes to write the cache again. Fewer are quick to redo."""
_STAGE = "summaries"


def load(store: Store, sessions: Collection[StoredSession], start: int, end: int) -> Frames:
    """Load the sessions that touch a stretch of time, or whose last action reaches into it."""
    since = start - store.settings.idle_limit
    near = [s for s in sessions if s.started_at < end and s.ended_at >= since]
    described = [
        (s.number, s.id, s.client, s.project_name, s.automated, s.untimed, *_records(s.client))
        for s in near
    ]
    with store.snapshot():
        summary = _summary(store, near)
    return Frames(
        summary, pl.DataFrame(described, SESSION_SCHEMA, orient="row"), store.settings.idle_limit
    )


def events(store: Store, sessions: list[StoredSession], schema: pl.Schema) -> pl.DataFrame:
    batches = parallel.batched(sessions) or [[]]
    parts = (history.event_columns(store, batch, list(schema)) for batch in batches)
    return pl.concat([pl.DataFrame(part, schema, orient="col") for part in parts], rechunk=True)


def _records(name: str) -> tuple[bool, bool, bool]:
    client = CLIENTS[name]
    return client.records_limits, client.records_refusals, client.records_interruptions


def _summary(store: Store, sessions: list[StoredSession]) -> Summary:
    """Summarize the sessions, reading only those that the cached summary lacks or has outdated.

    All sessions share one cached summary, as polars is slow at a small frame for each.
    """
    steps = derived.one(store, "size steps", prices.edition(), prices.size_steps)
    stamp, revisions = digest(store.settings.idle_limit, steps), history.revisions(store)
    cached, current = _cached(store, stamp, revisions)
    changed = [s for s in sessions if s.number not in current and s.number in revisions]
    summaries, new_events = [cached], 0
    for count, summary in parallel.in_batches(store, changed, partial(_summarized, steps)):
        summaries.append(summary)
        new_events += count
    whole = Summary(*map(pl.concat, zip(*summaries, strict=True)))
    if new_events >= WORTH_CACHING:
        covered = {number: revisions[number] for number in (*current, *(s.number for s in changed))}
        parts = [part.rechunk().write_ipc(None, compression="lz4").getvalue() for part in whole]
        derived.save(store, _STAGE, stamp, (covered, parts))
    return _without(whole, current - {session.number for session in sessions})


def _cached(store: Store, stamp: int, revisions: dict[int, int]) -> tuple[Summary, set[int]]:
    """Return the cached summary of the sessions that have not changed since, and their numbers."""
    if (cached := derived.load(store, _STAGE, stamp)) is None:
        return _summarized([], store, [])[1], set()
    covered, parts = cached
    current = {number for number, revision in covered.items() if revisions.get(number) == revision}
    return _without(Summary(*map(pl.read_ipc, parts)), covered.keys() - current), current


def _summarized(
    steps: Sequence[int], store: Store, sessions: list[StoredSession]
) -> tuple[int, Summary]:
    """Return how many events the sessions have, and their summary."""
    found = events(store, sessions, EVENT_SCHEMA)
    return found.height, summarize(found, store.settings.idle_limit, steps)


def _without(summary: Summary, sessions: set[int]) -> Summary:
    left = ~pl.col("session").is_in(pl.Series(list(sessions), dtype=pl.Int64).implode())
    return Summary(*(part.filter(left) for part in summary)) if sessions else summary
