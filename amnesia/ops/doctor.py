"""What was found where, what went wrong with it, and whether the store is sound."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from heapq import nlargest
from operator import itemgetter
from pathlib import Path

from amnesia.adapters import CLIENTS, LOCAL_CLIENTS, label_of
from amnesia.adapters.contract import Client, Source
from amnesia.core import journal, phrases
from amnesia.core.errors import AmnesiaError
from amnesia.core.period import Zone, now
from amnesia.core.settings import Settings
from amnesia.core.timeline import DAY, HOUR
from amnesia.history.ingest.discovery import FoundSource, discover_in, roots
from amnesia.history.ingest.hosts import how_to_claim
from amnesia.history.ingest.problems import PROMPTLESS, FileProblem, why_unreadable
from amnesia.memory.scope import working_folder
from amnesia.memory.team import following
from amnesia.model.access import Models
from amnesia.model.budget import Spending, spending
from amnesia.ops import hourly
from amnesia.ops.schedule import health as schedule_health
from amnesia.serving.setup.checks import WiringCheck
from amnesia.serving.setup.checks import check as check_wiring
from amnesia.store import Store, erasure, health, history, open_store, sources
from amnesia.store.health import Health

_OVERDUE = 3 * HOUR
_HOOK_FAILURES_MATTER_FOR = 7 * DAY
_NEWEST = 10
_MAX_PROMPTLESS = 2
"""How many of the newest transcripts may lack a prompt before a change of format is reported."""
_NEW_FORMAT = "Its format may have changed: upgrade Amnesia."


@dataclass(frozen=True, slots=True)
class Root:
    path: str
    exists: bool
    transcripts: int
    bytes: int


@dataclass(slots=True)
class ClientCheck:
    client: str
    roots: list[Root] = field(default_factory=list)
    sessions: int = 0
    """The count in the store, which keeps sessions when their transcripts are gone."""
    since: date | None = None
    until: date | None = None
    unread_transcripts: int = 0
    unknown_records: Counter[str] = field(default_factory=Counter)
    advice: list[str] = field(default_factory=list)
    unreadable: str = ""
    """Why its history, or a part of it, cannot be read."""


@dataclass(frozen=True, slots=True)
class ModelCheck:
    destination: str
    key: bool
    consent: bool
    spending: Spending
    advice: str


@dataclass(frozen=True, slots=True)
class PassCheck:
    scheduler: str | None
    last_started_at: str | None
    finished: bool
    errors: dict[str, str]
    new_stuck: int
    overdue: bool
    problems: list[str]


@dataclass(frozen=True, slots=True)
class HookFailure:
    hook: str
    fault: str
    times: int
    last_at: str


@dataclass(slots=True)
class Checkup:
    clients: list[ClientCheck] = field(default_factory=list)
    problems: list[FileProblem] = field(default_factory=list)
    hourly: PassCheck | None = None
    wiring: list[WiringCheck] = field(default_factory=list)
    hook_failures: list[HookFailure] = field(default_factory=list)
    team: list[str] = field(default_factory=list)
    model: ModelCheck | None = None
    store: Health | None = None
    faults: list[str] = field(default_factory=list)
    """What is wrong with the store itself."""
    broken: list[str] = field(default_factory=list)
    """A sentence for each client whose history cannot be read or whose wiring is dead."""


def examine(home: Path, settings: Settings, zone: Zone, *, quick: bool = False) -> Checkup:
    """Check everything, storing nothing. A store that cannot be opened is a finding.

    `quick` leaves it to the daily backup to read a large store whole.
    """
    checkup = Checkup(
        hourly=_check_pass(home, zone),
        wiring=check_wiring(home),
        hook_failures=_hook_failures(home, zone),
    )
    found = {client.name: _look_for(client, settings, checkup) for client in LOCAL_CLIENTS}
    try:
        with open_store(home, settings) as store:
            checkup.faults += _write_faults(store)
            checkup.store = health.check(store, quick=quick)
            checkup.team = following.check(store, working_folder())
            models = Models(store, "doctor")
            checkup.model = ModelCheck(
                models.destination,
                models.has_credentials,
                models.has_consent,
                spending(store),
                models.offer or models.how_to_add_key,
            )
            tallies = history.tallies(store)
            stamps, troubled = sources.stamps(store), sources.troubled(store)
            for check in checkup.clients:
                if check.client in tallies:
                    check.sessions, *extent = tallies[check.client]
                    check.since, check.until = map(zone.day, extent)
                    if left_out := how_to_claim(
                        store, history.sessions(store, client=check.client)
                    ):
                        check.advice.append(left_out)
                _check_history(check, stamps, troubled, found[check.client], checkup.problems)
    except AmnesiaError as error:
        checkup.faults.append(phrases.printable(error))
    checkup.broken += [
        f"{label_of(check.client)}'s history cannot be read in full. {check.unreadable}"
        for check in checkup.clients
        if check.unreadable
    ]
    checkup.broken += [
        f"{wired['label']}'s wiring is dead. Run `amnesia setup --client {wired['client']}`."
        for wired in checkup.wiring
        if wired["dead"]
    ]
    return checkup


def _write_faults(store: Store) -> Iterator[str]:
    """Yield a fault if the store cannot be written to, and one if an erasure is unfinished."""
    if store.unwritable:
        yield f"The store can be read, but not written to. {phrases.printable(store.unwritable)}"
    if left := erasure.what_is_left(store):
        yield f"{left} `amnesia ingest` does that."


def _check_pass(home: Path, zone: Zone) -> PassCheck:
    job, last = schedule_health.status(home), hourly.last_pass(home)
    expected_since = max(last.started_at if last else 0, job.since or 0)
    return PassCheck(
        scheduler=job.scheduler if job.installed else None,
        last_started_at=zone.iso(last.started_at) if last else None,
        finished=bool(last and last.ended_at),
        errors=last.errors if last else {},
        new_stuck=last.new_stuck if last else 0,
        overdue=0 < expected_since < now() - _OVERDUE,
        problems=list(job.problems),
    )


def _hook_failures(home: Path, zone: Zone) -> list[HookFailure]:
    times: dict[tuple[str, str], list[int]] = defaultdict(list)
    for entry in journal.read(home, "hooks"):
        if entry.get("at", 0) > now() - _HOOK_FAILURES_MATTER_FOR:
            times[entry["hook"], entry["fault"]].append(entry["at"])
    return [HookFailure(*kind, len(ats), zone.iso(ats[-1])) for kind, ats in times.items()]


def _look_for(client: Client, settings: Settings, checkup: Checkup) -> list[FoundSource]:
    check = ClientCheck(client.name)
    checkup.clients.append(check)
    everything: list[FoundSource] = []
    for root in roots(client, settings):
        found = list(discover_in(client, root, partial(_note, check, checkup.problems, root)))
        size = sum(source.size for source in found)
        check.roots.append(
            Root(
                phrases.printable(root),
                bool(found) or (_exists(root) and client.is_own(root)),
                len(found),
                size,
            )
        )
        if found and (advice := client.advice(root)) and advice not in check.advice:
            check.advice.append(phrases.printable(advice))
        everything += found
    return everything


def _exists(root: Path) -> bool:
    try:
        return root.is_dir()
    except OSError:
        return False


def _note(check: ClientCheck, problems: list[FileProblem], path: object, error: OSError) -> None:
    problems.append(problem := FileProblem.at(error.filename or path, 0, why_unreadable(error)))
    cure = "" if error.errno else " Try again, and upgrade Amnesia if that stays so."
    check.unreadable = check.unreadable or f"{problem}.{cure}"


def _check_history(
    check: ClientCheck,
    stamps: dict[int, sources.Stamp],
    troubled: dict[int, sources.Findings],
    everything: list[FoundSource],
    problems: list[FileProblem],
) -> None:
    read, faultless = [], sources.Findings()
    for found in everything:
        stamp = stamps.get(key := found.key)
        if stamp is None or stamp.signature != found.signature:
            check.unread_transcripts += 1
            _try_to_read(check, found.source, problems)
        if findings := troubled.get(key):
            check.unknown_records += findings.unknown
            problems += _listed(found.source.path, findings)
        if stamp:
            read.append((found.modified_at, findings or faultless))
    newest = [findings for _, findings in nlargest(_NEWEST, read, key=itemgetter(0))]
    promptless = sum(findings.promptless for findings in newest)
    if check.unreadable or not newest:
        return
    if promptless > _MAX_PROMPTLESS or promptless == len(newest):
        check.unreadable = f"Its newest transcripts have no prompts. {_NEW_FORMAT}"
    elif not check.sessions and all(found.unknown or found.problem_count for found in newest):
        check.unreadable = f"No session was found in its transcripts. {_NEW_FORMAT}"


def _try_to_read(check: ClientCheck, source: Source, problems: list[FileProblem]) -> None:
    try:
        Path(source.path).open("rb").close()
        if source.in_place:
            CLIENTS[source.client].try_database(source)
    except FileNotFoundError:
        return  # the client has just moved it
    except OSError as error:
        _note(check, problems, source.path, error)


def _listed(path: str, findings: sources.Findings) -> list[FileProblem]:
    problems = [FileProblem.at(path, *problem) for problem in findings.problems]
    if unlisted := findings.problem_count - len(findings.problems):
        problems.append(FileProblem.at(path, 0, f"has {phrases.counted(unlisted, 'more problem')}"))
    if findings.promptless:
        problems.append(FileProblem.at(path, 0, PROMPTLESS))
    return problems
