"""The errors in some output, as hashes by which they can be found though their text is not kept."""

import re
from collections.abc import Iterable
from itertools import islice

from amnesia.core.lazy import pattern
from amnesia.core.strip.fingerprint import gist, short_hash
from amnesia.core.strip.plain import printable

_MAX_NAMES = 12
_MAX_SEARCHED_CHARS = 20_000
_ENDING_CHARS = 4000
_MAX_LINE_CHARS = 400
_MIN_HEADLINE_WORDS = 4

_NAME = pattern(
    r"""
    \b (?=[A-Z]) (?:
        (?: [A-Z][a-z\d]*+ )*? [A-Z][a-z\d]*+ (?:Error|Exception|Warning)    # TypeError
      | (?: [A-Z\d]++_ )*? ERR(?:OR)?_[A-Z\d_]++                             # ERR_REQUIRE_ESM
      | [A-Z][A-Z\d]*+ (?:_[A-Z\d]++)++                                      # MODULE_NOT_FOUND
      | (?!ERRORS?\b) (?:E|SIG) [A-Z]{3,20}+                                 # ENOENT, SIGSEGV
      | [A-Z]{1,5}+ -? \d{3,5}+                                              # TS2345, ORA-00942
    ) \b
    """,
    re.VERBOSE,
)
_STATES = r"""
    (?: \b (?:[A-Z]\w*?)? (?:[Ee]rror|Exception) | \b ERROR | \b fatal | \b FATAL | \b panic )
        (?: [ ]? \[\w++\] | [ ][A-Z]++\d++ )? :[ ]++ \S
    | \b ERR_[A-Z] | \b npm[ ](?:error|ERR!)[ ]
"""
_STATEMENT = pattern(_STATES, re.VERBOSE)
# In what a successful call printed, a line counts only if it starts as an error does. Source code
# and search results that mention one are indented, numbered or led by a file's name.
_OPENS_AS_ERROR = pattern(
    rf"\n [^\S\n]? (?=[\w(]) (?: [\w./-]++ \(\d++,\d++\):[ ] | (?:[a-z_]++\.)*+ )"
    rf" (?: {_STATES} ) .*",
    re.VERBOSE,
)


def error_keys(output: str) -> str:
    """Hash the errors' names and codes, and the line that states the first error."""
    lead = headline(output)
    return _joined([line_key(lead) if lead else "", *map(name_key, error_names(output))])


def stated_errors(output: str) -> str:
    """Keep the error lines of a call that succeeded, since a pipe hides a failure's status."""
    output = output[-_ENDING_CHARS:]
    if not _may_state_one(output):
        return ""
    return "".join(_OPENS_AS_ERROR.findall(f"\n{printable(output)}"))


def error_names(text: str) -> list[str]:
    """List the first few words that are shaped like an error's name or code."""
    return list(islice(dict.fromkeys(_NAME.findall(_both_ends(text))), _MAX_NAMES))


def headline(output: str) -> str:
    """Return the first line that states an error in enough words to tell it from others."""
    for line in _both_ends(output).split("\n") if _may_state_one(output) else ():
        if _may_state_one(line) and (found := _STATEMENT.search(line, 0, _MAX_LINE_CHARS)):
            stated = line[found.start() : _MAX_LINE_CHARS]
            if len(gist(stated.lower()).split()) >= _MIN_HEADLINE_WORDS:
                return stated
    return ""


def name_key(name: str) -> str:
    return short_hash("name", name.casefold())


def line_key(line: str) -> str:
    return short_hash("line", gist(line.lower()))


def _may_state_one(text: str) -> bool:
    return any(map(text.__contains__, ("rror", "ERR", "Exception", "fatal", "FATAL", "panic")))


def _both_ends(text: str) -> str:
    half = _MAX_SEARCHED_CHARS // 2
    return text if len(text) <= _MAX_SEARCHED_CHARS else f"{text[:half]}\n{text[-half:]}"


def _joined(keys: Iterable[str]) -> str:
    return " ".join(dict.fromkeys(filter(None, keys)))
