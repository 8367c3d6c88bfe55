"""The contract of a provider's sender: one request, ending in a `RawAnswer` or a `Failure`."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple, Protocol

from amnesia.model.errors import Reason
from amnesia.model.messages import Call, Json, Request
from amnesia.store.ledger import Usage


class Quota(NamedTuple):
    """The fullest of a plan's limits, as its client reports it."""

    used: float
    """From 0 to 1."""
    reset: int
    """When it resets, or 0 if that is not known."""


@dataclass(frozen=True, slots=True)
class RawAnswer:
    """What a model sent back. It was paid for, even if it has a `flaw`."""

    text: str = ""
    calls: list[Call] = field(default_factory=list)
    turn: Any = None
    usage: Usage | None = None
    served_by: str = ""
    flaw: Reason | None = None
    ending: str = ""
    on_credits_until: int | None = None
    """Set if the plan is used up and money paid for this: when the plan resets, or else 0."""
    quota: Quota | None = None


class FailureKind(Enum):
    BUSY = auto()  # wait and try again, then try the next model
    MODEL = auto()  # try the next model
    ACCESS = auto()  # no model will answer
    LIMIT = auto()  # the plan is used up for now, which is no fault
    UNREACHABLE = auto()  # nothing left this machine: try again, then stop
    REQUEST = auto()  # no model will take this request


@dataclass(eq=False)
class Failure(Exception):  # noqa: N818 - never leaves this package, which turns it into an error
    """A request that got no answer.

    `cause` completes a sentence about the model. `wait` is the server's hint, in seconds.
    """

    kind: FailureKind
    cause: str
    hint: str = "Try again later."
    wait: float | None = None
    maybe_billed: bool = False
    maybe_the_request: bool = False


class Sender(Protocol):
    def wire_form(self, model: str, request: Request) -> Json: ...

    def send(self, model: str, request: Request, timeout: float) -> RawAnswer: ...
