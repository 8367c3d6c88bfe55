"""How a command is written as one line for a client's shell, and how that shell is started."""

import os
import re
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from amnesia.adapters.wiring import Shell

Shells = tuple[Shell, ...]
"""The shells that a client tries on Windows, in order. With none, it splits the line itself."""

_NEEDS_NO_QUOTES = re.compile(r"[\w./:~+-]+")
_EXPANDS_IN_DOUBLE_QUOTES = re.compile(r"[$`]")
_MAX_PATH_CHARS = 1 << 15


def spelled(command: Sequence[str], shells: Shells) -> str:
    """Write a command as a line that means the same to each of a client's shells."""
    if sys.platform != "win32":
        return shlex.join(command)
    program, *arguments = command
    if len(shells) > 1:  # they all agree only on a program that needs no quotes
        program = _shortened(program)
    shell = _installed(shells)[0] or next(iter(shells), None)
    expands = shell in {"git-bash", "powershell"}
    line = " ".join(_quoted(word, expands=expands) for word in (program, *arguments))
    if not expands or line[0] not in "\"'":
        return line
    # PowerShell takes a leading quote for a string, and bash refuses its `&`.
    return f"& {line}" if shells == ("powershell",) else _opened_late(line)


def words_of(line: str) -> tuple[str, ...]:
    """Split a line, with each operator as a word of its own. An open quote gives no words."""
    words = shlex.shlex(line.removeprefix("& "), posix=True, punctuation_chars=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":
        words.escape = ""
    try:
        return tuple(words)
    except ValueError:
        return ()


def invocation(line: str, shells: Shells) -> Sequence[str] | None:
    """Return what a client starts to run a line, or None if it has no shell to do it with."""
    if not shells:
        return words_of(line)
    if sys.platform != "win32":
        return "/bin/sh", "-c", line
    match _installed(shells):
        case "git-bash", program:
            return program, "-c", line
        case "powershell", program:
            return program, "-NoProfile", "-NonInteractive", "-Command", line
        case "cmd", program:  # as one string, since cmd does not read escaped quotes
            return f'"{program}" /C "{line}"'
    return None


def _quoted(word: str, *, expands: bool) -> str:
    if _NEEDS_NO_QUOTES.fullmatch(word):
        return word
    if not (expands and _EXPANDS_IN_DOUBLE_QUOTES.search(word)):
        return f'"{word}"'
    # PowerShell joins pieces in different quotes only if the word starts outside them.
    return _opened_late(shlex.quote(word))


def _opened_late(quoted: str) -> str:
    """Move the opening quote to after the path's first slash."""
    return quoted[1:].replace("/", f"/{quoted[0]}", 1)


def _shortened(program: str) -> str:
    """Give each folder that needs quotes its 8.3 name, if the volume keeps those."""
    *folders, name = program.split("/")
    short = _short_path(program).split("/")[:-1]
    if len(short) != len(folders):
        return program
    plain = (a if _NEEDS_NO_QUOTES.fullmatch(a) else b for a, b in zip(folders, short, strict=True))
    shortened = "/".join((*plain, name))
    return shortened if _NEEDS_NO_QUOTES.fullmatch(shortened) else program


def _short_path(path: str) -> str:
    import ctypes

    short = ctypes.create_unicode_buffer(_MAX_PATH_CHARS)
    if system := getattr(ctypes, "windll", None):
        system.kernel32.GetShortPathNameW(path.replace("/", "\\"), short, len(short))
    return str(short.value).replace("\\", "/")


def _installed(shells: Shells) -> tuple[Shell | None, str]:
    """Find the first of the shells that this machine has, and its program."""
    found = ((shell, path) for shell in shells for path in _places(shell) if path)
    return next(((shell, path) for shell, path in found if Path(path).is_file()), (None, ""))


def _places(shell: Shell) -> list[str | None]:
    if shell == "cmd":
        return [os.environ.get("COMSPEC")]
    if shell == "powershell":
        return [_on_path("pwsh.exe"), _on_path("powershell.exe")]
    # The bash on PATH is often WSL's, so Git's is looked for beside git.
    git = _on_path("git.exe")
    beside_git = [str(top / "bin/bash.exe") for top in Path(git).parents[1:3]] if git else []
    return [os.environ.get("CLAUDE_CODE_GIT_BASH_PATH"), *beside_git]


def _on_path(name: str) -> str | None:
    """Search PATH alone: on Windows, `shutil.which` starts in the working folder."""
    folders = filter(Path.is_absolute, map(Path, os.get_exec_path()))
    return next((str(folder / name) for folder in folders if (folder / name).is_file()), None)
