"""Consent, keys and settings: what must be in place before anything is sent."""

import os

import pytest

from amnesia.core.errors import AmnesiaError
from amnesia.model.access import Models
from amnesia.model.destination import Destination
from amnesia.model.errors import ModelUnavailableError
from amnesia.model.keys import key_from_environment, save_key
from amnesia.model.providers import PROVIDERS, Provider
from amnesia.model.sender import RawAnswer
from tests.model.samples import HELLO
from tests.model_server import KEY

posix = pytest.mark.skipif(os.name != "posix", reason="needs file modes")


def test_a_key_is_not_consent(gemini, opened):
    models = Models(opened(), "distill")
    assert (models.has_credentials, models.has_consent) == (True, False)
    assert "may train" in models.consent_notice
    with pytest.raises(ModelUnavailableError, match="consent"):
        models.ask(HELLO)
    assert not gemini.requests


def test_consent_lasts_until_it_is_withdrawn(models, opened):
    Models(opened(), "ask").withdraw_consent()
    assert not models.has_consent
    models.record_consent()
    assert (models.has_consent, Models(opened(), "ask").has_consent) == (True, False)


@pytest.mark.parametrize("model", ["gpt-oss:120b-cloud", "glm-4.6:cloud"])
def test_a_model_in_ollamas_cloud_is_another_destination(consented, opened, model):
    ollama = '[model]\nprovider = "openai"\nendpoint = "http://localhost:11434/v1"\nchain = '
    assert "on this machine" in consented(f'{ollama}["cloud-coder:8b"]').consent_notice
    models = Models(opened(f'{ollama}["cloud-coder:8b", "{model}"]'), "distill")
    assert not models.has_consent
    assert models.destination == "Ollama's cloud through localhost:11434"
    assert "leaves this machine" in models.consent_notice


def test_consent_holds_for_one_destination(gemini, consented, opened):
    consented(gemini.openai_settings)
    for other in (
        "",
        '[model]\nprovider = "vertex"\nproject = "demo"',
        gemini.openai_settings.replace(gemini.url, "https://models.example"),
    ):
        assert not Models(opened(other), "distill").has_consent


def test_without_a_key_it_says_how_to_add_one(models, monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", " ")
    assert not models.has_credentials
    with pytest.raises(ModelUnavailableError, match="set GEMINI_API_KEY"):
        models.ask(HELLO)


@pytest.mark.parametrize("key", ["wrong-key", "two\nlines", "“quoted”"])
def test_a_bad_key_is_not_the_requests_fault(models, monkeypatch, key):
    monkeypatch.setenv("GEMINI_API_KEY", key)
    with pytest.raises(ModelUnavailableError, match="key") as raised:
        models.ask(HELLO)
    assert key not in str(raised.value)


def test_either_variable_holds_the_key(monkeypatch):
    assert key_from_environment() == ""
    monkeypatch.setenv("GOOGLE_API_KEY", "second\n")
    assert key_from_environment() == "second"
    monkeypatch.setenv("GEMINI_API_KEY", "first")
    assert key_from_environment() == "first"


@posix
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_saved_key_is_read_as_windows_saves_it(gemini, models, amnesia, monkeypatch, encoding):
    monkeypatch.delenv("GEMINI_API_KEY")
    save_key(amnesia.folder, KEY).write_bytes(f"{KEY}\r\n".encode(encoding))
    gemini.answer("Hi")
    assert models.ask(HELLO).text == "Hi"


def test_a_saved_key_serves_only_while_it_is_private(gemini, models, amnesia, monkeypatch):
    monkeypatch.delenv("GEMINI_API_KEY")
    path = save_key(amnesia.folder, KEY)
    path.chmod(0o644)
    assert not models.has_credentials
    assert "chmod 600" in models.how_to_add_key

    assert save_key(amnesia.folder, KEY).stat().st_mode & 0o777 == 0o600
    gemini.answer("Hi")
    assert models.ask(HELLO).text == "Hi"


@pytest.mark.parametrize(
    ("toml", "advice"),
    [
        ('model = "gemini"', "Make it a table, headed [model]"),
        ("[model]\ndaily_request = 5", "under [model]. Did you mean daily_requests?"),
        ('[model]\ndaily_tokens = "5"', "daily_tokens under [model] is '5'. Make it a whole"),
        ("[model]\ndaily_requests = true", "Make it a whole number"),
        ("[model]\nchain = []", "Make it a list of models"),
        ('[model]\nprovider = "ollama"', '"openai"'),
        ('[model]\nendpoint = "localhost:11434"', "Make it an address"),
        ('[model]\nendpoint = "http://localhost:11434"', 'Add provider = "openai"'),
        ('[model]\nproject = "demo"', 'Add provider = "vertex"'),
        ('[model]\nprovider = "openai"', "names no server"),
        ('[model]\nprovider = "openai"\nendpoint = "http://[::1]:80"', "names no model"),
        ('[model]\nprovider = "vertex"', "names no Google Cloud project"),
    ],
)
def test_a_wrong_setting_is_explained(opened, toml, advice):
    with pytest.raises(AmnesiaError) as raised:
        opened(toml)
    assert advice in str(raised.value)


class Parrot:
    def __init__(self, _settings, _home):
        pass

    def send(self, _model, request, _timeout):
        return RawAnswer(request.messages[-1])


def test_a_new_provider_is_a_sender_and_a_row(consented, monkeypatch):
    place = Destination("parrot", "the parrot", "It stays here.", ("polly",))
    monkeypatch.setitem(PROVIDERS, "parrot", Provider(f"{__name__}:Parrot", lambda _: place))
    assert consented('[model]\nprovider = "parrot"').ask(HELLO).text == HELLO.messages[-1]
