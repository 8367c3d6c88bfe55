"""The pass that keeps memory current: ingest, measure, stuck, learn and distil."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from amnesia.core import journal, phrases
from amnesia.core.belief import Status
from amnesia.core.errors import AlreadyRunningError, AmnesiaError, OfflineError
from amnesia.core.files import local
from amnesia.core.locks import exclusive, locked
from amnesia.core.period import PeriodOptions, Zone, now
from amnesia.core.timeline import HOUR, digest
from amnesia.history import withheld
from amnesia.history.ingest.pipeline import Ingested, ingest
from amnesia.history.selection import select
from amnesia.memory.intake import Verdict, retire_unfounded
from amnesia.memory.verify_quotes import verify_quotes
from amnesia.model import embeddings
from amnesia.model.access import Models
from amnesia.store import (
    Store,
    beliefs,
    cloud,
    derived,
    distilled,
    followed_imports,
    history,
    served,
    team,
    tombstones,
)
from amnesia.store.backup import backup_policy
from amnesia.store.database import explained

if TYPE_CHECKING:
    from amnesia.distill.tasks import Distilled
    from amnesia.measure.episodes import Episode
    from amnesia.memory.instruction_files.importing import Imported

Outcome = dict[str, Any]
"""What a stage did. It has `error` if it failed, or `skipped` if it did not apply."""

_COUNTED = "habits counted at"
_RECOUNT_AFTER = 20 * HOUR
"""Habits and suggestions change slowly and take long, so a hook's pass redoes them once a day."""
_EMBEDDING_SECONDS = 120


@dataclass(frozen=True, slots=True)
class Pass:
    started_at: int
    ended_at: int | None
    """When it ended. None while it runs, and for good if it was killed."""
    errors: dict[str, str]
    new_stuck: int


def run_pass(
    store: Store,
    read: Callable[[Store], Ingested] = ingest,
    on_stuck: "Callable[[Episode], None]" = lambda _: None,
    *,
    by_a_hook: bool = False,
) -> dict[str, Outcome]:
    """Run every stage, one pass at a time. A stage that fails does not stop the others.

    A pass that a hook started runs within `next_turn`.
    """
    is_first_time = partial(served.is_first_time, store)
    stages: dict[str, Callable[[Store], Outcome]] = {
        "ingest": lambda store: _ingest(store, read),
        "measure": partial(_unless_unchanged, "measure", _measure),
        "stuck": partial(
            _unless_unchanged, "stuck", lambda s: find_stuck(s, is_first_time, on_stuck)
        ),
        "learn": partial(_unless_unchanged, "learn", _learn),
        **({"import": _import} if followed_imports.load(store) else {}),
        **({"team": _team} if team.followed(store) else {}),
        "distill": partial(_distill, unasked=by_a_hook),
        "scan": _scan,
        "backup": lambda store: {"made": 1 if backup_policy.back_up_daily(store) else 0},
    }
    counted_at = int(store.recorded(_COUNTED) or 0)
    if by_a_hook and 0 <= now() - counted_at < _RECOUNT_AFTER:
        stages["learn"] = partial(_learn, since=counted_at - _RECOUNT_AFTER)
        stages |= dict.fromkeys(("measure", "stuck"), lambda _: {"skipped": "Done today."})
    if cloud.is_set_up(store):
        stages["sync"] = _sync
    if embeddings.is_on(store):
        stages["embed"] = _embed
    with nullcontext() if by_a_hook else exclusive(store.home, "pass"):
        started = now()
        journal.add(store.home, journal.PASSES, Pass(started, None, {}, 0))
        outcomes = {name: _attempt(stage, store) for name, stage in stages.items()}
        new_stuck = len(outcomes["stuck"].get("new", ()))
        journal.add(store.home, journal.PASSES, Pass(started, now(), _errors(outcomes), new_stuck))
    return outcomes


@contextmanager
def next_turn(home: Path, wait_seconds: float) -> Iterator[None]:
    """Wait for the running pass to end, unless another already waits to do the same work."""
    busy = AlreadyRunningError("Another pass is running. Let it finish.")
    with ExitStack() as turn:
        with exclusive(home, "next pass"):
            turn.enter_context(locked(local(home, "pass.lock"), wait_seconds, busy))
        yield


def record_failed_start(home: Path, error: AmnesiaError) -> None:
    """Log a pass that could not open the store or its settings, for `doctor` to show."""
    journal.add(home, journal.PASSES, Pass(now(), now(), {"start": phrases.printable(error)}, 0))


def last_pass(home: Path) -> Pass | None:
    entries = [
        e for e in journal.read(home, journal.PASSES) if e.keys() == Pass.__annotations__.keys()
    ]
    return Pass(**entries[-1]) if entries else None


def _attempt(stage: Callable[[Store], Outcome], store: Store) -> Outcome:
    try:
        with explained(store.path):
            return stage(store)
    except (AlreadyRunningError, OfflineError) as error:
        return {"skipped": str(error)}
    except (AmnesiaError, OSError) as error:
        return {"error": phrases.printable(error)}
    except Exception as error:  # noqa: BLE001
        return {"error": journal.describe(error)}


def _unless_unchanged(name: str, stage: Callable[[Store], Outcome], store: Store) -> Outcome:
    """Run a stage, or repeat its outcome if that had nothing new and nothing changed since."""
    state = _state(store)
    if (kept := derived.load(store, name, state)) is not None:
        return dict(kept)
    outcome = stage(store)
    if not outcome.get("new") and _state(store) == state:
        derived.save(store, name, state, outcome)
    return outcome


def _state(store: Store) -> int:
    """Fingerprint all that measuring, finding episodes and learning depend on."""
    zone = Zone.named(store.settings.timezone)
    stored = history.fingerprint(store), beliefs.fingerprint(store), tombstones.fingerprint(store)
    read = sum(distilled.read_until(store).values())
    return digest(*stored, read, zone.name, zone.iso(0), store.settings.idle_limit)


def _ingest(store: Store, read: Callable[[Store], Ingested]) -> Outcome:
    known = history.ids(store)
    done = read(store)
    new = history.ids(store) - known
    return {"new_events": done.new_events, "new_sessions": len(new), "problems": len(done.problems)}


def _measure(store: Store) -> Outcome:
    from amnesia.distill.offline import learning

    counted = _tally(learning.measure_habits(store, Zone.named(store.settings.timezone)))
    with store.writing():
        store.record(_COUNTED, str(now()))
    return counted


def find_stuck(
    store: Store,
    is_first_time: Callable[[str], bool],
    on_new: "Callable[[Episode], None]" = lambda _: None,
) -> Outcome:
    """Find stuck episodes. `is_first_time` is given each id, and must remember it."""
    from amnesia.measure.episodes import episodes_in

    with store.snapshot():
        zone = Zone.named(store.settings.timezone)
        found = episodes_in(store, select(store, PeriodOptions(everything=True), zone))
    with store.writing():
        new = [episode for episode in found if is_first_time(episode.id)]
    for episode in new:
        on_new(episode)
    return {
        "episodes": len(found),
        "new": [{"session": e.session, "summary": e.summary} for e in new],
    }


def _learn(store: Store, since: int | None = None) -> Outcome:
    """Learn without a model: from all sessions, or only the outright rules `since` a time."""
    from amnesia.distill.mending import mend_beliefs
    from amnesia.distill.offline import learning

    mend_beliefs(store)
    known = beliefs.keys_with(store)
    learned = _tally(
        learning.learn_outright_rules(store, since) if since else learning.learn_from_words(store)
    )
    retire_unfounded(store)
    waiting = beliefs.keys_with(store, [Status.SUGGESTED])
    verify_quotes(store)
    return learned | {"suggested": len(waiting - known)}


def learn_without_a_model(store: Store) -> None:
    """Do what a pass does before it distils, for a person who has yet to run one."""
    started = now()
    outcomes = {"measure": _attempt(_measure, store), "learn": _attempt(_learn, store)}
    journal.add(store.home, journal.PASSES, Pass(started, now(), _errors(outcomes), 0))


def _errors(outcomes: dict[str, Outcome]) -> dict[str, str]:
    return {name: found["error"] for name, found in outcomes.items() if "error" in found}


def _import(store: Store) -> Outcome:
    from amnesia.memory.following_imports import follow_all

    return _followed(follow_all(store))


def _team(store: Store) -> Outcome:
    from amnesia.memory.team.following import follow_all

    return _followed(follow_all(store))


def _followed(done: "Imported") -> Outcome:
    changes = {"added": done.added, "updated": done.updated, "retired": done.retired}
    return changes | {"problems": len(done.problems)}


def _distill(store: Store, *, unasked: bool) -> Outcome:
    models = Models(store, "distill", unattended=True, unasked=unasked)
    if not models.has_consent:
        if Models(store, "distill").has_consent:
            who = models.plan.label if models.plan else models.destination
            return {"skipped": f"`amnesia distill --hourly` lets it use {who} too."}
        return {"skipped": models.offer or "Optional: `amnesia distill` asks for your consent."}
    if not models.has_credentials:
        return {"skipped": models.how_to_add_key}
    from amnesia.distill.failures import would_pay_in_vain
    from amnesia.ops.sync.distilling import distill_in_turn

    if would_pay_in_vain(store):
        return {"skipped": "The last answers were unusable. `amnesia distill` tries again now."}
    return distill_outcome(distill_in_turn(store, models))


def distill_outcome(done: "Distilled") -> Outcome:
    outcome = {name: value for name, value in asdict(done).items() if type(value) is int}
    return outcome | ({"error" if done.failed else "stopped": done.stopped} if done.stopped else {})


def _sync(store: Store) -> Outcome:
    from amnesia.ops.sync.syncer import Syncer

    with exclusive(store.home, "sync"):
        done = Syncer(store, cloud.connect(store)).sync()
    return {"pulled": done.pulled, "pushed": done.pushed}


def _embed(store: Store) -> Outcome:
    from amnesia.model.embeddings import upkeep

    held = withheld.from_embeddings(store)
    return asdict(upkeep.catch_up(store, held.beliefs, held.session_numbers, _EMBEDDING_SECONDS))


def _scan(store: Store) -> Outcome:
    from amnesia.memory.code_links import scan

    done = scan.scan(store, scan.on_disk(store))
    return {"linked": done.linked, "stale": len(done.stale)}


def _tally(verdicts: Counter[Verdict]) -> Outcome:
    return {"added": verdicts[Verdict.ADDED], "updated": verdicts[Verdict.REINFORCED]}
