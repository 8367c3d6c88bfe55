"""Why a request got no reply, sorted by what the caller should do about it."""

import re
from typing import Literal

from amnesia.core.errors import AmnesiaError
from amnesia.model.messages import Request, estimate_tokens, message_texts

Reason = Literal["blocked", "cut off", "malformed", "rejected", "small context"]

_EXPLANATIONS: dict[Reason, tuple[str, str]] = {
    "blocked": ("The model's filters blocked the request", "Reword it, or leave that text out."),
    "cut off": ("The model's answer was cut off", "Ask for less at a time, or try another model."),
    "malformed": ("The model's answer was malformed", "Try again, or try another model."),
    "rejected": (
        "The server rejected the request",
        "Check that it supports `json_schema` output and tools, or change chain in config.toml.",
    ),
    "small context": (
        "The model's context is too small for the request",
        (
            "Give a server of your own a context of 16384 tokens or more (OLLAMA_CONTEXT_LENGTH "
            "for Ollama, -c for llama.cpp), or lower batch_tokens under [model] in config.toml."
        ),
    ),
}


class ModelUnavailableError(AmnesiaError):
    """No model can be used now. The request is not at fault, and may be sent another time."""


class CeilingError(ModelUnavailableError):
    """The request would pass the daily ceiling, or met the usage limit of the person's plan."""


class RequestFailedError(ModelUnavailableError):
    """A time-out or an internal error: an outage, or something in this very request."""


class BadAnswerError(AmnesiaError):
    """No usable answer came for this request. Others may still get one."""

    def __init__(self, reason: Reason, detail: str = "") -> None:
        cause, hint = _EXPLANATIONS[reason]
        super().__init__(f"{cause} ({detail}). {hint}" if detail else f"{cause}. {hint}")
        self.reason, self.detail = reason, detail


class ModelChangedError(AmnesiaError):
    """The model that made this turn's calls is gone. Start again from the user's message."""


TOO_LONG = re.compile(
    r"too long|too large|context.(window|length|size)|maximum number of tokens", re.IGNORECASE
)
"""Matches a server's complaint that its context is too small."""

_MAX_CHARS_A_TOKEN = 6
"""The most characters that a token averages over a whole request. English takes about four."""
_REPEATS = re.compile(r"(.)\1{2,}", re.DOTALL)
_CUT_SIZES = frozenset(2**power + more for power in range(9, 18) for more in (-1, 0, 1, 2))
"""The sizes that suggest a cut: Ollama cuts to its context, or to half of it and two tokens."""


def was_cut(request: Request, reported: int, cached: int = 0) -> bool:
    """Tell whether a server that reports so many tokens of input read only part of the request.

    Tokenizers differ too much for a small cut to show, unless it leaves a context's usual size.
    `cached` is added because some servers leave it out of their count.
    """
    if reported in _CUT_SIZES:
        return reported < estimate_tokens(request)
    # Without the schema and the tools, which a server need not show to the model.
    text = _REPEATS.sub(r"\1", "".join(message_texts(request)))
    return reported + cached < len(text) // _MAX_CHARS_A_TOKEN
