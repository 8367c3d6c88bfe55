"""Backups are made, rotated, restored, and reached by `forget`."""

import os
import shutil
import sqlite3
import stat
from contextlib import closing

import pytest
from freezegun import freeze_time

from amnesia.store import schema
from amnesia.store.backup import copies
from tests.habits import say
from tests.repositories import repository


def names(amnesia):
    return [backup.path.name for backup in copies.listed(amnesia.folder)]


def overwrite(file):
    file.write_bytes(b"\xa5" * file.stat().st_size)


def spoil_a_page(file, table="events"):
    with closing(sqlite3.connect(file)) as db:
        query = "SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name = ?"
        page, size = db.execute(query, (table,)).fetchone()
    with file.open("r+b") as opened:
        opened.seek((page - 1) * size)
        opened.write(b"\xa5" * size)


def garble_a_text(file):
    file.write_bytes(file.read_bytes().replace(b"zebra stripes", b"zebra \xfftripes"))


def spoil_the_search_index(file):
    with closing(sqlite3.connect(file)) as db, db:
        db.execute("DELETE FROM event_words_data WHERE id > 10")


@pytest.fixture
def store(home, amnesia):
    """With a backup, and a session whose transcript is gone."""
    session = say(home, "a", "the zebra stripes are too wide", "We always use pnpm here.")
    assert amnesia.json("run")["backup"] == {"made": 1}
    session.path.unlink()
    return amnesia.folder / "amnesia.db"


def learned(amnesia):
    return next(belief["id"] for text, belief in amnesia.beliefs().items() if "pnpm" in text)


def test_the_pass_backs_up_daily_and_keeps_two(amnesia):
    made = []
    for moment in ("03-02 09:00", "03-02 23:00", "03-03 09:01", "03-05 09:00"):
        with freeze_time(f"2026-{moment}"):
            made.append(amnesia.json("run")["backup"]["made"])
    assert made == [1, 0, 1, 1]
    assert [name[:4] for name in names(amnesia)] == ["0003", "0002"]


def test_without_the_pass_a_command_that_writes_backs_up_weekly(amnesia):
    for day, expected in ((2, 0), (8, 0), (10, 1), (11, 1)):
        with freeze_time(f"2026-03-{day:02}"):
            amnesia.remember(f"Rule {day}", "--global")
        assert len(names(amnesia)) == expected


def test_a_migration_is_backed_up_first_and_that_backup_outlasts_rotation(
    amnesia, tmp_path, monkeypatch
):
    amnesia.remember("Use tabs", "--global")
    old_format = len(schema.MIGRATIONS)
    (tmp_path / "next.sql").write_text("CREATE TABLE novelty (key);\n")
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, tmp_path / "next.sql"])
    for day in range(2, 6):
        with freeze_time(f"2036-03-{day:02}"):
            amnesia("run")
    assert names(amnesia)[2:] == [f"0001-format{old_format}.db"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
def test_everything_kept_is_private(amnesia, store):
    overwrite(store)
    amnesia("doctor", "--restore")
    kept = [store, *amnesia.folder.glob("backups/*"), *amnesia.folder.glob("local/damaged/**/*")]
    assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in kept} == {0}


@pytest.mark.parametrize("damage", [overwrite, spoil_a_page, garble_a_text, spoil_the_search_index])
def test_a_restore_keeps_the_damaged_file_and_every_correction(amnesia, store, damage):
    amnesia("correct", learned(amnesia), "We moved to bun")
    amnesia("pin", "claude-code:a")
    believed = amnesia.beliefs()
    damage(store)
    damaged = store.read_bytes()
    assert "--restore" in amnesia("doctor", status=1).out
    done = amnesia.json("doctor", "--restore")
    assert done["recovered_changes"] == 1
    assert [(amnesia.folder / kept).read_bytes() for kept in done["kept"]] == [damaged]
    assert amnesia.beliefs() == believed
    assert amnesia.recall("bun", "--project", "shop") == ["We moved to bun"]
    assert amnesia.json("pin")["pinned"] == ["claude-code:a"]
    assert amnesia.json("search", "zebra")["hits"]
    assert amnesia.json("doctor")["store"]["damaged_files"] == done["kept"]


def test_a_restore_keeps_what_was_imported_since_the_backup(home, amnesia, store, monkeypatch):
    monkeypatch.chdir(repository(home / "blog"))
    (rules := home / "blog" / "CLAUDE.local.md").write_text("- Drafts live in notes/\n")
    (home / ".claude" / "CLAUDE.md").write_text("- Answer in Dutch\n")
    amnesia("import")
    amnesia("import", "--global")
    believed = amnesia.beliefs()
    overwrite(store)
    assert "Recovered 2 later changes" in amnesia("doctor", "--restore").out
    assert amnesia.beliefs() == believed
    rules.write_text("")
    assert amnesia.json("import")["retired"] == 1


def test_a_restore_keeps_the_sessions_of_an_imported_export(amnesia, store, tmp_path):
    amnesia("export", tmp_path / "all.jsonl")
    amnesia.start_afresh()
    amnesia("run")
    amnesia("import", tmp_path / "all.jsonl")
    overwrite(amnesia.folder / store.name)
    amnesia("doctor", "--restore")
    assert list(amnesia.sessions()) == ["claude-code:a"]


def test_a_restore_without_saved_edits_says_to_import_again(amnesia, store):
    (amnesia.folder / "backups" / "lifeline.json").unlink()
    overwrite(store)
    assert "`amnesia import` again" in amnesia("doctor", "--restore").out


def test_a_sound_store_is_not_restored(amnesia, store):
    before = store.read_bytes()
    assert "left as it is" in amnesia("doctor", "--restore").out
    assert store.read_bytes() == before


def test_a_missing_store_is_not_silently_begun_again(amnesia, store):
    store.unlink()
    assert "--restore" in amnesia("ingest", status=1).err
    assert "Restored the backup" in amnesia("doctor", "--restore").out
    assert list(amnesia.sessions()) == ["claude-code:a"]


def test_corrections_outlive_a_store_that_was_never_backed_up(amnesia):
    amnesia.remember("Use tabs", "--global")
    overwrite(amnesia.folder / "amnesia.db")
    assert "no sound backup" in amnesia("doctor", "--restore").out
    assert amnesia.recall("tabs") == ["Use tabs"]


def test_a_damaged_backup_is_passed_over(amnesia, store):
    with freeze_time("2036-03-02"):
        amnesia("run")
    spoil_a_page(copies.listed(amnesia.folder)[0].path)
    overwrite(store)
    assert not amnesia.json("doctor", "--restore")["backup_at"].startswith("2036")
    assert list(amnesia.sessions()) == ["claude-code:a"]


def test_a_damaged_store_never_pushes_out_a_backup(amnesia, store):
    before = names(amnesia)
    spoil_a_page(store, "distilled")
    with freeze_time("2036-03-02"):
        assert "--restore" in amnesia.json("run", status=1)["backup"]["error"]
    assert names(amnesia) == before


@pytest.mark.usefixtures("store")
def test_the_damaged_list_of_folders_is_set_aside_too(amnesia):
    overwrite(amnesia.folder / "local" / "folders.db")
    amnesia("doctor", status=1)
    assert amnesia.json("doctor", "--restore")["kept"][0].endswith("folders.db")
    assert amnesia.json("doctor")["faults"] == []


@pytest.mark.usefixtures("gemini")
def test_consent_that_was_withdrawn_stays_withdrawn(amnesia):
    amnesia("distill", "--yes")
    amnesia("run")
    amnesia("distill", "--withdraw")
    overwrite(amnesia.folder / "amnesia.db")
    amnesia("doctor", "--restore")
    assert not amnesia.json("doctor")["model"]["consent"]


def test_forget_reaches_backups_and_damaged_files_and_leaves_a_backup(amnesia, store):
    spoil_a_page(store, "distilled")
    amnesia("doctor", "--restore")
    assert "damaged file" in amnesia("forget", "claude-code:a", "--yes").err
    assert b"zebra" not in amnesia.stored_bytes()
    overwrite(store)
    assert amnesia.json("doctor", "--restore")["backup_at"]
    assert amnesia.sessions() == {}


def test_pruning_deletes_no_damaged_file(home, amnesia, store):
    overwrite(store)
    kept = amnesia.json("doctor", "--restore")["kept"]
    for day in range(10, 20):
        say(home, f"new{day}", "hello", day=day)
    amnesia("ingest")
    assert amnesia.json("prune", "--yes")["turns"]
    assert amnesia.json("doctor")["store"]["damaged_files"] == kept


@pytest.mark.parametrize(
    ("what", "trace"), [("claude-code:a", b"zebra"), ("shop", b"shop"), (None, b"pnpm")]
)
def test_a_backup_from_before_a_forget_does_not_bring_it_back(
    amnesia, store, tmp_path, what, trace
):
    (backup,) = copies.listed(amnesia.folder)
    shutil.copy(backup.path, tmp_path / "earlier")
    amnesia("forget", what or learned(amnesia), "--yes")
    shutil.copy(tmp_path / "earlier", copies.listed(amnesia.folder)[0].path)
    overwrite(store)
    assert trace in amnesia.stored_bytes()
    amnesia("doctor", "--restore")
    assert trace not in amnesia.stored_bytes()
