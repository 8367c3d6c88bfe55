"""What is kept of each kind of event."""

import pytest

from amnesia.core.strip.stripper import Stripper
from amnesia.core.timeline import TYPED_KINDS, Event, Kind, Outcome, Tokens


def stripped(kind, **fields):
    return Stripper(("/home/ada/shop",)).event(Event(1, kind, 5, **fields))


@pytest.mark.parametrize("kind", [*TYPED_KINDS, Kind.REPLY])
def test_text_is_stripped(kind):
    assert stripped(kind, text="read /home/ada/shop/a.py").text == "read a.py"


def test_a_subagent_leaves_no_text():
    event = stripped(Kind.REPLY, text="done", subagent=True)
    assert (event.text, event.subagent) == ("", 1)


def test_a_bang_command_leaves_its_program():
    assert stripped(Kind.COMMAND, text="!git push acme", shell="git push acme").text == "!git push"


def test_an_edit_leaves_file_names():
    files = ("/home/ada/shop/a.py", r"C:\shop\b;c.cs", "lib/a.py", "/home/ada")
    assert stripped(Kind.TOOL, files=files).files == "a.py; b,c.cs; [path]"


def test_a_failure_leaves_a_hash_that_recurs():
    first, again, other = (
        stripped(Kind.TOOL, outcome=Outcome.FAILED, failure=output).failure
        for output in ("error: no disk (3s)", "error: no disk (41s)", "error: no network")
    )
    assert first == again != other
    assert len(bytes.fromhex(first)) == 4


def test_only_a_failure_has_a_hash():
    event = stripped(Kind.TOOL, outcome=Outcome.REFUSED, failure="not allowed")
    assert (event.outcome, event.failure) == ("refused", "")


def test_model_and_tokens_pass_through():
    event = stripped(Kind.USAGE, model="openai/gpt-5", tokens=Tokens(1, 2, 3, 4))
    counts = [getattr(event, f"{name}_tokens") for name in Tokens._fields]
    assert (event.model, counts) == ("openai/gpt-5", [1, 2, 3, 4])


def test_a_fatal_line_that_a_pipe_let_pass_can_be_found():
    output = "FATAL: password authentication failed for user shop"
    assert stripped(Kind.TOOL, shell="psql | tail", outcome=Outcome.OK, output=output).errors
