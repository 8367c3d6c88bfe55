"""What every request must pass: its host, its origin, the token and a limit on size."""

import hmac
import time
from collections.abc import Collection
from dataclasses import dataclass, field
from http import HTTPStatus

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from amnesia.web.failures import refusal
from amnesia.web.rendering import render

LOOPBACK = ("127.0.0.1", "localhost")
MAX_BODY_BYTES = 256 << 10

_SECONDS_FOR_A_CODE = 120
_READS = {"GET", "HEAD"}
_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
        "font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "cache-control": "no-store",  # what `forget` removes must not live on in a browser's cache
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
}
_SIGN_IN = (
    "This needs the token. Open the address that `amnesia serve` printed, or send its token as a "
    "bearer token."
)


@dataclass(slots=True)
class OneTimeCode:
    """A code that a browser trades for the token, since others can read its command line."""

    code: str
    until: float = field(default_factory=lambda: time.monotonic() + _SECONDS_FOR_A_CODE)

    def spend(self, given: str) -> bool:
        if is_good := time.monotonic() < self.until and _same(given, self.code):
            self.until = float("-inf")
        return is_good


@dataclass(frozen=True, slots=True)
class Guard:
    app: ASGIApp
    token: str
    hosts: Collection[str]
    """The allowed hosts, in lower case. One without a port stands for any port."""
    one_time: OneTimeCode | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        request, headers = Request(scope, receive), dict(_HEADERS)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in headers.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        try:
            _check_origin(request, self._host(request))
            if self.one_time and self.one_time.spend(_bearer(request)):
                headers["amnesia-token"] = self.token
            elif not (_is_public(scope["path"]) or self._has_token(request)):
                await _locked(request)(scope, receive, send_with_headers)
                return
            receive = _replaying(await _body(request), receive)
        except HTTPException as error:
            await refusal(request, error)(scope, receive, send_with_headers)
        except ClientDisconnect:
            return
        else:
            await self.app(scope, receive, send_with_headers)

    def _host(self, request: Request) -> str:
        """Return the request's host if it is allowed. Any site can point a name at this machine."""
        host = request.headers.get("host", "").lower().removesuffix(":443")
        name, _, port = host.rpartition(":")
        if host in self.hosts or (name in self.hosts and port.isascii() and port.isdigit()):
            return host
        raise HTTPException(
            HTTPStatus.FORBIDDEN, "Amnesia is not served under that name. Use its own address."
        )

    def _has_token(self, request: Request) -> bool:
        is_front_page = request.method in _READS and request.scope["path"] == "/"
        in_address = request.query_params.get("token", "") if is_front_page else ""
        return _same(_bearer(request), self.token) or _same(in_address, self.token)


def _bearer(request: Request) -> str:
    scheme, _, credential = request.headers.get("authorization", "").partition(" ")
    return credential.strip() if scheme.lower() == "bearer" else ""


def _locked(request: Request) -> Response:
    """Refuse. A browser that follows a link gets a script, which asks again with the token."""
    challenge = {"www-authenticate": "Bearer"}
    wants_a_page = request.method in _READS and "text/html" in request.headers.get("accept", "")
    if "authorization" in request.headers or not wants_a_page:
        return refusal(request, HTTPException(HTTPStatus.UNAUTHORIZED, _SIGN_IN, challenge))
    response = render("unlock.html", message=_SIGN_IN)
    response.status_code = HTTPStatus.UNAUTHORIZED
    response.headers.update(challenge)
    return response


def _check_origin(request: Request, host: str) -> None:
    """Refuse all but a link from another site. Another port is another site."""
    headers = request.headers
    own = {None, f"https://{host}", f"http://{host}" if _is_plain_http(host) else None}
    is_own = headers.get("sec-fetch-site", "none") in {"none", "same-origin"}
    is_link = request.method in _READS and headers.get("sec-fetch-dest") == "document"
    if headers.get("origin") not in own or not (is_own or is_link):
        raise HTTPException(HTTPStatus.FORBIDDEN, "Requests from other sites are refused.")


def _is_plain_http(host: str) -> bool:
    """Tell whether a host is reached without https. A bare name is not, even behind a proxy."""
    return ":" in host or host in LOOPBACK


def _is_public(path: str) -> bool:
    """Tell whether a path needs no token: styles, scripts and fonts, which a refusal uses."""
    return path == "/health" or path.startswith("/static/")


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


async def _body(request: Request) -> bytes:
    """Read the body, counting it against the limit as it arrives: it may declare no length."""
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise HTTPException(
                HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
                f"A request holds at most {MAX_BODY_BYTES >> 10} KiB. Send less.",
            )
    return bytes(body)


def _replaying(body: bytes, receive: Receive) -> Receive:
    waiting: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return waiting.pop() if waiting else await receive()

    return replay
