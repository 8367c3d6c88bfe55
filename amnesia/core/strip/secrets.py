"""Credentials, known by their shape, by the name they are given, or by their randomness."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice

from amnesia.core.lazy import pattern
from amnesia.core.strip.keys import SECRET, strip_keys
from amnesia.core.strip.password_flags import FLAG_SIGNS, flag_passwords
from amnesia.core.strip.passwords import PASSWORD_SIGNS, told_passwords
from amnesia.core.strip.signs import Signs, starts
from amnesia.core.strip.values import VALUE, is_stand_in, locate, looks_like_password
from amnesia.core.strip.web_secrets import WEB_SIGNS, web_secrets

_PRIVATE_KEY = pattern(
    r"-----? ?BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)? ?-----?"
    r".*?(?:-----? ?END [A-Z\d ]{1,50}-----?|\Z)",
    re.DOTALL,
)
# After a user's name or, when it is too long to be one, in its place. A port is no password.
_URL_PASSWORD = pattern(
    r"""
    ( :// (?: [^\s:/@\[]{0,100}+ : (?!\d+/) | (?=\w{24,200}+@) ) )
    (?: [!-.0-~¡-\u052f]{1,200} | [^\s@，。、]{1,200}+ ) (?=@)
    """,
    re.VERBOSE,
)
_HEADER = pattern(
    r"""
    (?P<name>
        authorization ["']? [ ]?[:=][ ]? ["']? (?:(?:bearer|basic|token|digest)[ ]++)?+
      | bearer[ ]++ | basic[ ]++(?=[a-z\d+/]{8,200}+=)
    )
    (?P<value> (?>[\w.~+/=-]*[\w=]) ) (?!\()
    """,
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)

_HEADER_SIGNS = ("bearer ", "basic ", "authorization")
_NAME_ENDINGS = frozenset({"key", "token", "secret", "pass", "pwd", "credential", "_auth"})
_SIGNS = Signs((*_HEADER_SIGNS, *_NAME_ENDINGS, *WEB_SIGNS, *FLAG_SIGNS, *PASSWORD_SIGNS))
_ASSIGNMENT = pattern(
    rf"""
    (?P<name>
        (?i: key | token | secret | pass(?:word|wd|phrase)? | pwd | credentials? | _auth )
        (?: _[A-Z\d_]{{1,30}}+ )?
    )
    (?P<link>
        (?:\\?["'`]|\*\*)? [ \t]{{0,20}}+ (?::=|=>|:-(?=\S)|[:=：＝](?![:=?])) (?:\*\*(?=\s))?
        [ \t]{{0,20}}+
      | [ ](?:is[ ])?
    )
    (?= {VALUE} )
    """,
    re.VERBOSE,
)
_NAME_START = pattern(r"(?:(?i:api|access|license|secret) |[\w.-]*)\Z")
_MAX_NAME_CHARS = 40
_SECRET_NAME = pattern(
    r"""
    (?: (?i: pass(?:word|wd|phrase) | [_.-](?:pass|pwd|auth) | secret | token | credentials?
           | (?:api|access|account|auth|client|encryption|license|master|private|secret|signing)
             [ _.-]?key )
      | (?:\b|_)KEY | \b[Pp]wd | [a-z](?:Pass|Pwd) )
    (?P<suffix>
        _ (?!\w*?(?:FILE|PATH|DIR|URL|URI|NAME|ID|LIMIT|COUNT|TYPE|TTL|LENGTH|SIZE)\Z) [A-Z\d_]+
    )?
    \Z
    """,
    re.VERBOSE,
)
_SETTING = pattern(r"[a-z]++(?:[_.-][a-z]++)*+")
"""A value such as `key_vault`, which a name such as SECRET_STORE chooses."""
_OTHER_PASS = pattern(
    r"(?i)(?<![a-z])(?:pre|post|first|second|single|multi|one|two|low|high|render|proxy|fastcgi|uwsgi)"
    r"[_-]pass\Z"
)
_TOKEN = pattern(r"[A-Za-z\d!#$%&+@^_](?:[A-Za-z\d!#$%&+@^_-]|[.*](?=[A-Za-z\d]))*+")
_MAX_REPEATED = 50
_LONG_HEXADECIMAL = pattern(r"[\da-fA-F]{32,}")
_WORDS = pattern(r"[A-Za-z][a-z]*+(?:[-/'’][A-Za-z]++)*+|[A-Z_]++|[^\x00-\x7f].*")
_COMMON_WORDS_TEXT = """
    a an and argument as at flag for from i if in is it must no not of on option or please see
    should that the this to use we what when which with you your
"""
_COMMON_WORDS = frozenset(_COMMON_WORDS_TEXT.split())
_MIN_UNANNOUNCED_CHARS = 6
_MAX_WORD_CHARS = 12


def strip_secrets(text: str) -> str:
    """Replace each secret, also where the text repeats one without saying what it is."""
    stripped = _strip_announced(text)
    return stripped if stripped == text else without_values(stripped, _gone(text, stripped))


def secret_values(text: str) -> set[str]:
    """Return the secrets in a text that are distinctive enough to be known again elsewhere."""
    stripped = _strip_announced(text)
    return set() if stripped == text else _gone(text, stripped)


def without_values(text: str, values: Collection[str]) -> str:
    if not any(value in text for value in values):
        return text
    return _TOKEN.sub(lambda token: SECRET if token[0] in values else token[0], text)


def _gone(text: str, stripped: str) -> set[str]:
    removed = Counter(_TOKEN.findall(text)) - Counter(_TOKEN.findall(stripped))
    distinctive = (value for value in removed if looks_like_password(value) and not value.isdigit())
    return set(islice(distinctive, _MAX_REPEATED))


def _strip_announced(text: str) -> str:
    if "PRIVATE KEY" in text:
        text = _PRIVATE_KEY.sub(SECRET, text)
    if "@" in text:
        text = _URL_PASSWORD.sub(rf"\1{SECRET}", text)
    before, signs = text, _SIGNS.found_in(text)
    if not signs.isdisjoint(_HEADER_SIGNS):
        text = _HEADER.sub(_strip_header, text)
    text = _without(text, chain(web_secrets(text, signs), flag_passwords(text, signs)))
    text = strip_keys(text)
    if text != before:
        signs = _SIGNS.found_in(text)
    if not signs:
        return text
    before, text = text, _without(text, _assigned(text, signs))
    return _without(text, told_passwords(text, signs if text == before else _SIGNS.found_in(text)))


def _without(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Replace some parts of a text. Those that overlap become one."""
    kept: list[str] = []
    position = 0
    for start, end in sorted(spans):
        if start >= position:
            kept += text[position:start], SECRET
        position = max(position, end)
    return "".join(kept) + text[position:]


def _strip_header(header: re.Match[str]) -> str:
    name, value = header["name"], header["value"]
    has_scheme = name.lower().startswith("authorization") and name[:-1].rstrip()[-1].isalpha()
    is_secret = _is_unusual(value) or (has_scheme and len(value) > len("<token>"))
    return name + SECRET if is_secret else header[0]


def _assigned(text: str, signs: set[str]) -> Iterator[tuple[int, int]]:
    searched = taken = 0
    for start in starts(text, signs & _NAME_ENDINGS):
        if start >= searched and (found := _ASSIGNMENT.match(text, start)):
            searched = found.end()
            if start >= taken and (span := _secret_value(found)):
                yield span
                taken = span[1]


def _secret_value(found: re.Match[str]) -> tuple[int, int] | None:
    """Locate a value whose name and looks together say that it is a secret."""
    text, link = found.string, found["link"]
    prefix = _NAME_START.search(text, max(found.start() - _MAX_NAME_CHARS, 0), found.start())
    name = (prefix[0] if prefix else "") + found["name"]
    start, end, quoted = locate(found)
    value = text[start:end]
    ends_line = text[end : end + 1] in {"", "\n"}
    is_secret = _is_secret(name, link, value, quoted=quoted, ends_line=ends_line)
    return (start, end) if is_secret else None


def _is_secret(name: str, link: str, value: str, *, quoted: bool, ends_line: bool) -> bool:
    """Judge a value. The vaguer its name, the more it has to look like a secret."""
    announced = _SECRET_NAME.search(name)
    if not announced:
        return name.lower().endswith("key") and bool(_LONG_HEXADECIMAL.fullmatch(value))
    is_password = "pass" in name.lower()
    is_setting = announced["suffix"] and not is_password and _SETTING.fullmatch(value)
    if is_stand_in(value) or is_setting or _OTHER_PASS.search(name):
        return False
    if link.strip() in {"", "is"} and not name.startswith("--"):
        return looks_like_password(value) and not value.startswith("(")
    if not is_password and (value.isdigit() or announced["suffix"]):
        return _is_unusual(value) or len(value) >= _MAX_WORD_CHARS
    if is_password or name.startswith("--") or name.isupper():
        return quoted or link == "=" or value.lower() not in _COMMON_WORDS
    return quoted or link == "=" or ends_line or _is_unusual(value)


def _is_unusual(value: str) -> bool:
    """Tell whether a value could not just be the next word of a sentence."""
    return len(value) >= _MIN_UNANNOUNCED_CHARS and not _WORDS.fullmatch(value)
