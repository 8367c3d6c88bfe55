"""What a model wrote of a session is forgotten, stripped and pruned as the session's text is."""

import pytest

from amnesia.store.backup import copies
from tests.habits import proposal, say
from tests.measure.stuck.history import found
from tests.readings import ASKS, PROBLEM, TITLE, answer, entry, episode, invoices, title

RULE = "We always bill in shillings here."


def is_stored(amnesia):
    return b"zanzibar" in amnesia.stored_bytes().lower()


@pytest.mark.parametrize("what", ["claude-code:s1", "shop"])
def test_it_goes_with_its_session_or_project(home, amnesia, tmp_path, what):
    invoices(home)
    answer(amnesia, entry(episode()))
    amnesia("run")
    amnesia("export", tmp_path / "before.jsonl")
    assert is_stored(amnesia)
    amnesia("forget", what, "--yes")
    assert not is_stored(amnesia)
    amnesia("import", tmp_path / "before.jsonl")
    assert not is_stored(amnesia)


def test_its_words_go_with_any_of_its_sessions_and_its_figures_stay(home, amnesia, tmp_path):
    session = invoices(home, RULE)
    say(home, "other", "add a footer")
    beliefs = [proposal("Bill in shillings.", (session, RULE))]
    other = entry(session="claude-code:other", title="The footer")
    answer(amnesia, entry(episode()), other, beliefs=beliefs)
    (before,) = found(amnesia)
    amnesia("export", tmp_path / "before.jsonl")
    forgot = amnesia("forget", amnesia.beliefs()["Bill in shillings."]["id"], "--yes")
    assert "what a model wrote of claude-code:s1" in forgot.err
    assert not is_stored(amnesia)
    amnesia("import", tmp_path / "before.jsonl")
    session.wait(minutes=1).prompt("now the receipts").write()
    answer(amnesia, entry())
    assert not is_stored(amnesia)
    (after,) = found(amnesia)
    assert after | {"problem": PROBLEM, "tried": before["tried"]} == before
    assert (title(amnesia), title(amnesia, "claude-code:other")) == (ASKS[0], "The footer")


def test_a_forgotten_belief_goes_where_only_the_model_said_it(home, amnesia):
    invoices(home)
    answer(amnesia, entry(episode(tried=["Billed as told: the zanzibar office pays in cash."])))
    amnesia("forget", amnesia.remember("The zanzibar office pays in cash", "--global"), "--yes")
    assert not is_stored(amnesia)


def test_a_fork_that_was_read_first_keeps_nothing_of_a_forgotten_original(home, amnesia):
    original = invoices(home)
    original.fork("s2").wait(minutes=5).prompt("add a footer").write()
    original.path.unlink()
    answer(amnesia, entry(episode(), session="claude-code:s2"))
    assert len(found(amnesia)) == 1
    original.write()
    assert found(amnesia) == []
    amnesia("forget", original.session_id, "--yes")
    assert not is_stored(amnesia)


def test_a_backup_from_before_a_forget_does_not_bring_it_back(home, amnesia):
    session = invoices(home, RULE)
    answer(amnesia, entry(episode()), beliefs=[proposal("Bill in shillings.", (session, RULE))])
    amnesia("run")
    before = copies.listed(amnesia.folder)[0].path.read_bytes()
    assert TITLE.encode() in before
    amnesia("forget", amnesia.beliefs()["Bill in shillings."]["id"], "--yes")
    for backup in copies.listed(amnesia.folder):
        backup.path.write_bytes(before)
    (amnesia.folder / "amnesia.db").write_bytes(b"\xa5" * 8192)
    assert amnesia.json("doctor", "--restore")["backup_at"]
    assert not is_stored(amnesia)
    assert [shown["inferred"] for shown in found(amnesia)] == [True]


def test_a_secret_that_is_told_later_is_taken_out(home, amnesia):
    session = invoices(home)
    answer(amnesia, entry(episode(tried=["Logged in with Heron2207x."]), title="Heron2207x fails"))
    assert title(amnesia) == "Heron2207x fails"
    session.wait(minutes=1).prompt("the password for staging is Heron2207x").write()
    assert title(amnesia) == "[secret] fails"
    assert b"Heron2207x" not in amnesia.stored_bytes()


def test_it_is_stripped_again_when_the_rules_tighten(home, amnesia):
    invoices(home)
    answer(amnesia, entry(episode(problem="Totals are off in acme/billing/tax.py")))
    assert "acme/billing" in found(amnesia)[0]["problem"]
    amnesia.configure("keep_relative_paths = false")
    amnesia("ingest")
    assert b"acme/billing" not in amnesia.stored_bytes()


def test_pruning_spares_an_inferred_episode_and_keeps_titles(home, amnesia):
    invoices(home)
    calm = say(home, "calm", "add a footer")
    for day in range(10, 20):
        say(home, f"new{day}", f"item{day}", day=day)
    answer(amnesia, entry(episode()), entry(session=calm.session_id))
    (before,) = found(amnesia)
    assert amnesia.json("prune", "--yes")["spared"]["stuck"] == 1
    assert (amnesia.texts(calm), title(amnesia, calm.session_id)) == ([""], TITLE)
    assert found(amnesia) == [before]


def test_an_export_carries_it_and_an_import_strips_it(home, amnesia, tmp_path):
    session = invoices(home)
    answer(amnesia, entry(episode()))
    before, file = found(amnesia), tmp_path / "all.jsonl"
    amnesia("export", file)
    file.write_text(file.read_text("utf-8").replace(TITLE, "Set DB_PASSWORD=swordfish"), "utf-8")
    session.path.unlink()
    amnesia.start_afresh()
    for _ in range(2):
        amnesia("import", file)
        assert (found(amnesia), title(amnesia)) == (before, "Set DB_PASSWORD=[secret]")
