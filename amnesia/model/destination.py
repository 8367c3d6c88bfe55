"""Where requests go, in the words that consent is asked in, and the defaults that suit it."""

import ipaddress
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from amnesia.core import phrases
from amnesia.core.settings import ModelSettings
from amnesia.core.timeline import digest, hexadecimal

GEMINI_CHAIN = ("gemini-3.8-flash", "gemini-3.5-flash-lite")
BATCH_TOKENS = 60_000
"""The usual size of a request. Its answer can be a third as long, and must not time out."""
REDIRECTS = GEMINI_REDIRECT, VERTEX_REDIRECT = "GOOGLE_GEMINI_BASE_URL", "GOOGLE_VERTEX_BASE_URL"
_OLLAMA_CLOUD = re.compile(r"[:-]cloud(:latest)?$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Destination:
    """A place that text is sent to. Consent is recorded under its `identity`."""

    identity: str
    name: str
    notice: str
    chain: tuple[str, ...] = GEMINI_CHAIN
    batch_tokens: int = BATCH_TOKENS
    timeout_seconds: float = 180
    payer: str = ""
    """Whose tokens a client spends."""
    covers: tuple[str, ...] = ()
    """Identities that are agreed to along with this one: the same place, at no cost by token."""


def gemini_api(_settings: ModelSettings) -> Destination:
    notice = (
        "The text goes to Google's Gemini API. On the free tier Google may train its models on "
        "it, people at Google may read it, and the terms forbid sending confidential or personal "
        "data. On the paid tier it is not used for training."
    )
    return _redirected(Destination("gemini", "Google's Gemini API", notice), GEMINI_REDIRECT)


def vertex_ai(settings: ModelSettings) -> Destination:
    name = f"Vertex AI, project {settings.project}"
    notice = f"The text goes to Google's {name}, under that project's Google Cloud terms."
    return _redirected(Destination(f"vertex {settings.project}", name, notice), VERTEX_REDIRECT)


def _redirected(place: Destination, variable: str) -> Destination:
    """Make another destination of one that a variable sends elsewhere, to be agreed to anew."""
    if not (value := os.environ.get(variable, "").rstrip("/")):
        return place
    where = f"to {host}" if (host := host_of(value)) else "there"
    return replace(
        place,
        identity=place.identity + via(variable, value),
        notice=f"{place.notice} {variable} is set, so it goes {where} first.",
    )


def host_of(address: str) -> str:
    """Return the part of an address that is safe to show. The rest can hold a password."""
    found = re.match(r"\w+://(?:[^/]*@)?([^/?#]*)", address)
    return found[1] if found else ""


def via(variable: str, address: str) -> str:
    """Return what an address adds to an identity. Only its hash is kept."""
    return f" via {hexadecimal(digest(variable, address))}"


def is_loopback(url: str) -> bool:
    try:
        host = urlsplit(url).hostname or ""
        if host == "localhost":
            return True
        address = ipaddress.ip_address(host)
    except ValueError:
        return False
    return address.is_loopback or address.is_unspecified  # servers print 0.0.0.0 as their address


def server_at(url: str, models: Iterable[str]) -> Destination:
    scheme, _, rest = url.partition("://")
    name = host = rest.partition("/")[0].lower()
    identity = f"{scheme}://{host}"
    hosted = [model for model in models if _OLLAMA_CLOUD.search(model)]
    if hosted and host != "ollama.com":
        identity, name = f"{identity} and ollama.com", f"Ollama's cloud through {host}"
        notice = (
            f"The text leaves this machine: the server at {host} passes it on to ollama.com, "
            f"which runs {phrases.listed(hosted)}, under Ollama's terms."
        )
    elif is_loopback(url):
        notice = (
            f"The text goes to the server at {host}, on this machine. If that is a gateway or a "
            "tunnel, it passes the text on."
        )
    else:
        notice = f"The text goes to {host}. Whoever runs that server can read and keep it."
    if scheme == "http" and not is_loopback(url):
        notice += " It travels unencrypted."
    # A local model has a small context and reads slowly.
    return Destination(identity, name, notice, (), 6_000, 600)
