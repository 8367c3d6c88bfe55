"""Claude Code's `history.jsonl` fills in the sessions whose transcripts are gone."""

from itertools import permutations

import pytest

from tests.builders import ClaudeSession, json_lines

NINE = 1_772_442_000_000  # when the builders' sessions start


def line(text, session="s1", seconds=0, project="/home/pat/shop"):
    pasted = {"1": {"content": "UNSEEN"}}
    fields = {"pastedContents": pasted, "timestamp": NINE + seconds * 1000, "project": project}
    return {"display": text, **fields, **({"sessionId": session} if session else {})}


def typed(home, *lines):
    (home / ".claude").mkdir(exist_ok=True)
    with (home / ".claude" / "history.jsonl").open("ab") as file:
        file.write(json_lines(*lines))


def test_a_gone_session_has_its_prompts_and_unknown_hours(amnesia, home):
    typed(home, line("add a retry"), line("!ls"), line("/resume", "never"), line("ok", seconds=60))

    report = amnesia.report()
    assert (report["sessions"], report["prompts"], report["active_hours"]) == (1, 2, None)
    assert amnesia.sessions()["claude-code:s1"]["project"] == "shop"
    assert b"UNSEEN" not in amnesia.stored_bytes()


@pytest.mark.parametrize("named", ["s1", "the-original-of-a-fork", None])
@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_nothing_counts_twice_in_any_order(amnesia, home, named, order):
    session = ClaudeSession(home).wait(seconds=1).prompt("add a retry")
    session.wait(minutes=3).prompt("see this trace")

    def come_and_go():
        session.write()
        amnesia("ingest")
        session.path.unlink()

    steps = (
        come_and_go,
        lambda: typed(home, line("add a retry", named), line("older", "s0", -9000)),
        lambda: typed(home, line("see [Pasted text #1]", named, 180)),
    )
    for step in order:
        steps[step]()
        amnesia("ingest")

    assert amnesia.texts(session) == ["add a retry", "see this trace"]
    assert list(amnesia.sessions()) == ["claude-code:s0", "claude-code:s1"]
    assert amnesia.report()["active_hours"] == 0.05


def test_lines_without_a_session_are_grouped_by_folder_and_day(amnesia, home):
    typed(home, line("a", None), line("b", None, 60), line("c", None, 90_000))
    typed(home, line("d", None, 120, project="/home/pat/blog"))

    assert [session["prompts"] for session in amnesia.sessions().values()] == [2, 1, 1]


@pytest.mark.parametrize("named", ["s1", None])
def test_a_forgotten_session_does_not_come_back_from_it(amnesia, home, named):
    path = ClaudeSession(home).prompt("about the merger").write()
    typed(home, line("about the merger", named))
    amnesia("ingest")
    amnesia("forget", "claude-code:s1", "--yes")
    path.unlink()
    amnesia.configure("exclude = ['/elsewhere']")  # so that every file is read again

    assert amnesia.sessions() == {}
    assert b"merger" not in amnesia.stored_bytes()
