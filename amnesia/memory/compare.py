"""Whether two rules say the same, oppose each other, or one says all that the other does.

These go by words and grammar, with no model. `opposed` takes a belief out of service, so in doubt
it answers no.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from amnesia.core import language
from amnesia.memory.clauses import BE, USE, WITHOUT, Clause, Phrase, clauses
from amnesia.memory.concepts import choice_between, choices_with, is_known

_SAME = 0.6
_MAX_UNSHARED = 4
"""The most words that the shorter of two opposed clauses may add, as for a value or a purpose."""
_TIMES = frozenset({"before", "after", "when"})
_PLACING_VERBS = "put keep store save place deploy publish host"
_MEASURES = """
    max maximum min minimum limit threshold length size most least above below under keep stay
    version time timeout retry attempt percent ms px
    character char second minute hour day week month kb mb gb
"""
_LIGHT = """
    give start end put set make get go come belong live store format define follow build base
    everything thing stuff code style statement work call app project should
"""
"""Words that two wordings of one rule need not share."""
_GIVEN_UP = "rejected dropped abandoned removed reverted replaced ruled failed"
_ONE_VALUED = """
    branch version port name url host owner manager region limit database runner prefix domain
    folder directory server cluster bucket channel command framework language editor shell target
"""


class Stance(NamedTuple):
    """A text's stems, and which of them it asks for or forbids. A condition does neither."""

    stems: frozenset[str]
    wanted: frozenset[str]
    unwanted: frozenset[str]


def same(one: str, other: str) -> bool:
    """Tell whether two texts share most of their words, and take the same side."""
    ours, theirs = stance(one).stems, stance(other).stems
    has_other_number = any(map(_is_number, ours - theirs)) and any(map(_is_number, theirs - ours))
    return likeness(one, other) >= _SAME and not (has_other_number or at_odds(one, other))


def covers(whole: str, part: str, share: float = 1) -> bool:
    """Tell whether `whole` holds this share of the words of `part`, and takes the same side."""
    ours, theirs = stance(whole).stems, stance(part).stems
    is_held = len(ours & theirs) >= share * len(theirs) > 0
    return is_held and not differ_in_side(whole, part) and not opposed(part, whole)


def opposed(earlier: str, later: str) -> bool:
    """Tell whether a later text reverses an earlier one. A narrower one is only an exception."""
    return any(_reverses(*pair) for pair in product(_readings(earlier), _readings(later)))


def at_odds(one: str, other: str) -> bool:
    """Tell whether either text would reverse the other, if it came later."""
    return opposed(one, other) or opposed(other, one)


class Index:
    """Finds the texts at odds with one, without comparing it with each of thousands."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._texts = list(texts)
        self._holding: dict[object, list[tuple[int, int]]] = defaultdict(list)
        for place, text in enumerate(self._texts):
            for keys in _keys(text):
                for key in keys:
                    self._holding[key].append((place, len(keys)))

    def at_odds_with(self, text: str) -> list[int]:
        """Return the places of the texts that are at odds with this one."""
        near = set()
        for keys in _keys(text):
            shared = Counter(entry for key in keys for entry in self._holding.get(key, ()))
            near |= {
                place
                for (place, size), count in shared.items()
                if count >= min(size, len(keys)) - _MAX_UNSHARED
            }
        return [place for place in sorted(near) if at_odds(text, self._texts[place])]


def likeness(one: str, other: str) -> float:
    """Score from 0 to 1 how many words two texts share. Texts on different sides score 0."""
    shared = language.dice_similarity(stance(one).stems, stance(other).stems)
    return 0.0 if differ_in_side(one, other) else shared


def differ_in_side(one: str, other: str) -> bool:
    """Tell whether one text only forbids a word that the other only asks for."""
    ours, theirs = stance(one), stance(other)
    return bool(ours.wanted & theirs.unwanted or ours.unwanted & theirs.wanted)


def related(one: str, other: str) -> bool:
    """Tell whether two texts share a word, or name rival options."""
    pairs = product(stance(one).stems, stance(other).stems)
    return any(ours == theirs or choice_between(ours, theirs) for ours, theirs in pairs)


@lru_cache(maxsize=1 << 14)
def stance(text: str) -> Stance:
    stems: set[str] = set()
    wanted: set[str] = set()
    unwanted: set[str] = set()
    for clause in clauses(text):
        stems |= {*clause.stems, *clause.rejected}
        lacking = {s for phrase in clause.phrases if phrase.link == WITHOUT for s in phrase.stems}
        if not clause.is_denied:
            wanted |= clause.stems - lacking
            unwanted |= {*lacking, *clause.rejected}
        elif lacking:  # "never push without asking" is no ban on pushing
            wanted |= lacking
        else:
            unwanted |= clause._replace(phrases=()).stems or clause.stems
    return Stance(frozenset(stems), frozenset(wanted - unwanted), frozenset(unwanted - wanted))


@lru_cache(maxsize=1 << 14)
def _readings(text: str) -> tuple[Clause, ...]:
    """List a text's clauses, and what each also says in other words."""
    found = list(clauses(text))
    for clause in clauses(text):
        flipped = clause._replace(is_denied=not clause.is_denied)
        others = tuple(phrase for phrase in clause.phrases if phrase.link != WITHOUT)
        action = tuple(sorted(clause._replace(phrases=others).stems))
        for phrase in clause.phrases:
            if phrase.link == WITHOUT:  # "push without asking" is "never ask before pushing"
                before = (Phrase("before", action),)
                found.append(flipped._replace(verb=USE, object=phrase.stems, phrases=before))
        if clause.verb == "skip":
            found.append(flipped._replace(verb=USE))
    return tuple(found)


def _keys(text: str) -> list[set[object]]:
    """List what each clause is about. Rival options share a key."""
    about = ({*clause.stems, *clause.rejected} for clause in clauses(text))
    return [{*its, *(choice for stem in its for choice in choices_with(stem))} for its in about]


def _reverses(old: Clause, new: Clause) -> bool:
    if old.is_denied != new.is_denied:
        ban, demand = (old, new) if old.is_denied else (new, old)
        return _forbids(ban, demand, may_be_wider=ban is new) or _is_denial(ban, demand)
    if old.is_denied:
        return False
    return (
        _rejects(new, old, may_be_wider=True)
        or _rejects(old, new, may_be_wider=False)
        or _is_reordered(old, new)
        or _has_other_value(old, new)
    )


def _forbids(ban: Clause, demand: Clause, *, may_be_wider: bool) -> bool:
    """Tell whether a ban rules out a demand. One that came first must be no wider."""
    implied = _implied(ban.stems & demand.stems)
    banned, asked = _terms(ban, implied), _terms(demand, implied)
    if banned == asked:
        return bool(banned)
    if ban.verb == USE and not ban.object:  # "never include them in a PR" is no ban on PRs
        return False
    means = {s for phrase in demand.phrases if phrase.link == "with" for s in phrase.stems}
    is_same_act = (ban.subject, ban.verb) == (demand.subject, demand.verb) and (
        set(ban.object) <= set(demand.object)
    )
    if not (is_same_act or (ban.verb == USE and set(ban.object) == means)) or not banned < asked:
        return False
    if _tells_against(demand, ban):
        return False
    return may_be_wider or all(link in _TIMES for link, _ in asked - banned)


def _tells_against(clause: Clause, ban: Clause) -> bool:
    """Tell whether a clause names what is banned only as what failed, was dropped, or lost."""
    words = clause.object
    passed_over = words[words.index("over") :] if "chosen" in words and "over" in words else ()
    is_given_up = language.stems(_GIVEN_UP) & {*words[1:]} - ban.stems
    return bool(is_given_up or ban.stems.intersection(passed_over))


def _is_denial(ban: Clause, demand: Clause) -> bool:
    """Tell whether a ban is about the very things that a demand is, in whatever order."""
    ours, theirs = ({t for t in _terms(c) if t[1] not in _light()} for c in (ban, demand))
    return len(ours) > 1 and ours == theirs and _is_light(ban.verb) and _is_light(demand.verb)


def _is_light(verb: str) -> bool:
    return verb in {USE, BE} or verb in _light()


def _light() -> frozenset[str]:
    return language.stems(_LIGHT)


def _terms(clause: Clause, implied: frozenset[str] = frozenset()) -> set[tuple[str, str]]:
    """Pair each stem with the link that changes its sense: "before a push" is not "after" one."""
    terms = {("", stem) for stem in clause._replace(phrases=()).stems}
    for link, stems in clause.phrases:
        is_telling = link in {*_TIMES, WITHOUT, "from"}
        terms |= {(link if is_telling else "", stem) for stem in stems}
    return {term for term in terms if term[1] not in implied}


def _implied(stems: frozenset[str]) -> frozenset[str]:
    """Return the stems that narrow nothing, as "installs" does not beside npm."""
    about = (choice.about for stem in stems for choice in choices_with(stem))
    return frozenset().union(*about) - {stem for stem in stems if choices_with(stem)}


def _rejects(choosing: Clause, other: Clause, *, may_be_wider: bool) -> bool:
    """Tell whether a clause chooses something over what the other asks for, in the same place."""
    rejected = frozenset(choosing.rejected)
    if all(map(choices_with, rejected)):  # "instead of npm or yarn" rejects each
        rejected &= other.stems
    if not rejected or not rejected <= other.stems or rejected <= choosing.stems:
        return False
    implied = _implied(rejected)
    added = choosing.stems - other.stems - implied - set(other.rejected)
    left = other.stems - choosing.stems - rejected - implied
    head = choosing._replace(phrases=()).stems if other.verb != USE else {*choosing.object}
    places = [head, *(phrase.stems for phrase in choosing.phrases)]
    is_one_value = any(added <= set(place) for place in places)
    is_wider = may_be_wider and not left & other._replace(phrases=()).stems
    return is_one_value and (not left or is_wider)


def _is_reordered(old: Clause, new: Clause) -> bool:
    """Tell whether two clauses have the same words, and the other order or "with" for "without"."""
    if old.stems != new.stems:
        return False
    ours, theirs = _terms(old) - _terms(new), _terms(new) - _terms(old)
    links = [{link for link, _ in terms} for terms in (ours, theirs)]
    is_swapped = links[0] == links[1] and bool(links[0] & {"before", "after"})
    return is_swapped or links in ([{""}, {WITHOUT}], [{WITHOUT}, {""}])


def _has_other_value(old: Clause, new: Clause) -> bool:
    """Tell whether two clauses differ only in a value, of which just one can hold."""
    was, now = old.stems - new.stems - _light(), new.stems - old.stems - _light()
    if not (was and now):
        return False
    is_one_subject = len(old.stems & new.stems - _light()) > 1
    for one, other in product(was - {*old.subject}, now - {*new.subject}):
        if not (choice := choice_between(one, other)):
            continue
        if choice.is_opposite or (_is_chosen(one, old) and _is_chosen(other, new)):
            spare = {one, other, *choice.about, *_carriers(old, one), *_carriers(new, other)}
            if now <= spare and len(was - spare) <= is_one_subject:
                return True
    if numbers := set(filter(_is_number, was | now)):
        is_one_each = len(numbers & was) == len(numbers & now) == 1
        is_a_value = old.stems & new.stems and not (_names(old, numbers) or _names(new, numbers))
        spare = numbers | language.stems(_MEASURES)
        is_whole = now <= spare and len(was - spare) <= is_one_subject
        return bool(is_one_each and is_a_value and is_whole)
    if (old.subject, old.verb) != (new.subject, new.verb):
        return False
    return _is_open_value(old, was) and _is_open_value(new, now) and _are_of_a_kind(was, now)


def _carriers(clause: Clause, value: str) -> set[str]:
    """Return the words that merely go with a value: a verb such as "keep", and a count."""
    is_own_verb = clause.verb != value and clause.verb in language.stems(_PLACING_VERBS)
    return {*filter(_is_number, clause.stems), *([clause.verb] if is_own_verb else [])}


def _names(clause: Clause, numbers: set[str]) -> bool:
    """Tell whether a number says which thing is meant, as in "follow ADR 7", and is no value."""
    if not numbers.isdisjoint(clause.subject):
        return True
    valued = language.stems(f"{_MEASURES} {_ONE_VALUED}")
    is_version = any("." in number for number in numbers) or any(map(is_known, clause.object))
    if clause.verb == BE or clause.stems & valued or (clause.verb == USE and is_version):
        return False
    parts = (clause.object, *(phrase.stems for phrase in clause.phrases if phrase.link != "with"))
    return any(stem in numbers for part in parts for stem in part[1:])


def _is_chosen(stem: str, clause: Clause) -> bool:
    """Tell whether a clause picks a thing, and does not merely act on it or hold within it."""
    if _is_light(clause.verb) and stem in clause.object:
        return True
    links = {phrase.link for phrase in clause.phrases if stem in phrase.stems}
    return bool(links & {"with", "from"}) or ("in" in links and not _picks_a_tool(clause))


def _picks_a_tool(clause: Clause) -> bool:
    return clause.verb == USE and any(map(choices_with, clause.object))


def _is_open_value(clause: Clause, differing: frozenset[str]) -> bool:
    """Tell whether stems stand where one value goes: a thing's place, or the tool for a job."""
    links = [phrase.link for phrase in clause.phrases]
    is_place = any(p.link == "in" and differing <= {*p.stems} for p in clause.phrases[:1])
    if clause.verb == BE:
        is_attribute = bool(language.stems(_ONE_VALUED) & set(clause.subject[-1:]))
        is_named = is_attribute and len(clause.subject) > 1 and differing <= {*clause.object}
        return is_named or (is_place and not clause.object)
    if clause.verb == USE:
        return clause.names_a_tool and differing == {*clause.object} and links == ["for"]
    return is_place and clause.verb in language.stems(_PLACING_VERBS)


def _are_of_a_kind(was: frozenset[str], now: frozenset[str]) -> bool:
    """Tell whether two values could be rivals. The rivals of a well-known option are known."""
    return not any(map(choices_with, was | now))


def _is_number(stem: str) -> bool:
    return stem.lstrip("v")[:1].isdigit()
