"""Model access: consent, a daily ceiling, retries and a chain of models behind one `ask`.

Importing this is cheap. The SDK and the HTTP library are loaded when a request is made.
"""

from amnesia.model.access import Models
from amnesia.model.budget import Spending, Spent, spending
from amnesia.model.errors import (
    BadAnswerError,
    CeilingError,
    ChokedError,
    ModelChangedError,
    ModelUnavailableError,
)
from amnesia.model.keys import key_from_environment, save_key
from amnesia.model.messages import Call, CallResult, Reply, Request, Tool, estimate_tokens

__all__ = [
    "BadAnswerError",
    "Call",
    "CallResult",
    "CeilingError",
    "ChokedError",
    "ModelChangedError",
    "ModelUnavailableError",
    "Models",
    "Reply",
    "Request",
    "Spending",
    "Spent",
    "Tool",
    "estimate_tokens",
    "key_from_environment",
    "save_key",
    "spending",
]
