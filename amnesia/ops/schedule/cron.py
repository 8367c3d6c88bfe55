"""One line in the person's crontab. Their other lines are bytes, and pass through untouched."""

import os
import re
import shlex
import sys
from functools import partial
from pathlib import Path

from amnesia.core.errors import AmnesiaError
from amnesia.ops.schedule.job import NICENESS, Job
from amnesia.ops.schedule.steps import Step, call, exists

NAME = "cron"
CAVEAT = (
    "Cron does not make up for a pass missed while the machine was asleep or off. The next pass "
    "reads everything that is new."
)

# The first is the wording of Vixie cron and its heirs, the second BusyBox's.
_NO_CRONTAB = re.compile(r"no crontab for|can't open '[^'/]+': No such file")
_DAEMONS = frozenset({"cron", "crond", "fcron", "mcron"})
_SYSTEMD_CRON = Path("/lib/systemd/system-generators/systemd-crontab-generator")


def obstacle() -> str:
    return "" if exists("crontab") else "crontab is not installed"


def has(job: Job) -> bool:
    return exists("crontab") and bool(_read(job)[0])


def fault(job: Job) -> str:
    return "" if _read(job)[0] == [_line(job)] else "its line in your crontab was changed"


def lacks_daemon() -> bool:
    """Tell whether nothing reads the crontab, as is common in containers and WSL."""
    import psutil

    # launchd starts cron when it is needed, and systemd-cron has no daemon.
    if sys.platform == "darwin" or _SYSTEMD_CRON.exists():
        return False
    found = [process.info for process in psutil.process_iter(("pid", "name", "cmdline", "status"))]
    if all(process["pid"] != 1 for process in found):  # other users' processes are hidden
        return False
    return not any(
        process["name"] in _DAEMONS
        or (process["name"] == "busybox" and "crond" in (process["cmdline"] or ()))
        for process in found
        if process["status"] != psutil.STATUS_ZOMBIE
    )


def install(job: Job) -> list[Step]:
    ours, _ = _read(job)
    line = _line(job)
    if ours == [line]:
        return []
    verb = "Replace Amnesia's line in" if ours else "Add this line to"
    summary = f"{verb} your crontab with `crontab -`, keeping all others"
    return [Step(summary, partial(_put, job, line), os.fsdecode(line))]


def remove(job: Job) -> list[Step]:
    summary = "Take this line out of your crontab with `crontab -`, keeping all others"
    return [Step(summary, partial(_put, job, b""), os.fsdecode(b"".join(_read(job)[0])))]


def _read(job: Job) -> tuple[list[bytes], bytes]:
    """Split the crontab into the job's lines and all the rest."""
    answer = call("crontab", "-l")
    if not answer.ok and (answer.out or not _NO_CRONTAB.search(answer.complaint)):
        # Taking this for an empty crontab would wipe the real one.
        raise AmnesiaError(
            f"Cannot read your crontab, so it was left alone: {answer.complaint}. "
            "See that `crontab -l` works."
        )
    ours = re.compile(rb"^.* # %b[ \t\r]*$\n?" % job.name.encode(), re.MULTILINE)
    return ours.findall(answer.out), ours.sub(b"", answer.out)


def _put(job: Job, line: bytes) -> None:
    _, others = _read(job)  # afresh: it may have been edited while the question was open
    # At the top, where the person's own SHELL= and PATH= lines do not apply to it.
    if not (answer := call("crontab", "-", stdin=line + others)).ok:
        raise AmnesiaError(f"Cannot change your crontab: {answer.complaint}.")


def _line(job: Job) -> bytes:
    command = " ".join(map(_quoted, job.command))
    # From the home folder, a stray random.py would shadow the real one. Any output would be mailed.
    script = f"cd / && nice -n {NICENESS} {command} >/dev/null 2>&1"
    return os.fsencode(f"{job.minute} * * * * {script} # {job.name}\n")


def _quoted(word: str) -> str:
    r"""Quote a word for cron, which cuts at % even in quotes, and may halve two backslashes.

    Outside the quotes, \% is right whether cron or the shell takes the backslash away.
    """
    pieces = filter(None, re.split(r"([%\\])", word))
    return "".join(r"\%" if piece == "%" else shlex.quote(piece) for piece in pieces)
