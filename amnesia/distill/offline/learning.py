"""Learning from the store with no model: counts, stated rules and repeated instructions."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from itertools import chain

from amnesia.core.belief import Claim
from amnesia.core.period import Period, Zone
from amnesia.distill.offline import guesses, habits
from amnesia.distill.offline.stored_rules import claims_in
from amnesia.measure import frames
from amnesia.measure.window import Window
from amnesia.memory import intake
from amnesia.memory.intake import Verdict
from amnesia.store import Store, derived, history, utterances
from amnesia.store.history import StoredSession

_RECENT = timedelta(days=89)


def measure_habits(store: Store, zone: Zone) -> Counter[Verdict]:
    with store.snapshot():
        everyone = history.sessions(store)
        claims = [*_project_habits(store, everyone), *_time_habits(store, everyone, zone)]
    return intake.admit_all(store, claims, retire_other_counts=True)


def learn_from_words(store: Store) -> Counter[Verdict]:
    with store.snapshot():
        claims = claims_in(store, history.sessions(store))
    return guesses.settle(store, claims)


def _project_habits(store: Store, everyone: list[StoredSession]) -> Iterable[Claim]:
    """Count again only in the projects where a session has changed."""

    def work(changed: list[Sequence[StoredSession]]) -> Iterator[list[Claim]]:
        taken = derived.per_session(store, "choices", chain.from_iterable(changed), _choices)
        for group in changed:
            seen = (
                habits.Seen(s.id, s.project.key, s.ended_at, taken[s.number])
                for s in group
                if s.project
            )
            yield list(habits.project_habits(seen))

    groups = history.by_project(s for s in everyone if s.project and not s.automated)
    return chain.from_iterable(derived.per_group(store, "habits", groups, work))


def _choices(store: Store, session: StoredSession) -> habits.Choices:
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
