"""Building the ASGI application from the guard, API, pages and MCP, and serving it on loopback."""

import errno
import logging
import socket
from collections.abc import Collection
from dataclasses import asdict
from http import HTTPStatus
from importlib.resources import files

import uvicorn
from fastapi import APIRouter, FastAPI, HTTPException, Response
from mcp.server.transport_security import TransportSecuritySettings
from starlette.types import ASGIApp

from amnesia import __version__
from amnesia.core.errors import AmnesiaError, UsageError
from amnesia.report.card.palette import PALETTES
from amnesia.serving.mcp import server
from amnesia.web import api, failures, pages
from amnesia.web.guard import Guard, OneTimeCode
from amnesia.web.site import Site

_static = APIRouter(prefix="/static")

_MEDIA_TYPES = {
    "css": "text/css",
    "js": "text/javascript",
    "svg": "image/svg+xml",
    "ttf": "font/ttf",
}
_STATIC_FILES = {
    file.name: file
    for folder in (files("amnesia.web") / "static", files("amnesia.report.card") / "fonts")
    for file in folder.iterdir()
    if file.name.rpartition(".")[2] in _MEDIA_TYPES
}
_CACHED = {"cache-control": "max-age=600"}

_SECONDS_TO_FINISH = 3


def create_app(
    token: str, allowed_hosts: Collection[str], *, demo: bool = False, one_time_code: str = ""
) -> FastAPI:
    """Build the app for the store in AMNESIA_HOME, which each request opens afresh.

    A host without a port stands for any port. `demo` only labels the pages. A GET writes nothing
    but what local hooks and transcripts had waiting, and every request has finished writing when
    it is answered. `/mcp` works only while the application's lifespan runs.
    """
    if not token.strip():
        raise UsageError("The token is empty. Give a long random one.")
    mcp = server.build()
    mcp_routes = mcp.streamable_http_app(
        stateless_http=True,
        json_response=True,
        # The guard checks Host and Origin, for every route alike.
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
    ).routes
    app = FastAPI(
        title="Amnesia",
        version=__version__,
        openapi_url="/api/openapi.json",
        docs_url=None,  # these two load their scripts from the network
        redoc_url=None,
        redirect_slashes=False,
        # Otherwise a variable meant for another program could export addresses and errors.
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
        lifespan=lambda _app: mcp.session_manager.run(),
    )
    for failure in failures.EXPECTED:
        app.add_exception_handler(failure, failures.handle)
    app.state.site = Site(demo)
    app.get("/health")(health)
    app.include_router(api.router)
    app.include_router(pages.router, include_in_schema=False)
    app.include_router(_static, include_in_schema=False)
    app.router.routes.extend(mcp_routes)
    hosts = frozenset(host.lower() for host in allowed_hosts)
    app.add_middleware(Guard, token, hosts, OneTimeCode(one_time_code) if one_time_code else None)
    return app


def listen(port: int) -> socket.socket:
    """Bind the port, so that a connection waits for `run` and is not refused."""
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        is_taken = error.errno == errno.EADDRINUSE
        cause = "is in use, perhaps by another `amnesia serve`" if is_taken else "cannot be opened"
        raise AmnesiaError(
            f"Port {port} {cause}. Choose another with --port, or any free one with --port 0."
        ) from error


def run(app: ASGIApp, listener: socket.socket) -> None:
    """Serve the app with no access log, which would hold the token and what was searched for."""
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,
        server_header=False,
        proxy_headers=False,
        ws="none",
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    running = uvicorn.Server(config)
    # A request that outlasts the grace is cancelled, which uvicorn would log as a fault.
    logging.getLogger("uvicorn.error").addFilter(lambda _: not running.should_exit)
    running.run([listener])


async def health() -> dict[str, str]:
    """Say that the server is up. It needs no token, and does not open the store."""
    return {"status": "ok"}


@_static.get("/palette.css")
def palette() -> Response:
    light, dark = asdict(PALETTES["light"]), asdict(PALETTES["dark"])
    colours = "".join(f"--{name}: light-dark({light[name]}, {dark[name]});" for name in light)
    return Response(f":root {{{colours}}}", headers=_CACHED, media_type=_MEDIA_TYPES["css"])


@_static.get("/{name}")
def asset(name: str) -> Response:
    if name not in _STATIC_FILES:
        raise HTTPException(HTTPStatus.NOT_FOUND)
    kind = _MEDIA_TYPES[name.rpartition(".")[2]]
    return Response(_STATIC_FILES[name].read_bytes(), headers=_CACHED, media_type=kind)
