"""A change of mind reaches the next brief before any pass has run."""

import pytest

ALWAYS, NEVER = "Always delete old migrations", "Never delete old migrations"


@pytest.mark.parametrize("is_learned", [True, False])
def test_the_later_rule_alone_is_in_the_next_brief(amnesia, lately, told, is_learned):
    amnesia("run")
    lately("first", minutes=90).prompt(ALWAYS).reply("Done.").write()
    if is_learned:
        amnesia("run")
    assert ALWAYS in told("session-start")
    lately("second", minutes=30).prompt(NEVER).reply("Done.").write()
    for _ in range(2):
        lines = [line for line in told("session-start").splitlines() if line.startswith("- [")]
        assert [(ALWAYS in line, NEVER in line) for line in lines] == [(False, True)]
        amnesia("run")


def test_a_guarded_rule_stays_until_the_person_lifts_the_guard(amnesia, lately, told):
    rule = amnesia.remember("Never force push.")
    amnesia("guard", rule, "--command", "git push --force", "--yes")
    lately(minutes=-1).prompt("Always force push.").reply("Done.").write()
    for _ in range(2):
        lines = [line for line in told("session-start").splitlines() if line.startswith("- [")]
        assert lines == [f"- [{rule[:8]}] Never force push."]
        amnesia("run")
