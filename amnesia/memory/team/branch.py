"""The team's files on the default branch, as last fetched. The working tree is not looked at."""

from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from amnesia.core.belief import TEAM_FOLDER, TeamSource
from amnesia.core.errors import AmnesiaError, UneditableError
from amnesia.core.period import now
from amnesia.core.strip.stripper import Stripper
from amnesia.memory.code_links.checkout import Checkout
from amnesia.memory.team import rule_file
from amnesia.memory.team.rule_file import Rule

MAX_FILES = 500

_USUAL_NAMES = ("main", "master", "trunk")
_PLAIN_LOG = ("--no-show-signature", "--encoding=UTF-8", "--no-follow", "--no-color", "-z")
_COMMIT_FORMAT = "--format=%x00/%H %at %ct %P/%aN"
_SHORT_HASH = 10


class BranchCommit(NamedTuple):
    id: str
    written_at: int
    committed_at: int
    author: str


class File(NamedTuple):
    name: str
    blob: str
    size: int
    is_file: bool


class Contents(NamedTuple):
    rules: dict[str, Rule]
    """The rules, by the stored name of their file."""
    skipped: set[str]
    problems: list[dict[str, str]]


class Branch:
    def __init__(self, checkout: Checkout, ref: str) -> None:
        self.checkout, self._ref = checkout, ref
        self.name = ref.split("/", 2)[2]

    @classmethod
    def default(cls, checkout: Checkout) -> "Branch | None":
        """Find the remote's default branch. Only where nothing was fetched does a local one do."""
        listed = checkout.git(
            "for-each-ref", "--format=%(refname) %(symref)", "refs/heads", "refs/remotes"
        )
        refs = {ref: to for ref, _, to in (r.partition(" ") for r in (listed or "").splitlines())}
        remotes = {ref.split("/")[2] for ref in refs if ref.startswith("refs/remotes/")}
        if remotes:
            remote = remotes.pop() if len(remotes) == 1 else "origin"
            wanted = [f"refs/remotes/{remote}/{name}" for name in ("HEAD", *_USUAL_NAMES)]
        else:
            wanted = [*refs] if len(refs) == 1 else [f"refs/heads/{n}" for n in _USUAL_NAMES]
        return next((cls(checkout, refs[ref] or ref) for ref in wanted if ref in refs), None)

    @cached_property
    def tip(self) -> BranchCommit:
        header = self._git("log", *_PLAIN_LOG, "-1", _COMMIT_FORMAT, self._ref, "--")
        return self._commit(header.strip("\0\n"))

    @cached_property
    def files(self) -> list[File]:
        found = []
        for entry in self._git("ls-tree", "-rlz", self.tip.id, "--", TEAM_FOLDER).split("\0")[:-1]:
            about, _, path = entry.partition("\t")
            mode, _, blob, size = about.split()
            name = path.removeprefix(TEAM_FOLDER).removeprefix("/")
            if not name.lower().startswith(("readme", ".git")) or name.endswith(rule_file.SUFFIX):
                found.append(
                    File(name, blob, int(size) if size.isdigit() else 0, mode[:3] == "100")
                )
        return found

    def read(self, stripper: Stripper) -> Contents:
        if len(self.files) > MAX_FILES:
            raise AmnesiaError(
                f"{TEAM_FOLDER}/ has over {MAX_FILES} files on {self.name}, so none was read. "
                "Remove some."
            )
        found = Contents({}, set(), [])
        for file in self.files:
            name = Stripper().label(file.name)
            path = f"{TEAM_FOLDER}/{name}".rstrip("/")
            try:
                rule_file.require_readable(file.name, file.size, is_file=file.is_file)
                content = self._git("cat-file", "blob", file.blob)
                found.rules[name], ignored = rule_file.parse(content, stripper)
                reason = ignored and f"{path} was read without {', '.join(ignored)}."
            except UneditableError as error:
                found.skipped.add(name)
                reason = f"Skipped {path}, which {error}"
            found.problems.extend([{"file": path, "reason": reason}] if reason else [])
        return found

    def source(self, name: str) -> tuple[TeamSource, int]:
        """Say which commit last changed a file, and when. Rewritten history leaves only the tip."""
        commit = self._last_changes.get(name, self.tip)
        return TeamSource(name, commit.id[:_SHORT_HASH], commit.author), commit.written_at

    def contains(self, commit: str) -> bool:
        return self.checkout.git("merge-base", "--is-ancestor", commit, self.tip.id) is not None

    @cached_property
    def _last_changes(self) -> dict[str, BranchCommit]:
        shape = ("--topo-order", "-c", "--root", "--name-only", "--no-renames", _COMMIT_FORMAT)
        found: dict[str, BranchCommit] = {}
        commit = self.tip
        for field in self._git("log", *_PLAIN_LOG, *shape, self.tip.id, "--", TEAM_FOLDER).split(
            "\0"
        ):
            if field.startswith("/"):  # which no path does
                commit = self._commit(field)
            elif name := field.lstrip("\n").removeprefix(f"{TEAM_FOLDER}/"):
                found.setdefault(Stripper().label(name), commit)
        return found

    def _commit(self, header: str) -> BranchCommit:
        _, about, author = header.split("/", 2)
        commit, written, committed, *parents = about.split(" ")
        repository = self.checkout.place.repository
        if repository and not any(parents) and Path(repository.git_directory, "shallow").exists():
            author = "someone before this shallow clone begins"
        times = (min(int(seconds or 0) * 1000, now()) for seconds in (written, committed))
        return BranchCommit(commit, next(times), next(times), Stripper().label(author))

    def _git(self, *arguments: str) -> str:
        """Ask git. A failure must not pass for a folder that was emptied."""
        if (answer := self.checkout.git(*arguments)) is None:
            raise AmnesiaError(
                f"Git could not read {TEAM_FOLDER}/ on {self.name}, so the team's rules stay "
                "as they were. Check that branch out once, or run `git fetch`."
            )
        return answer
