"""These tests run only under `make real-clients`, which installs the clients and cuts the net."""

import os
import socket
import tempfile
from pathlib import Path

import pytest

from tests.real_clients.desk import Desk
from tests.real_clients.model import serving

_INSTALLED = os.environ.get("AMNESIA_REAL_CLIENTS")  # read before the environment is emptied


@pytest.fixture
def desk(home):
    if not _INSTALLED:
        pytest.skip("needs the real clients: run `make real-clients`")
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        pytest.fail("The real clients run only where loopback is the whole network.")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as short_folder:
        yield Desk(home, Path(_INSTALLED, "node_modules"), Path(short_folder))


@pytest.fixture
def model(desk):  # noqa: ARG001 - no server is started for a skipped test
    with serving() as served:
        yield served
