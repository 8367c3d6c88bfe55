"""Bringing beliefs in line with the files and commits that they came from.

Each line is one claim in the log. When the line changes, moves or goes, that claim is taken back,
and the belief is left with whatever else speaks for it.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from amnesia.core import language
from amnesia.core.belief import (
    CONFIRMED_ORIGINS,
    CURRENT,
    GIT_HISTORY,
    Author,
    Belief,
    Claim,
    Origin,
)
from amnesia.core.errors import AmnesiaError, UsageError
from amnesia.core.strip.stripper import Stripper
from amnesia.core.timeline import digest
from amnesia.history.ingest.exclusion import is_excluded
from amnesia.history.ingest.places import Place
from amnesia.history.live import LiveProject
from amnesia.memory import compare, state
from amnesia.memory.code_links import scan
from amnesia.memory.code_links.checkout import Checkout
from amnesia.memory.corrections import Corrections
from amnesia.memory.instruction_files import sources
from amnesia.memory.instruction_files.conflicts import repeats
from amnesia.memory.instruction_files.decisions import decisions
from amnesia.memory.instruction_files.sources import InstructionFile
from amnesia.memory.intake import derived_key, is_forgotten
from amnesia.memory.scope import project_for
from amnesia.memory.write_log import Act
from amnesia.store import Store, beliefs, code_links, followed_imports, log, tombstones

_MAX_LEAD_INS = 6
_EDITED = 0.5
"""How alike a new line must be to one that is gone, to count as its new wording."""


@dataclass(slots=True)
class Imported:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    retired: int = 0
    held_back: list[str] = field(default_factory=list)
    """The lines and commits that were overruled or forgotten."""
    sources: dict[str, int] = field(default_factory=dict)
    """How many statements each source holds."""
    problems: list[dict[str, str]] = field(default_factory=list)


class _Citation(NamedTuple):
    belief: Belief
    act: int
    claim: Claim
    stands_alone: bool
    """Nothing else claims the belief, so it can be reworded with its line."""

    @property
    def place(self) -> str:
        return self.claim.evidence[0].session if self.claim.evidence else ""

    @property
    def is_adopted(self) -> bool:
        """Whether the person confirmed this guess, so that it outlives its source."""
        return self.claim.origin is Origin.INFERRED and self.belief.origin in CONFIRMED_ORIGINS


class Selection(NamedTuple):
    """The sources that one import reads."""

    project: int | None
    folders: tuple[str, ...]
    files: list[InstructionFile]
    covers: Callable[[Author], bool]
    """Tells the earlier sources that count as deleted if they are not among `files`."""
    history: Checkout | None = None

    def narrowed(self, is_wanted: Callable[[Author], bool]) -> "Selection":
        """Keep only some sources. What the others said stays as it is."""
        return self._replace(
            files=[file for file in self.files if is_wanted(file.author)],
            covers=lambda author: self.covers(author) and is_wanted(author),
        )


def import_project(store: Store, folder: str, only: Path | None = None) -> Imported:
    """Import a project's sources, or `only` one file. A home folder means everywhere."""
    checkout = Checkout(Place.at(folder))
    if is_excluded(checkout.place, store.settings):
        raise UsageError("This project is under `exclude` in config.toml, so it is not read.")
    with store.writing():
        project = project_for(store, str(checkout.top))
    if only:
        source = sources.in_project(checkout, only) if project else None
        if source is None:
            raise UsageError(f"{only} is in no project. `amnesia import --global` reads your own.")
        selection = Selection(project, (str(checkout.top), folder), [source], lambda _: False)
    elif project is None:
        return import_own(store)
    else:
        selection = project_sources(store, project, checkout)
    done = take(store, selection, Imported())
    scan.keep_current(store, folder)
    return done


def import_own(store: Store) -> Imported:
    return take(store, own_sources(store), Imported())


def own_sources(store: Store) -> Selection:
    files = [*sources.own_files(), *sources.shared_memory_files(store.settings, None)]
    return Selection(None, (), files, lambda _: True)


def project_sources(
    store: Store, project: int, checkout: Checkout, *, is_whole: bool = True
) -> Selection:
    """Choose all of a project's sources, or only the files that were imported by name."""
    folder = checkout.place.folder
    cited = (author for author in _citations(store, project) if author.is_file)
    named = (a.name for a in cited if not followed_imports.was_included(store, project, a))
    files = list(filter(None, (sources.in_project(checkout, checkout.top / n) for n in named)))
    if is_whole:
        files += sources.instruction_files(checkout)
        files += sources.memory_files(checkout, store.settings)
        files += sources.shared_memory_files(store.settings, _folder_test(store, folder))
    folders, history = (str(checkout.top), folder), checkout if is_whole else None
    return Selection(project, folders, files, lambda author: is_whole or author.is_file, history)


def take(store: Store, selection: Selection, done: Imported) -> Imported:
    """Bring beliefs in line with some sources, and add what that did to `done`."""
    run = _Import(store, selection.project, selection.folders, done)
    run.read(selection.files, selection.covers)
    if selection.history and selection.project:
        run.read_history(selection.history, selection.project)
    return done


def retire_file(store: Store, project: int, folder: str, file: Path) -> int:
    """Take back all that was imported from a file. Return how many beliefs that retired."""
    run = _Import(store, project, (), Imported())
    if source := sources.in_project(Checkout(Place.at(folder)), file):
        run.retire(_citations(store, project)[source.author])
    return run.done.retired


def _folder_test(store: Store, folder: str) -> Callable[[str], bool]:
    """Make a test for whether a written path lies in a folder's project, or once did."""
    here = LiveProject(store, folder)

    @cache
    def is_here(written: str) -> bool:
        path = os.path.expanduser(written)  # noqa: PTH111 - never raises
        return Path(path).is_absolute() and here.holds(Place.at(path))

    return is_here


def _citations(store: Store, project: int | None) -> dict[Author, list[_Citation]]:
    """Group a project's imported claims by their source."""
    found = defaultdict(list)
    for belief in beliefs.with_keys(store, log.with_imports(store)):
        if belief.project == project:
            history = state.not_undone(log.history(store, belief.key))
            claims = [(change.act, change.claim) for change in history if change.claim]
            for act, claim in claims:
                if claim.author.is_imported and not claim.author.is_team:
                    found[claim.author].append(_Citation(belief, act, claim, len(claims) == 1))
    return found


class _Import:
    def __init__(
        self, store: Store, project: int | None, folders: tuple[str, ...], done: Imported
    ) -> None:
        self._store, self._project, self.done = store, project, done
        self._stripper = Stripper(folders, store.settings.keep_relative_paths)
        self._corrections = Corrections(store)
        self._overruled = [
            (wrong.text, getattr(beliefs.get(store, wrong.replaced_by), "text", ""))
            for wrong in beliefs.overruled(store)
            if wrong.project in {None, project}
        ]

    def read(self, found: Iterable[InstructionFile], covers: Callable[[Author], bool]) -> None:
        """Import files. A source that `covers` names, and that is not among them, is deleted."""
        by_author = {source.author: source for source in found}
        claims = {}
        for author, source in by_author.items():
            try:
                claims[author] = sources.claims_in(source, self._project, self._stripper)
                self.done.sources[str(author)] = len(claims[author])
            except AmnesiaError as error:
                self.done.problems.append({"file": str(source.path), "reason": str(error)})
        with self._store.writing():
            for author, file in by_author.items():
                followed_imports.note_included(
                    self._store, self._project, author, is_included=file.is_included
                )
            cited, gone = _citations(self._store, self._project), []
            for author, stated in claims.items():
                is_shared = by_author[author].is_shared and self._project is not None
                ours = [c for c in cited[author] if is_shared or self._was_read_here(c)]
                gone += self._take(stated, cited[author], editable=ours)
            for author in filter(covers, cited.keys() - {*by_author, GIT_HISTORY}):
                gone += filter(self._was_read_here, cited[author])
            self.retire(gone)

    def read_history(self, checkout: Checkout, project: int) -> None:
        found = decisions(checkout, project, self._stripper)
        self.done.sources |= {str(GIT_HISTORY): len(found.claims)} if found.claims else {}
        with self._store.writing():
            cited = _citations(self._store, project)[GIT_HISTORY]
            self._take(found.claims, cited, editable=[])
            chosen = set(map(_wording, found.claims))
            given_up = (citation for citation in cited if citation.place in found.withdrawn)
            self.retire([c for c in given_up if _wording(c.claim) not in chosen])

    def _take(
        self, claims: list[Claim], cited: list[_Citation], editable: list[_Citation]
    ) -> list[_Citation]:
        """Record a source's claims, and return those of `editable` whose lines are gone."""
        stated = {_wording(claim): claim for claim in reversed(claims)}
        known = {_wording(citation.claim): citation for citation in cited}
        gone = [citation for citation in editable if _wording(citation.claim) not in stated]
        for wording, claim in reversed(stated.items()):
            if wording in known:
                self._keep(known[wording], claim)
            elif self._is_held_back(claim):
                self.done.held_back.append(claim.evidence[0].session)
            elif same := self._same_words(claim):
                if same.project == self._project:
                    self._cite(same.key, replace(claim, type=same.type, tags=same.tags))
                    self.done.updated += 1
                else:
                    self.done.unchanged += 1
            elif edited := _edited_into(claim, gone):
                gone.remove(edited)
                self._cite(edited.belief.key, claim, instead_of=edited)
                self.done.updated += 1
            else:
                self._cite(self._new_key(claim), claim)
                self.done.added += 1
        return gone

    def _keep(self, citation: _Citation, claim: Claim) -> None:
        """Cite a line that only moved at its new place, without making it fresher."""
        (evidence,) = claim.evidence
        belief = citation.belief
        code_links.note_imported(self._store, belief.key, claim.author)
        # If the belief has been reworded by another hand, claiming it again would undo that.
        has_changed = (citation.place, citation.claim.triggers) != (
            evidence.session,
            claim.triggers,
        )
        if has_changed and belief.text == citation.claim.text:
            at = min(item.at for item in (evidence, *citation.claim.evidence))
            moved = replace(
                citation.claim, evidence=(evidence._replace(at=at),), triggers=claim.triggers
            )
            self._cite(belief.key, moved, instead_of=citation)
        if belief.overruled:
            self.done.held_back.append(evidence.session)
        else:
            self.done.unchanged += 1

    def _cite(self, key: int, claim: Claim, instead_of: _Citation | None = None) -> None:
        if instead_of:
            Act(self._store, claim.author).undo(key, instead_of.act)
        Act(self._store, claim.author).claim(key, claim)
        code_links.note_imported(self._store, key, claim.author)

    def retire(self, gone: list[_Citation]) -> None:
        for citation in gone:
            if not citation.is_adopted:
                before = citation.belief
                after = Act(self._store, citation.claim.author).undo(before.key, citation.act)
                if before.status in CURRENT and after.status not in CURRENT:
                    self.done.retired += 1

    def _is_held_back(self, claim: Claim) -> bool:
        """Tell whether a claim was forgotten or overruled. The person's line must match wholly."""
        return (
            any(is_forgotten(self._store, replace(claim, text=t)) for t in _readings(claim.text))
            or (claim.origin is Origin.INFERRED and self._corrections.forbid(claim))
            or any(repeats(claim.text, *sides, share=1) for sides in self._overruled)
        )

    def _same_words(self, claim: Claim) -> Belief | None:
        same = [
            b
            for b in beliefs.same_as(self._store, "", claim.text)
            if b.origin is not Origin.MEASURED
            and (b.project == self._project or (b.project is None and _is_firm(b)))
        ]
        return max(same, key=lambda b: (b.status in CURRENT, b.project is not None), default=None)

    def _new_key(self, claim: Claim) -> int:
        """Find a free key: that of these words may have stayed with a line since edited."""
        key = derived_key(self._project, claim.text)
        while beliefs.get(self._store, key) or tombstones.among(self._store, [key]):
            key = digest(key)
        return key

    def _was_read_here(self, citation: _Citation) -> bool:
        """Tell whether this machine imported a line. Only then may it retire the line."""
        return code_links.was_imported(self._store, citation.belief.key, citation.claim.author)


def _edited_into(claim: Claim, gone: list[_Citation]) -> _Citation | None:
    free = (c for c in gone if c.stands_alone and not (c.belief.overruled or c.is_adopted))
    alike = (c for c in free if compare.likeness(c.claim.text, claim.text) >= _EDITED)
    return max(alike, key=lambda c: compare.likeness(c.claim.text, claim.text), default=None)


def _readings(text: str) -> set[str]:
    """Word a line with fewer of its lead-ins, since it may have been forgotten without them."""
    first, *rest = parts = text.split(": ", _MAX_LEAD_INS)
    ends = {": ".join(parts[n:]) for n in range(len(parts))}
    return ends | {": ".join((first, *rest[n:])) for n in range(len(rest))}


def _is_firm(belief: Belief) -> bool:
    return belief.origin in CONFIRMED_ORIGINS and belief.status in CURRENT


def _wording(claim: Claim) -> str:
    return language.sentence_key(claim.text)
