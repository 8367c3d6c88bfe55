"""One way to edit every format, with each edit checked by reading the result back."""

from importlib import import_module
from pathlib import Path
from typing import Protocol, TypeVar, cast

from amnesia.core.errors import UneditableError
from amnesia.serving.setup.formats.values import Keys, Value, value_at, with_value, without_value

_Collection = TypeVar("_Collection", dict[str, Value], list[Value])
_MODULES = {".json": "jsonc", ".jsonc": "jsonc", ".toml": "toml", ".yaml": "yaml"}


class FormatModule(Protocol):
    """What each format's module provides. The parent of the value at `keys` always exists."""

    def parse(self, text: str) -> Value: ...
    def put(self, text: str, keys: Keys, value: Value) -> str: ...
    def drop(self, text: str, keys: Keys) -> str: ...


class Document:
    def __init__(self, path: Path, text: str) -> None:
        self._format = cast("FormatModule", import_module(f"{__package__}.{_MODULES[path.suffix]}"))
        self.text = text
        self._data = self._format.parse(text)
        if not isinstance(self._data, dict):
            raise UneditableError("does not hold named settings. Mend it, or move it away.")

    def get(self, keys: Keys) -> Value:
        return value_at(self._data, keys)

    def collection(self, keys: Keys, kind: type[_Collection]) -> _Collection:
        """Return the list or table at `keys`, empty if it is missing. Anything else is refused."""
        if keys and isinstance(keys[-1], str):
            self.collection(keys[:-1], dict)
        found = self.get(keys)
        if found is None:
            return kind()
        if not isinstance(found, kind):
            expected = "a list" if kind is list else "a table of settings"
            raise UneditableError(f"has a {_dotted(keys)} that is not {expected}. Make it one.")
        return found

    def put(self, keys: Keys, value: Value) -> None:
        if self.get(keys) == value:
            return
        expected = with_value(self._data, keys, value)
        while self.get(keys[:-1]) is None:
            keys = keys[:-1]
        self._accept(self._format.put(self.text, keys, value_at(expected, keys)), expected, keys)

    def drop(self, keys: Keys, original: "Document") -> None:
        """Remove a value and the containers that it leaves empty, unless `original` had them so."""
        while (
            keys[:-1] and len(self.get(keys[:-1])) == 1 and original.get(keys[:-1]) not in ({}, [])
        ):
            keys = keys[:-1]
        self._accept(self._format.drop(self.text, keys), without_value(self._data, keys), keys)

    def _accept(self, text: str, expected: Value, keys: Keys) -> None:
        try:
            is_faithful = self._format.parse(text) == expected
        except UneditableError:
            is_faithful = False
        if not is_faithful:
            raise UneditableError(
                f"is laid out so that {_dotted(keys)} cannot be changed alone. Write that setting "
                "out plainly, once."
            )
        self.text, self._data = text, expected


def _dotted(keys: Keys) -> str:
    return ".".join(key for key in keys if isinstance(key, str))
