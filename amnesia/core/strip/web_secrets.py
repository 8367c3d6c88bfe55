"""What a browser holds in place of a password: cookies and signed URLs."""

import re
from collections.abc import Iterator

from amnesia.core.lazy import pattern
from amnesia.core.strip.values import is_stand_in

_VALUE = r"""(?:"[^\s";]++"(?=;)|[!#-&(-:<-_a-~]*+)"""
_PAIR = rf"[A-Za-z_][A-Za-z\d_.$%-]{{0,100}}+={_VALUE}"
_ATTRIBUTE = r"(?i:path|domain|expires|max-age|samesite)="
_PAIRS = rf"(?P<value>{_PAIR}(?:;[ ]?(?!{_ATTRIBUTE}){_PAIR})*+)"
_COOKIES = pattern(
    rf"""
    (?: (?i:cookies?) ["'`]? [ ]? (?:[:：=是は]|is|are)? \s{{0,4}} | [ ]-b[ ] ) \$?["'`]?
    (?<![A-Za-z]) (?!{_ATTRIBUTE}) {_PAIRS}
    """,
    re.VERBOSE,
)
# Copied from a browser without the header's name.
_BARE_COOKIES = pattern(rf"(?<![\w.$%-])(?={_PAIR};[ ]{_PAIR})(?!{_ATTRIBUTE}){_PAIRS}")
_TWO_PAIRS = pattern(rf";[ ]{_PAIR}")
_OPAQUE = pattern(r"=(?=[\w%.+/-]{0,200}?\d)[\w%.+/-]{16}")
_SESSION_SIGNS = ("sess", "sid=", "cf_clearance", "__secure-", "__host-", "cookie")
WEB_SIGNS = (*_SESSION_SIGNS, "curl")
_SESSION = pattern(
    r"""
    (?: sess(?:ion)?_?id | _session | sessdata | (?<![A-Za-z])sid | cf_clearance | cookie
      | __(?:secure|host)-[\w.-]{1,60}+ )
    = (?= [\w%.:+/-]{0,200}?\d ) (?P<value> [\w%.:+/=*-]{11,}[\w=] )
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_COOKIE_FILE = pattern(r"\t(?:TRUE|FALSE)\t\d++\t\S++\t(?P<value>\S++)")
_SIGNED = pattern(
    r"""
    [?&;] (?: x-(?:amz|goog|oss)- | q- )?
    (?: sig | sign | signature | credential | hmac | policy | auth | auth_key | jwt | ticket | otp
      | code | key | rlkey | hm )
    = (?= [\w%.~+/=\[\]-]{0,200}? [\d%\[] ) (?P<value> [\w%.~+/=\[\]-]{11,}[\w=\]] )
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)


def web_secrets(text: str, signs: set[str]) -> Iterator[tuple[int, int]]:
    """Yield where each cookie stands, and each part of a URL that grants access."""
    if "\tTRUE\t" in text or "\tFALSE\t" in text:
        yield from (found.span("value") for found in _COOKIE_FILE.finditer(text))
    if "=" not in text:
        return
    if "cookie" in signs or "curl" in signs:
        yield from (found.span("value") for found in _COOKIES.finditer(text) if _is_set(found))
    if _TWO_PAIRS.search(text):
        pasted = _BARE_COOKIES.finditer(text)
        yield from (found.span("value") for found in pasted if _OPAQUE.search(found["value"]))
    if not signs.isdisjoint(_SESSION_SIGNS):
        yield from (found.span("value") for found in _SESSION.finditer(text))
    if "?" in text or "&" in text:
        yield from (found.span("value") for found in _SIGNED.finditer(text))


def _is_set(cookies: re.Match[str]) -> bool:
    values = (pair.partition("=")[2] for pair in cookies["value"].split(";"))
    return not all(map(is_stand_in, values))
