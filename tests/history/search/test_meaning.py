"""`amnesia embed`, and what it changes in search and recall."""

import sys

import pytest

from amnesia.memory.match import matches
from amnesia.serving.opening import open_user_store
from amnesia.store import vectors
from tests.builders import CodexSession
from tests.history.search.history import found, say
from tests.repositories import repository

SAID = ("the password is refused", "the page is slow", "lunch at noon")
BY_MEANING = {SAID[0]: "meaning"}


@pytest.fixture
def local(home, amnesia, model_folder):
    amnesia.configure(f"[embeddings]\nmodel = '{model_folder}'")
    return say(home, *SAID)


def vector_counts():
    with open_user_store() as store:
        beliefs = store.column("SELECT count(*) FROM belief_vectors")
        return vectors.revision(store)[0], *beliefs


@pytest.mark.usefixtures("local")
def test_meaning_counts_from_embed_until_it_is_turned_off(amnesia):
    assert found(amnesia, "authentication") == {}
    assert amnesia.json("embed") == {"embedded": 3, "waiting": 0}
    assert found(amnesia, "authentication") == BY_MEANING
    assert "by meaning" in amnesia("search", "authentication").out
    assert amnesia.json("embed")["embedded"] == 0
    assert b"tiny-model" not in amnesia.stored_bytes()
    amnesia("embed", "--off")
    assert (found(amnesia, "authentication"), vector_counts()) == ({}, (0, 0))


def test_a_new_turn_is_found_by_its_words_at_once_and_by_meaning_after_a_pass(amnesia, local):
    amnesia("embed")
    local.wait(minutes=1).prompt("what is the latency").write()
    assert list(found(amnesia, "latency").values()) == ["exact", "meaning"]
    assert list(found(amnesia, "slow")) == [SAID[1]]
    assert amnesia.json("run")["embed"] == {"embedded": 1, "waiting": 0}
    assert list(found(amnesia, "slow")) == [SAID[1], "what is the latency"]


@pytest.mark.usefixtures("local")
def test_the_nearest_are_found_among_many_and_within_the_scope(home, amnesia):
    say(home, *(f"slow {n}" for n in range(600)), name="many")
    CodexSession(home, "other").prompt("cut the latency").write()
    amnesia("embed")
    assert found(amnesia, "authentication") == BY_MEANING
    assert found(amnesia, "slow", "--client", "codex") == {"cut the latency": "meaning"}


@pytest.mark.usefixtures("local")
def test_recall_goes_by_meaning_even_for_a_belief_without_a_vector(amnesia):
    amnesia.remember("Never log a password")
    amnesia("embed")
    amnesia.remember("Always use helm")
    assert amnesia.recall("authentication") == ["Never log a password"]
    assert amnesia.recall("shipping") == ["Always use helm"]
    assert amnesia.recall("log") == ["Never log a password"]


@pytest.mark.usefixtures("local")
def test_a_vector_goes_with_its_text(home, amnesia):
    say(home, "login again", name="other")
    belief = amnesia.remember("Never log a password")
    amnesia("embed")
    amnesia("confirm", belief)
    assert vector_counts() == (4, 1)
    amnesia("forget", "other", "--yes")
    amnesia("forget", belief, "--yes")
    assert vector_counts() == (3, 0)
    with open_user_store() as store:
        store.execute("UPDATE events SET text = '' WHERE text = ?", (SAID[0],))
    assert vector_counts() == (2, 0)


@pytest.mark.usefixtures("local")
def test_a_missing_model_or_library_leaves_the_words(amnesia, model_folder, monkeypatch, caplog):
    amnesia("embed")
    (model_folder / "model.onnx").unlink()
    assert list(found(amnesia, "slow")) == [SAID[1]]
    assert "must hold tokenizer.json and model.onnx" in caplog.text
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert list(found(amnesia, "slow")) == [SAID[1]]
    assert "`embeddings` extra" in amnesia("embed", status=1).err


@pytest.mark.usefixtures("local")
@pytest.mark.parametrize("name", ["model.onnx", "tokenizer.json"])
def test_a_broken_model_is_refused(amnesia, model_folder, name):
    (model_folder / name).write_text("rubbish")
    assert "Cannot run the embedding model" in amnesia("embed", status=1).err
    assert "embed" not in amnesia.json("run")


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ('model = "/no/such/folder"', "neither a folder nor a name"),
        ('endpoint = "http://localhost:1"', "names no model"),
    ],
)
def test_bad_settings_are_explained(amnesia, line, complaint):
    amnesia.configure(f"[embeddings]\n{line}")
    assert complaint in amnesia("embed", status=1).err


def test_a_model_that_cannot_be_fetched_is_explained(amnesia, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    process = amnesia.spawn("embed")
    _, complaint = process.communicate()
    assert process.returncode == 1
    assert "Cannot fetch Xenova/all-MiniLM-L6-v2" in complaint


def test_a_server_gets_queries_stripped_and_none_once_consent_is_withdrawn(home, amnesia, server):
    say(home, *SAID)
    amnesia("embed", "--yes")
    found(amnesia, "login fails in /home/pat/secret-client/app.py")
    assert server.texts[-1] == "login fails in [path]"
    amnesia("distill", "--withdraw")
    server.texts.clear()
    say(home, "later", "something new")
    amnesia("run")
    assert (found(amnesia, "authentication"), server.texts) == ({}, [])


def test_nothing_is_sent_without_consent_to_that_model(home, amnesia, server, monkeypatch):
    monkeypatch.setenv("AMNESIA_EMBEDDINGS_KEY", "sesame")
    say(home, *SAID)
    assert "Nothing was sent" in amnesia("embed", status=1).err
    amnesia("run")
    assert (found(amnesia, "authentication"), server.texts) == ({}, [])
    amnesia("embed", typed="y\n")
    assert found(amnesia, "authentication") == BY_MEANING
    assert set(server.keys) == {"Bearer sesame"}
    server.texts.clear()
    amnesia.configure(server.settings("another"))
    assert "amnesia embed" in amnesia.json("run", status=1)["embed"]["error"]
    assert (found(amnesia, "authentication"), server.texts) == ({}, [])
    assert amnesia.json("embed", "--yes")["embedded"] == len(SAID)


@pytest.mark.parametrize(
    ("answer", "complaint"),
    [
        ((503, "busy"), "answered 503: busy"),
        ((200, "<html>"), "did not send a vector"),
        ((200, '{"data": []}'), "did not send a vector"),
        ((200, '{"data": [{"embedding": [null]}]}'), "did not send a vector"),
        ((200, '{"data": [{"embedding": [1, 2]}]}'), "now gives 2 numbers"),
    ],
)
def test_a_failing_server_leaves_the_words(home, amnesia, server, caplog, answer, complaint):
    say(home, *SAID)
    amnesia("embed", "--yes")
    amnesia.remember("Fix slow pages first")
    server.instead = answer
    assert found(amnesia, "slow") == {SAID[1]: "exact"}
    assert amnesia.recall("slow") == ["Fix slow pages first"]
    assert complaint in caplog.text
    assert complaint in amnesia("embed", status=1).err


def test_what_hooks_call_asks_no_model(amnesia, server):
    amnesia.remember("Never log a password", "--global")
    amnesia("embed", "--yes")
    server.texts.clear()
    with open_user_store() as store:
        assert len(matches(store, "password", None)) == 1
    assert server.texts == []


def test_an_endpoint_gets_nothing_from_an_excluded_folder(home, amnesia, server, monkeypatch):
    nda = repository(home / "nda")
    CodexSession(home, "nda", cwd=nda).prompt("the zorblatt merger closes in May").write()
    CodexSession(home, "other").prompt("hello shop").write()
    monkeypatch.chdir(nda)
    amnesia.remember("The zorblatt merger is secret")
    amnesia("ingest")
    amnesia.configure(f"exclude = ['nda']\n{server.settings()}")
    amnesia("embed", "--yes")
    amnesia("run")
    assert amnesia.recall("merger") == ["The zorblatt merger is secret"]
    assert "hello shop" in server.texts
    assert "zorblatt" not in " ".join(server.texts)


def test_a_restore_does_not_turn_an_endpoint_on_again(home, amnesia, server):
    say(home, *SAID)
    amnesia("embed", "--yes")
    amnesia("forget", amnesia.remember("Makes a backup"), "--yes")
    amnesia("embed", "--off")
    (amnesia.folder / "amnesia.db").write_bytes(b"garbage!" * 600)
    amnesia("doctor", "--restore")
    server.texts.clear()
    assert amnesia.json("search", "password")["hits"]
    assert server.texts == []
