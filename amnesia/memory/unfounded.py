"""Retiring guesses that rested only on text which turned out not to be the person's."""

from amnesia.core.belief import AGENT, CURRENT, MENDING, NOT_SAID, Origin
from amnesia.memory.write_log import Act
from amnesia.store import Store, beliefs, log, prompts


def retire_unfounded(store: Store) -> None:
    """Retire each guess whose every quote was cut out of its prompt."""
    with store.writing():
        guesses = [
            belief
            for belief in beliefs.with_status(store, CURRENT, Origin.INFERRED)
            if not belief.author.startswith(AGENT)
        ]
        evidence = log.evidence_for(store, [belief.key for belief in guesses])
        unfounded = [
            belief
            for belief in guesses
            if (cited := evidence[belief.key]) and all(prompts.was_cut(store, e) for e in cited)
        ]
        for belief in unfounded:
            Act(store, MENDING).supersede(belief, None, NOT_SAID)
