"""Pausing once a client's plan is used up, when the client itself would go on for money."""

from contextlib import suppress
from dataclasses import dataclass

from amnesia.core.errors import StoreBusyError
from amnesia.core.period import Zone, now
from amnesia.core.timeline import DAY
from amnesia.model.destination import Destination
from amnesia.store import Store

_MAX_PAUSE = 31 * DAY


@dataclass(slots=True)
class Credits:
    """Only a paid answer shows that credits are in use, so that is remembered until the reset."""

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

    def forget(self) -> None:
        self.store.record(self._name, "")

    def pause(self, client: str) -> str:
        said = f"{client} is at its usage limit, and paid for the last request with usage credits."
        if (reset := int(self.store.recorded(self._name) or 0)) > now():
            when = Zone.named(self.store.settings.timezone).local(reset)
            return (
                f"{said} Nothing more is sent until {when:%Y-%m-%d %H:%M}, and nothing is lost. "
                "If the plan has room before that, run `amnesia distill --retry`."
            )
        return f"{said} Nothing is lost: go on once the plan has room." if self._were_used else ""

    @property
    def _name(self) -> str:
        return f"plan used up {self.place.identity}"
