"""What you keep saying: beliefs that stand now, each with the times that it was really typed."""

import pytest

from tests.builders import CodexSession
from tests.habits import proposal, say
from tests.model_server import ALWAYS

RULE = "Run the linter before you commit"


def listed(amnesia, *options):
    found = amnesia.json("report", *(options or ["--all"]))["repeated"]
    return {said["text"]: said["times"] for said in found}


@pytest.fixture
def thrice(home, amnesia):
    say(home, "a", "run the linter before you commit", day=2)
    say(home, "b", "Add a footer, and run the linter before committing.", day=3)
    say(home, "c", "hi", "please run the linter before each commit", day=4, client=CodexSession)
    amnesia("ingest")


@pytest.mark.usefixtures("thrice")
def test_a_count_stands_beside_a_belief_and_lists_what_was_typed(amnesia):
    saved = amnesia.remember(RULE, "--project", "shop")
    (said,) = amnesia.report()["repeated"]
    assert [item["quote"] for item in said.pop("occurrences")] == [
        "run the linter before you commit",
        "Add a footer, and run the linter before committing.",
        "please run the linter before each commit",
    ]
    assert len(said.pop("sessions")) == 3
    assert said == {
        "id": saved,
        "text": RULE,
        "status": "active",
        "project": "shop",
        "times": 3,
        "clients": ["claude-code", "codex"],
    }
    assert f"{saved[:8]}  {RULE}" in amnesia("report", "--all").out
    assert listed(amnesia, "--since", "2026-03-03", "--until", "2026-03-31") == {}


@pytest.mark.usefixtures("thrice")
def test_before_anything_is_learned_the_report_names_the_step(amnesia):
    step = "To see what you keep saying, run `amnesia run`"
    assert step in " ".join(amnesia("report", "--all").out.split())
    amnesia("run")
    shown = " ".join(amnesia("report", "--all").out.split())
    assert f"(suggested) {RULE}" in shown
    assert step not in shown


@pytest.mark.parametrize(
    ("prompt", "options"),
    [
        ("never run the linter before you commit", {}),
        ("the linter crashed on that commit", {}),
        (f"the blog says:\n{RULE}", {}),
        (f"fix this\n> {RULE}", {}),
        ("## Review\n" + "**Finding** — a fault\n" * 30 + RULE, {}),
        (RULE, {"headless": True}),
        (RULE, {"cwd": "/home/pat/blog"}),
    ],
)
@pytest.mark.usefixtures("thrice")
def test_what_is_no_occurrence_is_not_counted(home, amnesia, prompt, options):
    say(home, "other", prompt, day=5, **options)
    amnesia.remember(RULE, "--project", "shop")
    assert listed(amnesia) == {RULE: 3}


def test_evidence_that_is_merely_alike_is_not_counted(home, amnesia):
    for day in 2, 3, 4:
        say(home, f"s{day}", "update the PR title and description", day=day)
    say(home, "alike", "update the PR title", day=5)
    amnesia("run")
    ((text, belief),) = amnesia.beliefs("--origin", "inferred").items()
    assert (belief["sessions"], listed(amnesia)) == (4, {text: 3})


@pytest.mark.usefixtures("thrice")
def test_a_retired_guess_goes(amnesia, gemini):
    amnesia("run")
    assert listed(amnesia) == {RULE: 3}
    gemini.answer({"beliefs": []}, times=ALWAYS)
    amnesia("distill", "--yes")
    assert listed(amnesia) == {}


def test_a_models_belief_counts_the_persons_words_and_not_the_agents(home, amnesia, gemini):
    prompts = "whole cents please", "floats for money again?", "whole cents please"
    said = [say(home, f"s{day}", prompt, day=day) for day, prompt in enumerate(prompts, 2)]
    echo = say(home, "echo", "hi", day=6).reply("Amounts are integer cents.")
    echo.write()
    quotes = *zip(said[:2], prompts, strict=False), (echo, "Amounts are integer cents")
    found = proposal("Amounts are stored as integer cents.", *quotes, kind="fact")
    gemini.answer({"beliefs": [found]}, times=ALWAYS)
    amnesia("distill", "--yes")
    assert listed(amnesia) == {found["text"]: 3}


def test_a_rule_is_found_in_a_script_without_spaces(home, amnesia):
    for day in 2, 3, 4:
        say(home, f"s{day}", f"修复第{day}页，提交之前先运行测试", day=day)
    amnesia.remember("提交之前运行测试", "--global")
    assert listed(amnesia) == {"提交之前运行测试": 3}


def test_the_demo_has_some(amnesia):
    assert "Run the tests before you tell me it is done" in listed(amnesia, "--demo")
