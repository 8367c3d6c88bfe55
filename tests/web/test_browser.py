"""The real command, in real Chromium."""

from playwright.sync_api import expect

from tests.builders import ClaudeSession
from tests.habits import proposal, say
from tests.repositories import commit, repository
from tests.web.test_pages import VIEWS

QUOTE = "we install everything with pnpm"
MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>"


def test_a_belief_is_traced_overruled_and_reworded(home, amnesia, gemini, serve, page):
    session = say(home, "a", *(f"step {n}" for n in range(20)), f"by the way, {QUOTE} now")
    gemini.answer({"beliefs": [proposal("Packages are installed with pnpm", (session, QUOTE))]})
    amnesia("distill", "--yes")
    project = amnesia.beliefs()["Packages are installed with pnpm"]["project"]

    def recalled():
        return amnesia.recall("how are packages installed?", "--project", project)

    page.goto(serve())
    page.get_by_role("link", name="Beliefs", exact=True).click()
    page.get_by_role("link", name="Packages are installed").click()
    page.get_by_role("link", name="open the session").click()
    expect(page.locator("#quoted mark")).to_have_text(QUOTE)
    expect(page.locator("#quoted")).to_be_in_viewport()
    page.get_by_role("link", name="Packages are installed").click()
    assert recalled() == ["Packages are installed with pnpm"]

    page.get_by_role("button", name="That’s wrong").click()
    expect(page.locator("#toast")).to_contain_text("Overruled")
    assert recalled() == []
    page.keyboard.type("<private>nothing</private>\n")
    expect(page.locator("#toast")).to_contain_text("nothing to remember")
    assert recalled() == []
    page.get_by_label("What is true instead").fill("Packages are installed with bun")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Packages are installed with bun")
    assert recalled() == ["Packages are installed with bun"]
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("h1")).to_have_text("Packages are installed with pnpm")
    assert recalled() == ["Packages are installed with pnpm"]


def test_markup_stays_text_everywhere(home, amnesia, gemini, serve, page):
    session = say(home, "a", f"look at {MARKUP}")
    address = serve()
    site = address.partition("/?")[0]
    page.goto(address)
    page.goto(f"{site}/beliefs")
    page.get_by_text("Add a belief").click()
    page.get_by_label("The belief").fill(f"Never write `{MARKUP}`")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("Remembered")
    (belief,) = amnesia.beliefs().values()
    for path in (
        "/?all=1",
        "/beliefs",
        f"/beliefs/{belief['id']}",
        "/brief",
        "/log?all=1",
        "/sessions?all=1",
        "/sessions?q=look",
        f"/sessions/{session.session_id}",
    ):
        page.goto(site + path)
        assert "<script>alert(2)" in page.locator("main").text_content(), path
        assert not page.locator("main :is(img, script)").count()

    gemini.call(("recall", {"query": f"write {MARKUP}"}))
    gemini.answer(f"{MARKUP} [{belief['id'][:8]}]")
    page.goto(f"{site}/ask")
    page.get_by_label("Send this to").check()
    page.get_by_label("Your question").fill(MARKUP)
    page.keyboard.press("Enter")
    expect(page.locator(".answer .tool")).to_contain_text("recall")
    expect(page.locator(".answer .belief")).to_contain_text("Never write")
    assert not page.locator("main :is(img, script)").count()


def test_the_work_log_is_read_copied_and_followed(home, amnesia, serve, page):
    (home / ".gitconfig").write_text("[user]\nname = Pat\nemail = pat@example.com\n")
    shop = repository(home / "shop", commit=False)
    commit(shop, f"Keep the cart {MARKUP}", "2026-03-02T10:00Z")
    say(home, "a", "q", "make the cart survive a reload", cwd=shop)
    say(home, "b", "draft the launch post", cwd="/home/pat/blog", day=3)
    say(home, "c", "why is it slow?", cwd=shop)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(serve())
    page.get_by_role("link", name="Log", exact=True).click()
    page.get_by_role("link", name="Yesterday").click()
    expect(page.get_by_role("link", name="Yesterday")).to_have_attribute("aria-current", "true")
    page.get_by_role("link", name="Show all history").click()
    expect(page.locator("h2")).to_have_text(["Tuesday 3 Mar 2026 1 min", "Monday 2 Mar 2026 3 min"])
    expect(page.locator(".logged").last).to_contain_text(f"Keep the cart {MARKUP}")
    expect(page.locator(".notes")).to_contain_text("No commits shown for blog")
    page.get_by_text("1 session not listed").click()
    expect(page.get_by_role("link", name="why is it slow?")).to_be_visible()
    page.get_by_role("button", name="Copy as Markdown").click()
    expect(page.locator("#toast")).to_contain_text("Copied")
    printed = amnesia("log", "--all", "--markdown").out
    assert page.evaluate("navigator.clipboard.readText()") == printed.rstrip()
    page.get_by_role("link", name="make the cart survive").click()
    expect(page.locator("h1")).to_have_text("make the cart survive a reload")


def test_the_demo_by_keyboard_and_on_a_phone(serve, page):
    address, asked = serve("--demo"), []
    site = address.partition("/?")[0]
    page.on("request", lambda request: asked.append(request.url))
    page.goto(address)
    assert page.url == f"{site}/"
    expect(page.locator(".episode").first).to_contain_text("the login redirect")
    page.goto(f"{site}/beliefs?status=suggested")
    rows = page.locator(".belief")
    waiting = rows.count()
    page.keyboard.press("j")
    for key, said, settled in ("y", "Confirmed", 1), ("n", "Dismissed", 2), ("u", "Undone", 1):
        page.keyboard.press(key)
        expect(page.locator("#toast")).to_contain_text(said)
        expect(rows).to_have_count(waiting - settled)

    page.set_viewport_size({"width": 360, "height": 700})
    for view in ("/?days=365", *VIEWS):
        page.goto(site + view)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, view
    page.get_by_role("button", name="Run now").click()
    expect(page.locator("#outcome")).to_contain_text("from the sessions already read")
    assert all(url.startswith(site) for url in asked)


def test_without_a_model_a_question_leads_to_the_session(home, amnesia, serve, page):
    earlier = (f"step {n}" for n in range(130))
    say(home, "a", *earlier, "we chose trailingSlash for the CDN, <b>really</b>")
    amnesia("ingest")
    page.goto(serve())
    page.get_by_role("link", name="Ask", exact=True).click()
    page.get_by_label("Your question").fill("why did we choose trailingSlash?")
    page.keyboard.press("Enter")
    expect(page.locator(".answer")).to_contain_text("for the CDN, <b>really</b>")
    page.locator(".answer").get_by_role("link", name="session").click()
    expect(page.locator("#quoted")).to_contain_text("for the CDN")
    expect(page.locator("#quoted")).to_be_in_viewport()
    assert "/sessions/" in page.url


def test_the_overview_prices_the_tokens(home, serve, page):
    session = ClaudeSession(home).prompt("add a retry").reply("One.", tokens=(0, 10**6, 0, 0))
    session.wait(days=1).prompt("and log it").reply("Two.", model="my-own-model").write()
    page.goto(serve())
    page.get_by_role("link", name="Show all history").click()
    cost = page.locator("#cost")
    expect(cost).to_contain_text("would cost $15.00. A subscriber pays otherwise.")
    cost.get_by_text("Cost by day").click()
    expect(cost.locator(".line:visible")).to_have_text(
        [
            "claude-sonnet-4-5$15.00",
            "my-own-modelunpriced",
            "shop$15.00 + unpriced",
            "2 Mar 2026$15.00",
            "3 Mar 2026unpriced",
        ]
    )
    cost.get_by_role("link").click()
    expect(page.locator(".figures")).to_contain_text("$15.00")
