"""What hooks have to record, such as what a session was told.

They cannot wait for the write lock, so they append to one local file. Every command that opens the
store takes it in. Doing that twice changes nothing.
"""

import os
from collections.abc import Collection, Iterable
from contextlib import nullcontext, suppress
from dataclasses import fields
from enum import EnumType
from pathlib import Path
from typing import Any

from amnesia.core import journal
from amnesia.core.belief import WORDING, Author, Claim, Evidence
from amnesia.core.period import now
from amnesia.core.timeline import DAY, digest
from amnesia.store import Store, distilled, served

_NOTES = "spool/notes"
_LISTED_FIELDS = ("text", "type", "status", "strength", "topic")

Entry = dict[str, Any]


def note_served(home: Path, session: str, beliefs: Iterable[int]) -> None:
    if session and (keys := list(beliefs)):
        journal.add(home, _NOTES, {"session": session, "at": now(), "served": keys})


def note_briefed(home: Path, session: str, agent: str) -> None:
    """Note when a subagent got the rules. It matters for minutes, so it is never stored."""
    if session and agent:
        journal.add(home, _NOTES, {"briefed": digest(session, agent), "at": now()})


def briefed_at(home: Path, session: str, agent: str) -> int:
    name = digest(session, agent)
    return max((e["at"] for e in _with(home, "briefed") if e["briefed"] == name), default=0)


def note_refusal(home: Path, session: str, belief: int) -> None:
    journal.add(home, _NOTES, {"session": session, "at": now(), "refused": belief})


def note_ended(home: Path, session: str) -> None:
    if session:
        journal.add(home, _NOTES, {"ended": digest(session), "at": now()})


def opposition(session: str, belief: int) -> str:
    """Name the fact that the person went against a belief in a session."""
    return f"opposed {session} {belief}"


def reminder(session: str, belief: int, agent: str = "") -> str:
    """Name the fact that an agent was told a belief because its subject came up."""
    return f"reminder {session} {agent} {belief}"


def shown_to(store: Store, session: str) -> dict[int, int]:
    """Return the beliefs that a session was given, each with the latest time that is known."""
    # The file first: it is deleted only after its entries are in the store.
    noted = [e for e in _with(store.home, "served") if e.get("session") == session]
    latest = {key: entry.get("at", 0) for entry in noted for key in entry["served"]}
    return served.to_session(store, session) | latest


def was_told(store: Store, name: str) -> bool:
    is_noted = any(entry["told"] == name for entry in _with(store.home, "told"))
    return is_noted or served.was_told(store, name)


def note_told(home: Path, names: Iterable[str]) -> None:
    for name in names:
        journal.add(home, _NOTES, {"told": name})


def tell_once(store: Store, name: str) -> bool:
    """Note that something is told, and return whether this caller is the first to do so.

    Of hooks that run side by side only one is, and on a full disk none.
    """
    if was_told(store, name):
        return False
    journal.add(store.home, _NOTES, own := {"told": name, "by": os.getpid()})
    return next((e for e in _with(store.home, "told") if e["told"] == name), None) == own


def note_offered(home: Path, session: str, names: Collection[str]) -> None:
    """Note what a session was given at its start. It counts as told once there is a prompt."""
    if names:
        journal.add(home, _NOTES, {"session": session, "at": now(), "offered": list(names)})


def accept_offers(store: Store, session: str) -> None:
    for entry in _with(store.home, "offered"):
        for name in entry["offered"] if entry.get("session") == session else ():
            tell_once(store, name)


def note_rule(home: Path, key: int, claim: Claim, folder: str) -> None:
    """Note a rule. `folder` stands for its project, which the store may not know yet."""
    entry = {
        "rule": key,
        "folder": None if claim.project is None else os.fsencode(folder).hex(),
        "claim": {f.name: getattr(claim, f.name) for f in fields(Claim) if f.name != "evidence"},
        "evidence": [list(item) for item in claim.evidence],
    }
    journal.add(home, _NOTES, entry)


def rules(home: Path) -> dict[int, tuple[Claim, str | None]]:
    """Return the noted rules by belief key, each with its folder, or None for everywhere."""
    return {entry["rule"]: _rule(entry) for entry in _with(home, "rule")}


def take_in(store: Store) -> None:
    """Move the notes into the store, and those that format 18 kept in a file for each session."""
    sizes = {}
    for file in journal.path(store.home, _NOTES).parent.glob("*.jsonl"):
        with suppress(FileNotFoundError):
            sizes[file] = file.stat().st_size
    entries = [e for file in sizes for e in journal.read(store.home, f"spool/{file.stem}")]
    offers = [entry for entry in entries if _is_open_offer(store, entry)]
    if offers and offers == entries:
        return
    with store.writing() if entries else nullcontext():
        # Rules first, since a session may have been served one.
        for entry in sorted(entries, key=lambda entry: "rule" not in entry):
            with suppress(KeyError, TypeError, ValueError):  # not written by this release
                _take(store, entry)
    for file, size in sizes.items():
        with suppress(OSError):
            if file.stat().st_size == size:
                file.unlink()
    for entry in (entry for entry in offers if entry not in _with(store.home, "offered")):
        journal.add(store.home, _NOTES, entry)


def _with(home: Path, key: str) -> list[Entry]:
    return [entry for entry in journal.read(home, _NOTES) if key in entry]


def _is_open_offer(store: Store, entry: Entry) -> bool:
    """Tell whether an entry is a recent offer to a session that has yet to get a prompt."""
    untold = [name for name in entry.get("offered", ()) if not was_told(store, name)]
    return bool(untold) and now() - entry["at"] < DAY


def _take(store: Store, entry: Entry) -> None:
    if "served" in entry:
        served.add(store, entry["session"], entry["served"], entry["at"])
    elif "refused" in entry:
        served.add_refusal(store, entry["session"], entry["refused"], entry["at"])
    elif "ended" in entry:
        distilled.note_ended(store, entry["ended"], entry["at"])
    elif "told" in entry:
        served.is_first_time(store, entry["told"])
    elif "rule" in entry:
        from amnesia.memory.intake import admit_noted

        admit_noted(store, entry["rule"], *_rule(entry))


def _rule(entry: Entry) -> tuple[Claim, str | None]:
    given = entry["claim"]
    if isinstance(given, list):  # an earlier release wrote it
        given = dict(zip(_LISTED_FIELDS, given, strict=True), author=WORDING)
    values: dict[str, Any] = {
        name: tuple(v) if isinstance(v, list) else v for name, v in given.items()
    }
    for field in fields(Claim):
        if isinstance(field.type, EnumType) and field.name in values:
            values[field.name] = field.type(values[field.name])
    values |= {"project": None, "evidence": tuple(Evidence(*item) for item in entry["evidence"])}
    values["author"] = Author(values["author"])
    claim = Claim(**values)
    return claim, entry["folder"] and os.fsdecode(bytes.fromhex(entry["folder"]))
