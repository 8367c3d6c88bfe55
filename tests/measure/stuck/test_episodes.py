"""What is said of an episode, and where."""

import subprocess
import sys

import pytest
from freezegun import freeze_time

from amnesia.cli.opening import opened
from amnesia.core.period import Zone
from amnesia.core.timeline import MINUTE
from amnesia.measure import episodes, stuck
from amnesia.store import history
from tests.builders import CodexSession
from tests.measure.stuck.history import LOGIN, ask, edit, found, paste


def test_an_episode_says_what_it_cost_and_what_was_tried(amnesia, home):
    ask(home, "add a footer", *LOGIN, "that works, thanks", attempt=edit)
    (episode,) = found(amnesia)
    assert (episode["minutes"], episode["asks"], episode["project"]) == (11, 3, "shop")
    assert episode["reason"] == "the same problem raised three times"
    assert [quote["text"] for quote in episode["quotes"]] == list(LOGIN)
    assert episode["tried"][0] == "I changed the thing, attempt 2. (edited app.css)"


def test_a_break_adds_no_minutes(amnesia, home):
    ask(home, *LOGIN, gap=120)
    assert found(amnesia)[0]["minutes"] == 3


def test_minutes_follow_a_changed_idle_limit(amnesia, home):
    ask(home, *LOGIN, gap=20)
    assert found(amnesia)[0]["minutes"] == 3
    (amnesia.folder / "config.toml").write_text("idle_minutes = 30")
    assert found(amnesia)[0]["minutes"] == 41


def test_an_outcome_changes_with_the_time_and_the_next_session(amnesia, home):
    ask(home, *LOGIN, attempt=edit)
    with freeze_time("2026-03-02 09:20"):
        assert found(amnesia)[0]["outcome"] == "ongoing"
    assert found(amnesia)[0]["outcome"] == "unknown"
    ask(
        home,
        "add a footer",
        "center it",
        name="next",
        start="2026-03-03T09:00Z",
        client=CodexSession,
    )
    assert found(amnesia, "--client", "claude-code")[0]["outcome"] == "resolved"


@pytest.mark.parametrize(
    ("last", "outcome"),
    [
        ("that fixed it", "resolved"),
        ("可以了", "resolved"),
        ("never mind", "unresolved"),
        ("add a footer", "unknown"),
        ("thanks, but it is still blank", "unknown"),
    ],
)
def test_the_outcome_is_the_persons_word(amnesia, home, last, outcome):
    ask(home, *LOGIN, last)
    assert [episode["outcome"] for episode in found(amnesia)] == [outcome]


@pytest.mark.parametrize(
    ("afterwards", "outcome"),
    [
        ([("commit this", "git commit -m fix")], "resolved"),
        ([("add a footer", "footer.html"), ("center it", "footer.html")], "resolved"),
        ([("use another colour", "app.css"), ("darker", "app.css")], "unknown"),
        ([("what does that do?", ""), ("that seems to work", "")], "resolved"),
        ([], "unknown"),
    ],
    ids=["committed", "other work", "same files", "said later", "nothing followed"],
)
def test_the_outcome_uses_what_followed(amnesia, home, afterwards, outcome):
    session = ask(home, *LOGIN, attempt=edit)
    for text, deed in afterwards:
        session.wait(minutes=4).prompt(text)
        if deed.startswith("git"):
            session.shell(deed)
        elif deed:
            session.edit(f"/home/pat/shop/{deed}")
        session.reply("Done.")
    session.write()
    assert [episode["outcome"] for episode in found(amnesia)] == [outcome]


@pytest.mark.parametrize(
    ("asks", "start", "outcome"),
    [
        (("add a footer", "center it"), "2026-03-03T09:00Z", "resolved"),
        (("add a footer", "the page is still blank"), "2026-03-03T09:00Z", "unknown"),
        (("the cart crashes", "center it"), "2026-03-03T09:00Z", "unknown"),
        (("add a footer", "center it"), "2026-03-06T09:00Z", "unknown"),
        (("add a footer", "center it"), "2026-03-02T09:01Z", "unknown"),
    ],
    ids=["other work", "came back", "a fault", "days later", "alongside"],
)
def test_the_outcome_uses_the_next_session(amnesia, home, asks, start, outcome):
    ask(home, *LOGIN, attempt=edit)
    ask(home, *asks, name="next", start=start)
    assert [episode["outcome"] for episode in found(amnesia)] == [outcome]
    assert found(amnesia, "s1") == found(amnesia)


@pytest.mark.parametrize(
    ("last", "sign", "is_quoted"),
    [
        ("that fixed it", "Seems resolved. You said that it works.", True),
        ("never mind", "Not resolved. You gave up.", True),
        ("add a footer", "How it ended is unknown. Nothing that followed shows", False),
    ],
)
def test_the_sign_that_ended_it_is_named(amnesia, home, last, sign, is_quoted):
    ask(home, *LOGIN, last)
    shown = amnesia("stuck", "--all").out
    assert sign in shown
    assert (f"09:15 {last}" in shown) == bool(found(amnesia)[0]["ending"]) == is_quoted


def test_a_commit_is_no_fix_if_the_request_comes_again_in_any_session(amnesia, home):
    request = "fix the failing nightly build on the runner"
    session = ask(home, *[request] * 4, attempt=edit)
    session.wait(minutes=2).prompt("commit").shell("git commit -m fix").reply("Done.").write()
    ask(home, "add a footer", "center it", name="between", start="2026-03-02T09:25Z")
    (episode,) = found(amnesia)
    assert (episode["outcome"], episode["sign"]) == ("resolved", "A commit followed the last fix.")
    ask(home, request, name="again", start="2026-03-02T09:50Z")
    (episode,) = found(amnesia)
    assert (episode["outcome"], episode["ending"]["session"]) == ("unknown", "claude-code:again")


def test_asks_on_other_subjects_are_counted_apart(amnesia, home):
    ask(home, *LOGIN[:2], "commit", LOGIN[2], attempt=edit)
    assert "16 minutes, the same problem raised in 3 of 4 asks\n" in amnesia("stuck", "--all").out


def test_edits_after_a_go_ahead_or_by_a_subagent_were_tried(amnesia, home):
    session = ask(home, LOGIN[0])
    session.prompt("yes").edit("/home/pat/shop/a.py").reply("Done.")
    session.wait(minutes=5).prompt(LOGIN[1]).wait(seconds=5)
    session.subagent().edit("/home/pat/shop/b.py").write()
    session.wait(minutes=1).reply("Done.").wait(minutes=5).prompt(LOGIN[2]).reply("Shall I?")
    session.wait(minutes=1).prompt("go ahead").edit("/home/pat/shop/c.py").reply("Done.")
    session.wait(minutes=1).prompt("add a footer").edit("/home/pat/shop/d.py").write()
    assert [told.rpartition("(")[2] for told in found(amnesia)[0]["tried"]] == [
        "edited a.py after a follow-up)",
        "edited b.py)",
        "edited c.py after a follow-up)",
    ]


@pytest.mark.parametrize(
    ("command", "blamed"),
    [("sleep 5 && make", ["make"]), ("sleep 5; cat log", []), ("make && pytest", [])],
)
def test_only_a_program_that_surely_failed_is_named(amnesia, home, command, blamed):
    ask(home, *LOGIN, attempt=lambda session, _: session.shell(command, ok=False, output="no"))
    at = found(amnesia, "--tz", "utc")[0]["started_at"]
    with opened() as store:
        explained = episodes.explain(store, *history.sessions(store), at, Zone.named("utc"))
    assert explained.asks[-1].failing == blamed


@pytest.mark.parametrize(("lead", "count"), [("why do", 1), ("do", 0)])
def test_asking_why_it_persists_is_a_complaint(amnesia, home, lead, count):
    again = (f"{lead} we still have the banner?", f"{lead} I still get it on my phone?")
    ask(home, "the cookie banner is wrong", *again, attempt=edit)
    assert len(found(amnesia)) == count


def test_a_last_complaint_that_got_no_attempt_is_unresolved(amnesia, home):
    session = ask(home, *LOGIN[:2], attempt=edit)
    session.wait(minutes=4).prompt(LOGIN[2]).interrupt().wait(minutes=3)
    session.prompt("commit the readme").reply("Done.").write()
    assert [episode["outcome"] for episode in found(amnesia)] == ["unresolved"]


@pytest.mark.parametrize(
    ("reply", "told"),
    [
        (
            "Here's what I found:\n\n## Changes\n- **Moved** the guard above the router.",
            "Moved the guard above the router. ",
        ),
        (
            "All 41 tests pass and it is pushed. The guard now runs before the router.",
            "The guard now runs before the router. ",
        ),
        (
            "調査が終わりましたので報告します。ガードを先頭に変更しました。",
            "ガードを先頭に変更しました。 ",
        ),
        (
            "Pronto, tudo certo por aqui agora! Troquei a ordem dos middlewares.",
            "Troquei a ordem dos middlewares. ",
        ),
        ("Let me verify that everything compiles:", ""),
        ("You should now be able to log in. Committed as `fix login`.", ""),
        ("That should be everything for this one.", ""),
    ],
)
def test_tried_says_what_was_changed(amnesia, home, reply, told):
    session = ask(home)
    for text in LOGIN:
        session.wait(minutes=5).prompt(text).edit("/home/pat/shop/app.css").reply(reply)
    session.write()
    assert found(amnesia)[0]["tried"] == [f"{told}(edited app.css)"]


@pytest.mark.parametrize(
    ("lead", "title"),
    [
        ("", "the same error, pasted 4 times"),
        ("shop on main took 2s", "the same error, pasted 4 times"),
        ("same error", "the same error, pasted 4 times"),
        ("checkout crashes:", "checkout crashes"),
    ],
)
def test_a_title_is_never_a_marker(amnesia, home, lead, title):
    ask(home, *[f"{lead}\n{paste('KeyError: sku')}"] * 4)
    assert found(amnesia)[0]["title"] == title


def test_a_long_title_holds_no_piece_of_a_marker(amnesia, home):
    lead = "checkout crashes " + "and then it stops " * 7
    ask(home, *[f"{lead}\n{paste('KeyError: sku')}\n{'whenever we pay ' * 12}"] * 4)
    title = found(amnesia)[0]["title"]
    assert title.startswith("checkout crashes")
    assert "past" not in title


@freeze_time("2026-03-02 09:20")
def test_an_episode_in_progress_keeps_its_id_as_it_grows(amnesia, home):
    session = ask(home, *LOGIN)
    (before,) = found(amnesia, "s1")
    session.wait(minutes=4).prompt("still nothing").write()
    (after,) = found(amnesia, "s1")
    assert (after["id"], after["asks"], after["outcome"]) == (before["id"], 4, "ongoing")


@freeze_time("2026-03-02 09:20")
def test_events_not_stored_yet_count(home):
    ask(home, *LOGIN[:2])
    with opened() as store:
        (session,) = history.sessions(store)
        events = history.events(store, session)
        newer = [events[0]._replace(key=1, at=events[-1].at + 4 * MINUTE, text=LOGIN[2])]
    assert stuck.judge(events) is None
    thread = stuck.judge(events + newer)
    assert (thread.minutes, thread.asks) == (10, 3)


@freeze_time("2026-03-10")
def test_a_model_gets_only_its_own_projects_episodes(home):
    ask(home, *LOGIN)
    with opened() as store:
        (session,) = history.sessions(store)
        (brief,) = episodes.latest(store, session.project_key, Zone())
        assert episodes.latest(store, None, Zone()) == episodes.latest(store, 1, Zone()) == []
    assert brief.quotes[0].text == LOGIN[0]


def test_the_worst_comes_first_and_the_period_applies(amnesia, home):
    ask(home, *LOGIN, name="short")
    ask(home, *LOGIN, name="long", gap=10, start="2026-04-02T09:00Z")
    assert [e["session"] for e in found(amnesia)] == ["claude-code:long", "claude-code:short"]
    assert len(amnesia.json("stuck", "--until", "2026-03-10")["stuck"]) == 1


def test_a_program_is_never_stuck(amnesia, home):
    ask(home, *LOGIN, headless=True)
    assert found(amnesia) == found(amnesia, "s1") == []


def test_a_persons_text_stays_text_and_fits(amnesia, home):
    ask(home, "the [bold]login[/bold] :smile: | page is blank " + "for ever " * 20, *LOGIN[1:])
    out = amnesia("stuck", "--all").out
    assert "[bold]login[/bold] :smile:" in out
    assert max(map(len, out.splitlines())) <= 80


def test_nothing_found_gives_a_next_step(amnesia, home):
    assert "--demo" in amnesia("stuck").err
    ask(home, "add a footer")
    assert "--all" in amnesia("stuck", "--until", "2026-03-10").err
    assert "No session matches" in amnesia("stuck", "nope", status=2).err


def test_the_report_shows_the_worst(amnesia, home):
    ask(home, *LOGIN)
    assert amnesia.report()["stuck"] == found(amnesia)
    assert "Where you got stuck" in amnesia("report", "--all").out
    row = "| shop: the same problem raised three times | 2026-03-02 | 11 min | 3 |"
    assert row in amnesia("report", "--all", "--markdown").out


@pytest.mark.parametrize("day", ["2026-03-02", "2026-07-18", "2026-11-05"])
def test_the_demo_has_one_episode(amnesia, day):
    with freeze_time(f"{day} 12:00"):
        (episode,) = found(amnesia, "--demo")
    assert episode["outcome"] == "resolved"


def test_a_hook_can_afford_the_import():
    code = "import sys, amnesia.measure.stuck; print(*(m for m in sys.modules if 'amnesia.' in m))"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    modules = {name.split(".")[2] for name in loaded if name.count(".") > 1}
    assert modules == {"stuck", "language", "lazy", "timeline"}
