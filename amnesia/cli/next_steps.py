"""Which steps are still to take, so that no message advises one that is done."""

from contextlib import suppress

from amnesia.adapters.contract import Client
from amnesia.core import phrases, user_files
from amnesia.core.errors import AmnesiaError
from amnesia.serving.setup.clients import clients, is_detected, parts_of
from amnesia.serving.setup.marketplace import plugin_events
from amnesia.store import Store

_REMEMBER = "`amnesia remember` saves what you want known."


def connected_clients() -> list[str]:
    """Name the clients that `setup` or the plugin has wired. Only `doctor` tries the wiring."""
    return [client.label for client in clients() if _is_connected(client)]


def is_setup_due() -> bool:
    """Tell whether a client is installed, and none is connected."""
    return any(map(is_detected, clients())) and not connected_clients()


def how_to_learn(store: Store) -> str:
    """Name the first way of learning that has something left to read, and `remember`."""
    from amnesia.distill.batches import due
    from amnesia.ops.hourly import last_pass

    if last_pass(store.home) is None:
        return f"`amnesia run` learns from your history, and {_REMEMBER}"
    if unread := len(due(store)):
        sessions = phrases.counted(unread, "session")
        return f"`amnesia distill` has a model read {sessions}, and {_REMEMBER}"
    return _REMEMBER


def _is_connected(client: Client) -> bool:
    for part in parts_of(client):
        with suppress(AmnesiaError, OSError):  # `doctor` names a file that cannot be read
            if part.is_in(user_files.decoded(user_files.read(part.path))):
                return True
    return bool(plugin_events(client))
