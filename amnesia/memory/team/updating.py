"""Bringing a project's beliefs in line with the team's files.

Each file is one claim in the log. When the file changes or goes, that claim is taken back, and the
belief is left with whatever else speaks for it.
"""

from collections import defaultdict
from dataclasses import replace

from amnesia.core import language
from amnesia.core.belief import (
    CONFIRMED_ORIGINS,
    CURRENT,
    TEAM,
    TEAM_FOLDER,
    Author,
    Belief,
    Change,
    Claim,
    Evidence,
    Origin,
    TeamSource,
)
from amnesia.core.strip.stripper import Stripper
from amnesia.core.timeline import digest
from amnesia.memory import state
from amnesia.memory.instruction_files.conflicts import takes_overruled_side
from amnesia.memory.instruction_files.importing import Imported
from amnesia.memory.intake import derived_key, is_forgotten
from amnesia.memory.team.branch import Branch
from amnesia.memory.team.rule_file import Rule
from amnesia.memory.write_log import Act
from amnesia.store import Store, beliefs, code_links, log, tombstones

SHARED = "shared"
"""Marks, in place of an imported source, a belief that was shared from this machine."""


class Citations:
    """What a project's log says of the team's files."""

    def __init__(self, store: Store, project: int) -> None:
        self.changes: list[Change] = []
        self.live: dict[str, list[Change]] = defaultdict(list)
        """The claims that stand, by file."""
        self.belief_of: dict[str, int] = {}
        """The belief that each file stands or last stood for."""
        standing = set()
        for belief in beliefs.with_keys(store, log.with_imports(store, (TEAM,))):
            if belief.project == project:
                history = log.history(store, belief.key)
                self.changes += (change for change in history if change.author.is_team)
                standing |= {change.key for change in state.not_undone(history)}
        self.changes.sort(key=lambda change: (change.clock, change.key))
        for change in self.changes:
            if change.claim and (source := TeamSource.parse(change.author)):
                self.belief_of[source.file] = change.belief
                self.live[source.file] += [change] if change.key in standing else []

    def files_of(self, belief: int) -> list[str]:
        return [name for name, live in self.live.items() if any(c.belief == belief for c in live)]


def update(store: Store, project: int, branch: Branch, done: Imported) -> int:
    """Record what has changed on a branch, and return how many rules it has."""
    rules, skipped, problems = branch.read(stripper_for(store, branch))
    done.problems += problems
    known = Citations(store, project).live
    if rules != {name: _rule(live[-1]) for name, live in known.items() if live}:
        branch.source("")  # reads git's history, which is slow, before the write lock is taken
    with store.writing():
        run = _Update(store, project, branch)
        before = run.served()
        for name, rule in rules.items():
            if not run.take(name, rule):
                done.held_back.append(f"{TEAM_FOLDER}/{name}")
        # Last, so that a file which was only renamed keeps its belief.
        for name in sorted(run.cited.live.keys() - {*rules, *skipped}):
            run.withdraw(name)
        after = run.served()
    unchanged = sum(before.get(key) == rule for key, rule in after.items())
    done.added += len(after.keys() - before.keys())
    done.retired += len(before.keys() - after.keys())
    done.updated += len(after.keys() & before.keys()) - unchanged
    done.unchanged += unchanged
    return len(rules)


def stripper_for(store: Store, branch: Branch) -> Stripper:
    return Stripper((str(branch.checkout.top),), store.settings.keep_relative_paths)


def is_behind(store: Store, project: int, branch: Branch) -> bool:
    """Tell whether another of the person's machines has synced a commit that this clone lacks."""
    for newest in Citations(store, project).changes[-1:]:
        source = TeamSource.parse(newest.author)
        if source and not code_links.was_imported(store, newest.belief, newest.author):
            return not branch.contains(source.commit)
    return False


def shared_from_here(store: Store, project: int) -> dict[str, Belief]:
    """Map the names of files to the beliefs, unchanged since, that `share` wrote them from."""
    own = beliefs.of_project(store, project)
    return {Rule.of(b).file_name: b for b in own if code_links.was_imported(store, b.key, SHARED)}


class _Update:
    def __init__(self, store: Store, project: int, branch: Branch) -> None:
        self._store, self._project, self._branch = store, project, branch
        self.cited = Citations(store, project)
        self._shared = shared_from_here(store, project)
        self._overruled = {
            wrong.key: (wrong.text, getattr(beliefs.get(store, wrong.replaced_by), "text", ""))
            for wrong in beliefs.overruled(store)
            if wrong.project in {None, project}
        }
        self._overruled_wordings = {
            _rule(c).wording for c in self.cited.changes if c.claim and c.belief in self._overruled
        }

    def served(self) -> dict[int, Rule]:
        last = {live[-1].belief: _rule(live[-1]) for live in self.cited.live.values() if live}
        return {key: rule for key, rule in last.items() if key not in self._overruled}

    def take(self, name: str, rule: Rule) -> bool:
        """Record what a file says. Return False if the person overruled or forgot it."""
        live = self.cited.live[name]
        is_known = bool(live) and _rule(live[-1]) == rule
        former = beliefs.get(self._store, self.cited.belief_of.get(name)) or self._shared.get(name)
        if former and former.overruled:
            # New words join the overruled belief, to be known in another file, and for `undo`.
            if not is_known:
                self._cite(former.key, name, rule)
            return False
        if self._is_held_back(name, rule):
            self.withdraw(name)
            return False
        if not is_known:
            key = self._key_for(name, rule, former)
            self.withdraw(name)
            if key:
                self._cite(key, name, rule)
        return True

    def withdraw(self, name: str) -> None:
        for change in self.cited.live.pop(name, ()):
            author = self._branch.source(name)[0].as_author()
            Act(self._store, author).undo(change.belief, change.act)
            code_links.note_imported(self._store, change.belief, author)

    def _cite(self, key: int, name: str, rule: Rule) -> None:
        source, at = self._branch.source(name)
        author = source.as_author()
        claim = replace(self._claim(rule, author), evidence=(Evidence(author, 0, at, rule.text),))
        Act(self._store, author).claim(key, claim)
        code_links.note_imported(self._store, key, author)
        self.cited.live[name].append(log.history(self._store, key)[-1])

    def _claim(self, rule: Rule, author: Author) -> Claim:
        claim = Claim(rule.text, rule.type, self._project, author)
        return replace(claim, origin=Origin.STATED, triggers=rule.triggers)

    def _is_held_back(self, name: str, rule: Rule) -> bool:
        return (
            rule.wording in self._overruled_wordings
            or any(takes_overruled_side(rule.text, *sides) for sides in self._overruled.values())
            or is_forgotten(self._store, self._claim(rule, Author(TEAM)))
            or bool(tombstones.among(self._store, [self._first_key(name)]))
        )

    def _key_for(self, name: str, rule: Rule, former: Belief | None) -> int | None:
        """Choose the belief for a new or edited file. None if it already holds everywhere."""
        same = [
            belief
            for belief in beliefs.same_as(self._store, "", rule.text)
            if belief.origin is not Origin.MEASURED and not belief.overruled
        ]
        ours = [belief for belief in same if belief.project == self._project]
        current = [belief for belief in same if belief.status in CURRENT]
        if twins := [belief for belief in ours if belief in current]:
            return twins[0].key
        if any(b.project is None and b.origin in CONFIRMED_ORIGINS for b in current):
            return None
        if former and self._may_reword(former, name):
            return former.key
        if ours:
            return ours[0].key
        key = self._first_key(name)
        while beliefs.get(self._store, key) or tombstones.among(self._store, [key]):
            key = digest(key)
        return key

    def _may_reword(self, belief: Belief, name: str) -> bool:
        """Tell whether a belief goes with its file. The person's own does if they shared it."""
        has_other_files = bool(set(self.cited.files_of(belief.key)) - {name})
        if belief.origin is Origin.CORRECTED or belief.guards or has_other_files:
            return False
        history = state.not_undone(log.history(self._store, belief.key))
        own = [c.claim for c in history if c.claim and not c.author.is_team]
        if name in self._shared:
            return True
        if code_links.was_imported(self._store, belief.key, SHARED):
            live = self.cited.live[name]
            return bool(live) and _rule(live[-1]).wording == language.sentence_key(belief.text)
        return not any(claim.origin in CONFIRMED_ORIGINS for claim in own) and not (
            own and belief.affirmed
        )

    def _first_key(self, name: str) -> int:
        return derived_key(self._project, TEAM + name)


def _rule(change: Change) -> Rule:
    assert change.claim  # noqa: S101 - only claims are passed
    return Rule.of(change.claim)
