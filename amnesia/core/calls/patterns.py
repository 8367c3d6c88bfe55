"""Patterns for tool calls: `command:npm install`, `program:git commit` and `path:.env*`.

A guard's `command:` is held to the letter, since a wrong refusal stops work. A trigger's `program:`
only brings a reminder, so it also sees through `uv run` and the like.
"""

import re
import shlex
from collections.abc import Iterator
from functools import cache

from amnesia.core.calls.actions import CHANGE_FILES
from amnesia.core.lazy import pattern
from amnesia.core.strip import vocabulary
from amnesia.core.strip.programs import program_name, unversioned_name

COMMAND, PROGRAM, PATH = "command:", "program:", "path:"

SYNONYMS = {
    "npm": {"i": "install", "add": "install", "-g": "--global", "-D": "--save-dev"},
    "pnpm": {"i": "install"},
    "bun": {"i": "install"},
    "git push": {"-f": "--force"},
    "git commit": {"-n": "--no-verify", "-a": "--all"},
    "git add": {"-A": "--all", "-f": "--force"},
    "rm": {"-R": "-r", "--recursive": "-r", "--force": "-f"},
}
_LAUNCHERS = frozenset({"npx", "bunx", "uvx", "pnpm dlx", "yarn dlx", "python -m", "py -m"})
_LETTERS = pattern(r"-[A-Za-z]{2,6}")
_WILD = pattern(r"(\*\*/?|\*|\?)")
_WILD_MEANS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def names_command(wanted: str, words: list[str]) -> bool:
    """Tell whether a `command:` or `program:` pattern names a command."""
    program, *arguments = words_of(wanted)
    if wanted.startswith(PROGRAM):
        runners = vocabulary.RUNNERS
    else:  # a guard against bare `tsc` may well ask for `npx tsc`
        runners = _LAUNCHERS if arguments else frozenset()
    return any(
        _is_program(program, run[0], strictly=wanted.startswith(COMMAND))
        and _has_arguments(unversioned_name(program), arguments, run[1:])
        for run in _behind(words, runners)
    )


def names_path(wanted: str, path: str) -> bool:
    """Tell whether a `path:` pattern names a file or a folder above it, at any depth."""
    return bool(_glob(wanted).search(path.replace("\\", "/")))


@cache
def words_of(wanted: str) -> tuple[str, ...]:
    return tuple(shlex.split(wanted.partition(":")[2]))


def literal_parts(wanted: str) -> list[str]:
    """List the texts that stand in every path that a `path:` pattern names."""
    parts = _WILD.split(wanted.removeprefix(PATH).lower())[::2]
    return [name for part in parts for name in part.split("/") if name]


@cache
def _glob(wanted: str) -> re.Pattern[str]:
    parts = _WILD.split(wanted.removeprefix(PATH).rstrip("/"))
    source = "".join(_WILD_MEANS.get(part) or re.escape(part) for part in parts)
    return re.compile(f"(?:^|/){source}(?:/|$)", re.IGNORECASE)  # as macOS and Windows see names


def _is_program(wanted: str, word: str, *, strictly: bool) -> bool:
    name = program_name(wanted)
    if strictly and name == "python":  # the rule may be to use `python3`
        return program_name(word) == name
    return name in {program_name(word), unversioned_name(word)}


def _behind(words: list[str], runners: frozenset[str]) -> Iterator[list[str]]:
    """Yield a command, and then the one that it runs, if it is one of `runners`."""
    yield words
    name = unversioned_name(words[0])
    length = 2 if " ".join((name, *words[1:2])) in runners else int(name in runners)
    with_value = vocabulary.OPTIONS_WITH_VALUE.get(name, ())
    for position, word in enumerate(words[length:], length) if length else ():
        if not (word.startswith("-") or words[position - 1] in with_value):
            package = word[:1] + word[1:].partition("@")[0]
            yield from _behind([package, *words[position + 1 :]], runners)
            return


def _has_arguments(program: str, wanted: list[str], given: list[str]) -> bool:
    """Tell whether the options are all there, and the other words in their order."""
    operands = [word for word in wanted if not word.startswith("-")]
    synonyms = SYNONYMS.get(" ".join((program, *operands[:1])), SYNONYMS.get(program, {}))
    operands, given = ([synonyms.get(word, word) for word in each] for each in (operands, given))
    needed, found = _options(wanted, synonyms), _options(given, synonyms)
    found |= {option.partition("=")[0] for option in found}
    return needed <= found and _has_operands(program, operands, given)


def _options(words: list[str], synonyms: dict[str, str]) -> set[str]:
    """Collect the options, with `-rf` as `-r` and `-f`."""
    found = set()
    for word in words[: words.index("--")] if "--" in words else words:
        if _LETTERS.fullmatch(word):
            found |= {f"-{letter}" for letter in word[1:]}
        elif word.startswith("-"):
            found.add(word)
    return {synonyms.get(option, option) for option in found}


def _has_operands(program: str, wanted: list[str], given: list[str]) -> bool:
    """Find the words in order. A subcommand must come next, but an option's value may stand by."""
    with_value = vocabulary.OPTIONS_WITH_VALUE.get(program, ())
    rest = zip(("", *given), given, strict=False)
    for number, operand in enumerate(wanted):
        known = vocabulary.SUBCOMMANDS.get(" ".join((program, *wanted[:number])), ())
        is_subcommand = operand in known or not (number or program in CHANGE_FILES)
        for before, word in rest:
            if word.startswith(("-", "+")) or before in with_value:
                continue
            if _as_path(word) == _as_path(operand):
                break
            may_be_value = before.startswith("-") and "=" not in before and word not in known
            if is_subcommand and not may_be_value:
                return False
        else:
            return False
    return True


def _as_path(word: str) -> str:
    return word.removeprefix("./").rstrip("/") or "."
