"""`amnesia run`."""

from amnesia import phrases
from amnesia.cli import output
from amnesia.cli.beliefs import offer_review
from amnesia.cli.opening import ingest_aloud, opened
from amnesia.cli.options import Json


def run(as_json: Json = False) -> None:
    """Read new transcripts and learn from them. It needs no key."""
    from amnesia.hourly import run_pass

    with opened(catch_up=False) as store:
        stages = run_pass(store, ingest_aloud(store))
        if as_json:
            output.as_json(stages)
            return
        for name, counts in stages.items():
            said = (f"{phrases.number(n)} {what.replace('_', ' ')}" for what, n in counts.items())
            output.say(f"{name:<8} {', '.join(said)}")
        offer_review(store)
