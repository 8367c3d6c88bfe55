import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import anyio
import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from playwright.sync_api import expect

from amnesia.serving.opening import open_user_store
from tests.habits import say


def test_a_port_in_use_is_explained(amnesia):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ran = amnesia("serve", "--no-open", "--port", taken.getsockname()[1], status=1)
    assert "is in use" in ran.err
    assert not ran.out


def test_the_demo_is_full_and_reaches_nothing_real(home, amnesia, serve, monkeypatch):
    say(home, "a", "the zeppelin is late")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / ".claude"))
    site, token = serve("--demo").split("/?token=")
    options = {"headers": {"authorization": f"Bearer {token}"}, "timeout": 60}

    async def use_mcp():
        async with (
            httpx2.AsyncClient(**options) as http,
            Client(streamable_http_client(f"{site}/mcp", http_client=http)) as client,
        ):
            await client.call_tool("remember", {"text": "Said over MCP", "everywhere": True})
            return await client.call_tool("search", {"query": "zeppelin", "all_projects": True})

    assert anyio.run(use_mcp).structured_content["hits"] == []
    with httpx2.Client(base_url=site, **options) as web:
        assert web.post("/api/run").json()["ingest"]["new_events"] == 0
        beliefs = web.get("/api/beliefs").json()["beliefs"]
        (episode,) = web.get("/api/stuck").json()["stuck"]
        assert 'class="turn you stuck"' in web.get(f"/sessions/{episode['session']}").text
    assert "Said over MCP" in {belief["text"] for belief in beliefs}
    assert {b["origin"] for b in beliefs} == {"corrected", "stated", "measured", "inferred"}
    assert {"decision", "pitfall"} <= {b["type"] for b in beliefs if b["evidence"]}
    assert "suggested" in {belief["status"] for belief in beliefs}
    assert not amnesia.folder.exists()


def test_stopping_the_server_ends_a_distillation(home, amnesia, gemini):
    say(home, "a", "the zeppelin is late")
    amnesia("ingest")
    asked, answering = threading.Event(), threading.Event()
    gemini.answer(lambda _: asked.set() or (answering.wait(120) and {"beliefs": []}))
    with amnesia.spawn("serve", "--port", "0", "--no-open") as server, ThreadPoolExecutor() as pool:
        try:
            site, token = server.stdout.readline().strip().split("/?token=")
            options = {"headers": {"authorization": f"Bearer {token}"}, "timeout": 60}
            reply = pool.submit(
                httpx2.post, f"{site}/api/distill", json={"consent": True}, **options
            )
            assert asked.wait(60)
            server.terminate()
            server.wait(60)  # while the model has yet to answer
        finally:
            server.kill()
            answering.set()
        assert "Traceback" not in server.stderr.read()
    assert "was stopped" in reply.result().json()["error"]


@pytest.mark.parametrize("options", [(), ("--demo",)])
def test_stopping_the_server_ends_a_question(amnesia, gemini, page, options):
    asked, answering = threading.Event(), threading.Event()
    gemini.answer(lambda _: asked.set() or (answering.wait(120) and "Too late."))
    with amnesia.spawn("serve", "--port", "0", "--no-open", *options) as server:
        try:
            page.goto(server.stdout.readline().strip())
            page.get_by_role("link", name="Ask", exact=True).click()
            page.get_by_label("Send this to").check()
            page.get_by_label("Your question").press_sequentially("why?\n")
            assert asked.wait(60)
            server.terminate()
            assert server.wait(60) == 0
        finally:
            server.kill()
            answering.set()
        assert server.stderr.read().splitlines()[1:] == []


def test_stopping_the_server_under_a_slow_request_prints_no_fault(amnesia, page):
    amnesia.remember("Logs are JSON", "--global")
    with amnesia.spawn("serve", "--port", "0", "--no-open") as server:
        try:
            page.goto(server.stdout.readline().strip())
            page.get_by_role("link", name="Beliefs", exact=True).click()
            with open_user_store() as store, store.writing():  # the change waits for this lock
                with page.expect_request("**/correct"):
                    page.get_by_role("button", name="That’s wrong").click()
                assert page.evaluate("async () => (await fetch('/health')).ok")
                server.terminate()
                expect(page.locator("#toast")).not_to_be_empty()
            assert server.wait(60) == 0
        finally:
            server.kill()
        assert server.stderr.read().splitlines()[1:] == []
