"""Storing sessions that the person imports, rather than ones found on disk."""

from itertools import islice
from pathlib import Path

from amnesia.adapters.exports import archive
from amnesia.history.ingest.pipeline import Ingested, keep_stripping_current
from amnesia.history.ingest.places import Place
from amnesia.history.ingest.problems import FileProblem
from amnesia.history.ingest.worker import strip_session
from amnesia.store import Store, tombstones, writer

_SESSIONS_PER_COMMIT = 100


def import_archive(store: Store, path: Path) -> Ingested:
    """Import an archive. Events have the same ids in every export, so only new ones are added."""
    keep_stripping_current(store)
    done = Ingested()
    sessions = archive.sessions(
        path, lambda why: done.problems.append(FileProblem.at(path, 0, why))
    )
    stripped = (strip_session(session, Place.of(session), store.settings) for session in sessions)
    while batch := list(islice(stripped, _SESSIONS_PER_COMMIT)):
        with store.writing(), writer.Batch(store) as saving:
            for session in batch:
                if not tombstones.covers(store, session, ()):
                    done.new_events += saving.save(session, None, None, resumed=False)
    return done
