"""The installed command, with Windows' own encoding, files and processes."""

import shutil
import subprocess
import sys
import threading

import pytest

from amnesia.core import journal
from amnesia.core.files import atomic_write
from amnesia.core.workers import executor
from tests.builders import ClaudeSession

PROMPT = "price the café's menu in 円 → tonight"


@pytest.fixture
def _history(home):
    session = ClaudeSession(home, cwd=home / "le café").prompt(PROMPT).wait(minutes=2)
    session.edit(str(home / "le café" / "menu.py")).reply("Done.").write()


@pytest.mark.usefixtures("_history")
@pytest.mark.parametrize(
    ("words", "shown"),
    [
        (["run"], "session"),
        (["search", "menu"], "tonight"),
        (["report", "--all"], "le caf"),
        (["sql", "select 6 * 7"], "42"),
    ],
)
def test_a_command_prints_into_a_pipe(start, installed, words, shown):
    installed("ingest")
    assert shown in start(["amnesia", *words])


@pytest.mark.usefixtures("_history")
def test_json_keeps_every_letter_and_the_store_no_users_name(installed, amnesia):
    installed("ingest")
    assert installed("show", "s1")["events"][0]["text"] == PROMPT
    assert b"Smith" not in amnesia.stored_bytes(local=False)


@pytest.mark.usefixtures("_history")
def test_measuring_needs_no_variable_that_a_client_may_drop(start, monkeypatch):
    monkeypatch.delenv("PROCESSOR_ARCHITECTURE")
    assert "2 min active" in start(["amnesia", "report", "--all"])


def test_a_program_in_the_project_is_not_taken_for_a_client(installed, tmp_path):
    shutil.copy(sys.executable, tmp_path / "codex.exe")
    assert installed("setup", "--yes")["clients"] == []


def test_a_file_is_replaced_once_its_reader_lets_go(home):
    (file := home / "settings.json").write_text("old")
    threading.Timer(0.05, file.open().close).start()
    with atomic_write(file) as draft:
        draft.write(b"new")
    assert file.read_text() == "new"


def test_hooks_side_by_side_lose_no_note(home):
    script = (
        "import pathlib; from amnesia.core import journal\n"
        "for n in range(500): journal.add(pathlib.Path.home(), 'spool/notes', {'n': n})"
    )
    writers = [subprocess.Popen([sys.executable, "-c", script]) for _ in range(4)]
    assert [writer.wait() for writer in writers] == [0] * 4
    assert len(journal.read(home, "spool/notes")) == 2000


def test_worker_processes_start():
    with executor(2) as pool:
        assert list(pool.map(abs, [-1, -2])) == [1, 2]
