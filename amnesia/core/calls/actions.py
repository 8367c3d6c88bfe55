"""The programs that a tool call would start, and the files that it would change."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from amnesia.core.calls.script import Command, commands_in, resolved
from amnesia.core.lazy import pattern
from amnesia.core.strip import vocabulary

_MAX_NESTING = 8
_ASSIGNMENT = pattern(r"[A-Za-z_]\w*\+?=")
_SCRIPT_OPTION = pattern(r"-[a-z]*c[a-z]*")
_IN_PLACE = pattern(r"-[Enprs]*i.*|--in-place.*")
_WRAPPERS = vocabulary.WRAPPERS | {"xargs", "watch", "rtk"}
_WITH_VALUE = vocabulary.WRAPPER_OPTIONS_WITH_VALUE | {"-I"}
CHANGE_FILES = frozenset({"rm", "mv", "tee", "touch", "truncate"})
"""The programs that change every file that they are given."""

_PATCHED_FILE = pattern(
    r"^(?:\*\*\* (?:(?:Add|Update|Delete) File|Move to): |\+\+\+ (?:b/)?(?!/dev/null))([^\t\r\n]+)",
    re.MULTILINE,
)


class Run(NamedTuple):
    words: list[str]
    folder: str


class Edit(NamedTuple):
    file: str
    by_shell: bool = False

    @property
    def folder(self) -> str:
        return os.path.dirname(self.file)

    def within(self, top: str) -> str:
        """Return the file's path from `top`, or all of it if it lies elsewhere."""
        return self.file.removeprefix(os.path.join(top, ""))


ToolAction = Run | Edit


def actions_of(script: str, files: Iterable[str], folder: str) -> list[ToolAction]:
    return [*(Edit(resolved(file, folder)) for file in files), *_in_script(script, folder, 0)]


def program_name(word: str) -> str:
    return word.replace("\\", "/").rpartition("/")[2].removesuffix(".exe").removesuffix(".cmd")


def _in_script(script: str, folder: str, depth: int) -> Iterator[ToolAction]:
    for command in commands_in(script, folder) if depth < _MAX_NESTING else ():
        changed = list(command.written)
        for words in _started(command.words):
            yield Run(words, command.folder)
            changed += _changed_by(words, command)
            if inner := _script_for(words, command):
                yield from _in_script(inner, command.folder, depth + 1)
        yield from (Edit(resolved(file, command.folder), by_shell=True) for file in changed)


def _started(words: list[str]) -> Iterator[list[str]]:
    """Yield a command from each program in it: `sudo npm i` starts both sudo and npm."""
    wrapper, is_value = "", False
    for position, word in enumerate(words):
        if is_value:
            is_value = False
        elif wrapper == "command" and word in {"-v", "-V"}:  # it only looks a name up
            return
        elif wrapper and (word[:1] == "-" or word[:1].isdigit()):
            is_value = word in _WITH_VALUE
        elif not _ASSIGNMENT.match(word):
            yield words[position:]
            if (wrapper := program_name(word)) not in _WRAPPERS:
                break
    if wrapper == "find":
        for position, word in enumerate(words):
            if word in {"-exec", "-execdir"}:
                yield words[position + 1 :] or [""]


def _script_for(words: list[str], command: Command) -> str:
    """Return the script that a command hands to a shell."""
    if words[0] == "eval":
        return " ".join(words[1:])
    if program_name(words[0]) not in vocabulary.SHELLS:
        return ""
    scripts = (text for flag, text in zip(words, words[1:]) if _SCRIPT_OPTION.fullmatch(flag))  # noqa: B905, RUF007
    return next(scripts, "" if _operands(words) else command.given)


def _changed_by(words: list[str], command: Command) -> Iterable[str]:
    name, operands = program_name(words[0]), _operands(words)
    if name == "apply_patch":
        return patched_files("\n".join((command.given, *operands)))
    if name in {"sed", "perl"} and any(map(_IN_PLACE.fullmatch, words)):
        return operands[1:]  # the first is the script
    if name == "cp":
        return operands[-1:]
    return operands if name in CHANGE_FILES else ()


def _operands(words: list[str]) -> list[str]:
    return [word for word in words[1:] if word and word[0] != "-"]


def patched_files(patch: str) -> tuple[str, ...]:
    """List the files named in an `apply_patch` envelope or a unified diff."""
    return tuple(_PATCHED_FILE.findall(patch))
