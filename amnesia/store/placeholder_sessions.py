"""Placeholders: sessions known only from a partial record, such as a list of prompts.

A placeholder is secondhand and untimed. The real transcript replaces it, whichever is read first.
"""

from collections.abc import Collection

from amnesia.core.timeline import MINUTE, SECOND, StrippedSession
from amnesia.store import tombstones
from amnesia.store.database import Store, json_list
from amnesia.store.rows import refresh_times

_IS_PLACEHOLDER = "untimed AND NOT firsthand"
_SAME_MOMENT = 5 * SECOND
_MAX_QUEUED_MS = 15 * MINUTE


def is_placeholder(store: Store, session_id: str) -> bool:
    query = f"SELECT 1 FROM sessions WHERE id = ? AND {_IS_PLACEHOLDER}"  # noqa: S608
    return bool(store.column(query, (session_id,)))


def prefer_transcript(store: Store, session: StrippedSession) -> StrippedSession:
    """Delete a placeholder's events when its transcript arrives. Return what to save of a session.

    Of a placeholder that arrives after its transcript, only the subagents' events are saved.
    """
    if not session.secondhand:
        store.execute(
            "DELETE FROM events WHERE NOT subagent"  # noqa: S608
            f" AND session = (SELECT number FROM sessions WHERE id = ? AND {_IS_PLACEHOLDER})",
            (session.id,),
        )
    elif session.untimed:
        marked = store.execute(
            "INSERT INTO sessions (id, client, untimed) VALUES (?, ?, 1)"
            " ON CONFLICT (id) DO UPDATE SET untimed = 1 WHERE NOT firsthand",
            (session.id, session.client),
        )
        if not marked.rowcount:
            return session._replace(events=[event for event in session.events if event.subagent])
    return session


def drop_repeats(store: Store, saved: Collection[str], at: int) -> list[int]:
    """Drop placeholder prompts that a transcript has under another id, as a fork's does.

    `saved` are the ids of the sessions that changed. A marker such as `[Pasted text]` makes the
    two texts differ, and then the time decides. Returns the keys of the prompts.
    """
    if not store.column(f"SELECT 1 FROM sessions WHERE {_IS_PLACEHOLDER} LIMIT 1"):  # noqa: S608
        return []
    repeats = store.execute(
        """
        WITH saved AS (SELECT value FROM json_each(:saved))
        SELECT DISTINCT mine.key, mine.session FROM sessions lesser
        CROSS JOIN sessions whole ON whole.folder = lesser.folder AND whole.client = lesser.client
        CROSS JOIN events mine ON mine.session = lesser.number
        CROSS JOIN events theirs ON theirs.session = whole.number
        WHERE lesser.untimed AND NOT lesser.firsthand AND whole.firsthand
            AND (lesser.id IN saved OR whole.id IN saved)
            AND whole.started_at <= lesser.ended_at + :queued
            AND whole.ended_at >= lesser.started_at - :moment
            AND mine.kind = 'prompt' AND theirs.kind = 'prompt'
            AND theirs.at BETWEEN mine.at - :moment AND mine.at + :queued
            AND (theirs.text = mine.text OR theirs.at <= mine.at + :moment AND mine.text LIKE '%[%')
        """,
        {"saved": json_list(saved), "moment": _SAME_MOMENT, "queued": _MAX_QUEUED_MS},
    ).fetchall()
    keys = [key for key, _ in repeats]
    # They must stay away even when the transcript's session is forgotten or its text pruned.
    tombstones.add(store, "event", keys, at)
    store.execute_many("DELETE FROM events WHERE key = ?", [(key,) for key in keys])
    refresh_times(store, {number for _, number in repeats})
    return keys
