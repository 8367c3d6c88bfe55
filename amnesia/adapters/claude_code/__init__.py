"""Claude Code, from 1.0 on: one JSON Lines file a session, and one for each subagent."""

import os
from pathlib import Path

from amnesia.adapters.claude_code import layout
from amnesia.adapters.contract import Client, Instructions, Reading, Source, deferred
from amnesia.adapters.dialects import CLAUDE_DIALECT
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
    instructions=Instructions(
        own=("CLAUDE.md", "rules/*.md"),
        project=("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md"),
        fallback=("AGENTS.md",),
        rules=(".claude/rules/*.md",),
        conditional=(".claude/rules/**/*.md",),
        personal=("CLAUDE.local.md",),
    ),
    memory_folder=lambda root, folder: root / "projects" / layout.slug(folder) / "memory",
    dialect=CLAUDE_DIALECT,
    mcp_session=lambda _meta: os.environ.get("CLAUDE_CODE_SESSION_ID"),
    mcp_result_bytes=40_000,
    project_variable="CLAUDE_PROJECT_DIR",
    wiring=_wiring,
    program="claude",
    plugin_setting=("settings.json", ("enabledPlugins", PLUGIN_ID)),
)
