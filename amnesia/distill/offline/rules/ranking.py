"""How likely a group of prompts is to state a lasting rule, across all sessions."""

import math
from collections.abc import Iterable, Iterator, Mapping
from statistics import fmean

from amnesia.core.timeline import DAY
from amnesia.distill.offline.rules.candidates import Form
from amnesia.distill.offline.rules.grouping import Gist, Group, agree
from amnesia.distill.offline.rules.topics import gist, subjects
from amnesia.distill.offline.rules.wording import BIAS

_LEAST_IF_MARKED, _LEAST_IF_SAID_ONCE = -1.2, -0.1
_SLACK = 0.5
"""How much lower a more usual wording may score than the best, and still be shown instead."""
_CLEARLY_A_RULE = 0.6
_WORTH_OF_SCORE = 0.1


def signals(group: Group) -> dict[str, float]:
    leader, members = group
    said = [member.said for member in members]
    sessions = len({utterance.session for utterance in said})
    return {
        "wording": (leader.score + fmean(member.score for member in members)) / 2,
        "marker": any(member.form >= Form.MARKED for member in members),
        "sessions": math.log(sessions),
        "days": math.log1p((said[-1].at - said[0].at) / DAY),
        "objection": fmean(utterance.objects for utterance in said),
        "names what just ran": fmean(
            bool(subjects(m.quote) & subjects(m.said.just_run)) for m in members
        ),
        "prompt length": fmean(math.log(len(utterance.text)) for utterance in said),
        # A chore is a prompt of its own, and a rule comes along with a task.
        "share of prompt": fmean(len(m.quote) / len(m.said.text) for m in members),
    }


def chance(group: Group, weights: Mapping[str, float]) -> float:
    odds = weights[BIAS] + sum(weights[name] * value for name, value in signals(group).items())
    return 1 / (1 + math.exp(-odds))


def best_first(found: Iterable[Group], weights: Mapping[str, float]) -> list[tuple[Group, float]]:
    """List groups with their chances, one for each rule."""
    kept: list[tuple[Group, float]] = []
    for group, likely in _apart(found, weights):
        for place, (better, its_chance) in enumerate(kept):
            if _is_retelling(group, better):
                either = [_joined(better, group)]
                if better.leader.form < Form.MARKED:
                    either.append(_joined(group, better))
                kept[place] = max(either, key=_clarity), its_chance
                break
        else:
            kept.append((group, likely))
    return kept


def _is_retelling(group: Group, better: Group) -> bool:
    """Tell whether one wording is the other and little more, as a rule said with a task is."""
    short, long = sorted((group.leader, better.leader), key=lambda c: len(gist(c.quote)))
    return (
        group.leader.form < Form.MARKED
        and short.score >= _CLEARLY_A_RULE
        and len(gist(short.quote)) > 1
        and gist(short.quote) <= gist(long.quote)
        and agree(short, long)
    )


def _apart(found: Iterable[Group], weights: Mapping[str, float]) -> Iterator[tuple[Group, float]]:
    """Yield groups best first, less those whose prompts a better one mostly has."""
    rated = [(group, chance(group, weights)) for group in found if can_be_shown(group)]
    rated.sort(key=lambda pair: (pair[0].leader.form < Form.OUTRIGHT, -pair[1]))
    by_gist = {gist(group.leader.quote): group for group, _ in rated}
    taken: set[int] = set()
    sentences: set[tuple[int, str]] = set()
    for best, likely in rated:
        is_outright = best.leader.form is Form.OUTRIGHT
        # One prompt can state two rules outright.
        if _sentences(best) <= sentences if is_outright else _mostly(_prompts(best), taken):
            continue
        group = _in_usual_words(best, by_gist)
        if group is best or not _mostly(_prompts(group), taken):
            taken |= _prompts(group)
            sentences |= _sentences(group)
            yield group, likely


def usualness(group: Group) -> float:
    """Return how much of the shown wording the other sessions use too, from 0 to 1."""
    leader, members = group
    shown = gist(leader.quote)
    others = [gist(m.sentence) for m in members if m.said.session != leader.said.session]
    return fmean(len(shown & other) / len(shown) for other in others) if others else 0


def _clarity(group: Group) -> float:
    return usualness(group) + _WORTH_OF_SCORE * group.leader.score


def _in_usual_words(best: Group, by_gist: Mapping[Gist, Group]) -> Group:
    """Prefer the wording that the tellings share, since a task's details seldom recur."""
    if best.leader.form >= Form.MARKED or not usualness(best):
        return best
    prompts, shown = _prompts(best), gist(best.leader.quote)
    rivals = [
        rival
        for meaning, rival in by_gist.items()
        if len(meaning & shown) > 1
        and rival.leader.score >= min(best.leader.score - _SLACK, _CLEARLY_A_RULE)
        and _mostly(prompts, _prompts(rival))
        and agree(rival.leader, best.leader)
    ]
    chosen = max((best, *rivals), key=_clarity)
    return _joined(chosen, best)


def _joined(group: Group, other: Group) -> Group:
    members = {member.said.event: member for member in (*other.members, *group.members)}
    return Group(group.leader, sorted(members.values(), key=lambda member: member.said.at))


def _prompts(group: Group) -> set[int]:
    return {member.said.event for member in group.members}


def _sentences(group: Group) -> set[tuple[int, str]]:
    return {(member.said.event, member.sentence) for member in group.members}


def _mostly(prompts: set[int], among: set[int]) -> bool:
    return 2 * len(prompts & among) >= len(prompts)


def can_be_shown(group: Group) -> bool:
    """Tell whether a wording reads as a rule. A mere clause must have come back, too."""
    leader, members = group
    if leader.form >= Form.MARKED:
        return leader.form > Form.MARKED or leader.score >= _LEAST_IF_MARKED
    if len({member.said.session for member in members}) > 1:
        return True
    return leader.form is Form.SENTENCE and leader.score >= _LEAST_IF_SAID_ONCE
