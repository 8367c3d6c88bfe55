"""Finding, for each wording, the other prompts that say the same."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from amnesia.distill.offline.rules.candidates import Candidate, Form
from amnesia.distill.offline.rules.topics import topic
from amnesia.memory import compare

_ALIKE = 0.6
_MAX_WORDINGS = 4000
"""The most wordings that are compared, the best first, which keeps a long history quick."""
_MAX_LEADERS = 600

Gist = frozenset[str]


class Group(NamedTuple):
    leader: Candidate
    """The wording that would be shown."""
    members: list[Candidate]
    """The nearest wording in each prompt that says the same, oldest first."""


def groups(found: list[Candidate], topic_of: Callable[[str], str] = topic) -> Iterator[Group]:
    """Gather a group around each wording that could be shown. Groups overlap."""
    by_topic: dict[str, list[Candidate]] = defaultdict(list)
    for candidate in sorted(
        found, key=lambda c: (c.form < Form.POINTED_AT, -c.score, c.said, c.quote)
    ):
        by_topic[topic_of(candidate.quote)].append(candidate)
    best = islice(filter(None, by_topic), _MAX_WORDINGS)
    by_gist = {frozenset(stems.split(" ")): by_topic[stems] for stems in best}
    compared = list(by_gist)
    index = _Index(compared)
    for position, meaning in enumerate(compared):
        least = Form.CLAUSE if position < _MAX_LEADERS else Form.POINTED_AT
        for leader in _leaders(by_gist[meaning], least):
            members = {leader.said.event: leader}
            for alike in index.like(meaning):
                # "Lint before committing" is much like "test before committing", and another rule.
                if leader.form < Form.OUTRIGHT or alike <= meaning or meaning <= alike:
                    for member in by_gist[alike]:
                        if member.said.event not in members and agree(member, leader):
                            members[member.said.event] = member
            yield Group(leader, sorted(members.values(), key=lambda member: member.said.at))


def agree(one: Candidate, other: Candidate) -> bool:
    """Tell whether two wordings are on one side, so that either can be evidence for the other."""
    texts = one.quote, other.quote
    return not (compare.differ_in_side(*texts) or compare.at_odds(*texts))


def _leaders(same_topic: list[Candidate], least: Form) -> list[Candidate]:
    """Pick a topic's best wording. A rule and its reverse can share a topic, and then both lead."""
    found: list[Candidate] = []
    for candidate in sorted(same_topic, key=lambda candidate: -candidate.form):
        if candidate.form >= least and not any(agree(candidate, leader) for leader in found):
            found.append(candidate)
    return found


class _Index:
    """Compares gists by the cosine of their stems, a rare stem counting for more."""

    def __init__(self, gists: list[Gist]) -> None:
        self._holding: dict[str, list[Gist]] = defaultdict(list)
        for meaning in gists:
            for part in meaning:
                self._holding[part].append(meaning)
        self._weight = {
            part: math.log(1 + len(gists) / len(held)) for part, held in self._holding.items()
        }
        self._length = {g: math.sqrt(math.fsum(self._weight[part] for part in g)) for g in gists}

    def like(self, meaning: Gist) -> list[Gist]:
        """List the gists that say the same as this one, the nearest first."""
        shared: dict[Gist, float] = defaultdict(float)
        for part in sorted(meaning):
            weight = self._weight[part]
            for other in self._holding[part]:
                shared[other] += weight
        least, length = _ALIKE * self._length[meaning], self._length
        near = [other for other, weight in shared.items() if weight >= least * length[other]]
        near.sort(key=lambda other: -shared[other] / length[other])
        return near
