"""Plain data, addressed by a path of keys and indexes, and the comments around it."""

import re
from collections import Counter
from typing import Any, TypeAlias

Keys = tuple[str | int, ...]
Value: TypeAlias = Any

_HASH_COMMENT = re.compile(r"""'[^'\n]*'|"(?:[^"\\\n]|\\.)*"|(?<!\S)(#.*)""")


def value_at(data: Value, keys: Keys) -> Value:
    for key in keys:
        if isinstance(data, dict):
            data = data.get(key)
        elif isinstance(data, list) and isinstance(key, int) and key < len(data):
            data = data[key]
        else:
            return None
    return data


def with_value(data: Value, keys: Keys, value: Value) -> Value:
    """Return a copy with the value set. The index after a list's last appends to it."""
    if not keys:
        return value
    key = keys[0]
    inner = with_value(value_at(data, (key,)), keys[1:], value)
    if isinstance(key, int):
        items = data or []
        return [*items[:key], inner, *items[key + 1 :]]
    return {**(data or {}), key: inner}


def without_value(data: Value, keys: Keys) -> Value:
    parent = value_at(data, keys[:-1]).copy()
    del parent[keys[-1]]
    return with_value(data, keys[:-1], parent)


def with_comments_of(before: str, after: str) -> str:
    """Put back the `#` comments that a library dropped with the entry that they followed."""
    old, new = (Counter(_HASH_COMMENT.findall(text)) for text in (before, after))
    lost = [comment for comment in (old - new).elements() if comment]
    lines = after.split("\n")
    at = len(lines) - shared_start(before.split("\n")[::-1], lines[::-1])
    return "\n".join([*lines[:at], *lost, *lines[at:]])


def shared_start(left: list[str], right: list[str]) -> int:
    differing = (n for n, (a, b) in enumerate(zip(left, right, strict=False)) if a != b)
    return next(differing, min(len(left), len(right)))
