"""Wiring or unwiring one file, and showing that as a diff."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import reduce
from pathlib import Path

from amnesia.core import user_files
from amnesia.core.errors import naming
from amnesia.serving.setup.backups import Backups
from amnesia.serving.setup.commands import Launcher
from amnesia.serving.setup.formats.values import shared_start
from amnesia.serving.setup.parts import WiringPart

_WORD = re.compile(r"""[^\s"'{}\[\],:=]+""")
_HIDDEN = "…"
_HIDDEN_RUN = re.compile(rf"""{_HIDDEN}(?:[\s"'{{}}\[\],:=]*{_HIDDEN})+""")


@dataclass(frozen=True)
class FileChange:
    path: Path
    action: str
    diff: str


@dataclass(frozen=True)
class FileEdit:
    """The wiring or unwiring of one file. Its content is None where there is no file."""

    path: Path
    parts: Sequence[WiringPart]
    launcher: Launcher
    backups: Backups
    removing: bool

    def preview(self) -> FileChange | None:
        with naming(self.path):
            before = user_files.read(self.path)
            after = self._result(before)
            if after == before:
                return None
            user_files.require_writable(self.path)
            old, new = user_files.decoded(before), user_files.decoded(after)
            action = "create" if before is None else "delete" if after is None else "change"
            return FileChange(self.path, action, _diff(old, new, self._own_text(old)))

    def apply(self) -> None:
        """Edit the file as it is now: a running client may have saved it since the preview."""
        with naming(self.path):
            before = user_files.read(self.path)
            after = self._result(before)
            if after == before:
                return
            if before is not None:
                self.backups.save("previous", before)
            if not self._is_wired(before) and not self.removing:
                self.backups.save_original(before)
            if after is None:
                self.path.unlink()
            else:
                user_files.write(self.path, after)
            if self.removing:
                self.backups.forget_original()

    def _result(self, content: bytes | None) -> bytes | None:
        return self._unwired(content) if self.removing else self._wired(content)

    def _wired(self, content: bytes | None) -> bytes:
        def add(text: str) -> str:
            start = text if text.strip() else self.parts[0].blank or text
            return reduce(lambda text, part: part.added(text, self.launcher), self.parts, start)

        return user_files.edited(content or b"", add)

    def _unwired(self, content: bytes | None) -> bytes | None:
        if content is None or not self._is_wired(content):
            return content
        original = self.backups.original

        def remove(text: str) -> str:
            was = user_files.decoded(original)
            return reduce(lambda text, part: part.removed(text, was), reversed(self.parts), text)

        stripped = user_files.edited(content, remove)
        if original is None and self.path.is_symlink():  # the person has made the file their own
            return stripped
        # Taking text out cannot bring back a missing last line end, or a missing file.
        is_otherwise_unchanged = stripped == user_files.edited(self._wired(original), remove)
        return original if is_otherwise_unchanged else stripped

    def _is_wired(self, content: bytes | None) -> bool:
        return any(part.is_in(user_files.decoded(content)) for part in self.parts)

    def _own_text(self, text: str) -> str:
        """Return what Amnesia writes now, and the commands that it wrote before."""
        earlier = [call for part in self.parts for call in part.calls(text)]
        lines = [line for call in earlier for line in (call.line, *call.command)]
        return "\n".join([user_files.decoded(self._wired(None)), *lines])


def _diff(before: str, after: str, own_text: str) -> str:
    """Make a diff that can be pasted anywhere, though settings files hold keys on any line.

    There are no context lines, and a changed line shows only the words that Amnesia itself writes.
    """
    own_words = set(_WORD.findall(own_text))

    def shown(line: str) -> str:
        line = _WORD.sub(lambda word: word[0] if word[0] in own_words else _HIDDEN, line)
        return _HIDDEN_RUN.sub(_HIDDEN, line)

    old, new = before.splitlines(), after.splitlines()
    lines: list[str] = []
    for start, gone, come in _hunks(old, new):
        lines.append(f"@@ line {start + 1}")
        lines += (f"- {shown(line)}".rstrip() for line in gone)
        lines += (f"+ {shown(line)}".rstrip() for line in come)
    return "\n".join(lines)


def _hunks(old: list[str], new: list[str]) -> Iterator[tuple[int, list[str], list[str]]]:
    """Yield the runs of changed lines, ignoring a line that only gained or lost its comma."""
    left, right = ([line.removesuffix(",") for line in lines] for lines in (old, new))
    # Matching is quadratic, and Claude Code's state file can run to megabytes.
    head = shared_start(left, right)
    tail = shared_start(left[head:][::-1], right[head:][::-1])
    matcher = SequenceMatcher(None, left[head : len(left) - tail], right[head : len(right) - tail])
    for change, a, b, c, d in matcher.get_opcodes():
        if change != "equal":
            yield head + a, old[head + a : head + b], new[head + c : head + d]
