"""OpenCode 2's tables, alone and beside those of version 1."""

import pytest

from amnesia.ops.schedule.install_record import capture_variables
from tests.adapters.samples import plain_work
from tests.builders.databases import OpenCode2Session, OpenCodeSession

ABORTED = {"type": "aborted", "message": "Step interrupted"}


def test_an_upgrade_adds_nothing_and_either_version_may_go_on(amnesia, home, calls):
    old, new = plain_work(OpenCodeSession(home)), plain_work(OpenCode2Session(home))
    old.write()
    amnesia("ingest")
    new.write()
    assert amnesia.json("ingest")["new_events"] == 0

    new.wait(minutes=1).prompt("ship it").write()
    OpenCodeSession(home, "later").prompt("back to the old one").write()

    assert amnesia.texts(new) == ["add a retry to the café's cart", "and log it", "ship it"]
    assert amnesia.report()["prompts"] == 4
    assert calls(new, "tool") == [("bash",), ("edit",)]


def test_parts_are_read_from_their_own_table(amnesia, home, calls):
    session = plain_work(OpenCode2Session(home))
    session.streamed = True
    session.write()

    assert amnesia.texts(session, "reply") == ["Done."]
    assert calls(session, "outcome") == [("failed",), ("ok",)]


@pytest.mark.parametrize(
    ("kind", "message", "result", "words"),
    [
        ("aborted", "The user declined this tool call", "refused", []),
        ("permission.rejected", "no npm", "refused", ["no npm"]),
        ("permission.rejected", "Permission denied: shell", "unknown", []),
        ("aborted", "Tool execution interrupted", "unknown", []),
        ("tool.execution", "No such file", "failed", []),
    ],
)
def test_only_the_person_refuses_a_call(amnesia, home, calls, kind, message, result, words):
    error = {"type": kind, "message": message}
    session = OpenCode2Session(home).prompt("go").call("shell", {}, status="error", error=error)
    session.write()

    assert calls(session, "outcome") == [(result,)]
    assert amnesia.texts(session, "feedback") == words


def test_each_ending_counts_once(amnesia, home, kinds):
    limit = {"type": "provider.rate-limit", "message": "Slow down"}
    declined = {"type": "aborted", "message": "The user declined this tool call"}
    session = OpenCode2Session(home)
    for error, ending in ((limit, "failed"), (ABORTED, "interrupted")):
        session.prompt("go").wait(seconds=1).message("assistant", error=error)
        session.message("idle", outcome=ending, error=error).wait(seconds=1)
        session.prompt("go").wait(seconds=1).message("idle", outcome=ending, error=error)
        session.wait(seconds=1)
    session.call("shell", {}, ABORTED, status="error", error=declined)
    session.message("idle", outcome="interrupted").wait(seconds=1)
    session.message("compaction", status="failed").message("compaction", status="completed")
    session.wait(seconds=1).message("shell", command="make test").message("hologram").write()

    assert amnesia.json("ingest")["unknown_records"] == {"opencode": {"hologram": 1}}
    assert [kind for kind in kinds(session) if kind != "prompt"] == [
        *("limit", "limit", "interrupt", "interrupt", "tool", "compaction", "command")
    ]


def test_a_tool_that_a_script_calls_counts_as_that_tool(amnesia, home, calls):
    inner = {"toolCalls": [{"tool": "amnesia.learn_from_history", "status": "completed"}]}
    session = OpenCode2Session(home).prompt("learn").call("execute", {}, metadata=inner)
    session.wait(seconds=1).reply("You said UNSEEN.").write()

    assert calls(session, "tool") == [("execute",), ("amnesia_learn_from_history",)]
    assert not any(amnesia.texts(session, "reply"))


def test_a_quoted_prompt_in_a_session_on_screen_is_the_persons(amnesia, home):
    session = OpenCode2Session(home).prompt('"no such table"')
    session.viewed_at = session.milliseconds
    session.write()

    assert amnesia.texts(session) == ['"no such table"']
    assert not amnesia.sessions()[session.session_id]["automated"]


@pytest.mark.parametrize("name", ["work.sqlite", "{home}/elsewhere/work.sqlite"])
def test_the_database_is_found_where_its_variable_says(amnesia, home, monkeypatch, name):
    written = OpenCode2Session(home).prompt("add a retry").write()
    name = name.format(home=home)
    (moved := written.parent / name).parent.mkdir(exist_ok=True)
    written.rename(moved)
    monkeypatch.setenv("OPENCODE_DB", name)

    assert amnesia.report()["prompts"] == 1
    assert capture_variables()["OPENCODE_DB"] == name
