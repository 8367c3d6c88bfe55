"""Finding every client's transcripts, without opening any."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from amnesia.adapters import CLIENTS
from amnesia.adapters.contract import Client, OnError, Source
from amnesia.settings import Settings
from amnesia.timeline import digest


@dataclass(frozen=True, slots=True)
class Found:
    source: Source
    key: int
    size: int
    signature: int
    """Changes whenever one of the source's files does."""


def roots(client: Client, settings: Settings) -> list[Path]:
    """Where a client's history may lie. Links to one folder count once."""
    extra = (Path(os.path.expanduser(root)) for root in settings.roots.get(client.name, ()))  # noqa: PTH111 - never raises
    return list({os.path.realpath(root): root for root in (*client.roots(), *extra)}.values())


def discover(settings: Settings, on_error: OnError) -> Iterator[Found]:
    for client in CLIENTS.values():
        for root in roots(client, settings):
            yield from discover_in(client, root, on_error)


def discover_in(client: Client, root: Path, on_error: OnError) -> Iterator[Found]:
    for source in client.find(str(root), on_error):
        try:
            files = [os.stat(path) for path in (source.path, *source.companions)]  # noqa: PTH116 - twice as fast
        except FileNotFoundError:
            continue  # the client has just moved it, and the next run will see where
        except OSError as error:
            on_error(error)
            continue
        yield Found(
            source,
            key=digest(source.client, source.root, source.name),
            size=sum(file.st_size for file in files),
            signature=digest(*((f.st_size, f.st_mtime_ns, f.st_ctime_ns) for f in files)),
        )
