import re

import pytest

NPM, MONEY = "Use npm for installing packages", "Keep money in integer cents"


@pytest.fixture
def rules(shop):
    return shop.write("CLAUDE.md", f"# Rules\n\n- {NPM}\n- {MONEY}\n")


@pytest.fixture
def memory(home, shop):
    folder = home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(shop.folder)) / "memory"
    folder.mkdir(parents=True)
    (folder / "MEMORY.md").write_text("- [Staging](staging.md) - how it sleeps\n")
    file = folder / "staging.md"
    file.write_text("---\nname: staging\ntype: project\n---\nStaging sleeps at night\n")
    return file


def cited(amnesia):
    return {text: [e["session"] for e in b["evidence"]] for text, b in amnesia.beliefs().items()}


def counts(amnesia, *arguments):
    done = amnesia.json("import", *arguments)
    return [done[name] for name in ("added", "updated", "retired")]


@pytest.mark.usefixtures("memory")
def test_every_source_is_read_and_cited(amnesia, shop):
    shop.write("AGENTS.md", "Write short commits\n@docs/style.md\n")
    (shop.folder / "CLAUDE.md").symlink_to("AGENTS.md")
    shop.write("docs/style.md", "Name things plainly\n")
    shop.write("GEMINI.md", "\nAnswer in English\n")
    shop.write(".cursorrules", "Avoid default exports\n")
    shop.write(".cursor/rules/ts.mdc", "---\nglobs: *.ts\n---\n- Avoid any\n")
    shop.write("web/AGENTS.md", "Use Tailwind\n")
    commit = shop.commit(
        "feat: switch from Redis to SQLite (#4)\n\nIt is because one file will do."
    )
    shop.commit("fix: use len instead of size")
    amnesia("import")
    decision = "Switch from Redis to SQLite. It is because one file will do."
    assert cited(amnesia) == {
        "Write short commits": ["file:AGENTS.md:1"],
        "Name things plainly": ["file:docs/style.md:1"],
        "Answer in English": ["file:GEMINI.md:2"],
        "Avoid default exports": ["file:.cursorrules:1"],
        "In *.ts: Avoid any": ["file:.cursor/rules/ts.mdc:4"],
        "In web/: Use Tailwind": ["file:web/AGENTS.md:1"],
        "Staging sleeps at night": ["memory:staging.md:5"],
        decision: [f"commit:{commit}"],
    }
    guesses = {text for text, b in amnesia.beliefs().items() if b["origin"] != "stated"}
    assert guesses == {"Staging sleeps at night", decision}
    assert "git history" in amnesia("why", amnesia.beliefs()[decision]["id"]).out
    assert counts(amnesia) == [0, 0, 0]


def test_an_edit_updates_a_move_recites_and_a_removal_retires(amnesia, rules):
    amnesia("import")
    before = amnesia.beliefs()
    edited = NPM.replace("npm", "pnpm")
    rules.write_text(f"- {MONEY}\n- {edited}\n")
    assert counts(amnesia) == [0, 1, 0]
    assert cited(amnesia) == {MONEY: ["file:CLAUDE.md:1"], edited: ["file:CLAUDE.md:2"]}
    assert amnesia.beliefs()[edited]["id"] == before[NPM]["id"]
    rules.write_text(f"- {edited}\n- {NPM}\n")
    assert counts(amnesia) == [1, 0, 1]
    assert "its line was removed" in amnesia("why", before[MONEY]["id"]).out
    rules.unlink()
    assert (counts(amnesia), amnesia.beliefs()) == ([0, 0, 2], {})
    rules.write_text(MONEY)
    amnesia("import")
    assert amnesia.beliefs()[MONEY]["id"] == before[MONEY]["id"]


def test_a_belief_outlives_its_line_if_anything_else_speaks_for_it(amnesia, shop, rules, memory):
    amnesia.remember(MONEY)
    shop.write("AGENTS.md", NPM)
    amnesia("import")
    amnesia("confirm", amnesia.beliefs()["Staging sleeps at night"]["id"])
    rules.unlink()
    memory.unlink()
    assert (counts(amnesia), len(amnesia.beliefs())) == ([0, 0, 0], 3)


def test_an_overruled_or_forgotten_line_is_not_revived(amnesia, shop, rules):
    amnesia("import")
    known = amnesia.beliefs()
    amnesia("correct", known[NPM]["id"])
    amnesia("forget", known[MONEY]["id"], "--yes")
    shop.write("AGENTS.md", f"Always {NPM} here\n")
    assert len(amnesia.json("import")["held_back"]) == 3
    assert b"integer cents" not in amnesia.stored_bytes()
    for text in ("", NPM):
        rules.write_text(text)
        amnesia("import")
        assert amnesia.beliefs() == {}
    rules.write_text("Never use npm for installing packages")
    assert counts(amnesia) == [1, 0, 0]


def test_a_correction_points_to_the_lines_that_it_contradicts(amnesia, shop, rules):
    shop.write("AGENTS.md", "Never use npm\nRun `npm ci` first\n")
    wrong = amnesia.remember("The package manager is npm")
    said = amnesia("correct", wrong, "We use pnpm, not npm").out
    assert re.findall(r"\S+:\d+", said) == ["CLAUDE.md:3", "AGENTS.md:2"]
    amnesia("import", rules)
    reply = amnesia.json("correct", amnesia.beliefs()[MONEY]["id"], "Keep money as decimals")
    assert reply["contradicts"] == ["CLAUDE.md:4"]
    rules.write_text("")
    amnesia("import")
    assert amnesia.beliefs()["Keep money as decimals"]["contradicts"] == []


def test_a_reverted_or_overtaken_decision_is_retired(amnesia, shop):
    shop.commit("Switch from npm to yarn")
    shop.write("a.txt", "a")
    reverted = shop.commit("Replace Jest with Vitest")
    assert counts(amnesia) == [2, 0, 0]
    shop.git("revert", "--no-edit", reverted)
    shop.commit("Migrate from yarn to pnpm")
    assert counts(amnesia) == [1, 0, 2]
    assert list(amnesia.beliefs()) == ["Migrate from yarn to pnpm"]


def test_lines_are_stripped_and_a_link_out_of_the_project_is_not_read(amnesia, shop, home):
    key = "ghp_" + "a1B2c3D4e5F6" * 3
    shop.write("CLAUDE.md", f"- Sign releases with {key}\n- Logs rotate in {home}/logs/app\n")
    (home / "diary.md").write_text("My zanzibar diary")
    (shop.folder / "AGENTS.md").symlink_to(home / "diary.md")
    assert counts(amnesia) == [2, 0, 0]
    stored = amnesia.stored_bytes(local=False)
    assert not any(word.encode() in stored for word in (key, str(home), "zanzibar"))


def test_a_file_that_cannot_be_read_is_reported_and_retires_nothing(amnesia, rules):
    amnesia("import")
    rules.write_bytes(b"\xff\xfe")
    assert "Save it as UTF-8" in amnesia("import", status=1).err
    assert len(amnesia.beliefs()) == 2


def test_another_machine_does_not_retire_what_only_this_one_has(amnesia, memory, tmp_path):
    amnesia("import")
    amnesia("export", tmp_path / "all.jsonl")
    amnesia.start_afresh()
    memory.unlink()
    amnesia("import", tmp_path / "all.jsonl")
    amnesia("import")
    assert cited(amnesia) == {"Staging sleeps at night": ["memory:staging.md:5"]}


def test_a_client_is_not_told_what_its_own_file_says(amnesia, shop):
    shop.write(
        "CLAUDE.md", "1. **Money:** keep it\n   in [cents](c.md). Round last.\n\nNever:\n- guess\n"
    )
    assert counts(amnesia) == [2, 0, 0]
    assert amnesia.json("context", "--client", "claude-code")["text"] == ""
    assert "Never: guess" in amnesia("context", "--client", "codex").out


def test_the_persons_own_files_are_for_everywhere(amnesia, home):
    (home / ".codex").mkdir()
    (home / ".codex/AGENTS.md").write_text("Keep answers short\n")
    amnesia("import", "--global")
    assert amnesia.beliefs()["Keep answers short"]["project"] is None


def test_what_cannot_be_imported_is_explained(amnesia, shop):
    assert "There is no" in amnesia("import", "missing.zip", status=2).err
    assert "is not an Amnesia export" in amnesia("import", shop.write("a.txt", "a"), status=2).err
    amnesia.configure(f"exclude = ['{shop.folder}']")
    assert "`exclude`" in amnesia("import", status=2).err


@pytest.mark.parametrize("line_end", ["\r", "\r\n", "\x1b[0m\n\x1b[1m"])
def test_saving_a_file_another_way_changes_no_belief(amnesia, rules, shop, line_end):
    amnesia("import")
    file = shop.folder / rules
    file.write_bytes(file.read_bytes().replace(b"\n", line_end.encode()))
    assert counts(amnesia) == [0, 0, 0]


def test_a_line_that_stripping_empties_is_no_belief(amnesia, shop):
    shop.write("web/CLAUDE.md", "Never touch:\n\n- /media/pat/a.conf\n\nSee /media/pat/a.md\n")
    shop.write("CLAUDE.md", "- Logs rotate in /var/log/shop\n- The password is tulip4ever\n")
    amnesia("import")
    assert list(amnesia.beliefs()) == ["Logs rotate in /var/log/shop"]
