"""TOML, edited by tomlkit."""

import tomllib
from functools import reduce
from operator import getitem

import tomlkit

from amnesia.core.errors import UneditableError
from amnesia.serving.setup.formats.values import Keys, Value, with_comments_of


def parse(text: str) -> Value:
    try:
        return tomllib.loads(text, parse_float=str)  # as text, nan equals itself
    except tomllib.TOMLDecodeError as error:
        raise UneditableError(f"is not valid TOML: {error}. Mend that line.") from error


def put(text: str, keys: Keys, value: Value) -> str:
    document: Value = tomlkit.parse(text)
    reduce(getitem, keys[:-1], document)[keys[-1]] = value
    return with_comments_of(text, tomlkit.dumps(document))


def drop(text: str, keys: Keys) -> str:
    document: Value = tomlkit.parse(text)
    del reduce(getitem, keys[:-1], document)[keys[-1]]
    return with_comments_of(text, tomlkit.dumps(document))
