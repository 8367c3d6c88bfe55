"""The ASGI application: the guard, the API, the pages and MCP."""

from collections.abc import Collection

from fastapi import FastAPI
from mcp.server.transport_security import TransportSecuritySettings

from amnesia import __version__
from amnesia.core.errors import UsageError
from amnesia.serving import mcp_server
from amnesia.web import api, assets, failures, pages
from amnesia.web.guard import Guard, OneTimeCode
from amnesia.web.site import Site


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
    mcp = mcp_server.build()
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
    app.include_router(assets.router, include_in_schema=False)
    app.router.routes.extend(mcp_routes)
    hosts = frozenset(host.lower() for host in allowed_hosts)
    app.add_middleware(Guard, token, hosts, OneTimeCode(one_time_code) if one_time_code else None)
    return app


async def health() -> dict[str, str]:
    """Say that the server is up. It needs no token, and does not open the store."""
    return {"status": "ok"}
