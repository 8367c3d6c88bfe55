"""Passwords that are handed to a program, where only the program says what the flag means."""

import re
from collections.abc import Iterator

from amnesia.core.lazy import pattern
from amnesia.core.strip.signs import starts
from amnesia.core.strip.values import VALUE, is_opaque, is_stand_in, locate

_GAP = r"(?:[ ]++(?:\\\n[ \t]*+)?)"
_ARGUMENT = r"""(?:"[^"\n]{0,200}+"|'[^'\n]{0,200}+'|[^\s|;&-][^\s|;]{0,200}+)"""
# Only what looks like a command line may lie between a program and its flag.
_OPTIONS = (
    rf"(?:{_GAP}{_ARGUMENT})??(?:{_GAP}-\S{{1,200}}+(?:{_GAP}{_ARGUMENT}){{0,2}}?){{0,12}}?{_GAP}"
)
_ANYTHING = r"(?:[^\n|;]|(?<=\\)\n){0,200}?[ ]"
_USER = r"""["']?[\w.@\\/-]{1,100}+"""
_CURL_USER = rf"{_ANYTHING}(?:-[a-zA-Z]*[uU]|--(?:proxy-)?user)[ =]?"
_KEY_AS_USER = pattern(rf"""curl{_CURL_USER}["']?(?P<value>[\w.+/=-]{{12,200}}+)["']?:""")

_FLAGS = (
    ("sshpass", rf"{_GAP}-p[ ]?"),
    ("mysql mariadb 7z rar", rf"\w{{0,10}}+{_ANYTHING}(?<!find[ ])-h?p(?!rint|ath|rune|erm)"),
    ("mongo cypher-shell", rf"\w{{0,10}}+{_OPTIONS}-p[ ](?!\d+:\d)"),
    ("secret", rf"s?[ ](?:set|put|create){_ANYTHING}(?:--value|--body|-b)[ =]"),
    ("login", rf"{_OPTIONS}-p[ ]"),
    ("redis-cli valkey-cli", rf"{_OPTIONS}(?:-a|AUTH)[ ]"),
    ("sqlcmd bcp isql zip unzip mosquitto_ ipmitool ssh-keygen", rf"\w{{0,3}}+{_OPTIONS}-P[ ]"),
    ("ssh-keygen", rf"{_OPTIONS}-N[ ]"),
    ("ldap", rf"\w{{3,10}}+{_OPTIONS}-w[ ]"),
    ("openssl", rf"{_ANYTHING}(?:-k[ ]|-pass\w*+[ ]pass:)"),
    ("keytool jarsigner", rf"{_ANYTHING}-\w*(?:store|key)pass[ ]"),
    ("htpasswd", rf"[ ]-(?=\w*b)(?:\w*n\w*+|\w++[ ]{_ARGUMENT})[ ]{_ARGUMENT}[ ]"),
    ("curl", rf"{_CURL_USER}(?:{_USER}[\"']?|[\"']?):(?!\d+:|/|[\"'](?:\s|\Z))"),
    ("http xh", rf"s?{_OPTIONS}(?:-a|--auth)[ =]{_USER}:"),
    ("smbclient rpcclient", rf"{_ANYTHING}-U[ ]?{_USER}%"),
    ("sqlplus", rf"{_OPTIONS}\w++/"),
    ("requirepass masterauth", r"[ ](?=\S*\d|[\"']|\S+[ ]*(?:\n|\Z|--))"),
    ("convertto-securestring", r"[ ](?:-String[ ])?(?=[\"'])"),
    ("identified", r"(?i:[ ](?:with[ ]\w+[ ])?by[ ])(?=[\"'])"),
    ("password", r"[ ](?=')|>(?=[^<\s]+</)|(?<=-Password)[ ]"),
    ("echo", r"[ ](?:-n[ ])?(?=[^|\n]{1,100}+\|[ ]?(?:sudo[ ]-\w*S|[^|\n]{0,100}-password-stdin))"),
    ("echo", rf"[ ]{_USER}:(?=[^|\n]{{1,100}}+\|[ ]?(?:sudo[ ])?chpasswd)"),
)
_RULES = [
    (name, pattern(rf"(?i:{name})(?:{flag}){VALUE}", re.VERBOSE))
    for names, flag in _FLAGS
    for name in names.split()
]
_AFTER_USER = pattern(
    rf"[ ](?:-u|--user(?:name)?)[ ][\w.@-]{{1,60}}+[ ]-[pP][ ](?![\d:-]){VALUE}", re.VERBOSE
)
# For these, what follows `-p` is a database, a priority or a path.
_OTHER_P = pattern(r"\b(?:mysql|mariadb|journalctl|systemd-run|git)")
_ANY_FLAG = pattern(r" (?:-[A-Za-z-]|['\"]|AUTH )")
_FLAGLESS = ("sqlplus", "requirepass", "masterauth", "passw")
FLAG_SIGNS = frozenset({*_FLAGLESS, *(name for name, _ in _RULES)})


def flag_passwords(text: str, signs: set[str]) -> Iterator[tuple[int, int]]:
    """Yield where each password on a command line, or in a statement of SQL, stands."""
    if (" -p " in text or " -P " in text) and not _OTHER_P.search(text):
        after_users = (locate(found)[:2] for found in _AFTER_USER.finditer(text))
        yield from ((start, end) for start, end in after_users if not is_stand_in(text[start:end]))
    if signs.isdisjoint(FLAG_SIGNS) or (signs.isdisjoint(_FLAGLESS) and not _ANY_FLAG.search(text)):
        return
    if "curl" in signs:
        yield from (f.span("value") for f in _KEY_AS_USER.finditer(text) if is_opaque(f["value"]))
    for name, found in _flagged(text, signs):
        start, end, is_quoted = locate(found)
        value = text[start:end] if is_quoted else _without_rest(text[start:end], name)
        if not is_stand_in(value) and not value.startswith("-"):
            yield start, start + len(value)


def _flagged(text: str, signs: set[str]) -> Iterator[tuple[str, re.Match[str]]]:
    """Try a program's rules only where a word starts with its name, unlike "rar" in "library"."""
    for name, rule in [entry for entry in _RULES if entry[0] in signs]:
        for start in starts(text, {name}):
            before = text[start - 1 : start]
            if not (before.isascii() and before.isalpha()) and (found := rule.match(text, start)):
                yield name, found


def _without_rest(value: str, program: str) -> str:
    """Cut off what is glued to a password: a closing tag, a pipe, or Oracle's host."""
    return (value.rsplit("@", 1)[0] if program == "sqlplus" else value).split("</")[0].split("|")[0]
