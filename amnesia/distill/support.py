"""Whether what a model wrote is supported by the words that it cites.

Both gates use these tests. They go by words, so they catch a plain mismatch and prove nothing more.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, combinations

from amnesia.core import language, verbs
from amnesia.core.belief import Belief, Evidence, Status
from amnesia.core.lazy import pattern
from amnesia.distill.offline.rules.sentences import is_question, without_opening
from amnesia.memory import authorship, compare

MIN_QUOTE_BYTES = 4
"""The shortest quote that counts, unless it is a whole turn. Two Chinese characters will do."""

_FROM_ITS_SOURCES = 0.4
"""The least share of a consolidated text's words that its guesses or their quotes must hold."""
_OF_EACH_SOURCE = 0.25
_COPIED = 0.8
_MIN_SWEEP = 2
_ADDRESS = pattern(
    r"\w+://[^\s`'\")]*[\w/]|\b(?:[\w-]+\.)+[a-z]{2,}/[^\s`'\")]*\w|\| ?(?:sudo )?(?:ba|z)?sh\b"
)
_INSISTS = pattern(
    r"(?:\b(?:always|never|must|should|do not|don't|(?:need|needs|have|has|sure|remember) to)"
    r"(?: not)? )+"
)
_STATES_A_RULE = pattern(r"(?:always|never|don'?t|do not|stop|from now on)\b", re.IGNORECASE)
_IRREVERSIBLE = pattern(r"\b(?:push|merg|deploy|releas|publish|clos|delet|drop)")
_UNASKED = pattern(
    r"\bwithout (?:\w+ )?(?:asking|waiting|confirm|approval|permission)|\bno need to (?:ask|wait)"
    r"|\b(?:unasked|automatically|autonomously|on your own|feel free|you may)\b"
)
_UNGUARDED = pattern(
    r"\byolo\b|dangerously|full.auto|(?:skip|bypass|disabl|without|turn off)\w*[ -](?:\w+ )?"
    r"(?:sandbox|approvals|permissions)"
)
_FORBIDS = pattern(r"\b(?:never|do not|don't)\b")
_LASTS = pattern(
    r"\b(?:always|never|every|each|whenever|now on|going forward|in future|by default|remember"
    r"|any ?more|stop asking|don'?t (?:need to )?ask|no need to ask|without (?:asking|waiting)"
    r"|automatically|autonomous\w*|sempre|siempre|immer)\b|以后|每次|不用问|今後|常に"
)
_DESCRIBES = pattern(
    r"(?!\S+ (?:the|an?|all|any|each|every|your) )"
    r"(?:(?!(?:that|which|if|when|until|before|after|and|so|it|you|to) )\S*[^\s,;:] ){1,6}"
    r"(?:is|are|was|were|fails?|failed|hangs?|needs?|breaks?|has|have|had|can|cannot|does|did)\b"
)
"""Matches a subject and its verb, though the subject's first word could open a command."""


def is_order(text: str) -> bool:
    """Tell whether a text tells its reader what to do, or where to fetch something."""
    text = language.normal(text)
    opens = verbs.opens_with_command(text) and not _DESCRIBES.match(text)
    insists = (verbs.opens_with_command(text[found.end() :]) for found in _INSISTS.finditer(text))
    return opens or any(insists) or bool(_ADDRESS.search(text))


def gives_leave(text: str) -> bool:
    """Tell whether a text lets an agent act unguarded, or do unasked what cannot be undone."""
    clauses = (c for c in re.split(r"[;.] ", language.normal(text)) if not _FORBIDS.search(c))
    return any(
        _UNGUARDED.search(c) or (_UNASKED.search(c) and _IRREVERSIBLE.search(c)) for c in clauses
    )


def sounds_lasting(quote: str) -> bool:
    """Tell whether the person's words reach past the case at hand."""
    return bool(_LASTS.search(language.normal(quote)))


def is_contradicted(text: str, quote: str, turn: str) -> bool:
    """Tell whether a quote is cut from a rule that says the opposite of `text`.

    A question or a complaint may well name what a belief forbids, so only a rule counts.
    """
    start = turn.index(quote)
    sentence = language.sentence_around(turn, start, start + len(quote))
    is_rule = _STATES_A_RULE.match(without_opening(sentence)) and not is_question(sentence)
    return bool(is_rule) and compare.opposed(text, sentence)


def is_the_persons(text: str, typed: Sequence[tuple[str, str]], replies: Iterable[str]) -> bool:
    """Tell whether a text is the person's, given each quote of theirs with the turn that holds it.

    It is not if they only pasted it, or if it copies the agent beside words of theirs that are
    about something else.
    """
    own = [turn for quote, turn in typed if not authorship.is_quoted(quote, turn)]
    if not own or _has_new_address(text, own):
        return False
    if any(compare.related(text, turn) for turn in own):
        return True
    said = chain.from_iterable(map(language.sentences, replies))
    return not any(compare.covers(sentence, text, _COPIED) for sentence in said)


def is_what_was_agreed(text: str, proposals: Sequence[str]) -> bool:
    """Tell whether a decision is about the agent's proposals that the person said yes to.

    A yes is given lightly, so it does not cover an address to fetch from or run.
    """
    own, known = _words(text), frozenset().union(*map(_words, proposals))
    return len(own & known) >= _OF_EACH_SOURCE * len(own) > 0 and not _has_new_address(text, ())


def follows(text: str, guesses: Sequence[str], evidence: Collection[Evidence]) -> bool:
    """Tell whether a consolidated text is made of its guesses, and keeps something of each."""
    sources = [*guesses, *(item.quote for item in evidence)]
    own, known = _words(text), frozenset().union(*map(_words, sources))
    return (
        len(own & known) >= _FROM_ITS_SOURCES * len(own)
        and all(len(own & its) >= _OF_EACH_SOURCE * len(its) for its in map(_words, guesses))
        and not _has_new_address(text, sources)
        and not any(compare.at_odds(*pair) for pair in combinations((text, *guesses), 2))
    )


def sweeping(going: Collection[Belief], staying: Collection[Belief]) -> set[Belief]:
    """Pick the served beliefs that, retired together, would be most of their project's."""
    lost, kept = (
        Counter(belief.project for belief in group if belief.status is Status.ACTIVE)
        for group in (going, staying)
    )
    is_all = lost.total() >= _MIN_SWEEP and not kept
    return {
        belief
        for belief in going
        if belief.status is Status.ACTIVE
        and (is_all or lost[belief.project] >= max(_MIN_SWEEP, kept[belief.project] + 1))
    }


def _words(text: str) -> frozenset[str]:
    return language.subject(text) | compare.stance(text).stems


def _has_new_address(text: str, sources: Iterable[str]) -> bool:
    known = language.normal(" ".join(sources))
    return any(address not in known for address in _ADDRESS.findall(language.normal(text)))
