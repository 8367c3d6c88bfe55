"""The pieces of work in the log: what they are called, and which sessions they join."""

import pytest

from tests.builders import ClaudeSession


def begin(home, name="a", *, hour=9, branch="main"):
    return ClaudeSession(home, name, start=f"2026-03-02T{hour:02}:00Z", branch=branch)


def planned(home, heading, name="a", **options):
    """Write a session that begins with an approved plan, and in which nothing is typed."""
    session = begin(home, name, **options)
    session.user(f"Implement the following plan:\n\n# {heading}\n\n## Context\nIt is slow.")
    session.wait(minutes=5).edit("/home/pat/shop/cart.py").reply("Done.").write()
    return session


def asked(home, request, name="a", *, edits=True, **options):
    session = begin(home, name, **options).prompt(request)
    if edits:
        session.edit("/home/pat/shop/cart.py")
    session.reply("Done.").write()
    return session


def work(amnesia, day=0):
    """Map each title to its sessions, and None to those that were left out."""
    (entry,) = amnesia.json("log", "--all")["days"][day]["projects"]
    pieces = {piece["title"]: piece["sessions"] for piece in entry["work"]}
    pieces[None] = entry["left_out"]
    return {title: "".join(s[-1] for s in ids) for title, ids in pieces.items() if ids}


@pytest.mark.parametrize(
    ("heading", "title"),
    [
        ("Plan: Cache the cart", "Cache the cart"),
        ("Y-Sorting Implementation Plan", "Y-Sorting"),
        ("Add a yearly plan", "Add a yearly plan"),
    ],
)
def test_a_session_that_begins_with_a_plan_is_named_by_it(home, amnesia, heading, title):
    session = planned(home, heading)
    session.prompt("commit this").reply("Done.").write()
    assert amnesia.sessions()[session.session_id]["title"] == title
    assert work(amnesia) == {title: "a"}


def test_a_heading_that_any_plan_could_have_is_no_title(home, amnesia):
    planned(home, "Implementation Plan")
    assert work(amnesia) == {None: "a"}


def test_a_session_in_which_nothing_was_typed_counts_everywhere(home, amnesia):
    planned(home, "Cache the cart")
    report = amnesia.report()
    assert report["sessions"] == report["projects"][0]["sessions"] == len(amnesia.sessions()) == 1
    assert report["prompts"] == 0
    assert report["hands_on_hours"] == report["active_hours"] > 0


@pytest.mark.parametrize(
    ("request_", "title"),
    [
        ("Ok, can you add a dark mode? It should follow the system.", "add a dark mode"),
        ("fix the cart, it is empty after a reload", "fix the cart"),
        ("implement https://example.com/pat/shop/issues/12", "implement issue 12"),
        ("请修复登录页面，我打不开了", "修复登录页面"),
        ("实现一个新功能", None),
        ("fix the fucking cart", None),
        ("MAKE THE CART LOAD FASTER", None),
        ('fix {"level":"error","service":"cart"}', None),
        ("why is the cart empty?", None),
        ("the cart is still empty", None),
        ("fix this", None),
        ("fix the failing errors", None),
        ("Create a PR", None),
        ("update the PR title and description", None),
    ],
)
def test_a_request_is_a_title_only_if_it_reads_as_a_task(home, amnesia, request_, title):
    asked(home, request_)
    assert work(amnesia) == {title: "a"}


@pytest.mark.parametrize(
    ("given", "title"),
    [
        ("Faster checkout", "Faster checkout"),
        ("feat/cart", "Cache the cart"),
        ("Commit and push local changes", "Cache the cart"),
        ("this damn cart", "Cache the cart"),
    ],
)
def test_the_clients_title_is_preferred_if_it_says_something(home, amnesia, given, title):
    planned(home, "Cache the cart").row("custom-title", customTitle=given).write()
    assert work(amnesia) == {title: "a"}


def test_a_title_that_only_copies_the_prompt_is_judged_as_a_prompt(home, amnesia):
    session = asked(home, "why is the cart empty after a reload?")
    session.row("custom-title", customTitle="why is the cart empty...").write()
    assert work(amnesia) == {None: "a"}


def test_the_sessions_on_a_branch_join_its_one_task(home, amnesia):
    planned(home, "Cache the cart", branch="pat/cart-cache")
    asked(home, "it is still slow", "b", hour=10, branch="pat/cart-cache")
    asked(home, "create a PR", "c", hour=11, branch="pat/cart-cache", edits=False)
    asked(home, "it is still slow", "d", hour=12)
    assert work(amnesia) == {"Cache the cart": "abc", None: "d"}
    ran = amnesia("log", "--all", "--markdown")
    assert "Not listed: 1 session" in ran.out
    assert "amnesia distill" in ran.err


def test_a_branch_names_work_that_has_no_title(home, amnesia):
    asked(home, "it is slow", branch="pat/cart-cache")
    asked(home, "still slow", "b", hour=10, branch="pat/cart-cache")
    asked(home, "what is here?", "c", hour=11, branch="pat/old-idea", edits=False)
    asked(home, "it is slow", "d", hour=12, branch="claude/zen-hopper")
    assert work(amnesia) == {"Work on branch cart-cache": "ab", None: "cd"}


@pytest.mark.parametrize(
    ("first", "second", "is_joined"),
    [
        ("Review PR #19", "Address the comments on PR 19", True),
        ("Conversation branching", "Message-level conversation branching", True),
        ("Fix issue 12", "Fix issue 13", False),
        ("Add dark mode to the cart page", "Add dark mode to the login page", False),
    ],
)
def test_titles_of_one_task_are_joined(home, amnesia, first, second, is_joined):
    planned(home, first)
    planned(home, second, "b", hour=10)
    assert work(amnesia) == ({first: "ab"} if is_joined else {first: "a", second: "b"})


def test_a_plan_that_follows_up_on_a_task_joins_it(home, amnesia):
    session = planned(home, "Dialogue system")
    session.call("ExitPlanMode", plan="# Fix invisible dialogue text").write()
    planned(home, "Fix invisible dialogue text", "b", hour=10)
    assert work(amnesia) == {"Dialogue system": "ab"}


@pytest.mark.parametrize(
    ("later", "line"),
    [
        ("why is it still slow?", "- Cache the cart (continued)"),
        ("push", "- 1 session, not listed"),
    ],
)
def test_a_later_day_continues_the_work_unless_it_held_only_chores(home, amnesia, later, line):
    planned(home, "Cache the cart").wait(days=1).prompt(later).reply("Done.").write()
    assert f"{line}\n" in amnesia("log", "2026-03-03").out
