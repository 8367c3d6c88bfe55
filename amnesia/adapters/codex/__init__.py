"""OpenAI Codex, in the terminal, the IDE and the desktop app: one "rollout" file a thread."""

import re

from amnesia.adapters.codex import layout, memories
from amnesia.adapters.contract import Client, Memories, Reading, Source, deferred
from amnesia.adapters.dialects import CODEX_DIALECT
from amnesia.adapters.files import root_from
from amnesia.adapters.instructions import Files, Instructions
from amnesia.adapters.wiring import PLUGIN_ID, Hooks, Server, Skill
from amnesia.core.timeline import Bookmark

_NAMES = ("AGENTS.override.md", "AGENTS.md")
_MAX_BYTES = 32 << 10


def _read(source: Source, bookmark: Bookmark | None) -> Reading:
    if source.name == layout.NAME_INDEX:
        return layout.check_name_index(source)
    return deferred(f"{__name__}.reader", "Reader.read")(source, bookmark)


def _loads_less(config: str) -> bool:
    limits = re.findall(r"project_doc_max_bytes\s*=\s*(\d(?:_?\d){0,17})", config)
    return "project_root_markers" in config or any(int(limit) < _MAX_BYTES for limit in limits)


_INSTRUCTIONS = Instructions(
    files=(
        Files(_NAMES, "own", first_only=True),
        Files(_NAMES, "top down", first_only=True, max_bytes=_MAX_BYTES),
    ),
    personal=("AGENTS.override.md",),
    subagents=("default",),
    settings=("config.toml",),
    is_altered=_loads_less,
)
CLIENT = Client(
    name=layout.NAME,
    label="Codex",
    version=6,
    homes=lambda: [root_from("CODEX_HOME", ".codex")],
    variables=("CODEX_HOME",),
    find=layout.find,
    read=_read,
    titles=layout.titles,
    read_tail=deferred(f"{__name__}.reader", "Reader.read_tail"),
    recent=layout.recent,
    source_at=layout.source_at,
    folder_of=layout.folder_of,
    resume="codex resume",
    shell_variables=("CODEX_THREAD_ID", "CODEX_SANDBOX"),
    instructions=_INSTRUCTIONS,
    memories=Memories("memories/MEMORY.md", "memories/memory_summary.md", memories.lessons),
    dialect=CODEX_DIALECT,
    mcp_session=lambda meta: meta.get("threadId"),
    mcp_result_bytes=28_000,  # its scripts escape the text once more
    wiring=lambda home: [
        Server(path=home / "config.toml", table="mcp_servers"),
        Hooks(path=home / "hooks.json", grouped=True, shells=("powershell", "cmd")),
        Skill(path=home / "skills" / "amnesia-learn" / "SKILL.md"),
    ],
    program="codex",
    last_step='Open Codex once and trust Amnesia\'s hooks at "Hooks need review". Until then it '
    "skips them without a word.",
    last_step_setting=("config.toml", ("hooks", "state")),  # hashes, so any trusted hook counts
    plugin_setting=("config.toml", ("plugins", PLUGIN_ID, "enabled")),
)
