"""Time reading a history, beside the peers: `python -m benchmarks.run HOME`.

Each line has the median time, the peak memory, and the time as a multiple of the first line's.
"""

import argparse
import math
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import Bench, Results

_BARE = "bare orjson pass, one core"
_SYNC = "agentsview sync"
_ONLY_PARSE = """
import pathlib, orjson
for path in pathlib.Path.home().rglob("*.jsonl"):
    with open(path, "rb", buffering=1 << 20) as file:
        for line in file:
            try: orjson.loads(line)
            except ValueError: pass
"""


def one_round(
    bench: Bench, results: Results, agentsview: Path | None, ccusage: Path | None
) -> None:
    first = {_BARE: bench.python("-c", _ONLY_PARSE), "first ingest": bench.amnesia("ingest")}
    again = {"ingest, nothing new": bench.amnesia("ingest")}
    if ccusage:
        first["ccusage daily"] = bench.peer(ccusage, "daily", "--offline", "--json")
    if agentsview:
        first[_SYNC] = bench.peer(agentsview, "sync")
    results.take_turns(first)
    if agentsview and math.isfinite(results.seconds(_SYNC)):
        again[f"{_SYNC}, nothing new"] = first[_SYNC]
    results.take_turns(again, rounds=3)


def size(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path, help="a folder that holds only clients' folders")
    parser.add_argument("--rounds", type=int, default=3, help="the median of so many is shown")
    parser.add_argument("--agentsview", type=Path, help="its program; stopped after five minutes")
    parser.add_argument("--ccusage", type=Path, help="its program")
    parser.add_argument("--keep", type=Path, help="a new folder, to keep the last store in")
    options = parser.parse_args()
    if options.keep and options.keep.exists():
        parser.error(f"{options.keep} exists")
    home, results, stored = options.home.resolve(), Results(), 0
    for remaining in reversed(range(options.rounds)):
        with TemporaryDirectory() as scratch:
            bench = Bench(home, Path(scratch))
            one_round(bench, results, options.agentsview, options.ccusage)
            stored = size(bench.store)
            if options.keep and not remaining:
                shutil.move(bench.store, options.keep)
    results.show(against=_BARE)
    print(f"The store is {stored / size(home):.1%} of {size(home) / 1e6:,.0f} MB.")


if __name__ == "__main__":
    main()
