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
