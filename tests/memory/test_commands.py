import sqlite3
from contextlib import closing

import pytest

from tests.habits import say

RULE = "We always use pnpm here."


@pytest.fixture
def in_claude_code(monkeypatch):
    return lambda inside=True: monkeypatch.setenv("CLAUDECODE", "1" * inside)


def test_what_the_person_saves_is_certain(amnesia):
    amnesia("remember", "Never", "force-push", "--tag", "Git, Team Rules", "--tag", "git")
    belief = amnesia.beliefs("--tag", "team rules")["Never force-push"]
    assert (belief["origin"], belief["confidence"], belief["status"]) == ("stated", 1, "active")
    assert (belief["type"], belief["tags"]) == ("convention", ["git", "team-rules"])


def test_a_memory_is_stripped_and_put_on_one_line(amnesia):
    token = "ghp_" + "a1B2c3D4e5F6" * 3
    saved = amnesia.json("remember", f"ship daily with {token}\nfrom /home/pat/x/y <private>walrus")
    assert saved["text"] == "ship daily with [secret] from ~/x/y [private]"
    assert b"walrus" not in amnesia.stored_bytes()


@pytest.mark.parametrize("text", ["", " ", "<private>all</private>", "word " * 300])
def test_an_empty_or_endless_memory_is_refused(amnesia, text):
    amnesia("remember", text, status=2)
    assert amnesia.beliefs() == {}


def test_the_same_topic_or_words_update_but_similar_words_do_not(amnesia):
    first = amnesia.remember("Deploy on Fridays", "--topic", "Deploys", "--type", "decision")
    assert amnesia.remember("Deploy on Tuesdays", "--topic", "deploys") == first
    assert amnesia.remember("deploy  on tuesdays.") == first
    amnesia.remember("Prefer tabs over spaces")
    amnesia.remember("Prefer tabs over windows in the terminal")
    assert len(amnesia.beliefs()) == 3
    assert list(amnesia.beliefs("--type", "decision")) == ["deploy on tuesdays."]
    assert "written (you): Deploy on Fridays" in amnesia("why", first).out


def test_a_correction_replaces_and_keeps_the_history(amnesia):
    wrong = amnesia.remember("Use npm")
    right = amnesia.json("correct", wrong[:6], "Use pnpm")
    assert (right["origin"], right["confidence"]) == ("corrected", 1)
    assert amnesia.recall("npm") == ["Use pnpm"]
    assert list(amnesia.beliefs("--status", "retracted")) == ["Use npm"]
    assert amnesia.json("why", right["id"])["replaces"]["id"] == wrong
    assert right["id"][:8] in amnesia("correct", wrong, "Use yarn", status=2).err


def test_undo_goes_back_one_command_at_a_time(amnesia):
    first = amnesia.remember("Use npm", "--topic", "packages")
    amnesia.remember("Use yarn", "--topic", "packages")
    amnesia("correct", amnesia.json("correct", first, "Use pnpm")["id"])
    for expected in ([], ["Use pnpm"], ["Use yarn"], ["Use npm"]):
        assert list(amnesia.beliefs()) == expected
        amnesia("undo")
    assert amnesia.beliefs() == {}
    assert "Nothing to undo" in amnesia("undo", status=1).err


def test_undo_can_name_a_belief(amnesia):
    first = amnesia.remember("Use npm")
    amnesia.remember("Use ruff")
    amnesia("undo", first)
    assert list(amnesia.beliefs()) == ["Use ruff"]


def test_confirming_makes_a_guess_certain_until_it_is_undone(home, amnesia):
    say(home, "a", RULE)
    amnesia("run")
    (guess,) = amnesia.beliefs().values()
    confirmed = amnesia.json("confirm", guess["id"])
    assert (confirmed["origin"], confirmed["confidence"]) == ("stated", 1)
    assert confirmed["evidence"] == guess["evidence"] != []
    assert amnesia.json("undo")["beliefs"][0]["origin"] == "inferred"


def test_an_agents_word_is_served_but_capped(amnesia, in_claude_code):
    in_claude_code()
    saved = amnesia.json("correct", amnesia.remember("Use npm"), "Use pnpm")
    assert (saved["origin"], saved["author"]) == ("inferred", "agent:claude-code")
    assert saved["confidence"] <= 0.75
    assert amnesia.recall("npm") == ["Use pnpm"]
    assert "Only you" in amnesia("confirm", saved["id"], status=1).err
    in_claude_code(inside=False)
    assert amnesia.json("confirm", saved["id"])["origin"] == "corrected"


def test_an_agent_cannot_borrow_the_persons_authority(amnesia, in_claude_code):
    amnesia.remember("Use npm", "--topic", "packages")
    amnesia("correct", amnesia.remember("Skip the tests"))
    in_claude_code()
    assert "Only you" in amnesia("undo", status=1).err
    assert "overruled" in amnesia("remember", "skip the tests", status=2).err
    assert amnesia.json("remember", "Use bun", "--topic", "packages")["origin"] == "inferred"


def test_the_store_itself_caps_a_guess(amnesia):
    amnesia.remember("Use npm")
    database = sqlite3.connect(amnesia.folder / "amnesia.db")
    with closing(database), pytest.raises(sqlite3.IntegrityError, match="capped"):
        database.execute("UPDATE beliefs SET origin = 'inferred', confidence = 0.76")


def test_text_stays_text_on_the_terminal(amnesia):
    saved = amnesia.remember("keep [bold]this[/bold] :smile: \x1b[2Jas is")
    for command in (["beliefs"], ["why", saved], ["recall", "keep"]):
        assert "keep [bold]this[/bold] :smile: as is" in amnesia(*command).out


def test_an_unknown_id_is_wrong_usage(amnesia):
    assert "amnesia beliefs" in amnesia("why", "ffffff", status=2).err


@pytest.mark.parametrize(
    "text",
    [
        "The admin password for the staging database is Heron#2207",
        "API_KEY=tulip4ever",
        "测试环境的数据库密码是 Heron#2207",
        "本番環境のパスワードは Heron#2207 です。",
        "Logs are in /media/pat/stick",
    ],
)
def test_a_memory_of_which_stripping_leaves_only_a_label_is_refused(amnesia, text):
    said = amnesia("remember", text, status=2).err
    assert "nothing to remember" in said
    assert "Heron" not in said
    assert amnesia.beliefs() == {}


def test_a_memory_that_says_more_than_its_secret_is_kept(amnesia):
    saved = amnesia.json("remember", "The password is Heron#2207. Staging resets every night.")
    assert saved["text"] == "The password is [secret]. Staging resets every night."
