"""How much a sentence's wording sounds like a lasting rule, by fitted weights."""

import math
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import orjson

from amnesia.core.language import words
from amnesia.distill.offline.rules.sentences import is_question

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
BIAS = "(bias)"

_LETTER_RUNS = (3, 4, 5)
_LETTERS_SHARE = 0.35
"""The weight of a run of letters. It is low, so that a word's dozen runs do not outweigh it."""


class WordingScorer:
    def __init__(self, weights: Mapping[str, float]) -> None:
        self.weights = weights
        self._word = lru_cache(maxsize=1 << 16)(self._weigh)

    def score(self, text: str) -> float:
        """Return the log-odds that a text states a rule. Each word is weighed only once."""
        said, weight = tokens(text), self.weights.get
        pairs = sum(weight(f"{one} {other}", 0) for one, other in pairwise(said))
        edges = sum(weight(name, 0) for name in (BIAS, *edge_names(said)))
        return edges + (pairs + sum(map(self._word, said))) * scale(said)

    def _weigh(self, word: str) -> float:
        return sum(self.weights.get(name, 0) * value for name, value in word_features(word))


class Model(NamedTuple):
    wording: WordingScorer
    ranking: Mapping[str, float]
    """The weight of each of the signals in `ranking.py`."""


@cache
def shipped() -> Model:
    fitted = orjson.loads(WEIGHTS_FILE.read_bytes())
    return Model(WordingScorer(fitted["wording"]), fitted["ranking"])


def tokens(text: str) -> list[str]:
    return [*words(text), *(["?"] if is_question(text) else [])] or [""]


def scale(said: list[str]) -> float:
    return 1 / math.sqrt(len(said))


def edge_names(said: list[str]) -> tuple[str, str]:
    """Name the first and last words: a command's verb stands at one end in most languages."""
    return f"^{said[0]}", f"{said[-1]}$"


def word_features(word: str) -> Iterator[tuple[str, float]]:
    yield word, 1.0
    padded = f"<{word}>"
    # In an unspaced script a "word" is two characters, and each has a meaning of its own.
    for length in (1,) if word >= "\u0e00" else _LETTER_RUNS:
        source = word if length == 1 else padded
        for start in range(len(source) - length + 1):
            yield f"~{source[start : start + length]}", _LETTERS_SHARE
