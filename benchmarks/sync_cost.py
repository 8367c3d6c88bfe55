"""Count what syncing costs in Firestore: `python -m benchmarks.sync_cost HOME`.

It needs FIRESTORE_EMULATOR_HOST, and makes its own project and stores there.
"""

import argparse
import os
import subprocess
import sys
import uuid
from pathlib import Path
from tempfile import TemporaryDirectory

import orjson

from benchmarks.generate import generate


def main(home: Path, scratch: Path) -> None:
    project = f"demo-{uuid.uuid4().hex[:12]}"
    shared = {
        "FIRESTORE_EMULATOR_HOST": os.environ["FIRESTORE_EMULATOR_HOST"],
        "AMNESIA_FIRESTORE_PROJECT": project,
        "PATH": os.defpath,
    }

    def run(store: str, its_home: Path, *arguments: str) -> dict[str, int]:
        environment = shared | {"HOME": str(its_home), "AMNESIA_HOME": str(scratch / store)}
        command = [sys.executable, "-m", "amnesia", *arguments]
        reply: dict[str, int] = orjson.loads(subprocess.check_output(command, env=environment))
        return reply

    def count(label: str, store: str, its_home: Path = scratch / "nowhere") -> None:
        reply = run(store, its_home, "sync", "--yes", "--json")
        print(f"{label:<44}{reply['reads']:>6} reads{reply['writes']:>6} writes")

    run("first", home, "run", "--json")
    count("first push", "first", home)
    count("first pull", "second")
    count("nothing new", "second")
    generate(scratch / "later", megabytes=1, sessions=3)
    count("pushing three new sessions", "first", scratch / "later")
    count("pulling them", "second")
    run("first", home, "remember", "Deploy on Tuesdays", "--global", "--json")
    count("pushing one new belief", "first")
    for label in ("hosted job, first run", "hosted job, nothing new"):
        reply = run("job", scratch / "nowhere", "hosted", "job")
        print(f"{label:<44}{reply['reads']:>6} reads{reply['writes']:>6} writes")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    with TemporaryDirectory() as folder:
        main(parser.parse_args().home.resolve(), Path(folder))
