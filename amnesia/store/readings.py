"""What a model said of sessions: a title, and the stuck episodes in each stretch that it read.

The model's words may retell any turn, in any language. So once something is forgotten from a
session, they all go for good, and only the keys and outcomes stay.
"""

from collections.abc import Callable, Collection, Iterable
from dataclasses import asdict, dataclass, replace
from typing import Literal, Self

import orjson

from amnesia.store import tombstones
from amnesia.store.columns import from_row
from amnesia.store.database import LISTED, Row, Store, json_list

Outcome = Literal["resolved", "unresolved", "unknown"]

MAX_TITLE_CHARS = 100
MAX_SENTENCE_CHARS = 200


@dataclass(frozen=True, slots=True)
class ReadEpisode:
    problem: str
    asks: list[int]
    """The keys of the person's turns about it, in order."""
    tried: list[str]
    outcome: Outcome
    ending: int | None
    """The key of the turn that shows the outcome."""


@dataclass(frozen=True, slots=True)
class Reading:
    """A model's verdict on a session's events from just `after` one time `until` another."""

    session: str
    after: int
    until: int
    at: int
    """When it was taken in. Of two that overlap, the later one stays."""
    title: str
    stuck: list[ReadEpisode]
    complete: bool
    """False if the gate lost an episode, so that the rest does not show the stretch to be calm."""

    @property
    def texts(self) -> list[str]:
        told = (text for episode in self.stuck for text in (episode.problem, *episode.tried))
        return list(filter(None, (self.title, *told)))

    def covers(self, at: int) -> bool:
        return self.after < at <= self.until

    def overlaps(self, other: Self) -> bool:
        return self.after < other.until and other.after < self.until

    def reworded(self, change: Callable[[str], str]) -> Self:
        """Return a copy with each of the model's texts changed."""
        stuck = [
            replace(e, problem=change(e.problem), tried=list(filter(None, map(change, e.tried))))
            for e in self.stuck
        ]
        return replace(self, title=change(self.title), stuck=stuck)


def of(store: Store, session: str) -> list[Reading]:
    """Return a session's readings, from its start to its end."""
    query = "SELECT * FROM readings WHERE session = ? ORDER BY after"
    return list(map(_from_row, store.rows(query, (session,))))


def everything(store: Store) -> list[Reading]:
    return list(map(_from_row, store.rows("SELECT * FROM readings ORDER BY session, after")))


def title(store: Store, session: str) -> str:
    """Return the title of a session's first stretch that has one, or nothing."""
    query = "SELECT title FROM readings WHERE session = ? AND title != '' ORDER BY after LIMIT 1"
    return "".join(store.column(query, (session,)))


def save(store: Store, found: Collection[Reading]) -> None:
    """Store readings in place of the earlier ones that they overlap, less what was forgotten."""
    gone, cut = _forgotten(store, {reading.session for reading in found})
    for reading in (reading for reading in found if reading.session not in gone):
        rivals = [other for other in of(store, reading.session) if other.overlaps(reading)]
        if all(
            (r.at, r.after, r.until) < (reading.at, reading.after, reading.until) for r in rivals
        ):
            store.execute_many(
                "DELETE FROM readings WHERE session = ? AND after = ?",
                [(rival.session, rival.after) for rival in rivals],
            )
            _put(store, reading.reworded(_nothing) if reading.session in cut else reading)


def reword(store: Store, found: Iterable[Reading], change: Callable[[str], str]) -> bool:
    """Change the texts of stored readings. Return whether any is different."""
    changed = [new for old in found if (new := old.reworded(change)) != old]
    for reading in changed:
        _put(store, reading)
    return bool(changed)


def forget_words(store: Store, sessions: Iterable[str], at: int) -> None:
    """Leave tombstones for a model's words on these sessions. Call `erase_forgotten` after."""
    tombstones.add(store, "words", map(tombstones.reading_key, sessions), at)


def erase_forgotten(store: Store, among: Collection[str] | None = None) -> bool:
    """Erase what the tombstones cover, of some sessions or all. Return whether there was any."""
    query = "SELECT DISTINCT session FROM readings"
    if among is None:
        read = store.column(query)
    else:
        read = store.column(f"{query} WHERE session IN {LISTED}", (json_list(among),))
    gone, cut = _forgotten(store, read)
    store.execute(f"DELETE FROM readings WHERE session IN {LISTED}", (json_list(gone),))  # noqa: S608
    return reword(store, [r for session in cut for r in of(store, session)], _nothing) or bool(gone)


def forks_that_read(store: Store, keys: Collection[int]) -> list[str]:
    """Return the sessions that were read with these events, before their original turned up."""
    return store.column(
        "SELECT DISTINCT id FROM copies JOIN events USING (key)"  # noqa: S608
        " JOIN sessions ON sessions.number = copies.session JOIN readings ON readings.session = id"
        f" WHERE key IN {LISTED} AND copies.session != events.session AND events.at > after",
        (json_list(keys),),
    )


def _forgotten(store: Store, sessions: Collection[str]) -> tuple[set[str], set[str]]:
    """Return which sessions are forgotten, and of which the model's words are.

    A cut turn earns its session a tombstone here, for the machines that do not hold the turn.
    """
    if not sessions:
        return set(), set()
    with_cuts = store.execute(
        "SELECT id, max(tombstones.at) FROM tombstones CROSS JOIN events USING (key)"
        " LEFT JOIN copies USING (key)"
        " JOIN sessions ON sessions.number IN (events.session, copies.session)"
        " WHERE tombstones.kind = 'words' GROUP BY id"
    )
    for session, at in with_cuts.fetchall():
        if session in sessions:
            forget_words(store, [session], at)

    def marked(key_of: Callable[[str], int]) -> set[str]:
        by_key = {key_of(session): session for session in sessions}
        return {by_key[key] for key in tombstones.among(store, by_key)}

    cut = marked(tombstones.reading_key) | marked(tombstones.title_key)
    return marked(tombstones.session_key), cut


def _nothing(_: str) -> str:
    return ""


def _put(store: Store, reading: Reading) -> None:
    row = asdict(reading) | {"stuck": orjson.dumps(reading.stuck).decode()}
    store.insert("readings", row, "REPLACE")


def _from_row(row: Row) -> Reading:
    stuck = [ReadEpisode(**episode) for episode in orjson.loads(row["stuck"])]
    return from_row(Reading, row, stuck=stuck)
