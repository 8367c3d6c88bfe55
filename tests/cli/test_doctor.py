from tests.builders import CodexSession
from tests.habits import work


def said(amnesia):
    return " ".join(amnesia("doctor").out.split())


def test_it_says_what_was_found_where_and_what_is_stored(home, amnesia):
    work(home, client=CodexSession)
    assert "Not read to the end yet: 1 transcript" in said(amnesia)
    amnesia("ingest")
    after = said(amnesia)
    assert f"{home / '.codex'}: 1 transcript" in after
    assert f"jcode: {home / '.jcode'}" in after
    assert "Stored: 1 session, 2 Mar 2026" in after
    assert "Sound." in after
    assert "Not read" not in after


def test_it_remembers_the_problems_of_earlier_ingests(home, amnesia):
    session = work(home, minutes=0).add({"type": "hologram"})
    session.path.write_bytes(session.content() + b"{broken\n" * 25)
    assert "(and 24 more in this file)" in amnesia("ingest").err
    checkup = amnesia.json("doctor")
    assert checkup["problems"][0] == {
        "file": str(session.path),
        "line": 4,
        "reason": "not valid JSON",
    }
    assert checkup["problems"][-1]["reason"] == "has 5 more problems"
    assert checkup["clients"][0]["unknown_records"] == {"hologram": 1}


def test_it_warns_that_claude_code_deletes_transcripts(home, amnesia):
    work(home)
    assert "deletes transcripts after 30 days" in said(amnesia)
    (home / ".claude" / "settings.json").write_text('{"cleanupPeriodDays": 3650}')
    assert "deletes transcripts" not in said(amnesia)
