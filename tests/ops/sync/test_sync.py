import random
import shutil
import subprocess
import sys

import pytest
from freezegun import freeze_time
from google.api_core.exceptions import ServiceUnavailable
from google.cloud.firestore_v1.services.firestore import FirestoreClient

from amnesia.ops.sync import syncer as sync
from amnesia.store.cloud import firestore as database
from tests.builders import ClaudeSession, CodexSession
from tests.habits import proposal, say, work
from tests.ops.sync.conftest import free_port

pytestmark = pytest.mark.usefixtures("firestore")

RULE = "We always use zanzibar here."
STEPS = ["learn", "remember", "correct", "confirm", "undo", "forget", "drop", "rename"]
STEPS += ["session"] * 2 + ["sync"] * 3
# Dies, as if killed, when its second batch is in Firestore and not yet noted in the store.
DIE_MIDWAY = """
import os
from amnesia.ops.sync import syncer as sync
from amnesia.cli import run
sync.DOCUMENTS_A_BATCH, noted, record = 2, iter([False, True]), sync.Syncer._record_push
sync.Syncer._record_push = lambda *given: os._exit(9) if next(noted) else record(*given)
run(["sync", "--yes"])
"""


def settle(*machines):
    for machine in (*machines, *machines):
        machine.sync()


def test_nothing_goes_up_without_consent(machines, uploaded):
    laptop = machines[0]
    say(laptop.home, "a", "see /home/pat/acme/plan.md")
    assert "stripped sessions" in laptop.do("sync", status=1).err
    assert "sync" not in laptop.json("run")
    assert uploaded() == b""
    laptop.sync()
    assert (b"see [path]" in uploaded(), b"/home" in uploaded()) == (True, False)
    assert laptop.json("run")["sync"] == {"pulled": 0, "pushed": 0}


def test_hours_union_and_a_copied_session_counts_once(machines):
    laptop, desktop, _ = machines
    work(laptop.home, "a")
    shutil.copytree(laptop.home / ".claude", desktop.home / ".claude")
    work(desktop.home, "b", start="2026-03-02T09:30Z", client=CodexSession)
    settle(laptop, desktop)
    for machine in (laptop, desktop):
        report = machine.report()
        assert (report["sessions"], report["prompts"], report["active_hours"]) == (2, 26, 1.5)
        assert machine.sync() == {"pushed": 0, "pulled": 0, "reads": 1, "writes": 0, "deletes": 0}


def test_a_long_session_takes_a_few_documents_and_only_its_end_goes_again(machines):
    laptop, desktop, _ = machines
    session = ClaudeSession(laptop.home)
    for step in range(400):
        session.wait(seconds=5).prompt(f"step {step} " + "many words " * 350)
    session.write()
    assert laptop.sync()["pushed"] == 4
    session.wait(seconds=5).prompt("one more").write()
    assert laptop.sync()["pushed"] == 1
    desktop.sync()
    assert desktop.report()["prompts"] == 401


def test_two_concurrent_corrections_both_stay_whatever_the_clocks_say(machines):
    laptop, desktop, _ = machines
    wrong = laptop.remember("Use npm", "--global")
    settle(laptop, desktop)
    laptop.do("correct", wrong, "Use pnpm")
    with freeze_time("2019-01-01"):
        desktop.do("correct", wrong, "Install from the lockfile")
    settle(laptop, desktop)
    assert (
        sorted(laptop.beliefs())
        == sorted(desktop.beliefs())
        == ["Install from the lockfile", "Use pnpm"]
    )
    assert [step["what"] for step in desktop.json("why", wrong)["history"]] == [
        "written",
        "overruled",
        "overruled",
    ]


def test_of_two_opposed_rules_the_later_wins_on_both_machines(machines):
    laptop, desktop, _ = machines
    laptop.remember("Use pnpm", "--global")
    with freeze_time("2019-01-01"):
        desktop.remember("Use bun", "--global")
    settle(laptop, desktop)
    assert list(laptop.beliefs()) == list(desktop.beliefs()) == ["Use pnpm"]


def test_a_correction_beats_what_another_machine_inferred(machines):
    laptop, desktop, _ = machines
    say(laptop.home, "a", "We always squash commits before merging here.")
    say(
        desktop.home, "b", "From now on, always squash the commits before you merge to main.", day=9
    )
    for machine in (laptop, desktop):
        machine.do("run")
    assert len(desktop.beliefs()) == 1
    laptop.do("correct", next(iter(laptop.beliefs().values()))["id"])
    settle(desktop, laptop)
    assert laptop.beliefs() == desktop.beliefs() == {}


@pytest.mark.parametrize("what", ["belief", "session", "project"])
def test_a_forgotten_thing_is_deleted_everywhere_and_stays_so(machines, uploaded, what):
    laptop, desktop, spare = machines
    folder = "/home/pat/zanzibar" if what == "project" else "/home/pat/shop"
    for machine in (laptop, desktop, spare):
        session = say(machine.home, "a", RULE, cwd=folder)
        session.add({"type": "ai-title", "aiTitle": "Using zanzibar"}).write()
        machine.do("run")
    settle(laptop, desktop)
    assert b"zanzibar" in uploaded()
    (belief,) = laptop.beliefs().values()
    laptop.do(
        "forget",
        {"belief": belief["id"], "session": "claude-code:a", "project": "zanzibar"}[what],
        "--yes",
    )
    laptop.sync()
    assert b"zanzibar" not in uploaded()
    session.prompt("it grew on a machine that was away").write()
    settle(spare, desktop, laptop)
    for machine in machines:
        machine.do("run")
        assert b"zanzib" not in machine.stored_bytes().lower()
    assert b"zanzibar" not in uploaded()


def test_an_excluded_project_stays_at_home(machines, uploaded):
    laptop, desktop, _ = machines
    say(
        laptop.home,
        "a",
        RULE,
        "From now on keep answers short in all projects.",
        cwd="/home/pat/acme",
    )
    say(laptop.home, "b", "hello")
    laptop.do("run")
    laptop.configure('[sync]\nexclude = ["acmee"]')
    assert "no project here" in laptop.do("sync", "--yes", status=1).err
    laptop.configure('[sync]\nexclude = ["acme"]')
    desktop.remember("From the desktop", "--global")
    settle(laptop, desktop)
    assert [word in uploaded() for word in (b"hello", b"acme", b"zanzibar", b"answers")] == [
        True,
        False,
        False,
        False,
    ]
    assert (laptop.sync()["pushed"], desktop.sync()["pushed"]) == (0, 0)


def test_a_batch_is_paid_for_once(machines, gemini):
    laptop, desktop, _ = machines
    session = say(laptop.home, "a", "tabs, please")
    settle(laptop, desktop)
    gemini.answer({"beliefs": [proposal("Use tabs.", (session, "tabs, please"))]})
    laptop.do("distill", "--yes")
    assert desktop.json("distill", "--yes")["requests"] == 0
    assert list(desktop.beliefs()) == ["Use tabs."]


def test_a_sync_that_is_killed_midway_resumes(machines, monkeypatch):
    laptop, desktop, _ = machines
    for name in "abcdefg":
        say(laptop.home, name, f"hello {name}")
    laptop.do("ingest")
    assert (
        subprocess.run(
            [sys.executable, "-c", DIE_MIDWAY], capture_output=True, check=False
        ).returncode
        == 9
    )
    assert laptop.sync()["pushed"] == 4
    monkeypatch.setattr(sync, "DOCUMENTS_A_PAGE", 3)
    desktop.sync()
    assert desktop.state() == laptop.state()


def test_a_push_that_loses_the_race_merges_and_goes_again(machines, monkeypatch):
    laptop, desktop, _ = machines
    first = laptop.remember("Use npm", "--global")
    settle(laptop, desktop)
    laptop.do("correct", first, "Use pnpm")
    desktop.do("correct", first, "Install from the lockfile")
    swap = database.Firestore.swap

    def after_the_desktop(*arguments):
        monkeypatch.setattr(database.Firestore, "swap", swap)
        assert desktop.spawn("sync", stdout=subprocess.DEVNULL, stderr=None).wait() == 0
        return swap(*arguments)

    monkeypatch.setattr(database.Firestore, "swap", after_the_desktop)
    laptop.sync()
    assert sorted(laptop.beliefs()) == ["Install from the lockfile", "Use pnpm"]


def test_being_offline_only_delays_it(machines, monkeypatch, emulator):
    laptop = machines[0]
    laptop.sync()
    laptop.remember("Use pnpm")
    monkeypatch.setattr(database, "SECONDS", 0.3)
    monkeypatch.setenv("FIRESTORE_EMULATOR_HOST", f"127.0.0.1:{free_port()}")
    assert "cannot be reached" in laptop.do("sync", status=1).err
    assert "skipped" in laptop.json("run")["sync"]
    monkeypatch.setattr(database, "SECONDS", 30)
    monkeypatch.setenv("FIRESTORE_EMULATOR_HOST", emulator)
    assert laptop.sync()["pushed"] > 0


def test_a_wiped_database_is_filled_again(machines, firestore, uploaded):
    laptop = machines[0]
    say(laptop.home, "a", "hello")
    laptop.sync()
    for name in ("amnesia_control", "amnesia_bundles"):
        firestore.recursive_delete(firestore.collection(name))
    laptop.sync()
    assert b"hello" in uploaded()


@pytest.mark.parametrize("seed", [0, 1, 2, 39])
def test_three_stores_with_random_changes_converge(machines, seed):  # noqa: C901
    chance = random.Random(seed)
    for step in range(45):
        machine = chance.choice(machines)
        beliefs = [b["id"] for b in machine.json("beliefs")["beliefs"] if b["origin"] != "measured"]
        known = sorted(machine.sessions())
        name, project = f"s{chance.randrange(6)}", chance.choice(["shop", "blog"])
        match chance.choice(STEPS):
            case "session":
                rules = [f"We always use tool{name}x{n} here." for n in range(chance.randint(1, 3))]
                say(
                    machine.home,
                    name,
                    *rules,
                    cwd=f"/home/pat/{['shop', 'blog'][int(name[1]) % 2]}",
                )
            case "learn":
                machine.do("run")
            case "remember":
                machine.remember(f"Fact number {step}", "--global", "--topic", project)
            case "correct" if beliefs:
                machine.do("correct", chance.choice(beliefs), f"Correction {step}")
            case "confirm" if beliefs:
                machine.do("confirm", chance.choice(beliefs))
            case "undo" if any(b["author"] == "person" for b in machine.beliefs().values()):
                machine.do("undo")
            case "forget" if beliefs:
                machine.do("forget", chance.choice(beliefs), "--yes")
            case "drop" if known:
                machine.do("forget", chance.choice(known), "--yes")
            case "rename" if known:
                machine.do(
                    "projects",
                    "rename",
                    machine.json("projects")["projects"][0]["id"],
                    f"name{step}",
                )
            case "sync":
                machine.sync()
    for machine in (m for _ in range(3) for m in chance.sample(machines, 3)):
        machine.sync()
    assert [machine.sync()["pushed"] for machine in machines] == [0, 0, 0]
    assert machines[0].state() == machines[1].state() == machines[2].state()


def test_an_answer_that_breaks_off_midway_only_delays_it(machines, monkeypatch):
    laptop, desktop, _ = machines
    laptop.remember("Use pnpm", "--global")
    laptop.sync()
    run_query = FirestoreClient.run_query

    def breaking_off(*given, **options):
        yield next(run_query(*given, **options))
        raise ServiceUnavailable("Connection reset by peer")

    with monkeypatch.context() as patch:
        patch.setattr(FirestoreClient, "run_query", breaking_off)
        assert "cannot be reached" in desktop.do("sync", "--yes", status=1).err
    desktop.sync()
    assert list(desktop.beliefs()) == ["Use pnpm"]


@pytest.mark.parametrize("what", ["belief", "project"])
def test_what_went_up_before_it_was_excluded_can_be_forgotten(machines, uploaded, what):
    laptop, desktop, _ = machines
    session = say(laptop.home, "a", RULE, "hello", cwd="/home/pat/acme")
    session.add({"type": "ai-title", "aiTitle": "Using zanzibar"}).write()
    laptop.do("run")
    settle(laptop, desktop)
    laptop.configure('[sync]\nexclude = ["acme"]')
    session.wait(minutes=1).prompt("the merger").write()
    laptop.do("run")
    (belief,) = laptop.beliefs().values()
    laptop.do("forget", belief["id"] if what == "belief" else "acme", "--yes")
    say(laptop.home, "b", "more on the merger", cwd="/home/pat/acme", day=9)

    # A forgotten project is no longer known by its name, which must not hold its deletion back.
    laptop.do("sync", status=int(what == "project"))
    assert b"zanzibar" not in uploaded()
    assert b"merger" not in uploaded()
    assert (b"hello" in uploaded()) == (what == "belief")
    desktop.sync()
    assert b"zanzibar" not in desktop.stored_bytes()


def test_a_guard_reaches_the_other_machine_and_outlasts_an_agent_there(machines, monkeypatch):
    laptop, desktop, _ = machines
    with monkeypatch.context() as shell:
        shell.setenv("CLAUDECODE", "1")
        saved = laptop.json("remember", "Never use npm", "--global")["id"]
    settle(laptop, desktop)
    laptop.do("guard", saved, "--command", "npm", "--yes")
    with monkeypatch.context() as shell:
        shell.setenv("CLAUDECODE", "1")
        for text in ("Be brief", "Be kind"):  # so that its clock is ahead
            desktop.do("remember", text, "--global")
        desktop.do("correct", saved)
    settle(laptop, desktop)
    for machine in (laptop, desktop):
        assert machine.json("guard", saved)["guards"] == ["command:npm"]


def test_an_excluded_folder_stays_at_home_until_the_setting_goes(machines, uploaded):
    laptop, *_ = machines
    everywhere = "From now on keep answers short in all projects."
    say(laptop.home, "a", RULE, everywhere, cwd="/home/pat/acme")
    moved = say(laptop.home, "b", "a start")
    moved.envelope["cwd"] = "/home/pat/acme"
    moved.prompt("the merger closes in May").write()
    say(laptop.home, "c", "hello")
    laptop.do("run")
    laptop.configure('exclude = ["acme"]')
    laptop.sync()
    words = b"hello", b"acme", b"zanzibar", b"answers", b"merger"
    assert [word for word in words if word in uploaded()] == [b"hello"]
    laptop.configure("")
    laptop.sync()
    assert all(word in uploaded() for word in words)
