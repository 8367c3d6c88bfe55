"""What a client already reads by itself, and so need not be told."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from amnesia import language
from amnesia.adapters.files import root_from
from amnesia.ingest.places import Place

_MOST_BYTES = 128 << 10
_CLAUDE_FILES = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md")
_AGENTS = "AGENTS.md"


def already_said(client: str, place: Place) -> str:
    """In the form that `says` takes."""
    parts = []
    for file in _files(client, place):
        with suppress(OSError, ValueError):
            if file.is_file():
                with file.open("rb") as opened:
                    parts.append(opened.read(_MOST_BYTES).decode("utf-8", "replace"))
    return "\n".join(_comparable(line) for part in parts for line in part.splitlines())


def says(said: str, text: str) -> bool:
    """Whether a line or sentence starts with the same words. "Never use npm" is not "use npm"."""
    return bool(said) and f"\n{_comparable(text)} " in f"\n{said}".replace("\n", " \n") + " "


def _comparable(text: str) -> str:
    sentences = text.replace("! ", ". ").replace(": ", ". ").split(". ")
    words = (" ".join(language.content_words(s)) for s in sentences)
    return "\n".join(filter(None, words))


def _files(client: str, place: Place) -> Iterator[Path]:
    top = Path(place.repository.top if place.repository else place.folder)
    folders = {top, Path(place.folder)}

    def in_project(*patterns: str) -> list[Path]:
        return [file for folder in folders for pattern in patterns for file in folder.glob(pattern)]

    match client:
        case "claude-code":
            own = root_from("CLAUDE_CONFIG_DIR", ".claude")
            yield from (
                own / "CLAUDE.md",
                *own.glob("rules/*.md"),
                *in_project(".claude/rules/*.md"),
            )
            yield from in_project(*_CLAUDE_FILES) or in_project(_AGENTS)
        case "codex":
            for folder in (root_from("CODEX_HOME", ".codex"), *folders):
                override = folder / "AGENTS.override.md"
                yield override if override.exists() else folder / _AGENTS
        case "gemini-cli":
            yield from (Path.home() / ".gemini/GEMINI.md", *in_project("GEMINI.md"))
        case "copilot-cli":
            yield Path.home() / ".copilot/copilot-instructions.md"
            yield from in_project(
                ".github/copilot-instructions.md", _AGENTS, "CLAUDE.md", "GEMINI.md"
            )
        case "jcode" | "opencode" | "pi":
            own_folder = {"jcode": "", "opencode": ".config/opencode", "pi": ".pi/agent"}[client]
            yield from (Path.home() / own_folder / _AGENTS, *in_project(_AGENTS))
        case "cursor" | "hermes":
            yield from in_project(_AGENTS)
