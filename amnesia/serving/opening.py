"""Opening the person's store, the same way for every surface."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from amnesia.adapters import LOCAL_CLIENTS
from amnesia.core.errors import CannotWriteError
from amnesia.core.settings import Settings, amnesia_home, load_settings
from amnesia.memory import changes_of_mind, leftovers
from amnesia.model.providers import check_settings
from amnesia.serving import notes
from amnesia.serving.guards.matching import narrow_prefilter, widen_prefilter
from amnesia.store import Store, open_store


def load_home() -> tuple[Path, Settings]:
    home = amnesia_home()
    settings = load_settings(home, [client.name for client in LOCAL_CLIENTS])
    check_settings(settings.model, home)
    return home, settings


@contextmanager
def open_user_store() -> Iterator[Store]:
    """Open the store, take in what hooks have noted, and keep their filter current."""
    with open_store(*load_home()) as store:
        store.before_commit.extend((changes_of_mind.settle, widen_prefilter))
        with suppress(CannotWriteError), store.no_wait():
            notes.take_in(store)
            leftovers.remove(store)
        yield store
        narrow_prefilter(store)


if __name__ == "__main__":  # as a hook starts it, to have an older store upgraded
    with open_user_store():
        pass
