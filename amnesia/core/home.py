"""Where Amnesia's folder is. The filter before a tool call asks, so this imports only `os`."""

import os


def home_folder() -> str:
    return os.path.abspath(os.path.expanduser(os.environ.get("AMNESIA_HOME") or "~/.amnesia"))
