"""Periods, sessions and stuck episodes, in real Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.builders import ClaudeSession, CodexSession
from tests.habits import say, work
from tests.measure.stuck.history import LOGIN, ask, edit, paste

expect.set_options(timeout=30_000)


@pytest.fixture
def visit(amnesia, serve, page):
    """Reads the history, signs in, and returns a way to open a path."""

    def first(path):
        amnesia("ingest")
        address = serve()
        page.goto(address)
        site = address.partition("/?")[0]
        page.goto(site + path)
        return lambda path: page.goto(site + path)

    return first


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def test_a_month_or_a_range_is_chosen_on_each_view(home, visit, page):
    for day, minutes in ("02-28", 60), ("03-01", 120), ("03-31", 180), ("04-01", 240):
        work(home, day, start=f"2026-{day}T09:00Z", minutes=minutes)
    visit("/?all=1&project=shop")
    link(page.locator(".calendar"), "Mar 2026").click()
    expect(page.locator("h1")).to_contain_text("5 hours on 2 of 31 days")

    link(page, "Sessions").click()
    expect(page.locator(".session")).to_have_count(2)
    page.get_by_role("button", name="Mar 2026").click()
    expect(link(page, "Jan 2026")).to_have_count(0)
    link(page, "Feb 2026").click()
    expect(page.locator(".session")).to_have_text([re.compile("of 02-28")])

    link(page, "Card").click()
    page.get_by_role("button", name="Feb 2026").click()
    expect(page.get_by_label("To", exact=True)).to_have_value("2026-02-28")
    page.get_by_label("From").fill("2026-04-01")
    page.get_by_label("To", exact=True).fill("2026-03-31")
    page.get_by_role("button", name="Show").click()
    expect(page.get_by_role("button", name="31 Mar – 1 Apr 2026")).to_be_visible()
    assert "since=2026-03-31&until=2026-04-01" in page.locator("img.card").get_attribute("data-src")
    link(page, "Overview").click()
    expect(page.locator("h1")).to_contain_text("7 hours on 2 of 2 days")
    expect(page.get_by_label("Project", exact=True)).to_have_value("shop")


def test_filters_survive_and_leave_out_automated_sessions(home, amnesia, visit, page):
    say(home, "mine", "tidy the cart")
    say(home, "nightly", "review the cart", headless=True)
    say(home, "claimed", "ship the cart", headless=True)
    say(home, "other", "tidy the blog", cwd="/home/pat/blog")
    amnesia.configure('claim = ["claude-code:claimed"]')
    go = visit("/sessions?project=shop&since=2025-01-01&days=3")
    link(page, "Show all history").click()
    listed = page.locator(".session")
    expect(listed).to_have_count(3)
    page.get_by_label("Started by").select_option("Only automated")
    expect(listed).to_have_text([re.compile("review the cart")])
    page.get_by_label("Started by").select_option("Only yours")
    own = [re.compile("ship the cart"), re.compile("tidy the cart")]
    expect(listed).to_have_text(own)
    listed.first.click()
    link(page.locator(".eyebrow"), "Sessions").click()
    expect(listed).to_have_text(own)

    page.get_by_label("Search what was said").fill("tidy")
    page.keyboard.press("Enter")
    page.locator(".episode").click()
    link(page.locator(".eyebrow"), "Sessions").click()
    page.get_by_label("Search what was said").fill("")
    page.keyboard.press("Enter")
    expect(listed).to_have_text(own)

    go("/sessions?all=1&project=blog&automated=true")
    link(page, "Clear the filters").click()
    expect(listed).to_have_count(4)


def test_a_days_session_opens_on_that_day(home, visit, page):
    session = work(home, minutes=600)
    session.wait(days=1).prompt("back again").wait(minutes=5).reply("Welcome.").write()
    go = visit("/?all=1&day=2026-03-03")
    again = page.locator(".turn", has_text="back again")
    page.locator("a.lane").click()
    expect(again).to_be_in_viewport()
    link(page, "Previous").first.click()
    expect(page.locator(".turn").first).to_contain_text("step 0")
    go("/sessions?since=2026-03-03&until=2026-03-03")
    page.locator(".session").click()
    expect(again).to_be_in_viewport()
    go("/?all=1&day=2026-03-02")
    page.locator("a.lane").click()
    expect(page.locator(".resume")).to_be_in_viewport()


def test_nothing_is_cut_off_without_a_way_to_the_rest(home, visit, page):
    for n in range(18):
        work(home, f"s{n}", minutes=5 + 5 * n, cwd=f"/home/pat/team{n % 9}/app{n % 9 % 7}")
    work(home, "old", start="2024-06-05T09:00Z", cwd="/home/pat/team0/app0")
    go = visit("/?all=1")
    lanes, shares = page.locator("a.lane:visible"), page.locator(".share[href*=project]:visible")
    expect(lanes).to_have_count(14)
    page.get_by_text("Show all 18 sessions").click()
    expect(lanes).to_have_count(18)
    expect(shares).to_have_count(6)
    page.get_by_text("Show all 9 projects").click()
    expect(shares).to_have_count(9)
    link(page, "5 Jun 2024: 1.0 h").click()
    expect(page.locator("#day h2")).to_have_text("Wednesday 5 Jun 2024")

    go("/card?all=1&show_projects=1")
    with page.expect_download() as download:
        link(page, "Markdown").click()
    assert "In app0, app1, app6 and 6 more" in download.value.path().read_text()


def test_a_beliefs_whole_history_is_a_click_away(amnesia, visit, page):
    for n in range(32):
        belief = amnesia.remember(f"The release is number {n}", "--global", "--topic", "release")
    visit(f"/beliefs/{belief}")
    steps = page.locator(".history li:visible")
    expect(steps).to_have_count(10)
    page.get_by_text("Show all 32 changes").click()
    expect(steps.last).to_contain_text("The release is number 0")


def test_an_episode_is_listed_explained_and_walked_ask_by_ask(home, visit, page):
    for n in range(3):
        ask(home, *LOGIN, name=f"s{n}", cwd=f"/home/pat/app{n}", attempt=edit)
    pastes = (paste("KeyError: 'total'", seconds) for seconds in range(4))
    ask(home, *pastes, "thanks, that works now", name="pasted", attempt=edit)
    visit("/?all=1")
    titles = page.locator(".episode .clipped")
    expect(titles).to_have_count(3)
    expect(titles.first).to_have_text("The same error, pasted 4 times")
    expect(titles.locator("q")).to_have_text([LOGIN[0]] * 2)
    link(page, "See all 4").click()
    expect(titles).to_have_count(4)

    titles.first.click()
    expect(page.locator(".ending")).to_contain_text("How it ended: seems resolved")
    expect(page.locator(".ending")).to_contain_text("You said that it works.")
    expect(page.locator(".ending q")).to_have_text("thanks, that works now")
    asks = page.locator(".asks li")
    expect(asks).to_have_count(4)
    assert len({asks.nth(n).bounding_box()["y"] for n in range(4)}) == 1
    expect(asks.nth(2)).to_contain_text("The same paste as in ask 1")
    expect(asks.nth(2)).to_contain_text("I changed the thing, attempt 3. (edited app.css)")

    link(page, "Ask 3").click()
    here = page.locator("#quoted")
    expect(here).to_contain_text("Ask 3 of 4: the same error, pasted 4 times")
    link(here, "Next ask").click()
    expect(here).to_contain_text("Ask 4 of 4")
    expect(link(here, "Next ask")).to_have_count(0)
    link(here, "Previous ask").click()
    expect(here).to_be_in_viewport()
    here.get_by_role("link", name="Ask 3 of 4").click()
    expect(asks).to_have_count(4)
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


REPLY = """## The cause
A **stale cache** and `a<b`, in [the docs](https://example.org/a) and [app.py](src/app.py).

1. first
2. second

| Key | Age |
|---|--:|
| cart | 3 |

```python
clear()
reload()
```
<img src=x onerror=alert(1)> ![a chart](https://example.org/b.png) [run](javascript:alert(2))
"""


def test_replies_and_answers_are_markdown_with_nothing_live(home, amnesia, gemini, visit, page):
    session = CodexSession(home).prompt("why **this**?\n```\na\nb\nc\n```").reply(REPLY)
    session.write()
    belief = amnesia.remember("Caches are cleared on deploy", "--global")
    go = visit(f"/sessions/{session.session_id}")

    def expect_rendered(prose):
        expect(prose.locator("h3")).to_have_text("The cause")
        expect(prose.locator("strong")).to_have_text("stale cache")
        expect(prose.locator("ol li")).to_have_text(["first", "second"])
        expect(prose.locator("td")).to_have_text(["cart", "3"])
        expect(prose.locator("a:not(.chip)")).to_have_text(["the docs"])
        expect(prose).to_contain_text("<img src=x onerror=alert(1)> [image: a chart]")
        assert not page.locator("main :is(img, script)").count()

    expect_rendered(page.locator(".prose"))
    expect(page.locator(".prose .chip")).to_have_text("code block of 2 lines, not stored")
    expect(page.locator(".you .said")).to_have_text("why **this**? pasted 3 lines")

    gemini.call(("recall", {"query": "caches"}))
    gemini.answer(f"{REPLY}\n- As you said [{belief[:8]}]")
    go("/ask")
    page.get_by_label("Send this to").check()
    page.get_by_label("Your question").fill("why?")
    page.keyboard.press("Enter")
    expect_rendered(page.locator(".answer .prose"))
    page.locator(".prose li a.chip").click()
    expect(page.locator("h1")).to_have_text("Caches are cleared on deploy")


def test_a_search_marks_whole_words_that_tell(home, visit, page):
    reply = "I had **to** add a **testing** step to the latest address."
    ClaudeSession(home).prompt("go on").reply(reply).write()
    visit("/sessions?q=how to add a test")
    expect(page.locator(".episode")).to_contain_text("I had to add a testing step")
    expect(page.locator("mark")).to_have_text(["add", "testing"])
    page.locator(".episode").click()
    expect(page.locator("#quoted mark")).to_have_text(["add", "testing"])


def test_pruned_and_warm_up_sessions_say_what_they_are(home, amnesia, visit, page):
    old = work(home, "old", start="2020-03-02T09:00Z", minutes=10)
    old.shell("pytest").write()
    opened = ClaudeSession(home, "opened", start="2020-03-04T09:00Z")
    for name in "explore", "plan":
        opened.wait(seconds=2).subagent(name).user("Warmup").reply("I am ready.").write()
    for day in range(10, 20):  # the newest are never pruned
        say(home, f"new{day}", f"item{day}", day=day)
    amnesia("ingest")
    amnesia("prune", "--yes")
    go = visit("/?since=2020-03&until=2020-03")
    expect(page.locator("h1")).to_contain_text("10 min on 1 of 31 days")
    link(page, "Sessions").click()
    page.locator(".session").click()
    expect(page.locator("main")).to_contain_text("This session was pruned")
    expect(page.locator(".turn summary")).to_have_text("3 prompts, 3 replies and 1 tool call")
    expect(page.locator(".turn")).to_have_count(1)
    go(f"/sessions/{opened.session_id}")
    expect(page.locator(".turns")).to_contain_text("only warmed up")
