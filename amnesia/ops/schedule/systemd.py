"""A systemd user timer, and the service that it starts."""

import re
from pathlib import Path

from amnesia.ops.schedule import steps
from amnesia.ops.schedule.job import DESCRIPTION, MAX_HOURS, NICENESS, Job
from amnesia.ops.schedule.steps import call

NAME = "systemd"
CAVEAT = (
    "A pass missed while the machine was asleep or off runs once it is back. The timer stops "
    "when you log out, unless you run `loginctl enable-linger`."
)

_SYSTEMCTL = ("systemctl", "--user")
_PLAIN_WORD = re.compile(r"[\w./-]+", re.ASCII)
_NOT_IN_A_PROGRAM = re.compile(r"""["'\\$]""")

_SERVICE = """\
[Unit]
Description={description}

[Service]
Type=oneshot
ExecStart={command}
WorkingDirectory=/
Nice={niceness}
IOSchedulingClass=idle
TimeoutStartSec={hours}h
"""
_TIMER = """\
[Unit]
Description={description}

[Timer]
OnCalendar=*-*-* *:{minute:02}:00
Persistent=true

[Install]
WantedBy=timers.target
"""


def obstacle() -> str:
    answer = call(*_SYSTEMCTL, "show", "--property=Version")
    return "" if answer.ok else f"no user manager answers ({answer.complaint})"


def has(job: Job) -> bool:
    return any(path.exists() for path in _units(job))


def fault(job: Job) -> str:
    for path, text in _units(job).items():
        if not steps.holds(path, text):
            return f"{path} is missing or was changed"
    if reason := obstacle():
        return reason
    for state in ("enabled", "active"):
        if not call(*_SYSTEMCTL, f"is-{state}", _timer(job)).ok:
            return f"{_timer(job)} is not {state}"
    return ""


def install(job: Job) -> list[steps.Step]:
    return [
        *(steps.write(path, text) for path, text in _units(job).items()),
        steps.run(*_SYSTEMCTL, "daemon-reload"),
        steps.run(*_SYSTEMCTL, "enable", "--now", _timer(job)),
    ]


def remove(job: Job) -> list[steps.Step]:
    # The link is deleted here, not by `disable`, which needs a running manager and intact units.
    deletions = steps.delete(_folder() / "timers.target.wants" / _timer(job), *_units(job))
    if obstacle():
        return deletions
    active = call(*_SYSTEMCTL, "is-active", _timer(job)).ok
    return [
        *([steps.run(*_SYSTEMCTL, "stop", _timer(job))] if active else []),
        steps.attempt(*_SYSTEMCTL, "clean", "--what=state", _timer(job)),  # Persistent's stamp
        *deletions,
        steps.run(*_SYSTEMCTL, "daemon-reload"),
    ]


def _folder() -> Path:
    """Return the units' folder. The manager starts before any shell sets XDG_CONFIG_HOME."""
    return Path.home() / ".config" / "systemd" / "user"


def _timer(job: Job) -> str:
    return f"{job.name}.timer"


def _units(job: Job) -> dict[Path, str]:
    command = job.command
    if _NOT_IN_A_PROGRAM.search(command[0]):
        # systemd takes these characters in an argument, but not in the program's own path.
        command = ["/bin/sh", "-c", 'exec "$0" "$@"', *command]
    line = " ".join(map(_quoted, command))
    return {
        _folder() / f"{job.name}.service": _SERVICE.format(
            description=DESCRIPTION, command=line, niceness=NICENESS, hours=MAX_HOURS
        ),
        _folder() / _timer(job): _TIMER.format(description=DESCRIPTION, minute=job.minute),
    }


def _quoted(word: str) -> str:
    """Quote a word for systemd, which expands % and $ even between quotes."""
    if _PLAIN_WORD.fullmatch(word):
        return word
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "%": "%%", "$": "$$"})
    return f'"{word.translate(escapes)}"'
