"""Telling a stop hook's reason, which Gemini CLI files as a user message, from a prompt.

The client marks none. But it goes on showing what started the turn, as `displayContent`:

    no tool has run          the person's prompt, once more
    a tool has run           that tool's result
    the same, under `-p`     nothing, so only the words or the timing can tell
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from amnesia.adapters.append_only import ReaderState
from amnesia.adapters.event_builder import listed
from amnesia.adapters.fields import Record, blocks, plain_text, string
from amnesia.core.timeline import SECOND, digest

_OPENING_CHARS = 40
_MAX_REASONS = 8
_TOO_QUICK_TO_TYPE = SECOND
_HOOK_TIMEOUT = 60 * SECOND


@dataclass(slots=True)
class Turns(ReaderState):
    """What a reader remembers of the last turn, with digests for texts."""

    shown: int = 0
    opening: int = 0
    """How the prompt began for the model, which for a custom command is not what was typed."""
    prompts: int = 0
    """How many there were since the client was started. Under `-p` there is only one."""
    ran_tool: bool = False
    replied_at: int = 0
    reasons: list[int] = field(default_factory=list)


def holds_result(content: object) -> bool:
    return any("functionResponse" in block for block in blocks(content))


def continues_turn(turns: Turns, message: Record, sent: str, is_logged: Callable[[], bool]) -> bool:
    """Take in a user message, of which the model got `sent`. Tell whether a hook wrote it."""
    display, opening = message.get("displayContent"), digest(sent[:_OPENING_CHARS])
    shown = digest(plain_text(display).strip() or sent)
    if display:
        # A custom command that is run again also repeats what is shown, but opens as it did.
        by_hook = holds_result(display) or (shown == turns.shown and opening != turns.opening)
    else:
        longest = _HOOK_TIMEOUT if shown in turns.reasons else _TOO_QUICK_TO_TYPE
        is_quick = 0 < turns.clock - turns.replied_at < longest
        by_hook = turns.prompts == 1 and turns.ran_tool and is_quick and not is_logged()
    if not by_hook:
        turns.shown, turns.opening, turns.ran_tool = shown, opening, False
        turns.prompts += 1
    elif digest(sent) not in turns.reasons:
        turns.reasons[:] = (*turns.reasons[1 - _MAX_REASONS :], digest(sent))
    return by_hook


def was_typed(project: Path, text: str) -> bool:
    """Look for a text in the log of what was typed at the client's prompt in this project."""
    with suppress(OSError):
        entries = listed((project / "logs.json").read_text("utf-8-sig", "replace"))
        return any(string(entry.get("message")).strip() == text for entry in entries)
    return False
