"""A task for a model: its request, what it covers, and what taking the answers came to."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import orjson
from pydantic import BaseModel

from amnesia.core.belief import Type
from amnesia.model.messages import Json, Request

TEXT: Json = {"type": "string"}
PROPOSED_BELIEF: Json = {
    "text": TEXT,
    "type": {"type": "string", "enum": [kind.value for kind in Type]},
    "confidence": {"type": "number"},
    "scope": {"type": "string", "enum": ["project", "everywhere"]},
    "programs": {"type": "array", "items": TEXT},
    "paths": {"type": "array", "items": TEXT},
    "keywords": {"type": "array", "items": TEXT},
}
"""The schema of `gate.ProposedBelief`, with no bounds or `$ref`, which some services refuse."""


class Part(NamedTuple):
    """A stretch of a session. `session` is a hash of the id, so a forgotten one leaves no trace."""

    session: int
    after: int
    until: int


class Manifest(BaseModel):
    """What a request covers, which is all that is needed to take its answer later."""

    parts: list[Part] = []
    """The sessions that are read. A consolidation has none."""
    beliefs: list[int]
    """The keys of the beliefs shown or, in a consolidation, the versions of those it may change."""
    earlier: list[int] = []
    """The hashed ids of sessions that were read before, of which it shows a few sentences."""


class Task(NamedTuple):
    request: Request
    manifest: Manifest


class StaleError(Exception):
    """All that a request covered has since been read, changed or forgotten."""


class StoppedError(Exception):
    """The person asked that no further request be sent."""


@dataclass(slots=True)
class Distilled:
    added: int = 0
    reinforced: int = 0
    dropped: int = 0
    merged: int = 0
    reworded: int = 0
    retired: int = 0
    doubted: int = 0
    """How many the model would retire, which stay served until the person decides."""
    requests: int = 0
    sessions: int = 0
    dropped_because: Counter[str] = field(default_factory=Counter)
    dropped_beliefs: list[dict[str, str]] = field(default_factory=list)
    bad_answers: list[str] = field(default_factory=list)
    stopped: str | None = None
    """Why it ended before every session was read."""
    failed: bool = False
    """Whether something went wrong. Reaching the daily ceiling is not that."""
    waiting: int = 0
    given_up: int = 0

    def drop(self, why: object, text: str = "") -> None:
        self.dropped_beliefs += [{"text": text, "because": str(why)}] if text else []
        self.dropped += 1
        self.dropped_because[str(why)] += 1


def list_of(properties: Json, *required: str) -> Json:
    """Return the schema of a list of objects."""
    item = {"type": "object", "properties": properties, "required": list(required)}
    return {"type": "array", "items": item}


def request_for(prompt: str, document: Json, lists: Json) -> Request:
    """Ask, with a prompt file of this package, for an answer that holds these `lists`."""
    system = Path(__file__).with_name(prompt).read_text(encoding="utf-8")
    schema = {"type": "object", "properties": lists, "required": ["beliefs"]}
    return Request(system, [_in_lines(document)], schema)


def _in_lines(value: object) -> str:
    """Write JSON with a line for each item, since agents' file tools cut long lines off."""
    if isinstance(value, dict):
        return "{" + ",".join(f'"{name}":{_in_lines(item)}' for name, item in value.items()) + "}"
    if isinstance(value, list) and value:
        return "[\n" + ",\n".join(map(_in_lines, value)) + "]"
    return orjson.dumps(value).decode()
