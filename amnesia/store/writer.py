"""Adding to the timeline. Every merge gives the same result in whatever order the reads come."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from typing import Self

from amnesia.core.strip.markers import fuller
from amnesia.core.strip.values import SECRET
from amnesia.core.timeline import LEARNING_TOOL, StrippedEvent, StrippedSession, retellings
from amnesia.store import placeholder_sessions, tombstones
from amnesia.store.database import Store, json_list
from amnesia.store.rows import refresh_times
from amnesia.store.words import searchable

_USAGE_COLUMNS = "model, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens"
_NEWER_USAGE = ", ".join(
    f"{column} = iif(excluded.output_tokens >= output_tokens, excluded.{column}, {column})"
    for column in _USAGE_COLUMNS.split(", ")
)
_INTO_EVENTS = f"""
    INTO events (session, {", ".join(StrippedEvent._fields)})
    VALUES (?{", ?" * len(StrippedEvent._fields)})
"""
_MERGE_EVENT = f"""
    INSERT {_INTO_EVENTS}
    ON CONFLICT (key) DO UPDATE SET
        kind = excluded.kind,
        at = min(at, excluded.at),
        subagent = min(subagent, excluded.subagent),
        -- A copy taken while a reply was still streaming must not shorten it.
        text = iif(
            pruned_length OR kind = excluded.kind AND instr(text, excluded.text) = 1,
            text, excluded.text
        ),
        tool = iif(excluded.tool = '', tool, excluded.tool),
        programs = iif(excluded.programs = '', programs, excluded.programs),
        files = iif(excluded.files = '', files, excluded.files),
        paths = iif(excluded.paths = '', paths, excluded.paths),
        errors = iif(excluded.errors = '', errors, excluded.errors),
        cache_write_1h_tokens = max(cache_write_1h_tokens, excluded.cache_write_1h_tokens),
        service_tier = max(service_tier, excluded.service_tier),
        ended_at = max(ended_at, excluded.ended_at),
        outcome = iif({{keep_outcome}}, outcome, excluded.outcome),
        failure = iif({{keep_outcome}}, failure, excluded.failure),
        {_NEWER_USAGE}
"""
_FIRST_KNOWN_OUTCOME = "outcome NOT IN ('', 'unknown')"
_LAST_KNOWN_OUTCOME = "excluded.outcome = 'unknown' AND outcome != ''"
_CLAIMED = "key IN (SELECT value FROM json_each(:keys)) AND +session = :number"
_MAX_FORK_CHAIN = 1000


def save_session(
    store: Store, session: StrippedSession, alias: int | None, folder: int | None, *, resumed: bool
) -> int:
    """Merge one read of a session into the store. Return how many events are new."""
    with Batch(store) as batch:
        return batch.save(session, alias, folder, resumed=resumed)


class Batch:
    """Saves sessions within one transaction, and indexes their words together.

    Nearly any other write makes the index write out what it holds in memory. Triggers take a
    changed or deleted text out of the index, so all must be in it before either can happen.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._unindexed: list[tuple[int, str]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if not failure:
            self._index()

    def save(
        self, session: StrippedSession, alias: int | None, folder: int | None, *, resumed: bool
    ) -> int:
        """Merge one read of a session. Return how many events are new.

        A resumed read only adds to what is known of a tool call. A read from the top has seen all
        that the earlier ones saw, perhaps with a better parser, so it overrules them.
        """
        store = self._store
        if placeholder_sessions.is_placeholder(store, session.id):
            self._index()
        session = placeholder_sessions.prefer_transcript(store, session)
        number = _describe(store, session, alias, folder)
        rows = [(number, *event) for event in tombstones.survivors(store, session.events)]
        added = self._add_new(rows)
        if added < len(rows):
            self._index()
            keep_outcome = _FIRST_KNOWN_OUTCOME if resumed else _LAST_KNOWN_OUTCOME
            store.execute_many(_MERGE_EVENT.format(keep_outcome=keep_outcome), rows)
            _note_copies(store, number, [event.key for event in session.events])
        if _holds_any(store, number, session.retracted):
            self._index()
            _retract(store, number, session.retracted)
        refresh_times(store, {number, *_settle_copies(store, number, session.retracted)})
        if retold := _retellings(store, number):
            self._index()
            store.execute_many("UPDATE events SET text = '' WHERE key = ?", [(k,) for k in retold])
        return added

    def _add_new(self, rows: Sequence[tuple[object, ...]]) -> int:
        """Insert the new events. A merge would run a slow trigger for each."""
        store = self._store
        (newest,) = store.column("SELECT coalesce(max(number), 0) FROM events")
        added = store.execute_many(f"INSERT OR IGNORE {_INTO_EVENTS}", rows)
        self._unindexed += store.execute(
            "SELECT number, text FROM events WHERE number > ? AND text != ''", (newest,)
        )
        return added

    def _index(self) -> None:
        rows = [(number, searchable(text)) for number, text in self._unindexed]
        self._store.execute_many("INSERT INTO event_words (rowid, text) VALUES (?, ?)", rows)
        self._unindexed.clear()


def _retellings(store: Store, number: int) -> set[int]:
    """Find the replies that retell history. The call before one may be from an earlier read."""
    since = "SELECT min(at) FROM events WHERE session = ?1 AND instr(tool, ?2)"
    rows = store.execute(
        f"SELECT {', '.join(StrippedEvent._fields)} FROM events"  # noqa: S608
        f" WHERE session = ?1 AND at >= ({since}) ORDER BY at, number",
        (number, LEARNING_TOOL),
    )
    return retellings(map(StrippedEvent._make, rows))


def retitle(store: Store, titles: dict[str, str], strip: Callable[[str], str]) -> None:
    """Give titles to the stored sessions with these ids. Nothing is written if they have them."""
    stored = store.execute("SELECT id, title FROM sessions").fetchall() if titles else []
    unlike = [(key, old) for key, old in stored if titles.get(key, old) != old]
    unlike = [(key, old) for key, old in unlike if not tombstones.has_lost_title(store, key)]
    changed = [
        (new, key)
        for key, old in unlike
        if (new := strip(titles[key])) not in {"", old}
        # Only the session's turns may have shown a word of its title to be a secret.
        and not (SECRET in old and fuller(old, new) == new)
    ]
    if changed:
        with store.writing():
            store.execute_many("UPDATE sessions SET title = ? WHERE id = ?", changed)


def withdraw(store: Store, number: int, keys: list[int]) -> None:
    """Remove events from a session that turned out not to be events, and update its times."""
    _retract(store, number, keys)
    refresh_times(store, {number})


def _describe(store: Store, session: StrippedSession, alias: int | None, folder: int | None) -> int:
    store.execute(
        "INSERT OR IGNORE INTO sessions (id, client, launcher) VALUES (?, ?, ?)",
        (session.id, session.client, session.launcher),
    )
    (number,) = store.column("SELECT number FROM sessions WHERE id = ?", (session.id,))
    # A session keeps its first project, since its folder may hold another repository by now.
    store.execute(
        "UPDATE sessions SET alias = :alias, folder = :folder WHERE number = :number"
        " AND :alias IS NOT NULL AND (alias IS NULL OR (:firsthand AND NOT firsthand))",
        {"number": number, "alias": alias, "folder": folder, "firsthand": not session.secondhand},
    )
    if session.title and tombstones.has_lost_title(store, session.id):
        session = session._replace(title="")
    if not session.secondhand:
        store.execute(
            """
            UPDATE sessions SET
                firsthand = 1,
                title = coalesce(nullif(:title, ''), title),
                branch = coalesce(nullif(:branch, ''), branch),
                forked_from = coalesce(nullif(:forked_from, ''), forked_from),
                opened_at = (
                    SELECT min(at) FROM (SELECT nullif(:opened_at, 0) AS at UNION SELECT opened_at)
                ),
                launcher = :launcher, background = :background, untimed = :untimed,
                approximate = :approximate
            WHERE id = :id
            """,
            session._asdict(),
        )
    return int(number)


def _note_copies(store: Store, number: int, keys: list[int]) -> None:
    store.execute(
        """
        WITH shared AS (
            SELECT events.key, session FROM json_each(:keys) JOIN events ON events.key = value
            WHERE session != :number
        )
        INSERT OR IGNORE INTO copies
        SELECT key, session FROM shared UNION ALL SELECT key, :number FROM shared
        """,
        {"keys": json_list(keys), "number": number},
    )


def _holds_any(store: Store, number: int, keys: list[int]) -> bool:
    held = f"SELECT 1 FROM events WHERE {_CLAIMED} UNION ALL SELECT 1 FROM copies WHERE {_CLAIMED}"  # noqa: S608
    return bool(keys and store.column(held, {"keys": json_list(keys), "number": number}))


def _retract(store: Store, number: int, keys: list[int]) -> None:
    """Drop this session's claim to some events, and the events if no other session holds them."""
    claims = {"keys": json_list(keys), "number": number}
    store.execute(
        f"INSERT OR IGNORE INTO retractions SELECT session, key FROM events WHERE {_CLAIMED}",  # noqa: S608
        claims,
    )
    store.execute(f"DELETE FROM copies WHERE {_CLAIMED}", claims)  # noqa: S608
    store.execute(
        f"DELETE FROM events WHERE {_CLAIMED}"  # noqa: S608
        " AND NOT EXISTS (SELECT 1 FROM copies WHERE copies.key = events.key)",
        claims,
    )


def _settle_copies(store: Store, number: int, retracted: list[int]) -> set[int]:
    """Give each shared event to its original. Returns the sessions that gained or lost one."""
    claimants: dict[tuple[int, int], list[int]] = defaultdict(list)
    for key, owner, claimant in store.execute(
        "SELECT key, events.session, copies.session FROM copies JOIN events USING (key) WHERE key"
        " IN (SELECT key FROM copies WHERE session = ? UNION SELECT value FROM json_each(?))",
        (number, json_list(retracted)),
    ):
        claimants[key, owner].append(claimant)
    precedence = cache(lambda session: _precedence(store, session))
    moves = [
        (original, key, owner)
        for (key, owner), sessions in claimants.items()
        if (original := min(sessions, key=precedence)) != owner
    ]
    store.execute_many("UPDATE events SET session = ? WHERE key = ? AND session = ?", moves)
    return {session for original, _, owner in moves for session in (original, owner)}


def _precedence(store: Store, number: int) -> tuple[int, int, int, str]:
    """Rank a session as the original: the least forked, then foreground, then first opened."""
    found: tuple[int, int, int, str] = store.execute(
        """
        WITH RECURSIVE parents (id) AS (
            SELECT forked_from FROM sessions WHERE number = :number
            UNION SELECT forked_from FROM sessions JOIN parents USING (id) LIMIT :most
        )
        SELECT (SELECT count(*) FROM parents WHERE id != ''), background,
            coalesce(opened_at, 1 << 62), id
        FROM sessions WHERE number = :number
        """,
        {"number": number, "most": _MAX_FORK_CHAIN},
    ).fetchone()
    return found
