"""Time Amnesia on the history under a folder: `python -m benchmarks.run HOME`.

The history is only read, and the store is a throwaway one. Linux and macOS only.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

_AMNESIA = ("-m", "amnesia")
_ONLY_PARSE = """
import pathlib, orjson
for path in pathlib.Path.home().rglob("*.jsonl"):
    with open(path, "rb", buffering=1 << 20) as file:
        for line in file:
            try: orjson.loads(line)
            except ValueError: pass
"""
_STEPS = {
    "bare orjson pass, one core": ("-c", _ONLY_PARSE),
    "first ingest": (*_AMNESIA, "ingest"),
    "ingest, nothing new": (*_AMNESIA, "ingest"),
    "report, 30 days": (*_AMNESIA, "report"),
    "report, all time": (*_AMNESIA, "report", "--all"),
    "search": (*_AMNESIA, "search", "fix error"),
}
_BYTES_PER_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of the largest process."""


def cost(arguments: tuple[str, ...], home: Path, store: str) -> Cost:
    environment = {"HOME": str(home), "AMNESIA_HOME": store, "PATH": os.defpath}
    start = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, *arguments], env=environment, stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{' '.join(arguments)} failed")
    return Cost(time.perf_counter() - start, usage.ru_maxrss * _BYTES_PER_RSS_UNIT / 1e6)


def size(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def main(home: Path, rounds: int) -> None:
    costs: dict[str, list[Cost]] = {name: [] for name in _STEPS}
    for _ in range(rounds):
        with TemporaryDirectory() as store:
            for name, arguments in _STEPS.items():
                costs[name].append(cost(arguments, home, store))
            stored = size(Path(store))
    seconds = {name: statistics.median(c.seconds for c in found) for name, found in costs.items()}
    for name, found in costs.items():
        print(f"{name:<28}{seconds[name]:>7.2f} s{max(c.megabytes for c in found):>7.0f} MB")
    bare, first, *_ = seconds.values()
    print(f"A first ingest takes {first / bare:.1f} times the bare pass.")
    print(f"The store is {stored / size(home):.1%} of {size(home) / 1e6:,.0f} MB.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path, help="a folder that holds only clients' folders")
    parser.add_argument("--rounds", type=int, default=3, help="the median of so many is shown")
    options = parser.parse_args()
    main(options.home.resolve(), options.rounds)
