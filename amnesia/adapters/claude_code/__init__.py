"""Claude Code, from 1.0 on: one JSON Lines file a session, and one for each subagent."""

import os
from pathlib import Path

from amnesia.adapters.claude_code import layout
from amnesia.adapters.contract import Client, Reading, Source, deferred
from amnesia.adapters.dialects import CLAUDE_DIALECT
from amnesia.adapters.instructions import Files, Instructions
from amnesia.adapters.wiring import PLUGIN_ID, SERVER_NAME, Approvals, Hooks, Server, Wiring
from amnesia.core.timeline import Bookmark


def _read(source: Source, bookmark: Bookmark | None) -> Reading:
    module = "history" if layout.is_history(source) else "reader"
    return deferred(f"{__name__}.{module}", "Reader.read")(source, bookmark)


def _wiring(home: Path) -> list[Wiring]:
    state = (home if layout.configured_homes() else Path.home()) / ".claude.json"
    settings = home / "settings.json"
    return [
        Server(path=state, extra={"type": "stdio"}),
        Hooks(path=settings, grouped=True, shells=("git-bash", "powershell")),
        Approvals(path=settings, keys=("permissions", "allow"), prefix=f"mcp__{SERVER_NAME}__"),
    ]


_NAMES = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md")

_INSTRUCTIONS = Instructions(
    files=(
        Files(("CLAUDE.md",), "own", includes="anywhere"),
        Files(("rules/**/*.md",), "own", includes="anywhere", paths_key="paths"),
        # To include a file from outside the working folder, it needs the person's approval.
        Files(_NAMES, "root down", includes="in working folder"),
        Files(("AGENTS.md",), "root down", unless=_NAMES, includes="in working folder"),
        Files(
            (".claude/rules/**/*.md",), "root down", includes="in working folder", paths_key="paths"
        ),
    ),
    personal=("CLAUDE.local.md",),
    drops_comments=True,
    subagents=("general-purpose",),  # Explore and Plan load none, and a custom one may not
    settings=("settings.json", "settings.local.json"),
    is_altered=lambda text: "claudeMdExcludes" in text or "DISABLE_CLAUDE_MDS" in text,
)
CLIENT = Client(
    name=layout.NAME,
    label="Claude Code",
    version=8,
    homes=lambda: layout.configured_homes() or [Path.home() / ".claude"],
    list_variables=(layout.VARIABLE,),
    history_roots=layout.roots,
    find=layout.find,
    read=_read,
    read_tail=deferred(f"{__name__}.reader", "Reader.read_tail"),
    recent=layout.recent,
    source_at=layout.source_at,
    resume="claude --resume",
    shell_variables=("CLAUDECODE",),
    advice=layout.retention_advice,
    instructions=_INSTRUCTIONS,
    memory_folder=lambda root, folder: root / "projects" / layout.slug(folder) / "memory",
    dialect=CLAUDE_DIALECT,
    mcp_session=lambda _meta: os.environ.get("CLAUDE_CODE_SESSION_ID"),
    mcp_result_bytes=40_000,
    project_variable="CLAUDE_PROJECT_DIR",
    wiring=_wiring,
    program="claude",
    plugin_setting=("settings.json", ("enabledPlugins", PLUGIN_ID)),
)
