"""Triggers: the programs, paths and failures that a belief is about.

Each is written as `program:git commit`, `path:*.sql` or `failure:3fa9c1d2`. A rule that holds
only for some paths has `within:web/**`.
"""

from collections.abc import Iterable, Sequence

from amnesia.core.belief import MAX_TEXT_CHARS
from amnesia.core.calls.patterns import PATH, PROGRAM
from amnesia.core.lazy import pattern
from amnesia.core.strip.programs import programs
from amnesia.core.strip.stripper import Stripper
from amnesia.core.strip.vocabulary import KNOWN, SUBCOMMANDS
from amnesia.core.timeline import LIST_SEPARATOR
from amnesia.memory import path_scopes

FAILURE = "failure:"

_MAX_TRIGGERS = 8
_COMMAND = pattern(r"[a-z][\w.+-]{0,30}(?: [\w.:+-]{1,30}){0,2}")
_GLOB = pattern(r"(?!/|.*\.\./)(?=.*\w)[\w.*?/@+-]{2,80}")
_FAILURE = pattern(rf"{FAILURE}[0-9a-f]{{8}}")
_CODE_SPAN = pattern(r"`([^`]+)`")
_WORD_PAIR = pattern(r"(?<![\w./-])(?=([a-z]+) ([a-z-]+)\b)")
_FILE = pattern(
    r"(?<![\w./*@-])(?:(?:[\w.*-]+/)+(?![\w.*-])|\.env[\w.*]*(?<!\.)"
    r"|[\w./*-]*[\w*]\.(?:md|json|toml|ya?ml|lock|sql|py|tsx?|rs|go|sh|css|html|txt)\b)"
)
_ALSO_ENGLISH = {"go", "just", "make", "task", "next", "find", "bundle", "mix", "cat"}
UNMISTAKABLE = KNOWN - _ALSO_ENGLISH - {"coverage", "black", "swift", "venv", "gem", "bash", "py"}
"""The programs whose name, in a sentence, is seldom anything else."""


def checked(commands: Iterable[str], globs: Iterable[str], stripper: Stripper) -> tuple[str, ...]:
    """Keep the program names and relative paths that are well formed and need no stripping."""
    found = [PROGRAM + command for command in commands if _COMMAND.fullmatch(command)]
    found += [PATH + glob.removeprefix("./") for glob in globs if _GLOB.fullmatch(glob)]
    safe = (item for item in found if stripper.text(value := item.partition(":")[2]) == value)
    return tuple(dict.fromkeys(safe))[:_MAX_TRIGGERS]


def well_formed(written: Iterable[str], stripper: Stripper) -> tuple[str, ...]:
    """Keep those of a file's triggers that Amnesia could have written, in their order."""

    def is_sound(trigger: str) -> bool:
        value = [trigger.partition(":")[2]]
        if trigger.startswith(path_scopes.WITHIN):
            return _is_keepable(value[0], stripper)
        return bool(_FAILURE.fullmatch(trigger)) or trigger in checked(value, value, stripper)

    return tuple(dict.fromkeys(filter(is_sound, written)))


def for_scope(globs: Sequence[str], stripper: Stripper) -> tuple[str, ...]:
    """Make the triggers of a rule for some paths. Unless all can be kept, it stays in the brief."""
    is_whole = path_scopes.wanted(globs) and all(_is_keepable(glob, stripper) for glob in globs)
    return tuple(path_scopes.WITHIN + glob for glob in globs) if is_whole else ()


def _is_keepable(glob: str, stripper: Stripper) -> bool:
    return path_scopes.is_usable(glob) and stripper.saved(glob, MAX_TEXT_CHARS) == glob


def named_in(text: str) -> tuple[str, ...]:
    """Find the triggers that a belief's own words name, for one that was given none."""
    quoted = (programs(span).split(LIST_SEPARATOR) for span in _CODE_SPAN.findall(text))
    commands = [command for run in quoted for command in run if command.split(" ")[0] in KNOWN]
    commands += [
        f"{program} {word}"
        for program, word in _WORD_PAIR.findall(_CODE_SPAN.sub("", text))
        if program not in _ALSO_ENGLISH and word in SUBCOMMANDS.get(program, ())
    ]
    return checked(commands, _FILE.findall(text), Stripper())
