import pytest

from amnesia.core import language


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Use uv. Why?  It is fast!", ["Use uv.", "Why?", "It is fast!"]),
        ("Pin it, e.g. to 3.11. E.g. here.", ["Pin it, e.g. to 3.11.", "E.g. here."]),
        ("不要用pip。为什么？！好", ["不要用pip。", "为什么？！", "好"]),
        (" one\r\n\r\nsee app.py \n", ["one", "see app.py"]),
        (" \n", []),
    ],
)
def test_sentences(text, expected):
    assert language.sentences(text) == expected


def test_stems_join_the_forms_of_a_word_and_nothing_else():
    assert len(language.stems("use used using")) == len(language.stems("try tried")) == 1
    assert len(language.stems("note not string str plane plan")) == 6
