"""Decisions in git's history: the commits whose message says that one thing was chosen."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from amnesia.core import language
from amnesia.core.belief import COMMIT, GIT_HISTORY, Claim, Evidence, Type
from amnesia.core.period import now
from amnesia.core.strip.plain import strip_private
from amnesia.core.strip.stripper import Stripper
from amnesia.memory.code_links.checkout import Checkout
from amnesia.memory.instruction_files.sources import storable

_MAX_COMMITS = 2000
_MAX_DECISIONS = 40
_SHORT_HASH = 7
_MAX_SENTENCE_CHARS = 300
_OUTRIGHT, _IMPLIED = 1.0, 0.8

_PREFIX = re.compile(r"^(\w+)(?:\([^)]*\))?!?: +")
_ROUTINE = {"fix", "docs", "doc", "test", "tests", "style", "wip", "revert"}
_SAID_OUTRIGHT = re.compile(
    r"^(?:decision|decided|adr)\b|\b(?:we|i)(?:'ve| have)? (?:decided|chose|settled on|went with)\b"
    r"|^(?:chose|choose) .+ over ",
    re.IGNORECASE,
)
_CHANGES_OF_COURSE = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"^(?:switch|migrat)\w* (?:.*?\bfrom (?P<old>.+?) )?(?:.+? )??to (?P<new>.+)",
        r"^(?:mov|port)\w* (?:\w+ )?from (?P<old>.+?) to (?P<new>.+)",
        r"^replac\w+ (?P<old>\S+(?: \S+){0,2}) (?:with|by) (?P<new>.+)",
        r"^(?:use|prefer) (?P<new>.+?),? (?:instead of|rather than|over) (?P<old>.+)",
        r"^(?P<old>.+) in favou?r of (?P<new>.+)",
        r"^(?:adopt(?:ed)?|standardi[sz]ed? on) (?P<new>.+)",
        r"^(?:drop(?:ped)? (?:support for|(?=.+ support))|stop(?:ped)? using) ?(?P<old>.+)",
    )
]
_REASON = re.compile(r"\b(?:because|since|so that|reason|why)\b", re.IGNORECASE)
_REVERTS = re.compile(r"This reverts commit ([0-9a-f]{7})")
_TICKET = re.compile(r" *\(#\d+\)$")


class History(NamedTuple):
    claims: list[Claim]
    withdrawn: set[str]
    """The commits that were reverted, or whose choice a later one gave up."""


class _CommitMessage(NamedTuple):
    id: str
    at: int
    subject: str
    body: str


def decisions(checkout: Checkout, project: int, stripper: Stripper) -> History:
    claims, withdrawn = [], set[str]()
    given_up = set[str]()
    for commit in _commits(checkout):  # newest first
        if (cited := COMMIT + commit.id) in withdrawn:
            continue
        withdrawn.update(COMMIT + reverted for reverted in _REVERTS.findall(commit.body))
        subject = _TICKET.sub("", _PREFIX.sub("", commit.subject))
        change = next(filter(None, (cue.match(subject) for cue in _CHANGES_OF_COURSE)), None)
        said, strength = _decision(commit, subject, is_change=bool(change))
        if not (text := storable(stripper, said)):
            continue
        old, new = (_first_word(change, side) for side in ("old", "new"))
        if new and new in given_up:
            withdrawn.add(cited)
        else:
            evidence = (Evidence(cited, 0, commit.at, text),)
            claims.append(
                Claim(text, Type.DECISION, project, GIT_HISTORY, evidence, strength=strength)
            )
        given_up |= {old} - {new}
    return History(claims[:_MAX_DECISIONS], withdrawn)


def _decision(commit: _CommitMessage, subject: str, *, is_change: bool) -> tuple[str, float]:
    """Word a commit's decision with its reason, if any. The text is empty if there is none."""
    # Not `language.sentences`: a forgotten decision is known by the hash of the text cut here.
    sentences = [
        " ".join(sentence.split())
        for sentence in re.split(r"(?<=[.!?])\s+|\n\s*\n|\n *[-*] ", commit.body)
        if len(sentence) <= _MAX_SENTENCE_CHARS
    ]
    outright = next(filter(_SAID_OUTRIGHT.search, sentences), "")
    prefix = _PREFIX.match(commit.subject)
    is_routine = prefix is not None and prefix[1].lower() in _ROUTINE
    is_outright = bool(outright or _SAID_OUTRIGHT.search(commit.subject))
    if not (is_outright or (is_change and not is_routine)):
        return "", 0
    reason = outright or next(filter(_REASON.search, sentences), "")
    text = f"{subject[:1].upper()}{subject[1:].rstrip('.')}. {reason}" if reason else subject
    return text, _OUTRIGHT if is_outright else _IMPLIED


def _first_word(change: re.Match[str] | None, side: str) -> str:
    words = language.content_words(change.groupdict().get(side) or "") if change else []
    return words[0] if words else ""


def _commits(checkout: Checkout) -> Iterator[_CommitMessage]:
    plain = ("--no-merges", "--no-show-signature", "--encoding=UTF-8", "-z")
    listed = checkout.git("log", *plain, f"-{_MAX_COMMITS}", "--format=%H %at %an%n%B") or ""
    for entry in listed.split("\0"):
        header, _, message = entry.partition("\n")
        if (found := re.match(r"(\w+) (\d+) ", header)) and not header.endswith("[bot]"):
            subject, _, body = strip_private(message).partition("\n")
            at = min(int(found[2]) * 1000, now())
            yield _CommitMessage(
                found[1][:_SHORT_HASH], at, subject[:_MAX_SENTENCE_CHARS].strip(), body
            )
