"""A guard stops the client's own tools, and a trigger reaches the model with the call."""

import pytest

from tests.real_clients.clients import CLAUDE_CODE, CODEX, GEMINI

RULE = "The vault is made by the release script alone."
PITFALL = "`git tag` hangs while the signing key is locked."
RULE_OF_TAGS = "Sign off each `git tag` with the ticket's number."

pytestmark = pytest.mark.parametrize(
    "client", [CLAUDE_CODE, CODEX, GEMINI], ids=lambda client: client.name
)


@pytest.fixture(autouse=True)
def _wired(desk, model, client):
    client.install(desk, model)
    desk.set_up_amnesia()


def added(model, text):
    """How many more times each request holds a text than the one before it."""
    counts = [request.count(text) for request in model.requests]
    return [after - before for before, after in zip(counts, counts[1:], strict=False)]  # noqa: RUF007


def test_a_guard_refuses_a_command_and_an_edit_but_no_look_alike(amnesia, desk, model, client):
    saved = amnesia.remember(RULE, "--global")
    amnesia("guard", saved, "--command", "mkdir vault", "--path", "*.lock", "--yes")
    model.will(
        client.shell("cd . && CI=1 mkdir -p vault"),
        client.write(desk.project / "deps.lock", "x"),
        client.shell("echo 'mkdir vault' > said.txt"),
        client.write(desk.project / "deps.txt", "x"),
    )

    client.ask(desk, "Good morning")

    made = {path.name for path in desk.project.iterdir()}
    assert made & {"vault", "deps.lock", "said.txt", "deps.txt"} == {"said.txt", "deps.txt"}
    assert added(model, RULE) == [1, 1, 0, 0]
    amnesia("ingest")
    assert amnesia.json("why", saved)["served"]["refusals"] == 2
    assert amnesia.json("search", "guard")["hits"] == []  # the reason is nobody's words


def test_a_belief_arrives_with_the_first_call_that_it_is_about(
    amnesia, desk, model, client, monkeypatch
):
    amnesia.remember(RULE_OF_TAGS, "--global")
    with monkeypatch.context() as inside:  # a pitfall that an agent saved is not in the brief
        inside.setenv("CLAUDECODE", "1")
        amnesia.remember(PITFALL, "--global", "--type", "pitfall")
    model.will(*map(client.shell, ("git status", "git tag one", "git tag two")))

    client.ask(desk, "Good morning")

    assert added(model, PITFALL) == [0, 1, 0]
    assert added(model, RULE_OF_TAGS) == [0, 0, 0]  # the brief has only just said it
    assert desk.run("git", "tag").split() == ["one", "two"]
