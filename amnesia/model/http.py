"""The HTTP client that providers share, and what its errors and statuses mean."""

import math
from http import HTTPStatus
from urllib.parse import urlsplit

import httpx2

from amnesia.model.destination import is_loopback
from amnesia.model.errors import ModelUnavailableError
from amnesia.model.sender import Failure, FailureKind

MAX_QUOTE_CHARS = 300
CHECK_CHAIN = "Check chain under [model] in config.toml."
_NEVER_SENT = (
    httpx2.ConnectError,
    httpx2.ConnectTimeout,
    httpx2.ProxyError,
    httpx2.UnsupportedProtocol,
)


def client_for(url: str) -> httpx2.Client:
    """Make a client that follows no redirect and keeps no connection, so needs no closing."""
    try:
        return httpx2.Client(
            trust_env=not is_loopback(url),  # a proxy would take local text off the machine
            limits=httpx2.Limits(max_keepalive_connections=0),
        )
    except (ImportError, OSError, ValueError, httpx2.InvalidURL) as error:
        raise ModelUnavailableError(
            f"Cannot set up a connection ({type(error).__name__}). "
            "Check HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE."
        ) from None


def route(endpoint: str, path: str) -> str:
    """Return a route of an OpenAI-compatible server, however much of it `endpoint` spells out."""
    base = endpoint.rstrip("/").removesuffix(path)
    return base + path if "/" in base.partition("://")[2] else f"{base}/v1{path}"


def network_failure(error: Exception, key: str, hint: str) -> Failure:
    if isinstance(error, (*_NEVER_SENT, httpx2.InvalidURL)):
        return Failure(FailureKind.UNREACHABLE, f"cannot be reached ({quoted(error, key)})", hint)
    if isinstance(error, httpx2.TimeoutException):
        return timed_out()
    return Failure(FailureKind.BUSY, "dropped the connection", maybe_billed=True)


def timed_out() -> Failure:
    """Describe a time-out. It is not tried again: it would take as long, and may be billed."""
    slow = "Raise timeout_seconds or lower batch_tokens under [model] in config.toml."
    return Failure(
        FailureKind.MODEL, "did not answer in time", slow, maybe_billed=True, maybe_the_request=True
    )


def not_an_answer() -> Failure:
    """Describe a 200 in another format, which comes from a gateway or a login page."""
    hint = "Check the address, and any proxy on the way."
    return Failure(FailureKind.BUSY, "sent something that is no answer", hint, maybe_billed=True)


def wrong_path(url: str, detail: str, hint: str) -> Failure:
    """Describe a server that does not know the route, whichever model is asked for."""
    return Failure(FailureKind.ACCESS, f"has nothing at {urlsplit(url).path} ({detail})", hint)


def status_failure(status: int, said: str, wait: float | None, access_hint: str) -> Failure:
    detail = f"{status}: {said}" if said else str(status)
    match status:
        case HTTPStatus.BAD_REQUEST | 413 | 422:  # too large, unprocessable
            return Failure(FailureKind.REQUEST, detail)
        case HTTPStatus.NOT_FOUND | HTTPStatus.GONE:
            return Failure(FailureKind.MODEL, f"is retired or unknown ({detail})", CHECK_CHAIN)
        case HTTPStatus.PAYMENT_REQUIRED:
            return Failure(
                FailureKind.ACCESS, f"wants payment ({detail})", "Add credit to the account."
            )
        case HTTPStatus.TOO_MANY_REQUESTS:
            return Failure(FailureKind.BUSY, "is over its rate limit", wait=wait)
        case _ if (
            status == HTTPStatus.REQUEST_TIMEOUT or status >= HTTPStatus.INTERNAL_SERVER_ERROR
        ):
            is_internal = status in {HTTPStatus.INTERNAL_SERVER_ERROR, HTTPStatus.GATEWAY_TIMEOUT}
            cause = f"is overloaded or failing ({detail})"
            return Failure(FailureKind.BUSY, cause, wait=wait, maybe_the_request=is_internal)
        case _:
            return Failure(FailureKind.ACCESS, f"refused access ({detail})", access_hint)


def seconds(hint: object) -> float | None:
    """Parse a wait written as `37s` or `37`."""
    try:
        wait = float(str(hint).removesuffix("s"))
    except ValueError:
        return None
    return wait if 0 <= wait < math.inf else None


def quoted(said: object, key: str) -> str:
    """Fit a server's words to one short line, without the key if it was echoed."""
    text = str(said or "")
    text = text.replace(key, "[key]") if key else text
    printable = "".join(character if character.isprintable() else " " for character in text)
    return " ".join(printable.split())[:MAX_QUOTE_CHARS].rstrip(".")
