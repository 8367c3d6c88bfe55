"""The limits on spending, and the account of what was spent. A day is the person's local day."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from amnesia.core.errors import StoreBusyError
from amnesia.core.period import Zone, now
from amnesia.core.settings import Settings
from amnesia.core.timeline import DAY, HOUR
from amnesia.model import prices
from amnesia.model.destination import Destination
from amnesia.model.errors import CeilingError
from amnesia.store import Store, cloud, ledger
from amnesia.store.cloud import lease

DAYS_SHOWN = 30

_USUAL_WINDOW = 5 * HOUR
_MAX_PAUSE = 31 * DAY


class Ceiling(NamedTuple):
    """The most tokens in a day, and the setting that says so."""

    setting: str
    tokens: int


@dataclass(frozen=True, slots=True)
class Spent:
    """What one model cost on one day for one purpose, in dollars at list price if known."""

    day: str
    model: str
    purpose: str
    requests: int
    failures: int
    input_tokens: int
    output_tokens: int
    cost: float | None


@dataclass(frozen=True, slots=True)
class Spending:
    """Today's use of the ceiling, and the last days' spending, newest first."""

    requests_today: int
    tokens_today: int
    daily_requests: int
    daily_tokens: int
    days: list[Spent]
    cost: float
    unpriced: list[str]
    """The models that `cost` leaves out."""


def reserve(store: Store, purpose: str, model: str, most: ledger.Usage, ceiling: Ceiling) -> int:
    """Book a request before it is sent, so that neither a rival process nor a crash can hide it."""
    daily_requests = store.settings.model.daily_requests
    zone = Zone.named(store.settings.timezone)
    if cloud.is_hosted():  # the disk, and this ledger with it, lasts for one run
        limits, day = (daily_requests, ceiling.tokens), zone.day(now()).isoformat()
        if not lease.spend(cloud.connect(store), day, most.total, *limits):
            raise CeilingError("The hosted daily ceiling is reached. Raise it in AMNESIA_CONFIG.")
    with store.writing():
        at = now()
        requests, tokens = ledger.totals(store, zone.midnight(zone.day(at)))
        if most.total > ceiling.tokens:
            raise CeilingError(
                f"One request may take {most.total:,} tokens, over the daily ceiling of "
                f"{ceiling.tokens:,}. Raise {ceiling.setting} or lower batch_tokens under "
                "[model] in config.toml."
            )
        if requests >= daily_requests:
            raise CeilingError(
                f"The daily ceiling of {daily_requests:,} model requests is reached. "
                "Wait until tomorrow, or raise daily_requests under [model] in config.toml."
            )
        if tokens + most.total > ceiling.tokens:
            raise CeilingError(
                f"The daily ceiling of {ceiling.tokens:,} tokens would be passed: {tokens:,} "
                f"are spent, and the next request may take {most.total:,}. Wait until tomorrow, or "
                f"raise {ceiling.setting} under [model] in config.toml."
            )
        return ledger.reserve(store, at, purpose, model, most)


def spending(store: Store) -> Spending:
    zone = Zone.named(store.settings.timezone)
    today = zone.day(now())
    with store.snapshot():
        requests, tokens = ledger.totals(store, zone.midnight(today))
        entries = ledger.entries(store, zone.midnight(today - timedelta(days=DAYS_SHOWN - 1)))
    groups = defaultdict(list)
    for entry in reversed(entries):
        groups[zone.day(entry.at), entry.model, entry.purpose].append(entry)
    days = [_spent(*group, members, store.settings) for group, members in groups.items()]
    ceiling = store.settings.model
    cost = round(sum(spent.cost or 0.0 for spent in days), 6)
    unpriced = sorted({spent.model for spent in days if spent.cost is None})
    return Spending(
        requests, tokens, ceiling.daily_requests, ceiling.daily_tokens, days, cost, unpriced
    )


def _spent(
    day: date, model: str, purpose: str, entries: list[ledger.LedgerEntry], settings: Settings
) -> Spent:
    read = sum(entry.input_tokens for entry in entries)
    written = sum(entry.output_tokens for entry in entries)
    failures = sum(1 for entry in entries if entry.outcome != ledger.ANSWERED)
    # One by one, since the rate depends on a request's length.
    each = [
        prices.cost(model, e.at, e.input_tokens, e.output_tokens, settings.prices) for e in entries
    ]
    cost = None if None in each else round(sum(filter(None, each)), 6)
    return Spent(day.isoformat(), model, purpose, len(entries), failures, read, written, cost)


@dataclass(slots=True)
class Credits:
    """Pauses requests once a client's plan is used up and the client would go on for money.

    Only a paid answer shows that credits are in use, so that is remembered until the reset.
    """

    store: Store
    place: Destination
    unattended: bool
    _were_used: bool = False

    def note(self, reset: int) -> None:
        """Record that credits paid. Without a known reset, the hourly pass waits for a day."""
        self._were_used = True
        if reset <= now() and self.unattended:
            reset = now() + DAY
        with suppress(StoreBusyError), self.store.writing():
            self.store.record(self._name, str(min(reset, now() + _MAX_PAUSE)))

    def note_low(self, reset: int) -> None:
        """Record that so little of the plan is left that only the person may spend it."""
        until = min(reset, now() + _MAX_PAUSE) if reset > now() else now() + _USUAL_WINDOW
        with suppress(StoreBusyError), self.store.writing():
            self.store.record(self._low, str(until))

    def forget(self) -> None:
        self.store.record(self._name, "")
        self.store.record(self._low, "")

    def pause(self, client: str) -> str:
        said = f"{client} is at its usage limit, and paid for the last request with usage credits."
        if (reset := int(self.store.recorded(self._name) or 0)) > now():
            when = Zone.named(self.store.settings.timezone).local(reset)
            return (
                f"{said} Nothing more is sent until {when:%Y-%m-%d %H:%M}, and nothing is lost. "
                "If the plan has room before that, run `amnesia distill --retry`."
            )
        if self.unattended and int(self.store.recorded(self._low) or 0) > now():
            return f"The last quarter of {client}'s quota is left to you, until it resets."
        return f"{said} Nothing is lost: go on once the plan has room." if self._were_used else ""

    @property
    def _low(self) -> str:
        return f"plan low {self.place.identity}"

    @property
    def _name(self) -> str:
        return f"plan used up {self.place.identity}"
