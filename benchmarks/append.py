"""Time taking in one more turn of a long session: `python -m benchmarks.append`."""

import argparse
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.formats import ClaudeCode
from benchmarks.generate import turns
from benchmarks.text import Writer
from benchmarks.timing import Bench, Results

_FOLDER = "/home/dev/code/project1"
_ROUNDS = 5


def main(bench: Bench, megabytes: float, agentsview: Path | None) -> None:
    writer, results = Writer(Random(1)), Results()
    transcript = ClaudeCode(bench.home, writer, _FOLDER, datetime.now(UTC) - timedelta(days=90))
    written = map(transcript.turn, turns(writer, _FOLDER))
    with transcript.opened() as file:
        readers = {"ingest": bench.amnesia("ingest")}
        if agentsview:
            readers["agentsview sync"] = bench.peer(agentsview, "sync")
        while file.tell() < megabytes * 1e6:
            file.write(next(written))
        file.flush()
        results.take_turns({f"{name}, first": command for name, command in readers.items()})
        for _ in range(_ROUNDS):
            file.write(next(written))
            file.flush()
            for case in ("one more turn", "nothing new"):
                results.take_turns({f"{name}, {case}": c for name, c in readers.items()})
    results.show(against="ingest, one more turn")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=float, default=200)
    parser.add_argument("--agentsview", type=Path, help="its program")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        main(Bench(Path(scratch, "home"), Path(scratch)), options.megabytes, options.agentsview)
