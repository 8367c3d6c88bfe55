"""Records to rows and back, by name: a field is stored in the column that has its name."""

from collections.abc import Callable
from enum import EnumType
from functools import cache
from types import UnionType
from typing import Any, TypeVar

from amnesia.core.belief import Author
from amnesia.store.database import Row

Record = TypeVar("Record")

_RENAMED = {"project": "alias", "parser_version": "recipe"}


def to_row(record: object, *, without: tuple[str, ...] = ()) -> Row:
    """Turn a dataclass or named tuple into a row. A tuple of strings is joined into one."""
    row = {}
    for name in type(record).__annotations__:
        if name not in without:
            value = getattr(record, name)
            is_list = isinstance(value, tuple)
            row[_RENAMED.get(name, name)] = _separator(name).join(value) if is_list else value
    return row


def from_row(kind: type[Record], row: Row, **given: object) -> Record:
    """Build a record from its columns and the `given` fields. NULL means a field's default."""
    fields: dict[str, Any] = {}
    for name, column, decode, is_optional in _fields(kind):  # type: ignore[arg-type]
        if (value := row.get(column)) is not None:
            fields[name] = decode(value) if decode else value
        elif is_optional:
            fields[name] = None
    return kind(**fields | given)


@cache
def _fields(kind: type) -> list[tuple[str, str, Callable[[Any], object] | None, bool]]:
    return [
        (name, _RENAMED.get(name, name), _decoder(name, hint), hint == hint | None)
        for name, hint in kind.__annotations__.items()
    ]


def _decoder(name: str, hint: Any) -> Callable[[Any], object] | None:  # noqa: ANN401
    if isinstance(hint, UnionType):
        hint = hint.__args__[0]  # the other is None, which is never decoded
    if hint == tuple[str, ...]:
        return lambda text: tuple(filter(None, text.split(_separator(name))))
    return hint if hint in (bool, Author) or isinstance(hint, EnumType) else None


def _separator(name: str) -> str:
    return " " if name == "tags" else "\n"
