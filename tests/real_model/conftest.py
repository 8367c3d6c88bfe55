"""These tests run only under `make real-model`, which installs llama.cpp and cuts the net."""

import os
import socket
import subprocess
from contextlib import ExitStack
from pathlib import Path

import httpx2
import pytest

from tests.fake_clients import wait_for
from tests.model.conftest import consented, opened  # noqa: F401 - fixtures

_INSTALLED = os.environ.get("AMNESIA_REAL_MODEL")  # read before the environment is emptied


def _is_ready(url):
    try:
        return httpx2.get(f"{url}/health").is_success
    except httpx2.TransportError:
        return False


@pytest.fixture
def llama(tmp_path):
    """Starts llama.cpp's server, on one thread and with no randomness, and gives its settings."""
    if not _INSTALLED:
        pytest.skip("needs llama.cpp and a model: run `make real-model`")
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        pytest.fail("The real model runs only where loopback is the whole network.")

    def start(*options, context=8192):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        command = [
            Path(_INSTALLED, "llama/bin/llama-server"),
            *("--model", Path(_INSTALLED, "model.gguf"), "--alias", "smol"),
            *("--chat-template-file", Path(__file__).with_name("template.jinja")),
            *("--host", "127.0.0.1", "--port", str(port), "--ctx-size", str(context)),
            *("--threads", "1", "--parallel", "1", "--temp", "0", "--flash-attn", "off"),
            *options,
        ]
        log = stack.enter_context((tmp_path / "server.log").open("w"))
        alone = os.environ | {"OMP_NUM_THREADS": "1"}
        server = stack.enter_context(subprocess.Popen(command, stdout=log, stderr=log, env=alone))
        stack.callback(server.kill)
        url = f"http://127.0.0.1:{port}"
        wait_for(lambda: server.poll() is not None or _is_ready(url))
        assert _is_ready(url), Path(log.name).read_text()
        return f'[model]\nprovider = "openai"\nendpoint = "{url}/v1"\nchain = ["smol"]\n'

    with ExitStack() as stack:
        yield start
