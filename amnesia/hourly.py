"""The pass that keeps memory current."""

from collections import Counter

from amnesia import learning
from amnesia.ingest import Ingested
from amnesia.memory.intake import Verdict
from amnesia.period import Zone
from amnesia.store import Store


def run_pass(store: Store, ingested: Ingested) -> dict[str, dict[str, int]]:
    """What each stage did."""
    return {
        "ingest": {"new_events": ingested.new_events, "problems": len(ingested.problems)},
        "measure": _tally(learning.measure_habits(store, Zone.named(store.settings.timezone))),
        "learn": _tally(learning.learn_from_words(store)),
    }


def _tally(verdicts: Counter[Verdict]) -> dict[str, int]:
    return {"added": verdicts[Verdict.ADDED], "updated": verdicts[Verdict.REINFORCED]}
