"""Where the token goes, and where it does not, in real Chromium."""

import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2
import pytest
from playwright.sync_api import expect

from tests.habits import work


class Neighbour(BaseHTTPRequestHandler):
    """Another local server, such as a project's own, which notes what it is sent."""

    def do_GET(self):
        self.server.heard.append(dict(self.headers))
        self.send_response(200)
        self.send_header("content-type", "text/html")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def neighbour():
    with ThreadingHTTPServer(("127.0.0.1", 0), Neighbour) as server:
        server.heard = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_another_local_server_gets_nothing_of_it(amnesia, serve, page, neighbour):
    amnesia.remember("Deploy with helm", "--global")
    site, token = (address := serve()).split("/?token=")
    page.goto(address)
    page.goto(f"http://127.0.0.1:{neighbour.server_port}/")
    heard = neighbour.heard[0]
    assert ("Cookie" in heard, token in str(heard)) == (False, False)
    assert page.evaluate("document.cookie + localStorage.length") == "0"
    assert page.context.cookies() == []
    (tab := page.context.new_page()).goto(f"{site}/beliefs?token=wrong#token=wrong")
    expect(tab.locator("main")).to_contain_text("Deploy with helm")
    tab.reload()
    expect(tab.locator("main")).to_contain_text("Deploy with helm")


def test_the_page_is_locked_until_it_is_given_the_token(serve, page):
    site, token = serve().split("/?token=")
    page.goto(f"{site}/status")
    expect(page.locator("h1")).to_have_text("This page is locked")
    page.goto(f"{site}/status#token={token}")
    expect(page).to_have_title("Status · Amnesia")
    assert page.url == f"{site}/status"


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in browser is a shell script")
def test_the_browser_is_started_without_it(amnesia, page, tmp_path, monkeypatch):
    (program := tmp_path / "browser").write_text('#!/bin/sh\necho "$@"\n')
    program.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(program))
    with amnesia.spawn("serve", "--port", "0") as server:
        try:
            site, token = server.stdout.readline().strip().split("/?token=")
            started_with = server.stdout.readline().strip()
            assert token not in started_with
            page.goto(started_with)
            page.get_by_role("link", name="Status").click()
            expect(page).to_have_title("Status · Amnesia")
            again = {"authorization": f"Bearer {started_with.partition('=')[2]}"}
            assert httpx2.get(f"{site}/api/beliefs", headers=again).status_code == 401
        finally:
            server.terminate()


def test_the_card_and_the_apis_replies_still_open(home, visit):
    work(home)
    page = visit("/card?all=1")
    expect(page.locator("img.card")).to_have_js_property("naturalWidth", 2400)
    with page.expect_download() as started:
        page.get_by_role("link", name="Download PNG").click()
    assert started.value.suggested_filename == "amnesia-card.png"
    assert started.value.path().read_bytes().startswith(b"\x89PNG")
    expect(visit("/api/sessions?all=1").locator("pre")).to_contain_text("claude-code:s1")
