"""The topic of an offline belief, which keys and tombstones hash.

If a text's topic ever changes, `earlier_names` must go on yielding the old one.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations_with_replacement, product, starmap

from amnesia.core.language import STOP_WORDS, normal, sentences, words
from amnesia.core.lazy import pattern
from amnesia.distill.offline.rules.sentences import clause_spans, tidy, without_opening

_ENDING = pattern(r"(?<=\w{3})(?:ies|ied|ing|ed|es|(?<![su])s|e|(?<![aeiou])y)$")
_DOUBLED = pattern(r"(?<=\w{2})([b-df-hj-np-tv-z])\1$")
_MIN_STEMMED_CHARS = 4
_WHEN_AND_WHERE = pattern(
    r",? ?\b(?:from now on|from here on(?: out)?|going forward|moving forward|henceforth"
    r"|in (?:the )?future|as a rule|ever again)\b[,:]? ?"
    r"|\b(?:in|for|on) (?:this|our) (?:repo|repository|project|codebase|team)\b"
)
_NEGATING = "avoid don't dont instead never no not over rather shouldn't stop than without"
_EMPTY = """
    actually again always ever forward future give go going make need needed put really remember
    sure thanks thing things try use using very want well
"""
_NEGATIONS = frozenset(_NEGATING.split())
_EARLIER_NEGATIONS = _NEGATIONS | {"delete", "drop", "remove", "skip"}
_LEFT_OUT = STOP_WORDS | frozenset(_EMPTY.split())
UNWANTED = "-"


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    word = word.removesuffix("'s")
    return word if len(word) < _MIN_STEMMED_CHARS else _DOUBLED.sub(r"\1", _ENDING.sub("", word))


@lru_cache(maxsize=1 << 16)
def gist(text: str) -> frozenset[str]:
    """Reduce text to stems, marked if negated: "tabs, not spaces" is not its reverse."""
    return _stems(_WHEN_AND_WHERE.sub(" ", normal(text)))


def _stems(text: str, negations: frozenset[str] = _NEGATIONS) -> frozenset[str]:
    found = set()
    for clause in text.split(", "):
        mark = ""
        for word in words(clause):
            if word in negations:
                mark = UNWANTED
            elif word not in _LEFT_OUT:
                found.add(mark + stem(word))
    return frozenset(found)


def subjects(text: str) -> set[str]:
    """Return the stems that a text is about, whether it asks for them or forbids them."""
    return {part.lstrip(UNWANTED) for part in gist(text)}


def topic(text: str) -> str:
    return " ".join(sorted(gist(text)))


def earlier_names(prompt: str, quote: str) -> Iterator[str]:
    """Yield each text and topic under which an earlier release may have known a quote's rule."""
    for cut in _cuts(prompt, quote):
        yield tidy(cut)
        wordings = _WHEN_AND_WHERE.sub(" ", normal(cut)), cut
        for stems in starmap(_stems, product(wordings, (_NEGATIONS, _EARLIER_NEGATIONS))):
            yield " ".join(sorted(stems))
            if len(verbless := stems - {stem(cut.partition(" ")[0].lower())}) > 1:
                yield " ".join(sorted(verbless))


def _cuts(prompt: str, quote: str) -> set[str]:
    """Return the runs of clauses that overlap a quote, with and without their openings."""
    runs = {quote}
    for sentence in sentences(prompt):
        if (at := sentence.find(quote)) >= 0:
            runs.update(
                sentence[start:end]
                for (start, _), (_, end) in combinations_with_replacement(clause_spans(sentence), 2)
                if start < at + len(quote) and at < end
            )
    return runs | set(map(without_opening, runs))
