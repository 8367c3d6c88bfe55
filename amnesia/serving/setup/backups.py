"""Copies of the files that setup changed, and what each was before it was wired.

They can hold keys, so they are private and lie under `local/`, which never leaves this machine.
"""

import hashlib
import json
import os
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from amnesia.core import user_files
from amnesia.core.files import local, make_private_folder


@dataclass(frozen=True)
class Backups:
    """One file's copies: `previous` from before the last change, `original` before the first."""

    home: Path
    path: Path

    @property
    def original(self) -> bytes | None:
        """The file before it was wired. None if setup created it, or never saw it unwired."""
        return user_files.read(self._copy("original"))

    def save_original(self, content: bytes | None) -> None:
        if content is not None:
            self.save("original", content)
            return
        self._copy("original").unlink(missing_ok=True)
        missing = takewhile(lambda folder: not folder.exists(), self.path.parents)
        known = {*self._created_folders(), *map(str, missing)}
        make_private_folder(backup_folder(self.home))
        user_files.write(self._folder_list, json.dumps(sorted(known), indent=2).encode())

    def forget_original(self) -> None:
        """Delete the original's copy, and any empty folders that were created for the file."""
        self._copy("original").unlink(missing_ok=True)
        created = self._created_folders()
        with suppress(OSError):
            for folder in takewhile(lambda folder: str(folder) in created, self.path.parents):
                folder.rmdir()

    @property
    def _folder_list(self) -> Path:
        return backup_folder(self.home) / "created-folders.json"

    def _created_folders(self) -> list[str]:
        try:
            return list(map(str, json.loads(self._folder_list.read_bytes())))
        except (OSError, ValueError, TypeError):
            return []

    def _copy(self, kind: str) -> Path:
        digest = hashlib.sha256(os.fsencode(self.path)).hexdigest()[:8]
        name = f"{self.path.parent.name}-{self.path.name}".lstrip(".")
        return backup_folder(self.home) / f"{name}.{digest}.{kind}"

    def save(self, kind: str, content: bytes) -> None:
        make_private_folder(backup_folder(self.home))
        user_files.write(self._copy(kind), content)


def backup_folder(home: Path) -> Path:
    return local(home, "setup")
