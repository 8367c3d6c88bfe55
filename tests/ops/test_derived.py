"""What is kept between passes never changes a result, and forgetting reaches it."""

import random
import shutil
import sys
from datetime import timedelta

import pytest
from freezegun import freeze_time

from amnesia.cli.opening import opened
from amnesia.distill.offline import guesses, learning
from amnesia.distill.offline.rules import claims
from amnesia.measure import episodes, frames, stuck
from amnesia.store import derived, history, parallel, utterances
from benchmarks.rules.scoring import learned
from tests.builders import ClaudeSession
from tests.habits import say, work
from tests.measure.stuck.history import LOGIN, ask, edit

_RULES = (
    "never push to main",
    "please keep each commit small and atomic",
    "from now on use pnpm instead of npm",
)
_PROMPTS = (*_RULES, *_RULES, *LOGIN, "add a footer", "that fixed it")
_COMMANDS = ("pytest", "pytest", "uv sync", "git commit -m step")
_STATUSES = [f"--status={name}" for name in ("active", "suggested", "superseded", "retracted")]
_STEPS = 10


@pytest.fixture(autouse=True)
def _small_limits(monkeypatch):
    """Make a few sessions behave as a long history does."""
    monkeypatch.setattr(frames, "WORTH_CACHING", 1)
    monkeypatch.setattr(claims, "MAX_PROMPTS_RANKED", 20)


class Life:
    """Random things that happen to a store, here and on a second machine."""

    def __init__(self, seed, home, amnesia, monkeypatch):
        self.random, self.amnesia, self.monkeypatch = random.Random(seed), amnesia, monkeypatch
        self.here = home, amnesia.folder
        self.there = home.with_name("other-home"), home.with_name("other-store")
        self.there[0].mkdir()
        self.sessions = []

    def go_to(self, home, folder):
        self.monkeypatch.setenv("HOME", str(home))
        self.monkeypatch.setenv("AMNESIA_HOME", str(folder))

    def talk(self, session):
        is_stuck = self.random.random() < 0.4
        for prompt in LOGIN if is_stuck else self.random.sample(_PROMPTS, 3):
            session.wait(minutes=self.random.choice((1, 4, 4, 40, 900))).prompt(prompt)
            session.shell(self.random.choice(_COMMANDS), ok=self.random.random() < 0.8)
            session.wait(minutes=2).reply("I changed it.")
        session.write()
        self.sessions += [] if session in self.sessions else [session]

    def start(self, home=None):
        day, project = self.random.randint(1, 9), ("shop", "blog")[len(self.sessions) % 2]
        options = {"start": f"2026-03-0{day}T09:00Z", "cwd": f"/home/pat/{project}"}
        self.talk(ClaudeSession(home or self.here[0], f"s{len(self.sessions)}", **options))

    def append(self):
        self.talk(self.random.choice(self.sessions))

    def fork(self):
        self.talk(self.random.choice(self.sessions).fork(f"s{len(self.sessions)}"))

    def correct(self):
        if ids := sorted(belief["id"] for belief in self.amnesia.beliefs().values()):
            self.amnesia("correct", self.random.choice(ids))

    def forget(self):
        ids = [*self.amnesia.sessions(), *(b["id"] for b in self.amnesia.beliefs().values())]
        if ids:
            self.amnesia("forget", self.random.choice(sorted(ids)), "--yes")

    def merge(self):
        self.amnesia("projects", "merge", "shop", "blog")

    def sync(self):
        """Trade everything with the other machine, which works or forgets meanwhile."""
        parcel = self.here[0].with_name(f"parcel-{self.random.random()}.jsonl")
        self.amnesia("export", parcel)
        self.go_to(*self.there)
        self.amnesia("import", parcel)
        self.random.choice((lambda: self.start(self.there[0]), self.forget))()
        parcel.unlink()
        self.amnesia("export", parcel)
        self.go_to(*self.here)
        self.amnesia("import", parcel)

    def results(self):
        amnesia = self.amnesia
        # A backup is due by the age of a file, which a copy changes.
        stages = amnesia.json("run") | {"backup": None}
        return {
            "pass": stages,
            "report": amnesia.report(),
            "part": amnesia.json("report", "--since=2026-03-04", "--until=2026-03-07"),
            "stuck": amnesia.json("stuck", "--all"),
            "beliefs": amnesia.beliefs(*_STATUSES),
        }


@pytest.mark.parametrize("seed", range(2))
def test_any_order_of_changes_equals_working_from_nothing(seed, home, amnesia, monkeypatch):
    life = Life(seed, home, amnesia, monkeypatch)
    steps = [life.start, life.append, life.fork, life.correct, life.forget, life.sync, life.merge]
    steps += life.random.choices(steps[:3], k=_STEPS - len(steps))
    life.random.shuffle(steps)
    for _ in range(6):
        life.start()
    with freeze_time("2026-04-01") as clock:
        life.results()
        for number, step in enumerate(steps):
            clock.tick(timedelta(minutes=1))
            step()
            copy = home.with_name(f"copy-{number}")
            amnesia("ingest")
            shutil.copytree(amnesia.folder, copy, ignore=shutil.ignore_patterns("cache"))
            kept = life.results()
            life.go_to(home, copy)
            assert kept == life.results(), [step.__name__ for step in steps[: number + 1]]
            life.go_to(*life.here)
            _agrees_with_reading_every_prompt()


def _agrees_with_reading_every_prompt():
    with opened(catch_up=False) as store:
        sessions = history.sessions(store)
        said = utterances.utterances(store, sessions)
        expected = guesses.unforgotten(store, learned(said), said)
        assert learning.claims_in(store, sessions) == expected


def test_a_pass_reads_only_the_session_that_changed(home, amnesia, monkeypatch):
    monkeypatch.setattr(claims, "MAX_PROMPTS_RANKED", 1000)
    ask(home, *LOGIN, attempt=edit, start="2025-03-02T09:00Z")
    for day in 3, 4, 5:
        say(home, f"day-{day}", *_RULES, day=day)
    amnesia("run")
    work(home, "new", start="2026-03-09T09:00Z")
    read = set()

    def watch(module, name):
        function = getattr(module, name)

        def watched(store, what, *more, **options):
            read.update(s.id for s in ([what] if hasattr(what, "id") else what))
            return function(store, what, *more, **options)

        monkeypatch.setattr(module, name, watched)

    for module, names in (
        (history, ("events", "event_columns")),
        (utterances, ("utterances", "programs_run", "times")),
        (episodes.queries, ("asks",)),
    ):
        for name in names:
            watch(module, name)
    amnesia("run")
    assert (amnesia.report()["sessions"], read) == (5, {"claude-code:new"})


@pytest.fixture
def _in_workers(monkeypatch):
    monkeypatch.setattr(parallel, "SESSIONS_AT_ONCE", 2)
    monkeypatch.setattr(parallel, "WORTH_PROCESSES_SECONDS", -1)


@pytest.mark.parametrize("folder", ["holds a module", "is gone"])
def test_worker_processes_give_the_same_report(home, amnesia, request, monkeypatch, folder):
    if folder == "is gone" and sys.platform == "win32":
        pytest.skip("Windows does not let a working folder go")
    for day in 3, 4, 5:
        say(home, f"day-{day}", *_RULES, day=day)
    ask(home, *LOGIN, attempt=edit, start="2026-03-07T09:00Z")
    amnesia("run")
    alone = amnesia.report()
    assert (len(alone["stuck"]), bool(alone["repeated"])) == (1, True)
    derived.delete_all(amnesia.folder)
    request.getfixturevalue("_in_workers")
    (here := home / "checkout").mkdir()
    monkeypatch.chdir(here)
    if folder == "is gone":
        here.rmdir()
    else:
        (here / "signal.py").write_text("open('ran', 'w').close()")
    assert amnesia.report() == alone
    assert not (here / "ran").exists()


@pytest.mark.usefixtures("_in_workers")
def test_workers_do_not_show_what_was_written_after_the_snapshot(home, amnesia):
    days = [ClaudeSession(home, f"s{n}", start=f"2026-03-0{n}T09:00Z") for n in range(1, 5)]
    for session in days:
        session.prompt("add a footer").write()
    with opened() as store, store.snapshot():
        sessions = history.sessions(store)
        days[-1].wait(minutes=1).prompt("and a header").write()
        amnesia("ingest")
        counts = list(parallel.in_batches(store, sessions, history.prompt_counts))
    assert [list(batch.values()) for batch in counts] == [[1, 1], [1, 1]]


def test_a_result_of_other_code_is_not_used(home, amnesia, monkeypatch):
    ask(home, *LOGIN)
    assert len(amnesia.json("stuck", "--all")["stuck"]) == 1
    monkeypatch.setattr(stuck, "find", lambda *_, **__: [])
    assert len(amnesia.json("stuck", "--all")["stuck"]) == 1
    monkeypatch.setattr(derived, "_version", lambda: 2)
    assert amnesia.json("stuck", "--all")["stuck"] == []


@pytest.mark.parametrize("what", ["claude-code:s1", "shop"])
def test_forgetting_reaches_what_is_kept(home, amnesia, what):
    ask(home, "never deploy to zanzibar", "zanzibar login is blank", *LOGIN[1:])
    say(home, "other", "never push to main", day=5, cwd="/home/pat/blog")
    amnesia("run")
    cache = amnesia.folder / "local" / "cache" / "derived.db"
    assert b"zanzibar" in b"".join(file.read_bytes() for file in cache.parent.iterdir())
    amnesia("forget", what, "--yes")
    assert b"zanzibar" not in amnesia.stored_bytes()
    amnesia("run")
    assert (cache.exists(), b"zanzibar" in amnesia.stored_bytes()) == (True, False)
