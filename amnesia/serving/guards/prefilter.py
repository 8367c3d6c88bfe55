"""The first look at a tool call, which ends the hook unless a guard or trigger may match.

It runs before every command and edit, so it imports only what Python has already loaded.
"""

import marshal
import os

from amnesia.core.home import home_folder

FILE = ("local", "prefilter")
_STORE = "amnesia.db"
_QUOTES = "\"'\\"
_BETWEEN_WORDS = {ord(c): None if c in _QUOTES else " " for c in "\"'\\`$(){}<>|&;=/.@:"}
_UNQUOTED = dict.fromkeys(map(ord, _QUOTES))

Prefilter = list[list[tuple[str, ...]]]
"""What a call must hold to match a pattern: words of a script, texts in it, or texts in a path."""


def is_watched(given: dict[str, object]) -> bool:
    """Tell whether a guard or trigger of any project may match a call. In doubt, it may."""
    if saved := load(home := home_folder()):
        return may_match(saved[1], *subject(given))
    return os.path.exists(os.path.join(home, _STORE))


def load(home: str) -> tuple[int, Prefilter] | None:
    """Read the filter and the stamp of its rules, unless it was made for another store file."""
    try:
        with open(os.path.join(home, *FILE), "rb") as file:
            inode, stamp, wanted = marshal.loads(file.read())  # noqa: S302 - Amnesia's own file
        return (stamp, wanted) if inode == os.stat(os.path.join(home, _STORE)).st_ino else None
    except (OSError, EOFError, ValueError, TypeError):
        return None


def subject(given: dict[str, object]) -> tuple[str, str, str]:
    """Return a call's script, its file or the headers of its patch, and its own folder."""
    arguments = given.get("tool_input")
    if not isinstance(arguments, dict):
        return "", "", ""

    def text(*keys: str) -> str:
        return next((v for v in map(arguments.get, keys) if v and isinstance(v, str)), "")

    script, paths = text("command", "cmd"), text("file_path", "notebook_path")
    if script.lstrip().startswith("*** Begin Patch"):
        script, paths = "", "\n".join(line for line in script.split("\n") if line[:4] == "*** ")
    if given.get("tool_name") == "PowerShell":  # its backslash parts folders, and escapes nothing
        script = script.replace("\\", "/")
    cwd = given.get("cwd")
    folder = cwd if cwd and isinstance(cwd, str) else os.getcwd()
    return script, paths, os.path.join(folder, text("workdir", "dir_path"))


def words_in(script: str) -> set[str]:
    """Split a script so coarsely that `/bin/pip3` and `"pip"` both hold `pip`."""
    return {word.rstrip("0123456789") for word in script.translate(_BETWEEN_WORDS).split()}


def may_match(prefilter: Prefilter, script: str, paths: str, folder: str) -> bool:
    in_words, in_script, in_paths = prefilter
    haystacks = (
        (in_words, words_in(script)),
        (in_script, script and f"{folder}\n{script.translate(_UNQUOTED)}".lower()),
        (in_paths, paths and f"{folder}\n{paths}".lower()),
    )
    return any(
        all(part in haystack for part in needle)
        for wanted, haystack in haystacks
        if haystack
        for needle in wanted
    )
