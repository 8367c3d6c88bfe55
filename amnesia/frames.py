"""Loading stored history into the frames that measurement works on."""

from collections.abc import Collection

import polars as pl

from amnesia.adapters import CLIENTS
from amnesia.measure.window import EVENT_SCHEMA, SESSION_SCHEMA, Frames
from amnesia.store import Store, history
from amnesia.store.history import StoredSession


def load(store: Store, sessions: Collection[StoredSession], start: int, end: int) -> Frames:
    """With the events just outside `start` and `end`, since a span may reach across them."""
    margin = store.settings.idle_limit + 1
    described = [
        (
            session.number,
            session.id,
            session.client,
            session.project_name,
            session.automated,
            session.untimed,
            CLIENTS[session.client].records_limits,
            CLIENTS[session.client].records_refusals,
        )
        for session in sessions
    ]
    return Frames(
        events(store, sessions, EVENT_SCHEMA, start - margin, end + margin),
        pl.DataFrame(described, SESSION_SCHEMA, orient="row"),
        store.settings.idle_limit,
    )


def events(
    store: Store, sessions: Collection[StoredSession], schema: pl.Schema, start: int, end: int
) -> pl.DataFrame:
    pages = history.event_pages(store, sessions, list(schema), start, end)
    parts = [pl.DataFrame(page, schema, orient="row") for page in pages]
    return pl.concat(parts or [pl.DataFrame(schema=schema)], rechunk=True)
