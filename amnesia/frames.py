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
    pages = history.event_pages(store, sessions, list(EVENT_SCHEMA), start - margin, end + margin)
    events = [pl.DataFrame(page, EVENT_SCHEMA, orient="row") for page in pages]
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
        pl.concat(events or [pl.DataFrame(schema=EVENT_SCHEMA)], rechunk=True),
        pl.DataFrame(described, SESSION_SCHEMA, orient="row"),
        store.settings.idle_limit,
    )
