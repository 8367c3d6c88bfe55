"""The two logistic regressions: one on a sentence's wording, and one on a group's signals."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from amnesia.distill.offline.rules import ranking
from amnesia.distill.offline.rules.claims import scored
from amnesia.distill.offline.rules.grouping import groups
from amnesia.distill.offline.rules.sentences import clause_spans, sentences, without_opening
from amnesia.distill.offline.rules.topics import subjects
from amnesia.distill.offline.rules.wording import (
    BIAS,
    Model,
    WordingScorer,
    edge_names,
    scale,
    tokens,
    word_features,
)
from benchmarks.rules.labelled import Person, moment

MIN_PEOPLE = 3
"""An n-gram that fewer people typed could give one of them away, and teaches little."""
_LOOSENESS = 0.3
_RANKING_LOOSENESS = 0.5
_PLAIN_WEIGHT = 0.5
_RULE_WEIGHT = 3.0
_EXAMPLE_WEIGHT = 16.0
_SMALLEST_WEIGHT = 0.08


class Example(NamedTuple):
    text: str
    is_rule: bool
    weight: float


def written_examples() -> list[Example]:
    lines = Path(__file__).with_name("examples.txt").read_text(encoding="utf-8").splitlines()
    return [
        Example(line[2:], line[0] == "+", _EXAMPLE_WEIGHT)
        for line in lines
        if line.startswith(("+ ", "- "))
    ]


def fit(people: Sequence[Person]) -> Model:
    """Fit both. The second learns from scores of people whom the first had not seen."""
    rows, answers, weights = [], [], []
    for person in people:
        unseen = fit_wording([other for other in people if other is not person])
        for group in filter(ranking.can_be_shown, groups(scored(person.said, unseen))):
            if (rule := person.rule_behind(m.said for m in group.members)) is not None:
                rows.append(ranking.signals(group))
                answers.append(bool(rule))
                # What is said often has many wordings, and each leads a group.
                weights.append(1 / math.sqrt(len(group.members)))
    if len(set(answers)) < 2:
        raise ValueError("Too little to fit on: it takes prompts that state rules, and others.")
    return Model(fit_wording(people), _regression(rows, answers, weights, _RANKING_LOOSENESS))


def features(text: str) -> Iterator[tuple[str, float]]:
    """Yield a text's n-grams with their values. `WordingScorer.score` is their weighted sum."""
    said = tokens(text)
    share = scale(said)
    yield from ((name, 1.0) for name in edge_names(said))
    yield from ((f"{one} {other}", share) for one, other in pairwise(said))
    yield from ((name, value * share) for word in said for name, value in word_features(word))


def fit_wording(people: Sequence[Person]) -> WordingScorer:
    examples = written_examples()
    allowed = {name for example in examples for name, _ in features(example.text)}
    typists: Counter[str] = Counter()
    for person in people:
        own = list(_examples_of(person))
        typists.update({name for example in own for name, _ in features(example.text)})
        examples += own
    allowed |= {name for name, count in typists.items() if count >= MIN_PEOPLE}
    rows: list[dict[str, float]] = []
    for example in examples:
        row: dict[str, float] = defaultdict(float)
        rows.append(row)
        for name, value in features(example.text):
            if name in allowed:
                row[name] += value
    answers, weights = [e.is_rule for e in examples], [e.weight for e in examples]
    fitted = _regression(rows, answers, weights, _LOOSENESS)
    return WordingScorer(
        {k: w for k, w in fitted.items() if abs(w) >= _SMALLEST_WEIGHT or k == BIAS}
    )


def _examples_of(person: Person) -> Iterator[Example]:
    """Turn labels of prompts into labels of sentences."""
    labelled = person.unscored.union(*person.rules.values())
    plain: Counter[str] = Counter()
    for said in person.said:
        if moment(said) not in labelled:
            plain.update(dict.fromkeys(_pieces(said.text), 1))
    for text, times in plain.items():
        yield Example(text, is_rule=False, weight=_PLAIN_WEIGHT * math.sqrt(times))
    for rule, moments in person.rules.items():
        prompts = [said.text for said in person.said if moment(said) in moments]
        shared = Counter(part for prompt in prompts for part in subjects(prompt))
        for prompt in prompts:
            # The piece that states the rule is most like the label, and like its other tellings.
            telling = {part: (count - 1) / len(prompts) for part, count in shared.items()}
            telling |= {part: telling.get(part, 0) + 1 for part in subjects(rule)}
            likeness = {
                piece: sum(telling.get(part, 0) for part in sorted(parts)) / math.sqrt(len(parts))
                for piece in _pieces(prompt)
                if (parts := subjects(piece))
            }
            best = max(likeness, key=likeness.__getitem__, default="")
            if best and (likeness[best] or len(list(sentences(prompt))) == 1):
                yield Example(best, is_rule=True, weight=_RULE_WEIGHT / math.sqrt(len(prompts)))


def _pieces(prompt: str) -> Iterator[str]:
    for sentence in sentences(prompt):
        yield without_opening(sentence)
        yield from (without_opening(sentence[start:end]) for start, end in clause_spans(sentence))


def _regression(
    rows: Sequence[dict[str, float]], answers: list[bool], weights: list[float], looseness: float
) -> dict[str, float]:
    table = DictVectorizer()
    fitted = LogisticRegression(C=looseness, max_iter=2000).fit(
        table.fit_transform(rows), answers, weights
    )
    named = zip([BIAS, *table.feature_names_], [*fitted.intercept_, *fitted.coef_[0]], strict=True)
    return {name: round(float(weight), 2) for name, weight in named}
