"""Finding events by the hashes of what they did not keep: errors, and edited files' paths."""

from collections.abc import Collection
from typing import NamedTuple

from amnesia.core.timeline import LIST_SEPARATOR
from amnesia.store.database import Store
from amnesia.store.search import IN_SCOPE, SearchScope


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
