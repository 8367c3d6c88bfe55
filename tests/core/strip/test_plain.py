"""Private blocks, unprintable characters and length."""

import pytest

from amnesia.core.strip.stripper import Stripper

strip = Stripper().text


@pytest.mark.parametrize(
    ("text", "stripped"),
    [
        ("a <private>b</private> c", "a [private] c"),
        ("a <PRIVATE>b\nc</Private > d", "a [private] d"),
        ("a <private>b</private> c <private>d</private>", "a [private] c [private]"),
        ("a <private>b<private>c</private>d</private> e", "a [private] e"),
        ("a <private>b\n\nnever closed", "a [private]"),
        ("a <pri\u200bvate>b", "a [private]"),
        ("a <private>\n```\nb</private> c", "a [private] c"),
        ("a <privateer> b", "a <privateer> b"),
    ],
)
def test_private_blocks_go(text, stripped):
    assert strip(text) == stripped


@pytest.mark.parametrize(
    ("text", "stripped"),
    [
        ("\x1b[1;31mred\x1b[0m", "red"),
        ("\x1b]0;title\x07text", "text"),
        ("\x1b]8;;https://example.com\x1b\\link", "link"),
        ("cut short\x1b[ /home/ada", "cut short [path]"),
        ("a\0b\x07c\x9bd", "abcd"),
        ("a\u202eb\ud800c", "abc"),
        ("a\r\nb\tc", "a\nb\tc"),
        ("👩\u200d💻 می\u200cروم", "👩\u200d💻 می\u200cروم"),
    ],
)
def test_only_what_is_printable_stays(text, stripped):
    assert strip(text) == stripped


@pytest.mark.parametrize("typed", [True, False])
def test_long_text_loses_its_middle(typed):
    stripped = strip("To begin, " + "more words " * 2000 + "so use tabs.", typed=typed)
    assert stripped.startswith("To begin, ")
    assert stripped.endswith("so use tabs.")
    assert " […] " in stripped
    assert 3900 < len(stripped) <= 4000


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Fix\n  the cart", "Fix the cart"),
        ("Read /home/ada/acme.txt <private>b", "Read [path] [private]"),
        ("Move src/cart", "Move [path]"),
        ("feature/login", "feature/login"),
    ],
)
def test_a_label_is_one_stripped_line(text, label):
    assert Stripper(keep_relative_paths=False).label(text) == label


HUGE = 3_000_000


@pytest.mark.parametrize("filler", ["\n", "x = 1\n", "word ", "字"])
def test_a_huge_text_keeps_both_its_ends(filler):
    stripped = strip("To begin with\n" + filler * (HUGE // len(filler)) + "\nso use tabs")
    assert stripped.startswith("To begin with")
    assert stripped.endswith("so use tabs")
    assert strip(stripped) == stripped


@pytest.mark.parametrize("opening", ["<Private>", "```", "<pasted_content>"])
@pytest.mark.parametrize("at", [0, HUGE // 2, HUGE])
def test_cutting_a_huge_text_uncovers_no_block(opening, at):
    assert "walrus" not in strip(
        "see" + "\n" * at + f"\n{opening}\n" + "\n" * (HUGE - at) + "walrus"
    )
