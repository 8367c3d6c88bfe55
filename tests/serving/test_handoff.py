import pytest

from tests.builders import CodexSession
from tests.repositories import git, repository

GOAL = "Add refunds to the checkout. Don't touch the invoices."


def test_work_is_carried_across_a_limit(lately, told, shop):
    session = lately().prompt(GOAL).edit(shop / "refund.py").shell("uv run pytest", ok=False)
    session.reply("All tests pass.").prompt("now the partial refunds").limit().write()
    git(shop, "switch", "-c", "refunds")
    git(shop, "commit", "--allow-empty", "-m", "Start refunds")
    (shop / "refund é.py").write_text("")
    brief = told("session-start")
    for expected in (
        "Handoff from Claude Code, 30 min ago (claude-code:old)",
        "- Ended: the client reported its usage limit",
        f"- Earlier requests, oldest first: {GOAL}",
        "- Constraints stated: Don't touch the invoices.",
        "- Objective: now the partial refunds",
        "- Tests: the reply says tests pass; the last test run failed",
        "- Still failing when last run: uv run pytest",
        "- Branch: refunds (that session was on main)",
        "- Uncommitted: refund é.py",
        "Start refunds",
    ):
        assert expected in brief


@pytest.mark.parametrize(
    ("minutes", "ending", "ended", "offered"),
    [
        (30, lambda s: s.reply("You've hit your limit, I think."), "finished", False),
        (30, lambda s: s.shell("npm test", ok=False).reply("Done."), "finished", True),
        (30, lambda s: s.interrupt(), "interrupt", True),
        (30, lambda s: s.call("Bash", command="make"), "unknown", True),
        (0, lambda s: s.call("Bash", command="make"), "unknown", False),
        (30, lambda s: s.limit().prompt("again").reply("Done."), "finished", False),
        (3000, lambda s: s.limit(), "limit", False),
    ],
)
def test_only_recent_unfinished_work_is_offered_unasked(
    amnesia, lately, minutes, ending, ended, offered
):
    ending(lately(minutes=minutes).prompt(GOAL)).write()
    assert amnesia.json("handoff")["ended"] == ended
    assert ("Handoff" in amnesia.json("context")["text"]) == offered


@pytest.mark.parametrize("ingested", [False, True])
def test_never_from_another_project_or_a_program(home, amnesia, lately, told, ingested):
    lately("a", cwd=repository(home / "shop-two")).prompt(GOAL).limit().write()
    lately("b", cwd=repository(home / "x" / "shop"), client=CodexSession).prompt(
        GOAL
    ).limit().write()
    lately("c", headless=True).prompt(GOAL).limit().write()
    if ingested:
        amnesia("ingest")
    assert told("session-start") == ""


def test_it_joins_what_is_stored_to_what_is_new(amnesia, lately, told):
    session = lately(client=CodexSession).prompt(GOAL).call("exec_command", cmd="go test ./...")
    session.write()
    amnesia("ingest")
    session.result(
        "Wall time: 1 seconds\nProcess exited with code 1\nOutput:\nFAIL"
    ).limit().write()
    brief = told("session-start", "claude-code")
    assert (GOAL in brief, "the last test run failed" in brief) == (True, True)


def test_unread_turns_lose_a_password_that_stored_turns_told(amnesia, lately, told):
    session = lately().prompt(f"{GOAL} The password is Heron#2207")
    session.write()
    amnesia("ingest")
    session.prompt("now type Heron#2207 into the python3 shell").limit().write()
    assert "now type [secret] into the python3 shell" in told("session-start")


def test_a_resumed_session_or_later_work_needs_no_handoff(lately, told):
    lately().prompt(GOAL).limit().write()
    assert told("session-start", source="resume") == ""
    lately("later", minutes=5, client=CodexSession).prompt("finish the refunds").reply(
        "Done."
    ).write()
    assert told("session-start") == ""


def test_a_forgotten_session_is_not_handed_over(amnesia, lately, told):
    session = lately().prompt(GOAL).reply("On it.")
    session.write()
    amnesia("handoff", "save", "first")
    amnesia("forget", "claude-code:old", "--yes")
    session.prompt("more refunds").limit().write()
    assert told("session-start") == ""
    assert b"refunds" not in amnesia.stored_bytes()


def test_checkpoints_keep_the_stripped_end_of_the_conversation(amnesia, lately, shop):
    session = lately().prompt(f"{GOAL} <private>walrus</private>").reply("Halfway there.")
    session.write()
    amnesia("handoff", "save", "before lunch")
    session.prompt("something else").write()
    amnesia("handoff", "save", "other")
    amnesia("handoff", "save", "other")
    assert [c["label"] for c in amnesia.json("handoff", "list")["checkpoints"]] == [
        "other",
        "before lunch",
    ]
    (shop / "new.py").write_text("")
    text = amnesia.json("handoff", "pull", "lunch")["text"]
    assert [
        part in text for part in ("- Agent: Halfway there.", "new.py", "walrus", "something else")
    ] == [True, True, False, False]
    assert "before lunch" in amnesia("handoff", "pull", "supper", status=2).err


def test_a_note_reaches_the_next_session_exactly_and_once(amnesia, told):
    note = "Start at step 3:  the *index* is `half` built"
    amnesia("handoff", "note", note)
    assert note in amnesia.json("context")["text"]
    assert note in told("session-start", session_id="probe")
    amnesia("ingest")
    assert note in told("session-start")
    amnesia("ingest")
    told("prompt", prompt="carry on")
    assert told("session-start", session_id="later") == amnesia.json("context")["text"] == ""
