import pytest

from amnesia.history import live
from tests.builders import ClaudeSession, CodexSession

TASK = "Shared folders must show a new file to every member"
KEY = "ghp_" + "a1B2c3D4e5F6" * 3


@pytest.fixture
def points(amnesia):
    """Writes a session, and gives its handoff's points by name."""

    def read(session, *, ingested=True):
        session.write()
        if ingested:
            amnesia("ingest")
        lines = amnesia.json("handoff")["text"].splitlines()
        return dict(
            line[2:].split(": ", 1) for line in lines if line.startswith("- ") and ": " in line
        )

    return read


@pytest.mark.parametrize("assent", ["go ahead", "Yes, option 2 please", "lgtm!", "好的，继续吧"])
def test_a_go_ahead_stands_for_what_it_answered(lately, points, assent):
    session = lately().prompt("Speed up the pricing page").reply("Done.").prompt(TASK)
    found = points(session.reply("Shall I add a members table?").prompt(assent).limit())
    assert found["Objective"].endswith("Shall I add a members table?")
    assert found["The request before that"] == TASK


@pytest.mark.parametrize("ingested", [False, True])
def test_a_plan_is_not_the_last_reply_and_finishes_no_turn(amnesia, lately, points, ingested):
    session = lately().prompt(TASK).reply("I have read the code.")
    session.call("ExitPlanMode", plan="# Share\n\nAdd a table.\n\nAll tests pass.").result("ok")
    found = points(session, ingested=ingested)
    assert found["Last reply (claimed, not verified)"] == "I have read the code."
    assert found["Tests"] == "no test run is recorded"
    assert "finished its turn" not in amnesia.json("handoff")["text"]


def test_a_remark_or_a_resumption_does_not_replace_the_task(lately, points):
    session = lately().prompt(TASK).shell("ls").prompt("call the table grants").shell("ls")
    found = points(session.limit().prompt("continue").shell("ls"))
    assert (found["Objective"], found["Also said"]) == (TASK, "call the table grants | continue")


@pytest.mark.parametrize("client", [ClaudeSession, CodexSession])
@pytest.mark.parametrize("ingested", [False, True])
def test_a_pipe_hides_no_failure_and_files_have_their_paths(
    amnesia, home, lately, points, shop, client, ingested
):
    session = lately(client=client).prompt(TASK).edit(shop / "api" / "index.ts")
    session.edit(shop / "web" / "index.ts").edit(home / "diary" / "notes.md")
    session.shell("pytest 2>&1 | tail -3", output="FAILED t/a.py::test_walrus - assert 0\n1 failed")
    found = points(session.reply("Done."), ingested=ingested)
    assert found["Failing tests"] == "t/a.py::test_walrus"
    assert found["Edited"] == "api/index.ts, web/index.ts, notes.md (outside the project)"
    assert "Handoff" in amnesia.json("context")["text"]
    amnesia("handoff", "save", "now")
    assert "the last test run failed" in amnesia.json("handoff", "pull")["text"]
    assert b"walrus" not in amnesia.stored_bytes()


@pytest.mark.parametrize(
    ("command", "output", "name"),
    [
        ("go test ./...", "--- FAIL: TestShare (0.05s)\nFAIL", "TestShare"),
        ("cargo test", "test share::sees ... FAILED", "share::sees"),
        ("bun test", "(fail) share > sees [1.20ms]", "share > sees"),
        ("npx vitest", "\x1b[31m FAIL \x1b[0m a.test.ts > sees", "a.test.ts > sees"),
        ("npm run test:unit", "  ● share › sees", "share › sees"),
        ("make check", "FAIL: test_sees (t.Share)", "test_sees (t.Share)"),
        ("bats test", "ok 1 lists\nnot ok 2 sees", "sees"),
        ("pytest", f"FAILED a.py::test_key[{KEY}]", "a.py::test_key[[secret]]"),
    ],
)
def test_failing_tests_are_named(lately, points, command, output, name):
    session = lately().prompt(TASK).shell(f"{command} | tail", output=output)
    assert points(session)["Failing tests"] == name


@pytest.mark.parametrize(
    ("command", "ok", "output", "verdict"),
    [
        ("pytest", True, "", "run passed"),
        ("pytest | tail", True, "12 passed, 0 failed, 1 xfailed", "run passed"),
        ("pytest | head -1", True, "collecting", "not recorded"),
        ("pytest || true", True, "", "not recorded"),
        ("pytest | grep FAILED", False, "", "not recorded"),
        ("pytest && git push", False, "12 passed\nrejected", "not recorded"),
        ("pytest", True, "Command running in background with ID: b1", "not recorded"),
        ("git log", True, "FAILED a.py::test_old\n1 failed", "no test run"),
        ("test -f a.py", False, "", "no test run"),
    ],
)
def test_a_run_passes_only_on_evidence(lately, points, command, ok, output, verdict):
    assert verdict in points(lately().prompt(TASK).shell(command, ok=ok, output=output))["Tests"]


def whole_list(session):
    items = [("Add the table", "completed"), ("Notify members", "in_progress"), (KEY, "pending")]
    if isinstance(session, CodexSession):
        return session.call("update_plan", plan=[{"step": t, "status": s} for t, s in items])
    return session.call("TodoWrite", todos=[{"content": t, "status": s} for t, s in items])


def one_by_one(session):
    for number, subject in enumerate(("Add the table", "Notify members", KEY, "Dropped"), 7):
        session.call("TaskCreate", subject=subject).result(f"Task #{number} created successfully")
    for number, status in (("7", "completed"), ("8", "in_progress"), ("10", "deleted")):
        session.call("TaskUpdate", taskId=number, status=status).result()
    return session


@pytest.mark.parametrize(
    ("client", "keep"),
    [(ClaudeSession, whole_list), (CodexSession, whole_list), (ClaudeSession, one_by_one)],
)
def test_the_open_to_dos_are_listed(lately, points, client, keep):
    assert points(keep(lately(client=client).prompt(TASK)))["To-do list"] == (
        "1 done, ending with: Add the table | [in progress] Notify members | [to do] [secret]"
    )


def test_a_list_from_before_the_part_that_was_skipped_is_not_trusted(lately, points, monkeypatch):
    monkeypatch.setattr(live, "_MAX_END_BYTES", 20_000)
    session = whole_list(lately().prompt(TASK)).result().shell("cat log", output="x " * 20_000)
    assert "To-do list" not in points(session.shell("ls"))


def test_an_approved_plan_is_outlined(lately, points):
    plan = "# Sharing\nProse.\n## Schema\n```sh\n# a comment\n```\n## Notify\n<private>\n# Ada"
    session = lately().prompt(TASK).call("ExitPlanMode", plan=plan).result("Approved")
    assert points(session)["Plan"] == "(approved) Sharing / Schema / Notify"


@pytest.mark.parametrize("approved", [True, False])
def test_an_approved_plan_replaces_the_remark_before_it(lately, points, approved):
    session = lately().prompt(TASK).reply("Do guests count?").prompt("nah, leave them out")
    session.call("ExitPlanMode", plan="Add a members table")
    found = points(session.result("Approved") if approved else session)
    assert found["Objective"].startswith("carry out the plan") == approved
    assert "nah, leave them out" in found.values()


def test_to_dos_are_ticked_off_though_their_numbers_were_not_recorded(lately, points):
    session = lately().prompt(TASK)
    for subject in ("Add the table", "Notify members"):
        session.call("TaskCreate", subject=subject).result("")
    session.call("TaskUpdate", taskId="1", status="completed").result()
    assert points(session)["To-do list"] == (
        "1 done, ending with: Add the table | [to do] Notify members"
    )


@pytest.mark.parametrize("ingested", [False, True])
def test_a_session_that_was_opened_with_a_plan_has_a_handoff(amnesia, lately, points, ingested):
    session = lately().user(f"Implement the following plan:\n\nAdd a walrus table, key {KEY}")
    found = points(session.reply("Starting.").shell("ls").limit(), ingested=ingested)
    assert found["Objective"].startswith("carry out the plan")
    assert found["Plan"] == "(approved) Add a walrus table, key [secret]"
    amnesia("handoff", "save", "now")
    assert KEY.encode() not in amnesia.stored_bytes()


def test_a_command_to_the_client_does_not_take_over_a_turn(lately, points):
    session = lately().prompt(TASK).user("<command-name>/context</command-name>").shell("ls")
    assert points(session)["Objective"] == TASK


def test_steps_show_what_was_done_since_the_last_reply_but_no_argument(lately, points, shop):
    session = lately().prompt(TASK).reply("I will look.")
    session.call("Read", file_path=str(shop / "src" / "a.py")).result()
    session.shell("mysql -u root walrus < db/seed.sql", ok=False).call("Bash", command="make")
    assert points(session)["Steps since"] == (
        "read src/a.py -> `mysql`: db/seed.sql (failed) -> `make` (no result yet)"
    )


def test_a_remark_on_the_way_is_not_the_end_of_a_turn(amnesia, lately):
    session = lately(client=CodexSession).prompt(TASK)
    content = [{"type": "output_text", "text": "The tests are running."}]
    session.item("message", role="assistant", phase="commentary", content=content)
    session.write()
    assert amnesia.json("handoff")["ended"] == "unknown"


def test_the_store_answers_when_the_transcript_is_gone(amnesia, lately, shop):
    session = lately().prompt(TASK).edit(shop / "src" / "a.py").shell("pytest | tail").limit()
    session.write()
    amnesia("ingest")
    session.path.unlink()
    text = amnesia.json("handoff")["text"]
    assert all(part in text for part in (TASK, "- Edited: a.py", "outcome is not recorded"))
