"""Why an ask gave no reply, sorted by what the caller should do about it."""

from typing import Literal

from amnesia.core.errors import AmnesiaError

Reason = Literal["blocked", "cut off", "malformed", "rejected", "small context"]

_EXPLANATIONS: dict[Reason, tuple[str, str]] = {
    "blocked": ("The model's filters blocked the request", "Reword it, or leave that text out."),
    "cut off": ("The model's answer was cut off", "Ask for less at a time."),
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
    """Stop for now. The request is not at fault, and may be sent another time."""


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
