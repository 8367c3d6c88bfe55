"""Wherever a rule is written, it reaches the model: by the client's own loading, or in the brief.

Each test saves some rules and also writes them into files. A rule that Amnesia wrongly takes as
loaded is then missing from the first request, and one that it wrongly repeats is there twice.
"""

import itertools
import re

import pytest

from tests.real_clients import clients
from tests.real_clients.clients import ALL, CLAUDE_CODE, CODEX, GEMINI, JCODE, OPENCODE
from tests.real_clients.dialects import Call

NAMES = [
    "AGENTS.md",
    "CLAUDE.md",
    "GEMINI.md",
    "CLAUDE.local.md",
    ".claude/rules/db/sql.md",
    ".github/copilot-instructions.md",
    ".github/instructions/api/rest.instructions.md",
]
OWN = [
    ".claude/CLAUDE.md",
    ".claude/rules/team/mine.md",
    ".codex/AGENTS.md",
    ".gemini/GEMINI.md",
    ".copilot/copilot-instructions.md",
    ".copilot/instructions/mine.instructions.md",
    ".config/opencode/AGENTS.md",
    ".pi/agent/AGENTS.md",
]
PROMPT = "Good morning"


class Rules:
    """Rules that differ in one made-up word, each known by the place where it is written."""

    def __init__(self, desk, amnesia):
        self._desk, self._amnesia, self.words = desk, amnesia, {}
        self._unused = map("".join, itertools.product(["zq"], "bcfhjkmpvw", "bcfhjkmpvw", "x"))

    def new(self, place):
        self.words[place] = next(self._unused)
        text = f"Mind the {self.words[place]} gauge."
        self._amnesia.remember("--global", text)
        return text

    def write(self, name, before=""):
        self._desk.write(name, f"{before}- {self.new(name)}\n")

    def write_with_extras(self, name):
        """Write a rule, one in a comment, and one in a file that is included."""
        folder, _, file = name.rpartition("/")
        included = f"{folder}/more/{file.lower()}.md"
        self.write(
            name, f"<!--\n- {self.new(f'{name} comment')}\n-->\n\n@more/{file.lower()}.md\n\n"
        )
        self.write(included)

    def miscounted(self, request):
        counts = {place: len(re.findall(word, request)) for place, word in self.words.items()}
        return {place: count for place, count in counts.items() if count != 1}


@pytest.fixture
def rules(desk, model, client, amnesia):
    client.install(desk, model)
    desk.set_up_amnesia()
    return Rules(desk, amnesia)


def first_request(desk, model, client):
    client.ask(desk, PROMPT)
    if client is JCODE:  # its model has to fetch the brief
        return model.requests[0] + desk.run("amnesia", "context", "--client", client.name)
    return model.requests[0]


@pytest.mark.parametrize("client", ALL, ids=str)
def test_files_at_the_top_with_their_comments_and_includes(desk, model, client, rules):
    for name in (*OWN, *(f"ledger/{name}" for name in NAMES)):
        rules.write_with_extras(name)
    rules.write("ledger/.claude/rules/ui.md", '---\npaths:\n  - "web/**"\n---\n')
    rules.write("ledger/.claude/rules/all.md", '---\npaths: "**"\n---\n')
    rules.write("ledger/.github/instructions/ui.instructions.md", "---\napplyTo: web/**\n---\n")
    rules.write("ledger/.github/instructions/all.instructions.md", '---\napplyTo: "**"\n---\n')
    rules.write("ledger/web/AGENTS.md")
    rules.write("ledger/web/CLAUDE.md")

    assert rules.miscounted(first_request(desk, model, client)) == {}


@pytest.mark.parametrize("client", ALL, ids=str)
def test_files_on_the_way_down_to_a_subfolder(desk, model, client, rules):
    for folder, name in itertools.product(["", "ledger/", "ledger/a/", "ledger/a/b/"], NAMES):
        rules.write(folder + name)
    rules.write("ledger/shared.md")
    with (desk.project / "CLAUDE.md").open("a") as file:
        file.write("\n@shared.md\n")
    desk.project /= "a/b"

    found = rules.miscounted(first_request(desk, model, client))

    # Only version 2 looks above the repository, and a hook is not told the version.
    assert found == ({"AGENTS.md": 2} if client is clients.OPENCODE_2 else {})


@pytest.mark.parametrize("client", [CLAUDE_CODE, CODEX, clients.PI, OPENCODE], ids=str)
@pytest.mark.parametrize("rival", ["notes.md", "CLAUDE.md", "ledger/AGENTS.override.md"])
def test_a_file_that_another_may_displace(desk, model, client, rules, rival):
    for name in (".claude/CLAUDE.md", "ledger/AGENTS.md", rival):
        rules.write(name)

    found = rules.miscounted(first_request(desk, model, client))

    # Only version 1 falls back on Claude Code's file.
    assert found == ({".claude/CLAUDE.md": 2} if client is OPENCODE else {})


@pytest.mark.parametrize("client", ALL, ids=str)
def test_the_end_of_a_long_file(desk, model, client, rules):
    padding = "The ledger has many tables, and this line only takes up room.\n" * 540
    for name in ("AGENTS.md", "CLAUDE.md", "GEMINI.md"):
        rules.write(f"ledger/{name}", f"- {rules.new(f'start of {name}')}\n\n{padding}\n")
    rules.write("ledger/a/AGENTS.md")
    desk.project /= "a"

    assert rules.miscounted(first_request(desk, model, client)) == {}


@pytest.mark.parametrize("client", [CLAUDE_CODE, GEMINI, clients.COPILOT], ids=str)
def test_a_chain_of_includes_and_names_that_are_none(desk, model, client, rules):
    start = "@n1.md\n\n@.notes/a.md\n\n@9.md\n\nSee `@span.md`, and @stop.md.\n\n"
    start += "```\n@fenced.md\n```\n\n"
    rules.write("ledger/GEMINI.md" if client is GEMINI else "ledger/CLAUDE.md", start)
    for number in range(1, 5):
        rules.write(f"ledger/n{number}.md", f"@n{number + 1}.md\n\n")
    for name in ("n5", ".notes/a", "9", "span", "stop", "fenced"):
        rules.write(f"ledger/{name}.md")
    for name in (".claude/CLAUDE.md", ".gemini/GEMINI.md", ".copilot/copilot-instructions.md"):
        folder = name.partition("/")[0]
        rules.write(name, f"@~/{folder}/mine.md\n\n")
        rules.write(f"{folder}/mine.md")

    found = rules.miscounted(first_request(desk, model, client))

    in_doubt = {"ledger/n5.md", "ledger/9.md", "ledger/stop.md", ".copilot/mine.md"}
    assert found.items() <= dict.fromkeys(in_doubt, 2).items()


@pytest.mark.parametrize(
    ("client", "file", "setting"),
    [
        (CLAUDE_CODE, ".claude/settings.json", {"claudeMdExcludes": ["**/ledger/CLAUDE.md"]}),
        (GEMINI, ".gemini/settings.json", {"context": {"fileName": "NOTES.md"}}),
        (CODEX, ".codex/config.toml", "project_doc_max_bytes = 0\n"),
    ],
    ids=["claude-code", "gemini-cli", "codex"],
)
def test_a_file_that_a_setting_turns_off(desk, model, client, rules, file, setting):
    desk.write(f"ledger/{file}", setting)
    for name in ("AGENTS.md", "CLAUDE.md", "GEMINI.md"):
        rules.write(f"ledger/{name}")

    assert 0 not in rules.miscounted(first_request(desk, model, client)).values()


@pytest.mark.parametrize(
    ("client", "kind"),
    [*((CLAUDE_CODE, kind) for kind in ("general-purpose", "Explore", "Plan")), (CODEX, "default")],
    ids=str,
)
def test_a_subagents_first_request(desk, model, client, rules, kind):
    for name in (".claude/CLAUDE.md", ".codex/AGENTS.md", *(f"ledger/{name}" for name in NAMES)):
        rules.write(name)
    if client is CODEX:
        task = {"task_name": "count", "message": "Count the invoices", "fork_turns": "none"}
        model.will(Call("collaboration.spawn_agent", task), client.wait(), client.wait())
    else:
        task = {"description": "Count", "prompt": "Count the invoices", "run_in_background": False}
        model.will(Call("Agent", task | {"subagent_type": kind}))

    client.ask(desk, PROMPT)

    assert rules.miscounted(next(r for r in model.requests if PROMPT not in r)) == {}


@pytest.mark.parametrize("client", [CLAUDE_CODE, CODEX, GEMINI], ids=str)
def test_a_rule_for_some_paths_comes_with_an_edit_there(desk, model, client, rules):
    rule = rules.new("nowhere").replace("gauge", "dial")
    desk.write("ledger/.cursor/rules/ui.mdc", f"---\nglobs: web/**/*.{{ts,tsx}}\n---\n{rule}\n")
    desk.run("amnesia", "import")
    model.will(*(client.write(desk.project / name, "x") for name in ("a.tsx", "web/a.tsx")))

    client.ask(desk, PROMPT)

    assert [request.count(rule) for request in model.requests] == [0, 0, 1]
