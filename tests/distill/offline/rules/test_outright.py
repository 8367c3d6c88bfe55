import pytest
from hypothesis import given
from hypothesis import strategies as st

from amnesia.core.belief import WORDING, Status, Type
from amnesia.distill.offline.rules.claims import said_outright
from benchmarks.rules.scoring import learned
from tests.distill.offline.rules.history import history

SERVED = {
    "I told you to never commit to main": "Never commit to main",
    "make sure you always run the tests": "Always run the tests",
    "add a rule: always use snake_case": "Always use snake_case",
    "Fix the build. We always use poetry here.": "We always use poetry here",
    "btw, never force push to master": "Never force push to master",
    "add the endpoint, and always run mypy before committing": "Always run mypy before committing",
    "Ok, atomic commits, and never amend a commit": "Atomic commits, and never amend a commit",
    "remember: run gofmt on every file you touch": "Run gofmt on every file you touch",
    "From now on, answer in Spanish": "From now on, answer in Spanish",
    "can you keep replies brief from now on?": "Keep replies brief from now on",
    "going forward pls write docstrings": "Going forward pls write docstrings",
    "I prefer composition over inheritance": "I prefer composition over inheritance",
    "Never swallow errors": "Never swallow errors",
    "never, ever embed fonts": "Never, ever embed fonts",
    "allways lint the shaders": "Allways lint the shaders",
    "dont ever rebase a shared branch": "Dont ever rebase a shared branch",
    "Remember: the queue lives on the old server": "The queue lives on the old server",
    "remeber that staging is shared with QA": "Staging is shared with QA",
    "put this in CLAUDE.md: fixtures are generated": "Fixtures are generated",
    "save to memory that Dana owns billing": "Dana owns billing",
    "Remember: use pnpm": "Use pnpm",
    "Remember, the keys live in the vault": "The keys live in the vault",
    "don't use lodash ever": "Don't use lodash ever",
    "put this in CLAUDE.md:\nDana owns billing\nand fix the build": "Dana owns billing",
    "Staging has no mail server. Remember that.": "Staging has no mail server",
    "no emojis from now on": "No emojis from now on",
    "以后都用中文回答": "以后都用中文回答",
    "记住，测试库在另一台机器上": "测试库在另一台机器上",
    "今後はコミット前に型チェックをしてください。": "今後はコミット前に型チェックをしてください",
    "本番は東京リージョンだと覚えておいて": "本番は東京リージョンだ",
    "ab jetzt bitte kurze Antworten": "Ab jetzt bitte kurze Antworten",
    "daqui pra frente comente em inglês": "Daqui pra frente comente em inglês",
    "lembre-se que o banco roda no docker": "O banco roda no docker",
    "всегда пиши тесты": "Всегда пиши тесты",
    "ricorda che il database gira in docker": "Il database gira in docker",
    "gebruik nooit globale variabelen": "Gebruik nooit globale variabelen",
    "od teraz pisz krótkie commity": "Od teraz pisz krótkie commity",
    "update AGENTS.md to say that Dana owns billing": "Dana owns billing",
    "remember to always sign tags": "Always sign tags",
    "never rebase": "Never rebase",
    "don’t suggest Docker again": "Don’t suggest Docker again",
    "In this repo we use tabs": "In this repo we use tabs",
    "we use gradle here, not maven": "We use gradle here, not maven",
    "Whenever you add a model, write a migration": "Whenever you add a model, write a migration",
    "remember our test box is behind the VPN": "Our test box is behind the VPN",
    "nevr push to main": "Nevr push to main",
    "- You must never edit old migrations": "Never edit old migrations",
    "always use rg, now find the caller": "Always use rg",
    "ALWAYS ask before deleting files!!": "ALWAYS ask before deleting files",
    "No, we only run on Postgres. Don't propose other stores again.": (
        "We only run on Postgres. Don't propose other stores again"
    ),
}
SUGGESTED = [
    "this project uses pdm, not pip",
    "migrations should always be reversible",
    "use bun not node",
    "run cargo clippy before every commit",
    "keep commit messages to one line",
    "ask me before running the slow suite",
    "stop adding comments to every line",
    "I hate it when you rewrite my tests",
    "don't suggest other libraries again",
    "不要加多余的注释",
    "勝手にファイルを削除しないで",
]
LOOKALIKES = [
    "The bug: we always use the first branch",
    "we always run the migration twice, which is the problem",
    "I prefer to keep the tests as they are",
    "don't ask me again",
    "it always crashes on startup",
    "always crashes when I log in",
    "always getting a 404",
    "the modal never closes",
    "the header should always be visible",
    "always show the total at the bottom",
    "never redirect guests to the dashboard",
    "if the cache is cold, always use the database",
    "when a user signs up, always add a default team",
    "do we always use pnpm here?",
    "should I always rebase first",
    "we never got the webhook",
    "we never merged that branch",
    "we always get a timeout in CI",
    "I never said to delete the tests",
    "I always run the tests twice",
    "you always add too many comments",
    "never mind, use the old test",
    "don't commit the config",
    "don't run the tests again",
    "don't push yet",
    "never touch the tests for now",
    "always do that",
    "never do this again",
    "always use it from now on",
    "from now on write tests like that",
    "remember this",
    "remember to bump the version",
    "do you remember that we use tabs?",
    "I prefer the second one",
    "I prefer option B",
    "in the future we need to add dark mode",
    "save the notes in a file for future reference",
    "always read [path] before you commit",
    "always use [secret] for deploys",
    "the reviewer said, always add tests",
    'change the hint to "be careful, never commit secrets"',
    "> Always pin dependency versions",
    "```\nnever commit generated code\n```",
    "Findings\n" + "The handler leaks a socket. " * 60 + "Always add tests for handlers.",
    "list the tests in this repo",
    "remember, add the button to the navbar",
    "add that to CLAUDE.md, then commit and push",
    "bump the version and add the steps to AGENTS.md",
    "Drop the '-' before each commit",
    "put a bullet before each commit",
    "remember the bug we had in the parser",
    "以后端为准修改前端",
    "we decided to ship on Friday",
    "Remember that we were working on the login page",
    "sempre dá erro no login",
    "改完以后提交",
    "以后怎么办？",
]


@pytest.mark.parametrize(("prompt", "text"), SERVED.items())
def test_a_plain_rule_is_served_in_the_persons_words(prompt, text):
    [claim] = learned(history(prompt))
    assert (claim.text, claim.status, claim.strength) == (text, Status.ACTIVE, 1.0)
    assert claim.author == WORDING
    assert claim.evidence[0].quote in prompt
    assert said_outright(history(prompt)) == [claim]


@pytest.mark.parametrize("prompt", SUGGESTED)
def test_a_likely_rule_is_only_suggested(prompt):
    assert [claim.status for claim in learned(history(prompt))] == [Status.SUGGESTED]


@pytest.mark.parametrize("prompt", LOOKALIKES)
def test_a_lookalike_is_not_served(prompt):
    assert Status.ACTIVE not in {claim.status for claim in learned(history(prompt))}
    assert said_outright(history(prompt)) == []


@pytest.mark.parametrize(
    ("prompt", "kind", "project"),
    [
        ("we always use uv here", Type.CONVENTION, 1),
        ("I prefer tabs over spaces", Type.PREFERENCE, 1),
        ("we decided to use gRPC, so never add REST routes", Type.DECISION, 1),
        ("keep answers short from now on", Type.PREFERENCE, None),
        ("always answer webhooks with a signed receipt", Type.CONVENTION, 1),
        ("always sign commits in all my projects", Type.CONVENTION, None),
    ],
)
def test_type_and_scope(prompt, kind, project):
    [claim] = learned(history(prompt))
    assert (claim.type, claim.project) == (kind, project)


@pytest.mark.parametrize("wrap", ["\n  ", "  \r\n    ", "\n"])
def test_a_wrapped_rule_is_served_whole(wrap):
    opening = "From now on, whatever the branch is called, never push generated files to"
    [claim] = learned(history(prompt := f"{opening}{wrap}the shared remote"))
    assert claim.text == f"{opening} the shared remote"
    assert claim.evidence[0].quote == prompt


def test_a_new_line_in_lower_case_is_a_sentence_of_its_own():
    prompt = "rename the helper in the checkout module and update all of its callers\nnever use npm"
    assert [claim.text for claim in said_outright(history(prompt))] == ["Never use npm"]


def test_each_item_of_a_list_to_remember_is_a_rule():
    said = history("Remember:\n- staging has no mail server\n- Dana owns billing\nfix the build")
    assert {c.text for c in learned(said)} == {"Staging has no mail server", "Dana owns billing"}


def test_only_rules_said_outright_are_found_in_the_oldest_prompts(monkeypatch):
    monkeypatch.setattr("amnesia.distill.offline.rules.claims.MAX_PROMPTS_RANKED", 1)
    said = history("never push to main", "use bun not node", "use rg instead of grep")
    assert [c.text for c in learned(said)] == ["Never push to main", "Use rg instead of grep"]


def test_a_rule_said_again_gains_evidence():
    [claim] = learned(history("never push to main", "Please don't ever push to main."))
    assert len(claim.evidence) == 2


def test_a_rule_and_its_reverse_stay_apart():
    said = history("I prefer tabs over spaces", "I prefer spaces over tabs")
    assert len({claim.topic for claim in learned(said)}) == 2


@pytest.mark.parametrize(
    ("said_in", "holds_in"), [([1, 2], {1, 2}), ([1, 2, 3], {None}), ([None], set())]
)
def test_a_rule_holds_everywhere_only_after_three_projects(said_in, holds_in):
    said = [history("always use uv", project=key, start=n)[0] for n, key in enumerate(said_in)]
    assert {claim.project for claim in learned(said)} == holds_in


@pytest.mark.parametrize(
    "pointer", ["remember that", "Add this to AGENTS.md.", "记住", "覚えておいて", "lembre disso"]
)
def test_remember_that_suggests_the_turn_before(pointer):
    fact = "the sandbox has no network access"
    said = [turn._replace(session="one") for turn in history("fix the build", fact, pointer)]
    [claim] = learned(said)
    assert (claim.text, claim.status) == ("The sandbox has no network access", Status.SUGGESTED)
    assert learned(said[:2]) == learned(history(fact, pointer)) == []


@given(
    st.lists(
        st.sampled_from([*SERVED, *SUGGESTED, " ", ", ", ". ", "\n", "\n  "]) | st.text(max_size=4)
    )
)
def test_every_quote_is_verbatim(parts):
    prompt = "".join(parts)
    assert all(e.quote in prompt for claim in learned(history(prompt)) for e in claim.evidence)
