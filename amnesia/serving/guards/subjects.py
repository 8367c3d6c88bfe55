"""Whether a command is about the subject of a decision or pitfall that names its program."""

import re
from collections.abc import Iterator
from itertools import pairwise

from amnesia.core import language
from amnesia.core.belief import Belief, Type
from amnesia.core.calls import patterns
from amnesia.core.lazy import pattern
from amnesia.core.strip.vocabulary import SUBCOMMANDS
from amnesia.memory.terms import EVERYDAY

_MAX_ARGUMENTS = 50
_MAX_ARGUMENT_CHARS = 200
_MIN_NAME_CHARS = 3
_MESSAGE_OPTIONS = frozenset({"-m", "-am", "--message", "--title", "--body"})
# What follows a package's name: `@latest`, `==1.2`, `[extra]`, `:slim` or Go's `/v2`.
_VERSION = pattern(r"(?<=\w)(?:/v\d+)?(?:[@=<>~^!\[:].*)?$")
_SCHEME = pattern(r"^\w+://")
_CLAUSE_END = pattern(r"[.;:](?:\s|$)|[。；]|\b(?:so|because)\b")
_ARGUMENT = r"`?\s+(?:(?:of|on|for|with)\b|[`\w]*[-./@=]\w)"


def is_named(belief: Belief, trigger: str, command: list[str]) -> bool:
    """Tell whether a command's arguments name a package, file or option that a belief names."""
    text = belief.text.lower()
    return any(
        name.lstrip("-") in belief.tags or (name in text and _stands_alone(name, text))
        for name in _names(trigger, command)
    )


def is_about_the_command(belief: Belief, trigger: str, command: list[str]) -> bool:
    """Tell whether a belief opens with the command as such, as "`git push` hangs" does.

    One that gives it other arguments is about those, and one that names it later, about a cure.
    """
    wanted = patterns.words_of(trigger)
    if belief.type is Type.EVENT or (len(wanted) == 1 and wanted[0] in SUBCOMMANDS):
        return False
    opening = _CLAUSE_END.split(belief.text.lower(), maxsplit=1)[0]
    named = r"\s+".join(map(re.escape, wanted))
    for found in re.finditer(rf"(?a)(?<![\w-]){named}(?![\w-])", opening):
        before, after = opening[: found.start()], opening[found.end() :]
        rest, _, after = after.partition("`") if before.count("`") % 2 else ("", "", after)
        if set(rest.split()) <= set(map(str.lower, command)) and not re.match(_ARGUMENT, after):
            return True
    return False


def _names(trigger: str, command: list[str]) -> Iterator[str]:
    """Yield what the arguments name, leaving out the command's own words and any message."""
    wanted = patterns.words_of(trigger)
    own = {*wanted, *SUBCOMMANDS.get(wanted[0], ()), *EVERYDAY, *language.STOP_WORDS}
    for before, word in pairwise(command[:_MAX_ARGUMENTS]):
        if before in _MESSAGE_OPTIONS or " " in word or len(word) > _MAX_ARGUMENT_CHARS:
            continue
        option, _, value = word.partition("=") if word.startswith("-") else ("", "", word)
        whole = _VERSION.sub("", _SCHEME.sub("", value.lower()), count=1).removeprefix("./")
        parts = whole.strip("/").split("/")
        host = parts[0] if "." in parts[0] else ""
        names = {option, whole, parts[-1], host} - own - _MESSAGE_OPTIONS
        yield from (name for name in names if len(name) >= _MIN_NAME_CHARS and name.strip("."))


def _stands_alone(name: str, text: str) -> bool:
    """Tell whether a text has a name whole: not as part of another, nor as the start of a path."""
    return bool(re.search(rf"(?a)(?<![\w.-]){re.escape(name)}(?![\w-]|[./]\w)", text))
