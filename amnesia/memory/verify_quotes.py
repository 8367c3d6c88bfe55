"""An agent's word becomes the person's once its quote turns up in one of their own prompts."""

from dataclasses import replace

from amnesia.core.belief import AGENT, Evidence, Origin, Status
from amnesia.core.timeline import DAY, HOUR
from amnesia.memory import state
from amnesia.memory.commands import backing
from amnesia.memory.write_log import Act
from amnesia.store import Store, beliefs, history, log, utterances


def verify_quotes(store: Store) -> int:
    """Promote the guesses whose quote is in a prompt of that project and time. Count them."""
    with store.writing():
        guesses = beliefs.with_status(store, [Status.ACTIVE], Origin.INFERRED)
        waiting = [belief for belief in guesses if belief.author.startswith(AGENT)]
        sessions = history.sessions(store) if waiting else []
        vouched = 0
        for belief in waiting:
            change = [c for c in state.not_undone(log.history(store, belief.key)) if c.claim][-1]
            claim = change.claim
            assert claim  # noqa: S101
            start, end = change.at - DAY, change.at + HOUR
            near = [
                s
                for s in sessions
                if s.ended_at >= start and belief.project in {None, s.project_key}
            ]
            quote = next((item.quote for item in claim.evidence if not item.session), claim.text)
            for said in reversed(utterances.utterances(store, near, start, end, commands=True)):
                if words := backing(claim.text, quote, said.text):
                    log.drop_unproven(store, belief.key)
                    origin = Origin.STATED if belief.replaces is None else Origin.CORRECTED
                    proof = Evidence(said.session, said.event, said.at, words)
                    # As part of the agent's own act, so that one undo takes back both.
                    act = Act(store, claim.author, change.act)
                    act.claim(belief.key, replace(claim, origin=origin, evidence=(proof,)))
                    vouched += 1
                    break
    return vouched
