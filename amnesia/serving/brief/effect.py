"""Whether memory helps: how often a thing had to be said before it was served, and since."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from amnesia.core import phrases
from amnesia.core.belief import CURRENT, Belief, Origin, Status
from amnesia.memory import guards
from amnesia.serving.brief.occurrences import occurrences
from amnesia.store import Store, beliefs, distilled, history, log, served, utterances
from amnesia.store.history import StoredSession

_ENOUGH_SESSIONS = 5
_READ, _RETRY = "amnesia distill", "amnesia distill --retry"


class Count(NamedTuple):
    """In how many sessions a thing was said.

    Only a model finds a repeat in other words, so silence counts only where one has read.
    """

    said: int | None
    """None if no session counts."""
    sessions: int
    """Those that count: a model has read them, or the thing was seen to be said in them."""
    unread: int
    """The others."""

    @classmethod
    def of(cls, sessions: set[str], said: set[str], read: set[str]) -> "Count":
        known = sessions & (said | read)
        return cls(len(known & said) if known else None, len(known), len(sessions - known))

    @property
    def in_brief(self) -> str:
        if self.said is None:
            return f"not known ({self.unread:,} unread)" if self.unread else "-"
        if not self.unread:
            return f"{self.said:,} of {self.sessions:,}"
        of = "" if self.said == self.sessions else f" of {self.sessions:,}"
        return f"{self.said:,}{of} ({self.unread:,} unread)"

    def in_words(self, when: str) -> str:
        """Make a sentence that opens with `when`. Empty if there was no session."""
        if self.said is None:
            unread = phrases.counted(self.unread, "unread session")
            return f"{when}, it is not known if you said it ({unread})." if self.unread else ""
        sessions = phrases.counted(self.sessions, "session")
        if not (self.unread and self.said == self.sessions):
            sessions = f"{self.said:,} of {sessions}"
        rest = f", and it is not known for {self.unread:,} more" if self.unread else ""
        return f"{when}, you said it in {sessions}{rest}."


@dataclass(frozen=True, slots=True)
class Effect:
    """A belief's `Count` before it was first served, and in the sessions that got it since."""

    id: str
    text: str
    said_before: int | None
    sessions_before: int
    said_since: int | None
    sessions_since: int
    unread_before: int
    unread_since: int
    next_step: str | None
    """The command that has a model read the unread sessions. None if there is none to read."""
    refusals: int
    """How many tool calls its guards have refused."""
    guards: list[str]
    proposed_guards: list[str]
    """What it forbids by name, if it has no guard and had to be said again once served."""

    @property
    def before(self) -> Count:
        return Count(self.said_before, self.sessions_before, self.unread_before)

    @property
    def since(self) -> Count:
        return Count(self.said_since, self.sessions_since, self.unread_since)

    @property
    def said(self) -> int:
        """In how many sessions it was seen to be said."""
        return (self.said_before or 0) + (self.said_since or 0)

    @property
    def is_judged(self) -> bool:
        """Whether it had to be said again, or enough sessions show that it did not."""
        return bool(self.said_since) or self.sessions_since >= _ENOUGH_SESSIONS

    @property
    def in_words(self) -> str:
        sentences = [self.before.in_words("Before it was served"), self.since.in_words("With it")]
        if not (self.sessions_since or self.unread_since):
            sentences = ["No session of yours has had it yet."]
        elif self.sessions_since and not self.is_judged:
            sentences.append("That is too few to tell.")
        if self.guards or self.refusals:
            sentences.append(f"Its guard refused {phrases.counted(self.refusals, 'call')}.")
        return " ".join(filter(None, sentences))

    @property
    def with_next_step(self) -> str:
        was_given = self.sessions_since or self.unread_since
        return f"{self.in_words} {how_to_know([self]) if was_given else ''}".rstrip()

    @property
    def proposal(self) -> str:
        """The command that would set the proposed guards."""
        options = guards.options(self.proposed_guards)
        return options and f"amnesia guard {self.id[:8]} {options}"


def how_to_know(effects: Collection[Effect]) -> str:
    """Say what would make the unknown counts known. Empty if nothing would."""
    step = max((effect.next_step or "" for effect in effects), default="", key=len)
    why = "A repeat in other words is found only once a model has read the session"
    return step and f"{why}: run `{step}`."


def effect_of(store: Store, belief: Belief) -> Effect | None:
    """Measure a belief's effect. None if it was never served, is retired, or is a count."""
    deliveries = served.by_belief(store, belief.key)
    if not (deliveries or belief.guards) or belief.origin is Origin.MEASURED:
        return None
    # No model is asked about a retired belief, so its silence would mean nothing.
    return _effects(store, [belief], deliveries)[0] if belief.status in CURRENT else None


def effects_in(store: Store, chosen: Collection[StoredSession]) -> list[Effect]:
    """Measure what is in service, went to one of these sessions, and was said or has a guard."""
    ids, delivered = {session.id for session in chosen}, served.by_belief(store)
    keys = [key for key, to in delivered.items() if ids & to.keys()]
    said = [
        b
        for b in beliefs.with_keys(store, keys)
        if b.origin is not Origin.MEASURED and b.status is Status.ACTIVE
    ]
    found = _effects(store, said, delivered)
    telling = (e for e in found if e.said or e.guards or e.refusals)
    return sorted(telling, key=lambda e: -(e.said + e.refusals))


def guarded_or_proposed(store: Store) -> list[tuple[Belief, Effect]]:
    """List the beliefs that have guards, and then those for which one is proposed."""
    delivered, active = served.by_belief(store), beliefs.with_status(store, [Status.ACTIVE])
    chosen = [b for b in active if b.guards]
    chosen += [b for b in active if b.key in delivered and not b.guards and guards.implied_by(b)]
    found = zip(chosen, _effects(store, chosen, delivered), strict=True)
    return [(belief, effect) for belief, effect in found if effect.guards or effect.proposed_guards]


def reached(store: Store, among: Collection[StoredSession]) -> set[str]:
    """Return the sessions in which an agent was at work after being given a belief."""
    delivered = served.by_belief(store).values()
    acted = _last_acted(store, among, delivered)
    return {
        session for to in delivered for session, at in to.items() if acted.get(session, 0) >= at
    }


def _last_acted(
    store: Store, among: Collection[StoredSession], delivered: Collection[Mapping[str, int]]
) -> dict[str, int]:
    given = {session for deliveries in delivered for session in deliveries}
    return history.last_agent_turn(store, [session for session in among if session.id in given])


def _steps(store: Store, last_typed: Mapping[str, int]) -> dict[str, str]:
    """Map each session that a model can still read to the command for it. A pruned one has none."""
    progress = distilled.by_session(store)
    return {
        session: _RETRY if its.is_given_up else _READ
        for session, at in last_typed.items()
        if (its := progress.get(session, distilled.Progress())).until < at
    }


def _effects(
    store: Store, chosen: Sequence[Belief], delivered: dict[int, dict[str, int]]
) -> list[Effect]:
    if not chosen:
        return []
    own = [session for session in history.sessions(store) if not session.automated]
    last = history.last_typed(store, own)
    spoken = [session for session in own if session.number in last]
    typed, read_until = {s.id: last[s.number] for s in spoken}, distilled.read_until(store)
    read = {session for session, at in typed.items() if read_until.get(session, 0) >= at}
    acted, steps = _last_acted(store, spoken, delivered.values()), _steps(store, typed)
    said, refusals = occurrences(store, chosen, spoken), served.refusals_by_belief(store)
    evidence, found = log.evidence_for(store, [belief.key for belief in chosen]), []
    for belief in chosen:
        in_scope = [s for s in spoken if belief.project in {None, s.project_key}]
        given = delivered.get(belief.key, {})
        # A model's quote is not kept if the belief already cites that turn, however loosely.
        turns = utterances.typed_among(store, evidence[belief.key])
        cited = [e for e in evidence[belief.key] if e.event in turns and e.session in read]
        again = {
            item.session
            for item in (*said[belief.key], *cited)
            if item.session in given and item.at >= given[item.session]
        }
        # What a hook gave after the last word, as in a replay, changed nothing.
        got_it = {
            s.id
            for s in in_scope
            if s.id in given
            and (s.id in again or min(typed[s.id], acted.get(s.id, 0)) >= given[s.id])
        }
        first = min(given.values(), default=utterances.FOR_EVER)
        earlier = {s.id for s in in_scope if s.started_at < first} - got_it
        ever = {item.session for item in said[belief.key]}
        before, since = Count.of(earlier, ever, read), Count.of(got_it, again, read)
        unread = ((earlier - ever) | (got_it - again)) - read
        is_ignored = since.said and belief.status is Status.ACTIVE and not belief.guards
        effect = Effect(
            belief.id,
            belief.text,
            said_before=before.said,
            sessions_before=before.sessions,
            said_since=since.said,
            sessions_since=since.sessions,
            unread_before=before.unread,
            unread_since=since.unread,
            next_step=max((steps[s] for s in unread if s in steps), key=len, default=None),
            refusals=refusals.get(belief.key, 0),
            guards=list(belief.guards),
            proposed_guards=guards.implied_by(belief) if is_ignored else [],
        )
        found.append(effect)
    return found
