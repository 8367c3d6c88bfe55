"""Requests written to a folder, and the answers that come back."""

import json
import re
from pathlib import Path

import pytest

from tests.habits import proposal, say


@pytest.fixture
def ask(amnesia):
    def next_round():
        listed = amnesia.json("distill", "--requests", "work")["requests"]
        return [(Path(its["request"]).read_text("utf-8"), Path(its["answer"])) for its in listed]

    return next_round


def take(amnesia):
    return amnesia.json("distill", "--answers", "work")


def test_rounds_go_on_until_none_is_left_and_each_knows_the_last(home, amnesia, ask):
    amnesia.configure("[model]\nbatch_tokens = 1000")
    old, new = (
        say(home, n, f"use {n} here " + "many words " * 130, day=d)
        for n, d in (("tabs", 2), ("uv", 3))
    )
    ((first, answer),) = ask()
    assert ask() == [(first, answer)]
    answer.write_text(json.dumps({"beliefs": [proposal("Use uv.", (new, "use uv"))]}))
    assert take(amnesia)["waiting"] == 1
    ((second, answer),) = ask()
    assert "Use uv." in second
    answer.write_text(json.dumps({"beliefs": [proposal("Use tabs.", (old, "use tabs"))]}))
    assert take(amnesia)["bad_answers"] == []
    ((third, answer),) = ask()
    assert '"guesses"' in third
    answer.write_text('{"beliefs": []}')
    take(amnesia)
    assert (ask(), list(Path("work").iterdir())) == ([], [])
    assert set(amnesia.beliefs()) == {"Use uv.", "Use tabs."}
    assert amnesia.json("doctor")["model"]["spending"]["requests_today"] == 3


def test_the_last_answer_ends_with_the_brief_and_nothing_asks_for_more(home, amnesia, ask):
    session = say(home, "a", "use tabs")
    assert "amnesia distill" in amnesia("setup", "--client", "codex", "--yes").out
    ((_, answer),) = ask()
    belief = proposal("Use tabs.", (session, "use tabs"), confidence=0.91)
    answer.write_text(json.dumps({"beliefs": [belief]}))
    assert "] Use tabs. (inferred)" in amnesia("distill", "--answers", "work").out
    assert "`amnesia distill`" not in amnesia("setup", "--client", "claude-code", "--yes").out
    why = " ".join(amnesia("why", amnesia.beliefs()["Use tabs."]["id"]).out.split())
    shown, derived = re.findall(r"(?:Confidence|makes) (0\.\d+)", why)
    assert (shown, "from a model's answer file" in why) == (derived, True)
    assert "Unpriced" not in amnesia("doctor").out


@pytest.mark.parametrize(
    "form", ["{}", "\ufeff{}\r\n", "```json\r\n{}\r\n```", "Here it is:\n\n```\n{}\n```\nDone."]
)
def test_an_answer_is_taken_however_it_was_saved(home, amnesia, ask, form):
    session = say(home, "a", "use tabs")
    ((_, answer),) = ask()
    answer.write_bytes(
        form.format(
            json.dumps({"beliefs": [proposal("Use `tabs`.", (session, "use tabs"))]})
        ).encode()
    )
    assert take(amnesia)["added"] == 1
    assert "is repeated" in take(amnesia)["bad_answers"][0]
    assert amnesia.beliefs()["Use `tabs`."]["author"] == "model:files"


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (None, "is missing"),
        (b'{"beliefs": [', "is malformed: it is not JSON"),
        (b"[" * 100_000, "is malformed"),
        (b'{"rules": []}', "no list of beliefs"),
        (b"caf\xe9", "Save it as UTF-8"),
        (b" " * 1_000_001, "is over 1 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_answer_is_named_and_loses_nothing(home, amnesia, ask, content, named):
    say(home, "a", "use tabs")
    ((_, answer),) = before = ask()
    if content:
        answer.write_bytes(content)
    (warning,) = take(amnesia)["bad_answers"]
    assert warning.startswith(answer.name)
    assert named in warning
    assert ask() == before


def test_an_answer_about_a_forgotten_session_is_stale(home, amnesia, ask):
    session = say(home, "a", "use tabs")
    ((_, answer),) = ask()
    amnesia("forget", session.session_id, "--yes")
    answer.write_text(json.dumps({"beliefs": [proposal("Use tabs.", (session, "use tabs"))]}))
    assert "is stale" in take(amnesia)["bad_answers"][0]
    assert amnesia.beliefs() == {}


def test_what_was_said_after_the_request_stays_unread(home, amnesia, ask):
    session = say(home, "a", "use tabs")
    ((_, answer),) = ask()
    session.prompt("and short names").write()
    amnesia("ingest")
    answer.write_text('{"beliefs": []}')
    take(amnesia)
    ((text, _),) = ask()
    assert ("short names" in text, "use tabs" in text) == (True, False)


def test_a_folder_without_requests_is_explained(amnesia):
    assert "--requests DIR" in amnesia("distill", "--answers", "nowhere", status=1).err
    amnesia("distill", "--answers", "a", "--requests", "b", status=2)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_labels_accents_and_nulls_are_read_as_meant(home, amnesia, ask, encoding):
    session = say(home, "a", "use tabs in the caf\u00e9")
    ((_, answer),) = ask()
    loose = {"kind": " Preference.", "scope": "Everywhere", "confidence": None}
    found = proposal("Use tabs.", (session, "in the cafe\u0301"), **loose)
    answer.write_text(json.dumps({"beliefs": [found]}, ensure_ascii=False), encoding)
    take(amnesia)
    belief = amnesia.beliefs()["Use tabs."]
    assert (belief["type"], belief["project"]) == ("preference", None)
    assert belief["evidence"][0]["quote"] == "in the caf\u00e9"


def test_broken_json_is_refused_with_its_place(home, amnesia, ask):
    say(home, "a", "use tabs")
    ((_, answer),) = ask()
    answer.write_text('{\n"beliefs": [],}')
    assert "trailing comma at line 2" in amnesia("distill", "--answers", "work").err
