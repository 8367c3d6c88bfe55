"""Profile a first ingest in one process: `python -m benchmarks.profile_ingest HOME`."""

import argparse
import cProfile
import os
import pstats
from pathlib import Path
from tempfile import TemporaryDirectory

from amnesia.core.settings import Settings
from amnesia.history.ingest.discovery import discover
from amnesia.history.ingest.worker import ReadTask, read_all
from amnesia.store import open_store, writer


def main(home: Path) -> None:
    os.environ.clear()
    os.environ["HOME"] = str(home)
    settings = Settings()
    with TemporaryDirectory() as folder, open_store(Path(folder), settings) as store:
        with cProfile.Profile() as profile, store.writing(), writer.Batch(store) as batch:
            for found in discover(settings, print):
                (result,) = read_all([ReadTask(found, 0, None)], settings)
                for session, _ in result.sessions:
                    batch.save(session, None, None, resumed=False)
        pstats.Stats(profile).strip_dirs().sort_stats("tottime").print_stats(40)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    main(parser.parse_args().home.resolve())
