"""Beliefs in the order of time: what was decided, and what was learned lately."""

from collections.abc import Iterable
from datetime import date
from typing import Literal

from amnesia.core.belief import SITUATIONAL, Belief, Origin
from amnesia.core.period import Zone

Listing = Literal["decisions", "lately"]


def dated(listing: Listing, beliefs: Iterable[Belief], zone: Zone) -> list[tuple[date, Belief]]:
    """Pick a listing's beliefs, each with its day, the latest first.

    A decision has the day on which it was last said, which is the one that agents are told.
    Counts are never news, since every pass makes them afresh.
    """
    if listing == "decisions":
        found = [(zone.day(b.fresh_at), b) for b in beliefs if b.type in SITUATIONAL]
    else:
        found = [(zone.day(b.created_at), b) for b in beliefs if b.origin is not Origin.MEASURED]
    return sorted(found, key=lambda pair: (pair[0], pair[1].fresh_at), reverse=True)
