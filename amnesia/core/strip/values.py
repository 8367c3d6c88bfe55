"""Where a secret's value ends, and what tells one from a word or a placeholder."""

import re
from collections.abc import Iterable

from amnesia.core.lazy import pattern

SECRET = "[secret]"  # noqa: S105

CHARACTERS = (
    r"!#-&(-_a-~¡-ª¬-º¼-\u060b\u060d-\u061a\u0620-\u0963\u0966-\u0dff\u1e00-\u1eff€"
    r"\uff10-\uff19\uff21-\uff3a\uff41-\uff5a"
)
"""What an unquoted value consists of. It ends at a space, a quote, or a script without spaces."""

QUOTED = r"""
    \\?"[^"\n]{1,200}+" | '[^'\n]{1,200}+' | `[^`\n]{1,200}+`(?![A-Za-z\d_])
  | [“„‘«「『【] [^”“’»」』】\n]{1,200}+ [”“’»」』】]
"""
VALUE = rf"""(?P<value> {QUOTED} | ["'`]? [{CHARACTERS}]{{1,500}}+ )"""
"""A part of a verbose pattern."""

_OPENING = "\\\"'`“„‘«「『【"
_CLOSING = "\\\"'`”“’»」』】"
_NEXT_PARAMETER = pattern(r"[&;]\w+=")

# A variable, a call, a blank to fill in or a marker of ours says where a secret is, not what.
_STAND_IN = pattern(
    r"""
      \$[{(] | \$[A-Za-z_]+\Z | \$[A-Z_\d]+\b | \$env: | %\w+% | %(?:\(\w+\))?s\b | [<{\[] | \(\D*\Z
    | \#[\da-f]{8}\] | -- | ~?/\w+/ | [\W_]*\Z | (?=.*(?:KEY|TOKEN|SECRET|PASS))[A-Z]+(?:_[A-Z]+)+\Z
    | [A-Za-z_][A-Za-z_.]*[(\[] | (?:process|os|env|self|config|settings|secrets)\.
    | (?i: true|false|none|null|nil|undefined|str|string|int|bool|required|optional|x{3,}
         | include|omit|same-origin )\Z
    """,
    re.VERBOSE,
)
_TELLING = pattern(r"\d|[^\W_][!@#$%^*]++[^\W_]|[^\W_][@#$%^&]\Z|\A[!@#$][^\W_]+[!@#$%^&*]")
_TECHNICAL = pattern(
    r"""
      \w+:// | \.{0,2}/ | \#\d+\Z | \D*\(\D*\Z | .*(?:\]\(|::)
    | [\w./@-]*\w\.[a-z]{1,5} (?::[\d:-]+)? \Z                              # a file or an address
    | [A-Z][A-Z\d]*(?:_[A-Z\d]+)*_[A-Z]+\Z                                  # a variable
    | [vV]?\d+(?:[.:/,-]\d+)+\S{0,3}\Z | \d+-[^\W\d]+\Z                     # a version or a range
    | \d{1,4} [+-]? (?:[a-z]{1,2}|bits?|bytes?|chars?|digits?|days?) \Z     # an amount
    | (?i: (?:hmac|pbkdf2|scram)? [_-]?                                     # a standard
           (?: sha|md|aes|rsa|argon|pbkdf|base|utf|oauth|[hre]s|ed|x(?=509)|pkcs|ipv|rfc|iso|cve
             | tls|fido|blake|chacha )
           [_-]?\d{1,5} (?:id|[-_/.][\w/.-]+)? \Z )
    """,
    re.VERBOSE,
)
_OPAQUE = pattern(
    r"""
      [\da-fA-F]{8} (?:-[\da-fA-F]{4}){3} -[\da-fA-F]{12}
    | (?<![A-Za-z\d]) (?=[A-Za-z\d]{12})
      (?: [A-Za-z]*+ (?:\d++[A-Za-z]++){2} | \d++[A-Za-z]++\d | [a-f]*+\d[\da-f]{11} )
    """,
    re.VERBOSE,
)
_WORDS = pattern(r"[A-Za-z][a-z]*+(?:[-/'’][A-Za-z]++)*+|[A-Z_]++|[^\x00-\x7f].*")
_NAME_OR_ID = pattern(r"[\da-f-]+|[a-z]+\d|[a-z\d]+(?:[_.-][a-z\d]+)+|[A-Z]+-\d+")
_CHOSEN = pattern(r"(?=.*[A-Z])(?=.*[a-z])(?=.*\d)(?=.*[!@#$%^&*])[A-Za-z\d][\w!@#$%^&*]+")
_MIN_CHARS = 6


def locate(found: re.Match[str]) -> tuple[int, int, bool]:
    """Return where a match's `value` starts and ends, bare of punctuation, and if it is quoted."""
    written = found["value"]
    opened = written.lstrip(_OPENING)
    if is_quoted := opened != written:
        value = opened.rstrip(_CLOSING)
    else:
        value = _NEXT_PARAMETER.split(written)[0].rstrip(".,;:)}")
        if value.startswith("**") and value.endswith("**"):
            opened, value = opened[2:], value[2:-2]
    start = found.end("value") - len(opened)
    return start, start + len(value), is_quoted


def without(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Replace some parts of a text. Those that overlap become one."""
    kept: list[str] = []
    position = 0
    for start, end in sorted(spans):
        if start >= position:
            kept += text[position:start], SECRET
        position = max(position, end)
    return "".join(kept) + text[position:] if kept else text


def is_stand_in(value: str) -> bool:
    return bool(_STAND_IN.match(value))


def is_telling(text: str) -> bool:
    """Tell whether a text has a digit, or a symbol where no sentence would put one."""
    return bool(_TELLING.search(text))


def looks_like_password(value: str) -> bool:
    """Tell whether a value has digits or symbols that no word, file name or version explains."""
    return (
        len(value) >= _MIN_CHARS
        and " " not in value
        and is_telling(value)
        and not (is_stand_in(value) or _TECHNICAL.match(value))
    )


def could_be_password(value: str) -> bool:
    """Tell whether a value looks like a password, and not like `python3`, a hash or a ticket."""
    return looks_like_password(value) and not _NAME_OR_ID.fullmatch(value)


def is_surely_password(value: str) -> bool:
    """Tell whether a value has all that a password rule asks for: cases, a digit and a symbol."""
    return bool(_CHOSEN.fullmatch(value)) and looks_like_password(value)


def is_opaque(value: str) -> bool:
    """Tell whether a value was made by a machine, as a hash, a UUID or a token is."""
    return " " not in value and bool(_OPAQUE.search(value)) and not _TECHNICAL.match(value)


def is_unusual(value: str) -> bool:
    """Tell whether a value could not just be the next word of a sentence."""
    return len(value) >= _MIN_CHARS and not _WORDS.fullmatch(value)
