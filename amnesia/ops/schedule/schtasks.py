"""A task in Windows Task Scheduler, from XML: the flags of schtasks cannot allow battery power."""

import os
import re
import subprocess
from html import escape
from pathlib import Path

from amnesia.core.errors import AmnesiaError
from amnesia.core.files import local
from amnesia.ops.schedule import steps
from amnesia.ops.schedule.job import DESCRIPTION, MAX_HOURS, Job
from amnesia.ops.schedule.steps import ProgramResult, call, exists

NAME = "schtasks"
CAVEAT = (
    "A pass missed while the machine was asleep or off runs soon after it is back, on battery "
    "too. None runs while you are logged out."
)

_ENCODING = "utf-16"
_TASK = """\
<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo>
    <Description>{description}</Description>
  </RegistrationInfo>
  <Triggers>
    <TimeTrigger>
      <Repetition>
        <Interval>PT1H</Interval>
      </Repetition>
      <StartBoundary>2020-01-01T00:{minute:02}:00</StartBoundary>
    </TimeTrigger>
  </Triggers>
  <Principals>
    <Principal id="Author">
      <LogonType>InteractiveToken</LogonType>
      <RunLevel>LeastPrivilege</RunLevel>
    </Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
    <WakeToRun>false</WakeToRun>
    <ExecutionTimeLimit>PT{hours}H</ExecutionTimeLimit>
    <Priority>7</Priority>
  </Settings>
  <Actions Context="Author">
    <Exec>
      <Command>"{program}"</Command>
      <Arguments>{arguments}</Arguments>
    </Exec>
  </Actions>
</Task>
"""


def obstacle() -> str:
    return "" if exists("schtasks") else "schtasks is not installed"


def has(job: Job) -> bool:
    return _path(job).exists() or _query(job).ok


def fault(job: Job) -> str:
    if not (answer := _query(job)).ok:
        return f"the task {job.name} is not registered"
    # The XML is the one answer that is not translated. Dropping NULs reads UTF-16 as well.
    if b"<Enabled>false</Enabled>" in answer.out.replace(b"\0", b""):
        return f"the task {job.name} is disabled"
    intact = steps.holds(_path(job), _task(job), _ENCODING)
    return "" if intact else f"{_path(job)} is missing or was changed"


def install(job: Job) -> list[steps.Step]:
    for name in re.findall(r"%(?=([^%]+)%)", " ".join(job.command)):
        if name.upper() in os.environ:
            raise AmnesiaError(
                f"Task Scheduler would expand %{name}% in the job's paths. Rename that folder."
            )
    return [
        steps.write(_path(job), _task(job), _ENCODING),
        steps.run("schtasks", "/Create", "/TN", job.name, "/XML", str(_path(job)), "/F"),
    ]


def remove(job: Job) -> list[steps.Step]:
    unregister = steps.run("schtasks", "/Delete", "/TN", job.name, "/F")
    return [*([unregister] if _query(job).ok else []), *steps.delete(_path(job))]


def _query(job: Job) -> ProgramResult:
    return call("schtasks", "/Query", "/TN", job.name, "/XML")


def _path(job: Job) -> Path:
    return local(job.home, "schedule.xml")


def _task(job: Job) -> str:
    program, *arguments = job.command
    return _TASK.format(
        description=DESCRIPTION,
        minute=job.minute,
        hours=MAX_HOURS,
        program=escape(program, quote=False),
        arguments=escape(subprocess.list2cmdline(arguments), quote=False),
    )
