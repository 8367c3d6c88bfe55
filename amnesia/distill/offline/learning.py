"""Learning from the store with no model: counts, stated rules and repeated instructions."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from datetime import timedelta
from typing import NamedTuple

from amnesia.core.belief import Claim
from amnesia.core.period import Period, Zone
from amnesia.core.timeline import digest
from amnesia.distill.offline import guesses, habits
from amnesia.distill.offline.rules import claims
from amnesia.distill.offline.rules.candidates import Candidate, Form, candidates, outright
from amnesia.distill.offline.rules.grouping import groups
from amnesia.distill.offline.rules.topics import topic
from amnesia.distill.offline.rules.wording import shipped
from amnesia.memory import intake
from amnesia.memory.intake import Verdict
from amnesia.store import Store, derived, distilled, history, projects, tombstones, utterances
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


def learn_outright_rules(store: Store, since: int) -> Counter[Verdict]:
    """Learn only what was said outright in the latest sessions, which needs no ranking."""
    with store.snapshot():
        latest = [s for s in history.sessions(store) if s.ended_at >= since and not s.automated]
        said = utterances.utterances(store, latest)
        found = guesses.unforgotten(store, claims.said_outright(said), said)
    return guesses.settle(store, found, are_all=False)


def _project_habits(store: Store, everyone: list[StoredSession]) -> Iterable[Claim]:
    own = [session for session in everyone if session.project and not session.automated]
    choices = derived.per_session(store, "choices", own, _choices)
    return habits.project_habits(
        habits.Seen(s.id, s.project.key, s.ended_at, choices[s.number]) for s in own if s.project
    )


def _choices(store: Store, session: StoredSession) -> habits.Choices:
    return habits.choices_in(session.branch, utterances.programs_run(store, session))


def _time_habits(store: Store, everyone: list[StoredSession], zone: Zone) -> list[Claim]:
    """Count the history's last 90 days, so that a holiday unlearns nothing."""
    from amnesia.measure import frames  # these load polars, which learning from words does not need
    from amnesia.measure.window import Window

    sessions = [session for session in everyone if not session.automated]
    if (extent := history.extent(sessions)) is None:
        return []
    last = zone.day(extent[1])
    period = Period(last - _RECENT, last, zone)
    # All of history is loaded, so that a report of any period finds its summaries made.
    window = Window(frames.load(store, everyone, *frames.ALL_TIME), period)
    return list(habits.time_habits(window, {session.id: session.ended_at for session in sessions}))


class _Scored(NamedTuple):
    candidates: list[Candidate]
    topics: list[str]


def claims_in(store: Store, sessions: Collection[StoredSession]) -> list[Claim]:
    """Make a claim for each likely rule said in these sessions, less the forgotten ones."""
    near = [session for session in sessions if not session.automated]

    def work() -> list[Claim]:
        parts = list(_scored(store, near))
        # A model that has read a turn has found what this could only suggest.
        found = [
            c
            for part in parts
            for c in part.candidates
            if c.form is Form.OUTRIGHT or c.said.at > read.get(c.said.session, 0)
        ]
        topics = {c.quote: name for part in parts for c, name in zip(*part, strict=True)}
        ranked = claims.claims_for(groups(found, topics.__getitem__), shipped().ranking)
        return guesses.unforgotten(store, ranked, (candidate.said for candidate in found))

    with store.snapshot():
        forgotten = tombstones.fingerprint(store), projects.fingerprint(store)
        read = distilled.read_until(store)
        stamp = digest(derived.stamp_of(store, near), sum(read.values()), *forgotten)
        return derived.one(store, "claims", stamp, work)


def _scored(store: Store, near: list[StoredSession]) -> Iterator[_Scored]:
    """Score the newest prompts in full, and older ones only for rules said outright."""
    times = derived.per_session(store, "prompt times", near, utterances.times)
    newest = sorted(at for own in times.values() for at in own)
    is_long = len(newest) > claims.MAX_PROMPTS_RANKED
    border = newest[-claims.MAX_PROMPTS_RANKED] if is_long else -1
    recent, old, divided = [], [], []
    for session in near:
        if own := times.get(session.number):
            if border < own[0]:
                recent.append(session)
            elif own[-1] < border:
                old.append(session)
            else:
                divided.append(session)

    yield from derived.per_session(store, "scored", recent, _full).values()
    yield from derived.per_session(store, "outright", old, _plain).values()
    room = claims.MAX_PROMPTS_RANKED - sum(len(times[session.number]) for session in recent)
    rest = utterances.utterances(store, divided)
    yield _with_topics(claims.scored(rest, shipped().wording, room))


def _full(store: Store, session: StoredSession) -> _Scored:
    said = utterances.utterances(store, [session])
    return _with_topics(candidates(said, shipped().wording))


def _plain(store: Store, session: StoredSession) -> _Scored:
    said = utterances.utterances(store, [session])
    return _with_topics([rule for utterance in said for rule in outright(utterance)])


def _with_topics(found: list[Candidate]) -> _Scored:
    return _Scored(found, [topic(candidate.quote) for candidate in found])
