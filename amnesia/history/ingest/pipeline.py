"""One ingest: decide what to read, have workers read it, and save each batch with its bookmarks."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace

from amnesia.adapters import CLIENTS, LOCAL_CLIENTS
from amnesia.adapters.contract import Reading
from amnesia.core import strip
from amnesia.core.errors import AmnesiaError
from amnesia.core.period import now
from amnesia.core.strip.secrets import without_values
from amnesia.core.strip.stripper import Stripper
from amnesia.core.timeline import Bookmark
from amnesia.history.ingest import hosts, repeats
from amnesia.history.ingest.discovery import FoundSource, discover, roots
from amnesia.history.ingest.exclusion import ExcludedFolders
from amnesia.history.ingest.mending import remove_wrappers, without_wrappers
from amnesia.history.ingest.places import Places
from amnesia.history.ingest.problems import PROMPTLESS, FileProblem, unreadable
from amnesia.history.ingest.worker import ReadResult, ReadTask, parser_version, read_all
from amnesia.history.ingest.worktrees import join_worktrees
from amnesia.store import (
    Store,
    erasure,
    folders,
    placeholder_sessions,
    prompts,
    restripping,
    rows,
    sources,
    tombstones,
    writer,
)
from amnesia.store.folders import Folder
from amnesia.store.sources import Findings, Position, Stamp
from amnesia.store.tombstones import session_key

_UNREAD = Stamp()
_BATCH_BYTES = 6 << 20
_BATCH_FILES = 500
_QUEUED_PER_WORKER = 8
_EVENTS_PER_COMMIT = 25_000
"""How many events are saved at once, which holds the lock for about 0.5 s.

Keys are random, so each commit rewrites much of their index.
"""

OnProgress = Callable[[int, int], None]
"""A callback for the bytes read so far, and the bytes in all."""


@dataclass(slots=True)
class Ingested:
    files_found: int = 0
    files_read: int = 0
    bytes_read: int = 0
    new_events: int = 0
    problems: list[FileProblem] = field(default_factory=list)
    unknown_records: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))


def ingest(store: Store, on_progress: OnProgress = lambda _done, _total: None) -> Ingested:
    """Read what is new. When nothing is, no transcript is opened and nothing is written."""
    store.require_writable()
    keep_stripping_current(store)
    if not folders.load(store.home):  # lost, or left out of a backup
        sources.read_again_for_folders(store)
    run = _Run(store)
    ingested = run.complete(on_progress)
    join_worktrees(store)
    remove_wrappers(store)
    restripping.restore_quotes(store)
    _take_titles(store, run.told)
    erasure.finish(store)  # last, since it takes far more room than new lines do
    return ingested


def keep_stripping_current(store: Store) -> None:
    keep = store.settings.keep_relative_paths
    rules = f"{strip.VERSION}, relative paths {'kept' if keep else 'removed'}"
    if (before := store.recorded("stripping")) != rules:
        stripper = Stripper(keep_relative_paths=keep)
        changed = restripping.changed_turns(store, stripper)
        with store.writing():
            restripping.strip_again(store, stripper, changed)
            store.record("stripping", rules)
            if before:
                erasure.mark(store)


class _Run:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._places = Places(store)
        self._outcome = Ingested()
        self.told: dict[str, frozenset[str]] = defaultdict(frozenset)
        """The secrets that each session has told in what this run has read."""
        self._followed: set[int] = set()
        """The sources of which this run has missed no secret."""
        self._templates = prompts.templates(store)
        self._parser_versions = {
            name: parser_version(client, store.settings) for name, client in CLIENTS.items()
        }

    def complete(self, on_progress: OnProgress) -> Ingested:
        outcome, stamps = self._outcome, sources.stamps(self._store)
        found = list(
            discover(self._store.settings, lambda e: outcome.problems.append(unreadable(e)))
        )
        tasks = [task for f in found if (task := self._plan(f, stamps.get(f.key, _UNREAD)))]
        outcome.files_found, outcome.files_read = len(found), len(tasks)
        if tasks:
            from concurrent.futures import BrokenExecutor

            try:
                self._work_through(tasks, on_progress)
            except BrokenExecutor as error:
                raise AmnesiaError(
                    "A reading process was ended, perhaps for want of memory. What was read so "
                    "far is stored: run this again to go on."
                ) from error
        outcome.problems.sort(key=lambda problem: (problem.file, problem.line or 0))
        return outcome

    def _plan(self, found: FoundSource, stamp: Stamp) -> ReadTask | None:
        if stamp.parser_version != self._parser_versions[found.source.client]:
            return ReadTask(found, stamp.revision, None)
        if stamp.signature == found.signature:
            return None
        # A file that changed and did not grow was rewritten.
        go_on = found.size > stamp.size or not stamp.signature or found.source.in_place
        return ReadTask(found, stamp.revision, self._places.bookmark(found.key) if go_on else None)

    def _work_through(self, tasks: list[ReadTask], on_progress: OnProgress) -> None:
        # These are slow to import, and most runs read nothing.
        from concurrent.futures import FIRST_COMPLETED, Future, wait

        from amnesia.core import workers

        total = sum(task.unread for task in tasks)
        count = workers.worker_count(total)
        waiting = deque(_batches(tasks))
        running: set[Future[list[ReadResult]]] = set()
        unsaved: list[ReadResult] = []
        with workers.executor(count) as executor:
            while waiting or running:
                # Few at a time, so that results do not pile up in memory while one is saved.
                while waiting and len(running) < _QUEUED_PER_WORKER * count:
                    running.add(executor.submit(read_all, waiting.popleft(), self._store.settings))
                on_progress(max(0, self._outcome.bytes_read), total)
                done, running = wait(running, return_when=FIRST_COMPLETED)
                unsaved += (result for future in done for result in future.result())
                if not waiting or sum(result.weight for result in unsaved) >= _EVENTS_PER_COMMIT:
                    follow_ups = self._save_all(unsaved)
                    waiting.extendleft([task] for task in follow_ups)
                    self._outcome.bytes_read += sum(result.task.unread for result in unsaved)
                    self._outcome.bytes_read -= sum(task.unread for task in follow_ups)
                    unsaved.clear()

    def _save_all(self, results: list[ReadResult]) -> list[ReadTask]:
        """Save results in one transaction. Return the tasks for what remains of their sources."""
        self._places.look_into(place for result in results for _, place in result.sessions)
        again = [
            result.task._replace(bookmark=None) for result in results if self._is_blind(result)
        ]
        put_off = {task.found.key for task in again}
        with self._store.writing():
            results = [self._in_context(r) for r in results if r.task.found.key not in put_off]
            with writer.Batch(self._store) as batch:
                unfinished = [r.task.found for r in results if not self._save(r, batch)]
            saved = [session.id for result in results for session, _ in result.sessions]
            dropped = placeholder_sessions.drop_repeats(self._store, saved, now())
            self._outcome.new_events = max(0, self._outcome.new_events - len(dropped))
            self._places.save()
        planned = (self._plan(found, sources.stamp(self._store, found.key)) for found in unfinished)
        return [*again, *filter(None, planned)]

    def _is_blind(self, result: ReadResult) -> bool:
        """Tell whether a read began after a secret that it may repeat."""
        if not result.reading.resumed or result.task.found.key in self._followed:
            return False
        return any(repeats.may_repeat(self._store, session) for session, _ in result.sessions)

    def _in_context(self, result: ReadResult) -> ReadResult:
        """Take each secret out of the other reads of its session, both earlier and later."""
        store, sessions = self._store, []
        self._followed.add(result.task.found.key)
        for read, place in result.sessions:
            is_later = result.reading.resumed
            session = repeats.continued(store, read, self.told[read.id]) if is_later else read
            if session.told:
                self.told[session.id] |= session.told
                if restripping.remove_secrets(store, session.id, session.told):
                    erasure.mark(store)
            sessions.append((session, place))
        return replace(result, sessions=sessions)

    def _save(self, result: ReadResult, batch: writer.Batch) -> bool:
        """Save one result. Return whether this run is done with the source."""
        store, found, reading = self._store, result.task.found, result.reading
        if result.error:
            self._outcome.problems.append(FileProblem.at(found.source.path, 0, result.error))
            return True
        stamp = sources.stamp(store, found.key)
        if stamp.revision != result.task.revision:
            # Another run got there first. Whatever it left for later, the next run reads.
            return bool(stamp.signature)
        for session, place in result.sessions:
            if tombstones.covers(store, session, self._places.alias_keys(place)):
                if not reading.shared:
                    reading = Reading()  # no bookmark, which would keep its folder
                continue
            self._outcome.new_events += batch.save(
                without_wrappers(hosts.as_recognised(store, session), self._templates),
                *self._places.assign(place),
                resumed=result.reading.resumed,
            )
        for session_id, folder, at, is_excluded in result.entered:
            if folder and rows.session(store, session_id):
                self._places.note_visit(session_id, folder, at, keep_path=not is_excluded)
        earlier = sources.findings(store, found.key) if reading.resumed else None
        latest = Findings(
            reading.waiting,
            reading.promptless and reading.finished,
            len(reading.problems),
            reading.problems,
            reading.unknown,
        )
        self._announce(found, latest, earlier or Findings())
        signature = found.signature if reading.finished else 0
        stamp = Stamp(
            stamp.revision + 1, self._parser_versions[found.source.client], signature, found.size
        )
        position = self._position(reading.bookmark) if reading.bookmark else None
        sources.save(store, found.key, stamp, position, latest.after(earlier or Findings()))
        return reading.finished

    def _announce(self, found: FoundSource, latest: Findings, earlier: Findings) -> None:
        path, outcome = found.source.path, self._outcome
        outcome.problems += [FileProblem.at(path, *problem) for problem in latest.problems]
        if latest.promptless and not earlier.promptless:
            outcome.problems.append(FileProblem.at(path, 0, PROMPTLESS))
        if latest.unknown:
            outcome.unknown_records[found.source.client] += latest.unknown

    def _position(self, bookmark: Bookmark) -> Position:
        folder = self._places.note(Folder(bookmark.folder, in_repository=False))
        return Position(bookmark.offset, bookmark.line, bookmark.checksum, bookmark.state, folder)


def _batches(tasks: list[ReadTask]) -> Iterator[list[ReadTask]]:
    """Batch tasks, the largest first, so that no worker is left alone with one at the end."""
    batch: list[ReadTask] = []
    size = 0
    for task in sorted(tasks, key=lambda task: -task.unread):
        batch.append(task)
        size += task.unread
        if size >= _BATCH_BYTES or len(batch) == _BATCH_FILES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _take_titles(store: Store, told: Mapping[str, Collection[str]]) -> None:
    """Give stored sessions the titles that their clients keep apart from the transcripts.

    The secrets that a session has just told are left out.
    """
    label = Stripper(keep_relative_paths=store.settings.keep_relative_paths).label
    for client in LOCAL_CLIENTS:
        if client.titles:
            given = {
                f"{client.name}:{native_id}": title
                for root in roots(client, store.settings)
                for native_id, title in client.titles(root).items()
            }
            given |= {key: without_values(given[key], told[key]) for key in told.keys() & given}
            writer.retitle(store, _without_excluded(store, given), label)


def _without_excluded(store: Store, titles: dict[str, str]) -> dict[str, str]:
    """Leave out the sessions that moved to an excluded folder, which the title may tell of."""
    if not (titles and store.settings.exclude):
        return titles
    cut = ExcludedFolders(store.settings).first_entered(store.home)
    return {name: title for name, title in titles.items() if session_key(name) not in cut}
