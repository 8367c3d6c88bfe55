"""The hosted page, API and MCP. A change is in Firestore before it is acknowledged."""

import ipaddress
import math
import os
import signal
import sys
import threading
import time
from contextlib import suppress

import orjson
import uvicorn
from starlette.concurrency import run_in_threadpool
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from amnesia.core.errors import AmnesiaError
from amnesia.core.period import Zone
from amnesia.distill.offline import learning
from amnesia.ops.sync.syncer import Syncer
from amnesia.serving.opening import open_user_store
from amnesia.store import cloud
from amnesia.web import create_app
from amnesia.web.hosted import throwaway_home

_MIN_TOKEN_CHARS = 24
_FRESH_SECONDS = 60
_FIRST_REFUSAL = 400
_SECONDS_TO_FINISH = 8

_BELIEF_ROUTES = {"/api/beliefs", "/api/recall", "/api/context"}
_BELIEF_TOOLS = ("recall", "context")


def serve(host: str) -> None:
    token = os.environ.get("AMNESIA_TOKEN", "").strip()
    hosts = os.environ.get("AMNESIA_ALLOWED_HOSTS", "").replace(",", " ").split()
    port = os.environ.get("PORT", "8080")
    if len(token) < _MIN_TOKEN_CHARS:
        raise AmnesiaError(
            f"Set AMNESIA_TOKEN to a random secret of {_MIN_TOKEN_CHARS} characters or more."
        )
    if not (hosts or _is_loopback(host)) or any("*" in name or "/" in name for name in hosts):
        raise AmnesiaError("Set AMNESIA_ALLOWED_HOSTS to the host names at which this is reached.")
    if not (port.isdecimal() and int(port) < 1 << 16):
        raise AmnesiaError(f"PORT is {port!r}. Make it a port's number.")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # so that the store is removed
    with throwaway_home():
        app = WriteThrough(create_app(token, hosts or [f"127.0.0.1:{port}", f"localhost:{port}"]))
        app.start()
        # No access log, since the page's address can hold the token.
        uvicorn.run(
            app,
            host=host,
            port=int(port),
            access_log=False,
            timeout_graceful_shutdown=_SECONDS_TO_FINISH,
        )


class WriteThrough:
    """Middleware that syncs before responding, since Cloud Run stalls whatever runs after."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._one_at_a_time = threading.Lock()
        self._synced_at = -math.inf
        self._has_sessions = False
        with open_user_store() as store:
            self._database = cloud.connect(store)

    def start(self) -> None:
        """Pull the beliefs, and go on to the sessions while those are served."""
        with open_user_store() as store:
            Syncer(store, self._database).pull_beliefs_ahead()
        self._sync_in_background()

    def _sync_in_background(self) -> None:
        if self._is_due and not self._one_at_a_time.locked():
            threading.Thread(target=self._try_to_sync, daemon=True).start()

    @property
    def _is_due(self) -> bool:
        return time.monotonic() - self._synced_at > _FRESH_SECONDS

    def _try_to_sync(self) -> None:
        with suppress(AmnesiaError):  # slightly old answers are better than none
            self.sync()

    def sync(self) -> None:
        with self._one_at_a_time, open_user_store() as store:
            self._synced_at = time.monotonic()
            if Syncer(store, self._database).sync().pulled or not self._has_sessions:
                learning.measure_habits(store, Zone.named(store.settings.timezone))
            self._has_sessions = True

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] == "/health":
            await self._app(scope, receive, send)
            return
        if not self._has_sessions:
            reads_beliefs, receive = await _only_reads_beliefs(scope, receive)
            if reads_beliefs:
                self._sync_in_background()
                await self._app(scope, receive, send)
                return
            try:
                await run_in_threadpool(self.sync)
            except AmnesiaError as error:  # a part of the history would give wrong figures
                await _unavailable(f"The sessions are not here yet. {error}")(scope, receive, send)
                return
        elif self._is_due:
            await run_in_threadpool(self._try_to_sync)
        if scope["method"] in {"GET", "HEAD"}:
            await self._app(scope, receive, send)
        else:
            await self._save_then_answer(scope, receive, send)

    async def _save_then_answer(self, scope: Scope, receive: Receive, send: Send) -> None:
        held: list[Message] = []

        async def hold(message: Message) -> None:
            held.append(message)

        await self._app(scope, receive, hold)
        try:
            if held and held[0]["status"] < _FIRST_REFUSAL:
                await run_in_threadpool(self.sync)
        except AmnesiaError as error:
            await _unavailable(f"It may not be saved. {error}")(scope, receive, send)
            return
        for message in held:
            await send(message)


def _unavailable(reason: str) -> JSONResponse:
    return JSONResponse({"error": reason}, 503)


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


async def _only_reads_beliefs(scope: Scope, receive: Receive) -> tuple[bool, Receive]:
    """Tell whether a request can be answered before the sessions have been pulled.

    Also return a `receive` that gives its body from the start.
    """
    if scope["path"] != "/mcp":
        return scope["method"] in {"GET", "HEAD"} and scope["path"] in _BELIEF_ROUTES, receive
    waiting = [await receive()]
    try:
        message = orjson.loads(waiting[0].get("body", b""))
        is_early = message["method"] != "tools/call" or message["params"]["name"] in _BELIEF_TOOLS
    except (ValueError, TypeError, KeyError):
        is_early = False

    async def replay() -> Message:
        return waiting.pop() if waiting else await receive()

    return is_early, replay
