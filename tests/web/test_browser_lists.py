"""Lists, their counts and their filters, in real Chromium."""

import pytest
from playwright.sync_api import expect

from amnesia.core.belief import Author, Claim, Status, Type
from amnesia.memory.intake import admit_all
from amnesia.serving.opening import open_user_store
from amnesia.store import projects
from tests.habits import proposal, say


@pytest.fixture
def two_projects(home, amnesia):
    """A belief and a suggestion in each of shop and blog, and the same for everywhere."""
    say(home, "a", "tidy the cart")
    say(home, "b", "write a post", cwd="/home/pat/blog")
    amnesia("ingest")
    texts = {
        "shop": ("Prices are in cents", "Carts expire overnight"),
        "blog": ("Posts are Markdown", "Drafts stay private"),
        None: ("Logs are JSON", "Tabs indent the code"),
    }
    with open_user_store() as store:
        for name, pair in texts.items():
            key = name and projects.find(store, name).key
            for text, status in zip(pair, (Status.ACTIVE, Status.SUGGESTED), strict=True):
                admit_all(store, [Claim(text, Type.FACT, key, Author.model("any"), status=status)])


@pytest.mark.usefixtures("two_projects")
def test_a_projects_counts_are_those_of_its_lists(visit):
    page = visit("/?project=shop")
    expect(page.locator("#known p")).to_contain_text("2 beliefs")
    expect(page.locator("#nav .count")).to_have_text("2 suggested")
    page.get_by_role("link", name="2 suggestions wait").click()
    listed = page.locator(".belief .text")
    expect(listed).to_have_text(["Carts expire overnight", "Tabs indent the code"])
    expect(page.locator(".segments .count")).to_have_text("2")
    page.go_back()
    page.get_by_role("link", name="See the beliefs").click()
    expect(page.locator("#beliefs header")).to_contain_text("2 beliefs and 2 suggestions")
    expect(listed).to_have_count(4)
    expect(listed.filter(has_text="Logs are JSON")).to_be_visible()


@pytest.mark.usefixtures("two_projects")
@pytest.mark.parametrize("view", ["/", "/beliefs", "/sessions", "/log", "/stuck"])
def test_after_back_the_filters_are_those_of_the_list(visit, view):
    page = visit(f"{view}?project=shop")
    project = page.get_by_label("Project", exact=True)
    with page.expect_navigation():
        project.select_option("blog")
    page.go_back()
    expect(project).to_have_value("shop")


@pytest.mark.usefixtures("two_projects")
def test_a_search_names_its_filter_and_offers_to_drop_it(visit):
    page = visit("/sessions?project=blog&client=claude-code")
    with page.expect_navigation():
        page.get_by_label("Search what was said").press_sequentially("cart\n")
    expect(page.locator(".empty h2")).to_have_text("No match in blog with Claude Code")
    page.get_by_role("link", name="Search everywhere").click()
    expect(page.locator(".episode")).to_contain_text("tidy the cart")
    visit("/sessions?project=shop&q=cart")
    expect(page.locator(".lede")).to_contain_text("Turns of any date in shop")


@pytest.mark.parametrize("view", ["/sessions?q=cart", "/stuck"])
def test_with_no_history_a_list_says_what_to_do(visit, view):
    page = visit(view)
    expect(page.locator(".empty h2")).to_have_text("No history yet")
    page.get_by_role("link", name="See where it looks").click()
    expect(page.locator("h1")).to_have_text("Status")


@pytest.mark.usefixtures("two_projects")
def test_the_first_screen_shows_its_keys_and_skips(amnesia, visit):
    page, before = visit("/"), amnesia.beliefs()
    expect(page.locator(".review .keys")).to_have_text("y confirm n dismiss e reword s skip u undo")
    asked, seen = page.locator(".review .text"), []
    for _ in range(3):
        seen.append(asked.text_content())
        page.keyboard.press("s")
        expect(asked).not_to_have_text(seen[-1])
    assert len(set(seen)) == 3
    expect(asked).to_have_text(seen[0])
    assert amnesia.beliefs() == before
    page.get_by_role("button", name="Skip").click()
    expect(asked).to_have_text(seen[1])
    page.keyboard.press("y")
    expect(asked).to_have_text(seen[2])
    assert amnesia.beliefs()[seen[1]]["origin"] == "stated"


def test_decisions_are_dated_by_when_they_were_said(home, amnesia, gemini, visit):
    told = [
        (9, "decision", "we keep the carts in redis", "Carts are kept in Redis"),
        (3, "pitfall", "the importer hangs on empty files", "The importer hangs on empty files"),
        (5, "convention", "prices are always in cents", "Prices are always in cents"),
    ]
    found = [
        proposal(text, (say(home, f"s{day}", quote, day=day), quote), kind=kind)
        for day, kind, quote, text in told
    ]
    gemini.answer({"beliefs": found})
    gemini.answer({"beliefs": []})
    amnesia("distill", "--yes")
    amnesia.remember("Logs are JSON", "--global")
    page = visit("/")
    expect(page.locator("#decisions time")).to_have_text(["9 Mar 2026", "3 Mar 2026"])
    page.get_by_role("link", name="See all: Decisions").click()
    expect(page.locator("#beliefs :is(h2, .text)")).to_have_text(
        ["9 Mar 2026", told[0][3], "3 Mar 2026", told[1][3]]
    )
    page.get_by_role("link", name="Lately").click()
    expect(page.locator(".belief .text").first).to_have_text("Logs are JSON")
    expect(page.locator(".belief")).to_have_count(4)
