"""The main path in real Firefox. Playwright cannot drive a stock one, so Mozilla's driver does."""

import gc
import shutil

import pytest
from marionette_driver import By, Wait
from marionette_driver.errors import NoSuchElementException, StaleElementException
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from tests.habits import proposal, say
from tests.measure.stuck.history import LOGIN, ask, edit

QUOTE = "we install everything with pnpm"

# The driver leaves a socket unclosed each time that it finds Firefox still starting.
pytestmark = pytest.mark.filterwarnings("ignore::ResourceWarning")


class Firefox:
    def __init__(self, driver):
        self.driver = driver

    def find(self, selector, text=""):
        """Wait for an element that is displayed, and holds a text."""

        def shown(driver):
            if driver.execute_script("return document.readyState") != "complete":
                return None
            found = driver.find_elements(By.CSS_SELECTOR, selector)
            return next((one for one in found if one.is_displayed() and text in one.text), None)

        passing = NoSuchElementException, StaleElementException
        wait = Wait(self.driver, timeout=60, ignored_exceptions=passing)
        return wait.until(shown, message=f"No {selector} shows {text!r}")

    def click(self, selector, text=""):
        self.find(selector, text).click()


@pytest.fixture
def firefox(tmp_path):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("Firefox is not on PATH")
    driver = Marionette(app="fxdesktop", bin=program, port=0, headless=True, workspace=tmp_path)
    try:
        driver.start_session()
        driver.set_window_rect(width=1280, height=900)
        yield Firefox(driver)
    finally:
        driver.cleanup()
        gc.collect()  # while that warning is still ignored


def test_from_the_overview_to_a_correction(home, amnesia, gemini, serve, firefox):
    ask(home, *LOGIN, attempt=edit, start="2026-02-02T09:00Z")
    session = say(home, "a", f"by the way, {QUOTE} now")
    gemini.answer({"beliefs": [proposal("Packages are installed with pnpm", (session, QUOTE))]})
    amnesia("distill", "--yes")

    firefox.driver.navigate(serve())
    firefox.find("#spared", "Nothing yet")
    firefox.click("button", "Dates…")
    firefox.click("#dates a", "Feb")
    firefox.find("h1", "on 1 of 28 days")
    firefox.click(".episode", LOGIN[0])
    assert len({firefox.find(".asks li", said).rect["y"] for said in LOGIN}) == 1
    firefox.click("a", "Ask 2")
    firefox.click("#quoted a", "Next ask")
    firefox.find("#quoted", LOGIN[2])

    firefox.click("#nav a", "Overview")
    firefox.click("#known a", "Packages are installed")
    firefox.click("a.evidence")
    assert firefox.find("#quoted mark").text == QUOTE
    firefox.click(".cites a")
    firefox.click("button", "That’s wrong")
    firefox.find("#toast", "Overruled")
    firefox.find(".overruled textarea").send_keys("Packages are installed with bun", Keys.ENTER)
    firefox.find("h1", "with bun")
    assert amnesia.recall("packages", "--project", "shop") == ["Packages are installed with bun"]
    firefox.click("#toast button", "Undo")
    firefox.find("h1", "with pnpm")
    assert amnesia.recall("packages", "--project", "shop") == ["Packages are installed with pnpm"]

    gemini.answer("With **pnpm**.", times=2)
    amnesia("ask", "may I ask?", "--yes")
    firefox.click("#nav a", "Ask")
    firefox.find("textarea").send_keys("how do we install?", Keys.ENTER)
    firefox.find(".answer strong", "pnpm")
