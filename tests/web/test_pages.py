import html
import json
import re
from datetime import UTC, datetime, timedelta

import pytest

from tests import readings
from tests.builders import ClaudeSession
from tests.habits import say, work

VIEWS = (
    "/",
    "/log",
    "/beliefs",
    "/brief",
    "/team",
    "/sessions",
    "/stuck",
    "/ask",
    "/learn",
    "/card",
    "/status",
)


@pytest.mark.parametrize("view", VIEWS)
def test_a_view_works_with_no_history(web, view):
    assert "<h1" in web.get(view).raise_for_status().text


def test_a_period_without_work_leads_to_all_history(home, amnesia, web):
    work(home)
    amnesia("ingest")
    assert "Show all history" in web.get("/?since=2025-01-01&days=3").text


def test_a_day_shows_parallel_sessions_counted_once(home, amnesia, web):
    work(home, "a")
    work(home, "b", start="2026-03-02T09:30Z")
    amnesia("ingest")
    shown = web.get("/?all=1").text
    assert "2 sessions, active for 1.5 h" in shown
    assert "Added up that would be 2.0 h" in shown


def test_every_figure_leads_to_its_rule(home, amnesia, web):
    work(home)
    basis = amnesia.report()["basis"]
    linked = set(re.findall(r'href="/figures/(\w+)\?all=1"', web.get("/?all=1").text))
    assert {"active_hours", "breaks", "limit_stops", "projects"} <= linked
    for name in linked:
        shown = html.unescape(web.get(f"/figures/{name}?all=1").text)
        assert basis[name]["rule"] in shown
        assert all(session in shown for session in basis[name]["sessions"])


def test_a_hit_opens_a_long_session_on_the_right_page(home, amnesia, web):
    say(home, "a", *(f"turn {n}" for n in range(130)), "the zeppelin is late")
    amnesia("ingest")
    (link,) = re.findall(r'href="(/sessions/[^"]+)#quoted"', web.get("/sessions?q=zeppelin").text)
    shown = web.get(html.unescape(link)).text
    assert "<mark>zeppelin</mark>" in shown
    assert ">turn 3<" not in shown
    assert 'rel="prev"' in shown


def test_the_status_page_says_what_its_pass_learned(home, web):
    say(home, "a", "We always use pnpm here.")
    web.post("/api/run").raise_for_status()
    assert "Read 1 new session, and learned 1 rule." in web.get("/status").text


def test_the_page_says_for_each_rule_whether_it_works(home, amnesia, web):
    def hook(event, **fields):
        given = json.dumps({"session_id": "b", "cwd": str(home), **fields})
        amnesia.spawn("hook", "claude-code", event, stdin=-1).communicate(given)

    rules = [
        f"Never run `git {verb}`" for verb in ["push", "stash", "rebase", "reset", "clean", "merge"]
    ]
    say(home, "a", *rules)
    ids = [amnesia.remember(rule, "--global") for rule in rules]
    amnesia("guard", ids[1], "--command", "git stash", "--yes")
    hook("session-start")
    hook("tool", tool_name="Bash", tool_input={"command": "git stash"})
    later = datetime.now(UTC) + timedelta(minutes=1)
    ClaudeSession(home, "b", start=later).prompt("I said never run git push").reply("Ok.").write()
    amnesia("ingest")
    shown = web.get("/remarks?all=1").text
    assert shown.count("Before it was served, you said it in 1 of 1 session.") == len(rules)
    assert shown.count("With it, it is not known if you said it") == len(rules) - 1
    assert (shown.count("guard refused 1 call."), shown.count("guard is proposed")) == (1, 1)
    assert "Proposed: refuse</span> <code>git push</code>" in web.get(f"/beliefs/{ids[0]}").text


def test_the_status_page_leaves_reading_a_large_store_to_the_api(home, amnesia, web, monkeypatch):
    work(home)
    amnesia("ingest")
    monkeypatch.setattr("amnesia.store.health._MAX_QUICK_CHECK_BYTES", 0)
    read = []
    monkeypatch.setattr("amnesia.store.health.require_sound", read.append)
    assert ("events" in web.get("/status").text, len(read)) == (True, 0)
    assert (web.get("/api/status").json()["faults"], len(read)) == ([], 1)


def test_a_models_words_on_a_session_stay_text_and_are_marked(home, amnesia, web):
    readings.invoices(home, readings.THANKS)
    told = {"problem": "Totals <i>drift</i>", "tried": ["Rounded <i>early</i>."]}
    episode = readings.episode(outcome="resolved", ending=readings.THANKS, **told)
    readings.answer(amnesia, readings.entry(episode, title="Cents <i>lost</i>"))
    ask = {"ask": "2026-03-02T09:00:00.000+00:00"}
    for path, query, words in (
        ("/stuck", {"all": 1}, ("Totals &lt;i&gt;", ">inferred<")),
        ("/stuck/claude-code:s1", ask, ("Rounded &lt;i&gt;", ">inferred<", readings.THANKS)),
        ("/sessions/claude-code:s1", {}, ("Cents &lt;i&gt;", ">inferred<")),
        ("/sessions", {"q": "ledger"}, ("Cents &lt;i&gt;",)),
        ("/log", {"all": 1}, ("Cents &lt;i&gt;",)),
    ):
        page = web.get(path, params=query).text
        assert [text for text in words if text not in page] == [], path
        assert "<i>" not in page, path
