"""Decisions and pitfalls: beside the prompt or at the command that is about them, seldom before."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from freezegun import freeze_time

from amnesia.core.belief import Author, Claim, Type
from amnesia.memory.write_log import Act, unique_key
from amnesia.serving import notes
from amnesia.serving.opening import open_user_store
from amnesia.store import beliefs
from tests.habits import proposal

pytestmark = pytest.mark.usefixtures("shop")

QUEUE = (
    "Jobs are queued in Postgres rather than RabbitMQ, because a second broker would need its own "
    "backups and nobody on the team has operated one."
)
PIN = "The left-pad package stays at 1.2, because later releases drop the padding of wide glyphs."


@pytest.fixture
def infer():
    """Saves beliefs for everywhere, as a model that has read one session does."""

    def save(*texts, kind=Type.DECISION, **fields):
        model = Author.model("test")
        with open_user_store() as store, store.writing():
            for text in texts:
                Act(store, model).claim(unique_key(), Claim(text, kind, None, model, **fields))

    return save


@pytest.fixture
def at(told):
    """What is added to a shell command."""
    return lambda command, **fields: told(
        "tool", "claude-code", tool_name="Bash", tool_input={"command": command}, **fields
    )


def test_a_decision_comes_dated_with_its_subject_and_once(infer, told):
    with freeze_time("2026-03-02 12:00"):
        infer(QUEUE, PIN)
    assert told("prompt", prompt="add a second column to the team page") == ""
    said = told("prompt", prompt="should we queue the jobs in RabbitMQ?")
    assert (f"] 2026-03-02: {QUEUE}" in said, PIN in said) == (True, False)
    assert told("prompt", prompt="so, RabbitMQ for the job queue?") == ""


def test_a_subject_brings_two_beliefs_and_no_more_later(infer, told):
    infer(*(f"The invoice exporter skips {what}." for what in ("drafts", "refunds", "credits")))
    given = [told("prompt", prompt="fix the invoice exporter").count("\n- [") for _ in range(2)]
    assert given == [2, 0]


def test_a_tag_counts_when_the_prompt_has_all_its_words(infer, told):
    infer(PIN, tags=("upgrade-dependencies", "left-pad"))
    assert told("prompt", prompt="draw a graph of the dependencies") == ""
    assert PIN in told("prompt", prompt="upgrading every dependency is overdue")


@pytest.mark.parametrize(
    ("text", "about", "other"),
    [
        ("We stay below 3.14, which the engine lacks.", "try 3.14", "try 3.12 on 14 hosts"),
        ("We chose redis-py over aioredis, which is dead.", "bump redis-py", "open setup.py"),
        ("消息队列选用数据库而不是卡夫卡", "我们把消息队列换成卡夫卡吧", "我们的页面是不是太慢了"),
    ],
)
def test_names_and_chinese_are_matched(infer, told, text, about, other):
    infer(text)
    assert told("prompt", prompt=other) == ""
    assert text in told("prompt", prompt=about)


def test_a_long_prompt_is_matched_by_its_passages(infer, told):
    infer(QUEUE)
    filler = (
        "Then tidy the footer and align each of the icons with the text that is beside it. " * 3
    )
    scattered = filler.join(("Thank the team. ", "Ask a broker. ", "List the jobs. "))
    assert told("prompt", prompt=scattered) == ""
    assert QUEUE in told("prompt", prompt=f"{filler * 30} Move the jobs to a RabbitMQ broker.")


def test_words_that_the_person_always_types_count_for_little(amnesia, infer, lately, told):
    infer("The storefront widget is rendered on the server, since crawlers run no scripts.")
    prompt = "give the storefront widget rounded corners"
    assert told("prompt", prompt=prompt, session_id="before")
    for number in range(40):
        lately(f"s{number}").prompt(f"storefront widget, job {number}").write()
    amnesia("ingest")
    assert told("prompt", prompt=prompt) == ""


def test_recall_gives_what_fits_and_nothing_else(amnesia, infer, start):
    infer(QUEUE, PIN, "The team page is cached for an hour.")
    assert amnesia.recall("why not RabbitMQ for the team's jobs?") == [QUEUE]
    found = start()("recall", query="does the mobile client release on a fixed schedule?")
    assert (found["beliefs"], "search" in found["hint"]) == ([], True)


@pytest.mark.parametrize("kind", [Type.PITFALL, Type.EVENT])
def test_a_command_brings_a_belief_only_if_it_names_its_subject(infer, at, kind):
    infer(PIN, kind=kind, triggers=("program:npm install", "program:git commit"))
    assert at("npm install left-pad-cli@latest && npm install") == ""
    assert at("git commit -m left-pad") == ""
    assert PIN in at("npm install left-pad@latest")


def test_a_module_is_known_by_its_last_part_and_not_by_its_host(infer, at):
    text = "`go get example.com/acme/yamlkit@latest` breaks the generator."
    infer(text, kind=Type.PITFALL, triggers=("program:go get",))
    assert at("go get example.com/acme/other@latest") == ""
    assert text in at("go get -u example.com/acme/yamlkit/v2@v2.1.0")


def test_a_pitfall_of_the_command_itself_needs_no_argument(infer, at):
    hangs, cure = "`git push` hangs on the VPN.", "Previews go stale, so `git push` again."
    infer(hangs, cure, kind=Type.PITFALL, triggers=("program:git push",))
    said = at("git push origin topic")
    assert (hangs in said, cure in said) == (True, False)


def test_prompts_and_commands_share_the_once(infer, told, at):
    infer(PIN, triggers=("program:npm install",))
    assert PIN in told("prompt", "claude-code", prompt="bump left-pad")
    assert at("npm install left-pad") == ""
    assert PIN in at("npm install left-pad", session_id="b")
    assert told("prompt", "claude-code", prompt="bump left-pad", session_id="b") == ""
    assert PIN in at("npm install left-pad", session_id="c", agent_id="helper")
    assert PIN in told("prompt", "claude-code", prompt="bump left-pad", session_id="c")


def test_a_reminder_does_not_repeat_a_fresh_brief(amnesia, told, at):
    amnesia.remember("Sign off each `git commit`")
    assert "Sign off" in told("session-start", "claude-code")
    assert "Sign off" in told("subagent-start", "claude-code", agent_id="briefed")
    assert at("git commit") == at("git commit", agent_id="briefed") == ""
    assert "Sign off" in at("git commit", agent_id="unbriefed")


def test_a_reminder_comes_long_after_the_brief(amnesia, at, tmp_path):
    saved = amnesia.remember("Sign off each `git commit`")
    with open_user_store() as store:
        key = beliefs.find(store, saved).key
    with freeze_time(datetime.now(UTC) - timedelta(hours=1)):
        notes.note_served(amnesia.folder, "claude-code:new", [key])
    (transcript := tmp_path / "new.jsonl").write_text("{}\n")
    assert at("git commit", transcript_path=str(transcript)) == ""
    transcript.write_text("{}\n" * 100_000)
    assert "Sign off" in at("git commit", transcript_path=str(transcript))


def test_hundreds_of_decisions_push_no_rule_out_of_the_brief(amnesia, infer, hook):
    with freeze_time(datetime.now(UTC) - timedelta(days=1)):
        infer(*(f"Keep module m{n} small" for n in range(75)), kind=Type.CONVENTION)
    infer(*(f"Service s{n} got its own queue" for n in range(420)), tags=("queues",))
    for number in range(10):
        amnesia.remember(f"Host h{number} drops headers", "--type", "pitfall")
    reply = json.loads(hook("session-start"))
    text = reply["hookSpecificOutput"]["additionalContext"]
    assert [text.count(words) for words in ("Keep module", "drops headers", "Service")] == [
        75,
        5,
        0,
    ]
    assert "425 more of their decisions, pitfalls and events, on such subjects as queues." in text
    assert "lack of room" not in text
    assert "Keep module" in reply["systemMessage"]


def test_the_brief_has_only_a_few_even_of_the_persons_own(amnesia):
    for number in range(10):
        amnesia.remember(f"Host h{number} drops headers", "--type", "pitfall")
    text = amnesia.json("context")["text"]
    assert (text.count("drops headers"), "h9" in text, "finds 2 more" in text) == (8, True, True)


def test_a_decision_enters_the_brief_with_a_third_session(amnesia, lately, distil):
    said, briefs = "we queue jobs in Postgres rather than RabbitMQ", []
    for name in "abc":
        session = lately(name).prompt(f"{said}, because {name} second broker needs backups")
        session.reply("Done.").write()
        distil(proposal(QUEUE, (session, said), kind="decision"))
        briefs.append(QUEUE in amnesia.json("context")["text"])
    assert briefs == [False, False, True]


@pytest.mark.parametrize(("keywords", "is_in_brief"), [([], True), (["staging database"], False)])
def test_a_fact_about_one_subject_waits_for_it(amnesia, lately, distil, keywords, is_in_brief):
    fact = "The staging database is shared with the mobile team."
    (session := lately().prompt(fact).reply("Noted.")).write()
    distil(proposal(fact, (session, fact), kind="fact", keywords=keywords))
    assert (fact in amnesia.json("context")["text"]) is is_in_brief
    assert amnesia.recall("staging database") == [fact]
