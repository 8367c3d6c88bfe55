"""Asking the person's own coding client: one run of the unmodified program for each request."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from http import HTTPStatus
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import ClassVar, NamedTuple

from amnesia.core.settings import ModelSettings
from amnesia.model import http, single_turn
from amnesia.model.errors import TOO_LONG, ModelUnavailableError
from amnesia.model.messages import Json, Request
from amnesia.model.sender import Failure, FailureKind, RawAnswer
from amnesia.model.single_turn import SingleTurn

_AT_THE_LIMIT = re.compile(r"usage limit|hit your [\w ]*limit|limit reached|quota", re.IGNORECASE)
_SIGNED_OUT = re.compile(r"log(ged)? ?in|sign(ed)? ?in|unauthorized|authenticat", re.IGNORECASE)

_WATCHER_SCRIPT = 'read -r group && ! read -r _ && kill -s KILL -- "-$group"; rm -rf -- "$1"'
"""A script that reads a process group's id, and kills the group when its input closes."""


class Launch(NamedTuple):
    arguments: list[str]
    files: dict[str, str]
    """The text of each file that an argument names."""
    input: str


class Ended(NamedTuple):
    status: int
    output: str
    errors: str

    def records(self) -> Iterator[Json]:
        """Yield the JSON objects that were printed, passing over any notices between them."""
        for line in self.output.split("\n"):
            with suppress(ValueError, RecursionError):
                found = json.loads(line)  # a list, from Claude Code
                listed = found if isinstance(found, list) else [found]
                yield from (record for record in listed if isinstance(record, dict))

    @property
    def complaint(self) -> str:
        """What a program said that ended without an answer in its own format."""
        lines = (self.errors.strip() or self.output.strip()).splitlines()
        errors = [line for line in lines if line.lower().startswith("error")]
        return (errors or lines or [f"exit status {self.status}"])[-1]


class OwnClient(ABC):
    """A sender that starts a client in an empty folder. The client alone handles its login."""

    program: ClassVar[str]
    sign_in: ClassVar[str]
    variables: ClassVar[Mapping[str, str]] = {}
    withheld: ClassVar[tuple[str, ...]] = ()
    """The variables that it does not inherit."""

    def __init__(self, _settings: ModelSettings, _home: Path) -> None:  # noqa: B027
        """Take nothing from the settings: the client has its own."""

    @abstractmethod
    def launch(self, model: str, turn: SingleTurn, folder: Path) -> Launch:
        """Say how to start the client, given the folder in which the files will lie."""

    @abstractmethod
    def answer(self, ended: Ended) -> RawAnswer:
        """Read what the client printed, or raise `failure`."""

    def wire_form(self, model: str, request: Request) -> Json:
        arguments, files, text = self.launch(model, single_turn.of(request), Path())
        return {"command": [self.program, *arguments], "files": files, "input": text}

    def send(self, model: str, request: Request, timeout: float) -> RawAnswer:
        try:
            with TemporaryDirectory(prefix="amnesia-", ignore_cleanup_errors=True) as name:
                folder = Path(name)
                launch = self.launch(model, single_turn.of(request), folder)
                for file, text in launch.files.items():
                    (folder / file).write_text(text, encoding="utf-8", errors="replace")
                ended = self._run(launch, folder, timeout)
        except subprocess.TimeoutExpired:
            raise http.timed_out() from None
        except OSError as error:
            raise ModelUnavailableError(
                f"`{self.program}` cannot be started: {error.strerror}. Check that it runs."
            ) from error
        return single_turn.with_calls(self.answer(ended), request)

    def failure(self, complaint: object, status: object = None) -> Failure:
        """Sort the client's complaint. It has done its own retrying, so none is worth another."""
        said = http.quoted(complaint, "")
        if status == HTTPStatus.TOO_MANY_REQUESTS or _AT_THE_LIMIT.search(said):
            hint = "Nothing is lost: the next run goes on from here."
            return Failure(FailureKind.LIMIT, f"is at its usage limit ({said})", hint)
        if TOO_LONG.search(said):
            return Failure(FailureKind.REQUEST, said)
        if status == HTTPStatus.NOT_FOUND:
            return Failure(FailureKind.MODEL, f"is retired or unknown ({said})", http.CHECK_CHAIN)
        if status == HTTPStatus.UNAUTHORIZED or _SIGNED_OUT.search(said):
            return Failure(FailureKind.ACCESS, f"is not signed in ({said})", self.sign_in)
        hint = f"Check that `{self.program}` is up to date and works by itself, then try again."
        return Failure(FailureKind.ACCESS, f"gave no answer ({said})", hint)

    def _run(self, launch: Launch, folder: Path, timeout: float) -> Ended:
        (empty := folder / "empty").mkdir()
        program = Path(shutil.which(self.program) or self.program).absolute()
        inherited = {name: value for name, value in os.environ.items() if name not in self.withheld}
        # Nameless files, since a pipe that a grandchild holds open would never end.
        with TemporaryFile() as given, TemporaryFile() as output, TemporaryFile() as errors:
            given.write(launch.input.encode(errors="replace"))
            given.seek(0)
            status = _run_supervised(
                lambda: subprocess.Popen(  # noqa: S603 - no shell, and no stored text
                    [program, *launch.arguments],
                    stdin=given,
                    stdout=output,
                    stderr=errors,
                    cwd=empty,
                    env={**inherited, **self.variables, "PWD": str(empty)},
                    start_new_session=True,
                ),
                timeout,
                folder,
            )
            output.seek(0)
            errors.seek(0)
            return Ended(status, *(f.read().decode(errors="replace") for f in (output, errors)))


def _run_supervised(
    start: Callable[[], subprocess.Popen[bytes]], timeout: float, scratch: Path
) -> int:
    """Run a child that cannot outlive its time limit or Amnesia, and return its exit status.

    The child must lead a session of its own.
    """
    with _watcher(scratch) as watch:
        child = start()
        try:
            watch(child.pid)
            return child.wait(timeout)
        except BaseException:
            _end_with_descendants(child)
            raise


@contextmanager
def _watcher(scratch: Path) -> Iterator[Callable[[int], object]]:
    """Keep a shell that ends the child and removes `scratch` if this process dies.

    A signal handler would miss SIGKILL, and could not be set from the page's worker thread.
    """
    if sys.platform == "win32":  # a console that closes ends all its processes
        yield lambda _group: None
        return
    with subprocess.Popen(  # noqa: S603 - the script is fixed
        ["/bin/sh", "-c", _WATCHER_SCRIPT, "amnesia-watcher", scratch],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd="/",
        start_new_session=True,
    ) as shell:
        try:
            yield lambda group: shell.stdin and shell.stdin.write(b"%d\n" % group)
        finally:
            shell.kill()


def _end_with_descendants(child: subprocess.Popen[bytes]) -> None:
    """End the whole tree: what is on PATH is often only a script that starts the real program."""
    with suppress(OSError):
        if sys.platform == "win32":
            command = ["taskkill", "/T", "/F", "/PID", str(child.pid)]
            subprocess.run(command, capture_output=True, check=False)  # noqa: S603
        else:
            os.killpg(child.pid, signal.SIGKILL)
    child.kill()
    child.wait()
