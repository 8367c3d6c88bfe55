"""A made-up history in a throwaway store, which ends today."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from amnesia.core.belief import PERSON, RULE_TYPES, Author, Claim, Evidence, Status
from amnesia.core.period import Zone, now
from amnesia.core.settings import Settings
from amnesia.core.timeline import DAY
from amnesia.distill.offline import learning
from amnesia.history.ingest.places import Place, Places
from amnesia.history.ingest.worker import strip_session
from amnesia.history.selection import MADE_UP
from amnesia.memory import commands, guards, intake
from amnesia.ops.demo import script
from amnesia.ops.demo.life import live
from amnesia.store import (
    Store,
    beliefs,
    distilled,
    history,
    log,
    open_store,
    projects,
    served,
    writer,
)

_AUTHOR = Author.model("a made-up model")
_MAX_QUOTES = 3
_DAYS_IN_USE = 21
_DAYS_UNREAD = 2
"""The last days are left for "Learn with a model" to read."""
_SESSIONS_TO_A_REFUSAL = 4

# What Python, the clock and a model need. Any other variable might lead to a client's files.
_FOR_PYTHON = ("PATH", "SYSTEMROOT", "COMSPEC", "TEMP", "TMP", "TMPDIR", "TZ", "LANG")
_FOR_NETWORK = ("SSL_CERT_FILE", "HTTPS_PROXY", "NO_PROXY")
_KEPT_VARIABLES = (
    *_FOR_PYTHON,
    *_FOR_NETWORK,
    "GEMINI_API_KEY",
    "GOOGLE_API_KEY",
    "GOOGLE_GEMINI_BASE_URL",
)


@contextmanager
def demo_store(zone: Zone, *, learned: bool = False) -> Iterator[Store]:
    """Open a temporary store of made-up sessions, stripped and stored like any others."""
    with (
        TemporaryDirectory(prefix="amnesia-demo-", ignore_cleanup_errors=True) as home,
        open_store(Path(home), Settings()) as store,
    ):
        (store.home / MADE_UP).touch()
        places = Places(store)
        with store.writing():
            for session in live(zone, now()):
                place = Place(session.folder, session.remote, had_branch=True, repository=None)
                stripped = strip_session(session, place, store.settings)
                writer.save_session(store, stripped, *places.assign(place), resumed=False)
            places.save()
        if learned:
            learning.measure_habits(store, zone)
            learning.learn_from_words(store)
            _add_beliefs(store)
        yield store


@contextmanager
def demo_home() -> Iterator[None]:
    """Point the environment at the demo, so that nothing finds the real store or transcripts.

    It is never pointed back, since a request may still be at work when the server has stopped.
    """
    outside = dict(os.environ)
    with demo_store(Zone(), learned=True) as store:
        _put_to_use(store)
        nobody = store.home / "nobody"
        nobody.mkdir()
        # The person's own client would not be signed in, in a home that is nobody's.
        (store.home / "config.toml").write_text('[model]\nprovider = "gemini"\n', encoding="utf-8")
        os.environ.clear()
        os.environ.update(
            {name: outside[name] for name in outside if name.upper() in _KEPT_VARIABLES}
        )
        os.environ.update(AMNESIA_HOME=str(store.home), HOME=str(nobody), USERPROFILE=str(nobody))
        yield


def _add_beliefs(store: Store) -> None:
    """Add what a model and the made-up developer would have added."""
    intake.admit_all(store, [_claim(store, guess) for guess in script.GUESSES])
    for belief in beliefs.with_status(store):
        if better := script.CORRECTIONS.get(belief.text):
            commands.correct(store, belief.id, better, author=PERSON)
    for project, text in script.STATED:
        key = projects.find(store, project).key if project else None
        commands.remember(store, text, author=PERSON, scope=key)


def _put_to_use(store: Store) -> None:
    """Add a guard, and weeks of sessions that were given the memory and read by a model."""
    for belief in beliefs.with_status(store, [Status.ACTIVE]):
        if command := script.GUARDS.get(belief.text):
            guards.add(store, belief.id, guards.checked([command], []), author=PERSON)
    evidence = log.evidence_for(store, keys := beliefs.keys_with(store))
    said_in = {key: {item.session for item in evidence[key]} for key in keys}
    with store.writing():
        for number, session in enumerate(history.sessions(store)):
            days_ago = (now() - session.started_at) / DAY
            if days_ago > _DAYS_UNREAD:
                distilled.advance(store, session.id, session.ended_at)
            if not _DAYS_UNREAD < days_ago < _DAYS_IN_USE:
                continue
            # The script has the developer say a rule only to an agent that was not given it.
            told = [
                belief
                for belief in beliefs.served_in(store, session.project_key)
                if belief.type in RULE_TYPES and session.id not in said_in[belief.key]
            ]
            served.add(store, session.id, [belief.key for belief in told], session.started_at)
            for belief in told:
                if belief.guards and number % _SESSIONS_TO_A_REFUSAL == 0:
                    served.add_refusal(store, session.id, belief.key, session.started_at)


def _claim(store: Store, guess: script.Guess) -> Claim:
    """Build a claim whose evidence is the last few turns that really hold its quote."""
    project = projects.find(store, guess.project).key
    sessions = [s for s in history.sessions(store, project=project) if s.title == guess.title]
    evidence = tuple(
        Evidence(session.id, event.key, event.at, guess.quote)
        for session in sessions
        for event in history.events(store, session)
        if guess.quote in event.text
    )[-_MAX_QUOTES:]
    status = Status.SUGGESTED if guess.is_suggestion else Status.ACTIVE
    return Claim(guess.text, guess.type, project, _AUTHOR, evidence, status=status, strength=0.9)
