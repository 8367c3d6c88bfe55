"""How often to try one model, and how long to wait in between."""

import time
from time import sleep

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

from amnesia.model.sender import Failure, FailureKind

ATTEMPTS = 3
# A quota by the minute clears within this. Beyond it, the next model is quicker.
MAX_WAIT_SECONDS = 90.0

_backoff = wait_exponential() + wait_random(0, 0.5)


def retrying(deadline: float) -> Retrying:
    return Retrying(
        retry=retry_if_exception(_may_pass),
        wait=_wait,
        stop=stop_any(stop_after_attempt(ATTEMPTS), _StopBeforeLongWait(deadline)),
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
        return retry_state.upcoming_sleep > min(MAX_WAIT_SECONDS, self._deadline - time.monotonic())
