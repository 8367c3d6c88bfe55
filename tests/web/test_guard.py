import pytest
from starlette.testclient import TestClient

from amnesia.web import create_app, guard
from amnesia.web.guard import MAX_BODY_BYTES
from tests.web.conftest import ADDRESS, TOKEN

NEW = {"text": "Deploys go out on Tuesdays"}


def test_only_health_answers_without_the_token(web):
    described = web.get("/api/openapi.json").json()["paths"]
    routes = [(method, path) for path, methods in described.items() for method in methods]
    routes += [("get", "/"), ("get", "/beliefs"), ("post", "/ask"), ("post", "/mcp")]
    del web.headers["authorization"]
    assert [route for route in routes if web.request(*route).status_code != 401] == [
        ("get", "/health")
    ]


@pytest.mark.parametrize("given", [b"Bearer", b"Bearer wrong", b"Bearer \xe9", TOKEN.encode()])
def test_a_wrong_token_is_refused(stranger, given):
    assert stranger.get("/api/beliefs", headers={"authorization": given}).status_code == 401


def test_the_token_in_an_address_opens_only_the_front_page(stranger):
    assert stranger.get(f"/api/beliefs?token={TOKEN}").status_code == 401
    assert "amnesia serve" in stranger.get("/?token=x", headers={"accept": "text/html"}).text
    front = stranger.get(f"/?token={TOKEN}")
    assert (front.status_code, TOKEN in front.text) == (200, False)
    assert "set-cookie" not in front.headers
    assert stranger.get("/beliefs").status_code == 401


@pytest.mark.parametrize(("seconds", "statuses"), [(120, [200, 401]), (-1, [401, 401])])
def test_the_browsers_code_is_good_once_and_not_for_long(monkeypatch, seconds, statuses):
    monkeypatch.setattr(guard, "_SECONDS_FOR_A_CODE", seconds)
    with TestClient(create_app(TOKEN, ["127.0.0.1"], one_time_code="code"), ADDRESS) as client:
        replies = [client.get("/", headers={"authorization": "Bearer code"}) for _ in range(2)]
    assert [reply.status_code for reply in replies] == statuses
    assert "amnesia-token" not in replies[1].headers


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "other.example"},
        {"host": "127.0.0.1.other.example:8377"},
        {"origin": "https://other.example"},
        {"origin": "http://127.0.0.1:3000"},
        {"origin": "null"},
        {"sec-fetch-site": "same-site", "sec-fetch-dest": "image"},
    ],
)
def test_another_site_can_neither_read_nor_write_nor_ask(web, amnesia, gemini, headers):
    question = {"question": "hello", "consent": True}
    assert web.get("/api/beliefs", headers=headers).status_code == 403
    for path, body in ("/api/beliefs", NEW), ("/api/ask", question), ("/ask", question):
        assert web.post(path, json=body, headers=headers).status_code == 403
    assert web.post("/mcp", json={}, headers=headers).status_code == 403
    assert not amnesia.beliefs()
    assert not gemini.requests


def test_a_link_from_another_site_opens_the_page_but_asks_nothing(web):
    link = {"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}
    reply = web.get("/ask?question=planted&q=planted", headers=link)
    assert reply.status_code == 200
    assert "planted" not in reply.text


def test_a_bare_host_is_reached_over_https(web):
    site = "https://memory.example"
    for origin, status in (site, 200), ("http://memory.example", 403):
        reply = web.post(f"{site}/api/beliefs", json=NEW, headers={"origin": origin})
        assert reply.status_code == status


def test_a_large_body_is_refused_even_in_chunks(web):
    large = b" " * (MAX_BODY_BYTES + 1)
    for body in large, iter([large]):
        assert web.post("/api/beliefs", content=body).status_code == 413


@pytest.mark.parametrize("path", ["/", "/health", "/nowhere"])
def test_every_reply_has_the_policy(web, path):
    policy = web.get(path).headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
