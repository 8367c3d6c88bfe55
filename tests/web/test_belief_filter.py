import pytest

from amnesia.cli.tui.library import Library
from amnesia.core.belief import PERSON
from amnesia.core.period import Zone
from amnesia.memory.views import matching

SQUASH, DEPLOY = "Always squash commits", "Deploys go out on Tuesdays"


@pytest.mark.parametrize(
    ("query", "expected"),
    [("committed SQU", {SQUASH}), ("fact", {DEPLOY}), ("everywhere", {SQUASH, DEPLOY})],
)
def test_the_page_the_browser_and_the_command_filter_alike(amnesia, web, query, expected):
    for text in (SQUASH, DEPLOY):
        amnesia.remember(text, "--global")
    page = web.get("/api/beliefs", params={"q": query}).json()["beliefs"]
    browser = matching(Library(PERSON, Zone.named("UTC")).beliefs(), query)
    assert {b["text"] for b in page} == {b.text for b in browser} == expected
    assert set(amnesia.beliefs(query)) == expected
