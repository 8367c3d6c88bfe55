"""Reading Amnesia's own Markdown export back as the beliefs that it lists."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

from amnesia.adapters import CLIENTS
from amnesia.core import language, phrases, user_files
from amnesia.core.belief import (
    CURRENT,
    EXPORT,
    INFERRED_CAP,
    Author,
    Belief,
    Claim,
    Evidence,
    Origin,
    Status,
    Type,
)
from amnesia.core.errors import UneditableError, naming
from amnesia.core.period import Zone, now
from amnesia.core.strip.plain import printable
from amnesia.core.strip.stripper import Stripper
from amnesia.memory import state, triggers
from amnesia.memory.commands import clean_tags
from amnesia.memory.instruction_files import importing, sources
from amnesia.memory.instruction_files.exporting import ABOUT, EVERYWHERE, unescaped
from amnesia.memory.instruction_files.importing import Imported
from amnesia.memory.intake import derived_key, is_forgotten
from amnesia.memory.scope import project_for
from amnesia.memory.write_log import Act, unique_key
from amnesia.store import Store, beliefs, log, projects, tombstones

_MAX_BYTES = 16 << 20
_LINE = re.compile(r"(##|###|[-*+]|\s+[-*+])\s+(.*)")
_DETAILS = re.compile(rf"`([0-9a-f]{{8}})` · ({'|'.join(Origin)}) ([01]\.\d\d)(?: · (.*))?")
_QUOTE = re.compile(r'(\d{4}-\d\d-\d\d), ([a-z-]+:[\w.:@+-]{1,200}?)(?:: "(.*)")?')
_TYPES = {f"{kind}s": kind for kind in Type}


@dataclass(slots=True)
class _Entry:
    line: int
    project: str
    type: Type
    text: str
    id: str = ""
    origin: Origin = Origin.STATED
    confidence: float = 1
    is_the_teams: bool = False
    details: list[str] = field(default_factory=list)
    quotes: list[tuple[str, str, str]] = field(default_factory=list)
    """The day, session and words of each quote."""


def is_export(path: Path) -> bool:
    with path.open("rb") as file:
        return sources.is_export(file.read(200).decode("utf-8-sig", "replace"))


def read_export(store: Store, path: Path, folder: str) -> Imported:
    """Add the beliefs of an export that the store lacks, each in its own scope."""
    with naming(path):
        if path.stat().st_size > _MAX_BYTES:
            raise UneditableError(f"is over {phrases.size(_MAX_BYTES)}. Export to .jsonl instead.")
        entries = list(_entries(printable(user_files.decoded(path.read_bytes()))))
    done = Imported(sources={path.name: len(entries)})
    with store.writing():
        if here := project_for(store, folder):
            done.retired = importing.retire_file(store, here, folder, path)
        scopes = {p.name: p.key for p in projects.by_key(store, here).values()} | {EVERYWHERE: None}
        for entry in entries:
            if entry.project in scopes:
                _take(store, entry, scopes[entry.project], f"{path.name}:{entry.line}", done)
    for name in sorted({entry.project for entry in entries} - scopes.keys()):
        left = phrases.counted(sum(entry.project == name for entry in entries), "belief")
        reason = f"Left out {left} of {name}, a project not known here. Import it in that folder."
        done.problems.append({"file": str(path), "reason": reason})
    return done


def _entries(markdown: str) -> Iterator[_Entry]:
    """Yield each belief. The lines under it are filled in after it is yielded."""
    project, kind, entry = EVERYWHERE, Type.FACT, None
    for number, line in enumerate(markdown.split("\n"), 1):
        if not (found := _LINE.fullmatch(line.rstrip())):
            continue
        mark, text = found[1], unescaped(found[2])
        if mark == "##":
            project = text
        elif mark == "###":
            kind = _TYPES.get(text.lower(), Type.FACT)
        elif len(mark) == 1:
            yield (entry := _Entry(number, project, kind, text))
        elif entry and (about := _DETAILS.fullmatch(text)):
            entry.id, entry.origin, entry.confidence = about[1], Origin(about[2]), float(about[3])
            entry.details = about[4].split(" · ") if about[4] else []
        elif entry and Author(text.partition(", ")[2]).is_team:
            entry.is_the_teams = entry.origin is Origin.STATED
        elif entry and (quote := _QUOTE.fullmatch(text)):
            entry.quotes.append((quote[1], quote[2], quote[3] or ""))


def _take(store: Store, entry: _Entry, project: int | None, place: str, done: Imported) -> None:
    stripper = Stripper(keep_relative_paths=store.settings.keep_relative_paths)
    claim = _claim(store, entry, project, stripper)
    by_id = [b for b in beliefs.matching_id(store, entry.id) if b.short_id == entry.id]
    same = [b for b in beliefs.same_as(store, "", claim.text) if b.project == project]
    known = any(b.status in CURRENT for b in same) or any(
        _ever_said(store, b, claim) for b in by_id
    )
    is_overruled = any(b.overruled for b in by_id or same)
    if not claim.text or is_forgotten(store, claim) or is_overruled:
        done.held_back.append(place)
    elif known:
        done.unchanged += 1
    elif entry.is_the_teams:
        reason = f"Left out the team rule at {place}. `amnesia import` in its clone follows it."
        done.problems.append({"file": place, "reason": reason})
    elif by_id:  # the line was edited by hand
        edited = replace(claim, origin=Origin.STATED, status=Status.ACTIVE, evidence=())
        Act(store, EXPORT).claim(by_id[0].key, edited)
        done.updated += 1
    else:
        act = Act(store, EXPORT)
        added = act.claim(_key(store, entry.id, claim), claim)
        given = (d.removeprefix(ABOUT) for d in entry.details if d.startswith(ABOUT))
        act.link(added, [link for link in given if project and stripper.label(link) == link])
        done.added += 1


def _ever_said(store: Store, belief: Belief, claim: Claim) -> bool:
    earlier = (change.claim.text for change in log.history(store, belief.key) if change.claim)
    return language.sentence_key(claim.text) in map(language.sentence_key, earlier)


def _claim(store: Store, entry: _Entry, project: int | None, stripper: Stripper) -> Claim:
    evidence = tuple(_evidence(store, entry, stripper))
    strength = entry.confidence
    if entry.origin is Origin.INFERRED:
        sessions = len({item.session for item in evidence})
        strength = min(strength, INFERRED_CAP) / state.support(sessions)
    # Earlier exports wrote a tag without its `#`, and a link without `about`.
    tags = [d for d in entry.details if re.fullmatch(r"#\S+|[\w-]+", d) and d != Status.SUGGESTED]
    return Claim(
        sources.storable(stripper, entry.text),
        entry.type,
        project,
        EXPORT,
        evidence,
        entry.origin,
        Status.SUGGESTED if Status.SUGGESTED in entry.details else Status.ACTIVE,
        min(strength, 1),
        tags=clean_tags(tags),
        triggers=triggers.well_formed(entry.details, stripper),
    )


def _evidence(store: Store, entry: _Entry, stripper: Stripper) -> Iterator[Evidence]:
    zone = Zone.named(store.settings.timezone)
    for day, session, words in entry.quotes:
        is_gone = tombstones.among(store, [tombstones.session_key(session)])
        if session.partition(":")[0] in CLIENTS and not is_gone:
            with suppress(ValueError, OverflowError):
                at = min(max(zone.midnight(date.fromisoformat(day)), 0), now())
                yield Evidence(session, 0, at, stripper.line(words))


def _key(store: Store, short_id: str, claim: Claim) -> int:
    """Make a free key that starts with the id which the belief had."""
    rest = derived_key(claim.project, claim.text).to_bytes(8, signed=True)
    key = int.from_bytes(bytes.fromhex(short_id) + rest[len(short_id) // 2 :], signed=True)
    return unique_key() if beliefs.get(store, key) or tombstones.among(store, [key]) else key
