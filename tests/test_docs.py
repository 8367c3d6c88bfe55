"""The manual says what the code does, and its links lead somewhere."""

import asyncio
import re
from collections import Counter
from urllib.parse import unquote

import pytest

from amnesia.adapters.dialects import EVENTS
from amnesia.serving.mcp import server
from tests import reference

ROOT = reference.PAGE.parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def prose(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text("utf-8"))


def anchors(page):
    """List the anchors that GitHub makes from a page's headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def reference_section(heading):
    return prose(reference.PAGE).partition(f"\n## {heading}\n")[2].partition("\n#")[0]


def test_the_reference_is_what_the_code_generates():
    page = reference.PAGE.read_text("utf-8")
    assert page == reference.regenerated(page), "Run `python -m tests.reference`, and commit."


def test_the_reference_lists_every_mcp_tool_with_its_arguments_and_every_prompt():
    section, served = reference_section("MCP tools"), server.build()
    listed = re.findall(r"(?m)^- `(\w+)\((.*?)\)`", section)
    assert {name: {"folder", *re.findall(r"\w+", arguments)} for name, arguments in listed} == {
        tool.name: set(tool.input_schema["properties"]) for tool in asyncio.run(served.list_tools())
    }
    prompts = {prompt.name for prompt in asyncio.run(served.list_prompts())}
    assert prompts <= set(re.findall(r"`(\w+)`", section))


def test_the_reference_lists_every_hook_event():
    assert set(re.findall(r"(?m)^- `([\w-]+)`", reference_section("Hooks"))) == set(EVENTS)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_anchors_resolve(page):
    broken = []
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", re.sub(r"`[^`]*`", "", prose(page))):
        file, _, anchor = unquote(link).partition("#")
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_page_repeats_a_heading(page):
    assert [anchor for anchor, count in Counter(anchors(page)).items() if count > 1] == []


def test_the_manual_names_only_commands_that_exist():
    text = "\n".join(page.read_text("utf-8") for page in PAGES)
    named = set(re.findall(r"(?m)(?:^|`|&& |\$ )amnesia ([a-z]+)", text))
    assert named - set(reference.commands()) <= {"help"}


def test_the_architecture_lists_every_package_and_names_only_files_that_exist():
    text = prose(ROOT / "docs" / "architecture.md")
    packages = {file.parent.name for file in ROOT.glob("amnesia/*/__init__.py")}
    assert set(re.findall(r"(?m)^\| `(\w+)` \|", text)) == packages
    paths = re.findall(r"`([\w.]+/[\w./]*)`", text)
    assert [
        p for p in paths if not (ROOT / p).exists() and not (ROOT / "amnesia" / p).exists()
    ] == []
