"""Stand-ins for the schedulers' programs, and each scheduler's way of reading its job."""

import plistlib
import re
import shlex
import shutil
from types import SimpleNamespace
from xml.etree import ElementTree as ET

NAMES = ["systemd", "launchd", "cron", "schtasks"]
TASK = {"": "http://schemas.microsoft.com/windows/2004/02/mit/task"}

_PROGRAMS = {
    "systemctl": """
        [ "$1" = --user ] || exit 64
        case $2 in
            is-*) [ -e timer ] ;;
            enable) : > timer ;;
            stop) rm timer ;;
        esac""",
    "launchctl": """
        case $1 in
            print) case $2 in gui/*/*) [ -e agent ] ;; esac ;;
            bootstrap) [ ! -e agent ] && cp "$3" agent ;;
            bootout) rm agent ;;
        esac""",
    "crontab": """
        case $1 in
            -l) [ -e table ] || { echo 'no crontab for ada' >&2; exit 1; }; cat table ;;
            -) cat > table ;;
            *) exit 64 ;;
        esac""",
    "schtasks": """
        case $1 in
            /Query) cat task ;;
            /Create) cp "$5" task ;;
            /Delete) rm task ;;
        esac""",
}


def process(*command, pid=2, status="sleeping"):
    return SimpleNamespace(
        info={"pid": pid, "name": command[0], "cmdline": list(command), "status": status}
    )


class Machine:
    """`programs` is the whole PATH, so that no real scheduler can be reached."""

    def __init__(self, folder, home):
        self.home, self.programs, self.state = home, folder / "bin", folder / "state"
        self.programs.mkdir(parents=True)
        self.state.mkdir()
        for tool in ("cat", "cp", "rm", "nice"):
            (self.programs / tool).symlink_to(shutil.which(tool))
        self.table = self.state / "table"
        self.processes = [process("init", pid=1), process("cron")]
        self.mend()

    def mend(self):
        for name, script in _PROGRAMS.items():
            self.program(name, script)

    def program(self, name, script):
        path = self.programs / name
        path.write_text(f"#!/bin/sh\ncd {shlex.quote(str(self.state))}\n{script}\n")
        path.chmod(0o755)

    def refuse(self, name, complaint, when="true"):
        refusal = f"if {when}; then echo {shlex.quote(complaint)} >&2; exit 1; fi"
        self.program(name, refusal + _PROGRAMS[name])

    def jobs(self):
        """The schedulers that would start something."""
        files = zip(NAMES, ["timer", "agent", "table", "task"], strict=True)
        held = {name: self.state / file for name, file in files if (self.state / file).exists()}
        return [n for n, file in held.items() if n != "cron" or b"amnesia" in file.read_bytes()]

    def unit(self, kind):
        (path,) = self.home.glob(f".config/systemd/user/*.{kind}")
        return path

    def agent(self):
        return plistlib.loads((self.state / "agent").read_bytes())

    def task(self):
        return ET.fromstring((self.state / "task").read_bytes())

    def command(self, scheduler):
        """What the scheduler would start, by its documented rules."""
        if scheduler == "launchd":
            return self.agent()["ProgramArguments"]
        if scheduler == "systemd":
            line = re.search("ExecStart=(.*)", self.unit("service").read_text())[1]
            return [re.sub(r"([%$])(.?)", _doubled, word) for word in shlex.split(line)]
        if scheduler == "cron":
            script = re.split(r"(?<!\\)%", self.table.read_text().split(maxsplit=5)[5])[0]
            return ["/bin/sh", "-c", re.sub(r"\\([%\\])", r"\1", script)]
        line = " ".join(part.text for part in self.task().find("Actions/Exec", TASK))
        words = shlex.shlex(line, posix=True)
        words.quotes, words.commenters, words.whitespace_split = '"', "", True
        return list(words)


def _doubled(match):
    assert match[1] == match[2], f"systemd would expand {match[0]}"
    return match[1]
