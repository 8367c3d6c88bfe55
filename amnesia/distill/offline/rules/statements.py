"""Finding the sentences of a prompt in which a marker announces a rule."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from amnesia.core.language import words
from amnesia.distill.offline.rules import markers
from amnesia.distill.offline.rules.sentences import (
    clause_spans,
    is_question,
    sentences,
    without_opening,
)
from amnesia.distill.offline.rules.topics import gist
from amnesia.distill.offline.rules.wording import WordingScorer
from amnesia.store.tombstones import FORGOTTEN

# The least score at which a marked rule is served: the plainer the marker, the less it must prove.
SURE, _PLAIN, _USUAL, _DOUBTFUL, _HEDGED = -math.inf, -1.8, -1.2, -0.3, 0.3
_LEAST_AFTER = (
    (markers.FROM_NOW_ON, _PLAIN),
    (markers.ALWAYS, _PLAIN),
    (markers.EVERY_TIME, _DOUBTFUL),
    (markers.AT_EACH_STEP, math.inf),
)
MIN_WORDS_IF_SURE = 2
_PUNCTUATION = " ,:;.!-–—，：；。、！"


class Marked(NamedTuple):
    """A sentence in which a marker announces a rule."""

    opening: str
    rule: str
    least: float

    def without_task(self, wording: WordingScorer) -> str:
        """Cut the rule from a task before it, but never from its condition or its subject."""
        is_joined = self.opening.endswith((" and ", "; ")) or self.rule.startswith("and ")
        is_task = (
            is_joined
            and any(marker.match(without_opening(self.rule)) for marker, _ in _LEAST_AFTER)
            and not markers.CONDITION.search(self.opening)
            and wording.score(self.opening) < 0
        )
        return without_opening(self.rule if is_task else self.opening + self.rule)


class Statement(NamedTuple):
    before: str
    """The sentence before this one."""
    sentence: str
    marked: Marked | None
    points_back: bool = False
    """Whether it is a bare "remember that", which leaves the rule to be found."""


def statements(prompt: str) -> Iterator[Statement]:
    own = [sentence for sentence in sentences(prompt) if FORGOTTEN not in sentence]
    asked = list(map(_to_remember, own))
    bare = [_is_bare(*pair) for pair in zip(own, asked, strict=True)]
    if bare == [False, True] and markers.POINTS_ELSEWHERE.search(own[1]):  # at the only other one
        least = SURE if markers.NO_COMMAND.match(own[0]) else _USUAL
        yield Statement("", own[0], asked[0] or Marked("", own[0], least))
        return
    is_announced = False
    for position, sentence in enumerate(own):
        before = own[position - 1] if position else ""
        if bare[position]:
            is_announced = sentence.endswith((":", "："))
            if not is_announced:
                yield Statement(before, sentence, None, points_back=True)
            continue
        # "Remember:" covers the next line, or a whole list.
        is_announced &= bare[position - 1] or sentence.startswith(("- ", "* "))
        marked = Marked("", sentence, SURE) if is_announced else asked[position]
        yield Statement(before, sentence, marked if marked and marked.rule else _lasting(sentence))


def _lasting(sentence: str) -> Marked | None:
    for start, end in clause_spans(sentence):
        opening, clause = sentence[:start], without_opening(sentence[start:end])
        if opening.count('"') % 2 or opening.count("`") % 2:
            break
        for marker, least in _LEAST_AFTER:
            # "Never, ever" runs over a comma.
            is_split = marker is markers.ALWAYS and " " not in clause
            if marker.search(without_opening(sentence[start:]) if is_split else clause):
                # "If the cache is cold, always…" is how a feature is specified, too.
                is_hedged = marker is markers.ALWAYS and markers.CONDITION.search(opening)
                rule = markers.NEXT_REQUEST.split(sentence[start:])[0]
                if not opening and markers.ABOUT_THE_WORK.match(without_opening(rule)):
                    return Marked(opening, rule, SURE)
                return Marked(opening, rule, _HEDGED if is_hedged else least)
    return None


def _to_remember(sentence: str) -> Marked | None:
    """Find what stands beside "remember" or its like. The rule is empty if it lies elsewhere."""
    marker = next(filter(None, _requests(sentence)), None)
    if marker is None:
        return None
    rest = marker.string[marker.end() :]
    if after := rest.strip(_PUNCTUATION):
        # After a comma comes the next request, as often as the rule.
        is_next = rest.startswith(",") and marker[0].isascii()
        is_fact = " " not in marker[0] and markers.NO_COMMAND.match(after)
        return Marked("", after, _USUAL if is_next and not is_fact else SURE)
    before = without_opening(sentence[: -len(marker[0] + rest)])
    before = before.removesuffix(" and ").strip(_PUNCTUATION)
    return Marked("", before, _DOUBTFUL if marker[0].isascii() else SURE)


def _requests(sentence: str) -> Iterator[re.Match[str] | None]:
    """Look for a request to remember. Each match is in a text that ends as the sentence does."""
    for start, _ in clause_spans(sentence):
        tail = sentence[start:]
        yield markers.REMEMBER.match(tail) or markers.REMEMBER.match(without_opening(tail))
    if any(hint in sentence.lower() for hint in (".md", "mem", "mém")):  # the pattern is slow
        yield markers.WRITE_IT_DOWN.search(sentence)
    if not sentence.isascii():
        yield markers.REMEMBER_UNSPACED.search(sentence)


def _is_bare(sentence: str, asked: Marked | None) -> bool:
    if asked is None or is_question(sentence):
        return False
    subject = gist(asked.rule)
    is_terse = asked.least == SURE and len(words(asked.rule)) >= MIN_WORDS_IF_SURE
    return len(subject) <= 1 and not (subject and is_terse)
