"""What was imported once is kept current by the pass."""

import re
import shutil

import pytest

MONEY, SHORT, NOTE = "Keep money in integer cents", "Write short commits", "Staging sleeps at night"


@pytest.fixture
def after_a_pass(amnesia):
    def run():
        amnesia("run")
        return set(amnesia.beliefs())

    return run


@pytest.fixture
def note(home, shop):
    """Has Claude Code note something about the shop."""
    folder = home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(shop.folder)) / "memory"
    folder.mkdir(parents=True)
    return (folder / "staging.md").write_text


def test_edits_new_files_and_removals_are_followed(amnesia, shop, after_a_pass):
    shop.write("CLAUDE.md", f"- {MONEY}\n")
    assert after_a_pass() == set()
    assert "Each pass will follow" in amnesia("import").out
    shop.write("CLAUDE.md", "@docs/style.md\n")
    shop.write("docs/style.md", SHORT)
    said = amnesia("run").out
    assert all(part in said for part in ("you imported: retired 1", "1 imported belief"))
    assert after_a_pass() == {SHORT}
    shop.write("CLAUDE.md", "")
    assert after_a_pass() == set()


def test_what_one_client_notes_reaches_the_other(amnesia, home, shop, note):
    amnesia("import")
    note(NOTE)
    (home / ".codex/memories").mkdir(parents=True)
    (home / ".codex/memories/MEMORY.md").write_text(
        f"# Task Group: till\napplies_to: cwd={shop.folder}\n## User preferences\n- {SHORT}\n"
    )
    amnesia("run")
    assert NOTE in amnesia("context", "--client", "codex").out
    assert SHORT in amnesia("context", "--client", "claude-code").out


def test_another_branch_changes_nothing_until_it_is_merged(amnesia, shop, note, after_a_pass):
    shop.write("CLAUDE.md", MONEY)
    shop.commit()
    amnesia("import")
    shop.git("switch", "-c", "strangers")
    shop.write("CLAUDE.md", SHORT)
    shop.commit()
    note(NOTE)
    assert after_a_pass() == {MONEY, NOTE}
    shop.git("switch", "-")
    shop.git("merge", "strangers")
    assert after_a_pass() == {SHORT, NOTE}


def test_a_single_file_is_followed_alone(amnesia, shop, after_a_pass):
    shop.write("CLAUDE.md", NOTE)
    amnesia("import", shop.write("docs/style.md", MONEY))
    shop.write("docs/style.md", SHORT)
    assert after_a_pass() == {SHORT}
    amnesia("import")
    assert after_a_pass() == {SHORT, NOTE}


def test_own_files_are_followed_with_what_they_include(amnesia, home, after_a_pass):
    (home / ".claude").mkdir()
    (home / ".claude/CLAUDE.md").write_text("@~/notes.md\n@style.md\n@missing.md\n")
    (home / "notes.md").write_text(MONEY)
    amnesia("import", "--global")
    assert set(amnesia.beliefs()) == {MONEY}
    (home / ".claude/style.md").write_text(SHORT)
    assert after_a_pass() == {MONEY, SHORT}
    assert str(home).encode() not in amnesia.stored_bytes(local=False)


def test_a_pass_in_another_profile_retires_nothing(amnesia, home, note, monkeypatch, after_a_pass):
    note(NOTE)
    (home / ".claude/CLAUDE.md").write_text(MONEY)
    amnesia("import")
    amnesia("import", "--global")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "work"))
    assert after_a_pass() == {MONEY, NOTE}


def test_an_agents_import_is_not_followed(amnesia, shop, monkeypatch, after_a_pass):
    monkeypatch.setenv("CLAUDECODE", "1")
    assert "outside an agent's shell" in amnesia("import").out
    shop.write("CLAUDE.md", MONEY)
    assert after_a_pass() == set()


@pytest.mark.parametrize("how", ["exclude", "forget", "delete"])
def test_a_project_that_is_out_of_reach_is_left_alone(amnesia, home, shop, monkeypatch, how):
    shop.write("CLAUDE.md", MONEY)
    amnesia("import")
    shop.write("CLAUDE.md", SHORT)
    monkeypatch.chdir(home)
    if how == "exclude":
        amnesia.configure(f"exclude = ['{shop.folder}']")
    elif how == "forget":
        amnesia("forget", "shop", "--yes")
    else:
        shutil.move(shop.folder, home / "elsewhere")
    assert not any(amnesia.json("run").get("import", {}).values())
    assert SHORT.encode() not in amnesia.stored_bytes()


def test_a_file_that_cannot_be_read_is_reported_by_each_pass(amnesia, shop, after_a_pass):
    file = shop.write("CLAUDE.md", MONEY)
    amnesia("import")
    file.write_bytes(b"\xff\xfe")
    assert after_a_pass() == {MONEY}
    assert "1 problem in imported files" in amnesia("run").out


def test_a_forgotten_line_does_not_return_under_a_heading(amnesia, shop, after_a_pass):
    shop.write("CLAUDE.md", MONEY)
    amnesia("import")
    amnesia("forget", amnesia.beliefs()[MONEY]["id"], "--yes")
    shop.write("CLAUDE.md", f"## Refunds\n- {MONEY}\n")
    assert after_a_pass() == set()
