"""Credentials, known by their shape, by the name they are given, or by their randomness."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import chain, islice

from amnesia.core.lazy import pattern
from amnesia.core.strip.assignments import NAME_SIGNS, assigned_secrets
from amnesia.core.strip.keys import strip_keys
from amnesia.core.strip.logins import login_passwords, tabled_passwords
from amnesia.core.strip.one_time import CODE_SIGNS, one_time_secrets
from amnesia.core.strip.password_flags import FLAG_SIGNS, flag_passwords
from amnesia.core.strip.passwords import NAME, PASSWORD_SIGNS, is_plain_password, told_passwords
from amnesia.core.strip.signs import Signs
from amnesia.core.strip.standard_paths import is_standard_word
from amnesia.core.strip.values import (
    SECRET,
    could_be_password,
    is_unusual,
    looks_like_password,
    without,
)
from amnesia.core.strip.web_secrets import WEB_SIGNS, web_secrets

_PRIVATE_KEY = pattern(
    r"-----? ?BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)? ?-----?"
    r".*?(?:-----? ?END [A-Z\d ]{1,50}-----?|\Z)",
    re.DOTALL,
)
_HEADER = pattern(
    r"""
    (?P<name>
        authorization ["']? [ ]?[:=][ \t]{0,8}+ ["']?
        (?:(?:bearer|basic|digest|bot|ssws|oauth|(?:api-?)?(?:token|key))[ ]++)?+
      | bearer[ ]++ | basic[ ]++(?=[a-z\d+/]{8,200}+=)
    )
    (?P<value> (?>[\w.~+/=@-]*[\w=]) ) (?!\()
    """,
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)

_HEADER_SIGNS = ("bearer ", "basic ", "authorization")
SIGNS = Signs((*_HEADER_SIGNS, *NAME_SIGNS, *WEB_SIGNS, *FLAG_SIGNS, *PASSWORD_SIGNS, *CODE_SIGNS))
_TOKEN = pattern(r"[A-Za-z\d!#$%&+@^_](?:[A-Za-z\d!#$%&+@^_-]|[.*](?=[A-Za-z\d]))*+")
_BEFORE_HOST = pattern(r"(:[^\s:/]{1,200})@")
_MAX_REPEATED = 50
_MIN_RARE_WORD_CHARS = 6


def strip_secrets(text: str) -> str:
    """Replace each secret, also where the text repeats one without saying what it is."""
    stripped = _strip_announced(text)
    return stripped if stripped == text else without_values(stripped, lost_values(text, stripped))


def secret_values(text: str) -> set[str]:
    """Return the secrets in a text that are distinctive enough to be known again elsewhere."""
    stripped = _strip_announced(text)
    if stripped == text:
        return set()
    is_login = "@" in text or any(name["password"] for name in NAME.finditer(text))
    return lost_values(text, stripped, words_too=is_login)


def possible_secrets(text: str) -> set[str]:
    """Return the words of a text that could be a password, going by their looks alone."""
    return set(filter(could_be_password, _TOKEN.findall(text)))


def without_values(text: str, values: Collection[str]) -> str:
    if not any(value in text for value in values):
        return text
    return _TOKEN.sub(lambda token: _without_value(token[0], values), text)


def lost_values(text: str, stripped: str, *, words_too: bool = False) -> set[str]:
    """Return the distinctive values that stripping took, and perhaps the uncommon plain words."""
    removed = Counter(_bare_tokens(text)) - Counter(_bare_tokens(stripped))
    distinctive = (
        value
        for value in removed
        if (looks_like_password(value) and not value.isdigit()) or (words_too and _is_rare(value))
    )
    return set(islice(distinctive, _MAX_REPEATED))


def _bare_tokens(text: str) -> list[str]:
    """Split a text into what could be values. In `app:value@host`, the host is no part of one."""
    return _TOKEN.findall(_BEFORE_HOST.sub(r"\1 ", text) if "@" in text else text)


def _without_value(token: str, values: Collection[str]) -> str:
    if token in values:
        return SECRET
    bare = token.rstrip("!")
    return SECRET + token[len(bare) :] if bare in values else token


def _is_rare(word: str) -> bool:
    return (
        len(word) >= _MIN_RARE_WORD_CHARS
        and is_plain_password(word)
        and not is_standard_word(word.lower())
    )


def _strip_announced(text: str) -> str:
    if "PRIVATE KEY" in text:
        text = _PRIVATE_KEY.sub(SECRET, text)
    text = without(text, login_passwords(text))
    before, signs = text, SIGNS.found_in(text)
    if not signs.isdisjoint(_HEADER_SIGNS):
        text = _HEADER.sub(_strip_header, text)
    if signs or "=" in text or "/" in text or "\t" in text or " -" in text:
        on_the_web = chain(web_secrets(text, signs), one_time_secrets(text, signs))
        text = without(text, chain(on_the_web, flag_passwords(text, signs)))
    text = strip_keys(text)
    if text != before:
        signs = SIGNS.found_in(text)
    if not signs:
        return text
    before, text = text, without(text, assigned_secrets(text, signs))
    signs = signs if text == before else SIGNS.found_in(text)
    if signs.isdisjoint(PASSWORD_SIGNS):
        return text
    return without(text, chain(told_passwords(text, signs), tabled_passwords(text)))


def _strip_header(header: re.Match[str]) -> str:
    name, value = header["name"], header["value"]
    has_scheme = name.lower().startswith("authorization") and name[:-1].rstrip()[-1].isalpha()
    is_secret = is_unusual(value) or (has_scheme and len(value) > len("<token>"))
    return name + SECRET if is_secret else header[0]
