"""Which headings belong to the rules beneath them.

"Hotfix branches" limits a rule and "Never" reverses it, while "Code style" only files it. In doubt
a heading is kept: a needless one costs a few words, and a lost one makes a rule for everything.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from amnesia.core import language

_FORBIDDING = re.compile(
    r"\W*(?:(?:things|what) (?:not to|to avoid|to never)|never|do not|don.ts?|avoid|forbidden"
    r"|prohibited|anti-?patterns|deprecated)\b",
    re.IGNORECASE,
)
_LIMITING = re.compile(r"\b(?:only|when|while|if|before|after|during|unless)\b", re.IGNORECASE)
_BOTH_SIDES = re.compile(r"\bdo.?s? *(?:and|&|/) *don.?ts?\b", re.IGNORECASE)
_ORNAMENT = re.compile(r"^(?:[^\w`.]|\d+(?:\.\d+)*[.)]\s|\d+(?:\.\d+)+\s)+|[\s:.]+$")
_WORD = re.compile(r"[^\W\d_]+")
_GENERAL_WORDS = """
    a about additional agent agents ai always an and approach architecture assistant basic behavior
    behaviour best build claude code codebase codex coding command comment commit common
    communication constraint context convention copilot core critical cursor dependencies design
    detail dev development directory do documentation environment error essential etiquette example
    file for format formatting gemini general getting git global guidance guide guideline habit
    handling hard how i important info information instruction key layout lint linting main
    mandatory md memory misc must my name naming negotiable non note of organization other our
    output overview pattern performance personal philosophy policy practice preference principle
    process project quality quick reference reminder repo repository requirement rule s security
    setup stack standard start started structure style summary team tech test testing the this tip
    to tool tooling usage use useful user we work workflow working
    规则 规范 约定 通用 代码风格 注意事项 ルール 規約 regeln règles reglas regras правила
"""
_GENERAL = frozenset(_GENERAL_WORDS.split())


class Heading(NamedTuple):
    level: int
    text: str
    is_title: bool = False
    """Whether it names the whole file, as a project's name does."""


def lead_in(above: Sequence[Heading], text: str) -> list[str]:
    """Word the headings that a text needs, the outermost first."""
    said = set(language.words(text))
    found = []
    for heading in above:
        name = _ORNAMENT.sub("", heading.text)
        if forbids(name):
            is_needed = not forbids(text)
        elif heading.is_title:
            is_needed = bool(_LIMITING.search(name))
        else:
            is_needed = not (is_general(name) or said.issuperset(language.words(name)))
        found += [f"{name}:"] if is_needed else []
    return found


def forbids(text: str) -> bool:
    return bool(_FORBIDDING.match(text))


def is_general(label: str) -> bool:
    """Tell whether a label has only words that could stand above any project's rules."""
    words = _WORD.findall(_BOTH_SIDES.sub("", label).lower())
    return all(word in _GENERAL or word.removesuffix("s") in _GENERAL for word in words)
