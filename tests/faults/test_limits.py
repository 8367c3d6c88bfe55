"""Input past a stated limit is refused or cut, and a long import lets others write."""

import json
import zipfile

import pytest

from amnesia.adapters import jsonl
from amnesia.core.strip import stripper
from amnesia.history import browse
from amnesia.ops.exchange import jsonl as export_file
from tests.builders import ClaudeSession
from tests.habits import say


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("SELECT * FROM range(1000000000)", "at most 1,000,000 rows"),
        ("SELECT list(range) FROM range(1000000000)", "needs more"),
        ("SELECT repeat('x', 11000000)", "at most 10 MB"),
    ],
)
def test_a_query_that_asks_too_much_is_refused(amnesia, query, message):
    assert message in amnesia("sql", query, status=2).err


@pytest.mark.parametrize(
    ("query", "columns", "rows"),
    [
        ("SELECT 'é;' AS a, 2 AS a; -- twice", ["a", "a"], [["é;", 2]]),
        ("SELECT NULL AS a WHERE false", ["a"], []),
        ("SELECT range AS a FROM range(3) ORDER BY a DESC", ["a"], [[2], [1], [0]]),
        ("PIVOT (SELECT 'x' AS a) ON a", ["x"], [[1]]),
    ],
)
def test_measuring_a_result_does_not_change_it(amnesia, query, columns, rows):
    assert amnesia.json("sql", query) == {"columns": columns, "rows": rows}


def test_a_huge_prompt_is_cut_before_it_is_scanned(home, amnesia, monkeypatch):
    scanned, scan = [], stripper.strip_unmarked_pastes
    monkeypatch.setattr(
        stripper, "strip_unmarked_pastes", lambda text: scanned.append(len(text)) or scan(text)
    )
    session = ClaudeSession(home).prompt("first" + "\n" * 2_000_000 + "last")
    session.write()
    (text,) = amnesia.texts(session)
    assert text.split() == ["first", "[…]", "last"]
    assert max(scanned) <= 200_000


def test_values_are_counted_outside_strings():
    commas = b"," * (jsonl.MAX_VALUES + 1)
    assert jsonl.decode(b'{"a":"\\"' + commas + b'"}')[1] == ""
    many = b'{"a":[' + commas.replace(b",", b"0,") + b"0]}"
    assert jsonl.decode(many) == ([], "made of more than 4,000,000 values")


def test_a_long_belief_is_refused_and_not_stripped_to_scraps(amnesia):
    text = "Use this " + "\n    x = f(y);" * 2000
    assert "at most 1,000 characters" in amnesia("remember", text, "--global", status=2).err
    assert amnesia.beliefs() == {}


@pytest.mark.parametrize(
    ("entries", "message"), [(2_000_000, "100 times its size"), (20_000, "10,000 entries in a row")]
)
def test_a_zip_of_filler_is_refused(amnesia, tmp_path, entries, message):
    with zipfile.ZipFile(tmp_path / "export.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("conversations.json", "[" + "{}," * entries + "{}]")
    assert message in amnesia("import", "export.zip", status=1).err


def test_a_long_line_of_an_export_is_called_long(home, amnesia, tmp_path):
    say(home, "a", "hello there")
    amnesia("export", path := tmp_path / "all.jsonl")
    with path.open("a") as file:
        print(json.dumps({"text": "x" * export_file.MAX_LINE_BYTES}), file=file)
    amnesia.start_afresh()
    assert "is longer than 8 MiB" in amnesia("import", path, status=1).err
    assert amnesia.sessions("--no-ingest") == {}


def test_show_prints_the_end_of_a_huge_session_and_says_so(home, amnesia, monkeypatch):
    session = ClaudeSession(home)
    for word in ("apples", "pears", "plums"):
        session.wait(minutes=1).prompt(f"count the {word}").reply("Done.")
    session.prompt("now the figs").write()
    assert "only the session's last" not in amnesia("show", "s1").err
    monkeypatch.setattr(browse, "MAX_PRINTED_CHARS", 120)
    shown = amnesia("show", "s1")
    assert "pears" not in shown.out
    assert shown.out.index("plums") < shown.out.index("Done.") < shown.out.index("figs")
    assert "last 120 characters. Add --json" in shown.err
    assert len(amnesia.texts(session)) == 4


@pytest.fixture
def in_many_commits(home, amnesia, tmp_path, monkeypatch):
    """An export of three sessions, and an empty store that takes it a record at a time."""
    for name in "abc":
        say(home, name, f"look at {name}")
    amnesia("export", tmp_path / "all.jsonl")
    amnesia.start_afresh()
    monkeypatch.setattr(export_file, "_RECORDS_AT_ONCE", 1)
    monkeypatch.setattr(export_file, "_SECONDS_PER_COMMIT", 0)
    return tmp_path / "all.jsonl"


def test_a_belief_is_saved_in_the_middle_of_an_import(amnesia, in_many_commits, monkeypatch):
    seen = []

    def meanwhile(_seconds):
        seen.append(len(amnesia.sessions("--no-ingest")))
        amnesia.remember("Deploy on Tuesdays", "--global")

    monkeypatch.setattr(export_file, "sleep", meanwhile)
    amnesia("import", in_many_commits)
    assert {1, 2} <= set(seen)
    assert "Deploy on Tuesdays" in amnesia.beliefs()
    assert len(amnesia.sessions("--no-ingest")) == 3


def test_an_interrupted_import_is_finished_by_the_next(amnesia, in_many_commits, monkeypatch):
    def interrupt(_seconds):
        if amnesia.sessions("--no-ingest"):
            raise KeyboardInterrupt

    with monkeypatch.context() as patched:
        patched.setattr(export_file, "sleep", interrupt)
        amnesia("import", in_many_commits, status=130)
    assert amnesia.json("import", in_many_commits)["sessions"] == 2
    assert amnesia.report("--no-ingest")["prompts"] == 3
