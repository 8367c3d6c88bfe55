"""Changing beliefs in real Chromium: in haste, from a stale tab, and when a request fails."""

import pytest
from playwright.sync_api import expect

from amnesia.core.belief import Author, Claim, Status, Type
from amnesia.memory.intake import admit_all
from amnesia.serving.opening import open_user_store

ONE, TWO, THREE = TEXTS = "Deploys wait for review", "Logs are JSON", "Tabs indent the code"


def guess(status=Status.ACTIVE):
    """Store three guesses, which are listed in this order."""
    with open_user_store() as store:
        admit_all(
            store,
            [
                Claim(
                    text,
                    Type.FACT,
                    None,
                    Author.model("any"),
                    status=status,
                    strength=1 - place / 10,
                )
                for place, text in enumerate(TEXTS)
            ],
        )


def row(page, text):
    return page.get_by_role("article", name=text, exact=True)


def press(page, text, button, said):
    row(page, text).get_by_role("button", name=button, exact=True).click()
    expect(page.locator("#toast")).to_contain_text(said)


def field(page, text):
    return row(page, text).get_by_label("What is true instead")


def test_an_undo_behind_a_later_correction_is_refused(amnesia, visit):
    second = amnesia.json("correct", amnesia.remember(ONE, "--global"), TWO)["id"]
    amnesia("correct", second, THREE)
    page = visit("/beliefs?status=superseded")
    expect(row(page, ONE)).to_contain_text(f"Now: {TWO}")
    press(page, ONE, "Undo the correction", "Undo that change first")
    assert list(amnesia.beliefs()) == [THREE]
    press(page, TWO, "Undo the correction", "Undone")
    assert list(amnesia.beliefs()) == [TWO]


def test_a_stale_tab_undoes_nothing(amnesia, visit):
    amnesia.remember(ONE, "--global")
    page = visit("/beliefs")
    press(page, ONE, "That’s wrong", "Overruled")
    press(visit("/beliefs?status=retracted", page.context.new_page()), ONE, "Restore", "Undone")
    press(page, ONE, "Undo", "no longer the latest change")
    expect(row(page, ONE).get_by_text("No longer served")).to_be_hidden()
    assert list(amnesia.beliefs()) == [ONE]


def test_confirming_from_a_stale_tab_offers_no_undo_of_the_persons_own_rule(amnesia, visit):
    guess()
    page = visit("/beliefs")
    amnesia.remember(ONE, "--global")
    press(page, ONE, "Confirm", "has changed meanwhile")
    expect(page.locator("#toast").get_by_role("button", name="Undo")).to_have_count(0)


def test_a_wording_is_one_request_and_its_failure_revives_nothing(amnesia, visit):
    guess()
    page, posted = visit("/beliefs"), []
    press(page, ONE, "That’s wrong", "Overruled")
    page.on("request", lambda sent: sent.method == "POST" and posted.append(sent.url))
    page.route("**/correct", lambda route: route.abort(), times=1)
    page.keyboard.type("Deploys go out at once\n")
    expect(page.locator("#toast")).to_contain_text("does not answer")
    assert ONE not in amnesia.beliefs()
    page.keyboard.press("Enter")
    expect(row(page, "Deploys go out at once")).to_be_focused()
    assert [address.rpartition("/")[2] for address in posted] == ["correct", "correct"]


def test_a_double_click_dismisses_one(amnesia, visit):
    guess(Status.SUGGESTED)
    page = visit("/beliefs?status=suggested")
    row(page, ONE).get_by_role("button", name="Dismiss").hover()
    page.mouse.down()
    page.mouse.up()
    expect(page.locator(".belief")).to_have_count(2)  # the next row is now under the pointer
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    press(page, THREE, "Confirm", "Confirmed")
    assert amnesia.beliefs().keys() == {TWO, THREE}


def test_confirming_moves_on_to_the_next_row(visit):
    guess()
    page = visit("/beliefs")
    page.keyboard.type("jjy")
    expect(page.locator(".belief").first).to_contain_text(TWO)
    expect(row(page, THREE)).to_be_focused()


@pytest.mark.parametrize("status", [Status.ACTIVE, Status.SUGGESTED])
@pytest.mark.parametrize("is_hasty", [True, False])
def test_n_then_u_undoes_the_n(amnesia, visit, status, is_hasty):
    guess(status)
    page = visit(f"/beliefs?status={status}")
    page.keyboard.type("jy")
    expect(page.locator("#toast")).to_contain_text("Confirmed")
    page.keyboard.press("n")
    if not is_hasty:
        expect(page.locator("#toast")).not_to_contain_text("Confirmed")
    page.keyboard.press("Escape")
    page.keyboard.press("u")
    expect(page.locator("#toast")).to_contain_text("Undone")
    expect(row(page, TWO)).to_be_focused()
    origins = {text: belief["origin"] for text, belief in amnesia.beliefs().items()}
    assert origins == {ONE: "stated", TWO: "inferred", THREE: "inferred"}


def test_what_is_typed_outlives_other_changes(amnesia, visit):
    guess()
    page = visit("/beliefs")
    page.get_by_text("Add a belief").click()
    page.get_by_label("The belief").fill("Half a th")
    for text in ONE, TWO:
        row(page, text).get_by_role("button", name="That’s wrong").click()
        page.keyboard.type(f"Not so: {text}")
    field(page, ONE).press("Enter")
    expect(page.locator("#toast")).to_contain_text("Corrected")
    expect(field(page, TWO)).to_have_value(f"Not so: {TWO}")
    page.locator("#toast").get_by_role("button", name="Undo").click()
    expect(row(page, ONE)).to_be_visible()
    expect(page.get_by_label("The belief")).to_be_visible()
    expect(page.get_by_label("The belief")).to_have_value("Half a th")
    press(page, TWO, "Save", "Corrected")
    assert amnesia.beliefs().keys() == {ONE, f"Not so: {TWO}", THREE}


def test_a_wording_is_optional_and_can_come_later(amnesia, visit):
    guess()
    page = visit("/beliefs")
    press(page, ONE, "That’s wrong", "Overruled")
    page.keyboard.press("Enter")
    expect(row(page, ONE)).to_have_count(0)
    page.get_by_role("link", name="Overruled").click()
    row(page, ONE).get_by_role("button", name="Add a wording").click()
    page.keyboard.type("Deploys go out at once\n")
    expect(row(page, ONE)).to_have_count(0)
    assert amnesia.recall("deploys") == ["Deploys go out at once"]
    page.get_by_role("link", name="Replaced").click()
    press(page, ONE, "Undo the correction", "Undone")
    assert amnesia.recall("deploys") == []


def test_e_starts_from_the_present_words_and_what_follows_is_text(amnesia, visit):
    guess()
    page = visit("/beliefs")
    held = []
    page.route("**/confirm", lambda route: held.append(route))  # noqa: PLW0108 - Playwright needs a function
    with page.expect_request("**/confirm"):
        page.keyboard.type("jy")
    page.keyboard.type("e, you know")
    held[0].continue_()
    expect(field(page, TWO)).to_be_focused()
    page.keyboard.type(" one\n")
    expect(page.locator("#toast")).to_contain_text("Corrected")
    assert amnesia.beliefs().keys() == {ONE, f"{TWO}, you know one", THREE}


NEVER = "Never run your jobs on Sunday"


def said(page, text):
    expect(page.locator("#toast")).to_contain_text(text)


@pytest.mark.parametrize("lands_on", ["the same spot", "Save"])
def test_a_double_click_leaves_the_focus_in_the_wording(amnesia, visit, lands_on):
    guess()
    page = visit("/beliefs")
    row(page, TWO).get_by_role("button", name="That’s wrong").click()
    said(page, "Overruled")
    if lands_on == "Save":
        row(page, TWO).get_by_role("button", name="Save").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    expect(field(page, TWO)).to_be_focused()
    page.keyboard.type(f"{NEVER}\n")
    said(page, "Corrected")
    assert amnesia.beliefs().keys() == {ONE, NEVER, THREE}


def test_no_key_is_a_shortcut_while_a_wording_is_open(amnesia, visit):
    guess()
    page = visit("/beliefs")
    press(page, ONE, "That’s wrong", "Overruled")
    row(page, THREE).locator(".standing").click()
    page.keyboard.type("you never join\n")
    said(page, "Corrected")
    origins = {text: belief["origin"] for text, belief in amnesia.beliefs().items()}
    assert origins == {"you never join": "corrected", TWO: "inferred", THREE: "inferred"}


@pytest.mark.parametrize("is_behind", [False, True])
def test_all_that_is_typed_after_n_is_the_wording(amnesia, visit, is_behind):
    guess()
    page, held = visit("/beliefs"), []
    page.route("**/confirm", lambda route: held.append(route) if is_behind else route.continue_())
    with page.expect_request("**/confirm"):
        page.keyboard.type("jy")
    if not is_behind:
        said(page, "Confirmed")
    page.keyboard.type(f"n{NEVER}\n")
    for route in held:
        route.continue_()
    said(page, "Corrected")
    assert amnesia.beliefs().keys() == {ONE, NEVER, THREE}


def test_a_sentence_typed_after_a_dismissal_changes_no_other_belief(amnesia, visit):
    guess(Status.SUGGESTED)
    page = visit("/beliefs")
    page.keyboard.type(f"jn{NEVER}\n")
    said(page, "Dismissed")
    page.keyboard.press("Escape")
    page.keyboard.type("jy")
    said(page, "Confirmed")
    statuses = {text: belief["status"] for text, belief in amnesia.beliefs().items()}
    assert statuses == {TWO: "suggested", THREE: "active"}


def test_a_rewording_that_is_left_as_it_was_changes_nothing(amnesia, visit):
    guess()
    page, before = visit("/beliefs"), amnesia.beliefs()
    for key in "Enter", "Escape":
        row(page, ONE).get_by_role("button", name="Reword").click()
        expect(field(page, ONE)).to_have_value(ONE)
        page.keyboard.press(key)
        expect(field(page, ONE)).to_be_hidden()
    assert amnesia.beliefs() == before


@pytest.mark.parametrize(("key", "expected"), [("e", f"{ONE} by two"), ("n", "by two")])
def test_a_rewording_keeps_the_guard(amnesia, visit, key, expected):
    amnesia("guard", amnesia.remember(ONE, "--global"), "--command", "git push", "--yes")
    page = visit("/beliefs")
    page.keyboard.type(f"j{key}")
    if key == "n":
        said(page, "Its guard is off, unless you reword it now.")
    expect(field(page, ONE)).to_be_focused()
    page.keyboard.type(" by two\n")
    said(page, "its guard stays")
    guards = {text: belief["guards"] for text, belief in amnesia.beliefs().items()}
    assert guards == {expected: ["command:git push"]}


@pytest.mark.parametrize(
    ("status", "button"),
    [(Status.SUGGESTED, "Dismiss"), (Status.SUGGESTED, "Confirm"), (Status.ACTIVE, "That’s wrong")],
)
def test_a_verdict_on_a_belief_that_has_changed_is_refused(amnesia, visit, status, button):
    guess(status)
    page = visit("/beliefs")
    amnesia("guard", amnesia.beliefs()[ONE]["id"], "--command", "git push", "--yes")
    before = amnesia.beliefs()
    press(page, ONE, button, "has changed meanwhile")
    expect(row(page, ONE)).to_contain_text("guarded")
    assert amnesia.beliefs() == before


def test_a_refused_wording_stays_beside_the_belief_as_it_is_now(amnesia, visit):
    guess()
    page = visit("/beliefs")
    row(page, ONE).get_by_role("button", name="Reword").click()
    amnesia("confirm", amnesia.beliefs()[ONE]["id"])
    page.keyboard.type(" by two\n")
    said(page, "has changed meanwhile")
    expect(row(page, ONE)).to_contain_text("stated")
    assert ONE in amnesia.beliefs()
    page.keyboard.press("Enter")
    said(page, "Corrected")
    assert amnesia.beliefs().keys() == {f"{ONE} by two", TWO, THREE}


def test_a_stale_page_lifts_no_guard(amnesia, visit):
    rule = amnesia.remember(ONE, "--global")
    amnesia("guard", rule, "--command", "git push", "--yes")
    page = visit(f"/beliefs/{rule}")
    amnesia("guard", rule, "--command", "git tag", "--yes")
    page.get_by_role("button", name="Lift").click()
    said(page, "has changed meanwhile")
    expect(page.get_by_role("button", name="Lift")).to_have_count(2)
