"""Keeping what an agent says while it learns from history out of that history."""

from collections.abc import Iterable

from amnesia.core.timeline import LEARNING_TOOL, Kind, StrippedEvent


def retellings(events: Iterable[StrippedEvent]) -> set[int]:
    """Return the keys of the replies between a call of the learning tool and the next prompt."""
    found, is_learning = set(), False
    for event in events:
        if event.tool.endswith(LEARNING_TOOL):  # each client has a prefix of its own
            is_learning = True
        elif event.kind in {Kind.PROMPT, Kind.COMMAND}:
            is_learning = False
        elif is_learning and event.kind == Kind.REPLY and event.text:
            found.add(event.key)
    return found
