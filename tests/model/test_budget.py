"""The daily ceiling and the ledger."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from datetime import datetime

import pytest

from amnesia.core.settings import load_settings
from amnesia.model.access import Models
from amnesia.model.budget import Spent, spending
from amnesia.model.errors import BadAnswerError, CeilingError
from amnesia.model.messages import estimate_tokens
from amnesia.store import open_store
from tests.model.samples import HELLO
from tests.model_server import ALWAYS, FLASH

RESERVATION = estimate_tokens(HELLO) + HELLO.max_output_tokens


@pytest.fixture(autouse=True)
def set_clock(monkeypatch):
    def set_to(moment):
        at = round(datetime.fromisoformat(moment).timestamp() * 1000)
        monkeypatch.setattr("amnesia.model.budget.now", lambda: at)

    set_to("2026-12-31T12:00Z")
    return set_to


def elsewhere(amnesia):
    """A connection of its own, as another process would have."""
    return open_store(amnesia.folder, load_settings(amnesia.folder, ()))


def test_retries_count_against_the_ceiling(gemini, consented):
    gemini.fail(503, times=ALWAYS)
    with pytest.raises(CeilingError, match="daily_requests"):
        consented("[model]\ndaily_requests = 2").ask(HELLO)
    assert len(gemini.requests) == 2


def test_a_request_that_might_pass_the_token_ceiling_is_not_sent(gemini, consented):
    models = consented(f"[model]\ndaily_tokens = {RESERVATION + 124}")
    gemini.answer("Hi")
    models.ask(HELLO)
    with pytest.raises(CeilingError, match="125 are spent"):
        models.ask(HELLO)


def test_a_request_that_can_never_fit_is_not_told_to_wait(gemini, consented):
    with pytest.raises(CeilingError, match="lower batch_tokens"):
        consented("[model]\ndaily_tokens = 10").ask(HELLO)
    assert not gemini.requests


def test_the_day_ends_at_local_midnight(gemini, consented, set_clock):
    models = consented('timezone = "Asia/Tokyo"\n[model]\ndaily_requests = 1')
    gemini.answer("Hi", times=2)
    models.ask(HELLO)
    set_clock("2026-12-31T23:59+09:00")
    with pytest.raises(CeilingError):
        models.ask(HELLO)
    set_clock("2027-01-01T00:00+09:00")
    models.ask(HELLO)


def test_a_request_in_flight_is_booked_and_holds_no_lock(gemini, models, amnesia):
    def look(_):
        with elsewhere(amnesia) as store, store.writing():
            return str(spending(store).tokens_today)

    gemini.answer(look)
    assert models.ask(HELLO).text == str(RESERVATION)


def test_an_interrupted_request_stays_booked(models, opened, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("amnesia.model.gemini.Gemini.send", interrupt)
    with pytest.raises(KeyboardInterrupt):
        models.ask(HELLO)
    assert spending(opened()).tokens_today == RESERVATION


def test_rivals_share_one_ceiling(gemini, consented, amnesia):
    def ask(_):
        with elsewhere(amnesia) as store:
            try:
                return Models(store, "distill").ask(HELLO).text
            except CeilingError:
                return "stopped"

    consented("[model]\ndaily_requests = 3")
    gemini.answer("Hi", times=3)
    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(ask, range(6))) == ["Hi"] * 3 + ["stopped"] * 3


def test_an_answer_without_counts_is_estimated(gemini, models):
    gemini.usage = None
    gemini.answer("a" * 35)
    assert models.ask(HELLO).tokens == estimate_tokens(HELLO) + 10


def test_spending_counts_unusable_answers_at_the_days_price(gemini, consented, opened, set_clock):
    gemini.usage = (100_000, 1_500, 500)
    gemini.answer("Old").fail(503).cut_off().answer("Hi")
    set_clock("2026-12-02T12:00Z")
    consented().ask(HELLO)
    set_clock("2026-12-31T12:00Z")
    with pytest.raises(BadAnswerError):
        consented().ask(HELLO)
    set_clock("2027-01-01T12:00Z")
    consented(purpose="ask").ask(HELLO)

    spent = spending(opened())
    assert spent.days == [
        Spent("2027-01-01", FLASH, "ask", 1, 0, 100_000, 2_000, 0.165),
        Spent("2026-12-31", FLASH, "distill", 2, 2, 100_000, 2_000, 0.0825),
    ]
    assert (spent.requests_today, spent.tokens_today, spent.cost) == (1, 102_000, 0.2475)
    assert json.loads(json.dumps(asdict(spent)))["daily_requests"] == 100
