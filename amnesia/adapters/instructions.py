"""Which instruction files a client loads, and when, as data.

`import` reads every file that is named here. The brief leaves out only what is sure to be in a
session's first request, which `tests/real_clients/test_instruction_files.py` holds to the clients.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple

Where = Literal["own", "working folder", "top and working folder", "top down", "root down"]
"""Where a client looks: its home, or folders on the way to the working folder.

The top is the repository's, and the root is the file system's.
"""
Includes = Literal["", "beside", "in working folder", "anywhere"]
"""Which files that an `@path` names are loaded too. `beside` is under the folder looked in."""


class Files(NamedTuple):
    """Files that a client loads alike."""

    globs: tuple[str, ...]
    """They start from each folder that is looked in, or with `~/`."""
    where: Where
    at_start: bool = True
    """False if they are loaded only for some tasks, or only by some versions."""
    first_only: bool = False
    """Whether only the first of `globs` that exists in a folder is loaded."""
    unless: tuple[str, ...] = ()
    """Names that keep these files out, if any folder that is looked in has one."""
    includes: Includes = ""
    paths_key: str = ""
    """The key in front matter that holds a file back until a path that it names is touched."""
    max_bytes: int = 0
    """How much of all these files together is loaded. 0 if there is no limit."""


class Instructions(NamedTuple):
    files: tuple[Files, ...] = ()
    personal: tuple[str, ...] = ()
    """Names that are kept out of git by custom."""
    drops_comments: bool = False
    subagents: tuple[str, ...] = ()
    """The kinds of subagent that are known to load the same files as their session."""
    settings: tuple[str, ...] = ()
    """The client's settings files, in its home or in its folder within a project."""
    is_altered: Callable[[str], bool] = lambda _settings: False
    """Whether the text of a settings file may make the client load less."""

    def globs(self, *, own: bool) -> list[str]:
        """List the patterns for the person's own files, or those for a project's."""
        return [g for files in self.files if (files.where == "own") == own for g in files.globs]
