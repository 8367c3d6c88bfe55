"""A command line, reduced to the programs it runs. Past a program's name, only known words stay."""

from collections.abc import Iterator
from functools import lru_cache

from amnesia.core.lazy import pattern
from amnesia.core.strip import vocabulary
from amnesia.core.strip.secrets import strip_secrets
from amnesia.core.strip.shell import OPAQUE, pipeline_heads
from amnesia.core.timeline import LIST_SEPARATOR

_SCRIPT = "[script]"
_MAX_PROGRAMS = 12
_MAX_WORDS = 32
_MAX_CACHED_CHARS = 500

_NAME = pattern(r"[a-z][a-z\d_+-]{0,23}|python[\d.]+|[A-Z][a-z]+-[A-Z][A-Za-z]{1,20}")
_SCRIPT_FILE = pattern(r"[/\\]|\.(?:sh|py|js|ts|rb|ps1|bat)\Z")
_ASSIGNMENT = pattern(r"[A-Za-z_]\w*\+?=")
_SCRIPT_OPTION = pattern(r"-[a-z]*c")
_VERSIONED_PYTHON = pattern(r"(python|pip)[\d.]+")


def programs(command_line: str) -> str:
    return (_cached if len(command_line) <= _MAX_CACHED_CHARS else _programs)(command_line)


def _programs(command_line: str) -> str:
    found: dict[str, None] = {}
    for words in _commands(command_line):
        if program := _program(words):
            found[program] = None
        if len(found) == _MAX_PROGRAMS:
            break
    return LIST_SEPARATOR.join(found)


_cached = lru_cache(maxsize=4096)(_programs)


def _commands(script: str) -> Iterator[list[str]]:
    """Yield each command's words, looking into `bash -c '...'`. Quotes nest only twice."""
    for head in pipeline_heads(script):
        match words := _unwrapped(head)[:_MAX_WORDS]:
            case [shell, option, inner, *_] if (
                _base_name(shell) in vocabulary.SHELLS
                and _SCRIPT_OPTION.fullmatch(option)
                and inner.rfind(OPAQUE) == 0
                and inner != OPAQUE
            ):
                yield from _commands(inner[1:])
            case _:
                yield words


def _unwrapped(words: list[str]) -> list[str]:
    """Skip the keywords, assignments and wrappers that come before the program."""
    wrapped = is_value = False
    for position, word in enumerate(words):
        if is_value:
            is_value = False
        elif wrapped and word in {"-v", "-V"}:  # `command -v` only looks a name up
            break
        elif word in vocabulary.WRAPPERS:
            wrapped = True
        elif wrapped and (word[0] == "-" or word[0].isdigit()):
            is_value = word in vocabulary.WRAPPER_OPTIONS_WITH_VALUE
        elif not _ASSIGNMENT.match(word):
            return words[position:]
    return []


def _program(words: list[str]) -> str:
    if not words or words[0] in vocabulary.NOT_PROGRAMS:
        return ""
    name = _base_name(words[0])
    if name in vocabulary.KNOWN:
        return " ".join(_known_words(name, words[1:]))
    if _SCRIPT_FILE.search(words[0]):
        return _SCRIPT
    is_plain = _NAME.fullmatch(name) and (name.isalpha() or strip_secrets(name) == name)
    return name if is_plain else ""


@lru_cache(maxsize=1024)
def _base_name(word: str) -> str:
    name = word.replace("\\", "/").rpartition("/")[2].removesuffix(".exe").removesuffix(".cmd")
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
            name = _base_name(word).partition("@")[0]
            if name in vocabulary.KNOWN:
                kept += _known_words(name, arguments[position + 1 :])
            break
        elif not _ASSIGNMENT.match(word):
            break
    return kept[:-1] if kept[-1] == "-m" else kept
