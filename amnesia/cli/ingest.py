"""`amnesia ingest`."""

from amnesia.adapters import CLIENTS
from amnesia.cli import output
from amnesia.cli.opening import ingest_with_progress, no_history, opened
from amnesia.cli.options import Json
from amnesia.core import phrases
from amnesia.store import history


def ingest(as_json: Json = False) -> None:
    """Read what is new in your clients' transcripts."""
    from amnesia.history.ingest.hosts import how_to_claim

    with opened(catch_up=False) as store:
        done = ingest_with_progress(store)
        left_out = how_to_claim(store, history.sessions(store)) if done.files_read else ""
    if not (done.files_found or done.problems):
        output.warn(no_history(store.settings))
    if as_json:
        reply = {
            "new_events": done.new_events,
            "files_found": done.files_found,
            "files_read": done.files_read,
            "problems": done.problems,
            "unknown_records": dict(done.unknown_records),
        }
        output.as_json(reply)
        return
    found = phrases.counted(done.files_found, "transcript")
    if done.files_read:
        events = phrases.counted(done.new_events, "new event")
        output.say(
            f"Read {done.files_read:,} of {found} ({phrases.size(done.bytes_read)}): {events}."
        )
    elif done.files_found:
        output.say(f"Nothing new in {found}.")
    if left_out:
        output.say(left_out)
    for client, types in done.unknown_records.items():
        records = phrases.counted(types.total(), f"{CLIENTS[client].label} record")
        output.say(f"Skipped {records} of unknown type. `amnesia doctor` names the types.")
