"""Add made-up beliefs to a throwaway store: `python -m benchmarks.beliefs STORE COUNT`."""

import argparse
from dataclasses import replace
from pathlib import Path
from random import Random

from amnesia.core.belief import PERSON, Author, Claim, Origin, Type
from amnesia.core.settings import Settings
from amnesia.memory.write_log import Act, unique_key
from amnesia.store import open_store
from benchmarks.text import Writer

_SHARE_FOR_EVERYWHERE = 0.1
_MODEL = Author.model("benchmark")


def add_beliefs(folder: Path, count: int) -> None:
    """Add served beliefs in the history's words. A busy project gets more of them."""
    random = Random(1)
    writer = Writer(random)
    with open_store(folder, Settings()) as store, store.writing():
        projects = store.column("SELECT alias FROM sessions")
        for _ in range(count - 1):
            project = None if random.random() < _SHARE_FOR_EVERYWHERE else random.choice(projects)
            text, kind = writer.words(random.randint(6, 18)), random.choice(list(Type))
            claim = Claim(text, kind, project, PERSON, origin=Origin.STATED)
            Act(store, PERSON).claim(unique_key(), claim)
        act, rule = Act(store, PERSON), Claim("Use pnpm", Type.CONVENTION, None, PERSON)
        act.guard(act.claim(unique_key(), rule), ("command:npm install", "path:.env*"))


def add_decisions(folder: Path, count: int) -> None:
    """Add decisions as a model writes them, long and tagged, all to the busiest project."""
    random = Random(2)
    writer = Writer(random)
    with open_store(folder, Settings()) as store, store.writing():
        (project,) = store.column(
            "SELECT alias FROM sessions GROUP BY alias ORDER BY count(*) DESC LIMIT 1"
        )
        for _ in range(count):
            tags = tuple(writer.words(random.randint(1, 2)).replace(" ", "-") for _ in range(12))
            claim = Claim(writer.words(random.randint(30, 60)), Type.DECISION, project, _MODEL)
            Act(store, _MODEL).claim(unique_key(), replace(claim, tags=tags))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store", type=Path)
    parser.add_argument("count", type=int)
    parser.add_argument("--decisions", type=int, default=0, help="how many of these to add too")
    options = parser.parse_args()
    add_beliefs(options.store, options.count)
    add_decisions(options.store, options.decisions)
