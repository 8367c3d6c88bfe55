import os

import pytest

from tests.habits import say, work


def test_replies_are_those_of_the_command_line(home, amnesia, web):
    session = work(home)
    say(home, "b", "We always use pnpm here, never npm.", day=3)
    assert web.post("/api/run").json()["ingest"]["new_events"]
    belief = amnesia.remember("Deploys go out on Tuesdays", "--global")
    for path, command in {
        "beliefs": ["beliefs"],
        f"beliefs/{belief}": ["why", belief],
        "recall?q=deploys": ["recall", "deploys"],
        "report?all=1": ["report", "--all"],
        "stuck?all=1": ["stuck", "--all"],
        f"sessions/{session.session_id}": ["show", session.session_id],
        "search?q=pnpm": ["search", "pnpm"],
    }.items():
        expected, reply = amnesia.json(*command), web.get(f"/api/{path}").json()
        assert {key: reply[key] for key in expected} == expected, path
    assert web.get("/api/run").json()["stage"] == "idle"


def test_changes_are_the_persons_even_from_an_agents_shell(amnesia, web, monkeypatch):
    monkeypatch.setenv("CLAUDECODE", "1")
    guess = amnesia.remember("We use npm", "--global")
    assert web.post(f"/api/beliefs/{guess}/confirm").json()["origin"] == "stated"
    better = web.post(f"/api/beliefs/{guess}/correct", json={"text": "We use pnpm"}).json()
    assert (better["origin"], better["author"]) == ("corrected", "person")
    web.post(f"/api/beliefs/{better['id']}/undo")
    assert list(amnesia.beliefs()) == ["We use npm"]


def test_lists_are_paged_and_filtered(home, amnesia, web):
    for day in range(1, 6):
        say(home, f"s{day}", f"task {day}", day=day)
        web.post("/api/beliefs", json={"text": f"Deploying needs step{day}"})
    amnesia("ingest")
    page = web.get("/api/sessions?since=2026-03-02&limit=2&offset=1").json()
    assert ([s["title"] for s in page["sessions"]], page["total"]) == (["task 4", "task 3"], 4)
    page = web.get("/api/beliefs?q=deploys&limit=2&offset=4&origin=&status=").json()
    assert (len(page["beliefs"]), page["total"]) == (1, 5)
    assert web.get("/api/beliefs?q=STEP3").json()["total"] == 1
    assert web.get("/api/search?q=task&limit=4").json()["more"]


def test_a_projects_brief_has_its_beliefs(home, amnesia, web):
    say(home, "a", "hello")
    (session,) = amnesia.sessions().values()
    web.post("/api/beliefs", json={"text": "Deploys wait", "project": session["project"]})
    brief = web.get("/api/context", params={"project": session["project"]}).json()["text"]
    assert "Deploys wait" in brief
    assert "Deploys wait" not in web.get("/api/context").json()["text"]


@pytest.mark.parametrize(
    ("path", "status", "said"),
    [
        ("beliefs/ffff", 404, "No belief"),
        ("sessions/none", 404, "No session"),
        ("beliefs?limit=0", 422, "limit"),
        ("beliefs?offset=99999999999999999999", 422, "offset"),
        ("beliefs?project=none", 400, "No project"),
        ("report?since=soon", 400, "not a day"),
        ("report?tz=Mars", 400, "time zone"),
        ("card.png", 409, "no card"),
    ],
)
def test_bad_input_is_explained(web, path, status, said):
    reply = web.get(f"/api/{path}")
    assert reply.status_code == status
    assert said in reply.json()["error"]


@pytest.mark.parametrize("body", [b"{", b"[]", b"\xff", rb'{"text": "\ud800"}', b'{"text": " "}'])
def test_a_bad_body_is_explained(web, body):
    reply = web.post("/api/beliefs", content=body, headers={"content-type": "application/json"})
    assert reply.is_client_error
    assert reply.json()["error"]


def test_asking_needs_consent_which_does_not_cover_distilling(amnesia, web, gemini):
    belief = amnesia.remember("We use redis", "--global")
    refused = web.post("/api/ask", json={"question": "which cache?"})
    assert "Nothing was sent" in refused.json()["error"]
    assert not gemini.requests
    gemini.call(("recall", {"query": "redis"}))
    gemini.answer(f"Redis [{belief[:8]}].")
    first = web.post("/api/ask", json={"question": "which cache?", "consent": True}).json()
    assert (first["calls"][0]["tool"], first["cited"][0]["id"]) == ("recall", belief)
    gemini.answer("It is quick.")
    web.post("/api/ask", json={"question": "why?", "conversation": first["conversation"]})
    assert "which cache?" in gemini.requests[-1].text
    assert "skipped" in web.post("/api/run").json()["distill"]
    assert "Withdraw consent" in web.get("/status").text
    web.delete("/api/consent")
    assert web.post("/api/ask", json={"question": "and now?"}).status_code == 403


def test_the_card_downloads(home, amnesia, web):
    work(home)
    amnesia("ingest")
    for kind, start in ("png", b"\x89PNG"), ("svg", b"<svg"), ("md", b"# Working"):
        assert web.get(f"/api/card.{kind}?all=1").content.startswith(start)


def test_a_client_that_was_found_is_offered_and_not_used_unasked(amnesia, web, home, monkeypatch):
    program = home / ("claude.exe" if os.name == "nt" else "claude")
    program.touch(0o700)
    monkeypatch.setenv("PATH", str(home), prepend=os.pathsep)
    amnesia.remember("The cache is Redis", "--global")
    answered = web.post("/api/ask", json={"question": "which cache?"}).json()
    assert (answered["stopped"], "Redis" in answered["answer"]) == ("no key", True)
    assert "Send this to Anthropic through Claude Code" in web.get("/ask").text
    assert "You have Claude Code" in web.get("/status").text


def test_distilling_needs_its_own_consent(home, amnesia, web, gemini):
    say(home, "a", "hello there")
    amnesia("ingest")
    gemini.answer("Hello.").answer({"beliefs": []})
    web.post("/api/ask", json={"question": "hello?", "consent": True})
    assert "Nothing was sent" in web.post("/api/distill").json()["error"]
    assert web.get("/api/distill").json()["planned"][0]["sessions"] == 1
    assert len(gemini.requests) == 1
    assert web.post("/api/distill", json={"consent": True}).json()["sessions"] == 1


def test_consent_to_learn_does_not_switch_on_asking(web, gemini):
    web.post("/api/distill", json={"consent": True})
    assert web.post("/api/ask", json={"question": "hello?"}).status_code == 403
    assert 'name="consent"' in web.get("/ask").text
    status = web.get("/status").text
    assert ("sessions only" in status, "Withdraw consent" in status) == (True, True)
    assert gemini.requests == []
