"""A server that speaks OpenAI's chat completions, such as Ollama or llama.cpp."""

import json
import math
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from http import HTTPStatus
from pathlib import Path
from urllib.parse import urlsplit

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
_USUAL_LIMIT, _OPENAI_LIMIT = "max_tokens", "max_completion_tokens"
"""The field that limits an answer. Ollama ignores OpenAI's, whose newer models refuse the other."""
_NAMES_THE_LIMIT = re.compile(r"max_(completion_|new_)?tokens|in the completion")
_UNSUPPORTED = re.compile(r"unsupported|not supported|instead", re.IGNORECASE)
_NEAR_THE_LIMIT = 0.9
_MIN_ANSWER_TOKENS = 1024
_ANSWER_SHARE = 2 / 3
"""What an answer may add to that, as a share of the text sent. Long ones take a third."""
_THINKING_TOKENS = 12_288
_THOUGHTS = re.compile(r"\A\s*<think>.*?(?:</think>\s*|\Z)", re.DOTALL)
_NO_SUCH_ROUTE = re.compile(r"unexpected endpoint", re.IGNORECASE)  # LM Studio, with status 200
_ABOUT_A_MODEL = re.compile(r"model|deployment", re.IGNORECASE)
_CHECK_PATH = "Check endpoint under [model] in config.toml. For most servers it ends in /v1."


class OpenAICompatible:
    def __init__(self, settings: ModelSettings, _home: Path) -> None:
        self._url = http.route(settings.endpoint, "/chat/completions")
        is_openai = self._url.startswith("https://api.openai.com/")
        self._limit_field = _OPENAI_LIMIT if is_openai else _USUAL_LIMIT
        self._refused_limit = math.inf
        self._thinkers: set[str] = set()
        """The models that were seen to think before they answer."""
        self._all_think = is_openai

    def wire_form(self, model: str, request: Request) -> Json:
        return {"url": self._url, "body": self._body(model, self._bounded(model, request))}

    def send(self, model: str, request: Request, timeout: float) -> RawAnswer:
        headers = {"Content-Type": "application/json"}
        if key := os.environ.get(keys.ENDPOINT_VARIABLE, "").strip():
            headers["Authorization"] = f"Bearer {keys.checked(key, keys.ENDPOINT_VARIABLE)}"
        bounded = self._bounded(model, request)
        body = json.dumps(self._body(model, bounded))
        try:
            response = self._client.post(self._url, content=body, headers=headers, timeout=timeout)
        except (httpx2.RequestError, httpx2.InvalidURL) as error:
            hint = "Start the server, or check endpoint under [model] in config.toml."
            raise http.network_failure(error, key, hint) from None
        said = http.quoted(_complaint(response), key)
        if _is_wrong_path(response.status_code, said, self._url, model):
            raise http.wrong_path(self._url, f"{response.status_code}: {said}", _CHECK_PATH)
        if response.status_code != HTTPStatus.OK:
            failure = http.status_failure(
                response.status_code,
                said,
                http.seconds(response.headers.get("retry-after")),
                f"Check {keys.ENDPOINT_VARIABLE}, and endpoint under [model] in config.toml.",
            )
            raise self._with_another_limit(failure, bounded.max_output_tokens)
        try:
            answer = _checked_for_cuts(reply := response.json(), bounded)
            if _shows_thinking(reply):
                self._thinkers.add(model)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise http.not_an_answer() from None
        if answer.flaw == "cut off" and self._bounded(model, request) != bounded:
            raise Failure(FailureKind.BUSY, "needed more room to think", maybe_billed=True)
        return answer

    def _bounded(self, model: str, request: Request) -> Request:
        """Limit a JSON answer by the size of the text sent, so that a model that loops stops soon.

        The instructions are left out of that size, since they make no answer longer.
        """
        if request.schema is None:
            return request
        sent = estimate_tokens(Request("", request.messages))
        most = _MIN_ANSWER_TOKENS + int(sent * _ANSWER_SHARE)
        if self._all_think or model in self._thinkers:
            most += _THINKING_TOKENS
        return replace(request, max_output_tokens=min(most, request.max_output_tokens))

    def _body(self, model: str, request: Request) -> Json:
        is_too_high = request.max_output_tokens >= self._refused_limit
        return _request_body(model, request, "" if is_too_high else self._limit_field)

    def _with_another_limit(self, failure: Failure, limit: int) -> Failure:
        """If the answer's limit was refused, change it and have the request tried again.

        One that is too high is left out, since the server's own is then the lower.
        """
        is_refused = failure.kind is FailureKind.REQUEST and _NAMES_THE_LIMIT.search(failure.cause)
        if not is_refused or limit >= self._refused_limit:
            return failure
        if not _UNSUPPORTED.search(failure.cause):
            self._refused_limit = limit
        elif self._limit_field == _USUAL_LIMIT:
            self._limit_field = _OPENAI_LIMIT
        else:
            self._refused_limit = 0
        return Failure(FailureKind.BUSY, f"refused the limit on its answer ({failure.cause})")

    @cached_property
    def _client(self) -> httpx2.Client:
        return http.client_for(self._url)


def _request_body(model: str, request: Request, limit_field: str) -> Json:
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
    answer = _answer(body, wants_json=request.schema is not None)
    if (usage := answer.usage) is None:
        return answer
    if errors.was_cut(request, usage.input, _cached_tokens(body)):
        said = f"the server read only {usage.input:,} of about {estimate_tokens(request):,} tokens"
    elif answer.flaw == "cut off" and usage.output < request.max_output_tokens * _NEAR_THE_LIMIT:
        said = f"the server ended the answer after {usage.output:,} tokens"
    elif answer.flaw == "cut off":
        said = f"it ran on for {usage.output:,} tokens, as a model does that repeats itself"
        return replace(answer, ending=said)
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


def _answer(body: Json, *, wants_json: bool) -> RawAnswer:
    choice = body["choices"][0]
    message, ending = choice["message"], str(choice.get("finish_reason"))
    flaw = "blocked" if message.get("refusal") else _FLAWS.get(ending, "malformed")
    try:
        calls = [_call(call, n) for n, call in enumerate(message.get("tool_calls") or ())]
    except (ValueError, TypeError):
        calls, flaw = [], flaw or "malformed"
    counts = body.get("usage") or {}
    usage = Usage(int(counts.get("prompt_tokens") or 0), int(counts.get("completion_tokens") or 0))
    text = _THOUGHTS.sub("", str(message.get("content") or ""))
    return RawAnswer(
        text=text if text.strip() or not wants_json else _misplaced_json(message),
        calls=calls,
        usage=usage if usage.input else None,
        served_by=str(body.get("model") or ""),
        flaw=flaw,
        ending=http.quoted(ending, ""),
    )


def _reasoning(message: Json) -> str:
    return str(message.get("reasoning_content") or message.get("reasoning") or "").strip()


def _misplaced_json(message: Json) -> str:
    """Return an answer that the server filed as reasoning, as LM Studio does under a schema.

    JSON in the middle of real thoughts is only a draft.
    """
    return said if (said := _reasoning(message)).startswith(("{", "```")) else ""


def _shows_thinking(body: Json) -> bool:
    message = body["choices"][0]["message"]
    details = (body.get("usage") or {}).get("completion_tokens_details") or {}
    return not _misplaced_json(message) and bool(
        _reasoning(message)
        or details.get("reasoning_tokens")
        or _THOUGHTS.match(str(message.get("content") or ""))
    )


def _is_wrong_path(status: int, said: str, url: str, model: str) -> bool:
    """Tell an unknown route from an unknown model, which gets a 404 too, but one that says so."""
    if status == HTTPStatus.NOT_FOUND:
        words = said.replace(urlsplit(url).path, "")
        return not (_ABOUT_A_MODEL.search(words) or model in words)
    return status == HTTPStatus.METHOD_NOT_ALLOWED or bool(_NO_SUCH_ROUTE.search(said))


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
        case {"detail": said}:
            return said
    return response.reason_phrase
