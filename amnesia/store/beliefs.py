"""The current state of beliefs. A belief's `project` is read as it is after any merges."""

from collections.abc import Collection, Sequence

import orjson

from amnesia.core.belief import (
    FILE,
    SESSIONS_FOR_THE_BRIEF,
    SITUATIONAL,
    TEAM,
    Belief,
    Origin,
    Status,
    Type,
)
from amnesia.core.errors import UsageError
from amnesia.core.language import sentence_key
from amnesia.core.timeline import digest, hexadecimal
from amnesia.store.columns import from_row, to_row
from amnesia.store.database import LISTED, Store, json_list
from amnesia.store.words import phrase, spaced

_SAME = "(topic = ?1 AND topic != '' OR wording = ?2)"
_CURRENT = "status IN ('active', 'suggested')"
_SELECT = "SELECT beliefs.*, project FROM beliefs LEFT JOIN aliases ON aliases.key = alias"
ALL_PROJECTS = -1
"""In place of a project's key, to look among the beliefs of every project."""
_OF_PROJECT = f"alias IN (SELECT key FROM aliases WHERE ?1 IN (project, {ALL_PROJECTS}))"  # noqa: S608
_SET_ASIDE = """
    FROM changes JOIN beliefs winner ON winner.key = other
    JOIN aliases ON aliases.key = winner.alias
    WHERE action = 'set aside' AND winner.status = 'active' AND act NOT IN (
        SELECT other FROM changes undo WHERE undo.belief = changes.belief AND action = 'undo'
    )
"""
IN_SCOPE = (
    f"({_OF_PROJECT} OR alias IS NULL"
    f" AND beliefs.key NOT IN (SELECT belief {_SET_ASIDE} AND project = ?1))"
)
"""A condition for the beliefs that hold in the project which is the query's first parameter."""
_SERVED = f"status = 'active' AND {IN_SCOPE}"
_SITUATIONAL = f"type IN {tuple(sorted(map(str, SITUATIONAL)))}"
OWN = f"{_CURRENT} AND {_OF_PROJECT}"
"""A condition for a project's own active and suggested beliefs."""


def save(store: Store, belief: Belief, related_words: str) -> None:
    wording = digest(sentence_key(belief.text))
    store.insert("beliefs", to_row(belief) | {"wording": wording}, "REPLACE")
    store.execute("DELETE FROM belief_words WHERE rowid = ?", (belief.key,))
    if belief.status is Status.ACTIVE:
        store.execute(
            "INSERT INTO belief_words (rowid, own, related) VALUES (?, ?, ?)",
            (belief.key, spaced(" ".join((belief.text, *belief.tags))), spaced(related_words)),
        )


def get(store: Store, key: int | None) -> Belief | None:
    return next(iter(_where(store, "beliefs.key = ?", [key])), None)


def latest_wording(store: Store, key: int | None) -> Belief | None:
    """Follow a belief through its corrections to the last, and back from one that was undone."""
    belief, seen = get(store, key), {None, key}
    while belief and belief.status is Status.RETRACTED:
        key = belief.replaced_by if belief.overruled else belief.replaces
        if key in seen:
            break
        seen.add(key)
        belief = get(store, key) or belief
    return belief


def matching_id(store: Store, part: str) -> list[Belief]:
    """Return the beliefs whose id starts with `part` or, failing that, contains it."""
    part = part.strip().lower()
    holding = [key for key in keys_with(store) if part in hexadecimal(key)]
    starting = [key for key in holding if hexadecimal(key).startswith(part)]
    return with_keys(store, starting or holding) if part else []


def find(store: Store, part: str) -> Belief:
    match matching_id(store, part):
        case []:
            raise UsageError(f"No belief has the id {part!r}. `amnesia beliefs` lists them.")
        case [belief]:
            return belief
        case many:
            raise UsageError(f"{part!r} matches {len(many)} beliefs. Give more of the id.")


def is_in_scope(belief: Belief, project: int | None) -> bool:
    return project == ALL_PROJECTS or belief.project in {None, project}


def with_keys(store: Store, keys: Collection[int]) -> list[Belief]:
    return _where(store, f"beliefs.key IN {LISTED}", [json_list(keys)])


def with_status(
    store: Store, statuses: Collection[Status] = tuple(Status), origin: Origin | None = None
) -> list[Belief]:
    condition = f"status IN {LISTED} AND origin = coalesce(?, origin)"
    return _where(store, condition, [json_list(statuses), origin])


def keys_with(store: Store, statuses: Collection[Status] = tuple(Status)) -> set[int]:
    return set(
        *store.columns(["key"], f"FROM beliefs WHERE status IN {LISTED}", [json_list(statuses)])
    )


def count_waiting(store: Store) -> int:
    """Count the suggestions, and the served beliefs that a model would retire."""
    condition = "status = 'suggested' OR status = 'active' AND reason != ''"
    return int(store.column(f"SELECT count(*) FROM beliefs WHERE {condition}")[0])  # noqa: S608


def learned(store: Store) -> list[Belief]:
    """Return the active and suggested beliefs that are guesses or cite something, less counts."""
    citing = "beliefs.key IN (SELECT belief FROM evidence JOIN changes ON changes.key = change)"
    condition = f"{_CURRENT} AND origin != 'measured' AND (origin = 'inferred' OR {citing})"
    return _where(store, condition, [])


def top_ranked(
    store: Store, project: int | None, most: int, types: Collection[Type]
) -> list[Belief]:
    """Return roughly the best beliefs of these types that are served in a project, rules first."""
    rank = (
        f"{_SITUATIONAL}, origin != 'corrected', origin != 'stated', origin != 'measured',"
        f" author LIKE '{FILE}%', fresh_at DESC"
    )
    condition = f"{_SERVED} AND type IN {LISTED} ORDER BY {rank} LIMIT ?"
    return _where(store, condition, [project, json_list(types), most])


def served_in(
    store: Store, project: int | None, among: Collection[int] | None = None
) -> list[Belief]:
    """Return the beliefs that are served in a project, or only those with these keys."""
    if among is None:
        return _where(store, _SERVED, [project])
    return _where(store, f"{_SERVED} AND beliefs.key IN {LISTED}", [project, json_list(among)])


def likeliest_served(store: Store, project: int | None, most: int) -> tuple[list[Belief], int]:
    """Return the rules and facts that may rank highest in a brief, and how many there are in all.

    Those are the firmest and the newest, since a guess fades with its age.
    """
    firmest = (
        "stale != '', origin = 'measured', origin != 'corrected', triggers LIKE 'within:%',"
        f" author LIKE '{FILE}%' AND NOT (sessions OR affirmed), origin != 'stated',"
        " confidence * confidence * max(sessions, 1) DESC, fresh_at DESC"
    )
    chosen = f"FROM beliefs WHERE {_SERVED} AND NOT {_SITUATIONAL}"
    (total,) = store.column(f"SELECT count(*) {chosen}", [project])
    keys = store.column(f"SELECT key {chosen} ORDER BY {firmest} LIMIT ?2", [project, most])
    if total > most:
        newest = "ORDER BY max(created_at, fresh_at) DESC LIMIT ?2"
        keys += store.column(f"SELECT key {chosen} {newest}", [project, most // 3])
    return with_keys(store, keys), total


def best_backed_situational(store: Store, project: int | None, most: int) -> list[Belief]:
    """Return the decisions and pitfalls that the person, their team or several sessions back."""
    backed = (
        f"origin != 'inferred' OR sessions >= {SESSIONS_FOR_THE_BRIEF} OR author LIKE '{TEAM}%'"
    )
    firmest = (
        f"stale != '', origin != 'corrected', author LIKE '{FILE}%', origin != 'stated',"
        " sessions DESC, fresh_at DESC"
    )
    condition = f"{_SERVED} AND type IN ('decision', 'pitfall') AND ({backed})"
    return _where(store, f"{condition} ORDER BY {firmest} LIMIT ?2", [project, most])


def situational_tags(store: Store, project: int | None) -> dict[int, str]:
    """Map each served decision, pitfall and event to its tags. A lone agent's account gets none."""
    names = ["key", "iif(is_account AND sessions <= 1, '', tags)"]
    found = store.columns(names, f"FROM beliefs WHERE {_SERVED} AND {_SITUATIONAL}", [project])
    return dict(zip(*found, strict=True))


def tool_patterns(store: Store) -> list[tuple[int, str, str]]:
    """Return the key, triggers and guards of each served belief that has either."""
    return store.execute(
        "SELECT key, triggers, guards FROM beliefs WHERE status = 'active'"
        " AND origin != 'measured' AND (triggers != '' OR guards != '')"
    ).fetchall()


def current_in(store: Store, scopes: Collection[int | None] | None) -> list[Belief]:
    """Return the active and suggested beliefs that hold in these projects, or with None in any."""
    if scopes is None:
        return _where(store, _CURRENT, [])
    holds = f"alias IS NULL OR coalesce(project, alias) IN {LISTED}"
    return _where(store, f"{_CURRENT} AND ({holds})", [json_list(scopes)])


def fingerprint(store: Store) -> str:
    """Return a text that changes when any belief does, or is erased or goes stale."""
    state = store.execute(
        "SELECT (SELECT count(*) FROM changes), (SELECT max(clock) FROM changes),"
        " total(key % 1000003), total(wording % 1000003), total(confidence),"
        " total(length(stale) * (key % 1009)), total(length(status)) FROM beliefs"
    )
    return str(state.fetchone())


def of_project(store: Store, project: int) -> list[Belief]:
    """Return a project's own active and suggested beliefs, without those for everywhere."""
    return _where(store, OWN, [project])


def stale_in(store: Store, project: int) -> list[Belief]:
    return _where(store, f"stale != '' AND {OWN}", [project])


def linked(store: Store) -> list[Belief]:
    """Return the projects' active and suggested beliefs that are, or once were, linked to code."""
    anchored = "beliefs.key IN (SELECT belief FROM anchors WHERE link != '')"
    return _where(store, f"{anchored} AND {OWN}", [ALL_PROJECTS])


def projects_with_any(store: Store) -> set[int]:
    """Return the projects that have an active or suggested belief."""
    return set(
        store.column(
            "SELECT DISTINCT coalesce(project, alias) FROM beliefs"  # noqa: S608
            f" LEFT JOIN aliases ON aliases.key = alias WHERE alias AND {_CURRENT}"
        )
    )


def drawn_from(store: Store, sessions: Collection[str], projects: Collection[int]) -> list[int]:
    """Return the keys of these projects' beliefs, and of those that only these sessions support.

    One that the person has saved or confirmed does not rest on its sessions.
    """
    return store.column(
        f"""
        SELECT beliefs.key FROM beliefs JOIN aliases ON aliases.key = alias
        WHERE project IN {LISTED}
        UNION SELECT belief FROM changes LEFT JOIN evidence ON change = key GROUP BY belief
        HAVING min(iif(session != '', session IN {LISTED}, NULL))
            AND NOT max(author = 'person' AND action IN ('claim', 'confirm'))
        """,  # noqa: S608
        (json_list(projects), json_list(sessions)),
    )


def replaced_by(store: Store, key: int) -> list[Belief]:
    return _where(store, "replaced_by = ?", [key])


def triggered_by(store: Store, triggers: Collection[str], project: int | None) -> list[Belief]:
    """Return the beliefs served in a project that have one of these triggers."""
    found = _where(store, f"status = 'active' AND triggers != '' AND {IN_SCOPE}", [project])
    return [belief for belief in found if not set(triggers).isdisjoint(belief.triggers)]


def overruled(store: Store) -> list[Belief]:
    return _where(store, "overruled", [])


def same_as(store: Store, topic: str, text: str) -> list[Belief]:
    """Return the beliefs, in any project, on this topic or in these very words."""
    return _where(store, _SAME, [topic, digest(sentence_key(text))])


def same_in_scope(store: Store, topic: str, text: str, project: int | None) -> list[Belief]:
    """Return those of `same_as` that hold in this project or in all."""
    holds = f"{_SAME} AND coalesce(project, alias, ?3) IS ?3"
    return _where(store, holds, [topic, digest(sentence_key(text)), project])


def served_lengths(store: Store, project: int | None) -> dict[int, int]:
    """Map the key of each belief that is served in a project to the length of its words."""
    found = store.columns(
        ["key", "length(text || tags)"], f"FROM beliefs WHERE {_SERVED}", [project]
    )
    return dict(zip(*found, strict=True))


def with_phrases(store: Store, phrases: Collection[str], column: str) -> list[list[int]]:
    """Return, for each phrase, the keys of the active beliefs in any project that hold it.

    `column` is `own` for their text and tags, or `related` for their quotes and subject.
    """
    found = store.column(
        "SELECT (SELECT json_group_array(rowid) FROM belief_words WHERE belief_words MATCH value)"
        " FROM json_each(?)",
        [json_list([f"{column}: {phrase(each)}" for each in phrases])],
    )
    return list(map(orjson.loads, found))


def tags_of(store: Store, keys: Collection[int]) -> dict[int, list[str]]:
    """Return the tags of those of these beliefs that have any."""
    query = f"SELECT key, tags FROM beliefs WHERE key IN {LISTED} AND tags != ''"  # noqa: S608
    return {key: tags.split() for key, tags in store.execute(query, [json_list(keys)])}


def _where(store: Store, condition: str, parameters: Sequence[object]) -> list[Belief]:
    rows = store.rows(f"{_SELECT} WHERE {condition}", parameters)
    found = (from_row(Belief, row, project=row["project"] or row["alias"]) for row in rows)
    return sorted(found, key=lambda belief: (belief.created_at, belief.key))
