"""The cheap first look for stuck episodes, which spares reading most sessions whole."""

from collections import defaultdict
from collections.abc import Collection

from amnesia.store.database import LISTED, Store
from amnesia.store.history import StoredSession, numbers


def asks(store: Store, among: Collection[StoredSession]) -> dict[str, list[tuple[int, str]]]:
    """Map each session's id to the time and text of its prompts and feedback, in order."""
    ids = {session.number: session.id for session in among}
    found = defaultdict(list)
    for number, at, text in store.execute(
        f"SELECT session, at, text FROM events WHERE session IN {LISTED}"  # noqa: S608
        " AND kind IN ('prompt', 'feedback') AND text != '' AND NOT subagent ORDER BY at, number",
        (numbers(among),),
    ):
        found[ids[number]].append((at, text))
    return found


def with_recurring_failure(store: Store, among: Collection[StoredSession]) -> set[str]:
    """Return the ids of sessions whose shell calls failed the same way three times or more."""
    found = set(
        store.column(
            f"SELECT session FROM events WHERE session IN {LISTED}"  # noqa: S608
            " AND failure != '' AND programs != '' AND NOT subagent"
            " GROUP BY session, failure HAVING count(*) >= 3",
            (numbers(among),),
        )
    )
    return {session.id for session in among if session.number in found}
