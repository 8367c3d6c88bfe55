"""The programs that a tool call would start, and the files that it would change."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from amnesia.core.lazy import pattern
from amnesia.core.strip.programs import MAX_NESTING, inner_script, operands, program_name, started
from amnesia.core.strip.shell import Command, commands_in, resolved

_IN_PLACE = pattern(r"-[Enprs]*i.*|--in-place.*")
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


def _in_script(script: str, folder: str, depth: int) -> Iterator[ToolAction]:
    for command in commands_in(script, folder) if depth < MAX_NESTING else ():
        changed = list(command.written)
        for words in _runs(command.words):
            yield Run(words, command.folder)
            changed += _changed_by(words, command)
            if inner := inner_script(words, command):
                yield from _in_script(inner, command.folder, depth + 1)
        yield from (Edit(resolved(file, command.folder), by_shell=True) for file in changed)


def _runs(command: list[str]) -> Iterator[list[str]]:
    """Yield what a command starts, and what `find -exec` starts in turn."""
    for words in started(command):
        yield words
        for position, word in enumerate(words) if program_name(words[0]) == "find" else ():
            if word in {"-exec", "-execdir"}:
                yield words[position + 1 :] or [""]


def _changed_by(words: list[str], command: Command) -> Iterable[str]:
    name, files = program_name(words[0]), operands(words)
    if name == "apply_patch":
        return patched_files("\n".join((command.given, *files)))
    if name in {"sed", "perl"} and any(map(_IN_PLACE.fullmatch, words)):
        return files[1:]  # the first is the script
    if name == "cp":
        return files[-1:]
    return files if name in CHANGE_FILES else ()


def patched_files(patch: str) -> tuple[str, ...]:
    """List the files named in an `apply_patch` envelope or a unified diff."""
    return tuple(_PATCHED_FILE.findall(patch))
