"""Secrets that one read of a session tells and another repeats.

Not even a hash of a secret is kept, since it would confirm a guess. So the transcript of a session
that has told one is read from the top again.
"""

from collections.abc import Collection

from amnesia.core.strip.secrets import possible_secrets, without_values
from amnesia.core.strip.stripper import without_told
from amnesia.core.timeline import StrippedSession
from amnesia.store import Store, restripping


def may_repeat(store: Store, session: StrippedSession) -> bool:
    """Tell whether a session's new turns could repeat a secret that its stored turns have lost."""
    has_text = bool(session.title) or any(event.text for event in session.events)
    return has_text and restripping.has_lost_a_secret(store, session.id)


def continued(store: Store, session: StrippedSession, told: Collection[str]) -> StrippedSession:
    """Strip new turns of the secrets told earlier, and of the answer to a stored question."""
    first = next((event for event in session.events if event.text), None)
    before = restripping.turn_before(store, session.id, first.key, first.at) if first else ""
    events, known = without_told(session.events, {*told, *session.told}, before)
    title = without_values(session.title, known)
    return session._replace(events=events, title=title, told=frozenset(known))


def continued_in_haste(store: Store, session: StrippedSession) -> StrippedSession:
    """Do the same with no time to read from the top: whatever could be a repeat goes."""
    if not may_repeat(store, session):
        return continued(store, session, ())
    suspects = possible_secrets("\n".join((session.title, *(e.text for e in session.events))))
    return continued(store, session, restripping.never_said(store, session.id, suspects))
