import pytest

from tests.builders import ClaudeSession
from tests.habits import work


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
        ("SELEKT", "syntax error"),
    ],
)
def test_anything_but_a_question_is_refused(home, amnesia, query, message):
    assert message in amnesia("sql", query, status=2).err
    assert list(home.iterdir()) == []
