"""What the person keeps having to say: "split this into meaningful commits"."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache

from amnesia.belief import RECURRENCE, Claim, Status, Type, Utterance
from amnesia.language import stem, words
from amnesia.learn.said import claims
from amnesia.learn.said.claims import Mention
from amnesia.learn.said.gist import Gist, forbids, gist, is_about_talk, subjects, topic
from amnesia.learn.said.grouping import groups
from amnesia.learn.said.instructions import instructions, is_foreign, is_upkeep
from amnesia.learn.said.sentences import LONGEST_TYPED, sentences, tidy
from amnesia.learn.said.vocabulary import CHORES, CRAFT, MANNER, TALK, TALK_DETAIL, VERBS
from amnesia.timeline import DAY

SESSIONS_TO_SUGGEST = 3
SESSIONS_TO_SERVE = 4
MOST_SUGGESTED = 7
LONGER_THAN_A_TASK = 2 * DAY

_OF_ANY_PROJECT = CHORES | CRAFT | MANNER | TALK | TALK_DETAIL | frozenset(map(stem, VERBS))


def recurring_instructions(utterances: Iterable[Utterance]) -> list[Claim]:
    """A claim for each instruction in each project, the most repeated first."""
    found = [
        claim
        for leader, mentions in groups(list(_mentions(utterances))).items()
        for claim in _claims(leader, mentions)
    ]
    found.sort(key=lambda claim: (-len(claim.evidence), claim.topic))
    return claims.with_few_suggestions(found, MOST_SUGGESTED)


def _mentions(utterances: Iterable[Utterance]) -> Iterator[tuple[Gist, Mention]]:
    read = cache(lambda sentence: tuple(instructions(sentence)))
    for said in claims.in_order(utterances):
        if len(said.text) <= LONGEST_TYPED:
            for sentence in sentences(said.text):
                for quote, found in read(sentence):
                    yield found, Mention(said, quote)


def _claims(leader: Gist, everywhere: list[Mention]) -> Iterator[Claim]:
    talk = is_about_talk(leader)
    for project, mentions in claims.by_scope(everywhere, everywhere=talk).items():
        sessions = len({said.session for said, _ in mentions})
        if sessions < SESSIONS_TO_SUGGEST:
            continue
        text = _clearest(mentions)
        if status := _status(text, sessions, mentions[-1].utterance.at - mentions[0].utterance.at):
            yield Claim(
                text=text,
                type=Type.PREFERENCE,
                project=project,
                author=RECURRENCE,
                evidence=claims.evidence(mentions),
                status=status,
                strength=claims.STRENGTH[status],
                topic=topic(leader),
            )


def _clearest(mentions: list[Mention]) -> str:
    """The wording used in most sessions, since a typo or a detail of one task is seldom repeated."""
    typed = {(quote, said.session) for said, quote in mentions}
    uses = Counter(tidy(quote) for quote, _ in typed)
    return min(uses, key=lambda text: (-uses[text], len(text), text))


def _status(text: str, sessions: int, span: int) -> Status | None:
    meaning = gist(words(text))
    named = subjects(meaning)
    outlasts_a_task = span >= LONGER_THAN_A_TASK
    if not named <= _OF_ANY_PROJECT or is_foreign(text):
        # It names something of this project's, and so it may be one task that took a while.
        return Status.SUGGESTED if outlasts_a_task else None
    says_how = is_upkeep(text) or (named & (CRAFT | TALK) and named & MANNER)
    # "Don't commit" is often said, and still meant only for the moment.
    if says_how and sessions >= SESSIONS_TO_SERVE and outlasts_a_task:
        return Status.ACTIVE
    return Status.SUGGESTED if says_how or forbids(meaning) or outlasts_a_task else None
