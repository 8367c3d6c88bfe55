"""One run of a hook: what the client sent, the time that is left, and the one answer.

Many runs end with nothing to say, so what only an answer or a fault needs is imported there.
"""

import json
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple, NoReturn, TypeVar

from amnesia.adapters.dialects import START, SUBAGENT, Dialect
from amnesia.core.errors import AmnesiaError
from amnesia.core.home import home_folder
from amnesia.serving.frame import NOTHING, ServedText
from amnesia.serving.hooks import stdin

if TYPE_CHECKING:
    from pathlib import Path

Result = TypeVar("Result")

_SECONDS_FOR_EXTRAS = 0.4


class HookCall(NamedTuple):
    client: str
    native_id: str = ""
    folder: str = ""
    transcript: str = ""
    prompt: str = ""
    source: str = ""
    """Why a session starts: `resume`, `compact` and so on."""
    command: str = ""
    output: str = ""
    call_id: str = ""
    tool: str = ""
    agent: str = ""
    """The id of the subagent that makes the call."""
    agent_kind: str = ""

    @property
    def session(self) -> str:
        return f"{self.client}:{self.native_id}" if self.native_id else ""


class HookContext:
    def __init__(self, client: str, event: str, dialect: Dialect) -> None:
        self.event, self.dialect = event, dialect
        self.call = HookCall(client)
        self.notice = ""
        """What is amiss, for the person. It is shown at the start of a session."""
        seconds = _seconds_for_extras()
        self.deadline = time.monotonic() + seconds
        """When extras are given up, on `time.monotonic`."""
        self._answering = threading.Lock()
        watchdog = threading.Timer(
            max(stdin.MAX_SECONDS, seconds + 1), self.fail, ["it ran out of time"]
        )
        watchdog.daemon = True
        watchdog.start()

    @property
    def home(self) -> "Path":
        from pathlib import Path

        return Path(home_folder())

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    def read_call(self) -> None:
        given = os.environ if self.dialect.uses_environment else stdin.given()
        if given is None:
            raise AmnesiaError("its input was not a JSON object")

        def at(key: str) -> object:
            outer, _, inner = key.partition(".")
            value = given.get(outer)
            return value.get(inner) if isinstance(value, dict) else None if inner else value

        def first_text(keys: tuple[str, ...]) -> str:
            values = (v[0] if isinstance(v, list) and v else v for v in map(at, keys))
            return next((value for value in values if isinstance(value, str) and value), "")

        fields = {name: first_text(keys) for name, keys in self.dialect.fields.items()}
        call, tag = HookCall(self.call.client, **fields), self.dialect.context_tag
        if tag and call.prompt.startswith(f"<{tag}>"):
            call = call._replace(prompt=call.prompt.rpartition(f"</{tag}>")[2].lstrip())
        # Cursor sends a URL's path, which on Windows is /c:/Users.
        folder = call.folder.removeprefix("/") if call.folder[2:3] == ":" else call.folder
        self.call = call._replace(folder=folder or os.getcwd())

    def race(self, owed: Result, improvements: Iterator[Result]) -> Result:
        """Return the last improvement that is ready by the deadline, or else what is owed.

        They may still be using the store afterwards, so the caller must not.
        """
        results = [owed]

        def improve() -> None:
            try:
                for result in improvements:
                    results.append(result)  # noqa: PERF402 - each is needed before the next is made
            except Exception as error:  # noqa: BLE001 - it must not cost what is owed
                self._log(error)

        if self.seconds_left > 0:
            (thread := threading.Thread(target=improve, daemon=True)).start()
            thread.join(self.seconds_left)
        return results[-1]

    def answer(self, served: ServedText = NOTHING, *, is_refusal: bool = False) -> NoReturn:
        """Print the answer, note what the session was told, and end the process."""
        self._answering.acquire()
        with suppress(Exception):
            sys.stdout.buffer.write(self._rendered(served, is_refusal=is_refusal))
            sys.stdout.flush()
            # A subagent has its parent's id, but what it was told the parent was not.
            if (served.beliefs or served.once) and self.event != SUBAGENT:
                self._note(served, is_refusal=is_refusal)
        os._exit(0)  # another thread may be blocked, and a clean shutdown is slow

    def fail(self, fault: str | BaseException) -> NoReturn:
        """Log a fault for `doctor`, and answer with nothing but a line for the person."""
        self.notice = f"Amnesia gave this session no memory: {self._log(fault)}"
        self.answer()

    def _rendered(self, served: ServedText, *, is_refusal: bool) -> bytes:
        dialect, text = self.dialect, served.text
        notice = (self.event == START and self.notice) or served.notice
        reply = dialect.refusal if is_refusal else dialect.replies.get(self.event)
        form = reply(dialect.events[self.event], text) if reply and text else {}
        if notice and dialect.shows_notices and isinstance(form, dict):
            form["systemMessage"] = notice
        if form and not isinstance(form, str):
            form = json.dumps(form, ensure_ascii=False)
        return str(form or "").encode(errors="replace")

    def _note(self, served: ServedText, *, is_refusal: bool) -> None:
        from amnesia.serving import notes

        session = self.call.session
        if is_refusal or not self.call.agent:
            notes.note_served(self.home, session, served.beliefs)
        for belief in served.beliefs if is_refusal else ():
            notes.note_refusal(self.home, session, belief)
        if session and self.event == START:
            notes.note_offered(self.home, session, served.once)
        else:
            notes.note_told(self.home, served.once)

    def _log(self, fault: str | BaseException) -> str:
        """Log a fault, and return its words. An unexpected error's own could quote a prompt."""
        from amnesia.core import journal

        words = str(fault) if isinstance(fault, str | AmnesiaError) else journal.describe(fault)
        words = words.encode(errors="replace").decode()
        hook = f"{self.call.client} {self.event}" if self.dialect.events else "? ?"
        entry = {"at": round(time.time() * 1000), "hook": hook, "fault": words}
        journal.add(self.home, "hooks", entry)
        return words


def _seconds_for_extras() -> float:
    given = os.environ.get("AMNESIA_HOOK_SECONDS", "")
    is_number = given.isascii() and given.replace(".", "", 1).isdigit()
    return min(float(given), 3600) if is_number else _SECONDS_FOR_EXTRAS
