"""The private file in which an install leaves the job's variables, and a record of itself.

Cron and Task Scheduler carry variables badly, and what any scheduler holds may be read by other
users. So all four jobs get their variables from here.
"""

import json
import os
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from amnesia.adapters import served_clients
from amnesia.adapters.files import split_paths
from amnesia.core.errors import AmnesiaError
from amnesia.core.files import local
from amnesia.model.destination import REDIRECTS
from amnesia.model.keys import ENDPOINT_VARIABLE
from amnesia.ops.schedule import steps

_SEPARATORS = {name: "," for client in served_clients() for name in client.list_variables}
_SEPARATORS["SSL_CERT_DIR"] = os.pathsep
_PATH_VARIABLES = (
    *("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "XDG_CONFIG_HOME", "XDG_DATA_HOME"),
    *("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "GOOGLE_APPLICATION_CREDENTIALS", "CLOUDSDK_CONFIG"),
    *(name for client in served_clients() for name in client.variables),
    *_SEPARATORS,
)
_PLAIN_VARIABLES = (
    *("TZ", "NO_PROXY", "no_proxy", "GOOGLE_CLOUD_QUOTA_PROJECT"),
    *(name for client in served_clients() for name in client.verbatim_variables),
)
# An address can hold a password.
_PROXIES = ("HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY", "https_proxy", "http_proxy", "all_proxy")
_SECRET_VARIABLES = (*_PROXIES, *REDIRECTS, ENDPOINT_VARIABLE)


@dataclass(frozen=True)
class InstallRecord:
    scheduler: str
    python: str
    since: int
    key_digest: str
    """The hash of the model's key, if an install created its file."""
    variables: dict[str, str]


def saved_path(home: Path) -> Path:
    return local(home, "schedule.json")


def load(home: Path) -> InstallRecord | None:
    path = saved_path(home)
    try:
        saved = InstallRecord(**json.loads(path.read_bytes()))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise AmnesiaError(f"Cannot read {path}: {error.strerror}.") from error
    except (TypeError, ValueError):
        saved = None
    if not (saved and _is_sound(saved)):
        raise AmnesiaError(f"{path} is damaged. Run `amnesia schedule install` again.")
    return saved


def save(home: Path, saved: InstallRecord) -> steps.Step:
    # Not orjson, which refuses a variable that is not UTF-8.
    text = json.dumps(asdict(saved), indent=2)
    shown = replace(
        saved, variables=_masked(saved.variables), key_digest=saved.key_digest and "..."
    )
    preview = json.dumps(asdict(shown), indent=2, ensure_ascii=False)
    return steps.write_private(saved_path(home), f"{text}\n", preview)


def capture_variables(*others: str) -> dict[str, str]:
    """Collect the variables, with paths made absolute, since the job starts in another folder."""
    present = {name: value for name, value in os.environ.items() if value}
    searched = (folder for folder in os.get_exec_path() if Path(folder).is_absolute())
    return {
        "PATH": os.pathsep.join(dict.fromkeys(searched)),
        **{name: _anchored(name, present[name]) for name in _PATH_VARIABLES if name in present},
        **{
            name: present[name]
            for name in (*_PLAIN_VARIABLES, *_SECRET_VARIABLES, *others)
            if name in present
        },
    }


def restore_environment(home: Path) -> None:
    """Give this process the variables of the shell that installed the job, if one did."""
    os.environ["AMNESIA_HOME"] = str(home)
    if saved := load(home):
        os.environ.update(saved.variables)
        if hasattr(time, "tzset"):
            time.tzset()


def _is_sound(saved: InstallRecord) -> bool:
    if not (isinstance(saved.since, int) and isinstance(saved.variables, dict)):
        return False
    texts = saved.scheduler, saved.python, saved.key_digest, *saved.variables.values()
    return all(isinstance(text, str) for text in texts)


def _masked(variables: Mapping[str, str]) -> dict[str, str]:
    return {
        name: "(not shown)" if name in _SECRET_VARIABLES else value
        for name, value in variables.items()
    }


def _anchored(name: str, value: str) -> str:
    separator = _SEPARATORS.get(name, "")
    paths = split_paths(value, separator) if separator else [value]
    return separator.join(p if p.startswith("~") else str(Path(p).absolute()) for p in paths)
