"""A rule that a hook notes comes back whole."""

from dataclasses import MISSING, fields, replace

from amnesia.core import journal
from amnesia.core.belief import PERSON, WORDING, Claim, Evidence, Origin, Status, Type
from amnesia.serving import notes

EVIDENCE = Evidence("codex:a", 7, 1_750_000_000_000, "use uv")


def test_every_field_of_a_claim_comes_back(amnesia):
    status = next(status for status in Status if status is not Status.ACTIVE)
    claim = Claim(
        "Use uv",
        Type.PITFALL,
        None,
        PERSON,
        (EVIDENCE,),
        Origin.STATED,
        status,
        0.5,
        "t",
        ("a",),
        9,
    )
    claim = replace(claim, triggers=("program:uv",))
    assert all(f.default is MISSING or getattr(claim, f.name) != f.default for f in fields(Claim))
    notes.note_rule(amnesia.folder, 1, claim, "")
    assert repr(notes.rules(amnesia.folder)) == repr({1: (claim, None)})


def test_a_rule_spooled_as_a_list_is_read(amnesia):
    claim = ["Use uv", "preference", "active", 0.5, "uv"]
    entry = {"rule": 1, "folder": None, "claim": claim, "evidence": [list(EVIDENCE)]}
    journal.add(amnesia.folder, "spool/notes", entry)
    expected = Claim(
        "Use uv", Type.PREFERENCE, None, WORDING, (EVIDENCE,), strength=0.5, topic="uv"
    )
    assert notes.rules(amnesia.folder) == {1: (expected, None)}
