import pytest

from amnesia.core.belief import Type
from amnesia.core.strip.stripper import Stripper
from amnesia.memory.team.rule_file import Rule, parse


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Test first, because CI is slow", "because CI is slow"),
        ("Test first because CI is slow.", "because CI is slow."),
        ("Test first, so that CI passes", "so that CI passes"),
        ("Test first. because of CI", None),
        ('Quote """ and \\n in 日本語 # too', None),
    ],
)
def test_a_rule_reads_back_with_its_reason(text, reason):
    rule = Rule(text, Type.PITFALL, ("failure:3fa9c1d2", "path:*.sql"))
    written = rule.as_toml()
    assert parse(written, Stripper()) == (rule, [])
    assert f'reason = "{reason}"' in written if reason else "reason" not in written


def test_a_rule_is_read_as_notepad_saves_it():
    rule, _ = parse('\ufeffrule = """Use\r\npnpm"""\r\ntype = "fact"\r\n', Stripper())
    assert rule == Rule("Use pnpm", Type.FACT, ())


def test_files_that_differ_at_all_have_different_names():
    rule = Rule("Use pnpm", Type.CONVENTION, ())
    others = [{"text": "Use pnpm."}, {"type": Type.FACT}, {"triggers": ("program:npm",)}, {}]
    assert len({rule._replace(**other).file_name for other in others}) == 4
