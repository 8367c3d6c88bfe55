"""Recognising the corrected command that passed after one had failed."""

from difflib import SequenceMatcher

from amnesia.core.lazy import pattern
from amnesia.core.strip.errors import stated_errors
from amnesia.core.strip.fingerprint import gist
from amnesia.core.strip.plain import shorten
from amnesia.core.strip.programs import programs
from amnesia.core.strip.stripper import Stripper
from amnesia.core.timeline import LIST_SEPARATOR, Event

_MIN_LIKENESS = 0.5
_MAX_CHANGED_WORDS = 12
_MAX_READ_CHARS = 20_000
_MAX_WORDS = 200
_MAX_SHOWN_CHARS = 300
_CONTEXT_WORDS = 4

# A message or script that is handed to a command is no part of how it was called.
_PAYLOAD = pattern(
    r"""(?sx) (?:"\$\(cat[ ])? <<-?[ ]?['"]?(\w+)['"]? .*? (?: \n\s*\1\b (?:\s*\)")? | \Z )
    | (?<=[\s=]) (?: "(?=[^"\n]*\n[^"]*") [^"]*" | '(?=[^'\n]*\n[^']*') [^']*' )
    | ( "[^"\n]*" | '[^'\n]*' )"""
)
_TRIMMING = pattern(r"2>(?:&1|/dev/null)|\| *(?:head|tail)(?: +-\w+)?(?: +\d+)?|\\\n")
# Getting past a check once, or hiding a status, is nothing to recommend.
_EVASION = pattern(r"--no-verify|--force.*|-f|--admin|sudo|SKIP=.*|HUSKY=0|\|\|")
_ACTION = pattern(r"(?:[a-z][a-z-]*(?: |$))*")
_NUMBER = pattern(r"\d+")
_GLUE = frozenset({"&&", "|", ";", "cd", "…"})


def words_of(command: str, stripper: Stripper) -> list[str]:
    """Split a command into stripped words, without its payloads and what only trims its output."""
    called = _PAYLOAD.sub(lambda found: found[2] or "…", command[:_MAX_READ_CHARS])
    plain = _TRIMMING.sub(" ", called).strip().replace("\n", " ; ")
    return stripper.text(plain, typed=False).split()[:_MAX_WORDS]


def passed(call: Event, statement: str) -> bool:
    """Tell whether a call with status 0 really passed. A pipe can hide a failure."""
    printed = (gist(line) for line in call.output[:_MAX_READ_CHARS].lower().split("\n"))
    complaint = gist(statement.lower().partition("\n")[0])
    return not (any(complaint in line for line in printed) or stated_errors(call.output))


def evades(before: list[str], after: list[str]) -> bool:
    """Tell whether a later command forces its way past what stopped the first."""
    return any(map(_EVASION.fullmatch, set(after) - set(before)))


def corrects(before: list[str], after: list[str]) -> bool:
    """Tell whether a later command is the first with a small change."""
    matcher = SequenceMatcher(None, before, after, autojunk=False)
    shared = sum(block.size for block in matcher.get_matching_blocks())
    short, long = sorted((before, after), key=len)
    wrapper = long[: len(long) - len(short)]  # such as `uv run`, which changes the program's name
    is_rewrapped = long == wrapper + short and _GLUE.isdisjoint(wrapper)
    old, new = " ".join(before), " ".join(after)
    is_same_action = all(action.strip() in new for action in _ACTION.findall(old)[:1])
    return (
        _NUMBER.sub("", old) != _NUMBER.sub("", new)  # else it passed by chance, or on other input
        and "--help" not in after
        and matcher.ratio() >= _MIN_LIKENESS
        and max(len(before), len(after)) - shared <= _MAX_CHANGED_WORDS
        and (is_rewrapped or (is_same_action and _programs(before) <= _programs(after)))
    )


def is_applied(before: list[str], after: list[str], now: list[str]) -> bool:
    """Tell whether the command that fails now already has the change, which then cannot help."""
    added, removed = set(after) - set(before) - _GLUE, set(before) - set(after)
    return removed.isdisjoint(now) and not added.isdisjoint(now)


def side_by_side(before: list[str], after: list[str]) -> tuple[str, str]:
    """Format both commands, leaving out the long stretches that they share."""
    old: list[str] = []
    new: list[str] = []
    for change, a, b, c, d in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        old += _abridged(before[a:b]) if change == "equal" else before[a:b]
        new += _abridged(after[c:d]) if change == "equal" else after[c:d]
    return shorten(" ".join(old), _MAX_SHOWN_CHARS), shorten(" ".join(new), _MAX_SHOWN_CHARS)


def _programs(words: list[str]) -> set[str]:
    return set(programs(" ".join(words)).split(LIST_SEPARATOR))


def _abridged(words: list[str]) -> list[str]:
    if len(words) <= 2 * _CONTEXT_WORDS + 1:
        return words
    return [*words[:_CONTEXT_WORDS], "…", *words[-_CONTEXT_WORDS:]]
