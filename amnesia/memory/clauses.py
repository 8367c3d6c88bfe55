"""Reading a rule as clauses: what it asks for or forbids, and where or when that holds."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from amnesia.core import language, verbs
from amnesia.core.lazy import pattern
from amnesia.memory.concepts import in_usual_words

USE, BE = "use", "be"
"""The verb of a clause that only chooses something, and of one that says what something is."""
WITHOUT = "without"

# Words that say that a rule lasts, or who is to follow it, and nothing of what it is.
_FILLER = pattern(
    r"\b(?:from (?:now|here|today) on(?: out|wards?)?|(?:going|moving) forward|in (?:the )?future"
    r"|(?:in|for|on) (?:this|our|the) (?:repo|repository|project|codebase)|remember(?: that| to)?"
    r"|(?:make|be) sure(?: to| you| that)?|i(?: want| need| told|'d like) you to|feel free to"
    r"|go ahead and|it(?:'s| is) (?:ok|okay|fine) to|(?:is|are) (?:ok|okay|fine|allowed)"
    r"|(?:need|have) to|any ?more|after all|by default|at all|these days|always|ever|again|now"
    r"|actually|only|please|just|really|also|directly|straight|automatically|here|yourself|ok|okay|yes|btw"
    r"|sempre|siempre|toujours|immer|всегда|bitte|por favor|de agora em diante|daqui pra frente"
    r"|a partir de (?:agora|ahora|hoje)|de ahora en adelante|ab (?:jetzt|sofort)|mehr|mais|más)\b"
    r"|以[后後]|今[后後]は?|从现在[开起]始?|これからは|永[远遠]|一律|总是|始终|必须|必ず|常に|絶対に?"
    r"|记住|[请請都再吧了]"
)
_REASON = pattern(r"(?:,? \b(?:because|since|so that|otherwise|which)\b|, (?:so|as) |\s\().*")
_FRAME = pattern(
    r"^(?:(?:the )?(?:user|person|developer|team)|you|we|i|they|let's)(?:'ll|'re|'ve|'d)?\b"
)
_CLAUSE_END = pattern(
    r"(\bor\b|\bnor\b|,(?: and| but| so)?(?= |$)|[，、；：]|[;:](?= |$)| [-–—]+ |\bbut\b"
    r"|\band(?= (?:never|not|don'?t|do not|use)\b))"
)
_NEGATION = pattern(
    r"\b(?:not|never|no longer|no|cannot|dont|\w+n't|avoid|forget to|(?:stop|quit)(?= \w+ing\b)"
    r"|(?:is|are) (?:forbidden|banned)|hate|dislike|done with"
    r"|nunca|não|jamais|nicht|nie|niemals|keine?n?|никогда не|не|non|niet|nooit|geen|inte|aldrig)\b"
    r"|不[要用许准能]|禁止|(?<![分区特级类识个告])别|ないで|ないこと|지 ?마"
)
_CONTRAST = pattern(
    r"\b(?:instead of|rather than|in place of|em vez de|en (?:vez|lugar) de|(?:an)?statt)\b|而不是"
    r"|(?<!\bdo )(?<!\bis )(?<!\bto )(?<!\bare )(?<!ould )(?<!must )(?<!does )(?<!will )"
    r"(?<=\w )not\b"
)
_PREFERS = pattern(
    r"\b((?:prefer|favou?r|choose|like)s? .+?|use \S+(?= over)) (?:over|to(?! \w+ \w))\b"
)
_LEAVES_OUT = pattern(r"\b(?:leave|keep) (.+?) out of\b|^(.+?) (?:must |should )?stays? out of\b")
_LEAVES_ALONE = pattern(r"\bleave (.+?) (?:alone|untouched)\b")
_REPLACES = pattern(r"\breplaced (.+?) (?:with|by) (\S+)")
_SWITCHES = pattern(
    r"\b(?:switch|mov|migrat|chang)\w* (?:(.+? )??from (?P<old>.+?) to (?P<new>.+)"
    r"|(?:back |over )?to (?P<only>.+))|\bback (?:on|to) (?P<again>.+)"
)
_NAMED = pattern(r"\b(?:use|uses|using|prefer) \S*(?:[^s\s]|js)$")
_PRONOUNS = (" it", " them")
_MODALS = frozenset({"can", "could", "do", "does", "may", "must", "shall", "should", "will"})
_LINKS = {
    **dict.fromkeys(("in", "on", "at", "to", "into", "onto", "under", "inside", "as"), "in"),
    **dict.fromkeys(("with", "using", "via", "through", "by"), "with"),
    **dict.fromkeys(("when", "whenever", "while", "if", "during"), "when"),
    **dict.fromkeys(("without", "unless", "except", "until", "outside"), WITHOUT),
    **{word: word for word in ("for", "from", "before", "after")},
}
_USING = "use uses using prefer prefers like likes want wants add adding write writing include run"
_CHOOSING_VERBS = frozenset((*_USING.split(), "running", "including", "create", "choose", "stick"))
_STATING = "is are lives live runs listens goes go gets stays sits points uses needs lasts expires"
_STATING_VERBS = frozenset(_STATING.split())
_PASSIVES = "located stored hosted kept deployed set written managed handled done called named out"
_PLACING = frozenset(_PASSIVES.split())
_EMPTY = frozenset({"each", "every", "new", "first", "instead", "own", "back", "more", "way"})
_TOKEN = pattern(rf"[{language.UNSPACED}]|\d+(?:[.:]\d+)*|[^\W_{language.UNSPACED}]+(?:'[a-z]+)?")
_UNSPACED_GRAMMAR = pattern("[\u3041-\u309f]|(?<![不需重主必])要|[改使]?用|的")


class Phrase(NamedTuple):
    """The stems after a preposition or conjunction."""

    link: str
    stems: tuple[str, ...]


class Clause(NamedTuple):
    """One thing that is asked for or said to be so.

    "In CI, never install packages with npm" is denied, with the verb `install`, the object
    `packages`, and the phrases `with npm` and `in CI`.
    """

    is_denied: bool
    subject: tuple[str, ...]
    """What a fact is about. A command has none."""
    verb: str
    object: tuple[str, ...]
    phrases: tuple[Phrase, ...]
    rejected: tuple[str, ...] = ()
    """What it is chosen over, as npm is in "use pnpm instead of npm"."""
    names_a_tool: bool = False
    """Whether it says to use one thing by name, and not a kind of thing such as "mocks"."""

    @property
    def stems(self) -> frozenset[str]:
        """Return all its stems but the rejected ones."""
        verb = () if self.verb in {USE, BE, ""} else (self.verb,)
        rest = chain.from_iterable(phrase.stems for phrase in self.phrases)
        return frozenset((*self.subject, *verb, *self.object, *rest))


@lru_cache(maxsize=1 << 14)
def clauses(text: str) -> tuple[Clause, ...]:
    """Read a text's clauses. Reasons are left out, since they ask for nothing."""
    found = (_in_sentence(_plain(sentence)) for sentence in language.sentences(text))
    return tuple(clause for clause in chain.from_iterable(found) if clause.stems)


def _plain(sentence: str) -> str:
    """Drop what only frames a sentence, and put each way to choose as "instead of"."""
    text = _REASON.sub("", language.normal(sentence).replace("`", ""))
    text = " ".join(in_usual_words(_FILLER.sub(" ", text)).split())
    text = _LEAVES_ALONE.sub(r"never change \1", _LEAVES_OUT.sub(r"never \1\2 in", text))
    text = _REPLACES.sub(r"use \2 instead of \1", _PREFERS.sub(r"\1 instead of", text))
    return _SWITCHES.sub(_as_choice, text).replace(", not ", " instead of ")


def _as_choice(switch: re.Match[str]) -> str:
    before = switch.string[: switch.start()].strip()
    verb = "is on" if _FRAME.sub("", before).strip() and not before.endswith(",") else "use"
    if chosen := switch["only"] or switch["again"]:
        return f"{verb} {chosen}"
    return f"{verb} {switch['new']} instead of {switch['old']} for {switch[1] or ''}"


def _in_sentence(sentence: str) -> Iterator[Clause]:
    """Yield a sentence's clauses, each with the conditions that stand apart from it."""
    parts = ["", *_CLAUSE_END.split(sentence)]
    conditions: tuple[Phrase, ...] = ()
    found: list[Clause] = []
    for joint, part in zip(parts[::2], parts[1::2], strict=True):
        clause = _clause(part.strip())
        if not (clause.verb or clause.object or clause.rejected):
            conditions += clause.phrases
        elif found and (rejected := _more_rejected(found[-1], joint, clause)):
            found[-1] = found[-1]._replace(rejected=found[-1].rejected + rejected)
        elif found and (joint in {"or", "nor"} or not (clause.verb or clause.is_denied)):
            # One more item of a list shares the verb, and lends its conditions to those before.
            last = found[-1]
            found[-1] = last._replace(phrases=last.phrases or clause.phrases)
            verb = clause.verb or last.verb
            found.append(clause._replace(is_denied=last.is_denied, subject=last.subject, verb=verb))
        elif found and not clause.verb:  # ", never npm" holds where the choice before it does
            found.append(clause._replace(phrases=clause.phrases or _scope(found[-1])))
        elif joint == "" and not (clause.verb or clause.is_denied) and parts[2:3] == [":"]:
            conditions += (Phrase("for", clause.object),)  # a label, as in "Backend: use uv"
        elif found and not clause.object and part.rstrip(" .!").endswith(_PRONOUNS):
            found.append(clause._replace(object=found[-1].object))
        else:
            found.append(clause)
    if conditions and not found:  # "we are on Node 22"
        (link, things), conditions = conditions[0], conditions[1:]
        found = [Clause(link == WITHOUT, (), USE, things, ())]
    for clause in found:
        yield clause._replace(verb=clause.verb or USE, phrases=clause.phrases + conditions)


def _more_rejected(last: Clause, joint: str, part: Clause) -> tuple[str, ...]:
    """Return what a part only adds to the rejected: ", instead of npm", and then "or yarn"."""
    if last.rejected and joint == "or" and not part.verb:
        return part.object
    return () if part.stems else part.rejected


def _scope(clause: Clause) -> tuple[Phrase, ...]:
    return tuple(phrase for phrase in clause.phrases if phrase.link != "with")


def _clause(text: str) -> Clause:
    chosen, *others = _CONTRAST.split(text, maxsplit=1)
    (_, head), *rest = _cut_at_links(chosen)
    is_denied = len(_NEGATION.findall(head)) % 2 == 1
    subject, verb, things = _head(_tokens(_NEGATION.sub(" ", _FRAME.sub("", head))))
    phrases = [_phrase(link, words) for link, words in rest]
    rejected: tuple[str, ...] = ()
    if others:
        cut = [(link, words) for link, words in _cut_at_links(others[0]) if _stems(_tokens(words))]
        rejected = _stems(_tokens(cut[0][1])) if cut else ()
        phrases += (_phrase(link, words) for link, words in cut[1:])
    kept = tuple(phrase for phrase in phrases if phrase.stems)
    is_bare = verb == USE and not (things or head.endswith(_PRONOUNS))
    if is_bare and kept and kept[0].link in {"in", "with"}:  # "stick to npm"
        things, kept = kept[0].stems, kept[1:]
    return Clause(is_denied, subject, verb, things, kept, rejected, bool(_NAMED.search(head)))


def _cut_at_links(text: str) -> list[tuple[str, str]]:
    """Cut a clause before each preposition or conjunction. The first part has no link."""
    parts: list[tuple[str, list[str]]] = [("", [])]
    for word in text.split():
        so_far = parts[-1][1][-1:]
        is_of_the_verb = (word, *so_far) in {
            ("to", "forget"),
            ("using", "stop"),
            ("using", "avoid"),
        }
        if word in _LINKS and not is_of_the_verb and (word != "using" or len(parts[0][1]) > 1):
            parts.append((_LINKS[word], []))
        else:
            parts[-1][1].append(word)
    return [(link, " ".join(words)) for link, words in parts]


def _phrase(link: str, words: str) -> Phrase:
    stems = _stems([w for w in _tokens(_NEGATION.sub(" ", words)) if w not in _CHOOSING_VERBS])
    return Phrase(WITHOUT if _NEGATION.search(words) else link, stems)


def _head(words: list[str]) -> tuple[tuple[str, ...], str, tuple[str, ...]]:
    """Split the words before any preposition into subject, verb and object."""
    words = [word for word in words if word not in _MODALS]
    while len(words) > 1 and words[0] in _CHOOSING_VERBS and words[1] in {"using", "to"}:
        words = words[1:]
    for place, word in enumerate(words[1:], 1):
        is_command = verbs.is_verb(words[0]) and word not in {"is", "are", "be"}
        if word in {*_STATING_VERBS, "be"} and not is_command:
            rest = [its for its in words[place + 1 :] if its not in _PLACING]
            return _stems(words[:place]), BE, _stems(rest)
    if words and words[0] in _CHOOSING_VERBS:
        return (), USE, _stems(words[1:])
    if words and (verbs.is_verb(words[0]) or words[0].endswith("ing")):
        return (), language.stem(words[0]), _stems(words[1:])
    return (), "", _stems(words)


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(_UNSPACED_GRAMMAR.sub("", text))


def _stems(words: list[str]) -> tuple[str, ...]:
    kept = (word for word in words if word not in language.STOP_WORDS and word not in _EMPTY)
    return tuple(dict.fromkeys(map(language.stem, kept)))
