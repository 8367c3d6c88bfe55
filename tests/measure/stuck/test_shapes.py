"""What counts as stuck, and what only looks like it."""

import pytest

from tests.builders import CodexSession
from tests.measure.stuck.history import LOGIN, ask, commit, edit, found, paste

STUCK = {
    "same paste": [paste("KeyError: 'sku'", seconds) for seconds in (1, 4, 9)],
    "same error line": [
        f"run {flags}\nerror: could not lock the index after {n}ms"
        for flags, n in (("-v", 30), ("--force", 41), ("--no-cache -j1", 12))
    ],
    "repeated": [
        "make the sidebar stick to the top when scrolling",
        "the sidebar should stick to the top when scrolling",
        "please make the sidebar stick to the top when scrolling!",
    ],
    "new words": [
        "the modal flickers when it opens",
        "there is still a flash right as the dialog appears",
        "that didn't help, the popup blinks once",
    ],
    "one word changed": ["the page is white", "the page is still blank", "the page is still empty"],
    "no subject": ["export the invoices as CSV", "still nothing", "same"],
    "bare complaints": ["the upload button is dead", "doesn't work", "not working"],
    "agreement between": ["the chart is empty", "yes", "still empty", "ok try that", "no change"],
    "chinese": ["登录页面点击按钮没有反应", "还是不行", "仍然没有变化"],
    "chinese repeated": [
        "把导航栏固定在页面顶部",
        "导航栏要固定在页面顶部",
        "请把导航栏固定在页面顶部",
    ],
    "japanese": ["保存ボタンが動かない", "まだ動かない", "変わらないです"],
    "japanese, in other words": ["ヘッダーがずれています", "直っていません", "まだずれてる"],
    "portuguese": ["o botão de salvar não funciona", "ainda não salva", "continua igual"],
    "new errors, and still failing": [
        f"still failing\n{paste(e)}" for e in ("KeyError: a", "OSError: b", "TypeError: c")
    ],
    "korean": ["로그인이 안 돼요", "여전히 안 돼요", "아직도 똑같아요"],
    "german": ["Der Export funktioniert nicht", "geht immer noch nicht", "gleicher Fehler"],
    "spanish": ["el formulario no funciona", "sigue sin funcionar", "mismo error"],
    "russian": ["кнопка не работает", "всё ещё не работает", "не помогло"],
    "finnish, which has no cues": [
        "kirjautuminen ei toimi puhelimen selaimessa",
        "kirjautuminen ei vieläkään toimi puhelimen selaimessa",
        "puhelimen selaimessa kirjautuminen ei toimi",
    ],
}

HEALTHY = {
    "commit and carry on": ["commit this and carry on with the next item"] * 27,
    "agreement": ["yes", "ok", "yes", "b", "yes", "ok", "yes"],
    "review bot": ["check the newest comments from the bot on the PR"] * 5,
    "habitual question": ["do we need to add tests or update the docs for this?"] * 4,
    "chinese chore": ["提交代码然后继续下一个任务"] * 6,
    "different pastes": [paste(e) for e in ("KeyError: a", "OSError: b", "TypeError: c")],
    "different errors in words": [
        "the build fails with a missing import",
        "now I get a type error in the build",
        "different error, the build fails on the linker",
        "now it fails on the signing step",
    ],
    "a list of pages": [f"translate chapter {n} of the manual into French" for n in range(5)],
    "a list of failures": [f"the {t} test fails on CI" for t in ("cart", "tax", "user", "mail")],
    "review findings": [
        f"Medium Severity\nThe {thing} still fails and does not work when empty"
        for thing in ("cache", "cache key", "cache loader", "cache writer")
    ],
    "harmless stills": [
        "remove the old cache layer",
        "do we still need the cache config?",
        "make sure the cache tests still pass",
        "we still need a changelog entry",
    ],
    "a question of habit": ["could the code be any simpler than this version?"] * 4,
    "unrelated bugs": [
        "the logo is missing on the about page",
        "search crashes on an empty query",
        "dates are wrong in the invoice email",
        "the footer overlaps the cookie banner",
    ],
    "a list of leftovers": [f"the {part} is still blue" for part in ("header", "footer", "menu")],
    "a list in chinese": [f"把第{n}章翻译成英文并且保持格式" for n in "一二三四"],
    "japanese not yet": [
        "設計を考えて",
        "まだ実装しないで",
        "まだ案はありますか",
        "まだ続きがあります",
    ],
    "portuguese not yet": [
        "planeje a tela",
        "ainda não decidi",
        "ainda tenho dúvidas",
        "melhor ainda",
    ],
    "a loop in any language": ["tarkista jono ja raportoi tulokset kanavalle"] * 6,
    "one retry": ["the chart is empty", "still empty", "works now"],
    "each fixed in turn": [
        *("the chart is empty", "still empty", "works now"),
        *("the legend is missing", "still missing", "that fixed it"),
    ],
}


@pytest.mark.parametrize("attempt", [None, edit])
@pytest.mark.parametrize("shape", STUCK)
def test_stuck(amnesia, home, shape, attempt):
    ask(home, *STUCK[shape], attempt=attempt)
    (episode,) = found(amnesia)
    assert episode["asks"] == len(STUCK[shape])


@pytest.mark.parametrize("attempt", [None, edit])
@pytest.mark.parametrize("shape", HEALTHY)
def test_healthy(amnesia, home, shape, attempt):
    ask(home, *HEALTHY[shape], attempt=attempt)
    assert found(amnesia) == []


def diagnose(session, number):
    session.reply("The problem is the stacking order.")
    edit(session, number)


NEW_WORDS = {
    "a fault": [
        "the dropdown disappears when I click an item",
        "the dropdown doesn't stay open after a click",
        "no, the menu closes the moment I press an item",
        "the menu vanishes on every click!!",
        "the dropdown menu is broken",
    ],
    "a wish, then dismay": [
        "give the cards a soft glow on hover",
        "I don't see any glow",
        "there is no glow, the cards look flat",
        "nothing happens when the mouse is over them!!! [image]",
    ],
    "output pasted as plain text": [
        f"{lead}\nmoduuli vaatii uudemman version kuin koneella on asennettuna {name}"
        for lead, name in (
            ("katso tätä lokia ajosta", "a"),
            ("uusi ajo antoi seuraavan tuloksen palvelimelta tänään aamulla", "b"),
            ("kokeilin puhtaalla koneella ilman välimuistia sekä riippuvuuksia", "c"),
            ("testiympäristö tulostaa käynnistyksen jälkeen nämä rivit konsoliin", "d"),
            ("tuotannossa näkyy julkaisun yhteydessä tällainen ilmoitus ruudulla", "e"),
        )
    ],
}


@pytest.mark.parametrize("shape", NEW_WORDS)
@pytest.mark.parametrize(("attempt", "episodes"), [(diagnose, 1), (commit, 0)])
def test_what_the_agent_did_decides_a_weak_case(amnesia, home, shape, attempt, episodes):
    ask(home, *NEW_WORDS[shape], attempt=attempt)
    assert len(found(amnesia)) == episodes


@pytest.mark.parametrize("shape", ["unrelated bugs", "agreement", "a list of pages"])
def test_what_the_agent_did_is_nothing_alone(amnesia, home, shape):
    ask(home, *HEALTHY[shape], attempt=diagnose)
    assert found(amnesia) == []


def test_a_chore_in_any_language_shows_by_its_commits(amnesia, home):
    ask(home, *["tallenna muutokset ja jatka seuraavaan tehtävään"] * 6, attempt=commit)
    assert found(amnesia) == []


def test_a_quick_resend_is_one_ask(amnesia, home):
    ask(home, *["the sidebar is broken on small phones"] * 6, gap=1)
    assert found(amnesia) == []


def test_an_ask_that_was_cut_short_is_not_a_failed_try(amnesia, home):
    session = ask(home)
    for _ in range(4):
        session.prompt("the sidebar is broken on small phones").reply("Looking.").interrupt()
        session.wait(minutes=5)
    session.write()
    assert found(amnesia) == []


def failing(command="pytest", outputs=("AssertionError: total is off",) * 4, *, then_ok=False):
    def attempt(session, number):
        session.shell(command, ok=False, output=outputs[number])
        if then_ok:
            session.shell(command)

    return attempt


ASKS = ("laske alennus", "kokeile toisin", "entä pyöristys", "katso veroa")


@pytest.mark.parametrize("options", [{}, {"client": CodexSession}])
def test_the_same_tool_failure_needs_no_words(amnesia, home, options):
    ask(home, *ASKS, attempt=failing(), **options)
    (episode,) = found(amnesia)
    assert episode["reason"] == "the same tool failure four times"
    assert episode["outcome"] == "unresolved"


@pytest.mark.parametrize(
    "attempt",
    [
        failing(then_ok=True),
        failing("grep -r discount ."),
        failing(outputs=("KeyError: a", "OSError: b", "TypeError: c", "NameError: d")),
    ],
    ids=["fixed within the turn", "nothing found", "a different failure each time"],
)
def test_tool_failures_that_are_no_setback(amnesia, home, attempt):
    ask(home, *ASKS, attempt=attempt)
    assert found(amnesia) == []


def test_an_episode_lies_in_one_session(amnesia, home):
    for hour in 10, 11, 12:
        ask(home, LOGIN[0], name=f"s{hour}", start=f"2026-03-02T{hour}:00Z")
    ask(home, *LOGIN, name="last", start="2026-03-02T13:00Z")
    (episode,) = found(amnesia)
    assert (episode["sessions"], episode["asks"]) == (["claude-code:last"], 3)
