"""How many of the person's latest prompts hold a word.

The counts come from the search index as they are needed, so a forgotten prompt leaves none behind.
"""

from collections.abc import Collection

from amnesia.store.database import Store, json_list
from amnesia.store.words import phrase

_MAX_PROMPTS = 500
_MIN_OF_PROJECT = 100
_MAX_SESSIONS = 200
# `text != ''` is the condition of an index, which spares reading every tool call.
_LATEST = """
    SELECT events.number FROM (
        SELECT number FROM sessions WHERE launcher = '' AND {}
        ORDER BY ended_at DESC LIMIT :sessions
    ) AS latest CROSS JOIN events ON session = latest.number
    WHERE text != '' AND kind = 'prompt' LIMIT :prompts
"""
_OF_PROJECT = "alias IN (SELECT key FROM aliases WHERE project = :project)"


def latest_prompts(store: Store, project: int | None) -> list[int]:
    """Return the numbers of a project's latest prompts, and others' too if it has few."""
    given = {"project": project, "sessions": _MAX_SESSIONS, "prompts": _MAX_PROMPTS}
    found = store.column(_LATEST.format(_OF_PROJECT), given)
    if len(found) < _MIN_OF_PROJECT:
        found += store.column(_LATEST.format("1"), given)
    return list(dict.fromkeys(found))[:_MAX_PROMPTS]


def among(store: Store, prompts: Collection[int], terms: Collection[str]) -> dict[str, int]:
    """Count, for each term, the prompts that hold it, but only one of each session.

    A subject that filled one afternoon is still rare, and is just what a decision is about.
    """
    if not prompts:
        return dict.fromkeys(terms, 0)
    counts = store.column(
        """
        SELECT (
            SELECT count(DISTINCT (SELECT session FROM events WHERE number = event_words.rowid))
            FROM event_words WHERE event_words MATCH term.value
                AND rowid BETWEEN ?2 AND ?3 AND +rowid IN (SELECT value FROM json_each(?4))
        ) FROM json_each(?1) AS term
        """,
        (json_list(list(map(phrase, terms))), min(prompts), max(prompts), json_list(prompts)),
    )
    return dict(zip(terms, counts, strict=True))
