"""The log of changes to beliefs, with their evidence."""

from collections import defaultdict
from collections.abc import Collection

from amnesia.core.belief import (
    AGENT,
    CONSOLIDATION,
    IMPORTED,
    LATER_WORD,
    MEASUREMENT,
    PERSON,
    Action,
    Change,
    Claim,
    Evidence,
)
from amnesia.store.columns import from_row, to_row
from amnesia.store.database import LISTED, Row, Store, json_list

_OPTIONAL = ("links", "triggers", "reason")
_DELIBERATE = f"author = '{PERSON}' OR author LIKE '{AGENT}%'"
_CONSOLIDATED = f"author LIKE '{CONSOLIDATION}%'"
_UNASKED = f"{_CONSOLIDATED} OR author = '{LATER_WORD}'"
_UNDONE = "SELECT other FROM changes undo WHERE undo.belief = changes.belief AND action = 'undo'"


def next_clock(store: Store) -> int:
    (clock,) = store.column("SELECT coalesce(max(clock), 0) + 1 FROM changes")
    return int(clock)


def append(store: Store, change: Change) -> None:
    row = to_row(change, without=("claim",))
    if change.claim:
        row |= to_row(change.claim, without=("author", "evidence"))
        for evidence in change.claim.evidence:
            store.insert("evidence", to_row(evidence) | {"change": change.key})
    store.insert("changes", row | {name: row.get(name) or None for name in _OPTIONAL})


def history(store: Store, belief: int) -> list[Change]:
    """Return a belief's changes, in the order that every machine agrees on."""
    evidence = defaultdict(list)
    cited = "SELECT evidence.* FROM changes JOIN evidence ON change = key WHERE belief = ?"
    for row in store.rows(cited, (belief,)):
        evidence[row["change"]].append(from_row(Evidence, row))
    rows = store.rows("SELECT * FROM changes WHERE belief = ? ORDER BY clock, key", (belief,))
    return [_change(row, tuple(evidence[row["key"]])) for row in rows]


def evidence_for(store: Store, beliefs: Collection[int]) -> dict[int, list[Evidence]]:
    """Return each belief's evidence, oldest first, without undone claims or unverified quotes."""
    found = defaultdict(list)
    for row in store.rows(
        "SELECT DISTINCT belief, session, event, evidence.at, quote"  # noqa: S608
        " FROM changes JOIN evidence ON change = key"
        f" WHERE belief IN {LISTED} AND act NOT IN ({_UNDONE})"
        " AND session != '' ORDER BY evidence.at, session",
        (json_list(beliefs),),
    ):
        found[row["belief"]].append(from_row(Evidence, row))
    return found


def quoted_by(store: Store, authors: Collection[str]) -> set[tuple[int, str]]:
    """Return the turn and words of every quote that these authors gave as evidence."""
    query = (
        f"SELECT event, quote FROM changes JOIN evidence ON change = key WHERE author IN {LISTED}"  # noqa: S608
    )
    return set(store.execute(query, (json_list(authors),)))


def last_act(store: Store, belief: int | None) -> tuple[int, str, list[int]] | None:
    """Return the key, author and beliefs of the newest act that can be undone.

    That is one by the person or an agent or, where a belief is named, a consolidation or reversal.
    """
    found = store.execute(
        f"SELECT act, author FROM changes WHERE ({_DELIBERATE}"  # noqa: S608
        f" OR ?1 AND ({_UNASKED}))"
        f" AND action != 'undo' AND belief = coalesce(?1, belief) AND act NOT IN ({_UNDONE})"
        " ORDER BY clock DESC, key DESC LIMIT 1",
        (belief,),
    ).fetchone()
    if found is None:
        return None
    touched = store.column("SELECT belief FROM changes WHERE act = ? ORDER BY clock", found[:1])
    return found[0], found[1], list(dict.fromkeys(touched))


def last_acts(store: Store, beliefs: Collection[int]) -> dict[int, int]:
    """Return the key of each belief's `last_act`, where it has one."""
    query = (
        f"SELECT belief, act FROM changes WHERE ({_DELIBERATE} OR {_UNASKED})"  # noqa: S608
        f" AND action != 'undo' AND belief IN {LISTED}"
        f" AND act NOT IN ({_UNDONE}) ORDER BY clock, key"
    )
    return dict(store.execute(query, (json_list(beliefs),)))


def with_consolidation_undone(store: Store) -> set[int]:
    """Return the beliefs that the person restored after a model had merged or retired them."""
    undone = f"{_UNDONE} AND ({_DELIBERATE})"
    query = f"SELECT belief FROM changes WHERE {_CONSOLIDATED} AND act IN ({undone})"  # noqa: S608
    return set(store.column(query))


def was_said_after_retiring(store: Store, belief: int) -> bool:
    """Tell whether a belief in service came back after a consolidation had retired it."""
    query = (
        f"SELECT 1 FROM changes WHERE belief = ? AND {_CONSOLIDATED}"  # noqa: S608
        f" AND action = 'supersede' AND other IS NULL AND act NOT IN ({_UNDONE})"
    )
    return bool(store.column(query, (belief,)))


def reversals_by(store: Store, winner: int) -> list[tuple[int, int]]:
    """Return each belief that one has reversed or set aside, with the act that did so."""
    return store.execute(
        "SELECT belief, act FROM changes WHERE other = ?1 AND action = 'set aside'"  # noqa: S608
        f" AND act NOT IN ({_UNDONE}) UNION SELECT belief, act"
        " FROM beliefs JOIN changes ON belief = beliefs.key WHERE replaced_by = ?1 AND other = ?1"
        f" AND action = 'reverse' AND act NOT IN ({_UNDONE})",
        (winner,),
    ).fetchall()


def by_authors(store: Store, prefix: str) -> list[Change]:
    """Return the changes that these authors made and nobody undid, without their evidence."""
    query = f"SELECT * FROM changes WHERE author LIKE ? AND act NOT IN ({_UNDONE}) ORDER BY clock"  # noqa: S608
    return [_change(row, ()) for row in store.rows(query, (f"{prefix}%",))]


def with_imports(store: Store, kinds: Collection[str] = IMPORTED) -> list[int]:
    """Return the beliefs that a file or a commit ever claimed."""
    sources = " OR ".join("author LIKE ?" for _ in kinds)
    query = f"SELECT DISTINCT belief FROM changes WHERE {sources}"  # noqa: S608
    return store.column(query, [f"{source}%" for source in kinds])


def drop_counts(store: Store, belief: int) -> None:
    """Delete a belief's measured changes. Every pass counts afresh, so they are not history."""
    chosen = f"FROM changes WHERE belief = ? AND author = '{MEASUREMENT}'"
    store.execute(f"DELETE FROM evidence WHERE change IN (SELECT key {chosen})", (belief,))  # noqa: S608
    store.execute(f"DELETE {chosen}", (belief,))


def drop_unproven(store: Store, belief: int) -> None:
    changes = "SELECT key FROM changes WHERE belief = ?"
    store.execute(f"DELETE FROM evidence WHERE session = '' AND change IN ({changes})", (belief,))  # noqa: S608


def misdated(store: Store) -> list[tuple[int, int, int]]:
    """List the belief, turn and true time of each quote whose turn has since been given a time."""
    return store.execute(
        "SELECT DISTINCT belief, event, events.at FROM evidence"
        " CROSS JOIN events ON events.key = event AND events.at < evidence.at"
        " CROSS JOIN sessions ON sessions.number = events.session AND untimed"
        " CROSS JOIN changes ON changes.key = change"
    ).fetchall()


def date_quotes(store: Store, event: int, at: int) -> None:
    store.execute("UPDATE evidence SET at = ? WHERE event = ?", (at, event))


def _change(row: Row, evidence: tuple[Evidence, ...]) -> Change:
    claim = from_row(Claim, row, evidence=evidence) if row["action"] == Action.CLAIM else None
    return from_row(Change, row, claim=claim)


def person_acted_since(store: Store, belief: int) -> bool:
    """Tell whether the person has changed any belief since this one last changed."""
    query = (
        "SELECT 1 FROM changes WHERE author = ?"
        " AND clock > (SELECT max(clock) FROM changes WHERE belief = ?) LIMIT 1"
    )
    return bool(store.column(query, (PERSON, belief)))
