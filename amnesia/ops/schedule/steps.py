"""The steps of a plan, each both shown and done, and running a scheduler's own program."""

import os
import shlex
import shutil
import stat
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from amnesia.core.errors import AmnesiaError
from amnesia.core.files import PRIVATE, atomic_write, make_private_folder

_PAUSE_SECONDS = 1
_TIMEOUT_SECONDS = 60
_NOT_FOUND = 127


@dataclass(frozen=True)
class Step:
    summary: str
    apply: Callable[[], object] = field(repr=False)
    detail: str = ""


@dataclass(frozen=True)
class ProgramResult:
    status: int
    out: bytes = b""
    complaint: str = ""

    @property
    def ok(self) -> bool:
        return self.status == 0


def write(path: Path, text: str, encoding: str = "utf-8") -> Step:
    return Step(f"Write {path}", partial(_replace, path, text.encode(encoding), 0o644), text)


def write_private(path: Path, text: str, shown: str) -> Step:
    summary = f"Write {path}, readable by you alone"
    return Step(summary, partial(_replace, path, text.encode(), PRIVATE), shown)


def delete(*paths: Path) -> list[Step]:
    """Plan deleting each of these that exists."""
    present = filter(os.path.lexists, paths)
    return [Step(f"Delete {path}", partial(path.unlink, missing_ok=True)) for path in present]


def run(*command: str, attempts: int = 1) -> Step:
    return Step(f"Run {_spelled(command)}", partial(_insist, command, attempts))


def attempt(*command: str) -> Step:
    """Plan a command whose failure does no harm."""
    return Step(f"Run {_spelled(command)}", partial(call, *command))


def holds(path: Path, text: str, encoding: str = "utf-8") -> bool:
    return path.is_file() and path.read_bytes() == text.encode(encoding)


def is_open_to_others(path: Path) -> bool:
    # Windows has no such bits: there the profile folder's access list keeps others out.
    others = stat.S_IRWXG | stat.S_IRWXO
    return os.name == "posix" and path.exists() and bool(path.stat().st_mode & others)


def exists(program: str) -> bool:
    return shutil.which(program) is not None


def call(
    *command: str,
    stdin: bytes = b"",
    environment: Mapping[str, str] | None = None,
    folder: str | None = None,
) -> ProgramResult:
    """Run a program. A missing one is a failed result like any other; one that hangs raises."""
    try:
        done = subprocess.run(  # noqa: S603 - no shell reads the arguments
            [shutil.which(command[0]) or command[0], *command[1:]],
            input=stdin,
            capture_output=True,
            check=False,
            cwd=folder,
            # Untranslated, since one of crontab's complaints has to be recognised.
            env={**os.environ, "LC_ALL": "C"} if environment is None else environment,
            timeout=_TIMEOUT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise AmnesiaError(f"`{_spelled(command)}` did not answer. Try it by hand.") from None
    except OSError as error:
        return ProgramResult(_NOT_FOUND, complaint=f"cannot start {command[0]}: {error.strerror}")
    complaint = " ".join(done.stderr.decode(errors="replace").split()).rstrip(".")
    return ProgramResult(
        done.returncode, done.stdout, complaint or f"exit status {done.returncode}"
    )


def _replace(path: Path, content: bytes, mode: int) -> None:
    make_private_folder(path.parent)
    with atomic_write(path, mode) as file:
        file.write(content)


def _insist(command: Sequence[str], attempts: int) -> None:
    while not (answer := call(*command)).ok:
        attempts -= 1
        if not attempts:
            raise AmnesiaError(
                f"`{_spelled(command)}` failed: {answer.complaint}. Mend that and try again."
            )
        time.sleep(_PAUSE_SECONDS)


def _spelled(command: Sequence[str]) -> str:
    """Write a command as the person would type it."""
    return subprocess.list2cmdline(command) if os.name == "nt" else shlex.join(command)
