"""Keeping the store's guesses in step with what the offline learner makes of the history now."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace

from amnesia.core.belief import (
    CURRENT,
    OFFLINE,
    OUTRANKED,
    Author,
    Belief,
    Claim,
    Evidence,
    Origin,
    Status,
    Utterance,
)
from amnesia.distill.offline.rules.topics import earlier_names
from amnesia.memory import compare
from amnesia.memory.intake import Intake, Verdict, is_forgotten
from amnesia.memory.state import inferred_confidence
from amnesia.memory.write_log import Act
from amnesia.store import Store, beliefs, distilled, log, prompts, tombstones, utterances

MAX_WAITING = 20
_AUTHOR = Author("the offline learner")
_WORTH_RECORDING = 0.05
"""The least change in confidence that is recorded.

Every new prompt shifts every confidence a little, and each change is logged and synced.
"""


def unforgotten(store: Store, claims: Iterable[Claim], said: Iterable[Utterance]) -> list[Claim]:
    """Leave out what was forgotten under an earlier release, which cut sentences elsewhere."""
    if not tombstones.of_kind(store, "belief"):
        return list(claims)
    texts = {utterance.event: utterance.text for utterance in said}

    def is_gone(claim: Claim) -> bool:
        names = {name for e in claim.evidence for name in earlier_names(texts[e.event], e.quote)}
        return is_forgotten(store, claim, names)

    return [claim for claim in claims if not is_gone(claim)]


def settle(store: Store, best_first: Iterable[Claim], *, are_all: bool = True) -> Counter[Verdict]:
    """Admit what is to be served and the best suggestions. If they `are_all`, retire the others."""
    with store.writing():
        held = _Held(store)
        verdicts: Counter[Verdict] = Counter()
        for claim in best_first:
            has_room = claim.status is Status.ACTIVE or len(held.waiting) < MAX_WAITING
            # Something may have been forgotten since the claims were drawn up.
            if has_room and utterances.all_stand(store, claim.evidence):
                verdicts[held.admit(claim)] += 1
        if are_all:
            held.retire_the_rest()
    return verdicts


def retire_read(store: Store) -> None:
    """Retire the suggestions whose every quote a model has read, in the caller's transaction."""
    read = distilled.read_until(store)
    waiting = [b for b in beliefs.with_status(store, [Status.SUGGESTED]) if _is_own(store, b)]
    evidence = log.evidence_for(store, [belief.key for belief in waiting])
    for belief in waiting:
        is_read = all(item.at <= read.get(item.session, 0) for item in evidence[belief.key])
        if is_read and not belief.is_held:
            Act(store, _AUTHOR).supersede(belief, None, OUTRANKED)


def _is_own(store: Store, belief: Belief) -> bool:
    """Tell whether nothing but the offline learner stands behind a belief."""
    if belief.origin is not Origin.INFERRED or belief.author not in OFFLINE:
        return False
    return all(c.author in OFFLINE for c in log.history(store, belief.key) if c.claim)


class _Held:
    """The beliefs that a pass finds in the store, and which of them it has made again."""

    def __init__(self, store: Store) -> None:
        self._store, self._intake = store, Intake(store)
        current = beliefs.learned(store)
        self._evidence = log.evidence_for(store, [belief.key for belief in current])
        self._own = {belief.key for belief in current if _is_own(store, belief)}
        self._citing: dict[int, list[tuple[Belief, str]]] = defaultdict(list)
        for belief in current:
            for item in self._evidence[belief.key]:
                self._citing[item.event].append((belief, item.quote))
        self._made: set[int] = set()
        self.waiting: set[int] = set()

    def admit(self, claim: Claim) -> Verdict:
        known = self._intake.known(claim)
        if known and known.reason == OUTRANKED and not self._may_return(known, claim):
            return Verdict.UNCHANGED
        if not (known and known.status in CURRENT):
            known = self._on_same_words(claim) or known
        if known and known.key in self._made and claim.status is Status.SUGGESTED:
            return Verdict.UNCHANGED
        if known and known.key in self._own and not self._intake.holds_back(claim):
            self._reassess(known, claim)
        verdict, belief = self._intake.admit(claim, known and beliefs.get(self._store, known.key))
        if belief:
            self._made.add(belief.key)
            if belief.status is Status.SUGGESTED and belief.author in OFFLINE:
                self.waiting.add(belief.key)
        return verdict

    def retire_the_rest(self) -> None:
        for belief in beliefs.with_keys(self._store, self._own - self._made):
            if belief.status in CURRENT and self._can_judge(self._evidence[belief.key]):
                Act(self._store, _AUTHOR).supersede(belief, None, OUTRANKED)

    def _can_judge(self, cited: list[Evidence]) -> bool:
        """Tell whether the pass read all that a guess cites. Another machine may know more."""
        missing = [item for item in cited if not utterances.stands(self._store, item)]
        return missing != cited and all(prompts.was_cut(self._store, item) for item in missing)

    def _may_return(self, retired: Belief, claim: Claim) -> bool:
        """Wait for news or room, or two synced machines would retire and restore it in turn."""
        is_news = claim.status is Status.ACTIVE or claim.evidence[-1].at > retired.fresh_at
        return is_news or log.person_acted_since(self._store, retired.key)

    def _on_same_words(self, claim: Claim) -> Belief | None:
        """Find a belief that quotes much the same passages, since the best wording can shift.

        A guess of the learner's own gives way to the new wording.
        """
        shared = Counter(
            belief
            for item in claim.evidence
            for belief in dict.fromkeys(
                belief
                for belief, quote in self._citing[item.event]
                if quote in item.quote or item.quote in quote
            )
            if belief.project in {None, claim.project}
        )
        for belief, count in shared.most_common():
            is_mostly = 2 * count > min(len(claim.evidence), len(self._evidence[belief.key]))
            if (
                is_mostly
                and belief.key not in self._own
                and not compare.at_odds(belief.text, claim.text)
            ):
                return belief
        return None

    def _reassess(self, guess: Belief, claim: Claim) -> None:
        """Stop serving a guess that is now only likely, and move a suggestion to its place."""
        cited = self._evidence[guess.key]
        if claim.status is Status.ACTIVE or not self._can_judge(cited):
            return
        sessions = len({item.session for item in (*cited, *claim.evidence)})
        moved = abs(inferred_confidence(claim.strength, sessions) - guess.confidence)
        if guess.status is Status.ACTIVE or moved >= _WORTH_RECORDING:
            if guess.status is Status.ACTIVE:
                Act(self._store, _AUTHOR).supersede(guess, None, OUTRANKED)
            again = replace(claim, text=guess.text, topic=guess.topic, evidence=())
            Act(self._store, claim.author).claim(guess.key, again)
