"""What holds for every command: its help, its JSON, and a next step when there is nothing."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from amnesia.cli import build_app
from tests import reference
from tests.builders import ClaudeSession

# In an order in which each has something to work on. ID is a belief's, and SESSION a session's.
WITH_JSON = """
ingest; run; report; log; stuck; card; sessions; show SESSION; search login; sql; distill --dry-run;
distill --withdraw; embed --off; schedule status; schedule install --with cron --dry-run;
schedule remove --dry-run; beliefs; recall tabs; why ID; ask tabs; confirm ID; link ID cart.py;
guard; scan; correct ID spaces; undo; remember Be brief; setup --dry-run; context; handoff;
handoff save one; handoff list; handoff pull; handoff note hello; import; export all.jsonl;
import all.jsonl; export all.md; sync --withdraw; doctor; doctor --restore; prune; pin SESSION;
share; projects; projects rename shop store; projects merge store other; forget SESSION --yes
"""


def documented_keys(command):
    section = reference.PAGE.read_text("utf-8").partition("## JSON replies")[2].split("\n## ")[0]
    rows = [row.split("|")[1:3] for row in section.splitlines() if row.startswith("| `")]
    return {
        key for names, keys in rows if f"`{command}`" in names for key in re.findall(r"\w+", keys)
    }


def test_json_is_one_object_whose_keys_are_documented(amnesia, home, tmp_path, monkeypatch):
    tools = tmp_path / "bin"
    tools.mkdir()
    (tools / "crontab").write_text("#!/bin/sh\n")
    (tools / "crontab").chmod(0o755)
    monkeypatch.setenv("PATH", str(tools))
    for name in ("other", "shop"):
        (home / name).mkdir()
        session = ClaudeSession(home, name, cwd=str(home / name))
        session.prompt(f"fix the login of {name}").wait(minutes=1).reply("Done.").write()
    monkeypatch.chdir(home / "shop")
    Path(".git").mkdir()
    for name in ("cart.py", ".git/HEAD"):
        Path(name).touch()
    amnesia("ingest")
    ids = {"ID": amnesia.remember("Indent with tabs"), "SESSION": session.session_id}
    commands, tried = reference.commands(), set()
    for words in map(str.split, WITH_JSON.split(";")):
        name = " ".join(words[:2]) if " ".join(words[:2]) in commands else words[0]
        reply = amnesia.json(*(ids.get(word, word) for word in words))
        assert reply.keys() - reply.get("basis", {}).keys() - documented_keys(name) == set(), name
        tried.add(name)
    assert tried == {n for n, c in commands.items() if any("--json" in p.opts for p in c.params)}


def test_help_explains_every_parameter_and_shows_no_python_type(amnesia):
    for name, command in reference.commands().items():
        assert all(option.help for option in reference.shown(command)), name
        assert not re.search(r"<[\w\[\]]+>", amnesia(*name.split(), "--help").out), name


def test_help_is_there_however_it_is_asked_for(amnesia):
    assert amnesia("--help").out == amnesia("help").out == amnesia("-h").out
    assert "<bool>" not in amnesia("--help").out
    assert "[OPTIONS] TEXT..." in amnesia("help", "remember").out
    assert "[OPTIONS] TEXT..." in amnesia("help", "handoff", "note").out
    assert "amnesia report --days 7" in amnesia("help", "report").out


def test_help_leads_with_the_daily_commands_and_names_every_other_once_on_one_screen(amnesia):
    shown = amnesia("--help").out
    daily, _, rest = shown.partition("Every day:")[2].partition("To begin:")
    first = re.findall(r"(?m)^  (\w+)  ", daily)
    assert {"search", "remember", "review"} <= set(first)
    assert len(first) == 8
    table = rest.partition("Other commands:")[2].partition("Options:")[0]
    others = re.sub(r"(?m)^  \S.*?  ", "", table).replace(",", " ").split()
    assert sorted([*first, "setup", *others]) == sorted(get_command(build_app()).commands)
    assert len(shown.splitlines()) <= 42


def test_the_examples_in_help_can_be_parsed():
    app = get_command(build_app())
    epilogs = "\n".join(c.epilog or "" for c in (app, *reference.commands().values()))
    examples = re.findall(r"^  amnesia (?!.*--help)(.*)", epilogs, re.MULTILINE)
    assert "report --days 7" in examples
    for example in examples:
        command, words = app, shlex.split(example, comments=True)
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        assert command.make_context("amnesia", words).args == []


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("rem", "remember"), ("report --cl", "--client"), ("search --client cod", "codex")],
)
def test_tab_completes(amnesia, monkeypatch, typed, offered):
    monkeypatch.setenv("_AMNESIA_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", f"amnesia {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    assert amnesia().out.split() == [offered]


@pytest.mark.parametrize(
    "command",
    [
        "report",
        "stuck",
        "sessions",
        "search x",
        "sql 'FROM sessions'",
        "run",
        "beliefs",
        "recall x",
        "review",
        "scan",
        "context",
        "handoff",
        "handoff list",
        "export a.md",
        "ingest",
        "projects",
        "prune",
        "setup",
    ],
)
def test_an_empty_result_has_a_next_step(amnesia, command):
    ran = amnesia(*shlex.split(command))
    assert re.search(r"`amnesia \w+| --\w+", ran.out + ran.err)


def test_json_before_a_subcommand_is_refused(amnesia):
    assert "after list" in amnesia("handoff", "--json", "list", status=2).err


def test_the_demo_cannot_pass_for_a_real_history(amnesia):
    assert "made-up demo" in amnesia("report", "--demo").out.splitlines()[0]
    for file in (Path("card.md"), Path("card.svg")):
        amnesia("card", "--demo", "--out", file)
        assert "Made-up demo" in file.read_text("utf-8")
    assert "show ID --demo" in amnesia("sessions", "--demo").err
    assert amnesia.json("report")["demo"] is False


def test_help_loads_no_library_for_data_or_serving():
    command = [sys.executable, "-X", "importtime", "-m", "amnesia", "--help"]
    ran = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in ran.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"polars", "duckdb", "google", "mcp", "fastapi"}
