"""Fitting ranked beliefs and a handoff into a brief's size. It imports next to nothing."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from amnesia.serving.frame import ServedText, framed

MAX_BELIEFS = 80
FILES, CORRECTIONS, RULES, PROJECT, PITFALLS, HABITS = _HEADINGS = (
    "About these files:",
    "Corrections:",
    "Their rules:",
    "Conventions, decisions and facts:",
    "Pitfalls:",
    "Measured habits:",
)
_SHARE_FOR_HANDOFF = 0.65
_MAX_HANDOFF_BYTES = 4000
_LEFT_OUT = "Left out for lack of room: {} more, which Amnesia's `recall` tool finds."
_RECALLABLE = "Amnesia's `recall` tool finds {} more of their decisions, pitfalls and events{}."
_MAX_SUBJECTS = 5
_MAX_SUBJECT_BYTES = 24


class Entry(NamedTuple):
    """A belief as a brief needs it. Entries sort from the least useful to the most."""

    rank: tuple[float, ...]
    key: int
    heading: str
    """Empty for a belief that is given only when its subject comes up."""
    line: str
    text: str


def compose(
    entries: Iterable[Entry],
    max_bytes: int,
    carried: str,
    unlisted: int,
    recallable: Mapping[int, str],
) -> ServedText:
    """Lay out the most useful entries that fit beside `carried`, a handoff or note.

    `unlisted` counts further beliefs, all less useful than the entries. `recallable` has the
    tags of the decisions, pitfalls and events, which are counted on a line of their own.
    """
    max_bytes -= len(framed(" ").encode())
    carried = _within(carried, min(int(max_bytes * _SHARE_FOR_HANDOFF), _MAX_HANDOFF_BYTES))
    subjects = _subjects(recallable.values())
    room = max_bytes - len(carried.encode())
    room -= len(_RECALLABLE.format(len(recallable), subjects).encode()) + 1 if recallable else 0
    # Two projects that were merged, or a project and everywhere, can hold the very same words.
    ranked = sorted({e.text: e for e in sorted(entries) if e.heading}.values(), reverse=True)
    chosen = _fitting(ranked, room)
    wanted = unlisted + sum(entry.key not in recallable for entry in ranked)
    if wanted > sum(entry.key not in recallable for entry in chosen):
        chosen = _fitting(ranked, room - len(_LEFT_OUT.format(wanted)) - 1)
    lines: list[str] = []
    for heading in _HEADINGS:
        if section := [entry.line for entry in chosen if entry.heading == heading]:
            lines += heading, *section
    if left_out := wanted - sum(entry.key not in recallable for entry in chosen):
        lines.append(_LEFT_OUT.format(left_out))
    if more := len(recallable) - sum(entry.key in recallable for entry in chosen):
        lines.append(_RECALLABLE.format(more, subjects))
    text = framed("\n".join(filter(None, (*lines, carried))))
    return ServedText(text, [entry.key for entry in chosen])


def without_counts(entries: Iterable[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.heading != HABITS]


def _subjects(tags: Iterable[str]) -> str:
    """Name the commonest tags that several beliefs have."""
    counts = Counter(" ".join(tags).split()).most_common(_MAX_SUBJECTS)
    named = [tag for tag, count in counts if count > 1 and len(tag.encode()) <= _MAX_SUBJECT_BYTES]
    return f", on such subjects as {', '.join(named)}" if named else ""


def _fitting(ranked: list[Entry], room: int) -> list[Entry]:
    """Take entries until one does not fit, so that a short one never displaces a better one."""
    chosen: list[Entry] = []
    headings: set[str] = set()
    left = room
    for entry in ranked:
        size = len(entry.line.encode()) + 1
        size += 0 if entry.heading in headings else len(entry.heading) + 1
        if size > left and size > room // 4:  # it would keep out many
            continue
        if size > left or len(chosen) == MAX_BELIEFS:
            break
        chosen.append(entry)
        headings.add(entry.heading)
        left -= size
    return chosen


def _within(text: str, max_bytes: int) -> str:
    """Shorten a text to fit, cutting the longest lines first so that every point is still made."""
    lines = [entry.encode() for entry in text.split("\n")]
    longest = max(map(len, lines))
    while longest > 0 and sum(min(len(entry), longest + 3) + 1 for entry in lines) > max_bytes:
        longest = longest * 9 // 10
    cut = (e if len(e) <= longest + 3 else e[:longest] + b"..." for e in lines)
    return b"\n".join(cut).decode(errors="ignore") if longest else ""
