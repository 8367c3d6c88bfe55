"""A short hash of some output that is equal when the same failure recurs."""

import re
from functools import lru_cache

from amnesia.core.lazy import pattern
from amnesia.core.timeline import digest, hexadecimal

_DIGITS_KEPT = 8
_LAST_LINES = 5
_MAX_LINE_CHARS = 400

_ECHO = ("$ ", "❯", "➜", "% ", "ps ")
_ERROR = pattern(
    r"error|err\b|fail|fatal|panic|exception|assert|cannot|can.t|could not|unable|not found"
    r"|no such|denied|refused|undefined|unexpected|invalid|timed out|[✗✘✕⨯]"
)
# Lines that nearly every failure has, and so tell none from another.
_BOILERPLATE = pattern(
    r"(?:error |process |command )?(?:failed with |exited with |exit )(?:exit )?(?:code|status)"
    r"|(?:build|command|compilation|job|tests?) failed"
    r"|fail(?:ed|ures)?|errors?|output|wall time|chunk id|original token count|"
)
_INCIDENTAL = pattern(
    r"""
      (?P<code> \b [a-z]{1,4} \d{3,5} \b | (?:status|http|code|error):?[ ][45]\d\d \b )    # stays
    | (?<!\S) (?: (?=\S*? (?:te?mp|var/folders) [/\\]) \S++           # a temporary file
                | \S* [/\\] )                                        # any other file's folders
    | \b (?:0x)? (?=[a-f]*+\d) [\da-f]{4,}+ \b                       # a hash, id or address
    | \d[\d.]*+ (?: \s? (?:[nµμum]?s|m|h|sec(?:ond)?s?|min(?:ute)?s?) (?![a-z]) )?
    """,
    re.VERBOSE,
)
_WORD = pattern(r"[\w✗✘✕⨯]+")


def fingerprint(output: str) -> str:
    """Hash the distinct error lines, or else the last lines. Blank output gives ""."""
    stripped = (line.strip()[:_MAX_LINE_CHARS] for line in output.lower().split("\n"))
    lines = [line for line in dict.fromkeys(stripped) if line]
    if not lines:
        return ""
    printed = [line for line in lines if not line.startswith(_ECHO)] or lines
    telling = _errors(printed) or _ending(printed) or printed[-_LAST_LINES:]
    return short_hash(*telling)


def short_hash(*parts: str) -> str:
    return hexadecimal(digest(*parts))[:_DIGITS_KEPT]


def _errors(lines: list[str]) -> list[str]:
    """Return the error lines, sorted because parallel tests fail in any order."""
    gists = {gist(line) for line in lines if _ERROR.search(line)}
    return sorted(filter(_ERROR.search, gists))


def _ending(lines: list[str]) -> list[str]:
    gists: set[str] = set()
    for line in reversed(lines):
        if words := gist(line):
            gists.add(words)
        if len(gists) == _LAST_LINES:
            break
    return sorted(gists)


@lru_cache(maxsize=4096)  # a failure recurs, and most of its lines with it
def gist(line: str) -> str:
    """Keep the words of a lower-case line that stay the same from one run to the next."""
    words = " ".join(_WORD.findall(_INCIDENTAL.sub(lambda found: found["code"] or " ", line)))
    return "" if _BOILERPLATE.fullmatch(words) else words
