"""jcode: a JSON snapshot of each session, and a journal of what was saved since."""

from amnesia.adapters.contract import Client, deferred
from amnesia.adapters.jcode import layout

CLIENT = Client(
    name=layout.NAME,
    label="jcode",
    version=1,
    roots=layout.roots,
    find=layout.find,
    read=deferred(f"{__name__}.reader", "read"),
    resume="jcode --resume",
    shell_variables=("JCODE_SCRATCH_DIR",),
    records_limits=False,
    records_refusals=False,
)
