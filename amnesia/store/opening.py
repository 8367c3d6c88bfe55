"""Opening the store for work."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from amnesia.core.errors import DiskError
from amnesia.core.files import local
from amnesia.core.settings import Settings
from amnesia.store import schema
from amnesia.store.database import Store, disk_explained, migrate, open_as_it_is, upgraded_in_memory


@contextmanager
def open_store(home: Path, settings: Settings) -> Iterator[Store]:
    """Open the store in `home`, creating or upgrading it if need be, and keep it backed up.

    On a full or read-only disk it opens all the same, and each write raises a `DiskError`.
    """
    # No hook needs these.
    import shutil

    from amnesia.store.backup import backup_policy

    with ExitStack() as stack:
        store = stack.enter_context(open_as_it_is(home, settings))
        if schema.version(store.connection, store.path) < len(schema.MIGRATIONS):
            try:
                with disk_explained(store.path):
                    store.require_writable()
                    backup_policy.before_migrating(store)
                    migrate(store)
                for folder in ("ready", "reminded"):  # until format 18, with copies of beliefs
                    shutil.rmtree(local(home, folder), ignore_errors=True)
            except DiskError as error:
                if not schema.version(store.connection, store.path):
                    raise
                store = stack.enter_context(upgraded_in_memory(store, error))
        yield store
        if store.connection.total_changes and not store.unwritable:
            backup_policy.after_writing(store)
