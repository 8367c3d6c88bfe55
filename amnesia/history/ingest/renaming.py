"""Taking over the titles that a client keeps apart from its transcripts."""

from collections.abc import Collection, Mapping

from amnesia.adapters import LOCAL_CLIENTS
from amnesia.core.strip.secrets import without_values
from amnesia.core.strip.stripper import Stripper
from amnesia.history.ingest.discovery import roots
from amnesia.history.ingest.exclusion import ExcludedFolders
from amnesia.store import Store, writer
from amnesia.store.tombstones import session_key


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
            writer.retitle(store, _without_cut(store, given), label)


def _without_cut(store: Store, titles: dict[str, str]) -> dict[str, str]:
    """Leave out the sessions that moved to an excluded folder, which the title may tell of."""
    if not (titles and store.settings.exclude):
        return titles
    cut = ExcludedFolders(store.settings).first_entered(store.home)
    return {name: title for name, title in titles.items() if session_key(name) not in cut}
