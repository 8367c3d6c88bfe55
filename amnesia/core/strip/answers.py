"""Secrets that only the turn before them gives away: the answer to "what is the password?"."""

import re
from collections.abc import Iterable, Iterator

from amnesia.core.lazy import pattern
from amnesia.core.strip.one_time import code_names
from amnesia.core.strip.passwords import is_plain_password, names
from amnesia.core.strip.secrets import SIGNS, lost_values
from amnesia.core.strip.values import (
    VALUE,
    is_opaque,
    is_telling,
    locate,
    looks_like_password,
    without,
)
from amnesia.core.timeline import TYPED_KINDS

_MAX_ANSWER_CHARS = 300
_MAX_QUESTION_CHARS = 400
_SENTENCE_END = pattern(r"[\n。？！]|[.?!] ")
_ASKS_BEFORE = pattern(
    r"""
    (?: \b (?: what(?:'s|’s|[ ]is|[ ]was|[ ]are)? | enter | type | provide | paste | send | share
             | supply | give[ ]me | tell[ ]me | I(?:['’]ll|[ ]will|[ ]still|[ ]also)?[ ]need
             | you[ ](?:have|know) | which(?=[ ]\Z)
             | lautet | gib | quel | cuál | qual | informe | какой | введите | пришли )
        \b (?:[ ][^\s,;]+){0,5} [ ] \S{0,20}
      | (?:提供|输入|輸入|告诉我) .{0,20}
    ) \Z
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ASKS_AFTER = pattern(r".{0,12}(?:什么|什麼|多少|教えて|入力|何です|알려|입력|무엇|뭔가요)")
_BARE_LABEL = pattern(r"\W*+(?:\S+[ ]){0,2}\Z")
_LABEL_END = pattern(r"(?:[ ]for(?:[ ]\S+){1,3}?)?[*`]*[ ]?[:：?？]\W*\Z")
# "The password policy" is no password.
_ABOUT = pattern(
    r"(?i)[ -](?:polic|hash|reset|field|manager|length|rule|strength|limit|budget|count|name|format"
    r"|stor|file|valid|require|expir|flow|form|page|usage|scope|type)"
)
_LEAD_IN = pattern(
    r"(?i)(?:(?:(?:ok(?:ay)?|sure|yes|oh|sorry)\W{1,3})?(?:it['’]?s|it is|use|try|that['’]?s) )?"
    r"(?:[\w.@+-]{2,60} / )?"
)
_VALUE = pattern(VALUE, re.VERBOSE)
_REFERENCE = pattern(r"[\da-f]{7,12}|[A-Z]{2,}-\d+|[a-z]+(?:[-_/.][a-z\d.]+)+|[/!@]\S+")
_REPLIES_TEXT = """
    abort ahead approve approved cancel commit continue dunno exit forgot help idk ignore later
    merge nevermind nope nothing okay please proceed push quit resume retry ship skip sorry stop
    start sure thanks undo wait whatever why yeah yep check explain review rerun revert next
    same unchanged empty yours mine generate
"""
_REPLIES = frozenset(_REPLIES_TEXT.split())
_MIN_DIGITS = 4


def answers(
    turns: Iterable[tuple[int, str, str]], before: str = ""
) -> Iterator[tuple[int, str, set[str]]]:
    """Find the secrets given in answer, among turns that are each a number, a kind and a text.

    Yields the turn's number, its text without them, and those that could be known again.
    """
    for number, kind, text in turns:
        if kind in TYPED_KINDS and len(text) <= _MAX_ANSWER_CHARS:
            stripped = without(text, _answered(before[-_MAX_QUESTION_CHARS:], text))
            if stripped != text:
                yield number, stripped, lost_values(text, stripped, words_too=True)
        before = text


def _answered(question: str, answer: str) -> Iterator[tuple[int, int]]:
    """Find the secrets in an answer. The more plainly one was asked for, the less it must show."""
    alone = list(_lone_values(answer))
    if not (alone or any(map(is_telling, answer.split()))):
        return
    mentions = list(_mentions(question, signs)) if (signs := SIGNS.found_in(question)) else []
    if not mentions:
        return
    asked = {kind for kind, start, end in mentions if _is_asked_for(question, start, end)}
    others = [locate(found)[:2] for found in _VALUE.finditer(answer)] if asked else []
    for start, end in {*alone, *others}:
        value, is_all = answer[start:end], bool(asked) and (start, end) in alone
        if value.lower() in question.lower():  # one of the choices that were offered
            continue
        if value.isdigit():
            is_secret = is_all and len(value) >= _MIN_DIGITS and asked != {"key"}
        elif looks_like_password(value) or is_opaque(value):
            is_secret = is_all or not _REFERENCE.fullmatch(value)
        else:
            is_word = is_plain_password(value) and value.lower() not in _REPLIES
            is_secret = is_all and is_word and "password" in asked
        if is_secret:
            yield start, end


def _mentions(question: str, signs: set[str]) -> Iterator[tuple[str, int, int]]:
    """Find the words for a secret: the kind of each, and where it starts and ends."""
    yield from (("code", *span) for span in code_names(question, signs))
    for name in names(question, signs):
        kind = name.lastgroup or ("password" if name[0].lower().startswith("cred") else "")
        if kind and not _ABOUT.match(question, name.end()):
            yield kind, *name.span()


def _is_asked_for(question: str, start: int, end: int) -> bool:
    before, after = _SENTENCE_END.split(question[:start])[-1], question[end:].partition("\n")[0]
    is_label = _BARE_LABEL.match(before) and _LABEL_END.match(after)
    return bool(is_label or _ASKS_BEFORE.search(before) or _ASKS_AFTER.match(after))


def _lone_values(answer: str) -> Iterator[tuple[int, int]]:
    """Find the values that have a line to themselves, but for words such as "it's"."""
    position = 0
    for line in answer.split("\n"):
        lead_in = _LEAD_IN.match(line)
        found = _VALUE.match(answer, position + (lead_in.end() if lead_in else 0))
        position += len(line) + 1
        if found and answer[found.end() : position].strip() in {
            "",
            "です",
            "です。",
            "。",
            "입니다",
        }:
            yield locate(found)[:2]
