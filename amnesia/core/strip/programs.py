"""The programs that a command line starts, and the few known words of it that are stored."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from amnesia.core.lazy import pattern
from amnesia.core.strip import vocabulary
from amnesia.core.strip.secrets import strip_secrets
from amnesia.core.strip.shell import Command, commands_in
from amnesia.core.timeline import LIST_SEPARATOR

MAX_NESTING = 8
"""How many shells within shells are looked into."""

_SCRIPT = "[script]"
_MAX_PROGRAMS = 12
_MAX_WORDS = 64
_MAX_READ_CHARS = 200_000
_MAX_CACHED_CHARS = 500

_NAME = pattern(r"[a-z][a-z\d_+-]{0,23}|python[\d.]+|[A-Z][a-z]+-[A-Z][A-Za-z]{1,20}")
_SCRIPT_FILE = pattern(r"[/\\]|\.(?:sh|py|js|ts|rb|ps1|bat)\Z")
_ASSIGNMENT = pattern(r"[A-Za-z_]\w*\+?=")
_SCRIPT_OPTION = pattern(r"-[a-z]*c[a-z]*")
_FOLDER_BACKSLASH = pattern(r"\\(?<=[\w.:]\\)(?=[\w.])")
_VERSIONED_PYTHON = pattern(r"(python|pip)[\d.]+")


def programs(command_line: str) -> str:
    """Name the program at the head of each pipeline, with its known subcommands."""
    return (_cached if len(command_line) <= _MAX_CACHED_CHARS else _programs)(command_line)


def _programs(command_line: str) -> str:
    found: dict[str, None] = {}
    # To the shell's grammar, the backslashes of a Windows path would be escapes.
    script = _FOLDER_BACKSLASH.sub("/", command_line[:_MAX_READ_CHARS])
    for words in _main_commands(script):
        if program := _program(words):
            found[program] = None
        if len(found) == _MAX_PROGRAMS:
            break
    return LIST_SEPARATOR.join(found)


_cached = lru_cache(maxsize=4096)(_programs)


def started(words: list[str]) -> Iterator[list[str]]:
    """Yield a command from each program in it: `sudo npm i` starts both sudo and npm."""
    wrapper, is_value = "", False
    for position, word in enumerate(words):
        if is_value:
            is_value = False
        elif wrapper == "command" and word in {"-v", "-V"}:  # it only looks a name up
            return
        elif wrapper == "rtk" and word in {"proxy", "test", "err"}:  # these take a whole command
            continue
        elif wrapper and (word[:1] == "-" or word[:1].isdigit()):
            is_value = word in vocabulary.WRAPPER_OPTIONS_WITH_VALUE
        elif not _ASSIGNMENT.match(word):
            yield words[position:]
            if (wrapper := program_name(word)) not in vocabulary.WRAPPERS:
                return


def inner_script(words: list[str], command: Command) -> str:
    """Return the script that a program of a command hands to a shell, if it does."""
    if words[0] == "eval":
        return " ".join(words[1:])
    if program_name(words[0]) not in vocabulary.SHELLS:
        return ""
    scripts = (text for flag, text in pairwise(words) if _SCRIPT_OPTION.fullmatch(flag))
    return next(scripts, "" if operands(words) else command.given)


def operands(words: list[str]) -> list[str]:
    return [word for word in words[1:] if word and word[0] != "-"]


def _main_commands(script: str, depth: int = 0) -> Iterator[list[str]]:
    """Yield the words of each pipeline's first command, past wrappers and within `bash -c`."""
    for command in commands_in(script, "") if depth < MAX_NESTING else ():
        for words in () if command.is_helper else started(command.words[:_MAX_WORDS]):
            name = unversioned_name(words[0])
            # In PowerShell, a quoted word at the start of a command is only a text.
            may_be_text = words[0] in command.quoted and name not in vocabulary.KNOWN
            if inner := inner_script(words, command):
                yield from _main_commands(inner, depth + 1)
            elif name not in vocabulary.WRAPPERS and (not may_be_text or "/" in words[0]):
                yield words


def _program(words: list[str]) -> str:
    if words[0] in vocabulary.NOT_PROGRAMS:
        return ""
    name = unversioned_name(words[0])
    if name in vocabulary.KNOWN:
        return " ".join(_known_words(name, words[1:]))
    if _SCRIPT_FILE.search(words[0]):
        return _SCRIPT
    is_plain = _NAME.fullmatch(name) and (name.isalpha() or strip_secrets(name) == name)
    return name if is_plain else ""


def program_name(word: str) -> str:
    return word.replace("\\", "/").rpartition("/")[2].removesuffix(".exe").removesuffix(".cmd")


@lru_cache(maxsize=1024)
def unversioned_name(word: str) -> str:
    """Return a program's name, with `python3.12` as `python`."""
    name = program_name(word)
    return versioned[1] if (versioned := _VERSIONED_PYTHON.fullmatch(name)) else name


def _known_words(program: str, arguments: list[str]) -> list[str]:
    """Name a program and its subcommands or, after a runner, the program that it runs."""
    kept = [program]
    is_value = False
    for position, word in enumerate(arguments):
        command = " ".join(kept)
        task = word.partition(":")[0]
        if is_value:
            is_value = False
        elif task in vocabulary.SUBCOMMANDS.get(command, ()):
            kept.append(task)
        elif word.startswith(("-", "+")):
            is_value = word in vocabulary.OPTIONS_WITH_VALUE.get(program, ())
        elif command in vocabulary.RUNNERS:
            name = unversioned_name(word).partition("@")[0]
            if name in vocabulary.KNOWN:
                kept += _known_words(name, arguments[position + 1 :])
            break
        elif not _ASSIGNMENT.match(word):
            break
    return kept[:-1] if kept[-1] == "-m" else kept
