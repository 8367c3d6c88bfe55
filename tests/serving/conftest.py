import json
import os
from datetime import UTC, datetime, timedelta

import pytest

from tests.builders import ClaudeSession
from tests.repositories import repository


@pytest.fixture
def shop(home, monkeypatch):
    """A repository, which is the working folder."""
    folder = repository(home / "shop")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def lately(home, shop):
    """Starts a session in the shop, some minutes ago."""

    def start(name="old", minutes=30, client=ClaudeSession, **options):
        began = datetime.now(UTC) - timedelta(minutes=minutes)
        return client(home, name, **{"cwd": shop, "start": began, **options})

    return start


@pytest.fixture
def hook(amnesia, shop):
    """Runs a hook as a client does, and gives what it printed. It has all the time it needs."""

    def run(event, client="codex", *, stdin=None, seconds=60, **fields):
        given = (
            json.dumps({"session_id": "new", "cwd": str(shop), **fields})
            if stdin is None
            else stdin
        )
        environment = os.environ | {"AMNESIA_HOOK_SECONDS": str(seconds)}
        process = amnesia.spawn("hook", client, event, stdin=-1, env=environment)
        out, _ = process.communicate(given)
        assert process.returncode == 0
        return out

    return run


@pytest.fixture
def told(hook):
    """The text that a hook adds to the model's context."""

    def run(*arguments, **fields):
        out = hook(*arguments, **fields)
        return json.loads(out)["hookSpecificOutput"]["additionalContext"] if out else ""

    return run
