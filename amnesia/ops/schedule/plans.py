"""What installing or removing the job would change, worked out without changing anything."""

import time
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from pathlib import Path

from amnesia.adapters import CLIENTS
from amnesia.core.errors import AmnesiaError
from amnesia.core.settings import load_settings, variables_in_exclude
from amnesia.model.keys import checked, key_from_environment, key_path, save_key
from amnesia.ops.schedule import install_record
from amnesia.ops.schedule.install_record import InstallRecord, load, save, saved_path
from amnesia.ops.schedule.job import Job, this_python
from amnesia.ops.schedule.schedulers import choose, holding
from amnesia.ops.schedule.steps import Step, delete, is_open_to_others


@dataclass(frozen=True)
class SchedulePlan:
    """The steps of an install or removal. There are none when all is as it should be."""

    steps: list[Step]
    scheduler: str | None
    caveat: str = ""

    def apply(self) -> None:
        for step in self.steps:
            step.apply()


def plan_install(home: Path, wanted: str | None = None) -> SchedulePlan:
    job, before = Job(home, this_python()), _earlier(home)
    in_use = before.scheduler if before else None
    scheduler = choose(wanted, in_use)
    job.check()
    holders = holding(job, in_use)
    saving_key, key_digest = _plan_saving_key(home, before.key_digest if before else "")
    since = before.since if before and holders else time.time_ns() // 1_000_000
    needed = install_record.capture_variables(*variables_in_exclude(load_settings(home, CLIENTS)))
    after = InstallRecord(scheduler.NAME, str(job.python), since, key_digest, needed)

    steps = []
    recorded = before and (before.scheduler, before.python) == (after.scheduler, after.python)
    if not (recorded and scheduler in holders) or scheduler.fault(job):
        steps += scheduler.install(job)
    if after != before or is_open_to_others(saved_path(home)):
        steps.append(save(home, after))
    steps += saving_key
    # Last, so that a scheduler that refuses the job leaves the old one running.
    steps += [step for old in holders if old is not scheduler for step in old.remove(job)]
    return SchedulePlan(steps, scheduler.NAME, scheduler.CAVEAT)


def plan_remove(home: Path) -> SchedulePlan:
    job, before = Job(home, this_python()), _earlier(home)
    holders = holding(job, before.scheduler if before else None)
    steps = [
        *(step for scheduler in holders for step in scheduler.remove(job)),
        *_plan_deleting_key(home, before.key_digest if before else ""),
        *delete(saved_path(home)),
    ]
    return SchedulePlan(steps, holders[0].NAME if holders else None)


def _earlier(home: Path) -> InstallRecord | None:
    """Load the install's record. A damaged one counts as none: installing or removing mends it."""
    try:
        return load(home)
    except AmnesiaError:
        return None


def _plan_saving_key(home: Path, owned: str) -> tuple[list[Step], str]:
    """Plan saving the key. Also return the new `owned`: the digest of a file that install made."""
    path, key = key_path(home), key_from_environment()
    present = _digest_of(path)
    if not key:
        return [], owned
    wanted = sha256(checked(key, "The Gemini key").encode()).hexdigest()
    owned = wanted if present in {"", owned} else ""
    if present == wanted and not is_open_to_others(path):
        return [], owned
    verb = "Replace" if present else "Write"
    detail = "The Gemini key from this shell (not shown). The scheduler never sees it."
    saving = partial(save_key, home, key)
    return [Step(f"{verb} {path}, readable by you alone", saving, detail)], owned


def _plan_deleting_key(home: Path, owned: str) -> list[Step]:
    """Plan deleting the key's file, if an install made it and nobody has changed it."""
    path = key_path(home)
    return delete(path) if _digest_of(path) == owned != "" else []


def _digest_of(path: Path) -> str:
    return sha256(path.read_bytes().strip()).hexdigest() if path.is_file() else ""
