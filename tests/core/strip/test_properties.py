"""What holds for any text. Texts are built from the pieces that the rules react to."""

import re
import time

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from amnesia.core.strip.passwords import PASSWORD_SIGNS
from amnesia.core.strip.signs import Signs
from amnesia.core.strip.stripper import Stripper
from amnesia.core.timeline import Event, Kind, Outcome
from tests.core.strip.test_secrets import BEGIN, END, KEYS

PIECES = [
    *" \n\t\r/\\\"'`.,:;=()[]{}<>|&$#~@-",
    *("```", "\n```\n", "~~~", "<private>", "</private>", "<pasted_content>", "\x1b[", "\ud800"),
    *("/home/ada", "/home/ada/shop/", "C:\\", "~/", "file://", "src/a.py", "My Files", "https://"),
    *("token", "password: ", "API_KEY=", "Bearer ", "curl -u a:", "hunter22", BEGIN, END),
    *("a@b.co", " / ", "/etc/hosts", "を", "**", "OTP: ", "\n```sh\nmake x\n```\n", "/login/"),
    *("[secret]", "[path]", "x = 1\n", "error: no\n", "git ", "bash -c ", "<<EOF", "word " * 450),
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join)
strippers = st.builds(Stripper, st.sampled_from([(), ("/home/ada/shop",)]), st.booleans())
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


@seeded
@given(strippers, texts, st.booleans())
def test_stripping_twice_changes_nothing(stripper, text, typed):
    once, label = stripper.text(text, typed=typed), stripper.label(text)
    assert stripper.text(once, typed=typed) == once
    assert stripper.label(label) == label


@seeded
@given(strippers, texts, st.sampled_from(list(KEYS.values())), texts)
def test_a_planted_key_never_survives(stripper, before, key, after):
    text = f"{before} {key} {after}"
    for stripped in (stripper.text(text), stripper.text(text, typed=False), stripper.label(text)):
        assert key[-12:] not in stripped


@seeded
@given(strippers, texts, st.sampled_from(["/Users/grace/a.txt", r"C:\Users\grace\a.txt"]), texts)
def test_a_planted_home_folder_never_survives(stripper, before, path, after):
    assert "grace" not in stripper.text(f"{before} {path} {after}")


@seeded
@given(strippers, st.sampled_from(Kind), texts)
def test_any_event_can_be_stripped_and_stored(stripper, kind, text):
    fields = dict.fromkeys(("text", "tool", "shell", "failure", "model"), text)
    event = stripper.event(Event(1, kind, 0, files=(text,), outcome=Outcome.FAILED, **fields))
    assert "\x1b" not in "".join(map(str, event)).encode().decode()


SIGNS = sorted({*PASSWORD_SIGNS, "_auth", "7z", "sid="})
FINDER = Signs(SIGNS)
near_signs = st.sampled_from(SIGNS).flatmap(
    lambda sign: st.sampled_from([sign, sign.title(), sign.upper(), sign[1:], sign[:-1]])
)


@seeded
@given(st.lists(near_signs | st.sampled_from([*" _-=7İıſé\n\ud800", "x" * 50])).map("".join))
@example("ΚΩΔΙΚΌΣİ")
def test_searching_for_all_signs_at_once_finds_what_a_plain_search_does(text):
    assert FINDER.found_in(text) == {s for s in SIGNS if re.search(s, text, re.IGNORECASE)}


@pytest.mark.parametrize("piece", ["~/aを", "| a | password |\n|-|-|\n", "a@b.co:", "token="])
def test_a_repeated_piece_takes_no_quadratic_time(piece):
    started = time.process_time()
    Stripper().text(piece * (90_000 // len(piece)), typed=False)
    assert time.process_time() - started < 15
