"""A person's machine in miniature: a scratch home, one repository and a bare environment."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.repositories import repository


class Desk:
    def __init__(self, home, packages, short_folder):
        """`short_folder` holds sockets, whose paths have a low limit on their length."""
        self.home = home
        self.packages = packages
        self.short_folder = short_folder
        self.project = repository(home / "ledger")
        self.environment = {
            "HOME": str(home),
            "AMNESIA_HOME": os.environ["AMNESIA_HOME"],
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "AMNESIA_HOOK_SECONDS": "4",  # a busy machine must not decide what arrives
            "AMNESIA_BACKGROUND": "0",
            "TMPDIR": str(short_folder),
            "SHELL": "/bin/bash",
            "LANG": "C.UTF-8",
            "TERM": "xterm-256color",
        }

    def write(self, name, content):
        """Put text, or anything else as JSON, in a file under the home folder."""
        file = self.home / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")

    def run(self, *command):
        ran = subprocess.run(
            command,
            cwd=self.project,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
            check=False,
        )
        assert ran.returncode == 0, ran.stdout + ran.stderr
        return ran.stdout

    def set_up_amnesia(self):
        return self.run("amnesia", "setup", "--yes")
