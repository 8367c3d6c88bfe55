"""Passwords that only their place beside a user gives away: `kim@example.com / marzipan`."""

import re
from collections.abc import Iterator

from amnesia.core.lazy import pattern
from amnesia.core.strip.passwords import NAME, is_plain_password
from amnesia.core.strip.values import (
    VALUE,
    could_be_password,
    is_opaque,
    is_stand_in,
    is_surely_password,
    locate,
    looks_like_password,
)

# After a user's name or, when it is too long to be one, in its place. A port is no password.
_IN_URL = pattern(
    r"""
    :// (?: [^\s:/@\[]{0,100}+ : (?!\d+/) | (?=\w{24,200}+@) )
    (?P<value> [!-.0-~¡-\u052f]{1,200} | [^\s@，。、]{1,200}+ ) (?=@)
    """,
    re.VERBOSE,
)
_WITHOUT_SCHEME = pattern(
    r"""
    : (?P<value> [!#-&(-.0-9;=?-Z^_a-z~]{3,100} ) @
    (?: (?P<server> (?:tcp|unix)?\( | /\w | \d{1,3}(?:\.\d{1,3}){3}\b | localhost\b
                  | (?!sha\d)[A-Za-z][\w.-]{0,200}+ (?::\d{2,5}\b|/\w|::\w) )
      | [A-Za-z][\w.-]{0,200}+ (?!:) )
    """,
    re.VERBOSE | re.ASCII,
)
_USER = pattern(
    r"(?<![\w.:@-])(?P<slashes>//|\\\\|proxy=)?(?P<user>[A-Za-z\d][\w.%+;-]{0,60})\Z", re.ASCII
)
_MAX_USER_CHARS = 64
# These say what kind of address follows.
_LABELS_TEXT = """
    account acct assignee author bcc by cc contact e-mail email from git group host jsr login mail
    mailto member npm origin owner patch remote server serviceaccount sftp sip ssh target to url
    user username workspace xmpp
"""
_LABELS = frozenset(_LABELS_TEXT.split())
_AFTER_ADDRESS = pattern(
    rf"""
    @ (?<=\w@) (?<!\bgit@)
    (?: [A-Za-z\d-]{{1,60}}+ (?:\.[A-Za-z\d-]{{1,60}}+){{1,5}}+ (?<=[A-Za-z]) | localhost | local )
    (?: (?:[`"']|\*\*)?
        (?: (?P<slash> [ ][/／][ ] | ／ | /(?=[`"']) )
          | (?P<apart> [ ](?:[|–—-]|and)[ ] | ,?[ ]\(? | \n ) )
      | [:/] )
    {VALUE}
    """,
    re.VERBOSE,
)
_AFTER_USER = pattern(rf"[ ]/[ ](?<=[\w`][ ]/[ ])(?={VALUE})", re.VERBOSE)
_IN_DRIVER = pattern(
    r"""
      jdbc:oracle:\w+:\w+/ (?P<oracle> [^\s@]{1,100}+ ) @
    | :5432:[\w*-]+:[\w*.-]+: (?P<pgpass> [^\s`"']{3,100}+ )
    | \bmachine[ ]\S+\s+login[ ]\S+\s+password[ ] (?P<netrc> [^\s`"']{3,100}+ )
    """,
    re.VERBOSE,
)
_LOGGING_IN = pattern(
    r"(?i)\b(?:log(?:g?ed|ging)?[ -]?(?:in|on)|sign(?:ed)?[ -]?in|cred|account|user|passw)"
    r"|ログイン|登[录入錄]|账号|로그인"
)
_NO_PASSWORD = pattern(r"/|@[\w-]+\.[a-z]{2}")
_COPYING = pattern(r"\b(?:scp|rsync|sftp|sshfs|git|ssh)\b")
_MAX_CUE_CHARS = 80
_HEADING_RULE = pattern(r"\|\n[ ]*+\|[ :|-]++\n")
_ROWS = pattern(r"(?:[ ]*+\|[^\n]*+\n?)*+")
_CELL = pattern(rf"[ ]*+{VALUE}[ ]*+", re.VERBOSE)


def login_passwords(text: str) -> Iterator[tuple[int, int]]:
    """Yield where each password stands that is part of an address, or follows one."""
    if "@" in text:
        yield from (found.span("value") for found in _IN_URL.finditer(text))
        yield from (f.span("value") for f in _WITHOUT_SCHEME.finditer(text) if _has_user(f))
        for found in _AFTER_ADDRESS.finditer(text):
            start, end, is_quoted = locate(found)
            if _is_its_password(found, text[start:end], is_quoted=is_quoted):
                yield start, end
    if " / " in text:
        pairs = (locate(found)[:2] for found in _AFTER_USER.finditer(text))
        yield from ((start, end) for start, end in pairs if is_surely_password(text[start:end]))
    if "jdbc:" in text or ":5432:" in text or "machine " in text:
        for found in _IN_DRIVER.finditer(text):
            if not is_stand_in(found[kind := found.lastgroup or ""]):
                yield found.span(kind)


def tabled_passwords(text: str) -> Iterator[tuple[int, int]]:
    """Yield where each value stands in a Markdown table's column of passwords."""
    position = 0
    while rule := _HEADING_RULE.search(text, position):
        headings = text[text.rfind("\n", 0, rule.start()) + 1 : rule.start()].split("|")
        columns = {n for n, heading in enumerate(headings) if n > 1 and _names_passwords(heading)}
        position = rule.end()
        rows = _ROWS.match(text, position) if columns else None
        for row in rows[0].split("\n") if rows else ():
            for number, cell in enumerate(row.split("|")):
                end = position + len(cell)
                if number in columns and (found := _CELL.fullmatch(text, position, end)):
                    start, stop, _ = locate(found)
                    if looks_like_password(value := text[start:stop]) or is_plain_password(value):
                        yield start, stop
                position = end + 1


def _names_passwords(heading: str) -> bool:
    name = NAME.fullmatch(heading.strip(" *`").rpartition(" ")[2])
    return bool(name and name["password"])


def _has_user(found: re.Match[str]) -> bool:
    """Tell whether `a:b@c` is a user and a password, and not a label and an address."""
    before = _USER.search(found.string, max(0, found.start() - _MAX_USER_CHARS), found.start())
    value = found["value"]
    if not before or is_stand_in(value):
        return False
    if before["slashes"]:
        return True
    if before["user"].lower() in _LABELS:
        return before["user"] == "user" and bool(found["server"])
    return bool(found["server"]) or looks_like_password(value)


def _is_its_password(found: re.Match[str], value: str, *, is_quoted: bool) -> bool:
    """Judge what follows a mail address. It may be a host's folder, or the next word."""
    text, start, end = found.string, found.start(), found.end()
    before, _, user = (
        text[max(0, start - _MAX_CUE_CHARS) : start].rpartition("\n")[2].rpartition(" ")
    )
    if (
        _NO_PASSWORD.search(value)
        or "://" in user
        or (not found["slash"] and _COPYING.search(before))
    ):
        return False
    is_login = bool(_LOGGING_IN.search(f"{before} {text[end : end + _MAX_CUE_CHARS]}"))
    if found["apart"]:
        return is_surely_password(value) or (is_login and could_be_password(value))
    if value.isdigit():
        return bool(found["slash"]) and is_login
    if looks_like_password(value) or is_opaque(value):
        return True
    stands_out = is_quoted or value.islower() or not text[end : end + 2].strip().isalpha()
    return is_plain_password(value) and (stands_out if found["slash"] else is_login)
