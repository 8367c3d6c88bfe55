"""Holding back a guess that the person has already overruled, whatever its words.

It goes by the overruled quote or most of the overruled words, so a full paraphrase gets through.
"""

from amnesia.core import language
from amnesia.core.belief import (
    CURRENT,
    OFFLINE,
    SYNC,
    WORDING,
    Belief,
    Claim,
    Evidence,
    Origin,
    Status,
)
from amnesia.memory import compare
from amnesia.memory.write_log import Act
from amnesia.store import Store, beliefs, log

_MOSTLY = 0.8
_SAME_PASSAGE = 0.5
_MIN_WORDS = 2


class Corrections:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._overruled = overruled = beliefs.overruled(store)
        self._quotes: dict[int, list[frozenset[str]]] = {}
        for evidence in log.evidence_for(store, [belief.key for belief in overruled]).values():
            for item in evidence:
                if item.event:
                    self._quotes.setdefault(item.event, []).append(language.stems(item.quote))

    def forbid(self, claim: Claim) -> bool:
        # A count is held back by its topic instead: that of another tool reads much the same.
        if claim.origin is Origin.MEASURED:
            return False
        return any(map(self._is_overruled, claim.evidence)) or self._restates(claim)

    def _is_overruled(self, evidence: Evidence) -> bool:
        """Tell whether a quote backed an overruled belief. One prompt can state two rules."""
        quoted = language.stems(evidence.quote)
        return any(
            len(quoted & wrong) >= _SAME_PASSAGE * min(len(quoted), len(wrong))
            for wrong in self._quotes.get(evidence.event, ())
        )

    def _restates(self, claim: Claim) -> bool:
        return any(
            _is_close(claim.text, belief.text) and not self._is_new_rule(claim, belief)
            for belief in self._overruled
            if None in {belief.project, claim.project} or belief.project == claim.project
        )

    def _is_new_rule(self, claim: Claim, overruled: Belief) -> bool:
        """Tell whether a rule said outright says something else than a dismissed suggestion.

        To dismiss "Commit and push" is no verdict on "Never commit and push without asking".
        """
        if (claim.author, claim.status) != (WORDING, Status.ACTIVE) or overruled.replaced_by:
            return False
        claims = [c.claim for c in log.history(self._store, overruled.key) if c.claim]
        was_offered = overruled.origin is Origin.INFERRED and all(
            c.author in OFFLINE and c.status is Status.SUGGESTED for c in claims
        )
        return was_offered and not compare.covers(overruled.text, claim.text)


def hold_back_overruled(store: Store) -> None:
    """Supersede the guesses that a correction forbids, in the caller's transaction.

    A correction made on one machine thus beats what another guessed before it heard of it.
    """
    if not beliefs.overruled(store):
        return
    corrections = Corrections(store)
    current = beliefs.with_status(store, CURRENT)
    guesses = [b for b in current if b.origin is Origin.INFERRED and not b.author.is_agent]
    evidence = log.evidence_for(store, [belief.key for belief in guesses])
    for b in guesses:
        if corrections.forbid(Claim(b.text, b.type, b.project, b.author, tuple(evidence[b.key]))):
            Act(store, SYNC).supersede(b, None)


def _is_close(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=lambda text: len(compare.stance(text).stems))
    is_telling = len(compare.stance(shorter).stems) >= _MIN_WORDS
    return compare.same(one, other) or (is_telling and compare.covers(longer, shorter, _MOSTLY))
