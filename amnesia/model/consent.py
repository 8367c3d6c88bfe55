"""What the person has agreed to send, recorded for one destination at a time."""

from enum import StrEnum

from amnesia.core.period import now
from amnesia.model.destination import Destination
from amnesia.model.embeddings import source
from amnesia.store import Store, vectors
from amnesia.store.cloud import SYNC_CONSENT
from amnesia.store.distilled import UNATTENDED_CONSENT


class Consent(StrEnum):
    """A kind of consent.

    Asking and distilling are agreed to apart, and the value starts the name of the record.
    """

    QUESTIONS = "consent to ask"
    PASSAGES = "consent to passages for"
    """Questions, with what the agent finds in past sessions. `ask` asks for this one."""
    SESSIONS = "consent to"
    HOURLY = UNATTENDED_CONSENT
    """Sessions, also unattended, whatever starts the pass."""

    def is_given(self, store: Store, place: Destination) -> bool:
        levels = {self, _WIDER.get(self, self)}
        return any(store.recorded(f"{level} {place.identity}") for level in levels)

    def give(self, store: Store, place: Destination) -> None:
        with store.writing():
            for identity in (place.identity, *place.covers):
                store.record(f"{self} {identity}", str(now()))


_WIDER = {Consent.QUESTIONS: Consent.PASSAGES, Consent.SESSIONS: Consent.HOURLY}


def withdraw_all(store: Store) -> None:
    """Withdraw from every destination, since which one is in use depends on the shell.

    An embeddings server is one too, and having vectors from it is the record of consent.
    """
    with store.writing():
        for name in store.recorded_names("consent to "):
            if name != SYNC_CONSENT:
                store.record(name, "")
        if store.settings.embeddings.endpoint and source.is_chosen(store):
            vectors.change_source(store, "")
