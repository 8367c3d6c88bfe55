"""Scoring a fit on a person whom it has not seen."""

from collections import Counter
from collections.abc import Iterable

from amnesia.core.belief import Claim, Status, Utterance
from amnesia.distill.offline.guesses import MAX_WAITING
from amnesia.distill.offline.rules.claims import claims_for, scored
from amnesia.distill.offline.rules.grouping import groups
from amnesia.distill.offline.rules.wording import Model, shipped
from benchmarks.rules.labelled import Person


def learned(said: Iterable[Utterance], model: Model | None = None) -> list[Claim]:
    """Run the offline learner's steps on a whole history, with no store."""
    wording, weights = model or shipped()
    return claims_for(groups(scored(said, wording)), weights)


def score(person: Person, model: Model) -> Counter[str]:
    count = Counter(rules=len(person.rules))
    judged = _judged(person, learned(person.said, model))
    for claim, rule in judged:
        count[claim.status] += 1
        count[f"right {claim.status}"] += bool(rule)
    found, served = _known(judged)
    count.update(found=len(found), served=len(served))

    sessions = list(dict.fromkeys(said.session for said in person.said))
    older = set(sessions[: len(sessions) // 2])
    early = [said for said in person.said if said.session in older]
    found, served = _known(_judged(person, learned(early, model)))
    for rule, moments in person.rules.items():
        if older & (telling := {session for session, _ in moments}):
            later = len(telling - older)
            count.update(
                repeats=later, known=later * (rule in found), spared=later * (rule in served)
            )
    return count


def summary(count: Counter[str]) -> str:
    return (
        f"{count['found']} of {count['rules']} rules found, {count['served']} served; "
        f"right: {count['right active']} of {count['active']} served, "
        f"{count['right suggested']} of {count['suggested']} suggested; "
        f"of {count['repeats']} later repeats, {count['known']} known and {count['spared']} served"
    )


def _judged(person: Person, claims: list[Claim]) -> list[tuple[Claim, str]]:
    shown = [claim for claim in claims if claim.status is Status.ACTIVE]
    shown += [claim for claim in claims if claim.status is Status.SUGGESTED][:MAX_WAITING]
    return [(c, rule) for c in shown if (rule := person.rule_behind(c.evidence)) is not None]


def _known(judged: list[tuple[Claim, str]]) -> tuple[set[str], set[str]]:
    right = [(claim.status, rule) for claim, rule in judged if rule]
    return {rule for _, rule in right}, {rule for status, rule in right if status is Status.ACTIVE}
