"""YAML, edited by ruamel's round trip, which keeps comments and quotes but may indent anew."""

import io

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.scalarstring import PlainScalarString

from amnesia.core.errors import UneditableError
from amnesia.serving.setup.formats.values import Keys, Value, value_at, with_comments_of


def parse(text: str) -> Value:
    yaml = YAML(typ="safe", pure=True)
    yaml.allow_duplicate_keys = True  # only an edit refuses them: it would lose one
    return _load(yaml, text)


def put(text: str, keys: Keys, value: Value) -> str:
    data = _load(yaml := _round_trip(), text)
    parent = value_at(data, keys[:-1])
    if not parent and hasattr(parent, "fa"):  # or what joins an empty `{}` would be on one line
        parent.fa.set_block_style()
    if isinstance(parent, list) and keys[-1] == len(parent):
        parent.append(value)
    else:
        parent[keys[-1]] = PlainScalarString(value) if isinstance(value, str) else value
    return _dump(yaml, data, text)


def drop(text: str, keys: Keys) -> str:
    data = _load(yaml := _round_trip(), text)
    parent = value_at(data, keys[:-1])
    del parent[keys[-1]]
    if not parent:
        parent.fa.set_flow_style()
    return _dump(yaml, data, text)


def _round_trip() -> YAML:
    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.width = 10_000
    yaml.indent(mapping=2, sequence=4, offset=2)
    return yaml


def _load(yaml: YAML, text: str) -> Value:
    try:
        data = yaml.load(text)
    except (YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        hint = f"Mend line {mark.line + 1}." if mark else "Mend it."
        raise UneditableError(f"is not valid YAML. {hint}") from error
    return {} if data is None else data


def _dump(yaml: YAML, data: Value, before: str) -> str:
    written = io.StringIO()
    if data:
        yaml.dump(data, written)
    return with_comments_of(before, written.getvalue())
