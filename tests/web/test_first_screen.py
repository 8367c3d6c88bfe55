"""What the overview says before any scrolling, in real Chromium."""

from playwright.sync_api import expect

from amnesia.serving.opening import open_user_store
from amnesia.store import beliefs, served
from tests.habits import say
from tests.model_server import ALWAYS

expect.set_options(timeout=30_000)


def test_a_newcomer_reviews_first_and_sees_all_three_answers(serve, page):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(serve("--demo"))
    expect(page.locator("main h2").first).to_have_text("Should your agents be told this?")
    for part in "#known", "#spared", "h1":
        expect(page.locator(part)).to_be_in_viewport(ratio=1)

    def count(part):
        return int(page.locator(part).first.text_content().split()[0])

    waiting, believed = count(".review .why"), count("#known p")
    asked = page.locator(".review .text:visible")
    first = asked.text_content()
    page.get_by_role("button", name="Confirm").click()
    expect(asked).not_to_have_text(first)
    assert (count(".review .why"), count("#known p")) == (waiting - 1, believed + 1)
    expect(page.locator(".episode").first).to_be_visible()
    page.keyboard.press("u")
    expect(asked).to_have_text(first)
    for _ in range(waiting):
        text = asked.text_content()
        page.keyboard.press("n")
        expect(asked.filter(has_text=text)).to_have_count(0)
    expect(page.locator(".review")).to_have_count(0)
    assert count("#known p") == believed


def test_the_very_first_start_learns_and_sends_nothing(home, gemini, serve, page):
    say(home, "a", "We always use pnpm here.")
    say(home, "b", "use bun not node", day=3)
    page.goto(serve())
    expect(page.locator(".review .text")).to_have_text("Use bun not node")
    expect(page.locator("#known")).to_contain_text("We always use pnpm here")
    assert not gemini.requests


def test_what_was_spared_is_counted_and_never_claimed_early(home, amnesia, gemini, serve, page):
    for day in 2, 3:
        say(home, f"before{day}", "install packages with pnpm", "indent using tabs", day=day)
    later = [say(home, f"since{day}", "tidy the cart", day=day) for day in range(10, 14)]
    later.append(say(home, "again", "indent using tabs", day=14))
    say(home, "elsewhere", "write a post", day=15, cwd="/home/pat/blog")
    amnesia("ingest")
    rules = [
        amnesia.remember(text, "--project", "shop")
        for text in ("Indent using tabs", "Install packages with pnpm")
    ]
    page.goto(serve())
    spared = page.locator("#spared")
    expect(page.locator("#known")).to_contain_text("2 beliefs: 2 on your word.")
    expect(spared).to_contain_text("Nothing yet: no session has been given your memory.")

    def deliver(sessions):
        with open_user_store() as store, store.writing():
            keys = [beliefs.find(store, rule).key for rule in rules]
            for session in sessions:
                at = round(session.start.timestamp() * 1000)
                served.add(store, session.session_id, keys, at)
            served.add_refusal(store, session.session_id, keys[1], at)
        page.reload()

    deliver(later[:2])
    expect(spared).to_contain_text("2 sessions. It is not known if you had to repeat 2 rules.")
    expect(spared.get_by_role("link")).to_have_attribute("href", "/learn")
    gemini.answer({"beliefs": []}, times=ALWAYS)
    amnesia("distill", "--yes")
    page.reload()
    expect(spared).to_contain_text("2 sessions. It is too soon to tell what that saves.")
    deliver(later[2:])
    expect(spared).to_contain_text(
        "Your memory went into 5 sessions. Of 2 rules that you used to say, you have had to "
        "repeat 1 since. Guards refused 2 tool calls."
    )
    expect(spared.get_by_role("link")).to_have_text("Indent using tabs")
    expect(spared).to_contain_text("in 2 of 2 sessions. With it, you said it in 1 of 5 sessions.")
    page.get_by_label("Project", exact=True).select_option("blog")
    expect(spared).to_contain_text("Nothing yet")
    expect(page.locator("#known")).to_contain_text("Nothing yet")


def test_what_you_keep_saying_leads_to_the_belief_and_each_occurrence(home, amnesia, serve, page):
    rule = "Wrap every heading in <b>bold</b> tags"
    for day in 2, 3, 4:
        say(home, f"s{day}", "hello", f"fix page {day}, and {rule.lower()}", day=day)
    amnesia("ingest")
    saved = amnesia.remember(rule, "--global")
    page.goto(serve())
    page.goto(page.url.partition("?")[0] + "?all=1")
    line = page.locator(".listing .line", has_text=rule)
    expect(line.get_by_role("link", name=rule)).to_have_attribute("href", f"/beliefs/{saved}")
    line.get_by_role("link", name="3 times").click()
    expect(page.locator("h1")).to_have_text(rule)
    typed = [f"fix page {day}, and {rule.lower()}" for day in (4, 3, 2)]
    expect(page.locator(".evidence q")).to_have_text(typed)
    page.locator(".evidence").last.click()
    expect(page.locator("#quoted .said")).to_have_text(typed[-1])
