"""Rules that were said so lately that no pass has learned them yet."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from amnesia.core.belief import Action, Belief, Change, Status, Utterance
from amnesia.core.timeline import Kind, digest
from amnesia.history.ingest.places import Place
from amnesia.history.live import LiveProject, LiveSession
from amnesia.history.repository import folder_alias, is_home_like
from amnesia.serving import notes
from amnesia.serving.brief.layout import Entry
from amnesia.store import Store, beliefs


def note_rules(here: LiveProject, sessions: Iterable[LiveSession]) -> bool:
    """Note the rules said outright in turns that are not stored yet. Tell whether any was new."""
    project = here.project or folder_alias(here.place.folder).key
    said = [
        Utterance(session.id, session.client, project, event.key, event.at, event.text)
        for session in sessions
        if not session.automated
        for event in session.newer
        if event.kind in {Kind.PROMPT, Kind.FEEDBACK}
    ]
    if not said:
        return False
    from amnesia.distill.offline.rules.statements import statements

    if not any(statement.marked for turn in said for statement in statements(turn.text)):
        return False
    from amnesia.distill.offline.guesses import unforgotten
    from amnesia.distill.offline.rules.claims import said_outright
    from amnesia.memory.compare import at_odds
    from amnesia.memory.intake import Intake

    intake, is_any = Intake(here.store), False
    for claim in unforgotten(here.store, said_outright(said), said):
        noted, key = notes.rules(here.store.home), intake.free_key(claim)
        while key in noted and at_odds(noted[key][0].text, claim.text):
            key = intake.free_key(claim, digest(key))
        is_local = claim.project is None or not is_home_like(here.place.folder)
        if is_local and (key not in noted or noted[key][0].evidence[-1].at < claim.evidence[-1].at):
            notes.note_rule(here.store.home, key, claim, here.place.folder)
            is_any = True
    return is_any


def noted_beliefs(here: LiveProject) -> list[Belief]:
    """Return the spooled rules as the beliefs that they will be once taken in."""
    noted = notes.rules(here.store.home)
    if not noted:
        return []
    from amnesia.memory.intake import Intake
    from amnesia.memory.state import fold

    intake, found = Intake(here.store), []
    for key, (unscoped, folder) in noted.items():
        claim = replace(unscoped, project=here.project if folder else None)
        applies = claim.status is Status.ACTIVE and (not folder or here.holds(Place.at(folder)))
        if applies and intake.is_new(claim):
            at = claim.evidence[-1].at
            found.append(fold([Change(key, 0, at, key, key, Action.CLAIM, claim.author, claim)]))
    return list(filter(None, found))


def outdated(store: Store, noted: Sequence[Belief], stored: Sequence[Entry]) -> set[int]:
    """Return the keys of the noted and stored beliefs that lose to their opposite.

    The later word wins, as it will in the store, but only the person lifts a guard.
    """
    if not noted:
        return set()
    from amnesia.memory.compare import Index, opposed

    index, lost = Index(entry.text for entry in stored), set()
    for rule in noted:
        rivals = beliefs.with_keys(store, [stored[n].key for n in index.at_odds_with(rule.text)])
        for rival in (*rivals, *noted):
            old, new = sorted((rival, rule), key=lambda belief: belief.fresh_at)
            if old.fresh_at < new.fresh_at and opposed(old.text, new.text):
                lost.add(new.key if old.guards else old.key)
    return lost
