"""Expected failures. The message names the cause and the cure, and is shown as it stands."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class AmnesiaError(Exception):
    """Something the person asked for could not be done."""


class UsageError(AmnesiaError):
    """An option or argument is wrong."""


class CannotWriteError(AmnesiaError):
    """The store cannot be written to now. A command that only reads carries on."""


class StoreBusyError(CannotWriteError):
    """Another process has held the store's write lock for too long."""


class DiskError(CannotWriteError):
    """The store's disk is full, read-only or failing."""


class TracesRemainError(CannotWriteError):
    """Something has been removed from the store, but not yet from its files and backups."""


class AlreadyRunningError(AmnesiaError):
    """Another process is doing the same work."""


class OfflineError(AmnesiaError):
    """Firestore cannot be reached now. Nothing is lost: the exchange is only delayed."""


class UneditableError(AmnesiaError):
    """A file cannot be edited. The message follows its name, and never quotes it."""


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Add the file's name to any error about it."""
    try:
        yield
    except UneditableError as error:
        raise AmnesiaError(f"{path} {error}") from error
    except OSError as error:
        raise AmnesiaError(f"Cannot use {error.filename or path}: {error.strerror}.") from error
