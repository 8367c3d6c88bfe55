"""Which repository a folder belongs to, and the aliases by which that project is known."""

import os
import posixpath
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from amnesia.core.lazy import pattern
from amnesia.core.timeline import Alias, digest

_REMOTE, _FIRST_COMMIT, _CHECKOUT, _GIT_DIRECTORY, _FOLDER = range(5)
GIT_SECONDS = 10
_REDIRECTS = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"}

_HOME_LIKE = pattern(
    r"(?:[a-z]:|/mnt/[a-z])?(?:(?:/var|/usr|/export)?/(?:home|users)(?:/[^/]+)?|/root)?/?",
    re.IGNORECASE,
)
_IGNORES_CASE = pattern(r"[A-Z]:/|/Users/|/mnt/[a-z]/")
_AGENT_WORKTREE = pattern(r"/(?:\.claude/worktrees|\.worktrees)/.*")
_REMOTE_SECTION = re.compile(r'^\s*\[remote "([^"\n]*)"\]([^\[]*)', re.MULTILINE)
_URL = re.compile(r'^\s*url\s*=\s*"?([^"\r\n]+)', re.MULTILINE)
_ADDRESS = pattern(r"(?:[\w+.-]+://)?(?:[^/]*@)?(?P<host>[^/:]*)(?::\d+(?=/))?[:/]*(?P<path>.*)")


class Repository(NamedTuple):
    top: str
    """The top of the working tree that was asked about."""
    main: str
    """The top of the main working tree, which differs for a worktree."""
    git_directory: str
    remotes: tuple[str, ...]
    """Its normalised remotes, with `origin` first."""


Locate = Callable[[str], Repository | None]


def tidy(folder: str | Path) -> str:
    """Spell a folder one way, whichever system and client recorded it."""
    folder = str(folder).removeprefix("\\\\?\\")
    if re.match(r"[A-Za-z]:[\\/]|\\\\", folder):
        folder = folder[0].upper() + folder[1:].replace("\\", "/")
    if not folder.strip("./") and not folder.startswith("/"):
        return ""  # "." says nothing of where the client was
    folder = posixpath.normpath(folder) if "/." in folder else folder
    return folder.rstrip("/") or folder[:1]


def is_home_like(folder: str) -> bool:
    """Tell whether this is a home folder or above one, where a repository is only dotfiles."""
    home = os.path.expanduser("~")  # noqa: PTH111 - much quicker than `Path.home`
    return bool(_HOME_LIKE.fullmatch(folder)) or folder == tidy(home)


def locate(folder: str) -> Repository | None:
    """Find the repository around a folder, without running git. The folder may be gone."""
    start = Path(folder)
    if not start.is_absolute() or folder.startswith("//"):  # a dead network share would hang
        return None
    try:
        for top in (start, *start.parents):
            if top != start and is_home_like(tidy(top)):
                break
            if git_directory := _git_directory(top):
                bare = git_directory.name != ".git"
                main = git_directory.with_suffix("") if bare else git_directory.parent
                return Repository(
                    tidy(top), tidy(main), tidy(git_directory), _remotes(git_directory)
                )
    except (OSError, ValueError, RuntimeError):
        pass
    return None


def _git_directory(top: Path) -> Path | None:
    """Find the directory that all of a repository's worktrees share."""
    own = top / ".git"
    if own.is_file():
        own = top / os.fsdecode(own.read_bytes()).removeprefix("gitdir:").strip()
    if not (own / "HEAD").is_file():
        return None
    if (pointer := own / "commondir").is_file():
        own /= os.fsdecode(pointer.read_bytes()).strip()
    return own.resolve()


def _remotes(git_directory: Path) -> tuple[str, ...]:
    try:
        config = (git_directory / "config").read_text(encoding="utf-8", errors="replace")
    except OSError:
        return ()
    sections = sorted(_REMOTE_SECTION.findall(config), key=lambda section: section[0] != "origin")
    return tuple(normal_remote(url[1]) for _, body in sections if (url := _URL.search(body)))


def normal_remote(url: str) -> str:
    """Reduce a remote to `host/owner/name`, the same over SSH and HTTPS, without any login."""
    address = _ADDRESS.match(url.strip().replace("\\", "/"))
    path = address["path"].rstrip("/").removesuffix(".git").rstrip("/") if address else ""
    return f"{address['host']}/{path}".lower() if address and path else ""


def first_commit(repository: Repository, seconds: float = GIT_SECONDS) -> str:
    """Return the root commit. Empty if there is none, the clone is shallow, or git is too slow."""
    if Path(repository.git_directory, "shallow").exists():
        return ""
    roots = git(
        repository.top,
        ["rev-list", "--max-parents=0", "--first-parent", "--branches"],
        seconds,
    )
    return (roots or "").strip().rpartition("\n")[2]


def git(folder: str, arguments: list[str], seconds: float) -> str | None:
    """Return git's output, or None if it fails or is slow. It locks, fetches and starts nothing."""
    import subprocess

    inherited = {name: value for name, value in os.environ.items() if name not in _REDIRECTS}
    try:
        done = subprocess.run(  # noqa: S603
            ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-C", folder, *arguments],  # noqa: S607
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=max(seconds, 0),
            env={**inherited, "GIT_NO_LAZY_FETCH": "1"},
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return done.stdout.decode("utf-8", "replace")


def folder_alias(folder: str) -> Alias:
    folder = _AGENT_WORKTREE.sub("", folder)
    key = digest("folder", folder.casefold() if _IGNORES_CASE.match(folder) else folder)
    # Of a folder and its subfolders, the top one names the project.
    return Alias(key, _FOLDER + folder.count("/"), _name(folder), strong=False)


def remote_aliases(remote: str, folder: str) -> list[Alias]:
    """Make a remote's aliases. That of its name and folder survives a fork or a transfer."""
    name = remote_name(remote)
    aliases = [Alias(digest("remote", remote), _REMOTE, name, strong=True)]
    if folder:
        aliases.append(Alias(digest("checkout", name, folder), _CHECKOUT, name, strong=True))
    return aliases


def remote_name(remote: str) -> str:
    return remote.rpartition("/")[2]


def repository_aliases(repository: Repository, commit: str) -> list[Alias]:
    """Make a repository's aliases, strongest first. A second remote may be another project's."""
    name = _name(repository.main)
    remote = next(iter(repository.remotes), "")
    # A remote that is a relative path means something else in every clone.
    is_absolute = remote and remote[0] != "."
    # Repositories made from one starter share a first commit, so on its own that joins only those
    # with no hosted remote. The others must also share a name or a place.
    is_hosted = is_absolute and remote[0] != "/"
    shared = {remote_name(remote), name.lower(), repository.git_directory}
    marks = sorted(shared if is_hosted else {*shared, ""}) if commit else []
    return [
        *(remote_aliases(remote, repository.top) if is_absolute else []),
        *(
            Alias(digest("commit", commit, mark), _FIRST_COMMIT, name, strong=True)
            for mark in marks
        ),
        Alias(digest("git", repository.git_directory), _GIT_DIRECTORY, name, strong=False),
        folder_alias(repository.top),
    ]


def _name(folder: str) -> str:
    """Name a project for its folder, but not for a home folder, whose name is the person's."""
    return "home-folder" if is_home_like(folder) else folder.rpartition("/")[2]
