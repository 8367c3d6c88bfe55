"""What a pass did, in sentences, for `amnesia run` and for the page."""

from collections.abc import Iterator, Mapping

from amnesia.core.phrases import counted, listed
from amnesia.history.selection import short_session_id
from amnesia.ops.hourly import Outcome

_MAX_EPISODES = 3
_ACTIVITIES = {
    "ingest": "Reading transcripts",
    "measure": "Measuring habits",
    "stuck": "Looking for stuck sessions",
    "learn": "Learning rules",
    "import": "Following imported files",
    "team": "Following team rules",
    "distill": "Distilling with a model",
    "scan": "Checking beliefs against code",
    "backup": "The backup",
    "sync": "Syncing",
    "embed": "Embedding",
}
_FOLLOWED = {
    "import": ("what you imported", "imported files", "import"),
    "team": ("the team's rules", "team rules", "doctor"),
}
_ENDINGS = {"error": "failed", "skipped": "was skipped", "stopped": "stopped early"}
_LEARNED = {
    "import": "imported belief",
    "team": "team rule",
    "learn": "rule",
    "measure": "habit",
    "distill": "distilled belief",
}


def summarize(stages: Mapping[str, Outcome], most_episodes: int = _MAX_EPISODES) -> Iterator[str]:
    """Yield what needs the person's attention, and last what was learned."""

    def count(stage: str, name: str) -> int:
        return int(stages.get(stage, {}).get(name, 0))

    for stage, outcome in stages.items():
        for key in outcome.keys() & _ENDINGS:
            yield f"{_ACTIVITIES.get(stage, stage)} {_ENDINGS[key]}. {outcome[key]}"
    if problems := count("ingest", "problems"):
        yield f"Met {counted(problems, 'problem')} in transcripts: see `amnesia doctor`."
    if episodes := stages["stuck"].get("new"):
        yield f"Found {counted(len(episodes), 'new stuck episode')}: see `amnesia stuck --all`."
        for episode in episodes[:most_episodes]:
            yield f"  {short_session_id(episode['session'])}  {episode['summary']}"
    yield from _followed(stages)
    if stale := count("scan", "stale"):
        yield f"Code has changed under {counted(stale, 'belief')}: see `amnesia beliefs --stale`."
    if waiting := count("distill", "waiting"):
        yield f"Still to distil: {counted(waiting, 'session')}."
    if (pulled := count("sync", "pulled")) + (pushed := count("sync", "pushed")):
        yield f"Synced: pulled {counted(pulled, 'document')} and pushed {pushed:,}."

    sessions, events = count("ingest", "new_sessions"), count("ingest", "new_events")
    read = counted(sessions, "new session") if sessions else counted(events, "new event")
    found = {
        noun: count(stage, "added") - count(stage, "suggested") for stage, noun in _LEARNED.items()
    }
    found["possible rule"] = count("learn", "suggested")
    added = [counted(number, noun) for noun, number in found.items() if number > 0]
    learned = listed(added) or "nothing new"
    yield (
        f"Read {read}, and learned {learned}."
        if events
        else f"Learned {learned} from the sessions already read."
    )


def _followed(stages: Mapping[str, Outcome]) -> Iterator[str]:
    for stage, (source, where, command) in _FOLLOWED.items():
        done = stages.get(stage, {})
        if changes := [f"{how} {n:,}" for how in ("updated", "retired") if (n := done.get(how))]:
            yield f"Followed {source}: {listed(changes)}."
        if problems := done.get("problems"):
            yield f"Met {counted(problems, 'problem')} in {where}: see `amnesia {command}`."
