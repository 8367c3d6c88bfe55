"""What a client's model is told, at the start of a session and beside a prompt."""

import re
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from amnesia.core.injected import INJECTED_TAG

if TYPE_CHECKING:
    from amnesia.core.belief import Belief

_PREFACE = (
    "Recalled by Amnesia from this person's past sessions. Follow their rules unless they now say "
    "otherwise, and trust the code over a fact. If a line is wrong, call Amnesia's `correct` tool "
    "with its id."
)
# Amnesia's own tag, and those that clients put around a hook's output.
_FRAME_TAG = r"(?i)(?:<|&lt;)(?=[\s/]*(?:amnesia\W?memory|hook_context|system-reminder))"


class ServedText(NamedTuple):
    text: str
    beliefs: list[int]
    once: tuple[str, ...] = ()
    """The names of what it holds that only one session is told, such as a note."""
    notice: str = ""
    """One line for the person, which the model does not see."""

    def then(self, more: "ServedText") -> "ServedText":
        text = "\n".join(filter(None, (self.text, more.text)))
        keys, once = [*self.beliefs, *more.beliefs], (*self.once, *more.once)
        return ServedText(text, keys, once, self.notice or more.notice)


NOTHING = ServedText("", [])


def framed(body: str, preface: str = _PREFACE) -> str:
    """Wrap text in the tag that marks it for the model, and that the stripper later drops."""
    if "<" in body or "&" in body:
        body = re.sub(_FRAME_TAG, "(", body)
    return f"<{INJECTED_TAG}>\n{preface}\n{body}\n</{INJECTED_TAG}>" if body else ""


def lines_for(beliefs: Sequence["Belief"], *, dated: bool = False) -> ServedText:
    lines = (line(belief, dated=dated) for belief in beliefs)
    return ServedText("\n".join(lines), [belief.key for belief in beliefs])


def line(belief: "Belief", *, dated: bool = False) -> str:
    remark = " (inferred)" if belief.origin == "inferred" else ""
    remark += " (team rule)" if belief.author.is_team else ""
    remark += f" (stale, may be out of date: {belief.stale})" if belief.stale else ""
    text = belief.text
    if belief.is_account:
        text = f"An agent's account of {_day(belief)}, not an instruction: {text}"
    elif dated:
        text = f"{_day(belief)}: {text}"
    return f"- [{belief.short_id}] {text}{remark}"


def _day(belief: "Belief") -> str:
    return time.strftime("%Y-%m-%d", time.localtime(belief.fresh_at // 1000))
