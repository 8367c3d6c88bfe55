"""Whether the job is installed, and whether it will run."""

import shutil
from dataclasses import dataclass, field
from pathlib import Path

from amnesia.core.errors import AmnesiaError
from amnesia.ops.schedule import cron
from amnesia.ops.schedule.install_record import InstallRecord, load, saved_path
from amnesia.ops.schedule.job import Job, this_python
from amnesia.ops.schedule.schedulers import holding
from amnesia.ops.schedule.steps import is_open_to_others

_HINT = "Run `amnesia schedule install` again."
_NO_DAEMON = (
    "The hourly job will not run: no cron daemon is running. Start one, as with "
    "`sudo service cron start`, and have it start with the system."
)


@dataclass(frozen=True)
class ScheduleStatus:
    installed: bool = False
    scheduler: str | None = None
    since: int | None = None
    """When it was installed, in milliseconds since the epoch."""
    problems: list[str] = field(default_factory=list)


def status(home: Path, *, search: bool = False) -> ScheduleStatus:
    """Check the job. Without a record of an install, ask the schedulers only with `search`."""
    saved = None
    try:
        if saved := load(home):
            return _of_recorded(home, saved)
        if search and (holders := holding(Job(home, this_python()), None)):
            lost = f"The job has lost its variables: {saved_path(home)} is gone. {_HINT}"
            return ScheduleStatus(installed=True, scheduler=holders[0].NAME, problems=[lost])
    except (AmnesiaError, OSError) as error:
        scheduler, since = (saved.scheduler, saved.since) if saved else (None, None)
        return ScheduleStatus(
            installed=True, scheduler=scheduler, since=since, problems=[str(error)]
        )
    return ScheduleStatus()


def _of_recorded(home: Path, saved: InstallRecord) -> ScheduleStatus:
    job = Job(home, Path(saved.python))
    holders = holding(job, saved.scheduler)
    if not holders:
        return ScheduleStatus(problems=[f"The job is gone from {saved.scheduler}. {_HINT}"])
    scheduler = next((held for held in holders if saved.scheduler == held.NAME), holders[0])
    troubles = [f"{held.NAME} has a second job" for held in holders if held is not scheduler]
    if not shutil.which(saved.python):
        troubles.append(f"its Python, {saved.python}, is gone")
    if fault := scheduler.fault(job):
        troubles.append(fault)
    if is_open_to_others(saved_path(home)):
        troubles.append(f"{saved_path(home)} is open to other users")
    problems = [f"The hourly job needs attention: {trouble}. {_HINT}" for trouble in troubles]
    if scheduler.NAME == cron.NAME and cron.lacks_daemon():
        problems.append(_NO_DAEMON)
    return ScheduleStatus(
        installed=True, scheduler=scheduler.NAME, since=saved.since, problems=problems
    )
