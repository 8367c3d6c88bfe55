"""llama.cpp as Amnesia's model. The model is too small to learn from, so this tests the wire."""

import json

import pytest

from amnesia.model.errors import BadAnswerError
from amnesia.model.messages import Call, CallResult, Reply, Request
from tests.habits import say
from tests.model.samples import HELLO, results, with_tools


@pytest.fixture
def distil(amnesia, home):
    """Distils one line, which fails, and gives what was printed."""

    def run(settings):
        amnesia.configure(settings)
        say(home, "a", "we keep money in whole cents")
        ran = amnesia("distill", "--yes", status=1)
        assert "whole cents" in amnesia("distill", "--dry-run").out, "the session is kept"
        return " ".join((ran.out + ran.err).split())

    return run


def test_the_answer_follows_the_schema(llama, consented):
    unit = {"type": "string", "enum": ["zorkmids", "quatloos"]}  # which only the schema tells it
    schema = {"type": "object", "properties": {"unit": unit}, "required": ["unit"]}
    reply = consented(llama()).ask(Request("Answer in JSON.", ["How is money kept?"], schema))
    assert json.loads(reply.text)["unit"] in unit["enum"]


def test_a_context_that_is_too_small_is_named(llama, distil):
    shown = distil(llama(context=1024))
    assert "context is too small" in shown
    assert "-c for llama.cpp" in shown


def test_a_wrong_key_is_named_and_the_right_one_works(llama, distil, consented, monkeypatch):
    settings = llama("--api-key", "open-sesame")
    monkeypatch.setenv("AMNESIA_MODEL_KEY", "open-barley")
    shown = distil(settings)
    assert "refused access (401: Invalid API Key). Check AMNESIA_MODEL_KEY" in shown
    assert "barley" not in shown
    monkeypatch.setenv("AMNESIA_MODEL_KEY", "open-sesame")
    assert consented(settings).ask(HELLO).text


def test_a_wrong_path_is_not_blamed_on_the_model(llama, distil):
    shown = distil(llama().replace("/v1", "/api/v2"))
    assert "has nothing at /api/v2/chat/completions" in shown
    assert "chain" not in shown


def test_a_tool_is_called_and_its_result_is_read(llama, consented):
    """So small a model calls a tool only when it has seen that done."""
    models, shown = consented(llama()), []
    for topic in ("tests", "commits", "logging"):
        call = Call(topic, "recall", {"q": topic})
        result = CallResult(call, {"found": f"rules for {topic}"})
        shown += [f"Look up {topic}.", Reply("", [call]), [result], Reply(f"I found {topic}.")]
    reply = models.ask(with_tools(*shown, "Look up money."))
    assert [(call.name, call.arguments) for call in reply.calls] == [("recall", {"q": "money"})]
    last = with_tools(*shown, "Look up money.", reply, results(reply), forbid_calls=True)
    assert "money" in models.ask(last).text


def test_a_model_that_loops_on_one_line_is_stopped_early(llama, consented):
    """The schema leaves it no way to end. The real instructions would only make this slower."""
    endless = {"type": "array", "items": {"type": "boolean"}, "minItems": 1500}
    schema = {"type": "object", "properties": {"all": endless}, "required": ["all"]}
    with pytest.raises(BadAnswerError, match="ran on for 1,028 tokens"):
        consented(llama()).ask(Request("Answer in JSON.", ["How is money kept?"], schema))
