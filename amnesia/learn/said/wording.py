"""Whether a sentence states a rule, judged by its grammar and not by a cue word alone."""

from enum import IntEnum
from typing import NamedTuple

from amnesia.belief import Type
from amnesia.language import normal, stems, words
from amnesia.learn.said import cues
from amnesia.learn.said.gist import Gist, gist, is_about_talk
from amnesia.learn.said.sentences import clause_spans, has_gap, without_lead_in, without_request
from amnesia.learn.said.vocabulary import CRAFT, PRODUCT_VERBS, REQUEST_VERBS, WORKING_VERBS

_FEWEST_WORDS = 3


class Sureness(IntEnum):
    NONE = 0
    LIKELY = 1
    CERTAIN = 2


class Rule(NamedTuple):
    quote: str
    gist: Gist
    type: Type
    sureness: Sureness
    everywhere: bool


def rule_in(sentence: str) -> Rule | None:
    """The rule runs from the first clause that opens like one to the end of the sentence."""
    if sentence.endswith(":") or _is_question(sentence):
        return None
    for start, _ in clause_spans(sentence):
        before = normal(sentence[:start])
        if before.count('"') % 2 or before.count("`") % 2 or cues.PASSING.search(before):
            return None
        tail = cues.NEXT_REQUEST.split(sentence[start:])[0]
        quote = without_request(without_lead_in(tail))
        text = normal(quote)
        sureness = _sureness(text, noted=bool(cues.NOTED.search(normal(sentence))))
        if sureness and _stands_alone(text):
            return _rule(quote, sureness)
        if _governs_the_rest(text):
            return None
    return None


def _is_question(sentence: str) -> bool:
    """A polite request is none, if it is meant to last: "can you be brief from now on?"."""
    if not sentence.rstrip("!").endswith(("?", "？")):
        return False
    text = normal(without_lead_in(sentence))
    return without_request(text) == text or not cues.FROM_NOW_ON.search(text)


def _governs_the_rest(text: str) -> bool:
    """A condition or a report, without which the clauses after it would say something else."""
    first, *rest = words(text)[:4] or [""]
    return first in {"if", "when", "unless", "why", "suppose"} or bool({"says", "said"} & {*rest})


def _sureness(text: str, *, noted: bool) -> Sureness:
    if cues.FROM_NOW_ON_ABROAD.search(text):
        return Sureness.LIKELY  # the checks for lookalikes know only English
    if cues.LIKING.match(text) or cues.POLICY.match(text):
        return _certain_if(noted or _is_about_work(text) or " over " in text)
    if cues.DECIDED.match(text):
        return _certain_if(bool({"always", "never"} & {*words(text)}))
    if sureness := _sureness_of_command(text, noted=noted):
        return sureness
    hinted = cues.PRINCIPLE.search(text) or (cues.WISH.match(text) and _is_about_work(text))
    return Sureness.LIKELY if hinted else Sureness.NONE


def _sureness_of_command(text: str, *, noted: bool) -> Sureness:
    bare = cues.FROM_NOW_ON.sub(" ", text).strip()
    lasting = noted or bare != text
    if cues.EVERY_TIME.match(bare) or cues.THIS_PROJECT.match(bare):
        bare = _main_clause(bare)
    command = cues.COMMAND.fullmatch(without_request(without_lead_in(bare)))
    if not command or command["verb"] not in REQUEST_VERBS:
        return Sureness.LIKELY if lasting and bare.startswith(("no ", "all ")) else Sureness.NONE
    subject, verb, rest = command.group("subject", "verb", "rest")
    # "You always add comments" complains, and "I always run it twice" recounts.
    recounts = subject == "i" or (subject == "you" and "you should" not in bare)
    if cues.PRONOUN.match(rest) or (recounts and verb != "use"):
        return Sureness.NONE
    working = verb in WORKING_VERBS
    about_work = _is_about_work(text) or (verb in {"use", "ask", "prefer"} and len(rest) < 40)  # noqa: PLR2004
    if lasting:
        # "In the future we need to add dark mode" is a plan.
        planned = subject == "we" and "future" in text and not command["always"]
        return Sureness.NONE if planned else _certain_if(working or about_work)
    if command["always"] or cues.EVERY_TIME.search(text) or cues.THIS_PROJECT.search(text):
        is_habit = command["always"] or cues.EVERY_TIME.search(text) or subject or command["ban"]
        if not (is_habit or verb == "use") or (verb in PRODUCT_VERBS and not about_work):
            return Sureness.NONE
        return _certain_if(verb not in PRODUCT_VERBS and about_work and not recounts)
    if command["ban"] and cues.NEVER_AGAIN.match(f"{verb} {rest}") and not subject:
        return Sureness.CERTAIN
    custom = bare.startswith(("we use ", "we don't use ", "we only use "))
    return (
        _certain_if("here" in words(rest))
        if custom and cues.CONTRAST.search(rest)
        else Sureness.NONE
    )


def _main_clause(text: str) -> str:
    """What follows the occasion or the place: "in this repo, use tabs"."""
    if place := cues.THIS_PROJECT.match(text):
        return text[place.end() :].lstrip(" ,:")
    return text.partition(", ")[2]


def _is_about_work(text: str) -> bool:
    return bool(
        stems(text) & CRAFT or cues.THIS_PROJECT.search(text) or cues.EVERYWHERE.search(text)
    )


def _stands_alone(text: str) -> bool:
    """Whether it holds beyond the moment, and makes sense to someone who was not there."""
    return not (has_gap(text) or cues.PASSING.search(text) or cues.POINTING.search(text))


def _certain_if(condition: bool) -> Sureness:  # noqa: FBT001
    return Sureness.CERTAIN if condition else Sureness.LIKELY


def _rule(quote: str, sureness: Sureness) -> Rule | None:
    text = normal(quote)
    bare = cues.THIS_PROJECT.sub("", cues.FROM_NOW_ON.sub(" ", text))
    meaning = gist(words(bare))
    if not meaning or len(words(text)) < _FEWEST_WORDS:
        return None
    talk = is_about_talk(meaning) and not cues.THIS_PROJECT.search(text)
    if cues.DECIDED.match(text):
        kind = Type.DECISION
    elif talk or text.startswith(("i ", "i'd ")) or cues.NEVER_AGAIN.search(text):
        kind = Type.PREFERENCE
    else:
        kind = Type.CONVENTION
    return Rule(quote, meaning, kind, sureness, talk or bool(cues.EVERYWHERE.search(text)))
