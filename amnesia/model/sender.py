"""The contract of a provider's sender: one request, ending in a `RawAnswer` or a `Failure`."""

import time
from dataclasses import dataclass, field
from enum import Enum, auto
from time import sleep
from typing import Any, Protocol

from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception,
    stop_after_attempt,
    stop_any,
    wait_exponential,
    wait_random,
)
from tenacity.stop import stop_base

from amnesia.model.errors import Reason
from amnesia.model.messages import Call, Json, Request
from amnesia.store.ledger import Usage

_ATTEMPTS = 3
# A quota by the minute clears within this. Beyond it, the next model is quicker.
_MAX_WAIT_SECONDS = 90.0

_backoff = wait_exponential() + wait_random(0, 0.5)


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


def retrying(deadline: float) -> Retrying:
    return Retrying(
        retry=retry_if_exception(_may_pass),
        wait=_wait,
        stop=stop_any(stop_after_attempt(_ATTEMPTS), _StopBeforeLongWait(deadline)),
        sleep=sleep,
        reraise=True,
    )


def _may_pass(error: BaseException) -> bool:
    return isinstance(error, Failure) and error.kind in {FailureKind.BUSY, FailureKind.UNREACHABLE}


def _wait(state: RetryCallState) -> float:
    failure = state.outcome.exception() if state.outcome else None
    hint = failure.wait if isinstance(failure, Failure) else None
    return max(hint or 0, _backoff(state))


class _StopBeforeLongWait(stop_base):
    def __init__(self, deadline: float) -> None:
        self._deadline = deadline

    def __call__(self, retry_state: RetryCallState) -> bool:
        return retry_state.upcoming_sleep > min(
            _MAX_WAIT_SECONDS, self._deadline - time.monotonic()
        )
