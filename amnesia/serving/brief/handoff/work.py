"""What the agent did and meant to do: its plan, test runs, edits and latest steps.

The store keeps no tool arguments or output, so those come from the transcript's end, and are
stripped here. Without a transcript, the stored events say what they can.
"""

import math
import re
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

from amnesia.adapters import intentions
from amnesia.core.lazy import pattern
from amnesia.core.strip import paths
from amnesia.core.strip.pastes import strip_marked_pastes
from amnesia.core.strip.plain import printable, shorten, strip_private
from amnesia.core.timeline import LIST_SEPARATOR, Event, Kind, Outcome, StrippedEvent
from amnesia.history.live import TranscriptEnd
from amnesia.serving.brief.handoff.verdicts import Run, judge

_MAX_ITEM_CHARS = 120
_MAX_PLAN_CHARS = 600
_MAX_TODOS = 6
_MAX_NAMES = 6
_MAX_FILES = 10
_MAX_STEPS = 6
_MAX_FAILURES = 3
_FILES_A_STEP = 3
_MAX_COMMAND_CHARS = 600
_FILE_ARGUMENT = pattern(r"(?<!\S)[\w.@-]+(?:/[\w.@-]+)+\.[A-Za-z]{1,6}(?![^\s;])")
_MIN_HEADINGS = 3
_RECENT_CALLS = 10
_NOT_DONE = {Outcome.FAILED, Outcome.REFUSED}
_REMARKS: dict[str, str] = {Outcome.FAILED: " (failed)", Outcome.REFUSED: " (refused)"}


class Work:
    def __init__(self, events: Sequence[StrippedEvent], end: TranscriptEnd) -> None:
        self._calls = [event for event in events if event.kind == Kind.TOOL]
        self._end = end
        self._own = [e for e in end.calls.values() if not e.subagent]

    @cached_property
    def last_test(self) -> tuple[StrippedEvent, Run] | None:
        judged = ((call, judge(call, self._raw(call))) for call in reversed(self._calls))
        return next(((call, run) for call, run in judged if run), None)

    def failing_tests(self) -> str:
        names = self.last_test[1].failing if self.last_test else []
        return _listed([self._item(name) for name in names[:_MAX_NAMES]], len(names), "; ")

    def todos(self, since: int) -> str:
        """Word the open part of the to-do list, unless it was left alone from `since` on."""
        items, changed_at = intentions.todo_list(self._own)
        left = [item for item in items if not item.is_done]
        if not left or changed_at < since:
            return ""
        shown = [
            f"[{'in progress' if item.is_begun else 'to do'}] {self._item(item.text)}"
            for item in left[:_MAX_TODOS]
        ]
        done = [item.text for item in items if item.is_done]
        opening = f"{len(done)} done, ending with: {self._item(done[-1])} | " if done else ""
        return opening + _listed(shown, len(left), " | ")

    def plan(self, since: int) -> str:
        """Outline the newest plan that was put to the person, with their verdict."""
        for call in reversed(self._own):
            if call.at >= since and (written := intentions.written_plan(call)):
                verdict = "approved" if call.outcome is Outcome.OK else "not approved"
                return f"({verdict}) {self._outline(written)}"
        given = "" if since else self._end.given_plan
        return given and f"(approved) {self._outline(given)}"

    def has_approved_plan(self, since: int) -> bool:
        plans = [call for call in self._own if call.at >= since and intentions.written_plan(call)]
        return bool(plans) and plans[-1].outcome is Outcome.OK

    def edited(self, since: int = 0) -> list[str]:
        """List the files changed after a time, the last changed last."""
        done = (c for c in self._calls if c.files and c.at >= since and c.outcome not in _NOT_DONE)
        files = [name for call in done for name in self._files(call)]
        # A call from before the transcript's end knows only the file's name.
        placed = {name.rpartition("/")[2] for name in files if "/" in name}
        known = {name for call in self._calls if self._raw(call) for name in self._files(call)}
        newest_first = dict.fromkeys(n for n in reversed(files) if n in known or n not in placed)
        return list(newest_first)[::-1]

    def edited_files(self, since: int = 0) -> str:
        files = self.edited(since)
        return _listed(files[-_MAX_FILES:], len(files), ", ")

    def steps(self, since: int, until: float = math.inf, most: int = _MAX_STEPS) -> str:
        """Word the last few calls between two times."""
        calls = [c for c in self._calls if since <= c.at < until and c.tool and not c.subagent]
        worded = filter(None, map(self._step, calls[-3 * most :]))
        return " -> ".join([step for step, _ in groupby(worded)][-most:])

    def failures(self) -> str:
        """List what failed when last run, lately. One failed look-up, as by `grep`, is no news."""
        streaks: dict[str, list[StrippedEvent]] = {}
        for call in self._calls:
            name = call.programs or f"{call.tool} {call.files}"
            if call.outcome == Outcome.FAILED and (call.programs or call.files):
                streaks[name] = [*streaks.pop(name, []), call]
            elif call.outcome == Outcome.OK:
                streaks.pop(name, None)
        lately = self._calls[-_RECENT_CALLS:]
        named = [
            f"{name} ({len(runs)} times)" if runs[1:] else name
            for name, runs in streaks.items()
            if runs[-1] in lately and (runs[1:] or runs[0].files or judge(runs[0], None))
        ]
        return ", ".join(named[-_MAX_FAILURES:])

    def _raw(self, call: StrippedEvent) -> Event | None:
        return self._end.calls.get(call.key)

    def _step(self, call: StrippedEvent) -> str:
        raw = self._raw(call)
        if raw and intentions.is_bookkeeping(raw):
            return ""
        if call.files:
            step = f"edit {', '.join(self._files(call)[:_FILES_A_STEP])}"
        elif raw and (read := intentions.file_read(raw)):
            step = f"read {self._path(read)}"
        else:
            step = f"`{call.programs}`" if call.programs else call.tool
            if about := raw and (self._item(intentions.purpose(raw)) or self._named_in(raw.shell)):
                step += f": {about}"
        return step + (_REMARKS.get(call.outcome, "") if call.ended_at else " (no result yet)")

    def _named_in(self, command: str) -> str:
        """Pick the source files out of a command. Its other arguments may be secrets."""
        named = dict.fromkeys(_FILE_ARGUMENT.findall(self._item(command, _MAX_COMMAND_CHARS)))
        return ", ".join(list(named)[:_FILES_A_STEP])

    def _files(self, call: StrippedEvent) -> list[str]:
        raw = self._raw(call)
        if raw and raw.files:
            return [self._path(file) for file in raw.files if file]
        return call.files.split(LIST_SEPARATOR) if call.files else []

    def _path(self, file: str) -> str:
        stripper = self._end.stripper
        inside, name = paths.within(file, stripper.project_folders), paths.file_name(file)
        if not inside:
            return f"{stripper.label(name)} (outside the project)"
        return stripper.label(inside if stripper.keep_relative_paths else name)

    def _outline(self, plan: str) -> str:
        # The headings are taken first, since stripping the whole would cut out its middle.
        prose = strip_marked_pastes(strip_private(printable(plan)))
        headings = re.findall(r"(?m)^#{1,3} +(.+)", prose)
        text = " / ".join(headings) if len(headings) >= _MIN_HEADINGS else prose
        return self._item(text, _MAX_PLAN_CHARS)

    def _item(self, text: str, longest: int = _MAX_ITEM_CHARS) -> str:
        return shorten(" ".join(self._end.stripper.text(text, typed=False).split()), longest)


def _listed(shown: list[str], count: int, separator: str) -> str:
    return separator.join(shown) + (f" and {count - len(shown)} more" if count > len(shown) else "")
