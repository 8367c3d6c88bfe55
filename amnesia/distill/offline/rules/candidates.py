"""The scored sentences of one session. Nothing here depends on any other session."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple

from amnesia.core import verbs
from amnesia.core.belief import Utterance
from amnesia.core.language import words
from amnesia.distill.offline.rules import markers
from amnesia.distill.offline.rules.sentences import (
    clause_spans,
    has_gap,
    is_question,
    tidy,
    without_opening,
)
from amnesia.distill.offline.rules.statements import MIN_WORDS_IF_SURE, SURE, Statement, statements
from amnesia.distill.offline.rules.topics import gist
from amnesia.distill.offline.rules.wording import WordingScorer, shipped
from amnesia.memory import authorship, compare

_TO_KEEP = -3.0
LEAST_TO_SHOW = -0.7
"""The least score at which a sentence without a marker can be a rule, and not just evidence."""
_MIN_WORDS = 3
_MAX_COLONS = 2
"""The most colons in a usable sentence. One with more is a chain of pasted errors."""


class Form(IntEnum):
    """What a piece of a prompt can be to a belief, from least to most."""

    EVIDENCE = 0
    """It makes no sense alone, and can only back the same thing in other words."""
    CLAUSE = 1
    SENTENCE = 2
    MARKED = 3
    """It has a marker, but too little else speaks for it."""
    POINTED_AT = 4
    """It was followed by "remember that"."""
    OUTRIGHT = 5


class Candidate(NamedTuple):
    said: Utterance
    sentence: str
    quote: str
    """The part of the sentence that would be the rule."""
    score: float
    form: Form


def candidates(session: Iterable[Utterance], wording: WordingScorer) -> list[Candidate]:
    """Score the sentences and clauses of one session's prompts, which come oldest first."""
    found: list[Candidate] = []
    previous: list[Candidate] = []
    for said in session:
        own: list[Candidate] = []
        for statement in statements(said.text):
            if statement.points_back:
                found += _pointed_at(own or previous)
            else:
                own += _in_sentence(said, statement, wording)
        found += (c for c in own if c.score >= _TO_KEEP or c.form >= Form.MARKED)
        previous = own
    return found


def outright(said: Utterance) -> Iterator[Candidate]:
    """Yield the rules that a prompt states outright. Only a marker makes it load the weights."""
    for statement in statements(said.text):
        if statement.marked and not statement.points_back:
            found = _in_sentence(said, statement, shipped().wording)
            yield from (candidate for candidate in found if candidate.form is Form.OUTRIGHT)


def _in_sentence(
    said: Utterance, statement: Statement, wording: WordingScorer
) -> Iterator[Candidate]:
    before, sentence, marked, _ = statement
    if authorship.is_quoted(sentence, said.text):
        return
    if marked and _is_usable(sentence):
        rule = marked.without_task(wording)
        may_be_terse = marked.least == SURE or markers.ALWAYS.match(rule)
        if _stands_alone(rule, MIN_WORDS_IF_SURE if may_be_terse else _MIN_WORDS):
            score = wording.score(rule)
            is_plain = score >= marked.least and _is_plainly_a_rule(marked.rule)
            is_own = not authorship.may_be_quoted(marked.rule, said.text)
            form = Form.OUTRIGHT if is_plain and is_own else Form.MARKED
            if markers.OTHERS.search(rule):  # other than what?
                both = f"{without_opening(before)} {rule}"
                is_answered = before and _stands_alone(both) and both in said.text
                rule, form = (both, form) if is_answered else (rule, Form.MARKED)
            yield Candidate(said, sentence, rule, score, form)
            return
    whole = without_opening(sentence)
    clauses = (without_opening(sentence[start:end]) for start, end in clause_spans(sentence))
    for quote in dict.fromkeys((whole, *clauses)):
        if len(words(quote)) > 1:
            score = wording.score(quote)
            form = Form.SENTENCE if quote == whole else Form.CLAUSE
            is_wanted = score >= LEAST_TO_SHOW and _is_usable(sentence)
            is_wanted &= quote == whole or not _leads_up_to_more(quote, sentence)
            if not (is_wanted and _stands_alone(quote) and _instructs(quote)):
                form = Form.EVIDENCE
            yield Candidate(said, sentence, quote, score, form)


def _is_plainly_a_rule(text: str) -> bool:
    """Tell a command from a report, a resolution or a line that runs a download."""
    if markers.RESOLVES.search(text):
        return False
    text = without_opening(text)
    if opening := markers.ALWAYS.match(text):
        rest = without_opening(text[opening.end() :])
        if not verbs.opens_with_command(rest) or markers.TELLS_OF_THE_PAST.search(rest):
            return False
    elif (opening := markers.FROM_NOW_ON.match(text)) and text.isascii():
        rest = without_opening(text[opening.end() :].lstrip(" ,:"))
        if markers.NO_COMMAND.match(rest) and not markers.OBLIGES.search(rest):
            return False
    return not markers.RUNS_A_DOWNLOAD.search(text) or not compare.stance(text).wanted


def _pointed_at(earlier: list[Candidate]) -> list[Candidate]:
    """Pick the likeliest sentence. It may state a fact, so it need not be an instruction."""
    whole = [
        c
        for c in earlier
        if c.form >= Form.MARKED
        or (
            c.quote == without_opening(c.sentence)
            and _is_usable(c.sentence)
            and _stands_alone(c.quote)
        )
    ]
    best = max(whole, key=lambda candidate: candidate.score, default=None)
    is_new = best and best.form < Form.OUTRIGHT and best.score >= _TO_KEEP
    return [best._replace(form=Form.POINTED_AT)] if best and is_new else []


def _is_usable(sentence: str) -> bool:
    is_printed = (
        sentence.startswith(('"', "“"))
        or sentence.endswith((":", "："))
        or sentence.count(": ") > _MAX_COLONS
    )
    return not (is_printed or is_question(sentence) or markers.FOR_NOW.search(sentence))


def _leads_up_to_more(clause: str, sentence: str) -> bool:
    """Tell whether a clause is only a condition, or the label of what follows a colon."""
    return bool(markers.CONDITION.match(clause)) or f"{clause}: " in sentence


def _instructs(text: str) -> bool:
    is_command = markers.OBLIGES.search(text) or not markers.NO_COMMAND.search(text)
    return bool(is_command) and not (
        markers.NAMES_A_TASK.search(text) or markers.IS_CODE.search(text)
    )


def _stands_alone(text: str, min_words: int = _MIN_WORDS) -> bool:
    """Tell whether a text makes sense to someone who was not there."""
    is_cut = text.count('"') % 2 or text.count("`") % 2 or text.count("(") != text.count(")")
    is_short = len(words(tidy(text))) < min_words or not gist(text)
    return not (is_cut or is_short or has_gap(text) or markers.POINTS_ELSEWHERE.search(text))
