"""Secrets that code or configuration gives a name: `API_KEY=…`, `setPassword("…")`."""

import re
from collections.abc import Iterator

from amnesia.core.lazy import pattern
from amnesia.core.strip.passwords import is_plain_password
from amnesia.core.strip.signs import starts
from amnesia.core.strip.values import (
    VALUE,
    could_be_password,
    is_opaque,
    is_stand_in,
    is_surely_password,
    is_telling,
    is_unusual,
    locate,
    looks_like_password,
)

NAME_SIGNS = frozenset(
    {"key", "token", "secret", "pass", "pw", "cred", "auth", "_login", "salt", "_api"}
)

_TYPE = r"""
    (?: [ ]?:[ ]? | [ ](?:As[ ])? ) (?: Optional\[ | Final\[ | &(?:'static[ ])? )?
    (?i: (?:secret)?str(?:ing)? | bytes | text | final ) [\]?]? (?:[ ]\|[ ](?:None|undefined|null))?
"""
_ASSIGNMENT = pattern(
    rf"""
    (?P<name>
        (?i: key | token | secret | pass | pw | cred | auth(?!or) | _login | salt | _api )
        [A-Za-z\d_-]{{0,40}}+
    )
    (?: (?P<code>
            (?: \\?["'`] [\])]? | \[\d*\] | {_TYPE} )? [ \t]{{0,20}}+
            (?: :{{0,3}}= | [?.+]= | \|\|= | \?\?= | <- ) [ \t]{{0,20}}+
            (?: [@bruLN] | ""|'' )? (?=\\?["'`])
          | [ ]?(?: :{{2,3}}= | \?= ) [ ]*+
          | > \s{{0,40}}+ (?=[^<\s]{{1,500}}+\s{{0,40}}+</)
          | ["']? (?: [ ]++ | ,?\s{{1,40}}+ ) ["']?[vV]alue["']?[ ]?[:=][ ]?
          | :[ ][|>]-?\n[ ]++
        )
      | (?P<used>
            (?: ["'] [\])]? )? [ ]? (?: [=!]==? | \|\| | \?\? | \?: | or[ ] ) [ ]? (?=["'])
          | ["'],[ ]?(?:default=)? (?=["'])
          | (?:\.equals)? \( (?=["'])
          | :\n[ ]++ | </key>\s{{0,40}}+<string>(?=[^<\s]{{1,500}}+<) | `?[ ]\|[ ]
          | =?\(["'][^"'\n]{{1,60}}+["'],[ ]?(?=["'])                      # after its user
        )
      | (?P<written>
            (?:\\?["'`]|\*\*)? [ \t]{{0,20}}+ (?::=|=>|:-(?=\S)|[:=：＝](?![:=?])) (?:\*\*(?=\s))?
            [ \t]{{0,20}}+
          | [ ](?:is[ ])?
        )
    )
    (?= {VALUE} )
    """,
    re.VERBOSE,
)
_COMPARED_FIRST = pattern(
    r"""(?P<value>"[^"\s]{1,200}+"|'[^'\s]{1,200}+')(?:[ ]?[=!]==?[ ]?|\.equals\()"""
    r"(?P<name>[\w.$]{1,60}+)",
    re.ASCII,
)
_NAME_START = pattern(r"(?:(?i:api|access|license|secret) |[\w.-]*)\Z")
_MAX_NAME_CHARS = 40
_SECRET_NAME = pattern(
    r"""
    (?: (?i: pass(?:word|wd|phrase) | [_.-](?:pass|pwd?|auth) | secret | token | credentials?
           | (?:api|access|account|auth|client|encryption|license|master|private|secret|signing)
             [ _.-]?key )
      | (?:\b|_)KEY | \b[Pp]wd | [a-z](?:Pass|Pwd) )
    (?P<suffix>
        _ (?!\w*?(?:FILE|PATH|DIR|URL|URI|NAME|ID|LIMIT|COUNT|TYPE|TTL|LENGTH|SIZE)\Z) [A-Z\d_]+
      | [_-]? (?i: prod(?:uction)? | stag(?:e|ing) | dev | test | local | live | old | new ) | \d
    )?
    \Z
    """,
    re.VERBOSE,
)
_NAME_WORD = pattern(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_PASSWORD_WORD = pattern(r"passw|passphrase|pwd|\b(?:pass|pw)\b")
_KEY_WORD = pattern(
    r"token\b|secret\b|key\b|\b(?:tokens|secrets|keys|creds?|credentials?|auth|login|salt)\b"
    r"| api\Z"
)
# Names of what is about a secret, and of keys that open nothing.
_NO_SECRET = pattern(
    r"""
      \b (?: ids? | name | file | path | dir | url | uri | type | field | label | version | commit
           | sha | rev | ref | address | mint | account | program | fingerprint | digest | checksum
           | regex | pattern | policy | prompt | message | error | format | prefix | header
           | rules? ) \Z
    | \b (?: cache | sort | primary | foreign | partition | idempotency | dedupe? | object | row
           | public | pub | routing | lookup | session | storage | hot | mon | tur ) [ ]? key
    """,
    re.VERBOSE,
)
_SETTING = pattern(r"[a-z]++(?:[_.-][a-z]++)*+")
"""A value such as `key_vault`, which a name such as SECRET_STORE chooses."""
_OTHER_PASS = pattern(
    r"(?i)(?<![a-z])(?:pre|post|first|second|single|multi|one|two|low|high|render|proxy|fastcgi|uwsgi)"
    r"[_-]pass\Z"
)
_USER_BEFORE = pattern(r"(?i)\b(?:user(?:name)?|login|email)\b[:=]? ?\S+\s+pass\W+\Z")
_LONG_HEXADECIMAL = pattern(r"[\da-fA-F]{32,}")
_COMMON_WORDS_TEXT = """
    a an and argument as at flag for from i if in is it must no not of on option or please see
    should that the this to use we what when which with you your
"""
_COMMON_WORDS = frozenset(_COMMON_WORDS_TEXT.split())
_MAX_WORD_CHARS = 12


def assigned_secrets(text: str, signs: set[str]) -> Iterator[tuple[int, int]]:
    """Yield where each value stands whose name and looks together say that it is a secret."""
    searched = taken = 0
    for start in starts(text, signs & NAME_SIGNS):
        if start >= searched and (found := _ASSIGNMENT.match(text, start)):
            searched = found.end("name")
            if start >= taken and (span := _secret_value(found)):
                yield span
                taken = span[1]
    if not signs.isdisjoint(NAME_SIGNS):
        yield from _compared_first(text)


def _compared_first(text: str) -> Iterator[tuple[int, int]]:
    if "==" in text or "!=" in text or ".equals(" in text:
        for found in _COMPARED_FIRST.finditer(text):
            start, end, _ = locate(found)
            if _looks_the_part(found["name"], text[start:end]):
                yield start, end


def _secret_value(found: re.Match[str]) -> tuple[int, int] | None:
    text = found.string
    start, end, quoted = locate(found)
    if (found["code"] or found["used"] or "").startswith((">", "<")):
        end = start + len(text[start:end].partition("<")[0])
    value = text[start:end]
    link = "=" if found["code"] else found["written"]
    is_loose = link is None or link.strip() in {"", "is"}
    earliest = max(found.start() - _MAX_NAME_CHARS, 0)
    if is_loose and not quoted and not is_telling(value) and "--" not in text[earliest:start]:
        return None  # the next word of a sentence
    prefix = _NAME_START.search(text, earliest, found.start())
    name = (prefix[0] if prefix else "") + found["name"]
    if is_stand_in(value) or _OTHER_PASS.search(name):
        return None
    announced = _SECRET_NAME.search(name)
    if link is None and found["used"].count(",") and "(" in found["used"]:
        is_secret = name.lower().endswith("auth") and could_be_password(value)
    elif announced and link is None:
        is_secret = _looks_the_part(name, value) or _is_plain_password(announced, found, value)
    elif announced and is_loose and not name.startswith("--"):
        is_secret = looks_like_password(value) and not value.startswith("(")
    elif announced:
        ends_line = text[end : end + 1] in {"", "\n"}
        is_secret = _is_given(announced, value, surely=quoted or link == "=", ends_line=ends_line)
    elif name.lower().endswith("key") and _LONG_HEXADECIMAL.fullmatch(value):
        is_secret = True
    elif name.lower() == "pass" and link != "=":  # a verb or a round, unless it follows a user
        is_given = is_unusual(value) or (not is_loose and is_plain_password(value))
        is_secret = is_surely_password(value) or (
            is_given and bool(_USER_BEFORE.search(text, earliest, start))
        )
    else:
        is_secret = (not is_loose or quoted or name.endswith("key")) and _looks_the_part(
            name, value
        )
    return (start, end) if is_secret else None


def _is_given(name: re.Match[str], value: str, *, surely: bool, ends_line: bool) -> bool:
    """Judge a value that is assigned to a secret's name. It need not look like a secret."""
    is_password = "pass" in name.string.lower()
    if name["suffix"] and not is_password and _SETTING.fullmatch(value):
        return False
    if not is_password and (value.isdigit() or name["suffix"]):
        return is_unusual(value) or len(value) >= _MAX_WORD_CHARS
    if is_password or name.string.startswith("--") or name.string.isupper():
        return surely or value.lower() not in _COMMON_WORDS
    return surely or ends_line or is_unusual(value)


def _is_plain_password(name: re.Match[str], found: re.Match[str], value: str) -> bool:
    """Tell whether a word is compared with a password, or is its default, and not a list's next."""
    is_apart = "\n" in found["used"] or " | " in found["used"]
    if "passw" not in name.string.lower() or not value.isalnum() or is_apart:
        return False
    if "," in found["used"]:
        return name.string.isupper() and not value.isupper()
    return "(" not in found["used"] or name.string.rpartition(".")[2].startswith("set")


def _looks_the_part(name: str, value: str) -> bool:
    """Judge a value whose name only mentions a secret, or that is only used beside it."""
    if not (looks_like_password(value) or is_opaque(value)):
        return False
    words = " ".join(_NAME_WORD.findall(name)).lower()
    if _NO_SECRET.search(words):
        return False
    if _PASSWORD_WORD.search(words):
        return not value.isdigit() or "passw" in words
    return bool(_KEY_WORD.search(words)) and is_opaque(value)
