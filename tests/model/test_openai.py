"""An OpenAI-compatible server in place of Gemini."""

import json

import pytest

from amnesia.model.budget import spending
from amnesia.model.errors import BadAnswerError, ModelUnavailableError
from amnesia.model.messages import Request
from tests.model.samples import FOR_JSON, HELLO, SCHEMA, results, with_tools
from tests.model_server import KEY, LOCAL, ModelServer


@pytest.fixture
def local(gemini, consented):
    return consented(gemini.openai_settings)


def test_the_wire_form_is_what_is_sent(gemini, local, opened):
    gemini.answer({"ok": True})
    reply = local.ask(FOR_JSON)
    assert (reply.text, reply.model, reply.tokens) == ('{"ok": true}', LOCAL, 125)
    (sent,), form = gemini.requests, local.wire_form(FOR_JSON)
    assert (form["url"], json.dumps(form["body"]).encode()) == (gemini.url + sent.path, sent.raw)
    assert sent.json["response_format"]["json_schema"]["schema"] == SCHEMA
    assert (local.batch_tokens, spending(opened()).days[0].cost) == (6000, None)
    assert spending(opened()).unpriced == [spending(opened()).days[0].model]


@pytest.mark.parametrize("path", ["", "/", "/v1/", "/v1/chat/completions"])
def test_the_endpoint_may_be_written_several_ways(gemini, consented, path):
    models = consented(gemini.openai_settings.replace("/v1", path))
    assert models.wire_form(HELLO)["url"] == f"{gemini.url}/v1/chat/completions"


def test_it_is_sent_its_own_key_and_never_geminis(gemini, local, monkeypatch):
    gemini.answer("Hi", times=2)
    local.ask(HELLO)
    monkeypatch.setenv("AMNESIA_MODEL_KEY", "its-own")
    local.ask(HELLO)
    assert [r.headers.get("authorization") for r in gemini.requests] == [None, "Bearer its-own"]
    assert KEY not in str(gemini.requests)


def test_neither_a_proxy_nor_a_redirect_takes_the_text_elsewhere(gemini, local, monkeypatch):
    with ModelServer() as other:
        monkeypatch.setenv("HTTP_PROXY", other.url)
        gemini.raw(b"", 307, {"Location": f"{other.url}/v1/chat/completions"})
        with pytest.raises(ModelUnavailableError, match="307"):
            local.ask(HELLO)
    assert not other.requests


def test_tools_are_called_and_answered(gemini, local):
    gemini.call(("recall", {"q": "a"}), ("recall", {"q": "b"})).answer("Done")
    reply = local.ask(with_tools("Go"))
    assert [call.arguments for call in reply.calls] == [{"q": "a"}, {"q": "b"}]
    assert local.ask(with_tools("Go", reply, results(reply), forbid_calls=True)).text == "Done"
    assert ["tools" in request.json for request in gemini.requests] == [True, False]


def ended_at(tokens):
    choice = {"message": {"content": "{"}, "finish_reason": "length"}
    return {"choices": [choice], "usage": {"prompt_tokens": 30, "completion_tokens": tokens}}


def calling_with(arguments):
    message = {"tool_calls": [{"function": {"name": "recall", "arguments": arguments}}]}
    return {"choices": [{"message": message, "finish_reason": "tool_calls"}]}


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        (lambda server: server.blocked(), "blocked"),
        (lambda server: server.cut_off(), "small context"),
        (lambda server: server.raw(ended_at(FOR_JSON.max_output_tokens)), "cut off"),
        (lambda server: server.raw(calling_with('{"q": ')), "malformed"),
        (lambda server: server.raw(calling_with("[1]")), "malformed"),
        (lambda server: server.fail(400, "The request exceeds the context size."), "small context"),
        (lambda server: server.fail(400, "response_format is not known."), "rejected"),
        (lambda server: server.fail(400, "See our content management policy."), "blocked"),
    ],
)
def test_bad_answers(gemini, local, script, reason):
    script(gemini)
    with pytest.raises(BadAnswerError) as raised:
        local.ask(FOR_JSON)
    assert raised.value.reason == reason


def test_the_wait_follows_retry_after(gemini, local):
    gemini.quota(per="Minute", retry="12s").raw({"choices": []}).answer("Hi")
    assert local.ask(HELLO).text == "Hi"
    assert gemini.waits[0] == 12


@pytest.mark.parametrize(
    ("complaint", "limit"),
    [
        (
            "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
            {"max_completion_tokens": HELLO.max_output_tokens},
        ),
        ("'max_tokens' or 'max_completion_tokens' is too large: 16384.", {}),
        ("You requested 16400 tokens (16 in the messages, 16384 in the completion).", {}),
    ],
)
def test_a_refused_limit_on_the_answer_is_changed_for_good(gemini, local, complaint, limit):
    gemini.fail(400, complaint).answer("Hi", times=2)
    assert [local.ask(HELLO).text for _ in range(2)] == ["Hi", "Hi"]
    limits = [{k: v for k, v in r.json.items() if "tokens" in k} for r in gemini.requests]
    assert limits == [{"max_tokens": HELLO.max_output_tokens}, limit, limit]


def replying(finish="stop", usage=None, **message):
    return {"choices": [{"message": message, "finish_reason": finish}], "usage": usage}


def limits_sent(server):
    return [request.json.get("max_tokens") for request in server.requests]


def test_the_answer_is_bounded_by_the_text_sent_and_not_the_instructions(gemini, local):
    gemini.raw(replying(content="{}"), times=3)
    for tokens in 10, 6000, 60_000:
        local.ask(Request("Be brief. " * 1500, ["a word " * (tokens // 2)], SCHEMA))
    assert limits_sent(gemini) == [1030, 5024, 16_384]


@pytest.mark.parametrize("field", ["content", "reasoning_content"])
def test_a_model_that_loops_is_stopped_once_and_the_context_is_not_blamed(gemini, local, field):
    usage = {"prompt_tokens": 30, "completion_tokens": 1027}
    gemini.raw(replying("length", usage, **{field: '{"ok": [1, 1, 1'}))
    with pytest.raises(BadAnswerError, match="1,027 tokens, as a model does that repeats itself"):
        local.ask(FOR_JSON)
    assert limits_sent(gemini) == [1027]


@pytest.mark.parametrize(
    "thinking",
    [
        replying("length", reasoning_content="Let me see"),
        replying("length", reasoning="Let me see", content='{"o'),
        replying("length", content="<think>Let me see"),
        replying("length", {"completion_tokens_details": {"reasoning_tokens": 1027}}),
    ],
)
def test_a_model_that_thinks_is_given_room_for_that_once(gemini, local, thinking):
    gemini.raw(thinking).answer({"ok": True}).raw(thinking)
    assert local.ask(FOR_JSON).text == '{"ok": true}'
    with pytest.raises(BadAnswerError, match="cut off"):
        local.ask(FOR_JSON)
    assert limits_sent(gemini) == [1027, 13_315, 13_315]


def test_a_limit_that_was_too_high_leaves_smaller_requests_bounded(gemini, local):
    gemini.fail(400, "'max_tokens' is too large.").raw(replying(content="{}"), times=2)
    local.ask(Request("", ["a word " * 3000], SCHEMA))
    local.ask(FOR_JSON)
    assert limits_sent(gemini) == [5024, None, 1027]


@pytest.mark.parametrize(
    "message",
    [
        {"content": "", "reasoning_content": '{"ok": true}'},
        {"content": None, "reasoning": '\n```json\n{"ok": true}\n```'},
        {"content": '{"ok": true}', "reasoning_content": '{"ok": false}'},
        {"content": '<think>Or {"ok": false}?</think>\n\n{"ok": true}'},
    ],
)
def test_the_json_is_found_beside_or_in_place_of_reasoning(gemini, local, message):
    gemini.raw(replying(**message))
    assert local.ask(FOR_JSON).text == '{"ok": true}'


@pytest.mark.parametrize(
    ("asked", "thought"), [(FOR_JSON, 'Perhaps ```{"ok": true}```? No.'), (HELLO, '{"ok": true}')]
)
def test_thoughts_are_no_answer(gemini, local, asked, thought):
    gemini.raw(replying(content="", reasoning_content=thought))
    with pytest.raises(BadAnswerError, match="it was empty"):
        local.ask(asked)


@pytest.mark.parametrize(
    ("status", "body"),
    [
        (404, b"404 page not found"),
        (404, {"detail": "Not Found"}),
        (404, {"error": {"message": "File Not Found", "type": "not_found_error"}}),
        (404, {"error": {"message": "Invalid URL (POST /models/chat/completions)"}}),
        (405, b""),
        (200, {"error": "Unexpected endpoint or method. Returning 200 anyway"}),
    ],
)
def test_a_wrong_path_is_not_blamed_on_the_model(gemini, consented, status, body):
    models = consented(gemini.openai_settings.replace("/v1", "/models"))
    gemini.raw(body, status)
    with pytest.raises(ModelUnavailableError, match=r"nothing at /models/chat/compl.*endpoint"):
        models.ask(HELLO)
    assert len(gemini.requests) == 1


@pytest.mark.parametrize(
    "body",
    [
        {"error": "model not found, try pulling it first"},
        {"error": {"message": f"No endpoints found for {LOCAL}."}},
        {"detail": "The model does not exist."},
    ],
)
def test_an_unknown_model_still_is(gemini, local, body):
    gemini.raw(body, 404)
    with pytest.raises(ModelUnavailableError, match=r"retired or unknown.*Check chain"):
        local.ask(HELLO)


def test_nor_is_a_wrong_address_for_gemini(gemini, models):
    gemini.raw(b"<html>Not Found</html>", 404)
    with pytest.raises(ModelUnavailableError, match=r"nothing at that address.*base URL"):
        models.ask(HELLO)


def test_openai_itself_is_sent_the_limit_that_all_its_models_take(gemini, consented):
    models = consented(gemini.openai_settings.replace(gemini.url, "https://api.openai.com"))
    assert models.wire_form(HELLO)["body"].keys() == {"model", "messages", "max_completion_tokens"}


ENGLISH = "Keep the amounts in whole cents, please. " * 500  # about 5,000 tokens
CHINESE = "金额一律用整数的分来保存。" * 500  # from 3,000 to 6,500, by the tokenizer


def reporting(usage, **more):
    choice = {"message": {"content": "Hi"}, "finish_reason": "stop"}
    return {"choices": [choice], "usage": usage, **more}


@pytest.mark.parametrize(
    ("text", "usage"),
    [
        (ENGLISH, {"prompt_tokens": 3000}),
        (ENGLISH, {"prompt_tokens": 4096}),
        (ENGLISH, {"prompt_tokens": 2050, "prompt_tokens_details": {"cached_tokens": 2049}}),
        (CHINESE, {"prompt_tokens": 2048}),
        (CHINESE, {"prompt_tokens": 700}),
    ],
    ids=range(5),
)
def test_an_answer_to_part_of_a_request_is_refused(gemini, local, text, usage):
    gemini.raw(reporting(usage))
    with pytest.raises(BadAnswerError, match=f"read only {usage['prompt_tokens']:,} of about"):
        local.ask(Request("", [text]))


@pytest.mark.parametrize(
    ("text", "body"),
    [
        (ENGLISH, reporting({"prompt_tokens": 4200})),
        (ENGLISH, reporting(None)),
        (ENGLISH, reporting({"prompt_tokens": 0, "completion_tokens": 0})),
        (
            ENGLISH,
            reporting({"prompt_tokens": 9, "prompt_tokens_details": {"cached_tokens": 4800}}),
        ),
        (ENGLISH, reporting({"prompt_tokens": 9, "cache_read_input_tokens": 4800})),
        (ENGLISH, reporting({"prompt_tokens": 9}, timings={"cache_n": 4800})),
        (CHINESE, reporting({"prompt_tokens": 3000})),
        ("=" * 20_000, reporting({"prompt_tokens": 320})),
    ],
    ids=range(8),
)
def test_a_low_count_that_has_another_cause_is_no_cut(gemini, local, text, body):
    gemini.raw(body)
    assert local.ask(Request("", [text])).text == "Hi"
