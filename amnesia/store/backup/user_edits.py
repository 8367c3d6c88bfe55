"""`lifeline.json`: a small, always current copy of the person's own changes and imports.

Unlike sessions and learned beliefs, these cannot be rebuilt from the transcripts.
"""

from pathlib import Path
from typing import Any

import orjson

from amnesia.core.belief import CONSOLIDATION, LATER_WORD, MEASUREMENT, MODEL, OFFLINE
from amnesia.core.files import atomic_write, remove_drafts
from amnesia.store.backup import copies
from amnesia.store.database import Store

Rows = list[dict[str, Any]]

LEARNERS = (*OFFLINE, MEASUREMENT, MODEL, CONSOLIDATION, LATER_WORD)
"""The authors whose beliefs are learned again from the sessions."""

_IS_RELEARNED = " OR ".join(f"author LIKE '{name}%'" for name in LEARNERS)
_CHANGES = f"FROM changes WHERE belief IN (SELECT belief FROM changes WHERE NOT ({_IS_RELEARNED}))"
_OWN_ACTS = {
    "changes": f"SELECT * {_CHANGES}",
    "checkpoints": "SELECT * FROM checkpoints",
    "pins": "SELECT id, client FROM sessions WHERE pinned",
    # Events' tombstones are left out: they are many, and follow from their session's.
    "tombstones": "SELECT * FROM tombstones WHERE kind != 'event'",
}
_CONTEXT = {
    "evidence": f"SELECT * FROM evidence WHERE change IN (SELECT key {_CHANGES})",
    "imported": "SELECT * FROM imported",
    "embeddings": "SELECT value FROM meta WHERE name = 'embeddings'",
    "aliases": "SELECT * FROM aliases",
    "meta": "SELECT * FROM meta WHERE name LIKE '%consent%'",
    "ledger": "SELECT * FROM ledger WHERE at > (SELECT max(at) FROM ledger) - 86400000",
}


def path(home: Path) -> Path:
    return copies.folder(home) / "lifeline.json"  # the name that released versions wrote


def save(store: Store) -> None:
    if _content_if_changed(store):
        with copies.locked(store.home, "lifeline"):
            # Read again under the lock, or a slow writer could put back what was just forgotten.
            if content := _content_if_changed(store):
                remove_drafts(path(store.home))
                with atomic_write(path(store.home)) as file:
                    file.write(content)


def load(home: Path) -> dict[str, Rows] | None:
    """Read the saved rows by table. Return None if the file is missing or damaged."""
    try:
        found: dict[str, Rows] = orjson.loads(path(home).read_bytes())
    except (FileNotFoundError, orjson.JSONDecodeError):
        return None
    return found if isinstance(found, dict) and found.keys() >= _OWN_ACTS.keys() else None


def _content_if_changed(store: Store) -> bytes | None:
    """Return what the file should hold. None if it does, or there is nothing to protect yet."""
    file = path(store.home)
    with store.snapshot():
        tables = {name: store.rows(query) for name, query in _OWN_ACTS.items()}
        if not (any(tables.values()) or file.exists() or copies.listed(store.home)):
            return None
        tables |= {name: store.rows(query) for name, query in _CONTEXT.items()}
    content = orjson.dumps(tables)
    return None if file.exists() and file.read_bytes() == content else content
