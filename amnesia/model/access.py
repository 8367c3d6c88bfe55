"""The one way to a model: check consent, walk the chain, and book every attempt."""

import json
import math
import re
import time
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import takewhile

from amnesia.core.errors import StoreBusyError
from amnesia.model import budget, keys
from amnesia.model.budget import Credits
from amnesia.model.consent import Consent, withdraw_all
from amnesia.model.errors import (
    TOO_LONG,
    BadAnswerError,
    CeilingError,
    ModelChangedError,
    ModelUnavailableError,
    Reason,
    RequestFailedError,
)
from amnesia.model.messages import Json, Reply, Request, estimate_tokens, tokens_in, unfenced
from amnesia.model.providers import DEFAULT, PROVIDERS, installed_clients
from amnesia.model.sender import Failure, FailureKind, RawAnswer, Sender
from amnesia.store import Store, history, ledger
from amnesia.store.ledger import Usage

_WITHOUT_A_KEY = (
    "No key is needed with `claude` or `codex` on PATH, or with `amnesia distill --requests DIR`, "
    "which any model can answer."
)
_MAX_UNATTENDED_QUOTA = 0.75
_FILTERED = re.compile(r"content.(filter|management|policy)|usage polic", re.IGNORECASE)


class Models:
    """The configured models, for one `purpose`, which labels the ledger's rows.

    Use it outside any transaction: it makes its own. `unattended` marks the pass, and `unasked`
    one that a hook starts. Only a pass that the person started or scheduled may use a provider's
    key on their consent to distil.
    """

    def __init__(
        self, store: Store, purpose: str, *, unattended: bool = False, unasked: bool = False
    ) -> None:
        unattended |= unasked
        self._store = store
        self._purpose, self.is_unattended = purpose, unattended
        self._settings = settings = store.settings.model
        self.clients_found = _in_order_of_choice(store, installed_clients(settings, store.home))
        """The clients that stand in for a missing key. The first is used."""
        self._provider = PROVIDERS[next(iter(self.clients_found), settings.provider or DEFAULT)]
        self._place = place = self._provider.destination(settings)
        self.plan = self._provider.plan
        self._consent = Consent.QUESTIONS if purpose == "ask" else Consent.SESSIONS
        self._command = "`amnesia ask`" if purpose == "ask" else "`amnesia distill`"
        self._credits = Credits(store, place, unattended=unattended)
        self.ceiling = budget.Ceiling("daily_tokens", settings.daily_tokens)
        if unasked or (unattended and self.plan):
            self._consent = Consent.HOURLY
            if settings.hourly_pass_tokens < settings.daily_tokens:
                self.ceiling = budget.Ceiling("hourly_pass_tokens", settings.hourly_pass_tokens)
        self._chain = list(dict.fromkeys(settings.chain or place.chain))
        self._given_up: dict[str, Failure] = {}
        self._timeout = settings.timeout_seconds or place.timeout_seconds
        self.destination = place.name
        self.consent_notice = place.notice
        self.payer = place.payer
        self.batch_tokens = settings.batch_tokens or place.batch_tokens
        self.requests = 0

    @property
    def has_credentials(self) -> bool:
        return not self.how_to_add_key

    @property
    def how_to_add_key(self) -> str:
        """Why no model can be asked, and the cure. Most providers only say so when asked."""
        problem = self._provider.missing_key(self._store.home)
        if problem and not (self._settings.provider or keys.has_key(self._store.home)):
            return f"{problem} {_WITHOUT_A_KEY}"
        return problem

    @property
    def offer(self) -> str:
        """Point to a client that was found, for as long as the person has not taken it up."""
        if not (self.clients_found and self.plan):
            return ""
        taken_up = (self._consent,) if self._consent is Consent.QUESTIONS else Consent
        if any(level.is_given(self._store, self._place) for level in taken_up):
            return ""
        return f"You have {self.plan.label}, so no key is needed: {self._command} offers to use it."

    @property
    def has_consent(self) -> bool:
        return self._consent.is_given(self._store, self._place)

    def record_consent(self) -> None:
        is_asking = self._consent is Consent.QUESTIONS
        (Consent.PASSAGES if is_asking else self._consent).give(self._store, self._place)

    @property
    def may_send_passages(self) -> bool:
        """False for whoever agreed to questions before the agent could search."""
        return Consent.PASSAGES.is_given(self._store, self._place)

    def withdraw_consent(self) -> None:
        withdraw_all(self._store)

    @property
    def pause(self) -> str:
        """Say why nothing is sent while the plan is used up. Empty at any other time."""
        return self._credits.pause(self.plan.label) if self.plan else ""

    def end_pause(self) -> None:
        self._credits.forget()

    @property
    def tokens_left(self) -> int:
        """What today's ceiling still allows."""
        return max(self.ceiling.tokens - budget.spending(self._store).tokens_today, 0)

    def wire_form(self, request: Request) -> Json:
        """Return what `ask` would send first, without sending it."""
        return self._sender.wire_form(self._chain[0], request)

    def ask(self, request: Request, *, deadline: float | None = None) -> Reply:
        """Get a whole, usable reply. `deadline` is a time on `time.monotonic`."""
        from amnesia.model.retry import retrying

        if problem := self.how_to_add_key:
            raise ModelUnavailableError(problem)
        deadline = math.inf if deadline is None else deadline
        while True:
            model = self._chain[0]
            _refuse_foreign_calls(request, model)
            try:
                return retrying(deadline)(self._attempt, model, request, deadline)
            except Failure as failure:
                self._fall_through(model, failure, deadline)

    def _fall_through(self, model: str, failure: Failure, deadline: float) -> None:
        """Move on to the next model for good, or raise if that cannot help."""
        if failure.kind is FailureKind.REQUEST:
            raise BadAnswerError(_why_rejected(failure.cause), failure.cause) from None
        who = self.plan.label if self.plan else self.destination
        message = f"{who} {failure.cause}. {failure.hint}"
        if failure.kind is FailureKind.LIMIT:
            raise CeilingError(message) from None
        if failure.kind in {FailureKind.ACCESS, FailureKind.UNREACHABLE}:
            raise ModelUnavailableError(message) from None
        _time_left(deadline)  # our own hurry is no reason to give up on a model
        self._given_up[model] = failure
        if len(self._chain) == 1:  # the last one stays, so that a conversation can try again
            causes = "; ".join(f"{name} {why.cause}" for name, why in self._given_up.items())
            hints = " ".join(dict.fromkeys(why.hint for why in self._given_up.values()))
            error = RequestFailedError if failure.maybe_the_request else ModelUnavailableError
            raise error(f"No model can answer: {causes}. {hints}") from None
        del self._chain[0]

    def _attempt(self, model: str, request: Request, deadline: float) -> Reply:
        """Send one request. If this process dies in the middle, its reservation stands."""
        if not self.has_consent:
            raise ModelUnavailableError(
                f"Nothing is sent to {self.destination} without your consent. "
                f"Run {self._command} in a terminal to give it."
            )
        if self.pause:
            raise CeilingError(self.pause)
        sender = self._sender
        timeout = min(self._timeout, _time_left(deadline))
        most = Usage(estimate_tokens(request), request.max_output_tokens)
        row = budget.reserve(self._store, self._purpose, model, most, self.ceiling)
        try:
            answer = _judged(sender.send(model, request, timeout), request)
        except ModelUnavailableError:
            self._release(row)
            raise
        except Failure as failure:
            if failure.kind is FailureKind.UNREACHABLE:
                self._release(row)
            else:
                self._settle(row, "failed", most if failure.maybe_billed else Usage(0, 0))
            raise
        usage = answer.usage or Usage(most.input, tokens_in(answer.text))
        self._settle(row, answer.flaw or ledger.ANSWERED, usage, answer.served_by)
        if answer.on_credits_until is not None:
            self._credits.note(answer.on_credits_until)
        if answer.quota and answer.quota.used >= _MAX_UNATTENDED_QUOTA:
            self._credits.note_low(answer.quota.reset)
        if answer.flaw:
            raise BadAnswerError(answer.flaw, answer.ending)
        return Reply(answer.text, answer.calls, model, answer.turn, usage.total)

    def _settle(self, row: int, outcome: str, usage: Usage, served_by: str = "") -> None:
        self.requests += 1
        # Better to leave the reservation standing than to lose an answer that was paid for.
        with suppress(StoreBusyError), self._store.writing():
            ledger.settle(self._store, row, outcome, usage, served_by)

    def _release(self, row: int) -> None:
        """Refund a request that never connected, so that being offline costs no budget."""
        with self._store.writing():
            ledger.release(self._store, row)

    @cached_property
    def _sender(self) -> Sender:
        return self._provider.connect(self._settings, self._store.home)


def _in_order_of_choice(store: Store, clients: list[str]) -> list[str]:
    """Put first the client that was agreed to, or else the one whose vendor has seen the most."""

    def standing(name: str) -> tuple[list[bool], int]:
        place = PROVIDERS[name].destination(store.settings.model)
        agreed = [level.is_given(store, place) for level in reversed(Consent)]
        return agreed, len(history.sessions(store, client=name))

    return sorted(clients, key=standing, reverse=True) if clients[1:] else clients


def _why_rejected(complaint: str) -> Reason:
    if _FILTERED.search(complaint):
        return "blocked"
    return "small context" if TOO_LONG.search(complaint) else "rejected"


def _time_left(deadline: float) -> float:
    if (left := deadline - time.monotonic()) <= 0:
        raise ModelUnavailableError("The time allowed ran out before a model answered. Try again.")
    return left


def _refuse_foreign_calls(request: Request, model: str) -> None:
    """Refuse to pass one model's open tool calls to another, which would reject them."""
    for message in takewhile(lambda m: not isinstance(m, str), reversed(request.messages)):
        if isinstance(message, Reply) and message.calls and message.model != model:
            raise ModelChangedError(
                f"{message.model} stopped answering, and {model} cannot take over its tool calls. "
                "Ask again."
            ) from None


def _judged(answer: RawAnswer, request: Request) -> RawAnswer:
    """Mark an answer as flawed if it is empty, or is not the JSON that was asked for."""
    if answer.flaw or answer.calls:
        return answer
    if not answer.text.strip():
        return replace(answer, flaw="malformed", ending="it was empty")
    if request.schema is None:
        return answer
    text = unfenced(answer.text)
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return replace(answer, flaw="malformed", ending="it was not JSON")
    return replace(answer, text=text)
