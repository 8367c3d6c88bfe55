"""Amnesia on Cloud Run, where the disk is gone after every run and Firestore is all that lasts."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from amnesia.model.access import Models
from amnesia.serving.opening import open_user_store
from amnesia.store import cloud


@contextmanager
def throwaway_home() -> Iterator[None]:
    """Set up an empty, temporary store. Settings come as TOML in AMNESIA_CONFIG.

    Whoever deployed this agreed to syncing. A model needs their word too: a key is not consent.
    """
    with TemporaryDirectory(prefix="amnesia-") as folder:
        Path(folder, "config.toml").write_text(os.environ.get("AMNESIA_CONFIG", ""), "utf-8")
        os.environ.update(AMNESIA_HOME=folder, AMNESIA_HOSTED="1")
        with open_user_store() as store:
            cloud.record_consent(store)
            if os.environ.get("AMNESIA_MODEL_CONSENT") == "yes":
                for purpose in ("distill", "ask"):
                    Models(store, purpose).record_consent()
        yield
