"""Asking, learning with a model and running a pass, in real Chromium against a loopback model."""

import re
import threading
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from amnesia.core.belief import Author, Claim, Status, Type
from amnesia.memory.intake import admit_all
from amnesia.serving.opening import open_user_store
from tests.habits import proposal, say
from tests.model_server import ALWAYS

QUOTE = "the cache is kept in redis"
LEARNED = "The cache is Redis"


def ask(page, question):
    count = page.locator(".answer").count()
    page.get_by_label("Your question").fill(question)
    page.keyboard.press("Enter")
    expect(page.locator(".answer")).to_have_count(count + 1)
    return page.locator(".answer").last


def two_projects(home, amnesia):
    """Two are named api. The one under work/ was used last. Returns their beliefs' ids."""
    for day, place in enumerate(("play", "work"), 2):
        (folder := home / place / "api").mkdir(parents=True)
        say(home, place, f"we chose the {place}ful cache for its speed", day=day, cwd=str(folder))
    amnesia("ingest")
    work, play = (project["name"] for project in amnesia.json("projects")["projects"])
    return (
        amnesia.remember("The cache is Redis", "--project", work),
        amnesia.remember("The cache is Memcached", "--project", play),
    )


def test_ask_and_the_brief_start_from_the_last_project(home, amnesia, visit):
    two_projects(home, amnesia)
    page = visit("/ask")
    expect(page.locator("option:checked")).to_have_text("api (~/work/api)")
    expect(ask(page, "which cache?").locator(".belief .text")).to_have_text(["The cache is Redis"])
    page.get_by_label("Project").select_option(label="All projects")
    expect(ask(page, "which cache?").locator(".belief")).to_have_count(2)

    visit("/brief")
    expect(page.locator("pre")).to_contain_text("Redis")
    page.get_by_label("Project").select_option(label="All projects")
    expect(page.locator("main")).to_contain_text("Memcached")
    expect(page.locator("main")).to_contain_text("Redis")


def test_tool_calls_and_citations_are_shown_and_survive_back(home, amnesia, gemini, visit):
    redis, memcached = two_projects(home, amnesia)
    gemini.call(
        ("recall", {"query": "cache"}),
        ("search", {"query": "playful"}),
        ("remember", {"text": "Caches are small"}),
        ("check_stuck", {}),
    )
    gemini.answer(f"Redis [{redis[:8]}] or not [{memcached[:8]}] [deadbeef] [session play].")
    page = visit("/ask?project=")
    page.get_by_label("Send this to").check()
    answer = ask(page, "which caches do we use?")
    calls = answer.locator(".tool")
    expect(calls.locator("summary code")).to_have_text(
        ["recall", "search", "remember", "check_stuck"]
    )
    calls.first.locator("summary").click()
    expect(calls.first.locator("pre")).to_contain_text('"project": "api@')
    expect(calls.nth(2)).to_contain_text("No project is chosen")
    expect(answer.locator(".belief")).to_have_count(2)
    expect(answer).to_contain_text("we chose the playful cache")
    expect(answer).not_to_contain_text("deadbeef")

    answer.get_by_role("link", name=redis[:8]).click()
    page.get_by_role("button", name="That’s wrong").click()
    expect(page.locator("#toast")).to_contain_text("Overruled")
    page.go_back()
    expect(page.get_by_role("article", name=LEARNED)).to_contain_text("overruled")
    expect(page.locator("option:checked")).to_have_text("All projects")
    gemini.answer("It is quick.")
    expect(ask(page, "why?")).to_contain_text("It is quick.")
    assert "which caches do we use?" in gemini.requests[-1].text

    amnesia("forget", memcached, "--yes")
    page.reload()
    expect(page.locator(".answer")).to_have_count(0)


def test_status_shows_what_was_spent_and_withdraws_consent(amnesia, gemini, visit):
    gemini.usage = (1200, 30, 4)
    gemini.answer("Nothing yet.", times=2)
    for _ in range(2):
        amnesia("ask", "what do you know?", "--yes")
    page = visit("/status")
    expect(page.locator("#model")).to_contain_text(re.compile(r"Requests today\s*2 of"))
    expect(page.locator("#model")).to_contain_text("questions only")
    cost = amnesia.json("doctor")["model"]["spending"]["cost"]
    assert cost > 0
    spent = page.get_by_role("row").filter(has_text="gemini-3.8-flash").get_by_role("cell")
    expect(spent).to_contain_text(["ask", "2", "2,400", "68", f"${cost:.4f}"])
    page.get_by_role("button", name="Withdraw consent").click()
    expect(page.locator("#model")).to_contain_text(re.compile(r"agreed to send\s*nothing"))


def test_learning_asks_first_shows_progress_and_lists_what_it_found(home, amnesia, gemini, visit):
    session, answering = say(home, "a", f"by the way, {QUOTE}"), threading.Event()
    found = {"beliefs": [proposal(LEARNED, (session, QUOTE), kind="fact")]}
    gemini.answer(lambda _: answering.wait(60) and found)
    page = visit("/beliefs")
    page.get_by_role("link", name="Learn with a model").click()
    expect(page.locator(".learning")).to_contain_text("1 Claude Code session would go to Google")
    expect(page.locator(".learning")).to_contain_text("until you withdraw it on the Status page")
    exact = page.get_by_role("link", name="exact requests").get_attribute("href")
    (tab := page.context.new_page()).goto(urljoin(page.url, exact))
    expect(tab.locator("pre")).to_contain_text(QUOTE)
    tab.close()
    page.get_by_role("button", name="Start learning").click()
    expect(page.get_by_label("Send this to")).to_be_focused()
    assert not gemini.requests

    page.get_by_label("Send this to").check()
    page.get_by_role("button", name="Start learning").click()
    expect(page.locator("#progress")).to_contain_text("0 of 1 session read")
    page.reload()
    expect(page.get_by_role("button", name="Stop")).to_be_visible()
    answering.set()
    expect(page.locator("#outcome")).to_contain_text(
        "Read 1 session in 1 request. Beliefs: 1 added"
    )
    page.get_by_role("link", name=LEARNED).click()
    expect(page.locator(".evidence")).to_contain_text(QUOTE)
    assert LEARNED in amnesia.beliefs()


def test_stopping_sends_nothing_more_and_keeps_what_was_read(home, amnesia, gemini, visit):
    amnesia.configure("[model]\nbatch_tokens = 4000\n")
    for day in range(1, 9):
        say(
            home,
            f"s{day}",
            *(f"job {day} {n}: " + f"polish part{day}x{n} " * 60 for n in range(8)),
            day=day,
        )
    answering = threading.Event()
    gemini.answer(lambda _: answering.wait(60) and {"beliefs": []}, times=ALWAYS)
    page = visit("/learn")
    page.get_by_label("Send this to").check()
    page.get_by_role("button", name="Start learning").click()
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#toast")).to_contain_text("It stops")
    answering.set()
    expect(page.locator("#outcome")).to_contain_text("You stopped it.")
    expect(page.locator("#outcome")).to_contain_text("Left for the next run")
    expect(page.get_by_role("button", name="Go on learning")).to_be_visible()
    assert len(gemini.requests) == 1


def test_run_now_links_what_it_found_and_names_no_command(home, visit):
    page = visit("/status")
    say(home, "a", "We always use pnpm here.")
    error = "it still fails: TypeError: cannot read properties of undefined (reading 'cart')"
    say(home, "b", *[error] * 5, day=3)
    page.get_by_role("button", name="Run now").click()
    outcome = page.locator("#outcome")
    expect(outcome).to_contain_text("Read 2 new sessions, and learned 1 rule.")
    expect(outcome).not_to_contain_text("amnesia ")
    expect(outcome.get_by_role("link", name="We always use pnpm here.").first).to_be_visible()
    expect(outcome.locator(".episode")).to_have_count(1)
    expect(outcome.locator(".episode")).to_have_attribute("href", re.compile("^/stuck/"))
    for link in outcome.get_by_role("link").all():
        opening = "async (to) => Boolean(await (await import('/static/server.js')).send('GET', to))"
        assert page.evaluate(opening, link.get_attribute("href"))


def test_a_failure_points_to_the_page(amnesia, visit):
    belief = amnesia.remember("Use npm", "--global")
    page = visit("/beliefs")
    amnesia("forget", belief, "--yes")
    page.get_by_role("button", name="That’s wrong").click()
    expect(page.locator("#toast")).to_contain_text("The Beliefs page lists them.")
    visit(f"/beliefs/{belief}").get_by_role("link", name="The Beliefs page").click()
    expect(page.locator("h1")).to_have_text("What Amnesia believes")


def test_ask_keeps_what_is_typed_while_it_answers(visit):
    page, held = visit("/ask"), []
    question = page.get_by_label("Your question")
    page.route("**/ask", lambda route: held.append(route), times=1)  # noqa: PLW0108 - Playwright needs a function
    with page.expect_request("**/ask"):
        question.press_sequentially("which cache?\n")
    page.keyboard.type("and which queue?")
    held[0].continue_()
    expect(page.locator(".answer")).to_contain_text("which cache?")
    expect(question).to_have_value("and which queue?")
    page.route("**/ask", lambda route: route.abort())
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("does not answer")
    expect(question).to_have_value("and which queue?")


def learn(visit):
    page = visit("/learn")
    page.get_by_label("Send this to").check()
    page.get_by_role("button", name="Start learning").click()
    return page


def guess(*claims):
    with open_user_store() as store:
        admit_all(
            store,
            [Claim(text, Type.FACT, None, Author.model("any"), status=s) for text, s in claims],
        )


def test_learning_lists_all_that_it_served_reworded_or_retired(home, amnesia, gemini, visit):
    wordy, passing = "Logs are written as JSON lines", "The build is red today"
    guess((LEARNED, Status.SUGGESTED), (wordy, Status.ACTIVE), (passing, Status.ACTIVE))
    ids = {text: belief["id"][:8] for text, belief in amnesia.beliefs().items()}
    session = say(home, "a", f"by the way, {QUOTE}")
    found = proposal(LEARNED, (session, QUOTE), kind="fact", scope="everywhere")
    gemini.answer({"beliefs": [found]})
    shorter = proposal("Logs are JSON lines", kind="fact", **{"from": [ids[wordy]]})
    retired = {"id": ids[passing], "reason": "not lasting"}
    gemini.answer({"beliefs": [shorter], "retire": [retired]})
    page = learn(visit)
    expect(page.locator("#outcome :is(h3, .text)")).to_have_text(
        [
            *("Now served to your agents (1)", LEARNED),
            *("Reworded (1)", "Logs are JSON lines"),
            *("Retired, or merged into another (1)", passing),
        ]
    )
    expect(page.locator("#outcome")).to_contain_text(f"Was: {wordy}")
    page.get_by_role("button", name="Restore").click()
    expect(page.locator("#toast")).to_contain_text("Undone")
    assert passing in amnesia.beliefs()


@pytest.mark.parametrize("has_sessions", [True, False])
def test_a_run_that_failed_says_so_first(home, gemini, visit, has_sessions):
    guess(("Logs are JSON", Status.ACTIVE), (LEARNED, Status.ACTIVE))
    if has_sessions:
        say(home, "a", f"by the way, {QUOTE}")
    gemini.answer("I would rather not.", times=ALWAYS)
    page = learn(visit)
    expect(page.locator("#toast")).to_contain_text("It failed.")
    expect(page.locator("#outcome")).not_to_contain_text("Done")
