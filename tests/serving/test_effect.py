"""Whether a served rule had to be said again: counted where that is known, and never guessed."""

import pytest

from amnesia.report import memory_summary
from amnesia.serving.opening import open_user_store
from amnesia.store import beliefs, distilled, served
from amnesia.store.distilled import MAX_FAILURES
from tests.builders import ClaudeSession
from tests.habits import proposal, say
from tests.model_server import ALWAYS

RULE = "Always rank the tasks by priority and dependency before starting"
OTHER_WORDS = "sort the work first, urgent on top"
FIGURES = "said_since", "sessions_since", "unread_since", "next_step"


@pytest.fixture
def rule(home, amnesia):
    say(home, "first", RULE, day=1)
    amnesia("ingest")
    return amnesia.remember(RULE, "--project", "shop")


@pytest.fixture
def deliver(amnesia, rule):
    """Record that sessions got the rule, so many minutes after they began."""

    def run(*sessions, minutes=0):
        amnesia("ingest")
        with open_user_store() as store, store.writing():
            for session in sessions:
                at = round(session.start.timestamp() * 1000) + minutes * 60_000
                served.add(store, session.session_id, [beliefs.find(store, rule).key], at)

    return run


@pytest.fixture
def read(amnesia, gemini):
    """Have a model read every session, and answer with these beliefs."""

    def run(*found):
        gemini.answer(lambda r: {"beliefs": [] if '"guesses"' in r.text else found}, times=ALWAYS)
        amnesia("distill", "--yes")

    return run


@pytest.fixture
def since(amnesia, rule):
    return lambda: tuple(amnesia.json("why", rule)["served"][name] for name in FIGURES)


def sessions(home, prompt, days=range(10, 16)):
    return [say(home, f"s{day}", prompt, day=day) for day in days]


def spared():
    with open_user_store() as store:
        return " ".join(memory_summary.spared(store, None).sentences)


def test_unread_sessions_are_not_known_anywhere(home, amnesia, rule, deliver, since):
    deliver(*sessions(home, OTHER_WORDS))
    assert since() == (None, 0, 6, "amnesia distill")
    why = " ".join(amnesia("why", rule).out.split())
    assert "With it, it is not known if you said it (6 unread sessions)." in why
    assert "run `amnesia distill`" in why
    assert "| 1 of 1 | not known (6 unread) |" in amnesia("report", "--all", "--markdown").out
    assert "run `amnesia distill`" in " ".join(amnesia("report", "--all").out.split())
    assert "6 sessions. It is not known if you had to repeat 1 rule." in spared()


def test_a_model_finds_the_repeats_in_other_words(home, rule, deliver, read, since):
    later = sessions(home, OTHER_WORDS, (10, 11)) + sessions(home, "tidy the cart", (12, 13, 14))
    deliver(*later)
    read(proposal(RULE, (later[0], OTHER_WORDS), reinforces=rule[:8]))
    # It quoted one of the two, and its quote finds the other.
    assert since() == (2, 5, 0, None)
    assert "you have had to repeat 1 since." in spared()


def test_silence_counts_only_as_far_as_a_model_has_read(home, amnesia, deliver, read, since):
    later = sessions(home, "tidy the cart")
    deliver(*later)
    read()
    assert since() == (0, 6, 0, None)
    assert spared().endswith("you have had to repeat none since.")
    later[0].prompt(OTHER_WORDS).reply("Done.").write()
    amnesia("ingest")
    assert since() == (0, 5, 1, "amnesia distill")
    assert spared().endswith("repeat none since, in the sessions that a model has read.")


@pytest.mark.parametrize(
    ("prompt", "said"),
    [
        ("rank the tasks by priority and dependencies before you start", 1),
        ("add a footer, and rank tasks by priority and dependency", 1),
        ("Fix the cart. I told you to rank the tasks by dependency before starting!", 1),
        ("never rank the tasks by priority and dependency before starting", None),
        (f"is this good advice?\n> {RULE}", None),
        ("the priority column of the tasks page is empty", None),
    ],
)
def test_nearly_the_same_words_need_no_model(home, deliver, since, prompt, said):
    deliver(say(home, "again", prompt, day=10))
    assert since()[0] == said


@pytest.mark.parametrize("fault", ["given after the last word", "no agent answered"])
def test_a_replay_is_no_success(home, amnesia, rule, deliver, read, since, fault):
    if fault == "no agent answered":
        later = [ClaudeSession(home, f"s{n}", start=f"2026-03-1{n}T09:00Z") for n in range(6)]
        for session in later:
            session.prompt("tidy the cart").write()
        deliver(*later)
    else:
        deliver(*sessions(home, "tidy the cart"), minutes=600)
    read()
    assert since()[:3] == (None, 0, 0)
    assert "No session of yours has had it yet." in amnesia("why", rule).out
    assert spared() == ""


def test_pruning_is_not_reading(home, amnesia, deliver, since):
    deliver(*sessions(home, OTHER_WORDS))
    for day in range(16, 26):
        say(home, f"new{day}", "write a post", day=day, cwd="/home/pat/blog")
    amnesia("ingest")
    assert amnesia.json("prune", "--yes")["sessions"] == 7
    assert since() == (None, 0, 6, None)
    amnesia("export", "all.jsonl")
    amnesia.start_afresh()
    amnesia("import", "all.jsonl")
    assert since() == (None, 0, 6, None)


def test_a_session_that_was_given_up_on_names_its_own_step(home, deliver, since):
    deliver(failed := say(home, "failed", OTHER_WORDS, day=10))
    with open_user_store() as store, store.writing():
        distilled.save(store, [(failed.session_id, distilled.Progress(0, MAX_FAILURES, "blocked"))])
    assert since() == (None, 0, 1, "amnesia distill --retry")


def test_a_rule_out_of_service_is_not_scored(home, amnesia, rule, deliver, read):
    deliver(*sessions(home, "tidy the cart"))
    read()
    assert [effect["id"] for effect in amnesia.report()["served"]] == [rule]
    amnesia.remember(RULE.replace("Always", "Never"), "--project", "shop")
    why = amnesia.json("why", rule)
    assert (why["belief"]["status"], why["served"]) == ("superseded", None)
    assert amnesia.report()["served"] == []


def test_what_a_hook_serves_is_counted_in_its_own_project(home, amnesia, lately, told, shop):
    text = "Write the changelog entry in French"
    for name in "abc":
        lately(name, minutes=600).prompt(text if name < "c" else "hello").reply("Done.").write()
    saved = amnesia.remember(text)
    for name in "xyz":
        told("session-start", "claude-code", session_id=name)
        prompt = "the changelog entry: write it in French!" if name == "x" else "hi"
        lately(name, minutes=-1).prompt(prompt).reply("Done.").write()
    ClaudeSession(home, "elsewhere", cwd=shop.with_name("blog")).prompt(text).write()
    assert "| 2 (1 unread) | 1 (2 unread) |" in amnesia("report", "--all", "--markdown").out
    assert (
        "Before it was served, you said it in 2 sessions, and it is not known for 1 more. "
        "With it, you said it in 1 session, and it is not known for 2 more."
    ) in " ".join(amnesia("why", saved).out.split())
