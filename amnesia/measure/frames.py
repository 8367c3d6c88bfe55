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
"""Fewer events are summarized again sooner than all the summaries are written."""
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
    """Put together the kept summaries that still hold, and new ones of the other sessions."""
    idle_limit = store.settings.idle_limit
    steps = derived.one(store, "size steps", prices.edition(), prices.size_steps)
    stamps, revisions = {0: digest(idle_limit, steps)}, history.revisions(store)
    kept_at, parts = derived.load(store, _STAGE, stamps).get(0, ({}, []))
    held = {number for number, revision in kept_at.items() if revisions.get(number) == revision}
    changed = [s for s in sessions if s.number not in held and s.number in revisions]
    summaries = (
        [_without(Summary(*map(pl.read_ipc, parts)), kept_at.keys() - held)] if parts else []
    )
    del parts
    read = 0
    work = partial(_summarized, steps)
    for count, summary in parallel.in_batches(store, changed, work):
        summaries.append(summary)
        read += count
    whole = Summary(*map(pl.concat, zip(*summaries or [work(store, [])[1]], strict=True)))
    if read >= WORTH_CACHING:
        kept_at = {number: revisions[number] for number in (*held, *(s.number for s in changed))}
        parts = [part.rechunk().write_ipc(None, compression="lz4").getvalue() for part in whole]
        derived.save(store, _STAGE, stamps, {0: (kept_at, parts)})
    return _without(whole, held - {session.number for session in sessions})


def _summarized(
    steps: Sequence[int], store: Store, sessions: list[StoredSession]
) -> tuple[int, Summary]:
    """Return how many events the sessions have, and their summary."""
    found = events(store, sessions, EVENT_SCHEMA)
    return found.height, summarize(found, store.settings.idle_limit, steps)


def _without(summary: Summary, sessions: set[int]) -> Summary:
    left = ~pl.col("session").is_in(pl.Series(list(sessions), dtype=pl.Int64).implode())
    return Summary(*(part.filter(left) for part in summary)) if sessions else summary
