import os
import signal

import psutil
import pytest

from amnesia.measure.sql import limits
from tests.builders import ClaudeSession
from tests.habits import work

ENDLESS = "SELECT count(*) FROM range(1000000000000) WHERE hash(range) = 1"


def rows(amnesia, query, *options):
    return amnesia.json("sql", query, *options)["rows"]


def test_the_tables_agree_with_the_report(home, amnesia):
    work(home)
    query = """
        SELECT project, prompts, minutes, (SELECT sum(output_tokens) FROM events)
        FROM sessions JOIN spans ON session = id
    """
    assert rows(amnesia, query) == [["shop", 13, 60, 260]]


def test_lists_times_and_nulls(home, amnesia):
    ClaudeSession(home).prompt("go").shell("git add x && git commit").write()
    query = "SELECT \"at\", programs, files, text FROM events WHERE kind = 'tool'"
    assert rows(amnesia, query, "--tz", "Asia/Tokyo") == [
        ["2026-03-02T18:00:00+09:00", ["git add", "git commit"], None, None]
    ]


def test_every_type_has_a_json_form(amnesia):
    query = "SELECT 1.5, 1::HUGEINT << 80, DATE '2026-03-02', {'a': [INTERVAL 1 HOUR]}, true"
    assert rows(amnesia, query) == [[1.5, str(1 << 80), "2026-03-02", {"a": ["1:00:00"]}, True]]


def test_a_result_cannot_drive_the_terminal(amnesia):
    assert "\x1b" not in amnesia("sql", "SELECT chr(27) || '[2J' AS a").out


def test_without_a_query_the_tables_are_listed(amnesia):
    assert [name for name, _ in rows(amnesia, "")] == ["sessions", "events", "spans"]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("DELETE FROM events", "can only be read"),
        ("SELECT 1; SELECT 2", "one SELECT"),
        ("COPY events TO 'out.csv'", "can only be read"),
        ("INSTALL httpfs", "can only be read"),
        ("FROM read_text('amnesia/amnesia.db')", "cannot use files"),
        ("SELECT nothing FROM sessions", "lists the tables"),
        ("SELECT INTERVAL 2000000000 DAYS", "Cast it to TEXT"),
        ("SELEKT", "syntax error"),
    ],
)
def test_anything_but_a_question_is_refused(home, amnesia, query, message):
    assert message in amnesia("sql", query, status=2).err
    assert list(home.iterdir()) == []


def test_an_endless_query_is_ended(amnesia, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SECONDS", 0.1)
    assert "may run for 0.1 seconds" in amnesia("sql", ENDLESS, status=2).err


@pytest.mark.parametrize(
    "query",
    [
        "SELECT length(repeat('x', 1000000000))",
        "FROM range(length(repeat('x', 1000000000)) // 1000000000)",
        "SELECT len(range(200000000))",
    ],
)
def test_one_huge_value_is_not_built(amnesia, query):
    assert "This one needs more" in amnesia("sql", query, status=2).err


@pytest.mark.skipif(os.name == "nt", reason="Windows has no signals to send")
@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, -15)])
def test_a_query_ends_quietly_with_its_command(amnesia, number, status):
    def interruptible():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with amnesia.spawn("sql", ENDLESS, preexec_fn=interruptible) as command:
        while not any(p.num_threads() > 2 for p in psutil.Process(command.pid).children()):
            assert command.poll() is None
        command.send_signal(number)
        # The engine shares stderr, so this returns only once that has ended too.
        assert command.communicate() == ("", "")
    assert command.returncode == status
