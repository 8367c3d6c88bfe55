"""OpenAI Codex, in the terminal, the IDE and the desktop app: one "rollout" file a thread."""

from amnesia.adapters.codex import layout
from amnesia.adapters.codex.reader import Reader
from amnesia.adapters.contract import Client

CLIENT = Client(
    name=layout.NAME,
    label="Codex",
    version=1,
    roots=layout.roots,
    find=layout.find,
    read=Reader.read,
    resume="codex resume",
    shell_variables=("CODEX_THREAD_ID", "CODEX_SANDBOX"),
)
