"""JSON with comments and trailing commas, edited by splicing its text."""

import json
import re
from typing import NamedTuple

from amnesia.core.errors import UneditableError
from amnesia.core.json_comments import without_comments, without_trailing_commas
from amnesia.core.lazy import skip
from amnesia.serving.setup.formats.values import Keys, Value

_SEPARATORS = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    key: str | int
    start: int
    value: int
    end: int


class _Container(NamedTuple):
    opening: int
    members: list[_Member]
    closing: int

    def member(self, key: str | int) -> _Member | None:
        """Find a member by its key. Of two with one name the last counts, as for the client."""
        return next((m for m in reversed(self.members) if m.key == key), None)


def parse(text: str) -> Value:
    plain = without_trailing_commas(without_comments(text))
    try:
        return json.loads(plain) if plain.strip() else {}
    except json.JSONDecodeError as error:
        raise UneditableError(
            f"is not valid JSON: {error.msg} (line {error.lineno}). Mend that line."
        ) from error


def put(text: str, keys: Keys, value: Value) -> str:
    if not without_comments(text).strip():
        text += "\n{}\n" if text.rpartition("\n")[2] else "{}\n"
    code = without_comments(text)
    parent = _container_at(code, keys[:-1])
    step = found[1] if (found := re.search(r'^([ \t]+)"', code, re.MULTILINE)) else "  "
    if old := parent.member(keys[-1]):
        is_inline = "\n" not in code[old.value : old.end] and old.end - old.value > len("null")
        new = _spelled(value, None if is_inline else _margin(code, old.start), step)
        return text[: old.value] + new + text[old.end :]

    label = f"{json.dumps(keys[-1])}: " if isinstance(keys[-1], str) else ""
    if not parent.members:
        outer = _margin(code, parent.opening)
        kept = text[: parent.closing].rstrip()
        new = f"\n{outer}{step}{label}{_spelled(value, outer + step, step)}\n{outer}"
        return kept + new + text[parent.closing :]

    last = parent.members[-1]
    if "\n" not in code[parent.opening : last.start]:
        return f"{text[: last.end]}, {label}{_spelled(value, None, step)}{text[last.end :]}"
    margin = _margin(code, last.start)
    new = f"\n{margin}{label}{_spelled(value, margin, step)}"
    tail = text[last.end : parent.closing].rstrip()  # a comment stays beside what it describes
    has_trailing_comma = "," in code[last.end : parent.closing]
    new = f"{tail}{new}," if has_trailing_comma else f",{tail}{new}"
    return text[: last.end] + new + text[last.end + len(tail) :]


def drop(text: str, keys: Keys) -> str:
    code = without_comments(text)
    parent = _container_at(code, keys[:-1])
    gone = parent.member(keys[-1])
    if gone is None:
        return text
    before, after = text[: gone.start], text[gone.end :]
    is_first = gone is parent.members[0]
    if comma := re.match(r"\s*,", code[gone.end :]):
        after = after[: comma.end() - 1] + after[comma.end() :]
    elif not is_first:
        at = code.rindex(",", 0, gone.start)
        before = before[:at] + before[at + 1 :]

    if not before.rpartition("\n")[2].strip() and not after.partition("\n")[0].strip():
        before, after = before.rpartition("\n")[0], after.lstrip(" \t")  # its whole lines
    elif is_first:
        after = after.lstrip(" ")
    else:
        before = before.rstrip(" ")
    if len(before.rstrip()) == parent.opening + 1 and after.lstrip()[0] in "]}":
        return before.rstrip() + after.lstrip()
    return before + after


def _container_at(code: str, keys: Keys) -> _Container:
    plain = without_trailing_commas(code)
    container = _scan(plain, skip(_SEPARATORS, plain, 0))
    for key in keys:
        container = _scan(plain, {m.key: m.value for m in container.members}[key])
    return container


def _scan(plain: str, opening: int) -> _Container:
    members: list[_Member] = []
    start = skip(_SEPARATORS, plain, opening + 1)
    while plain[start] not in "]}":
        key, value = len(members), start
        if plain[opening] == "{":
            key, key_end = _DECODER.raw_decode(plain, start)
            value = skip(_SEPARATORS, plain, key_end)
        _, end = _DECODER.raw_decode(plain, value)
        members.append(_Member(key, start, value, end))
        start = skip(_SEPARATORS, plain, end)
    return _Container(opening, members, start)


def _margin(code: str, position: int) -> str:
    line = code[code.rfind("\n", 0, position) + 1 : position]
    return line.removesuffix(line.lstrip())


def _spelled(value: Value, margin: str | None, step: str) -> str:
    """Write a value as JSON, on one line if there is no margin to keep to."""
    if margin is None:
        return json.dumps(value, ensure_ascii=False)
    return json.dumps(value, ensure_ascii=False, indent=step).replace("\n", f"\n{margin}")
