"""A server that speaks OpenAI's chat completions, such as Ollama or llama.cpp."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from http import HTTPStatus
from pathlib import Path

import httpx2

from amnesia.core.settings import ModelSettings
from amnesia.model import errors, http, keys
from amnesia.model.errors import Reason
from amnesia.model.messages import Call, Json, Reply, Request, as_text, estimate_tokens
from amnesia.model.sender import Failure, FailureKind, RawAnswer
from amnesia.store.ledger import Usage

_FLAWS: dict[str, Reason | None] = {
    "stop": None,
    "tool_calls": None,
    "length": "cut off",
    "content_filter": "blocked",
}
_USUAL_LIMIT, _OPENAI_LIMIT, _NO_LIMIT = "max_tokens", "max_completion_tokens", ""
"""The field that limits an answer. Ollama ignores OpenAI's, whose newer models refuse the other."""
_NAMES_THE_LIMIT = re.compile(r"max_(completion_|new_)?tokens|in the completion")
_UNSUPPORTED = re.compile(r"unsupported|not supported|instead", re.IGNORECASE)
_NEAR_THE_LIMIT = 0.9


class OpenAICompatible:
    def __init__(self, settings: ModelSettings, _home: Path) -> None:
        self._url = http.route(settings.endpoint, "/chat/completions")
        is_openai = self._url.startswith("https://api.openai.com/")
        self._limit_field = _OPENAI_LIMIT if is_openai else _USUAL_LIMIT

    def wire_form(self, model: str, request: Request) -> Json:
        return {"url": self._url, "body": _body(model, request, self._limit_field)}

    def send(self, model: str, request: Request, timeout: float) -> RawAnswer:
        headers = {"Content-Type": "application/json"}
        if key := os.environ.get(keys.ENDPOINT_VARIABLE, "").strip():
            headers["Authorization"] = f"Bearer {keys.checked(key, keys.ENDPOINT_VARIABLE)}"
        body = json.dumps(_body(model, request, self._limit_field))
        try:
            response = self._client.post(self._url, content=body, headers=headers, timeout=timeout)
        except (httpx2.RequestError, httpx2.InvalidURL) as error:
            hint = "Start the server, or check endpoint under [model] in config.toml."
            raise http.network_failure(error, key, hint) from None
        if response.status_code != HTTPStatus.OK:
            failure = http.status_failure(
                response.status_code,
                http.quoted(_complaint(response), key),
                http.seconds(response.headers.get("retry-after")),
                f"Check {keys.ENDPOINT_VARIABLE}, and endpoint under [model] in config.toml.",
            )
            raise self._with_another_limit(failure)
        try:
            return _checked_for_cuts(response.json(), request)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise http.not_an_answer() from None

    def _with_another_limit(self, failure: Failure) -> Failure:
        """If the answer's limit was refused, change it and have the request tried again.

        One that is too high is left out, since the server's own is then the lower.
        """
        is_refused = failure.kind is FailureKind.REQUEST and _NAMES_THE_LIMIT.search(failure.cause)
        if not is_refused or self._limit_field == _NO_LIMIT:
            return failure
        is_misnamed = self._limit_field == _USUAL_LIMIT and _UNSUPPORTED.search(failure.cause)
        self._limit_field = _OPENAI_LIMIT if is_misnamed else _NO_LIMIT
        return Failure(FailureKind.BUSY, f"refused the limit on its answer ({failure.cause})")

    @cached_property
    def _client(self) -> httpx2.Client:
        return http.client_for(self._url)


def _body(model: str, request: Request, limit_field: str) -> Json:
    body: Json = {"model": model, "messages": list(_messages(request))}
    if limit_field:
        body[limit_field] = request.max_output_tokens
    if request.schema is not None:
        schema = {"name": "answer", "schema": request.schema}
        body["response_format"] = {"type": "json_schema", "json_schema": schema}
    # Left out rather than forbidden by tool_choice, which not every server heeds.
    if request.tools and not request.forbid_calls:
        body["tools"] = [
            _function(name=tool.name, description=tool.description, parameters=tool.parameters)
            for tool in request.tools
        ]
    return body


def _messages(request: Request) -> Iterator[Json]:
    if request.system:
        yield {"role": "system", "content": request.system}
    for message in request.messages:
        if isinstance(message, str):
            yield {"role": "user", "content": message}
        elif isinstance(message, Reply):
            calls = [
                {"id": call.id} | _function(name=call.name, arguments=as_text(call.arguments))
                for call in message.calls
            ]
            turn: Json = {"role": "assistant", "content": message.text}
            yield turn | {"tool_calls": calls} if calls else turn
        else:
            for result in message:
                output = as_text(result.output)
                yield {"role": "tool", "tool_call_id": result.call.id, "content": output}


def _function(**fields: object) -> Json:
    return {"type": "function", "function": fields}


def _checked_for_cuts(body: Json, request: Request) -> RawAnswer:
    """Read an answer, and mark it as flawed if the context held only part of it or the request."""
    answer = _answer(body)
    if (usage := answer.usage) is None:
        return answer
    if errors.was_cut(request, usage.input, _cached_tokens(body)):
        said = f"the server read only {usage.input:,} of about {estimate_tokens(request):,} tokens"
    elif answer.flaw == "cut off" and usage.output < request.max_output_tokens * _NEAR_THE_LIMIT:
        said = f"the server ended the answer after {usage.output:,} tokens"
    else:
        return answer
    return replace(answer, flaw="small context", ending=said)


def _cached_tokens(body: Json) -> int:
    """Return the input that came from a cache, as OpenAI, a gateway or llama.cpp reports it."""
    counts = body["usage"]
    return int(
        (counts.get("prompt_tokens_details") or {}).get("cached_tokens")
        or sum(counts.get(f"cache_{kind}_input_tokens") or 0 for kind in ("read", "creation"))
        or counts.get("prompt_cache_hit_tokens")
        or (body.get("timings") or {}).get("cache_n")
        or 0
    )


def _answer(body: Json) -> RawAnswer:
    choice = body["choices"][0]
    message, ending = choice["message"], str(choice.get("finish_reason"))
    flaw = "blocked" if message.get("refusal") else _FLAWS.get(ending, "malformed")
    try:
        calls = [_call(call, n) for n, call in enumerate(message.get("tool_calls") or ())]
    except (ValueError, TypeError):
        calls, flaw = [], flaw or "malformed"
    counts = body.get("usage") or {}
    usage = Usage(int(counts.get("prompt_tokens") or 0), int(counts.get("completion_tokens") or 0))
    return RawAnswer(
        text=str(message.get("content") or ""),
        calls=calls,
        usage=usage if usage.input else None,
        served_by=str(body.get("model") or ""),
        flaw=flaw,
        ending=http.quoted(ending, ""),
    )


def _call(call: Json, position: int) -> Call:
    arguments = call["function"].get("arguments") or {}
    if isinstance(arguments, str):  # as it should be, though some servers send the object
        arguments = json.loads(arguments)
    return Call(call.get("id") or f"call_{position}", call["function"]["name"], {**arguments})


def _complaint(response: httpx2.Response) -> object:
    try:
        body = response.json()
    except ValueError:
        return response.reason_phrase
    match body:
        case {"error": {"message": said}} | {"error": said} | {"message": said}:
            return said
    return response.reason_phrase
