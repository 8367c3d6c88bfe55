"""What was said and run, as the learners read it."""

from collections.abc import Collection

from amnesia.core.belief import Evidence, Utterance
from amnesia.core.timeline import APPROVED_PLAN, LIST_SEPARATOR, PLAN, TYPED_KINDS
from amnesia.store.database import LISTED, Store, json_list
from amnesia.store.history import StoredSession, numbers
from amnesia.store.words import phrase

_AMONG = f"session IN {LISTED}"
FOR_EVER = 1 << 62
_OBJECTS = (
    "SELECT kind = 'interrupt' OR outcome = 'refused' FROM events AS earlier"
    " WHERE earlier.session = events.session AND earlier.at <= events.at"
    " AND earlier.key != events.key AND NOT subagent AND kind != 'usage'"
    " ORDER BY earlier.at DESC LIMIT 1"
)
_JUST_RUN = (
    "SELECT group_concat(nullif(programs, ''), ' ') FROM (SELECT programs FROM events AS earlier"
    " WHERE earlier.session = events.session AND earlier.at < events.at AND kind != 'usage'"
    " ORDER BY earlier.at DESC LIMIT 6)"
)


def utterances(
    store: Store,
    among: Collection[StoredSession],
    start: int = 0,
    end: int = FOR_EVER,
    *,
    commands: bool = False,
) -> list[Utterance]:
    """Return the person's prompts and feedback, oldest first. Automated sessions have none.

    `commands` adds their slash commands, with what was typed after them.
    """
    own = {session.number: session for session in among if not session.automated}
    rows = store.execute(
        f"SELECT session, key, at, text, coalesce(({_OBJECTS}), 0), coalesce(({_JUST_RUN}), '')"  # noqa: S608
        " FROM events WHERE (kind IN ('prompt', 'feedback') OR (kind = 'command' AND ?))"
        f" AND {_AMONG} AND at >= ? AND at < ? ORDER BY at, key",
        (commands, numbers(own.values()), start, end),
    )
    return [
        Utterance(own[number].id, own[number].client, own[number].project_key, *turn)
        for number, *turn in rows
    ]


def times(store: Store, session: StoredSession) -> list[int]:
    """Return the time of each of a session's prompts and pieces of feedback, in order."""
    query = "SELECT at FROM events WHERE session = ? AND kind IN ('prompt', 'feedback') ORDER BY at"
    return store.column(query, (session.number,))


def count_typed(store: Store) -> int:
    # The first condition is that of the index, which spares reading every tool call.
    return int(store.column("SELECT count(*) FROM events WHERE text != '' AND kind = 'prompt'")[0])


def programs_run(store: Store, session: StoredSession) -> frozenset[str]:
    """Return the programs of a session's shell calls, less the calls that were refused."""
    calls = store.column(
        "SELECT DISTINCT programs FROM events"
        " WHERE session = ? AND programs != '' AND outcome != 'refused'",
        (session.number,),
    )
    return frozenset(program for call in calls for program in call.split(LIST_SEPARATOR))


def all_stand(store: Store, cited: Collection[Evidence]) -> bool:
    """Tell whether all the cited sessions and quotes are still stored."""
    whole = {evidence.session for evidence in cited if not evidence.event}
    query = f"SELECT count(*) FROM sessions WHERE id IN {LISTED}"  # noqa: S608
    is_kept = not whole or store.column(query, (json_list(whole),)) == [len(whole)]
    return is_kept and all(stands(store, evidence) for evidence in cited if evidence.event)


def stands(store: Store, evidence: Evidence) -> bool:
    """Tell whether a cited quote, or a session that is cited as a whole, is still stored."""
    if evidence.event:
        query = "SELECT 1 FROM events WHERE key = ? AND instr(text, ?)"
        return bool(store.column(query, (evidence.event, evidence.quote)))
    return bool(store.column("SELECT 1 FROM sessions WHERE id = ?", (evidence.session,)))


def typed_among(store: Store, cited: Collection[Evidence]) -> dict[int, str]:
    """Return, by key, the text of each cited turn that the person typed."""
    query = f"SELECT key, text FROM events WHERE key IN {LISTED} AND kind IN {LISTED}"  # noqa: S608
    return dict(store.execute(query, (json_list([e.event for e in cited]), json_list(TYPED_KINDS))))


def plans(store: Store) -> list[Evidence]:
    """Return every stored plan, quoted whole."""
    rows = store.execute(
        "SELECT id, key, at, text FROM events JOIN sessions ON sessions.number = session"
        " WHERE text != '' AND tool IN (?, ?)",
        (PLAN, APPROVED_PLAN),
    )
    return list(map(Evidence._make, rows))


def typed_with(store: Store, groups: Collection[Collection[str]]) -> list[Evidence]:
    """Return each turn, quoted whole, in which the person typed all the words of any group."""
    if not groups:
        return []
    rows = store.execute(
        "SELECT id, key, at, events.text FROM event_words"
        " JOIN events ON events.number = event_words.rowid"
        " JOIN sessions ON sessions.number = session"
        " WHERE event_words MATCH ? AND kind IN ('prompt', 'feedback', 'command')",
        (" OR ".join(f"({' AND '.join(map(phrase, words))})" for words in groups),),
    )
    return list(map(Evidence._make, rows))
