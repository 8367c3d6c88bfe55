import pytest

from amnesia.core.belief import RECURRENCE, Status
from amnesia.core.timeline import HOUR
from amnesia.distill.offline.rules.wording import shipped
from benchmarks.rules.scoring import learned
from tests.distill.offline.rules.history import history

ATOMIC = (
    "ok, add the retry and make atomic commits",
    "can you make atomic commits?",
    "Looks good. Split this into atomic commits please",
    "port the parser, do atomic commits, then open a PR",
    "make atomic commits. Really, make atomic commits",
)


def test_one_instruction_in_varied_prompts_is_one_claim():
    [claim] = learned(history(*ATOMIC))
    assert (claim.text, claim.status) == ("Make atomic commits", Status.SUGGESTED)
    assert (claim.author, claim.project) == (RECURRENCE, 1)
    assert all(e.quote in prompt for e, prompt in zip(claim.evidence, ATOMIC, strict=True))


@pytest.mark.parametrize(
    "prompt",
    [
        "update the readme too",
        "keep the answer short",
        "answer in German",
        "don't add comments",
        "run the tests before you push",
        "请用中文回答",
        "bitte keine Kommentare schreiben",
    ],
)
def test_a_way_of_working_is_only_suggested_however_often_it_recurs(prompt):
    def statuses(times, **options):
        return [claim.status for claim in learned(history(*[prompt] * times, **options))]

    assert statuses(3) == statuses(5, gap=HOUR) == statuses(20) == [Status.SUGGESTED]


def test_a_fit_can_give_weight_to_words_that_follow_an_objection():
    model = shipped()._replace(ranking={**shipped().ranking, "objection": 0.5})
    [calm] = history("use the makefile targets")
    [plain], [objected] = learned([calm], model), learned([calm._replace(objects=True)], model)
    assert objected.strength > plain.strength


def test_words_about_what_the_agent_just_ran_count_for_more():
    [said] = history("use bun not node")
    [other], [named] = (learned([said._replace(just_run=run)]) for run in ("git", "git node"))
    assert named.strength > other.strength


@pytest.mark.parametrize(
    "prompt",
    [
        "commit",
        "continue",
        "yes go ahead",
        "push and open a PR",
        "commit and push",
        "make a new branch",
        "check the review comments",
        "check what sonarcloud found",
        "what's next",
        "fix the flaky login test",
        "build is still broken",
        "don't push yet",
        "follow the steps in [path]",
        "error: deploy: write release notes: denied",
        "run_tests_before_commit",
        "lint -> test -> commit",
        "继续",
        "提交并推送",
        "还是不行",
        "bitte mach weiter",
    ],
)
def test_a_chore_or_a_complaint_is_no_instruction(prompt):
    assert learned(history(*[prompt] * 6)) == []


@pytest.mark.parametrize(
    ("fragment", "joint"),
    [
        ("before you commit and push", ", "),
        ("when you write tests", ", "),
        ("use the format", ": "),
    ],
)
def test_half_a_sentence_is_not_suggested(fragment, joint):
    ends = ("the page is blank", "my laptop freezes", "it prints 12", "we lose the logs")
    claims = learned(history(*(fragment + joint + end for end in ends)))
    assert not [claim.text for claim in claims if claim.text.lower() in fragment]


def test_one_days_task_is_no_habit():
    assert learned(history(*["move billing to the queue"] * 6, gap=HOUR)) == []


def test_one_session_is_no_habit():
    [claim] = learned(said._replace(session="one") for said in history(*ATOMIC))
    assert claim.status is Status.SUGGESTED


@pytest.mark.parametrize(
    "pair",
    [("use tabs, not spaces", "use spaces, not tabs"), ("提交前要跑测试", "提交前不要跑测试")],
)
def test_opposites_stay_apart(pair):
    claims = learned(history(*pair * 4))
    assert claims
    assert all(len({item.quote for item in claim.evidence}) == 1 for claim in claims)


def test_projects_keep_their_own_evidence_until_there_are_three():
    said = history(*ATOMIC) + history(ATOMIC[1], project=2, start=10)
    assert [(c.project, len(c.evidence)) for c in learned(said)] == [(1, 5), (2, 1)]
    said += history(ATOMIC[1], project=3, start=20)
    assert [(c.project, len(c.evidence)) for c in learned(said)] == [(None, 7)]


def test_the_order_of_reading_does_not_matter():
    said = history(*[f"use tool{number} instead of make{number}" for number in range(20)] * 3)
    assert len(learned(said)) == 20
    assert learned(said) == learned(reversed(said))
