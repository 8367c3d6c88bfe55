"""Ways of working that many tests need."""

from tests.builders import ClaudeSession


def work(
    home, name="s1", *, start="2026-03-02T09:00Z", minutes=60, client=ClaudeSession, **options
):
    """Write a session with a prompt and a reply every five minutes, from start to end."""
    session = client(home, name, start=start, **options)
    for step in range(0, minutes + 1, 5):
        session.wait(minutes=5 * bool(step)).prompt(f"step {step} of {name}").reply("Done.")
    session.write()
    return session


def say(home, name, *prompts, day=2, client=ClaudeSession, **options):
    """Write a short session on a day of March 2026."""
    session = client(home, name, start=f"2026-03-{day:02}T09:00Z", **options)
    for prompt in prompts:
        session.prompt(prompt).wait(minutes=1).reply("Done.").wait(minutes=1)
    session.write()
    return session


def proposal(text, *evidence, kind="convention", confidence=0.9, **more):
    """A belief as a model writes it. Each piece of evidence is a session and a quote."""
    cited = [{"session": getattr(s, "session_id", s), "quote": quote} for s, quote in evidence]
    return {"text": text, "type": kind, "confidence": confidence, "evidence": cited, **more}
