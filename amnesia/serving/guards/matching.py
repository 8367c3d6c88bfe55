"""Holding a tool call against beliefs' guards and triggers, in the projects where it happens."""

import marshal
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from amnesia.core.belief import Belief
from amnesia.core.calls import patterns
from amnesia.core.calls.actions import Run, ToolAction
from amnesia.core.calls.patterns import PATH, PROGRAM
from amnesia.core.errors import AmnesiaError
from amnesia.core.files import atomic_write, make_private_folder
from amnesia.core.strip.programs import program_name
from amnesia.core.timeline import digest
from amnesia.history.ingest.exclusion import is_excluded
from amnesia.history.ingest.places import Place
from amnesia.history.repository import locate
from amnesia.memory import path_scopes
from amnesia.memory.path_scopes import WITHIN
from amnesia.serving.guards import prefilter
from amnesia.serving.guards.prefilter import Prefilter, words_in
from amnesia.store import Store, beliefs

if TYPE_CHECKING:
    from amnesia.history.live import LiveProject


class ToolRule(NamedTuple):
    """A guard, which refuses a call, or a trigger, which brings a reminder."""

    pattern: str
    is_guard: bool

    def matches(self, action: ToolAction, top: str) -> bool:
        """Tell whether it names an action. Paths count from `top`, the top of its project."""
        if self.pattern.startswith(WITHIN):
            glob = self.pattern.removeprefix(WITHIN)
            return not isinstance(action, Run) and path_scopes.names(
                glob, action.within(top), at_any_depth=not top
            )
        if isinstance(action, Run):
            is_command = not self.pattern.startswith(PATH)
            return is_command and patterns.names_command(self.pattern, action.words)
        if not self.pattern.startswith(PATH) or (action.by_shell and not self.is_guard):
            return False
        return patterns.names_path(self.pattern, action.within(top))


class Hit(NamedTuple):
    rule: ToolRule
    belief: Belief
    action: ToolAction


def beliefs_about(here: "LiveProject", actions: Iterable[ToolAction]) -> list[Hit]:
    """Pair each rule that names one of the actions with its belief, if that is served there."""
    store, rules = here.store, _rules(here.store)
    found: list[Hit] = []
    for action in actions:
        # Finding a project may take git, so first see whether any project's rule could match.
        possible = [rule for rule in rules if rule.matches(action, "")]
        if not possible or is_excluded(place := Place.at(action.folder), store.settings):
            continue
        nowhere = [(None, top_for(action, here.place.folder))]
        for project, top in here.places.around(place) or nowhere:
            for rule in (rule for rule in possible if rule.matches(action, top)):
                keys = {*rules[rule]} - here.withheld.beliefs
                served = beliefs.served_in(store, project, keys)
                hits = (Hit(rule, belief, action) for belief in served)
                found += (hit for hit in hits if not _is_excepted(hit, top))
    return found


def _is_excepted(hit: Hit, top: str) -> bool:
    """Tell whether a rule's scope takes out again the file that one of its globs names."""
    if isinstance(hit.action, Run) or not hit.rule.pattern.startswith(WITHIN):
        return False
    return not path_scopes.covers(path_scopes.of(hit.belief.triggers), hit.action.within(top))


def top_for(action: ToolAction, session_folder: str) -> str:
    """Return the folder from which an action's paths count: its repository's, or the session's."""
    repository = locate(action.folder)
    return repository.top if repository else session_folder


def _rules(store: Store) -> dict[ToolRule, list[int]]:
    """Map each rule of any project to the keys of its beliefs."""
    found: dict[ToolRule, list[int]] = {}
    for key, triggers, guards in beliefs.tool_patterns(store):
        named = (t for t in triggers.split("\n") if t.startswith((PROGRAM, PATH, WITHIN)))
        for pattern in filter(None, guards.split("\n")):
            found.setdefault(ToolRule(pattern, is_guard=True), []).append(key)
        for pattern in named:
            found.setdefault(ToolRule(pattern, is_guard=False), []).append(key)
    return found


def widen_prefilter(store: Store) -> None:
    """Let the filter pass what the open transaction adds, before that is committed.

    It loses nothing here, so a crash at any point leaves it passing too much and never too little.
    """
    if (saved := prefilter.load(str(store.home))) is None:
        return
    rules = _rules(store)
    if saved[0] not in {(stamp := digest(sorted(rules))), ~stamp}:
        pairs = zip(saved[1], prefilter_for(rules), strict=True)
        _save(store, ~stamp, [sorted({*old, *new}) for old, new in pairs])


def narrow_prefilter(store: Store) -> None:
    """Fit the filter to the beliefs as they are, unless that means a long wait for a writer."""
    with suppress(AmnesiaError), store.no_wait():
        saved = prefilter.load(str(store.home))
        if not saved or saved[0] != digest(sorted(_rules(store))):
            with store.writing():
                rules = _rules(store)
                _save(store, digest(sorted(rules)), prefilter_for(rules))


def _save(store: Store, stamp: int, wanted: Prefilter) -> None:
    path = Path(store.home, *prefilter.FILE)
    try:
        make_private_folder(path.parent)
        with atomic_write(path) as file:
            file.write(marshal.dumps((store.path.stat().st_ino, stamp, wanted)))
    except OSError:  # without a filter, every call asks the store
        path.unlink(missing_ok=True)


def prefilter_for(rules: Iterable[ToolRule]) -> Prefilter:
    """Work out what a call must hold before any of these rules can match it."""
    in_words, in_script, in_paths = (set[tuple[str, ...]]() for _ in range(3))
    for rule in rules:
        if rule.pattern.startswith(WITHIN):
            needed = path_scopes.literal_parts(rule.pattern.removeprefix(WITHIN))
            in_paths.update(needed)
            in_script.update(needed)
        elif rule.pattern.startswith(PATH):
            in_paths.add(parts := tuple(patterns.literal_parts(rule.pattern)))
            in_script |= {parts} if rule.is_guard else set()
        else:
            in_words |= set(_spellings(rule.pattern))
    return [sorted(in_words), sorted(in_script), sorted(in_paths)]


def _spellings(pattern: str) -> Iterator[tuple[str, ...]]:
    """Yield the words of a command's program and subcommand, in each way to spell them."""
    program, *arguments = patterns.words_of(pattern)
    synonyms = patterns.SYNONYMS.get(program := program_name(program), {})
    first = next((word for word in arguments if not word.startswith("-")), "")
    first = synonyms.get(first, first)
    for spelling in (first, *(word for word in synonyms if synonyms[word] == first)):
        yield tuple(sorted(words_in(f"{program} {spelling}")))
