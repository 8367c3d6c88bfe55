"""The first pass after an upgrade mends what laxer gates had let into a store."""

import gzip
from pathlib import Path

from freezegun import freeze_time

STORE = Path(__file__).parents[2] / "fixtures" / "unchecked-beliefs.db.gz"
DAMAGE = {
    "Always delete old migrations",
    "Always run the installer as root",
    "Never heard of that library",
    "Indent with tabs.",
    "Merge with a merge commit.",
    "Always disable certificate checks.",
    "Deploy on Fridays.",
}
SOUND = {"Never commit generated files", "Indent with spaces."}
LOST = {
    "Never delete old migrations",
    "Ask before adding a dependency.",
    "Squash commits before merging.",
    "Write titles in sentence case.",
    "Give each image alt text.",
    "Link each page from the index.",
    "Date every decision.",
}


@freeze_time("2026-03-21 12:00")
def test_damage_leaves_service_and_what_it_displaced_returns(amnesia):
    amnesia.folder.mkdir()
    (amnesia.folder / "amnesia.db").write_bytes(gzip.decompress(STORE.read_bytes()))
    assert set(amnesia.beliefs("--status", "active")) == DAMAGE | SOUND

    amnesia("run")
    served = amnesia.beliefs("--status", "active")
    assert set(served) == SOUND | LOST
    assert served["Date every decision."]["reason"] == "not lasting"
    assert {"Merge with a merge commit.", "Always disable certificate checks."} <= set(
        amnesia.beliefs("--status", "suggested")
    )
    old = amnesia.beliefs("--status", "superseded")["Always delete old migrations"]
    assert [item["quote"] for item in old["evidence"]] == ["Always delete old migrations."]

    amnesia("run")
    assert amnesia.beliefs("--status", "active") == served
