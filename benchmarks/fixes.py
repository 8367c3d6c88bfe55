"""Replay histories in time order, and print the earlier fix that each failure would be offered.

`python -m benchmarks.fixes HOME...` reads each folder as a person's home, into a scratch store.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from amnesia.adapters import CLIENTS
from amnesia.core.strip.stripper import Stripper
from amnesia.core.strip.wrappers import own_words
from amnesia.core.timeline import Event, Kind, Outcome, Session
from amnesia.history.ingest.discovery import discover
from amnesia.history.live import LiveProject
from amnesia.serving.brief import failures
from amnesia.serving.brief.earlier_fixes import offer
from amnesia.serving.opening import open_user_store
from amnesia.store import Store, history

_EVENTS_AFTER = 14


def replay(store: Store, session: Session) -> Iterator[dict[str, object]]:
    """Yield each failure of a session, with its offer and what the session did next."""
    stored = history.session(store, session.id)
    if stored is None:
        return
    here = LiveProject(store, session.folder)
    here.project = stored.project_key
    events = sorted((e for e in session.events.values() if e.kind != Kind.USAGE), key=_time)
    own = {event.key for event in history.events(store, stored)}
    told = set()
    for position, event in enumerate(events):
        if event.key not in own:
            continue
        if _reaches_the_hook(session, event):
            failure = failures.of_command(event.shell, event.failure)
        elif event.kind == Kind.PROMPT and not event.subagent:
            prompt = own_words(event.text)
            if not (failure := failures.in_prompt(prompt, Stripper().text(prompt))):
                continue
        else:
            continue
        served = None
        if failure and failure.key not in told:
            served = offer(here, failure, session.id, event.at)
            told |= {failure.key} if served else set()
        after = events[position + 1 :][:_EVENTS_AFTER] if served else []
        yield {
            "session": session.id,
            "at": event.at,
            "command": event.shell,
            "failure": event.failure or event.text,
            "offer": served and served.text,
            "next": [[e.kind, e.outcome, e.shell or e.text or e.tool, *e.files] for e in after],
        }


def _reaches_the_hook(session: Session, event: Event) -> bool:
    mark = CLIENTS[session.client].dialect.shell.failure_mark
    return bool(event.shell and event.outcome is Outcome.FAILED and re.search(mark, event.failure))


def _time(event: Event) -> int:
    return event.at


def main(homes: list[str]) -> None:
    path = os.environ["PATH"]
    for home in homes:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ.clear()  # so that no variable points a client at other history
            os.environ.update(PATH=path, HOME=home, USERPROFILE=home, AMNESIA_HOME=scratch)
            subprocess.run([sys.executable, "-m", "amnesia", "ingest"], check=True, stdout=2)
            with open_user_store() as store:
                for found in discover(store.settings, lambda _: None):
                    for session in CLIENTS[found.source.client].read(found.source, None).sessions:
                        for row in replay(store, session):
                            print(json.dumps({"person": Path(home).name, **row}))


if __name__ == "__main__":
    main(sys.argv[1:])
