"""A launchd agent in the person's login session."""

import os
import plistlib
from pathlib import Path

from amnesia.ops.schedule import steps
from amnesia.ops.schedule.job import NICENESS, Job
from amnesia.ops.schedule.steps import call, exists

NAME = "launchd"
CAVEAT = (
    "A pass missed while the Mac was asleep runs when it wakes. None runs while you are logged out."
)

_BOOTSTRAP_ATTEMPTS = 5  # it fails for a moment after a bootout, while the old job drains


def obstacle() -> str:
    if not exists("launchctl"):
        return "launchctl is not installed"
    return "" if call("launchctl", "print", _domain()).ok else "you have no desktop session"


def has(job: Job) -> bool:
    return _path(job).exists() or _is_loaded(job)


def fault(job: Job) -> str:
    if not steps.holds(_path(job), _plist(job)):
        return f"{_path(job)} is missing or was changed"
    return "" if _is_loaded(job) else f"{job.name} is not loaded"


def install(job: Job) -> list[steps.Step]:
    return [
        *_unload(job),  # launchd reads the file only when it loads it
        steps.write(_path(job), _plist(job)),
        steps.run("launchctl", "enable", _service(job)),  # a `disable` outlasts the file
        steps.run(
            "launchctl", "bootstrap", _domain(), str(_path(job)), attempts=_BOOTSTRAP_ATTEMPTS
        ),
    ]


def remove(job: Job) -> list[steps.Step]:
    return [*_unload(job), *steps.delete(_path(job))]


def _unload(job: Job) -> list[steps.Step]:
    return [steps.run("launchctl", "bootout", _service(job))] if _is_loaded(job) else []


def _is_loaded(job: Job) -> bool:
    return exists("launchctl") and call("launchctl", "print", _service(job)).ok


def _domain() -> str:
    return f"gui/{os.getuid()}"


def _service(job: Job) -> str:
    return f"{_domain()}/{job.name}"


def _path(job: Job) -> Path:
    return Path.home() / "Library" / "LaunchAgents" / f"{job.name}.plist"


def _plist(job: Job) -> str:
    agent = {
        "Label": job.name,
        "ProgramArguments": job.command,
        "StartCalendarInterval": {"Minute": job.minute},  # StartInterval drops what sleep missed
        "ProcessType": "Background",
        "Nice": NICENESS,
        "LowPriorityIO": True,
        "StandardErrorPath": str(job.home / "local" / "hourly.log"),
    }
    return plistlib.dumps(agent, sort_keys=False).decode()
