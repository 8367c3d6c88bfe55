"""Look-ups in the full-text index. Turns are named by their numbers, and answers are bounded."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import orjson

from amnesia.core.language import folded
from amnesia.core.timeline import LIST_SEPARATOR
from amnesia.store.database import Store, json_list

_SESSIONS = """SELECT number FROM sessions LEFT JOIN aliases ON aliases.key = alias
    WHERE (:project IS NULL OR project = :project) AND client = coalesce(:client, client)"""
_SCOPE = """(:project IS NULL AND :client IS NULL OR {}) AND +at >= :start AND +at < :end
    AND (:without = '[]' OR +session NOT IN (SELECT value FROM json_each(:without)))"""
# Listing a scope's sessions pays when every turn is read, but not for a few of them.
_SCAN_SCOPE = _SCOPE.format(f"+session IN ({_SESSIONS})")
IN_SCOPE = _SCOPE.format(f"EXISTS ({_SESSIONS} AND sessions.number = session)")
_BESIDE = """(SELECT json_group_array(number) FROM (
    SELECT number FROM events WHERE session = turn.session AND text != ''
        AND at {0}= turn.at AND (at != turn.at OR number {0} turn.number)
    ORDER BY at {1}, number {1} LIMIT :reach
))"""


class SearchScope(NamedTuple):
    project: int | None = None
    client: str | None = None
    start: int = -(1 << 62)
    end: int = 1 << 62
    without: str = "[]"
    """The numbers of the sessions to leave out, as a `json_list`."""


class IndexedTurn(NamedTuple):
    number: int
    session: int
    kind: str
    at: int
    text: str


class Neighbours(NamedTuple):
    """The numbers of the turns around a turn, nearest first."""

    before: list[int]
    after: list[int]


def extent(store: Store) -> tuple[int, int]:
    """Return how many turns there are, and the number of the last."""
    return store.execute(  # type: ignore[no-any-return]
        "SELECT (SELECT count(*) FROM event_words_docsize),"
        " (SELECT coalesce(max(id), 0) FROM event_words_docsize)"
    ).fetchone()


def holders(store: Store, expression: str, most: int) -> list[int]:
    """Return the numbers of the last turns that match an FTS5 expression, last first."""
    rest = "FROM event_words WHERE event_words MATCH ? ORDER BY rowid DESC LIMIT ?"
    return store.columns(["rowid"], rest, (expression, most))[0]


def holders_among(store: Store, expression: str, numbers: Collection[int]) -> list[int]:
    return store.column(
        "SELECT value FROM json_each(?) CROSS JOIN event_words ON event_words.rowid = value"
        " WHERE event_words MATCH ?",
        (json_list(numbers), expression),
    )


def matching(
    store: Store, expression: str, scope: SearchScope, most: int, typed: str = ""
) -> list[int]:
    """Return the last turns in a scope that match and, ignoring case, hold what was typed."""
    return store.column(
        "SELECT number FROM event_words CROSS JOIN events ON number = event_words.rowid"  # noqa: S608
        f" WHERE event_words MATCH :words AND {IN_SCOPE} AND {_holds(typed)}"
        " ORDER BY event_words.rowid DESC LIMIT :most",
        {**scope._asdict(), "words": expression, "most": most, "typed": folded(typed)},
    )


def containing(store: Store, typed: str, scope: SearchScope, most: int) -> list[int]:
    """Scan every turn for a text, since the index has no punctuation or parts of words."""
    return store.column(
        f"SELECT number FROM events WHERE text != '' AND {_SCAN_SCOPE} AND {_holds(typed)}"  # noqa: S608
        " ORDER BY number DESC LIMIT :most",
        {**scope._asdict(), "most": most, "typed": folded(typed)},
    )


def first_within(store: Store, numbers: Sequence[int], scope: SearchScope, most: int) -> list[int]:
    return store.column(
        "SELECT number FROM json_each(:numbers) CROSS JOIN events ON number = value"  # noqa: S608
        f" WHERE {IN_SCOPE} LIMIT :most",
        {**scope._asdict(), "numbers": json_list(numbers), "most": most},
    )


def all_within(store: Store, scope: SearchScope) -> list[int]:
    rest = f"FROM events WHERE text != '' AND {_SCAN_SCOPE}"
    return store.columns(["number"], rest, scope._asdict())[0]


def turns(store: Store, numbers: Collection[int]) -> list[IndexedTurn]:
    rows = store.execute(
        "SELECT number, session, kind, at, text FROM json_each(?) JOIN events ON number = value",
        (json_list(numbers),),
    )
    return [IndexedTurn(*row) for row in rows]


def neighbours(store: Store, numbers: Collection[int], reach: int) -> dict[int, Neighbours]:
    rows = store.execute(
        f"SELECT number, {_BESIDE.format('<', 'DESC')}, {_BESIDE.format('>', 'ASC')}"  # noqa: S608
        " FROM json_each(:numbers) JOIN events AS turn ON number = value",
        {"numbers": json_list(numbers), "reach": reach},
    )
    return {number: Neighbours(*map(orjson.loads, sides)) for number, *sides in rows}


def _holds(typed: str) -> str:
    fold = "lower" if typed.isascii() else "folded"  # SQLite's own is quick, but knows only ASCII
    return f"instr({fold}(events.text), :typed)" if typed else "1"


class Occurrence(NamedTuple):
    number: int
    session: int
    kind: str
    at: int
    source: str
    """The programs or the tool that printed the error. Empty if the person pasted it."""
    errors: str
    failure: str
    key: int


def with_error(
    store: Store, keys: Collection[str], scope: SearchScope, most: int, failure: str = ""
) -> list[Occurrence]:
    """Return each session's last event with one of these keys or this fingerprint, newest first."""
    named = {f"key{place}": key for place, key in enumerate(keys)}
    matches = " OR ".join(("failure = :failure", *(f"instr(errors, :{name})" for name in named)))
    # The first condition is that of the index, which SQLite uses only if it is repeated.
    chosen = f"SELECT number FROM events WHERE (errors != '' OR failure != '') AND ({matches})"  # noqa: S608
    rows = store.execute(
        "SELECT number, session, kind, max(at), iif(programs = '', tool, programs), errors,"  # noqa: S608
        f" failure, key FROM events WHERE number IN ({chosen}) AND {IN_SCOPE}"
        " GROUP BY session ORDER BY max(at) DESC LIMIT :most",
        {**scope._asdict(), **named, "failure": failure or None, "most": most},
    )
    return [Occurrence(*row) for row in rows]


def editors(store: Store, key: str, name: str, start: int, end: int) -> dict[int, bool]:
    """Map the sessions that edited a file to whether that is sure, or only its name matches."""
    rows = store.execute(
        """
        SELECT session, max(paths != '') FROM events WHERE number IN (
            SELECT number FROM events WHERE files != ''
                AND iif(paths = '', instr(:gap || files || :gap, :name), instr(paths, :key))
        ) AND outcome NOT IN ('failed', 'refused') AND at >= :start AND at < :end GROUP BY session
        """,
        {
            "key": key,
            "name": LIST_SEPARATOR + name + LIST_SEPARATOR,
            "gap": LIST_SEPARATOR,
            "start": start,
            "end": end,
        },
    )
    return {session: bool(is_sure) for session, is_sure in rows}
