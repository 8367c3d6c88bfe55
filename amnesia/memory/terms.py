"""Splitting a prompt or question into the terms that a belief can share with it."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from amnesia.core import language
from amnesia.core.lazy import pattern

_PASSAGES_AT_EACH_END = 4
"""A longer text loses its middle, since the request comes first or last."""
_PASSAGE_WORDS = 30
_MIN_DIGITS = 3
WEAK_WORDS = language.stems("use using like prefer want need know remember tell work get make way")
"""The words of a question that say nothing of its subject."""
_NAME = pattern(r"(?a)(?<![^\W_])[^\W_]{1,40}(?:[-._][^\W_]{1,40}){1,5}")
_UNSPACED = pattern(f"[{language.UNSPACED}]")
_PARTICLE = pattern("[的了吗嗎呢吧啊么麼我你们們这這那是把请請のはをがにでてとかすま]")

# What any developer's prompts are full of. It stands in for a history until there is one.
_EVERYDAY = """
    add added adding after again against agent already always another app approach back bad because
    before best better between both branch bug build call case change changed changes changing check
    checks clean code command commit correct create created current currently data default delete
    different doesn't don't done down during each else end error errors even every everything
    example existing fail failed failing fails feature few file files find first fix fixed fixes
    folder following found full function give go going good help isn't issue issues keep last later
    leave lets line lines list long look looks made main many may maybe mean merge more most move
    much must name never new next no not nothing off old once only open option other out output over
    own page part pass plan please pr problem project push put rather read real really remove repo
    result return review right run running runs same say says see seems set show shows since start
    state step still stop sure take task test tests thing things think through time try two under
    until update updated user users value version very via well without write wrong yet instead
    一下 一个 可以 需要 现在 使用 问题 代码 文件 修改 添加 检查 测试 运行 如果 然后
    没有 不要 因为 所以
"""
EVERYDAY = frozenset(_EVERYDAY.split())


class Passage(NamedTuple):
    """A few neighbouring sentences. Words that stand further apart are not about one thing."""

    terms: frozenset[str]
    """Its words, and whole names such as `redis-py` and `3.14`."""
    pairs: frozenset[tuple[str, str]]
    """The terms that stand side by side."""
    stems: frozenset[str]
    """The stems of all its words, the weak ones too."""
    starts: tuple[str, ...]
    """How any form of those words starts, which is quicker to test than a stem."""


def passages(text: str) -> list[Passage]:
    """Split a text into passages. Each word is given in the form in which it first stands."""
    text = language.normal(language.MARKER.sub(" ", text).replace("\n", " . "))
    names = [(name, language.words(name)) for name in dict.fromkeys(_NAME.findall(text))]
    forms: dict[str, str] = {}
    found = []
    for words in _without_middle(list(_grouped(text))):
        stems = {word: language.stem(word) for word in words if word not in language.STOP_WORDS}
        kept = {w: forms.setdefault(stem, w) for w, stem in stems.items() if _is_telling(w, stem)}
        joined = f" {' '.join(words)} "
        whole = {name for name, parts in names if f" {' '.join(parts)} " in joined}
        pairs = {
            (kept[one], kept[other])
            for one, other in pairwise(words)
            if one in kept and other in kept and not is_unspaced(one + other)
        }
        terms = frozenset({*kept.values(), *whole})
        starts = {stem[: max(len(stem) - 1, 2)] for stem in stems.values()}
        starts |= {f"{word}-" for word in words if word not in stems}
        found.append(Passage(terms, frozenset(pairs), frozenset(stems.values()), tuple(starts)))
    return [passage for passage in found if passage.terms]


def is_unspaced(term: str) -> bool:
    """Tell whether a term is in a script without spaces, where it may be only part of a word."""
    return not term.isascii() and bool(_UNSPACED.search(term))


def _is_telling(word: str, stem: str) -> bool:
    if is_unspaced(word):
        return not _PARTICLE.search(word)
    return stem not in WEAK_WORDS and len(word) >= (_MIN_DIGITS if word.isdigit() else 2)


def _grouped(text: str) -> Iterator[list[str]]:
    """Yield the words of as many sentences as fit in a passage."""
    group: list[str] = []
    for words in map(language.words, language.sentences(text)):
        for start in range(0, len(words), _PASSAGE_WORDS):
            part = words[start : start + _PASSAGE_WORDS]
            if len(group) + len(part) > _PASSAGE_WORDS:
                yield group
                group = []
            group += part
    yield group


def _without_middle(groups: list[list[str]]) -> list[list[str]]:
    most = _PASSAGES_AT_EACH_END
    return groups if len(groups) <= 2 * most else groups[:most] + groups[-most:]
