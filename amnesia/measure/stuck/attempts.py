"""Saying what the agent tried in a turn, by the most telling sentence that it wrote."""

from collections.abc import Iterator, Sequence

from amnesia.core import language
from amnesia.core.lazy import pattern
from amnesia.core.timeline import LIST_SEPARATOR, Outcome
from amnesia.measure.stuck import cues
from amnesia.measure.stuck.turns import AskTurn

_MIN_BYTES = 25
"""The shortest sentence to quote, in UTF-8 bytes, since a dense script says more per character."""
_MAX_CHARS = 160
_FILES_NAMED = 3
_MIN_SCORE = 3
"""The score that a sentence needs to be quoted. Saying what was changed or blamed earns it."""
_MIN_SCORE_WITH_EDITS = 2
"""The score that it needs if the turn edited files. Being in the last reply earns only 1."""
_LAST_REPLIES = 8
_FIRST_SENTENCES = 12

_MARKUP = pattern(r"\*\*|^\s*(?:[-*>]|\d+\.)\s+|\[(?=[^\]]*\]\()|\]\([^)]*\)")
_CODE = pattern(r"`[^`]+`")
_NO_STATEMENT = pattern(r"^[#|]|[?？]$|^(?:Committed|Pushed|Verified|Updated in)\b")
_UNFINISHED = pattern(r"[:：]$")
_ASIDE = pattern(
    r"^(?:good|thanks|now i|now run|re-?run|i need|i can see)\b"
    r"|\b(?:let me|let's|i'll|here's|here is|vou|please|again"
    r"|you (?:can|should|will)|you'll|re-?running|the fix (?:worked|should)"
    r"|pass(?:es|ed|ing)?|push(?:ed)?|commit(?:ted)?|verif\w+|confirmed|checked)\b|通过|成功"
)
"""Matches talk around the work: what is about to be done, and how it was checked."""
_EFFECT = pattern(r"\w now\b|\b(?:instead|agora|ahora|jetzt|maintenant)\b|现在|ようになり")


def describe_attempt(turn: AskTurn, follow_ups: Sequence[AskTurn]) -> str:
    """Describe an attempt: what was changed or else what was blamed, and the files edited.

    `follow_ups` are the later turns that belong to it, such as the go-ahead for a proposed fix.
    """
    score, told = max(_statements(turn), key=lambda pair: pair[0], default=(0, ""))
    told = (
        _UNFINISHED.sub("…", told)
        if score >= (_MIN_SCORE_WITH_EDITS if turn.files else _MIN_SCORE)
        else ""
    )
    if len(told) > _MAX_CHARS:
        told = f"{told[: _MAX_CHARS - 1].rstrip()}…"
    own = _edited([turn])
    later = _edited(follow_ups) - own
    edits = (own and f"edited {_named(own)}", later and f"edited {_named(later)} after a follow-up")
    edited = "; ".join(part for part in edits if part)
    return f"{told} ({edited})".strip() if edited else told


def _edited(turns: Sequence[AskTurn]) -> set[str]:
    """Return the files that were edited in some turns, by subagents too."""
    events = (event for turn in turns for event in turn.events if event.files)
    done = (e for e in events if e.outcome not in {Outcome.FAILED, Outcome.REFUSED})
    return {name for event in done for name in event.files.split(LIST_SEPARATOR)}


def _named(files: set[str]) -> str:
    more = f" and {len(files) - _FILES_NAMED} more" if len(files) > _FILES_NAMED else ""
    return ", ".join(sorted(files)[:_FILES_NAMED]) + more


def _statements(turn: AskTurn) -> Iterator[tuple[int, str]]:
    """Score the agent's sentences, those of its last reply first, since that one sums up."""
    for age, reply in enumerate(reversed(turn.replies[-_LAST_REPLIES:])):
        plain = "\n".join(_MARKUP.sub("", line) for line in reply.splitlines())
        for sentence in language.sentences(plain)[:_FIRST_SENTENCES]:
            hollow = _NO_STATEMENT.search(sentence) or language.MARKER.search(sentence)
            if len(sentence.encode()) >= _MIN_BYTES and not hollow:
                yield _score(sentence, edited=bool(turn.files)) + (not age), sentence


def _score(sentence: str, *, edited: bool) -> int:
    prose = _CODE.sub("code", sentence)
    normal = language.normal(prose)
    if cues.CHANGED(normal):
        score = _MIN_SCORE + edited
    elif edited:
        score = _MIN_SCORE if _EFFECT.search(normal) else int(cues.DIAGNOSES(normal))
    else:
        score = _MIN_SCORE * cues.DIAGNOSES(normal)
    faults = bool(_ASIDE.search(normal)) + bool(_UNFINISHED.search(normal))
    return score + (prose != sentence) - _MIN_SCORE * faults
