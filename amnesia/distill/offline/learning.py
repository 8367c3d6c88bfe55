"""Learning from the store with no model: counts, stated rules and repeated instructions."""

from collections import Counter
from dataclasses import dataclass
from datetime import timedelta

from amnesia.core.belief import Claim
from amnesia.core.period import Period, Zone
from amnesia.distill.offline import guesses, habits
from amnesia.distill.offline.stored_rules import claims_in
from amnesia.history.selection import Selection
from amnesia.measure import frames
from amnesia.measure.window import Window
from amnesia.memory import intake
from amnesia.memory.intake import Intake, Verdict
from amnesia.store import Store, derived, history, utterances
from amnesia.store.history import StoredSession

_RECENT = timedelta(days=89)
_SESSIONS_TO_REPORT = 3


@dataclass(frozen=True, slots=True)
class Repeated:
    text: str
    times: int
    sessions: list[str]
    clients: list[str]


def measure_habits(store: Store, zone: Zone) -> Counter[Verdict]:
    with store.snapshot():
        everyone = history.sessions(store)
        seen = _seen(store, [session for session in everyone if not session.automated])
        claims = [*habits.project_habits(seen), *_time_habits(store, everyone, zone)]
    return intake.admit_all(store, claims, retire_other_counts=True)


def learn_from_words(store: Store) -> Counter[Verdict]:
    with store.snapshot():
        claims = claims_in(store, history.sessions(store))
    return guesses.settle(store, claims)


def repeated_in(store: Store, selection: Selection) -> list[Repeated]:
    """List what the person kept saying in a period, less what they overruled or forgot."""
    clients, known = {session.id: session.client for session in selection.sessions}, Intake(store)
    found = []
    for claim in claims_in(store, selection.sessions, selection.period.start, selection.period.end):
        sessions = sorted({item.session for item in claim.evidence})
        if len(sessions) >= _SESSIONS_TO_REPORT and not known.holds_back(claim):
            used = sorted({clients[session] for session in sessions})
            found.append(Repeated(claim.text, len(claim.evidence), sessions, used))
    return sorted(found, key=lambda repeated: -repeated.times)


def _seen(store: Store, sessions: list[StoredSession]) -> list[habits.Seen]:
    taken = derived.per_session(store, "choices", sessions, _choices)
    return [
        habits.Seen(s.id, s.project.key, s.ended_at, taken[s.number]) for s in sessions if s.project
    ]


def _choices(store: Store, session: StoredSession) -> dict[int, frozenset[str]]:
    return habits.choices_in(session.branch, utterances.programs_run(store, session))


def _time_habits(store: Store, everyone: list[StoredSession], zone: Zone) -> list[Claim]:
    """Count the history's last 90 days, so that a holiday unlearns nothing."""
    sessions = [session for session in everyone if not session.automated]
    if (extent := history.extent(sessions)) is None:
        return []
    last = zone.day(extent[1])
    period = Period(last - _RECENT, last, zone)
    # All of history is loaded, so that a report of any period finds its summaries made.
    window = Window(frames.load(store, everyone, *frames.ALL_TIME), period)
    return list(habits.time_habits(window, {session.id: session.ended_at for session in sessions}))
