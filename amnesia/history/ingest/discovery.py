"""Finding every client's transcripts, without opening any."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from amnesia.adapters import LOCAL_CLIENTS
from amnesia.adapters.contract import Client, OnError, Source
from amnesia.core.settings import Settings
from amnesia.core.timeline import digest


class FoundSource(NamedTuple):
    """A transcript, with the state of its files when it was found."""

    source: Source
    files: list[tuple[int, int, int]]
    """Each file's size, and the times at which its content and its status last changed."""

    @property
    def key(self) -> int:
        return digest(self.source.client, self.source.root, self.source.name)

    @property
    def signature(self) -> int:
        return digest(*self.files)

    @property
    def size(self) -> int:
        return sum(size for size, _, _ in self.files)

    @property
    def modified_at(self) -> int:
        return max(nanoseconds for _, nanoseconds, _ in self.files) // 1_000_000


def roots(client: Client, settings: Settings) -> list[Path]:
    """List where a client's history may lie. Links to one folder count once."""
    extra = (Path(os.path.expanduser(root)) for root in settings.roots.get(client.name, ()))  # noqa: PTH111 - never raises
    return list({os.path.realpath(root): root for root in (*client.roots(), *extra)}.values())


def discover(settings: Settings, on_error: OnError) -> Iterator[FoundSource]:
    for client in LOCAL_CLIENTS:
        for root in roots(client, settings):
            yield from discover_in(client, root, on_error)


def discover_in(client: Client, root: Path, on_error: OnError) -> Iterator[FoundSource]:
    return filter(None, (stat(source, on_error) for source in client.find(str(root), on_error)))


def stat(source: Source, on_error: OnError) -> FoundSource | None:
    files = []
    try:
        for path in (source.path, *source.companions):
            status = os.stat(path)  # noqa: PTH116 - twice as fast
            files.append((status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    except FileNotFoundError:
        return None  # the client has just moved it, and the next run will see where
    except OSError as error:
        on_error(error)
        return None
    return FoundSource(source, files)
