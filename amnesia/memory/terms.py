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
    able above across actually add added adding after again against agent ahead almost along already
    always another anymore anyway app approach around ask asked available away back bad based
    basically because before begin below best better between big bit both branch bring bug build
    call came cannot case cause certain change changed changes changing check checks clean clear
    close code come comes command commit complete consider continue copy correct couple create
    created current currently data day days decide default delete details different directly doesn't
    don't done down due during each earlier easy either else end enough entire error errors
    especially even ever every everything exactly example existing expected explain fail failed
    failing fails far feature few file files find fine finish first fix fixed fixes folder follow
    following form forward found full function further general gets getting give go going good got
    great group guess half hand happen happens hard help high however idea important include
    including inside instead isn't issue issues itself keep kind large last later least leave left
    less lets level likely line lines list little long longer look looking looks lot low made main
    makes making many matter may maybe mean means mention merge might missing more most move much
    must name near needed needs never new next nice no not note nothing number off often old once
    only open option order other others out output outside over own page part pass people perhaps
    pick place plan please point possible pr pretty previous probably problem project proper push
    put question quick quite rather read ready real really reason recent related remove repo rest
    result return review right run running runs said same say says second see seem seems seen set
    several short show shows side similar simple simply since single small soon sort specific start
    started state stay step still stop stuff such suggest supposed sure system take taking task team
    test tests thanks thing things think third though three through time times today together top
    try trying turn two under understand unless until update updated user users value version very
    via well whatever whether whole within without won't working works worth write wrong yet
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


def only_agrees(text: str) -> bool:
    """Tell whether a text is a mere go-ahead, as "try 2" is and "try 3.14" is not."""
    return not language.asking_words(text) and not _NAME.search(text)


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
