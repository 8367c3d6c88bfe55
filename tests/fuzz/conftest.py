"""The same few seeds every time, or others for a long run.

`AMNESIA_FUZZ_SEEDS=200-339 pytest tests/fuzz` takes about five minutes.
"""

import faulthandler
import os
import sys

import pytest

from tests.fuzz.mutator import Mutator

_FIRST, _, _LAST = os.environ.get("AMNESIA_FUZZ_SEEDS", "0-1").partition("-")
_SECONDS_TO_A_HANG = 120


@pytest.fixture(params=range(int(_FIRST), int(_LAST or _FIRST) + 1))
def mutator(request):
    """A hang ends the run with a traceback, even from within a regular expression."""
    faulthandler.dump_traceback_later(_SECONDS_TO_A_HANG, exit=True, file=sys.__stderr__)
    yield Mutator(request.param)
    faulthandler.cancel_dump_traceback_later()
