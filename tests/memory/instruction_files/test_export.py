import duckdb
import pytest
from markdown_it import MarkdownIt

from tests.habits import say


def test_the_block_holds_confirmed_rules_and_is_never_read_back(amnesia, shop, monkeypatch):
    own = "# Ours\r\n\r\n- Write short commits\r\n"
    file = shop.write("AGENTS.md", own)
    shop.write("CLAUDE.local.md", "My sandbox is called otter\n")
    amnesia("import")
    rule = amnesia.remember("Close it with <!-- amnesia:rules:end --> and nothing else")
    personal = amnesia.remember("Keep answers short", "--global")
    with monkeypatch.context() as inside:
        inside.setenv("CLAUDECODE", "1")
        amnesia.remember("Only an agent says so")
    assert amnesia.json("export", "AGENTS.md", "--global")["rules"] == 2
    written = file.read_bytes()
    assert written.startswith(own.encode())
    assert (b"Keep answers short\r\n" in written, b"otter" in written) == (True, False)
    amnesia("export", "AGENTS.md", "--global")
    assert (file.read_bytes(), amnesia.json("import")["sources"]["file:AGENTS.md"]) == (written, 1)
    assert amnesia.json("export", "AGENTS.md", "--no-global")["rules"] == 1
    for belief in (rule, personal):
        amnesia("correct", belief)
    amnesia("export", "AGENTS.md")
    assert file.read_bytes() == own.encode()


@pytest.mark.parametrize("name", ["AGENTS.md", "CLAUDE.md", "docs/GEMINI.md"])
def test_a_shared_file_gets_no_rule_for_everywhere_and_loses_those_it_had(amnesia, shop, name):
    file = shop.write(name, "")
    amnesia.remember("Use tabs")
    amnesia.remember("Call me Captain", "--global")
    amnesia("export", file, "--global")
    assert "Captain" in file.read_text()
    assert "Left out your 1 rule" in amnesia("export", file).err
    assert ("Use tabs" in file.read_text(), "Captain" in file.read_text()) == (True, False)


@pytest.mark.parametrize("name", ["shop/CLAUDE.local.md", ".claude/CLAUDE.md", ".codex/AGENTS.md"])
@pytest.mark.usefixtures("shop")
def test_a_personal_file_gets_the_rules_for_everywhere(amnesia, home, name):
    (home / name).parent.mkdir(exist_ok=True)
    amnesia.remember("Call me Captain", "--global")
    assert not amnesia("export", home / name).err
    assert "Captain" in (home / name).read_text()
    assert amnesia.json("export", home / name, "--no-global")["rules"] == 0


def test_a_file_outside_any_project_names_the_option_for_one(amnesia, shop, tmp_path):
    amnesia.remember("Use tabs")
    assert "--project" not in amnesia("export", shop.write("AGENTS.md", "")).err
    assert "--project" in amnesia("export", tmp_path / "AGENTS.md").err


def test_a_damaged_block_is_left_alone(amnesia, shop):
    file = shop.write("AGENTS.md", "<!-- amnesia:rules:begin -->\nMine\n")
    amnesia.remember("Use tabs")
    assert "Mend or delete" in amnesia("export", file, status=1).err
    assert file.read_text().endswith("Mine\n")


def test_markdown_shows_beliefs_as_text_and_spares_other_files(amnesia, shop, tmp_path):
    readme = shop.write("README.md", "Mine")
    shop.write("CLAUDE.md", "Escape <script> and `<b>`\n")
    amnesia("import")
    for _ in range(2):
        amnesia("export", tmp_path / "beliefs.md")
    text = (tmp_path / "beliefs.md").read_text()
    assert ("## shop" in text, "file:CLAUDE.md:1" in text) == (True, True)
    assert "- Escape \\<script> and `<b>`" in text
    assert "not written by Amnesia" in amnesia("export", readme, status=1).err


def test_the_timeline_is_parquet_that_duckdb_reads(amnesia, home, tmp_path):
    assert amnesia.json("export", tmp_path / "t.parquet")["events"] == 0
    session = say(home, "s1", "Add a cart")
    amnesia("export", tmp_path / "t.parquet")
    query = "SELECT session, client, text, epoch(\"at\") FROM 't.parquet' WHERE kind = 'prompt'"
    with duckdb.connect() as database:
        rows = database.execute(query).fetchall()
    assert rows == [(session.session_id, "claude-code", "Add a cart", 1772442000)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["out.txt"], "give --format"),
        (["missing/out.md"], "folder that exists"),
        (["out.jsonl", "--no-global"], "always whole"),
    ],
)
def test_a_bad_export_is_explained(amnesia, arguments, message):
    assert message in amnesia("export", *arguments, status=2).err


AWKWARD = [
    "Read @docs/x.md, then (@../y.md) and *@z.md*",
    "Never emit <img src=x onerror=alert(1)> or &lt;b&gt;",
    r"Match \d+ with `[a-z]\*` and one stray ` mark",
    "1. Lint · 2. [test](http://example.com) ~~all~~ __init__",
    "# Ship 小さく",
]


def test_a_rule_in_the_block_stays_text(amnesia, shop):
    for text in AWKWARD:
        amnesia.remember(text)
    amnesia("export", "AGENTS.md")
    tokens = MarkdownIt().enable("strikethrough").parse((shop.folder / "AGENTS.md").read_text())
    _, *rules = (token.children for token in tokens if token.type == "inline")
    assert {part.type for rule in rules for part in rule} == {"text", "code_inline"}
    assert not any("@" in part.content for rule in rules for part in rule if part.type == "text")
    shown = {"".join(part.content for part in rule).replace("`", "") for rule in rules}
    assert shown == {text.replace("`", "") for text in AWKWARD}


@pytest.mark.usefixtures("shop")
def test_with_nothing_to_confirm_the_block_points_to_remember(amnesia):
    assert "`amnesia remember`" in amnesia("export", "AGENTS.md").err


def test_markdown_reads_back_as_it_was(amnesia, shop, home, monkeypatch):
    shop.write("src/cart.py", "total = 1\n")
    for text in AWKWARD:
        amnesia.remember(text, "--type", "pitfall", "--tag", "node.js", "--file", "src/cart.py")
    amnesia("correct", amnesia.remember("Be wordy", "--global"), "Be brief")
    say(home, "s1", "Use bun not node", cwd=str(shop.folder))
    amnesia("run")
    with monkeypatch.context() as inside:
        inside.setenv("CLAUDECODE", "1")
        amnesia.remember("Only an agent says so")

    def believed():
        kept = ("type", "origin", "status", "project", "tags", "links", "triggers", "sessions")
        return {
            text: (b["id"][:8], round(b["confidence"], 2), *(b[name] for name in kept))
            for text, b in amnesia.beliefs().items()
        }

    before = believed()
    assert {"suggested", "corrected", "inferred"} <= {str(v) for b in before.values() for v in b}
    amnesia("export", "beliefs.md")
    assert amnesia.json("import", "beliefs.md")["unchanged"] == len(before) == 8
    assert believed() == before
    amnesia.start_afresh()
    assert [amnesia.json("import", "beliefs.md")["added"] for _ in range(2)] == [8, 0]
    amnesia("import")
    assert believed() == before


def test_an_old_export_revives_nothing_and_an_edit_rewords(amnesia, shop, home, monkeypatch):
    wrong, secret, _ = map(amnesia.remember, ("Use npm here", "Otter is down", "Ship on Monday"))
    amnesia("export", "beliefs.md")
    amnesia("correct", wrong)
    amnesia("forget", secret, "--yes")
    shop.edit("beliefs.md", "Monday", "Friday")
    assert len(amnesia.json("import", "beliefs.md")["held_back"]) == 2
    assert list(amnesia.beliefs()) == ["Ship on Friday"]
    amnesia.start_afresh()
    monkeypatch.chdir(home)
    assert "3 beliefs of shop" in amnesia("import", "shop/beliefs.md").err
    assert amnesia.beliefs() == {}


def test_what_was_misread_from_an_export_is_retired(amnesia, shop):
    body = "\n## shop\n\n### Facts\n\n- Ship on Monday\n  - `2488bae8` · stated 1.00 · deploys\n"
    shop.write("beliefs.md", body)
    assert amnesia.json("import", "beliefs.md")["added"] == 2
    shop.write("beliefs.md", f"\ufeff# What\u00a0Amnesia believes\n{body}")
    amnesia("import", "beliefs.md")
    assert {text: b["tags"] for text, b in amnesia.beliefs().items()} == {
        "Ship on Monday": ["deploys"]
    }
