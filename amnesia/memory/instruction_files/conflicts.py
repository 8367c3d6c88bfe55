"""The lines of instruction files that still say what the person has overruled."""

from contextlib import suppress
from typing import NamedTuple

from amnesia.core import language
from amnesia.core.belief import Belief
from amnesia.core.errors import AmnesiaError
from amnesia.core.strip.stripper import Stripper
from amnesia.memory import compare
from amnesia.memory.code_links.scan import at_hand
from amnesia.memory.concepts import choice_between
from amnesia.memory.instruction_files import sources
from amnesia.store import Store, beliefs

_MOSTLY = 0.7
_MIN_WORDS = 2


class Conflict(NamedTuple):
    file: str
    line: int
    text: str


def conflicts(store: Store, folder: str, corrected: Belief) -> list[Conflict]:
    """Find the lines at odds with what `correct` returned, in files imported or not."""
    wrong = corrected if corrected.overruled else beliefs.get(store, corrected.replaces)
    if wrong is None:
        return []
    right = "" if corrected.overruled else corrected.text
    checkouts = at_hand(store, folder, wrong.project).values()
    files = [
        source
        for checkout in checkouts
        for source in (
            *sources.instruction_files(checkout),
            *sources.memory_files(checkout, store.settings),
        )
    ]
    stripper = Stripper(tuple(str(checkout.top) for checkout in checkouts))
    found = []
    for source in (*files, *sources.own_files()):
        with suppress(AmnesiaError):
            found += [
                Conflict(str(source.path), int(cited.session.rpartition(":")[2]), claim.text)
                for claim in sources.claims_in(source, None, stripper)
                for cited in claim.evidence
                if takes_overruled_side(claim.text, wrong.text, right)
            ]
    return found


def takes_overruled_side(line: str, wrong: str, right: str) -> bool:
    return repeats(line, wrong, right) or _backs_rival(line, wrong, right)


def repeats(line: str, wrong: str, right: str, share: float = _MOSTLY) -> bool:
    """Tell whether a line takes the overruled side: it has what the correction took away."""
    if language.sentence_key(line) == language.sentence_key(wrong):
        return True
    is_about_it = len(compare.stance(wrong).stems) >= _MIN_WORDS or compare.covers(wrong, line)
    is_corrected = bool(right) and compare.covers(line, right) and not compare.covers(wrong, right)
    taken_away = compare.stance(wrong).stems - compare.stance(right).stems
    return (
        is_about_it
        and compare.covers(line, wrong, share)
        and taken_away <= compare.stance(line).stems
        and not is_corrected
    )


def _backs_rival(line: str, wrong: str, right: str) -> bool:
    """Tell whether a line asks for a replaced tool, such as npm after a change to pnpm."""
    said, overruled, meant = (compare.stance(text).wanted for text in (line, wrong, right))
    return any(
        old in said and new not in said and choice_between(old, new)
        for old in overruled - meant
        for new in meant - overruled
    )
