from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from amnesia.web import prose

TAGS = """
    p br hr h3 em strong s code pre ul ol li blockquote table thead tbody tr th td a mark span
"""
PIECES = (
    *("<script>", "<img src=x>", "&lt;b&gt;", '"', "![", "[", "](", ")", "<", ">", "`", "```"),
    *("javascript:x", "https://a.example/", "/api/run", "//a.example", ' "x" onclick="y"'),
    *("\n", "\n\n", "    ", "# ", "- ", "**", "|", "\n|-:|\n", "[pasted 3 lines #ab]", "word"),
)


class Inspector(HTMLParser):
    def handle_starttag(self, tag, attrs):
        assert tag in TAGS.split()
        assert dict(attrs).keys() <= {"href", "title", "rel", "class", "start"}
        assert dict(attrs).get("href", "https://").startswith("https://")


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_no_text_makes_markup_of_its_own(text):
    for shown in prose.markdown, prose.typed:
        Inspector().feed(shown(text, prose.words_of("script word img")))


@pytest.mark.parametrize(
    ("query", "text", "marked"),
    [
        ("a cat", "a category of Cats", ["Cats"]),
        ("to be", "to be or beyond", ["to", "be"]),
        ("user", "call fetchUser, not abuser", ["fetchUser"]),
        ("zepp", "the zeppelin", ["zeppelin"]),
        ("the user's cart", "it's the user's cart", ["user", "cart"]),
        ("src/app.py", "see src/app.py", ["src", "app", "py"]),
        ("数据库", "请用数据库迁移", ["数据库"]),
        ("((", "a (( b", []),
    ],
)
def test_the_words_of_a_search(query, text, marked):
    assert [text[start:end] for start, end in prose.words_of(query)(text)] == marked


def test_a_quote_is_marked_across_styles():
    shown = prose.markdown("So **we use** `pnpm` here.", prose.passages(["we use** `pnpm`"]))
    assert shown == (
        "<p>So <strong><mark>we use</mark></strong><mark> </mark>"
        "<code><mark>pnpm</mark></code> here.</p>\n"
    )


def test_a_pipe_in_a_cells_code_loses_nothing():
    shown = prose.markdown("| Type |\n|---|\n| `a|b` or `c\\|d` |")
    assert "<td><code>a|b</code> or <code>c|d</code></td>" in shown
