"""Writing beliefs into the working tree for the team, and taking them out again."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from amnesia.core.belief import COMMIT, FILE, TEAM, TEAM_FOLDER, Belief, Origin, Status, Type
from amnesia.core.errors import AmnesiaError, UneditableError, UsageError, naming
from amnesia.core.files import atomic_write
from amnesia.core.strip.stripper import Stripper
from amnesia.history.ingest.places import Place, Places
from amnesia.memory import compare, views
from amnesia.memory.code_links.checkout import Checkout
from amnesia.memory.code_links.scan import keep_current
from amnesia.memory.team import rule_file
from amnesia.memory.team.branch import MAX_FILES, Branch
from amnesia.memory.team.rule_file import Rule
from amnesia.memory.team.updating import SHARED, Citations
from amnesia.store import Store, beliefs, code_links, log

_PROPOSED = (Type.CONVENTION, Type.DECISION, Type.PITFALL)
_ABOUT_THE_PERSON = re.compile(r"\bI\b(?![/-])|\b(?:[Mm]y|me)\b(?![-_./]\w)|^The (?:user|person)\b")
_READABLE = 0o644


class Draft(NamedTuple):
    """A file to write or remove."""

    belief: Belief
    name: str
    content: str
    resembles: str = ""
    """A rule of the team's that may say the same."""

    @property
    def path(self) -> str:
        return f"{TEAM_FOLDER}/{self.name}"


class Plan(NamedTuple):
    drafts: list[Draft]
    left_out: list[str]
    """Why there is no draft for a belief."""


class Sharing:
    def __init__(self, store: Store, folder: str) -> None:
        place = Place.at(folder)
        if place.repository is None:
            raise UsageError("Rules are shared through git. Run this in the project's repository.")
        keep_current(store, folder)
        self._store, self._checkout = store, Checkout(place)
        self._project = Places(store).project(place) or 0
        self._cited = Citations(store, self._project)
        self._stripper = Stripper((place.repository.top,), store.settings.keep_relative_paths)
        self._folder = self._checkout.top / TEAM_FOLDER
        if self._folder.is_symlink() or self._folder.is_file():
            raise AmnesiaError(f"{self._folder} is a link or a file. Make it a plain folder.")

    def to_add(self, ids: Sequence[str]) -> Plan:
        """Draft a file for each belief or, with no ids, for each that a team would want."""
        branch = Branch.default(self._checkout)
        known = (branch.read(self._stripper).rules if branch else {}) | dict(self._in_tree())
        plan = Plan([], [])
        for belief in self._named(ids, to_add=True) if ids else self._proposed():
            rule = Rule.of(belief)._replace(text=self._stripper.saved(belief.text))
            if same := self._files_for(belief, known):
                plan.left_out.append(f"{belief.short_id} is already in {TEAM_FOLDER}/{same[0]}.")
                continue
            texts = (other.text for other in known.values())
            alike = next((t for t in texts if compare.same(t, rule.text)), "")
            if alike and not ids:
                plan.left_out.append(f'{belief.short_id} is left out, since it resembles "{alike}"')
            else:
                plan.drafts.append(Draft(belief, rule.file_name, rule.as_toml(), alike))
                known[rule.file_name] = rule
        if len(known) > MAX_FILES:
            raise UsageError(f"A team has at most {MAX_FILES} rules. Name fewer, or remove some.")
        return plan

    def to_remove(self, ids: Sequence[str]) -> Plan:
        if not ids:
            raise UsageError("Give the ids of the rules to remove. `amnesia beliefs` lists them.")
        plan, known = Plan([], []), dict(self._in_tree())
        for belief in self._named(ids, to_add=False):
            names = self._files_for(belief, known)
            plan.drafts.extend(Draft(belief, n, known.pop(n).as_toml()) for n in names)
            if not names:
                plan.left_out.append(f"{belief.short_id} has no file in {TEAM_FOLDER}/ here.")
        return plan

    def write(self, draft: Draft) -> None:
        with naming(path := self._checkout.top / draft.path):
            path.parent.mkdir(exist_ok=True)
            with atomic_write(path, _READABLE) as file:
                file.write(draft.content.encode())
        with self._store.writing():
            code_links.note_imported(self._store, draft.belief.key, SHARED)

    def remove(self, draft: Draft) -> None:
        with naming(path := self._checkout.top / draft.path):
            path.unlink()

    def is_ignored(self, draft: Draft) -> bool:
        return bool(self._checkout.git("check-ignore", "--", draft.path))

    def _named(self, ids: Sequence[str], *, to_add: bool) -> list[Belief]:
        found = list(dict.fromkeys(beliefs.find(self._store, part) for part in ids))
        for belief in found:
            if to_add and (objection := self._objection(belief)):
                raise UsageError(f"{belief.short_id} {objection}")
        return found

    def _objection(self, belief: Belief) -> str:
        if belief.origin is Origin.MEASURED:
            return "is a count of your own habits. `amnesia remember` saves a rule to share."
        if belief.project is None or belief.type is Type.PREFERENCE:
            return (
                "is about you, not this project. If it is the team's rule, save it here with "
                "`amnesia remember --type convention`, and share that."
            )
        if belief.project != self._project:
            return "belongs to another project. Share it from that project's folder."
        if belief.status is Status.SUGGESTED:
            return f"is only suggested. If it holds, run `amnesia confirm {belief.short_id}` first."
        return "" if belief.status is Status.ACTIVE else f"is {belief.status}, so it is not shared."

    def _proposed(self) -> list[Belief]:
        """Leave out what the repository says or said, and what came from a private file."""
        found = views.listed(self._store, views.Filter([Status.ACTIVE], project=self._project))
        written_down = set(log.with_imports(self._store, (FILE, COMMIT, TEAM)))
        return [
            belief
            for belief in found
            if belief.type in _PROPOSED
            and not (self._objection(belief) or belief.stale or belief.key in written_down)
            and not _ABOUT_THE_PERSON.search(belief.text)
        ]

    def _files_for(self, belief: Belief, known: dict[str, Rule]) -> list[str]:
        own = Rule.of(belief)
        names = {own.file_name, *self._cited.files_of(belief.key)}
        return [n for n, rule in known.items() if n in names or rule.wording == own.wording]

    def _in_tree(self) -> Iterator[tuple[str, Rule]]:
        for path in sorted(self._folder.rglob("*")):
            with suppress(UneditableError, OSError):  # `import` and `doctor` name these
                yield path.relative_to(self._folder).as_posix(), self._read(path)

    def _read(self, path: Path) -> Rule:
        is_file = path.is_file() and not path.is_symlink()
        rule_file.require_readable(path.name, path.lstat().st_size, is_file=is_file)
        return rule_file.parse(path.read_bytes().decode(errors="replace"), self._stripper)[0]
