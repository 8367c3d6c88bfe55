"""A loopback stand-in for Gemini, Vertex AI and an OpenAI-compatible server.

A test scripts one response for each request that it expects, in order:

    gemini.fail(503).call(("recall", {"query": "tests"})).answer({"beliefs": []})

`times=n` repeats a step, `times=ALWAYS` keeps it for good, and `model=` keeps it for one model.
What the real service is documented or reported to refuse is refused before the script is looked
at. A request that the script does not cover fails the test.
"""

import base64
import json
import math
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

KEY = "made-up-gemini-key"
VERTEX_TOKEN = "made-up-token"
FLASH, LITE = "gemini-3.8-flash", "gemini-3.5-flash-lite"
LOCAL = "local-model"
ALWAYS = math.inf

_GOOGLE_PATH = re.compile(
    r"/v1(?:beta1?)?(?P<vertex>/projects/[^/]+/locations/[^/]+/publishers/google)?"
    r"/models/(?P<model>[^/:]+):generateContent"
)
_FIELDS = {"contents", "systemInstruction", "tools", "toolConfig", "generationConfig", "store"}
_OPTIONS = {"maxOutputTokens", "responseMimeType", "responseJsonSchema", "thinkingConfig"}
# Bounds on arrays are documented, but are reported to get a 400 all the same.
_KEYWORDS = {
    *("type", "format", "title", "description", "enum", "items", "prefixItems", "minimum"),
    *("maximum", "anyOf", "oneOf", "properties", "required", "additionalProperties", "$defs"),
    *("$ref", "propertyOrdering"),
}
_STATUSES = {
    400: "INVALID_ARGUMENT",
    401: "UNAUTHENTICATED",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    429: "RESOURCE_EXHAUSTED",
    503: "UNAVAILABLE",
}


@dataclass(frozen=True)
class Received:
    path: str
    headers: dict  # names in lower case
    raw: bytes
    json: dict

    @property
    def is_openai(self):
        return self.path == "/v1/chat/completions"

    @property
    def model(self):
        found = _GOOGLE_PATH.fullmatch(self.path)
        return found["model"] if found else self.json.get("model")

    @property
    def system(self):
        if self.is_openai:
            return self._said_by("system")
        return "".join(p["text"] for p in self.json.get("systemInstruction", {}).get("parts", ()))

    @property
    def text(self):
        """Everything that the user said."""
        if self.is_openai:
            return self._said_by("user")
        turns = (turn for turn in self.json["contents"] if turn["role"] == "user")
        return "\n".join(p["text"] for turn in turns for p in turn["parts"] if "text" in p)

    def _said_by(self, role):
        return "\n".join(m["content"] for m in self.json["messages"] if m["role"] == role)


@dataclass
class _Step:
    respond: Callable
    times: float = 1
    model: str | None = None


class _RefusedError(Exception):
    """Its arguments are those of `_error`."""


class ModelServer:
    def __init__(self):
        self.requests = []
        self.refused = []  # the messages
        self.waits = []  # seconds that the client would have slept
        self.mistakes = []
        self.models = {FLASH, LITE, LOCAL}
        self.usage = (100, 20, 5)  # input, output and thinking tokens, or None to report none
        self.context = math.inf  # as an OpenAI-compatible server, it cuts its input to this
        self._script = []
        self._signatures = {}
        self._calls = 0
        self._lock = threading.Lock()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.respond = self._respond
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    @property
    def openai_settings(self):
        """For config.toml, to use this as an OpenAI-compatible server."""
        return f'[model]\nprovider = "openai"\nendpoint = "{self.url}/v1"\nchain = ["{LOCAL}"]\n'

    def answer(self, content, *, finish="STOP", **when):
        """Text, something to send as JSON, or a function from the `Received` to either."""

        def respond(request):
            value = content(request) if callable(content) else content
            text = value if isinstance(value, str) else json.dumps(value)
            return self._reply(request, text, (), finish)

        return self._then(respond, **when)

    def call(self, *calls, text="", **when):
        """Each call is a name and its arguments."""
        return self._then(lambda request: self._reply(request, text, calls, "STOP"), **when)

    def cut_off(self, text='{"beliefs": [{"te', **when):
        return self.answer(text, finish="MAX_TOKENS", **when)

    def blocked(self, **when):
        def respond(request):
            if request.is_openai:
                return self._reply(request, "", (), "SAFETY")
            feedback = {"blockReason": "PROHIBITED_CONTENT"}
            return 200, {"promptFeedback": feedback, "usageMetadata": {"promptTokenCount": 100}}, {}

        return self._then(respond, **when)

    def fail(self, code, message="Something went wrong.", *, status=None, **when):
        return self._then(lambda _: _error(code, message, status=status), **when)

    def quota(self, per="Day", retry="2s", **when):
        quota = f"GenerateRequestsPer{per}PerProjectPerModel-FreeTier"
        details = {
            "QuotaFailure": {"violations": [{"quotaId": quota}]},
            "RetryInfo": {"retryDelay": retry},
        }

        def respond(request):
            code, body, _ = _error(429, "You exceeded your current quota.", details)
            return code, body, {"Retry-After": retry.rstrip("s")} if request.is_openai else {}

        return self._then(respond, **when)

    def raw(self, body, code=200, headers=None, **when):
        """Bytes or JSON, sent as they are."""
        return self._then(lambda _: (code, body, headers or {}), **when)

    def hang_up(self, **when):
        return self._then(lambda _: None, **when)

    def _then(self, respond, **when):
        self._script.append(_Step(respond, **when))
        return self

    def _respond(self, request):
        try:
            with self._lock:
                self.requests.append(request)
                (self._check_openai if request.is_openai else self._check_google)(request)
                step = self._next_step(request)
            return step.respond(request)
        except _RefusedError as refusal:
            self.refused.append(refusal.args[1])
            return _error(*refusal.args)
        except Exception as error:  # noqa: BLE001 - raised again in the test's own thread
            self.mistakes.append(error)
            return _error(403, f"The test's script failed: {error!r}")

    def _next_step(self, request):
        for step in self._script:
            if step.times and step.model in {None, request.model}:
                step.times -= 1
                return step
        raise AssertionError(f"Request {len(self.requests)}, to {request.model}, was not scripted")

    def _reply(self, request, text, calls, finish):
        numbered = [(f"call-{self._calls + n}", *call) for n, call in enumerate(calls)]
        self._calls += len(numbered)
        if request.is_openai:
            return 200, self._openai_reply(request, text, numbered, finish), {}
        return 200, self._google_reply(request.model, text, numbered, finish), {}

    def _google_reply(self, model, text, calls, finish):
        parts = [{"functionCall": {"id": i, "name": name, "args": args}} for i, name, args in calls]
        if calls:
            # The first bytes come out differently in the two base64 alphabets.
            signature = b"\xfb\xff\xfe" + f"{model} {calls[0][0]}".encode()
            self._signatures[model, calls[0][0]] = signature
            parts[0]["thoughtSignature"] = base64.b64encode(signature).decode()
        content = {"role": "model", "parts": ([{"text": text}] if text else []) + parts}
        body = {"candidates": [{"content": content, "finishReason": finish}], "modelVersion": model}
        if self.usage:
            names = ("promptTokenCount", "candidatesTokenCount", "thoughtsTokenCount")
            body["usageMetadata"] = dict(zip(names, self.usage, strict=True))
            body["usageMetadata"]["totalTokenCount"] = sum(self.usage)
        return body

    def _openai_reply(self, request, text, calls, finish):
        message = {"role": "assistant", "content": text or None}
        ending = {"STOP": "stop", "MAX_TOKENS": "length", "SAFETY": "content_filter"}.get(finish)
        if calls:
            ending = "tool_calls"
            message["tool_calls"] = [
                {"id": i, "type": "function", "function": {"name": n, "arguments": json.dumps(a)}}
                for i, n, a in calls
            ]
        choice = {"message": message, "finish_reason": ending}
        body = {"model": request.model, "choices": [choice]}
        if self.usage:
            read, *written = self.usage
            read = min(max(read, len(request.system + request.text) // 4), self.context)
            body["usage"] = {"prompt_tokens": read, "completion_tokens": sum(written)}
        return body

    def _check_openai(self, request):
        _require(request.model in self.models, f"model '{request.model}' not found", 404)
        unanswered = []
        for message in request.json["messages"]:
            if message["role"] == "tool":
                _require(message["tool_call_id"] in unanswered, "A tool message answers no call.")
                unanswered.remove(message["tool_call_id"])
            else:
                _require(not unanswered, "A tool call was not answered.")
                unanswered = [call["id"] for call in message.get("tool_calls", ())]
        _require(not unanswered, "A tool call was not answered.")

    def _check_google(self, request):
        path, body = _GOOGLE_PATH.fullmatch(request.path), request.json
        _require(path, f"{request.path} was not found.", 404)
        if path["vertex"]:
            signed_in = request.headers.get("authorization") == f"Bearer {VERTEX_TOKEN}"
            _require(signed_in, "Request had invalid authentication credentials.", 401)
        else:
            _require("x-goog-api-key" in request.headers, "Callers must be registered.", 403)
            if request.headers["x-goog-api-key"] != KEY:
                details = {"ErrorInfo": {"reason": "API_KEY_INVALID"}}
                raise _RefusedError(400, "API key not valid. Please pass a valid API key.", details)
        _require(request.model in self.models, f"models/{request.model} is not found.", 404)
        _require(int(request.headers.get("x-server-timeout", 10)) >= 10, "Deadline is too short.")
        options = body.get("generationConfig", {})
        thinking = options.get("thinkingConfig", {})
        unknown = set(body) - (_FIELDS - {"store"} if path["vertex"] else _FIELDS)
        unknown |= (set(options) - _OPTIONS) | (set(thinking) - {"thinking_level"})
        _require(not unknown, f"Invalid JSON payload received. Unknown name {sorted(unknown)}.")
        minimal = (request.model, thinking.get("thinking_level")) == (FLASH, "MINIMAL")
        _require(not minimal, "Thinking level MINIMAL is not supported for this model.")
        if "responseJsonSchema" in options:
            _require(options.get("responseMimeType") == "application/json", "Wrong MIME type.")
            _check_schema(options["responseJsonSchema"])
        for tool in body.get("tools", ()):
            for declaration in tool["functionDeclarations"]:
                _check_schema(declaration.get("parameters_json_schema", {}))
        self._check_turns(request.model, body.get("contents"))

    def _check_turns(self, model, turns):
        _require(turns and turns[-1]["role"] == "user", "The last turn must be the user's.")
        spoken = [n for n, t in enumerate(turns) if t["role"] == "user" and _named(t, "text")]
        expected = []
        for n, turn in enumerate(turns):
            _require(turn.get("parts"), "contents.parts must not be empty.")
            given = [(r.get("id"), r["name"]) for r in _named(turn, "functionResponse")]
            _require(given == expected, "Function responses must match the calls before them.")
            calls = [part for part in turn["parts"] if "functionCall" in part]
            expected = [(c.get("id"), c["name"]) for c in _named(turn, "functionCall")]
            if calls and "thoughtSignature" in calls[0]:
                signature = base64.urlsafe_b64decode(calls[0]["thoughtSignature"])
                issued = self._signatures.get((model, expected[0][0]))
                _require(signature == issued, "Corrupted thought signature.")
            elif calls:
                _require(n < max(spoken, default=0), "Function call lacks a thought_signature.")


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        raw = self.rfile.read(int(self.headers["Content-Length"]))
        headers = {name.lower(): value for name, value in self.headers.items()}
        response = self.server.respond(Received(self.path, headers, raw, json.loads(raw)))
        if response is None:
            return
        code, body, extra = response
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(code)
        usual = {"Content-Type": "application/json", "Content-Length": str(len(data))}
        for name, value in (usual | extra).items():
            self.send_header(name, value)
        with suppress(ConnectionError):  # a test may have ended the client
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_):
        pass


def _named(turn, kind):
    return [part[kind] for part in turn.get("parts", ()) if kind in part]


def _require(condition, message, code=400):
    if not condition:
        raise _RefusedError(code, message)


def _error(code, message, details=None, status=None):
    error = {"code": code, "message": message, "status": status or _STATUSES.get(code, "UNKNOWN")}
    if details:
        prefix = "type.googleapis.com/google.rpc."
        error["details"] = [{"@type": prefix + kind} | fields for kind, fields in details.items()]
    return code, {"error": error}, {}


def _check_schema(schema):
    if not isinstance(schema, dict):
        return
    unknown = sorted(set(schema) - _KEYWORDS)
    _require(not unknown, f"The schema has keywords that are not supported: {unknown}.")
    siblings = [key for key in schema if not key.startswith("$")]
    _require("$ref" not in schema or not siblings, "$ref cannot have siblings.")
    for inner in (
        *(schema.get(key) for key in ("items", "additionalProperties")),
        *(s for key in ("anyOf", "oneOf", "prefixItems") for s in schema.get(key, ())),
        *(s for key in ("properties", "$defs") for s in schema.get(key, {}).values()),
    ):
        _check_schema(inner)


@pytest.fixture
def gemini(home, monkeypatch):  # noqa: ARG001 - `home` clears the environment, so it must run first
    """The server, with the environment pointing at it. Waits are noted instead of slept."""
    with ModelServer() as server:
        monkeypatch.setenv("GEMINI_API_KEY", KEY)
        monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", server.url)
        monkeypatch.setattr("amnesia.model.retry.sleep", server.waits.append)
        yield server
    if server.mistakes:
        raise server.mistakes[0]
