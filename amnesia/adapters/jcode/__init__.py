"""jcode: a JSON snapshot of each session, and a journal of what was saved since."""

from amnesia.adapters import codex
from amnesia.adapters.contract import Client, deferred
from amnesia.adapters.dialects import STOP, Dialect
from amnesia.adapters.files import root_from
from amnesia.adapters.instructions import Files, Instructions
from amnesia.adapters.jcode import layout
from amnesia.adapters.wiring import SERVER_NAME, Instruction, ReadSetting, Server, SoleHook


def _pending_import(read_setting: ReadSetting) -> str | None:
    servers = read_setting(codex.CLIENT.home / "config.toml", ("mcp_servers",))
    has_others = isinstance(servers, dict) and servers.keys() - {SERVER_NAME}
    if (CLIENT.home / "mcp.json").exists() or not has_others:
        return None
    return (
        "jcode has yet to import Codex's MCP servers, and adding one now would cancel that. "
        "Start jcode once, then run `amnesia setup` again."
    )


CLIENT: Client = Client(
    name=layout.NAME,
    label="jcode",
    homes=lambda: [root_from("JCODE_HOME", ".jcode")],
    variables=("JCODE_HOME",),
    find=layout.find,
    read=deferred(f"{__name__}.reader", "read"),
    resume="jcode --resume",
    shell_variables=("JCODE_SCRATCH_DIR",),
    records_limits=False,
    records_refusals=False,
    instructions=Instructions(
        files=(Files(("~/AGENTS.md",), "own"), Files(("AGENTS.md",), "working folder"))
    ),
    dialect=Dialect(
        events={STOP: "turn_end"},
        fields={"native_id": ("JCODE_HOOK_SESSION_ID",), "folder": ("JCODE_HOOK_CWD",)},
        uses_environment=True,
    ),
    wiring=lambda home: [
        Server(path=home / "mcp.json", older_table="servers", postponed=_pending_import),
        SoleHook(path=home / "config.toml"),
        Instruction(path=home / "prompt-overlay.md"),
    ],
    program="jcode",
)
