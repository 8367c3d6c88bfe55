"""The browser, driven by keys alone."""

import asyncio

import pytest

from amnesia.cli.tui.app import Browser
from amnesia.cli.tui.library import Library
from amnesia.core.belief import PERSON, Author
from amnesia.core.period import Zone
from tests.habits import say

RULE = "We always use pnpm here."


def after(*keys, author=PERSON):
    """The details and the notices that are shown once these keys are pressed."""

    async def drive():
        browser = Browser(Library(author, Zone()))
        notices = []
        browser.notify = lambda message, **_: notices.append(message)
        async with browser.run_test() as pilot:
            await pilot.press(*keys)
            await pilot.pause()
            return "\n".join((str(browser.query_one("#details").content), *notices))

    return asyncio.run(drive())


@pytest.fixture
def learned(home, amnesia):
    say(home, "a", RULE)
    amnesia("run")
    amnesia.remember("Keep [bold]brackets[/] as typed", "--global")
    return next(text for text in amnesia.beliefs() if "pnpm" in text)


def test_search_shows_the_evidence_and_confirms(amnesia, learned):
    shown = after("/", *"pnp", "enter", "y")
    assert "claude-code:a" in shown
    assert "Confirmed" in shown
    assert amnesia.beliefs()[learned]["origin"] == "stated"


def test_a_correction_replaces_the_belief(amnesia, learned):
    assert f"Replaces\n{learned}" in after(
        "/", *"pn", "enter", "e", *"bun", "enter", "escape", "/", *"bun"
    )
    assert amnesia.beliefs()["bun"]["origin"] == "corrected"
    assert learned not in amnesia.beliefs()


def test_cancelling_and_undoing_leave_things_as_they_were(amnesia, learned):
    before = amnesia.beliefs().keys()
    shown = after("/", *"pn", "enter", "e", "x", "escape", "n", "u")
    assert (learned in shown, "Retracted" in shown) == (True, True)
    assert amnesia.beliefs().keys() == before


@pytest.mark.usefixtures("learned")
def test_text_stays_text_and_a_refusal_is_a_notice():
    shown = after("/", "[", "enter", "y", author=Author.agent("codex"))
    assert "Keep [bold]brackets[/] as typed" in shown
    assert "Only you can confirm" in shown


def test_an_empty_store_says_what_to_do(amnesia):
    assert "amnesia run" in after("y", "e", "n", "u")
    assert "needs a terminal" in amnesia("browse", status=2).err


def test_undo_leaves_alone_what_was_done_elsewhere(amnesia):
    amnesia.remember("Use npm", "--global")
    assert "Nothing to undo here" in after("y", "u")
    assert list(amnesia.beliefs()) == ["Use npm"]
