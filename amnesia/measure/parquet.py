"""The timeline as one Parquet file: an event to a row, beside what is known of its session."""

from io import BytesIO
from pathlib import Path

from amnesia.core import user_files
from amnesia.core.errors import naming
from amnesia.measure.sql.tables import TABLES
from amnesia.store import Store, history


def write_timeline(store: Store, path: Path, project: int | None) -> int:
    """Write the events, with the columns of `amnesia sql`. Return how many there are."""
    with store.snapshot():
        chosen = history.sessions(store, project=project)
        events, sessions = (TABLES[name](store, chosen) for name in ("events", "sessions"))
    about = sessions.select("client", "project", "branch", "automated", session="id")
    content = BytesIO()
    timeline = events.cast({"session": str}).join(about, on="session", maintain_order="left")
    timeline.sort("at", maintain_order=True).write_parquet(content)
    with naming(path):
        user_files.require_writable(path)
        user_files.write(path, content.getvalue())
    return events.height
