"""A model on loopback that follows a script and keeps what it was sent."""

import json
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import urlsplit

from tests.real_clients.dialects import BY_PATH_ENDING, Say

LIMIT = object()
"""The step that answers with status 429."""


class Model(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.reply_headers = {}
        self.will()

    def will(self, *steps):
        """Start a new script. Once it runs out, the model says that it is done."""
        self.steps = list(steps)
        self.requests = []
        self.bodies = []

    def answer(self, request):
        if not _offers_tools(request) and "<state_snapshot>" in json.dumps(request):
            return Say("<scratchpad>Hm.</scratchpad>\n<state_snapshot>Work</state_snapshot>")
        # A client asking for a session's title, or the like. Codex offers tools even then.
        if not _offers_tools(request) or any('"thread_title"' in s for s in _strings(request)):
            return Say('{"title": "Work"}')
        self.bodies.append(request)
        self.requests.append("\n".join(_strings(request)))
        return self.steps.pop(0) if self.steps else Say("Done.")


def _offers_tools(request):
    return any(part.get("tools") for part in [request, *request.get("input", [])[:1]])


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(200, json.dumps({"object": "list", "data": [{"id": "mock"}]}))

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        path = urlsplit(self.path).path
        dialect = next((d for end, d in BY_PATH_ENDING.items() if path.endswith(end)), None)
        if dialect is None:
            self._send(404, "{}")
        elif (step := self.server.answer(json.loads(body))) is LIMIT:
            kind = "usage_limit_reached" if path.endswith("/responses") else "rate_limit_error"
            error = {"type": kind, "message": "The mock's quota is used up."}
            self._send(429, json.dumps({"type": "error", "error": error}))
        else:
            self._send(200, dialect(step), "text/event-stream")

    def _send(self, status, text, kind="application/json"):
        with suppress(ConnectionError):  # a client that quits drops its side requests
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(text.encode())))
            self.send_header("X-Should-Retry", "false")
            for name, value in self.server.reply_headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    with Model() as model:
        Thread(target=model.serve_forever, daemon=True).start()
        try:
            yield model
        finally:
            model.shutdown()
