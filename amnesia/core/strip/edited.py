"""An edited file's path in its project, as a hash that is the same in every clone and worktree."""

import posixpath
from unicodedata import normalize

from amnesia.core.lazy import pattern
from amnesia.core.strip.fingerprint import short_hash
from amnesia.core.strip.paths import within

_OUTSIDE = "-"
_AGENT_WORKTREE = pattern(r"^(?:.*/)?(?:\.claude/worktrees|\.worktrees)/[^/]+/")


def edit_key(file: str, folder: str, tops: tuple[str, ...]) -> str:
    """Hash a file's path below the first of `tops` that holds it, or give "-" if none does."""
    path = next(filter(None, (within(file, (folder, top)) for top in tops)), "")
    return path_key(path) if path else _OUTSIDE


def path_key(path: str) -> str:
    """Hash a path from a project's top. Case is ignored, as macOS and Windows ignore it."""
    plain = normalize("NFC", posixpath.normpath(path.replace("\\", "/"))).casefold()
    return short_hash("path", _AGENT_WORKTREE.sub("", plain))
