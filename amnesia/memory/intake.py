"""Taking in what a pass has learned, without doubling a belief or reviving one."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum

from amnesia.core.belief import (
    CURRENT,
    DISPUTED,
    LATER_WORD,
    MEASUREMENT,
    MENDING,
    MERGED,
    NOT_SAID,
    OFFLINE,
    OUTRANKED,
    Belief,
    Claim,
    Evidence,
    Origin,
    Status,
)
from amnesia.core.language import sentence_key
from amnesia.core.timeline import digest
from amnesia.memory import changes_of_mind, compare
from amnesia.memory.corrections import Corrections
from amnesia.memory.write_log import Act
from amnesia.store import Store, beliefs, log, projects, prompts, tombstones, utterances


class Verdict(StrEnum):
    ADDED = "added"
    REINFORCED = "reinforced"
    UNCHANGED = "unchanged"
    HELD_BACK = "held back"


def derived_key(project: int | None, topic_or_text: str) -> int:
    """Derive a belief's key from its content, so that two machines give it the same id."""
    return digest("belief", project, sentence_key(topic_or_text))


def is_forgotten(store: Store, claim: Claim, other_names: Iterable[str] = ()) -> bool:
    scopes = [None, *(projects.aliases_of(store, claim.project) if claim.project else ())]
    names = filter(None, (claim.topic, claim.text, *other_names))
    return bool(tombstones.among(store, [derived_key(s, name) for name in names for s in scopes]))


def survivor(store: Store, belief: Belief | None) -> Belief | None:
    """Follow a belief through any merges, to the one that now stands for it."""
    seen = set()
    while belief and belief.reason == MERGED and not belief.overruled and belief.key not in seen:
        seen.add(belief.key)  # two machines may have merged a pair in opposite directions
        belief = beliefs.get(store, belief.replaced_by) or belief
    return belief


class Intake:
    """Admits claims as beliefs, within one transaction."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._corrections = Corrections(store)

    def admit(
        self, claim: Claim, reinforces: Belief | None = None, key: int | None = None
    ) -> tuple[Verdict, Belief | None]:
        store = self._store
        known = survivor(store, reinforces or self.known(claim))
        if (known and known.overruled) or self.holds_back(claim):
            return Verdict.HELD_BACK, None
        if claim.origin is Origin.MEASURED:
            return self._recount(claim, known)
        if known:
            return self._reinforce(known, claim)
        rival = beliefs.get(store, claim.replaces)
        act = Act(store, claim.author)
        added = act.claim(self.free_key(claim, key), _against(claim, rival))
        if rival and added.replaces and added.status is Status.ACTIVE:
            if rival.origin is Origin.MEASURED:
                act.supersede(rival, added.key, DISPUTED)
            else:
                _reverse(store, rival, added)
        if claim.project is None:
            for narrower in beliefs.same_as(store, claim.topic, claim.text):
                if narrower.project is not None and _is_open_guess(narrower):
                    act.supersede(narrower, added.key)
        return Verdict.ADDED, added

    def free_key(self, claim: Claim, wanted: int | None = None) -> int:
        """Find a new belief's key. Its opposite can have the same topic, and so the same key."""
        key = wanted or derived_key(claim.project, claim.topic or claim.text)
        while (holder := beliefs.get(self._store, key)) and _is_another_rule(holder, claim):
            key = digest(key)
        return key

    def is_new(self, claim: Claim) -> bool:
        """Tell whether a claim is unknown, or goes back to a view that the person had left."""
        known = self.known(claim)
        is_back = known and known.is_reversed and _newest(claim.evidence) > known.fresh_at
        return bool(known is None or is_back) and not self.holds_back(claim)

    def holds_back(self, claim: Claim) -> bool:
        return self._corrections.forbid(claim) or is_forgotten(self._store, claim)

    def known(self, claim: Claim) -> Belief | None:
        same = beliefs.same_in_scope(self._store, claim.topic, claim.text, claim.project)
        # A belief that was reworded since keeps the key of its first words.
        same += beliefs.with_keys(self._store, [derived_key(claim.project, claim.text)])
        # A correction takes over the topic of what it overruled, and no count is added to it.
        in_scope = [
            belief
            for belief in same
            if belief.project in {None, claim.project}
            and (belief.overruled or belief.status is not Status.RETRACTED)
            and (belief.origin is Origin.MEASURED) == (claim.origin is Origin.MEASURED)
            and not _is_another_rule(belief, claim)
        ]
        return max(in_scope, key=lambda b: (b.overruled, b.status in CURRENT), default=None)

    def _reinforce(self, known: Belief, claim: Claim) -> tuple[Verdict, Belief]:
        """Add new evidence to a belief. Being found again on old evidence changes nothing."""
        if known.origin is Origin.MEASURED:
            return Verdict.UNCHANGED, known
        cited = {item.event for item in log.evidence_for(self._store, [known.key])[known.key]}
        fresh = tuple(item for item in claim.evidence if item.event not in cited)
        is_said_again = claim.status is Status.ACTIVE and _newest(fresh) > known.fresh_at
        successor = beliefs.get(self._store, known.replaced_by)
        is_retired = known.reason not in {"", NOT_SAID, OUTRANKED}
        if is_retired and claim.author in OFFLINE and not is_said_again:
            return Verdict.UNCHANGED, known
        if successor and not (is_said_again and _may_return(known, successor, fresh)):
            return Verdict.UNCHANGED, known
        is_promoted = (known.status, claim.status) == (Status.SUGGESTED, Status.ACTIVE)
        # The offline learner only cuts words out of a prompt, and a model writes them afresh.
        is_reworded = (
            claim.author.is_model
            and known.origin is Origin.INFERRED
            and (known.author in OFFLINE or is_promoted)
            and claim.text != known.text
        )
        if claim.author in OFFLINE and known.author not in OFFLINE and not is_said_again:
            claim, is_promoted = replace(claim, status=Status.SUGGESTED, strength=0), False
        if not (fresh or is_promoted or is_reworded or known.reason == OUTRANKED):
            return Verdict.UNCHANGED, known
        again = replace(claim, topic=known.topic, evidence=fresh, replaces=None)
        if not is_reworded:
            about = tuple(dict.fromkeys((*known.triggers, *claim.triggers)))
            again = replace(again, text=known.text, type=known.type, triggers=about)
        reinforced = Act(self._store, claim.author).claim(known.key, again)
        if successor and _is_open_guess(successor):  # the person has gone back to it
            _reverse(self._store, successor, reinforced)
        return Verdict.REINFORCED, reinforced

    def _recount(self, claim: Claim, known: Belief | None) -> tuple[Verdict, Belief]:
        if known and known.reason == DISPUTED:
            objection = survivor(self._store, beliefs.get(self._store, known.replaced_by))
            if objection and objection.status is Status.ACTIVE:
                return Verdict.UNCHANGED, known
        key = known.key if known else derived_key(claim.project, claim.topic)
        is_same = set(log.evidence_for(self._store, [key])[key]) == set(claim.evidence)
        if known and is_same and (known.text, known.status) == (claim.text, claim.status):
            return Verdict.UNCHANGED, known
        log.drop_counts(self._store, key)
        counted = Act(self._store, MEASUREMENT).claim(key, claim)
        return Verdict.REINFORCED if known else Verdict.ADDED, counted


def admit_all(
    store: Store, claims: Iterable[Claim], *, retire_other_counts: bool = False
) -> Counter[Verdict]:
    with store.writing():
        intake = Intake(store)
        # Something may have been forgotten since the claims were drawn up.
        standing = (c for c in claims if utterances.all_stand(store, c.evidence))
        admitted = [intake.admit(claim) for claim in standing]
        still_true = {belief.key for _, belief in admitted if belief}
        counts = beliefs.with_status(store, CURRENT, Origin.MEASURED) if retire_other_counts else ()
        for belief in counts:
            if belief.key not in still_true:
                Act(store, MEASUREMENT).supersede(belief, None)
    return Counter(verdict for verdict, _ in admitted)


def admit_noted(store: Store, key: int, claim: Claim, folder: str | None) -> None:
    """Admit a rule that a hook heard, and may already have served under this key."""
    from amnesia.memory.scope import project_for

    cited = [k for e in claim.evidence for k in (e.event, tombstones.session_key(e.session))]
    if not tombstones.among(store, cited):
        project = project_for(store, folder) if folder else None
        Intake(store).admit(replace(claim, project=project), key=key)


def _against(claim: Claim, rival: Belief | None) -> Claim:
    """Settle a claim against its rival. The newer guess wins; the person decides the rest."""
    # `changes_of_mind` settles by itself what the words show to be opposed.
    if rival is None or rival.status not in CURRENT or compare.opposed(rival.text, claim.text):
        return replace(claim, replaces=None)
    if rival.origin is Origin.MEASURED:  # the gate has seen the person say that the count misleads
        return claim if claim.status is Status.ACTIVE else replace(claim, replaces=None)
    if rival.origin is not Origin.INFERRED or rival.project != claim.project:
        return replace(claim, status=Status.SUGGESTED)
    if _newest(claim.evidence) <= rival.fresh_at:
        return replace(claim, status=Status.SUPERSEDED, replaces=None)
    return claim


def _reverse(store: Store, old: Belief, new: Belief) -> None:
    """Supersede a guess that a model, or the person's return to an older view, has reversed."""
    reason = changes_of_mind.reversed_on(store, new.fresh_at)
    Act(store, LATER_WORD).reverse(old, new.key, reason)


def _may_return(known: Belief, successor: Belief, fresh: Iterable[Evidence]) -> bool:
    """Tell whether a belief that is said again can stand against what took its place."""
    if _is_open_guess(successor):
        return _newest(fresh) > successor.fresh_at
    # Where the words show the opposition, `changes_of_mind` weighs the two again.
    return successor.status not in CURRENT or compare.opposed(successor.text, known.text)


def _is_another_rule(belief: Belief, claim: Claim) -> bool:
    """Tell whether a belief shares only its topic with a rule cut from a prompt."""
    is_same_words = sentence_key(belief.text) == sentence_key(claim.text)
    return (
        claim.author in OFFLINE and not is_same_words and compare.at_odds(belief.text, claim.text)
    )


def retire_unfounded(store: Store) -> None:
    """Retire each guess whose every quote was cut out of its prompt."""
    with store.writing():
        guesses = [
            belief
            for belief in beliefs.with_status(store, CURRENT, Origin.INFERRED)
            if not belief.author.is_agent
        ]
        evidence = log.evidence_for(store, [belief.key for belief in guesses])
        unfounded = [
            belief
            for belief in guesses
            if (cited := evidence[belief.key]) and all(prompts.was_cut(store, e) for e in cited)
        ]
        for belief in unfounded:
            Act(store, MENDING).supersede(belief, None, NOT_SAID)


def _is_open_guess(belief: Belief) -> bool:
    return belief.origin is Origin.INFERRED and belief.status in CURRENT


def _newest(evidence: Iterable[Evidence]) -> int:
    return max((item.at for item in evidence), default=0)
