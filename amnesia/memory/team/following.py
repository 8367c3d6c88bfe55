"""Which clones' team rules are taken: those in which the person has run `import`."""

import os
from contextlib import suppress
from typing import NamedTuple

from amnesia.core import phrases
from amnesia.core.belief import PERSON, TEAM_FOLDER, Author
from amnesia.core.errors import AmnesiaError
from amnesia.history.ingest.places import Place, Places
from amnesia.history.repository import locate
from amnesia.memory.code_links.checkout import Checkout
from amnesia.memory.code_links.scan import at_hand, may_be_read
from amnesia.memory.instruction_files.importing import Imported
from amnesia.memory.team import updating
from amnesia.memory.team.branch import Branch
from amnesia.memory.team.rule_file import Rule
from amnesia.store import Store, folders, projects, team
from amnesia.store.folders import Folder

_NO_DEFAULT = (
    f"{TEAM_FOLDER}/ is read from the default branch, and git names none here. "
    "Run `git fetch`, then `git remote set-head origin --auto`."
)
_NOT_MERGED = f"{TEAM_FOLDER}/ is not on {{}} yet, so it is not served. Merge it, then fetch."
_ONLY_THE_PERSON = f"Only you can accept {TEAM_FOLDER}/. Run this outside an agent's shell."


class Clone(NamedTuple):
    """A clone with team rules, as its default branch has them."""

    folder: str
    branch: str
    is_followed: bool
    rules: list[Rule]
    problems: list[str]


def start(store: Store, folder: str, author: Author, done: Imported) -> None:
    """Take a clone's team rules now, and have each pass follow them."""
    for project, checkout in at_hand(store, folder).items():
        if not (repository := checkout.place.repository):
            return
        branch, is_in_tree = Branch.default(checkout), _has_folder(checkout)
        if author == PERSON:
            lasting = repository.main if locate(repository.main) else repository.top
            with store.writing():
                places = Places(store)
                team.follow(store, places.note(Folder(lasting, in_repository=True)) or 0, project)
                places.save()
        try:
            if not _is_followed(store, checkout):
                reason = _ONLY_THE_PERSON if branch and branch.files else ""
            elif branch is None:
                reason = _NO_DEFAULT if is_in_tree else ""
            else:
                count = updating.update(store, project, branch, done)
                done.sources |= {f"{TEAM_FOLDER}/": count} if is_in_tree or branch.files else {}
                reason = _NOT_MERGED.format(branch.name) if is_in_tree and not branch.files else ""
        except AmnesiaError as error:
            reason = str(error)
        done.problems += [{"file": TEAM_FOLDER, "reason": reason}] if reason else []


def follow_all(store: Store) -> Imported:
    """Update each followed project, from the clone whose default branch is the newest."""
    done = Imported()
    for project, checkouts in _followed(store).items():
        try:
            branches = filter(None, map(Branch.default, checkouts))
            branch = max(branches, key=lambda found: found.tip.committed_at, default=None)
            if branch and not updating.is_behind(store, project, branch):
                updating.update(store, project, branch, done)
        except AmnesiaError as error:
            done.problems.append(
                {"file": str(checkouts[0].top / TEAM_FOLDER), "reason": str(error)}
            )
    return done


def waiting(store: Store, folder: str) -> str:
    """Say that a folder's team rules wait for `import`, if they do."""
    checkout = Checkout(place := Place.at(folder))
    if not (place.repository and may_be_read(store, place)) or _is_followed(store, checkout):
        return ""
    with suppress(AmnesiaError):
        if (branch := Branch.default(checkout)) and (count := len(branch.files)):
            return (
                f"{phrases.counted(count, 'team rule waits', 'team rules wait')} in "
                f"{TEAM_FOLDER}/, and no agent is told yet. Read them, then run `amnesia import`."
            )
    return ""


def check(store: Store, folder: str) -> list[str]:
    """Describe the team rules of this folder, and of each known clone that has some."""
    return [f"{c.top}: {line}" for c in _checkouts(store, folder) for line in _state(store, c)]


def clones(store: Store) -> list[Clone]:
    """Read the team rules of each known clone that has some."""
    return [_read(store, checkout) for checkout in _checkouts(store)]


def unfollowed(store: Store) -> list[str]:
    """List the known clones whose team rules wait for the person."""
    return [str(c.top) for c in _checkouts(store) if waiting(store, str(c.top))]


def _checkouts(store: Store, folder: str | None = None) -> list[Checkout]:
    found = {}
    paths = sorted(known.path for known in folders.load(store.home).values())
    for path in (*paths, folder) if folder else paths:
        checkout = Checkout(place := Place.at(path))
        if (
            place.repository
            and may_be_read(store, place)
            and (path == folder or _has_folder(checkout))
        ):
            found[place.repository.git_directory] = checkout
    return list(found.values())


def _read(store: Store, checkout: Checkout) -> Clone:
    clone = Clone(str(checkout.top), "", _is_followed(store, checkout), [], [])
    if not (branch := Branch.default(checkout)):
        return clone._replace(problems=[_NO_DEFAULT] if _has_folder(checkout) else [])
    try:
        rules, _, problems = branch.read(updating.stripper_for(store, branch))
    except AmnesiaError as error:
        return clone._replace(problems=[str(error)])
    reasons = [problem["reason"] for problem in problems]
    if _has_folder(checkout) and not branch.files:
        reasons.append(_NOT_MERGED.format(branch.name))
    return clone._replace(branch=branch.name, rules=list(rules.values()), problems=reasons)


def _state(store: Store, checkout: Checkout) -> list[str]:
    if offer := waiting(store, str(checkout.top)):
        return [offer]
    clone = _read(store, checkout)
    followed = f"Following {phrases.counted(len(clone.rules), 'rule')} on {clone.branch}."
    return [followed, *clone.problems] if clone.rules else clone.problems


def _has_folder(checkout: Checkout) -> bool:
    return os.path.lexists(checkout.top / TEAM_FOLDER)


def _followed(store: Store, only: str = "") -> dict[int, list[Checkout]]:
    """Find the followed clones that still hold their project, or `only` one git directory's."""
    found: dict[int, list[Checkout]] = {}
    followed = team.followed(store)
    known = folders.load(store.home) if followed else {}
    for key in followed.keys() & known.keys():
        repository = locate(known[key].path)
        if repository and only in {"", repository.git_directory}:
            for project, checkout in at_hand(store, known[key].path).items():
                if project == projects.project_of(store, followed[key]):
                    found.setdefault(project, []).append(checkout)
    return found


def _is_followed(store: Store, checkout: Checkout) -> bool:
    """Tell whether this very clone is followed. A stranger's fork may count as the same project."""
    here = checkout.place.repository
    return bool(here and _followed(store, here.git_directory))
