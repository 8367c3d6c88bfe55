"""The variables that the pass needs, and that no scheduler takes from a shell."""

import os
from collections.abc import Mapping
from pathlib import Path

from amnesia.adapters import served_clients
from amnesia.adapters.files import split_paths
from amnesia.model.destination import REDIRECTS
from amnesia.model.keys import ENDPOINT_VARIABLE

_SEPARATORS = {name: "," for client in served_clients() for name in client.list_variables}
_SEPARATORS["SSL_CERT_DIR"] = os.pathsep
_PLACES = (
    *("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "XDG_CONFIG_HOME", "XDG_DATA_HOME"),
    *("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "GOOGLE_APPLICATION_CREDENTIALS", "CLOUDSDK_CONFIG"),
    *(name for client in served_clients() for name in client.variables),
    *_SEPARATORS,
)
_PLAIN = (
    *("TZ", "NO_PROXY", "no_proxy", "GOOGLE_CLOUD_QUOTA_PROJECT"),
    *(name for client in served_clients() for name in client.verbatim_variables),
)
# An address can hold a password.
_PROXIES = ("HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY", "https_proxy", "http_proxy", "all_proxy")
_SECRET = (*_PROXIES, *REDIRECTS, ENDPOINT_VARIABLE)


def capture(*others: str) -> dict[str, str]:
    """Collect the variables, with paths made absolute, since the job starts in another folder."""
    present = {name: value for name, value in os.environ.items() if value}
    searched = (folder for folder in os.get_exec_path() if Path(folder).is_absolute())
    return {
        "PATH": os.pathsep.join(dict.fromkeys(searched)),
        **{name: _anchored(name, present[name]) for name in _PLACES if name in present},
        **{name: present[name] for name in (*_PLAIN, *_SECRET, *others) if name in present},
    }


def masked(variables: Mapping[str, str]) -> dict[str, str]:
    return {name: "(not shown)" if name in _SECRET else value for name, value in variables.items()}


def _anchored(name: str, value: str) -> str:
    separator = _SEPARATORS.get(name, "")
    paths = split_paths(value, separator) if separator else [value]
    return separator.join(p if p.startswith("~") else str(Path(p).absolute()) for p in paths)
