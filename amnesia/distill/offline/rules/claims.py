"""From scored sentences to claims: what is served, what is suggested, and where each holds."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from amnesia.core.belief import RECURRENCE, WORDING, Claim, Evidence, Status, Type, Utterance
from amnesia.distill.offline.rules import markers
from amnesia.distill.offline.rules.candidates import Candidate, Form, candidates, outright
from amnesia.distill.offline.rules.grouping import Group
from amnesia.distill.offline.rules.ranking import best_first, can_be_shown
from amnesia.distill.offline.rules.sentences import as_typed, tidy
from amnesia.distill.offline.rules.topics import topic
from amnesia.distill.offline.rules.wording import WordingScorer
from amnesia.memory import compare
from amnesia.memory.state import support

PROJECTS_FOR_EVERYWHERE = 3
MAX_PROMPTS_RANKED = 20_000
"""How many of the newest prompts are ranked. Older ones give only rules said outright."""
_CHANCE_TO_SUGGEST = 0.27


def scored(
    said: Iterable[Utterance], wording: WordingScorer, room: int | None = None
) -> list[Candidate]:
    """Score the newest prompts in full, as many as there is `room` for, and skim the others."""
    room = room or MAX_PROMPTS_RANKED
    in_order = sorted(said, key=lambda u: (u.at, u.session, u.event))
    sessions = defaultdict(list)
    for utterance in in_order[-room:]:
        sessions[utterance.session].append(utterance)
    return [
        *(rule for utterance in in_order[:-room] for rule in outright(utterance)),
        *(found for session in sessions.values() for found in candidates(session, wording)),
    ]


def claims_for(found: Iterable[Group], weights: Mapping[str, float]) -> list[Claim]:
    return [
        claim
        for group, chance in best_first(found, weights)
        if chance >= _CHANCE_TO_SUGGEST or group.leader.form >= Form.POINTED_AT
        for claim in _claims(group, chance)
    ]


def said_outright(said: Iterable[Utterance]) -> list[Claim]:
    """Make only the claims that need no other session, which is quick enough for a hook."""
    rules = (rule for utterance in said for rule in outright(utterance))
    return [claim for rule in rules for claim in _claims(Group(rule, [rule]), 1)]


def _claims(group: Group, chance: float) -> Iterator[Claim]:
    for project, (leader, members) in _by_scope(group).items():
        is_served = leader.form is Form.OUTRIGHT
        if is_served:
            # A later request in like words must not make the rule newer than its reversal.
            last = max(member.said.at for member in members if member.form is Form.OUTRIGHT)
            members = [member for member in members if member.said.at <= last]  # noqa: PLW2901
        sessions = len({member.said.session for member in members})
        yield Claim(
            text=tidy(leader.quote),
            type=_type(leader),
            project=project,
            author=WORDING if is_served or sessions == 1 else RECURRENCE,
            evidence=tuple(
                Evidence(s.session, s.event, s.at, as_typed(quote, s.text))
                for s, _, quote, *_ in members
            ),
            status=Status.ACTIVE if is_served else Status.SUGGESTED,
            # The chance already counts the sessions, and suggestions are listed by confidence.
            strength=1.0 if is_served else round(chance * support(1) / support(sessions), 3),
            topic=topic(leader.quote),
        )


def _by_scope(group: Group) -> dict[int | None, Group]:
    """Part a group by project. Each part is led by words that were typed in that project."""
    leader = group.leader
    if markers.ABOUT_TALK.search(leader.quote) or markers.EVERYWHERE.search(leader.quote):
        return {None: group}
    by_project: dict[int | None, list[Candidate]] = defaultdict(list)
    for member in group.members:
        by_project[member.said.project].append(member)
    parts: dict[int | None, Group] = {}
    for project, members in by_project.items():
        own = leader if leader in members else max(members, key=lambda m: (m.form, m.score))
        # What was said in no known project has no place to hold, and None would mean all of them.
        if project is not None and (own is leader or _stands_there(Group(own, members))):
            parts[project] = Group(own, members)
    says_it = [
        part
        for part, _ in parts.values()
        if (part.form is Form.OUTRIGHT) == (leader.form is Form.OUTRIGHT)
        and compare.covers(part.quote, leader.quote)
    ]
    return {None: group} if len(says_it) >= PROJECTS_FOR_EVERYWHERE else parts


def _stands_there(part: Group) -> bool:
    return part.leader.form > Form.EVIDENCE and can_be_shown(part)


def _type(leader: Candidate) -> Type:
    opening, is_talk = leader.quote.lower(), markers.ABOUT_TALK.search(leader.quote)
    if opening.startswith(("we decided", "we agreed")):
        return Type.DECISION
    is_personal = is_talk or opening.startswith(("i ", "i'd ")) or leader.form < Form.MARKED
    return Type.PREFERENCE if is_personal else Type.CONVENTION
