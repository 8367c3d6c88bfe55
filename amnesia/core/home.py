"""Finding Amnesia's folder. It imports only `os`, since it runs before every tool call."""

import os


def home_folder() -> str:
    return os.path.abspath(os.path.expanduser(os.environ.get("AMNESIA_HOME") or "~/.amnesia"))
