"""What is said to a model and what it says back, in no provider's format."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    description: str
    parameters: Json


@dataclass(frozen=True, slots=True)
class Call:
    """A model's call of a tool. `id` is empty if the model gave none."""

    id: str
    name: str
    arguments: Json


@dataclass(frozen=True, slots=True)
class CallResult:
    call: Call
    output: Json


@dataclass(frozen=True, slots=True)
class Reply:
    """A model's usable answer. `turn` is the provider's own form, to be sent back unchanged."""

    text: str
    calls: list[Call] = field(default_factory=list)
    model: str = ""
    turn: Any = field(default=None, repr=False)
    tokens: int = 0


Message = str | Reply | list[CallResult]


@dataclass(frozen=True, slots=True)
class Request:
    """What a model is asked. A `str` message is the user's, and a `schema` asks for JSON."""

    system: str
    messages: list[Message]
    schema: Json | None = None
    tools: tuple[Tool, ...] = ()
    forbid_calls: bool = False
    max_output_tokens: int = 16_384  # thinking comes out of this too


def estimate_tokens(request: Request) -> int:
    """Estimate the size of the input without a tokenizer, erring on the high side."""
    schema = [] if request.schema is None else [as_text(request.schema)]
    tools = (tool.name + tool.description + as_text(tool.parameters) for tool in request.tools)
    return sum(map(tokens_in, (*message_texts(request), *schema, *tools)))


def tokens_in(text: str) -> int:
    """Count a token for 3.5 ASCII characters, two Cyrillic or Greek ones, or one Chinese."""
    narrow = len(text.encode("ascii", "ignore"))
    extra_bytes = len(text.encode("utf-8", "replace")) - len(text)
    return math.ceil(narrow / 3.5 + extra_bytes / 2)


def message_texts(request: Request) -> Iterator[str]:
    yield request.system
    for message in request.messages:
        if isinstance(message, str):
            yield message
        elif isinstance(message, Reply):
            yield message.text
            yield from (call.name + as_text(call.arguments) for call in message.calls)
        else:
            yield from (result.call.name + as_text(result.output) for result in message)


def as_text(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False)


def unfenced(answer: str) -> str:
    """Return the JSON in an answer, which a model may have put in a Markdown fence."""
    is_bare = answer.lstrip().startswith("{")
    start, end = answer.find("```"), answer.rfind("```")
    if is_bare or start == end:
        return answer
    return answer[start:end].lstrip("`").removeprefix("json").removeprefix("JSON").strip("` \r\n")
