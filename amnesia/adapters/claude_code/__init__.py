"""Claude Code, from 1.0 on: one JSON Lines file a session, and one for each subagent."""

from amnesia.adapters.claude_code import layout
from amnesia.adapters.claude_code.reader import Reader
from amnesia.adapters.contract import Client

CLIENT = Client(
    name=layout.NAME,
    label="Claude Code",
    version=1,
    roots=layout.roots,
    find=layout.find,
    read=Reader.read,
    resume="claude --resume",
    shell_variables=("CLAUDECODE",),
    advice=layout.retention_advice,
)
