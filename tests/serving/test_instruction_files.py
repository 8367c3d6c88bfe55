"""What a client is told of rules that stand in instruction files."""

import pytest

pytestmark = pytest.mark.usefixtures("shop")

RULE = "Keep money in integer cents"
LINE = f"- {RULE}\n"


@pytest.fixture
def write(shop):
    def run(files):
        for name, text in files.items():
            (shop / name).parent.mkdir(parents=True, exist_ok=True)
            (shop / name).write_text(text, "utf-8")

    return run


@pytest.fixture
def edit(told, shop):
    def run(name, client="claude-code", **fields):
        given = {"file_path": str(shop / name)}
        return told("tool", client, tool_name="Edit", tool_input=given, **fields)

    return run


@pytest.mark.parametrize(
    ("client", "files", "is_served"),
    [
        ("claude-code", {"CLAUDE.md": f"<!--\n{LINE}-->\n"}, True),
        ("codex", {"AGENTS.md": f"<!--\n{LINE}-->\n"}, False),
        ("claude-code", {".claude/rules/a.md": f"---\npaths: web/**\n---\n{LINE}"}, True),
        ("claude-code", {".claude/rules/deep/a.md": LINE}, False),
        ("claude-code", {"AGENTS.md": LINE}, False),
        ("claude-code", {"AGENTS.md": LINE, "../.claude/CLAUDE.md": "Hello"}, False),
        ("claude-code", {"AGENTS.md": LINE, "../CLAUDE.md": "Hello"}, True),
        ("claude-code", {"CLAUDE.md": "@a.md", "a.md": "@CLAUDE.md @b.md", "b.md": LINE}, False),
        ("claude-code", {"CLAUDE.md": "`@a.md`", "a.md": LINE}, True),
        ("claude-code", {"CLAUDE.md": "@../a.md", "../a.md": LINE}, True),
        ("claude-code", {"../.claude/CLAUDE.md": "@~/a.md", "../a.md": LINE}, False),
        ("claude-code", {"CLAUDE.md": LINE, ".claude/settings.json": '"claudeMdExcludes"'}, True),
        ("gemini-cli", {"GEMINI.md": "@a.md", "a.md": LINE}, False),
        ("gemini-cli", {"GEMINI.md": "@1.md", "1.md": LINE}, True),
        ("codex", {"AGENTS.md": "@a.md", "a.md": LINE}, True),
        ("codex", {"AGENTS.md": "Hello\n" * 5500 + LINE}, True),
        ("codex", {"AGENTS.md": LINE + "Hello\n" * 5500}, False),
        ("codex", {"AGENTS.md": LINE, "AGENTS.override.md": "Hello"}, True),
        ("copilot-cli", {".github/instructions/a.instructions.md": LINE}, False),
    ],
)
def test_a_rule_is_left_out_only_if_the_client_loads_it(amnesia, write, client, files, is_served):
    amnesia.remember(RULE)
    write(files)
    assert (RULE in amnesia("context", "--client", client).out) is is_served


@pytest.mark.parametrize("kind", ["general-purpose", "Explore", "my-reviewer", ""])
def test_a_subagent_is_told_unless_it_is_known_to_load_the_files(amnesia, write, told, kind):
    amnesia.remember(RULE)
    write({"CLAUDE.md": LINE})
    text = told("subagent-start", "claude-code", agent_id="a1", agent_type=kind)
    assert (RULE in text) is (kind != "general-purpose")


def test_rules_for_some_paths_all_come_there_once_and_not_at_the_start(amnesia, write, told, edit):
    rules = [RULE, "Export one component", "Label every input", "Test each hook"]
    front = '---\napplyTo: "web/**/*.{ts,tsx}, !**/*.gen.ts"\n---\n'
    write({".github/instructions/ui.instructions.md": front + "\n".join(f"- {r}" for r in rules)})
    amnesia("import")
    assert told("session-start", "claude-code") == ""
    assert edit("old/web/a.ts") == edit("web/a.css") == edit("web/a.gen.ts") == ""
    reminder = edit("web/cart/a.tsx")
    assert all(rule in reminder for rule in rules)
    assert edit("web/b.ts") == ""
    told("session-start", "claude-code", source="compact")
    assert [RULE in edit("web/b.ts") for _ in range(2)] == [True, False]
    by_shell = {"tool_name": "Bash", "tool_input": {"command": "cd web && sed -i s/a/b/ a.ts"}}
    assert RULE in told("tool", "codex", **by_shell)
    assert RULE in amnesia("context", "--file", "web/a.ts").out
    assert RULE not in amnesia("context", "--file", "a.ts").out


def test_rules_that_do_not_fit_in_one_reminder_come_with_the_next(amnesia, write, edit):
    rules = [f"Column c{n} of the ledger table holds {'a very long text, ' * 9}" for n in range(40)]
    write({"db/AGENTS.md": "\n".join(f"- {rule}" for rule in rules)})
    amnesia("import")
    first, second = edit("db/a.sql"), edit("db/b.sql")
    assert 0 < first.count("Column") < len(rules) == (first + second).count("Column")


def test_a_client_without_reminders_gets_such_a_rule_with_its_paths(amnesia, write):
    write({".cursor/rules/a.mdc": f"---\nglobs: *.sql\n---\n{LINE}"})
    amnesia("import")
    assert f"In *.sql: {RULE}" in amnesia("context", "--client", "pi").out


@pytest.mark.parametrize("front", ['applyTo: "**"', "globs: **/*", "globs: a/*\nalwaysApply: true"])
def test_a_rule_for_all_paths_is_in_the_brief(amnesia, write, told, front):
    write({".cursor/rules/a.mdc": f"---\n{front}\n---\n{LINE}"})
    amnesia("import")
    assert f"] {RULE}" in told("session-start")


def test_a_folders_rules_and_what_they_include_stay_in_it(amnesia, shop, write, told, edit):
    write({"web/AGENTS.md": "- Use Tailwind\n\n@money.md", "web/money.md": LINE})
    write({"web/.claude/rules/a.md": "---\npaths: '*.css'\n---\n- Sort the properties"})
    amnesia("import")
    assert told("session-start") == edit("api/web/a.css") == ""
    reminder = edit("web/deep/a.css")
    assert all(rule in reminder for rule in (RULE, "Tailwind", "Sort the"))
    inside = told("session-start", cwd=str(shop / "web"), session_id="inside")
    assert [rule in inside for rule in (RULE, "Tailwind", "Sort the")] == [True, False, False]


def test_a_scope_that_may_not_be_stored_leaves_the_rule_in_the_brief(amnesia, write, told):
    amnesia.configure("keep_relative_paths = false")
    write({".cursor/rules/a.mdc": f"---\nglobs: src/zanzibar/a.py\n---\n{LINE}"})
    amnesia("import")
    assert RULE in told("session-start")
    assert b"zanzibar" not in amnesia.stored_bytes(local=False)


@pytest.mark.parametrize("name", ["all.jsonl", "all.md"])
def test_a_scope_survives_an_export(amnesia, write, told, edit, tmp_path, name):
    write({".cursor/rules/a.mdc": f"---\nglobs: db/*.{{sql,py}}\n---\n{LINE}"})
    amnesia("import")
    amnesia("export", tmp_path / name)
    amnesia.start_afresh()
    amnesia("import", tmp_path / name)
    assert (told("session-start"), RULE in edit("db/a.py")) == ("", True)
