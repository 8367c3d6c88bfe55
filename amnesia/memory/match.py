"""Which beliefs a prompt or question is about, going by the words that they share.

A shared word counts for more the rarer it is in the person's own prompts, and the fewer beliefs
hold it. More beliefs and longer prompts share more words by chance, so both raise the bar.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping
from collections.abc import Set as AbstractSet
from typing import NamedTuple

from amnesia.core import language
from amnesia.memory import terms
from amnesia.memory.terms import Passage
from amnesia.store import Store, beliefs, word_counts

# A word's rarity is -log of the share of prompts that hold it, less that of a commonplace word.
_ASSUMED_PROMPTS = 300
"""How many prompts the two assumed shares count for, beside the person's own."""
_ASSUMED_SHARE = 0.007
_ASSUMED_EVERYDAY_SHARE = 0.1
_COMMONPLACE_SHARE = 0.22
_MIN_RARITY = 0.1
_UNSPACED = 0.8
"""What a pair of Chinese characters counts for, since one word may give several."""
_RELATED = 0.6
"""What a word counts for when a belief's quotes or subject have it, but not its text or tags."""
_PAIR = 0.5
"""What two words gain, of the lesser's weight, by standing side by side in the belief too."""
_TAG = 0.5
"""What the words of a belief's best tag gain by all being there."""
_TAG_OF_ONE_WORD = 0.25
_MAX_WITH_TAGS_READ = 60

# Exponents: a word loses by the beliefs that hold it, and a belief by its length and by how much of
# the passage it leaves unexplained.
_SPREAD = 0.15
_LENGTH = 0.2
_UNEXPLAINED = 0.3
_MIN_CHARS = 50
_USUAL_CHARS = 200

_BAR_FOR_BELIEFS = 0.8
_BAR_FOR_TERMS = 0.9
_BAR_OFFSET = 0.9
_MIN_BELIEFS = 50
_MIN_TERMS = 4
"""With fewer beliefs, or fewer terms in a passage, the bar falls no further."""


class Match(NamedTuple):
    """What a belief shares with the passage of a text that it fits best."""

    strength: float
    """The evidence, as a multiple of what a belief could share with the text by chance."""
    evidence: float
    """The weight of what is shared."""
    share: float
    """How much of the passage's weight the belief holds, from 0 to 1."""
    density: float
    """The terms shared for each character of the belief. 0 for a lone word that is no tag."""
    key: int

    @property
    def is_strong(self) -> bool:
        """Whether the belief is worth telling unasked."""
        return self.strength >= 1 and self.density > 0


def matches(
    store: Store, text: str, project: int | None, without: AbstractSet[int] = frozenset()
) -> list[Match]:
    """Score the served beliefs that share a word with a text, the strongest first."""
    passages = terms.passages(text)
    lengths = beliefs.served_lengths(store, project) if passages else {}
    if not lengths:
        return []
    shared = _SharedTerms(store, project, passages, lengths.keys() - without)
    chances = max(len(lengths), _MIN_BELIEFS) * len(passages)
    best: dict[int, Match] = {}
    for passage in passages:
        bar = _BAR_FOR_BELIEFS * math.log(chances) - _BAR_OFFSET
        bar += _BAR_FOR_TERMS * math.log(max(len(passage.terms), _MIN_TERMS))
        shares, counts = shared.shares(passage), shared.counts(passage)
        scores = shared.scores(passage)
        tagged = shared.gains_by_tags(passage, scores)
        for key, score in scores.items():
            evidence, length = score + tagged.get(key, 0), max(lengths[key], _MIN_CHARS)
            strength = evidence * shares[key] ** _UNEXPLAINED / bar
            strength /= (length / _USUAL_CHARS) ** _LENGTH
            if key not in best or strength > best[key].strength:
                density = counts[key] / lengths[key] if counts[key] > 1 or key in tagged else 0
                best[key] = Match(strength, evidence, shares[key], density, key)
    return sorted(best.values(), reverse=True)


class _SharedTerms:
    """The beliefs that hold each of a text's terms, and what each term weighs."""

    def __init__(
        self, store: Store, project: int | None, passages: list[Passage], served: set[int]
    ) -> None:
        self._store, self._served = store, served
        asked = sorted({term for passage in passages for term in passage.terms})
        self._own, related = self._holding(asked, "own"), self._holding(asked, "related")
        self._related = {term: related[term] - self._own[term] for term in asked}
        is_any_held = any(self._own.values()) or any(related.values())
        prompts = word_counts.latest_prompts(store, project) if is_any_held else []
        used = word_counts.among(store, prompts, asked)
        self._rarity = {term: _rarity(term, used[term], len(prompts)) for term in asked}
        self._weight = {
            term: self._rarity[term] / max(len(self._own[term]), 1) ** _SPREAD for term in asked
        }
        self._weight_of_stem = {language.stem(term): self._weight[term] for term in asked}

    def scores(self, passage: Passage) -> dict[int, float]:
        """Add up the weights of the terms, and pairs of them, that each belief shares."""
        scores = self._summed(passage, self._weight, _RELATED)
        pairs = {f"{a} {b}": (a, b) for a, b in passage.pairs if self._own[a] & self._own[b]}
        for pair, keys in self._holding(pairs, "own").items():
            gain = _PAIR * min(self._weight[term] for term in pairs[pair])
            for key in keys:
                scores[key] += gain
        return scores

    def gains_by_tags(self, passage: Passage, scores: dict[int, float]) -> dict[int, float]:
        """Weigh the best tag, of each likely belief, of which the passage has all the words."""
        likely = sorted(scores, key=scores.__getitem__, reverse=True)[:_MAX_WITH_TAGS_READ]
        gains: dict[int, float] = {}
        for key, tags in beliefs.tags_of(self._store, likely).items():
            for tag in (tag for tag in tags if tag.startswith(passage.starts)):
                if (gain := self._gain_of_tag(tag, passage)) > gains.get(key, 0):
                    gains[key] = gain
        return gains

    def shares(self, passage: Passage) -> dict[int, float]:
        whole = sum(self._rarity[term] for term in passage.terms)
        return {key: held / whole for key, held in self._summed(passage, self._rarity, 1).items()}

    def counts(self, passage: Passage) -> dict[int, float]:
        """Count the terms that each belief shares. A name such as `3.14` is worth two words."""
        return self._summed(passage, {t: 1 if t.isalnum() else 2 for t in passage.terms}, 1)

    def _summed(
        self, passage: Passage, weights: Mapping[str, float], if_related: float
    ) -> dict[int, float]:
        sums: dict[int, float] = defaultdict(float)
        for term in sorted(passage.terms):  # in one order, so that rounding decides no tie
            weight = weights[term]
            for key in self._own[term]:
                sums[key] += weight
            for key in self._related[term]:
                sums[key] += weight * if_related
        return sums

    def _gain_of_tag(self, tag: str, passage: Passage) -> float:
        words = language.content_words(tag)
        if not all(word.startswith(passage.starts) for word in words):
            return 0
        stems = set(map(language.stem, words))
        if not stems <= passage.stems:
            return 0
        of_words = sum(self._weight_of_stem.get(stem, 0) for stem in stems)
        gain = _TAG if len(stems) > 1 else _TAG_OF_ONE_WORD
        return gain * max(of_words, self._weight.get(tag, 0))

    def _holding(self, phrases: Collection[str], column: str) -> dict[str, set[int]]:
        found = beliefs.with_phrases(self._store, phrases, column)
        return {p: self._served.intersection(keys) for p, keys in zip(phrases, found, strict=True)}


def _rarity(term: str, holding: int, prompts: int) -> float:
    assumed = _ASSUMED_EVERYDAY_SHARE if term in terms.EVERYDAY else _ASSUMED_SHARE
    share = (holding + assumed * _ASSUMED_PROMPTS) / (prompts + _ASSUMED_PROMPTS)
    rarity = max(math.log(_COMMONPLACE_SHARE / share), _MIN_RARITY)
    return rarity * _UNSPACED if terms.is_unspaced(term) else rarity
