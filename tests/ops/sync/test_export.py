"""The JSON Lines export, which shares its records with sync."""

import re

import pytest

from tests.builders import ClaudeSession, CodexSession
from tests.habits import say, work


@pytest.fixture
def exported(machines, tmp_path):
    laptop = machines[0]
    work(laptop.home, "a", client=CodexSession)
    parent = say(laptop.home, "b", "We always use pnpm here.", "Never push to main in this repo.")
    parent.fork("c").wait(hours=1).prompt("数据库 <b>").write()
    for name in "xyz":
        ClaudeSession(laptop.home, name).prompt("go").shell("pytest", ok=False).edit("a.py").write()
    laptop.do("run")
    laptop.do("correct", laptop.beliefs()["We always use pnpm here"]["id"], "Use bun")
    laptop.do("forget", laptop.beliefs()["Never push to main in this repo"]["id"], "--yes")
    laptop.do("projects", "rename", "shop", "store")
    laptop.do("handoff", "note", "Start at step 3")
    laptop.do("export", tmp_path / "all.jsonl")
    return tmp_path / "all.jsonl"


def test_it_is_read_back_whole_and_twice_changes_nothing(machines, exported):
    laptop, desktop, _ = machines
    for _ in range(2):
        desktop.do("import", exported)
        assert desktop.state() == laptop.state()
        assert desktop.report() == laptop.report()
        assert desktop.beliefs() == laptop.beliefs()
    assert "Start at step 3" in desktop.json("context")["text"]
    assert b"/home/pat" not in exported.read_bytes()


@pytest.mark.usefixtures("exported")
def test_an_import_counts_what_the_export_said_it_holds(machines, tmp_path):
    laptop, desktop, _ = machines
    work(laptop.home, "original", start="2026-03-05T09:00Z").fork("only-copies").write()
    laptop.do("run")
    assert any(belief["origin"] == "measured" for belief in laptop.beliefs().values())
    written = laptop.json("export", tmp_path / "more.jsonl")
    read = desktop.json("import", tmp_path / "more.jsonl")
    assert read["sessions"] == 7
    assert read == {name: written[name] for name in ("sessions", "events", "changes")}


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[: data.rindex(b'{"record":"end"')], "cut short"),
        (lambda data: data + data[: data.rindex(b'{"record":"end"')], "cut short"),
        (lambda data: data.decode().encode("utf-16"), "Save it as UTF-8"),
        (lambda data: re.sub(rb'("reply","at":)\d+', rb"\g<1>0", data), "malformed"),
        (lambda data: data[:-200], "not valid JSON"),
        (lambda data: data.replace(b'"version":1', b'"version":2'), "newer Amnesia"),
        (lambda data: data.replace(b'"kind":"reply"', b'"kind":7'), "malformed"),
        (lambda data: data.replace(b'"client":"codex"', b'"client":"vim"'), "does not know"),
    ],
)
def test_a_damaged_one_adds_nothing(machines, exported, damage, message):
    exported.write_bytes(damage(exported.read_bytes()))
    assert message in machines[1].do("import", exported, status=1).err
    assert machines[1].sessions() == {}


def test_exports_joined_into_one_file_are_all_read(machines, exported, tmp_path):
    _, desktop, spare = machines
    desktop.remember("From the desktop", "--global")
    desktop.do("export", tmp_path / "desktop.jsonl")
    exported.write_bytes(exported.read_bytes() + (tmp_path / "desktop.jsonl").read_bytes())
    spare.do("import", exported)
    assert {"Use bun", "From the desktop"} <= set(spare.beliefs())


def test_an_event_whose_key_is_zero_is_passed_on(machines, exported):
    _, desktop, spare = machines
    content = re.sub(rb'("events":\[{"key":)-?\d+', rb"\g<1>0", exported.read_bytes(), count=1)
    exported.write_bytes(content)
    desktop.do("import", exported)
    desktop.do("export", exported)
    spare.do("import", exported)
    assert spare.state() == desktop.state()
