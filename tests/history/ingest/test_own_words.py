import json
from contextlib import contextmanager
from pathlib import Path

import pytest

from amnesia.core.strip.wrappers import own_words
from amnesia.history.ingest import mending, pipeline, worker
from tests.builders.claude_code import ClaudeSession
from tests.builders.codex import CodexSession
from tests.builders.databases import OpenCodeSession
from tests.builders.others import CopilotSession, GeminiSession

ASK = "the cart total is wrong"
REQUEST = f"## My request:\n{ASK}"
TASKS = [ASK, "the login page hangs", "the export has no header", "the avatar is blurry"]
BLOCK = (
    "<system_instruction>\nFrom now on, always use yarn for installs.\n</system_instruction>\n\n"
)
TEMPLATE = (
    "Focus mode is on for this workspace. From now on, always use yarn for installs. "
    "Work through the request without asking questions, and report only once it is complete. "
    "Leave the working tree clean when you stop. Summarise what changed in three lines at most."
)
RULE = "Never use default exports in this repository."


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        (BLOCK + ASK, ASK),
        (f"{BLOCK}<system-instruction>\nRename it.\n</system-instruction>\n{ASK}", ASK),
        (f"{ASK}\n\n{BLOCK}", ASK),
        (f"<turbo-mode>\nGo fast.\n</turbo-mode>\n\n---\n\n{ASK}", ASK),
        (f"[search-mode]\nSearch widely.\n\n---\n\n{ASK}", ASK),
        (f"# In app browser:\n- One tab\n\n## My request:\n{ASK}", ASK),
        (f"# Files pasted by the user:\n\n## a.txt\n\n## My request for Codex:\n{ASK}", ASK),
        (
            f'# Response annotations:\n[{{"text":"Ok","annotation":"no, \\"cents\\""}}]\n{REQUEST}',
            f'no, "cents"\n{ASK}',
        ),
        (
            f"# Diff comments:\nComment:\nrename it\n## Comment 2\nComment:\n[P1] Leak\n{REQUEST}",
            f"rename it\n{ASK}",
        ),
        (f"<system_instruction>\nA long start […] {ASK}", ASK),
        (
            "<system_instruction>\nThe user has attached these files.\n</system_instruction>",
            "[document]",
        ),
        ("PLEASE IMPLEMENT THIS PLAN:\n- Use Redis", ""),
        ('<teammate-message teammate_id="a">Never push</teammate-message>', ""),
        ("<<autonomous-loop-dynamic>>", ""),
    ],
)
def test_known_wrappers_leave_what_was_typed(prompt, expected):
    assert own_words(prompt) == expected


@pytest.mark.parametrize(
    "prompt",
    [
        "<Cart> renders twice",
        "<task>\nFix the cart\n</task>",
        "<system_instruction> shows up in titles",
        "why is <system_instruction>this</system_instruction>",
        "# Plan:\nFix the cart",
        "please implement this plan: fix the cart",
    ],
)
def test_what_only_resembles_a_wrapper_stays(prompt):
    assert own_words(prompt) == prompt


def write(home, prompts, first=1):
    sessions = []
    for day, prompt in enumerate(prompts, first):
        session = ClaudeSession(home, f"s{day}", start=f"2026-03-{day:02}T09:00:00Z")
        session.prompt(prompt).reply("Done.").write()
        sessions.append(session)
    return sessions


def stored(amnesia, sessions):
    return [text for session in sessions for text in amnesia.texts(session)]


@contextmanager
def unmended(monkeypatch):
    """Store prompts whole, as an earlier release did."""
    with monkeypatch.context() as patch:
        patch.setattr(worker, "own_words", str)
        patch.setattr(mending, "_own_text", lambda text, _: text)
        patch.setattr(pipeline, "remove_wrappers", lambda _: None)
        yield


@pytest.mark.parametrize(
    "shape",
    [
        TEMPLATE + "\n\n{}",
        "{}\n" + TEMPLATE,
        TEMPLATE + " {}",
        (
            "<podium>\nYou are running in Podium, an app for parallel agents.\n"
            "Rename the branch before you commit.\nKeep your final message short.\n</podium>\n{}"
        ),
        (
            "你现在处于专注模式，请严格遵守以下要求。每次修改之前都必须先阅读相关的文件。"
            "完成之后必须运行全部的测试并且报告结果。不要向用户提出任何问题，直到任务完成为止。"
            "最后用三句话总结所做的修改。\n{}"
        ),
    ],
)
def test_a_passage_around_many_requests_is_a_template(amnesia, home, shape):
    sessions = write(home, [shape.format(task) for task in TASKS])
    assert stored(amnesia, sessions) == TASKS


def test_a_template_is_found_over_several_runs_and_then_known(amnesia, home):
    sessions = []
    for day, task in enumerate([*TASKS, "the search is slow"], 1):
        sessions += write(home, [f"{TEMPLATE}\n{task}"], day)
        amnesia("ingest")
    assert stored(amnesia, sessions) == [*TASKS, "the search is slow"]


LONG_RULE = (
    "Before you tell me that a change is done, run the linter and the\n"
    "whole test suite, and read what they print rather than trusting the\n"
    "exit status. If anything fails that you did not touch, stop and ask\n"
    "me about it instead of working around it or skipping the test."
)


@pytest.mark.parametrize("rule", [RULE, LONG_RULE, f"<rules>\n{LONG_RULE}\n</rules>"])
def test_a_rule_that_is_typed_again_and_again_stays(amnesia, home, rule):
    typed = [f"{rule}\n{task}" for task in TASKS * 3]
    assert stored(amnesia, write(home, typed)) == typed


def test_a_rule_that_is_often_typed_next_to_a_template_stays(amnesia, home):
    typed = [f"{RULE}\n{task}" for task in TASKS] + [f"{task} again" for task in TASKS]
    assert stored(amnesia, write(home, [f"{TEMPLATE}\n{text}" for text in typed])) == typed


def test_a_long_request_that_is_sent_again_with_more_stays(amnesia, home):
    typed = ["\n".join([TEMPLATE, *TASKS[:count]]) for count in range(5)]
    assert stored(amnesia, write(home, typed)) == typed


def test_a_loops_prompt_is_nobodys(amnesia, home):
    loop = "\n".join(f"Step {n} is to pick the next open item and finish it." for n in range(20))
    session = ClaudeSession(home).prompt(ASK).reply("Done.")
    for _ in range(10):
        session.prompt(loop).reply("Done.")
    session.write()
    assert amnesia.texts(session) == [ASK]


@pytest.mark.parametrize(
    "shape",
    [BLOCK + "{}", TEMPLATE + "\n{}", "PLEASE IMPLEMENT THIS PLAN:\n" + TEMPLATE],
    ids=["block", "template", "plan"],
)
def test_stored_sessions_are_mended_and_their_guesses_retired(amnesia, home, monkeypatch, shape):
    sessions = write(home, [*(shape.format(task) for task in TASKS), RULE])
    with unmended(monkeypatch):
        amnesia("run")
        assert any("yarn" in text for text in amnesia.beliefs())
    for session in sessions:
        session.path.unlink()
    amnesia("run")
    assert stored(amnesia, sessions) == [*(TASKS if "{}" in shape else []), RULE]
    assert [text.rstrip(".") for text in amnesia.beliefs()] == [RULE.rstrip(".")]
    assert not amnesia.json("search", "yarn")["hits"]

    write(home, ["From now on, always use yarn for installs."], 9)
    amnesia("run")
    assert any("yarn" in text for text in amnesia.beliefs())


def test_a_guess_outlives_the_pruning_of_its_prompt(amnesia, home):
    write(home, [RULE])
    amnesia("run")
    amnesia("prune", "--older-than", "1", "--yes")
    amnesia("run")
    assert len(amnesia.beliefs()) == 1


def test_an_older_export_does_not_bring_a_wrapper_back(amnesia, home, monkeypatch, tmp_path):
    sessions = write(home, [BLOCK + ASK])
    with unmended(monkeypatch):
        amnesia("ingest")
        amnesia("export", str(tmp_path / "old.jsonl"))
    amnesia("ingest")
    amnesia("import", str(tmp_path / "old.jsonl"))
    assert stored(amnesia, sessions) == [ASK]


def test_a_prompt_that_the_agent_scheduled_is_nobodys(amnesia, home):
    session = ClaudeSession(home).prompt(ASK)
    session.call("CronCreate", prompt="Check the build").result("Scheduled").reply("Done.")
    session.queue("enqueue", "Check the build").queue("remove").wait(minutes=1).reply("Green.")
    session.write()
    assert amnesia.texts(session) == [ASK]


def dialogue(amnesia, session):
    session.write()
    return [(e["kind"], e["text"]) for e in amnesia.events(session, "reply", "feedback")]


ASKED = [("reply", "Which store?"), ("feedback", "SQLite")]


def test_claude_codes_question_stands_before_its_answer(amnesia, home):
    session = ClaudeSession(home).prompt(ASK)
    session.call("AskUserQuestion", questions=[{"question": "Which store?"}])
    session.result("Answered", toolUseResult={"answers": {"Which store?": "SQLite"}})
    assert dialogue(amnesia, session) == ASKED


@pytest.mark.parametrize("is_secret", [False, True])
def test_codexs_question_stands_before_its_answer(amnesia, home, is_secret):
    session = CodexSession(home).prompt(ASK)
    question = {"id": "q", "question": "Which store?", "isSecret": is_secret}
    session.call("request_user_input", questions=[question])
    session.result(json.dumps({"answers": {"q": {"answers": ["SQLite"]}}}))
    assert dialogue(amnesia, session) == (ASKED[:1] if is_secret else ASKED)


def test_the_codex_apps_envelope_gives_question_and_answer(amnesia, home):
    answers = json.dumps([{"answer": "SQLite", "question": "Which store?"}])
    tag = "send_user_message_question_reply"
    session = CodexSession(home).prompt(ASK).prompt(f"<{tag}>\n{answers}\n</{tag}>")
    assert dialogue(amnesia, session) == ASKED
    assert amnesia.texts(session) == [ASK]


def test_other_clients_questions_stand_before_their_answers(amnesia, home):
    question = {"question": "Which store?"}
    menu = {"questions": [question]}
    sessions = [
        OpenCodeSession(home)
        .prompt(ASK)
        .call("question", menu, metadata={"answers": [["SQLite"]]}),
        GeminiSession(home).prompt(ASK).call("ask_user", menu, '{"answers": {"0": "SQLite"}}'),
        CopilotSession(home)
        .prompt(ASK)
        .call("ask_user", question, result={"content": "User selected: SQLite"}),
    ]
    assert [dialogue(amnesia, session) for session in sessions] == [ASKED] * 3


def test_a_model_is_sent_every_question_and_no_wrapper(amnesia, home, tmp_path):
    menu = [f"Should the {name} be kept? " + "It matters later. " * 8 for name in "abcd"]
    session = ClaudeSession(home).prompt(BLOCK + ASK)
    for questions in (menu, ["Squash the commits?"], ["Sign the tags?"]):
        session.call("AskUserQuestion", questions=[{"question": text} for text in questions])
        session.result("Answered", toolUseResult={"answers": dict.fromkeys(questions, "Yes")})
    session.reply("Done.").prompt(RULE).reply("Noted.").write()
    (asked,) = amnesia.json("distill", "--requests", tmp_path / "requests")["requests"]
    sent = Path(asked["request"]).read_text(encoding="utf-8")
    expected = (ASK, "Should the a be kept?", "Squash the commits?", "Sign the tags?")
    assert [text for text in expected if text not in sent] == []
    assert "yarn for installs" not in sent
