"""Taking over the titles that a client keeps apart from its transcripts."""

from collections.abc import Collection, Mapping

from amnesia.adapters import LOCAL_CLIENTS
from amnesia.core.strip import Stripper
from amnesia.core.strip.secrets import without_values
from amnesia.history.ingest.discovery import roots
from amnesia.store import Store, writer


def take_titles(store: Store, told: Mapping[str, Collection[str]]) -> None:
    """Rename the stored sessions, leaving out the secrets that they have just told.

    A session that was excluded or forgotten is not among them.
    """
    label = Stripper(keep_relative_paths=store.settings.keep_relative_paths).label
    for client in LOCAL_CLIENTS:
        if client.titles:
            given = {
                f"{client.name}:{native_id}": title
                for root in roots(client, store.settings)
                for native_id, title in client.titles(root).items()
            }
            given |= {key: without_values(given[key], told[key]) for key in told.keys() & given}
            writer.retitle(store, given, label)
