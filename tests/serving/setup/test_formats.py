"""An edit changes one value, and taking it out again gives back the settings and comments."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from amnesia.core.errors import AmnesiaError
from amnesia.core.user_files import with_block, without_block
from amnesia.serving.setup.formats.document import Document

SERVER = ("servers", "new"), {"command": "/é/python", "args": ["-m", "a: b # c"]}
HOOK = {"command": "run"}

LAYOUTS = [
    (".json", "{}\n"),
    (".json", '{"servers": {}}'),
    (".json", '{"servers":{"a":1},"hooks":[1]}'),
    (".json", '{\n\t"a": "http://x/*,}", // why\n\t"hooks": [\n\t\t1 /* one */\n\t]\n}\n'),
    (".json", '// top\n{\n    "servers": {\n        "a": {},\n        // "b": {},\n    },\n}\n'),
    (".json", "{\n  // nothing yet\n}\n"),
    (".json", '{ "hooks": [ 1, ], "servers": { "a": 1 } }'),
    (".toml", ""),
    (".toml", "a = nan # odd\n[servers.a]\nb = 'c'\n\n# about z\n[z]\n"),
    (".toml", "servers.a.b = 1\n"),
    (".toml", "[servers]\n"),
    (".yaml", "# only a comment\n"),
    (".yaml", "servers: {}  # none yet\nhooks: []\nz:   'kept'\n"),
    (".yaml", "servers:\n    a:   # first\n        b: yes\n\n# about hooks\nhooks:\n- x\n- y: 1\n"),
    (".yaml", "---\na: &a {b: 1}\nservers:\n  a: *a\nhooks:\n  - |\n    text\n\nz:\n# the end\n"),
]


@pytest.mark.parametrize(("suffix", "text"), LAYOUTS)
def test_adding_and_dropping_gives_back_settings_and_comments(suffix, text):
    original, document = (Document(Path(f"f{suffix}"), text) for _ in range(2))
    additions = [SERVER]
    if suffix != ".toml":
        additions.append((("hooks", len(document.collection(("hooks",), list))), HOOK))
    for keys, value in additions:
        document.put(keys, value)
        assert Document(Path(f"f{suffix}"), document.text).get(keys) == value
    for keys, _ in additions:
        document.drop(keys, original)
    assert Document(Path(f"f{suffix}"), document.text).get(()) == original.get(())
    assert re.findall("#.*", document.text) == re.findall("#.*", text)
    assert suffix != ".json" or document.text == text


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".json", '{"servers": null} // kept'),
        (".json", "// kept"),
        (".toml", "servers = { a = { b = 1 } } # kept"),
        (".yaml", "servers: # kept\nz: 1"),
        (".yaml", "servers: {a: 1, # kept\n  b: 2}\n"),
        (".yaml", "# kept\n{}\n"),
    ],
)
def test_an_unusual_layout_keeps_its_comment(suffix, text):
    document = Document(Path(f"f{suffix}"), text)
    document.put(*SERVER)
    document.put((*SERVER[0], "args"), ["moved"])
    document.drop(SERVER[0], Document(Path(f"f{suffix}"), ""))
    assert "kept" in document.text


def test_a_comment_written_below_a_toml_table_outlives_it():
    text = "[servers.new]\na = 1\n[servers.new.env]\nb = 2\n\n# about z\n[z]\n"
    document = Document(Path("f.toml"), text)
    document.drop(SERVER[0], Document(Path("f.toml"), ""))
    assert document.text == "# about z\n[z]\n"


def test_a_yaml_setting_given_twice_is_not_lost():
    document = Document(Path("f.yaml"), "a: 1\na: 2\n")
    with pytest.raises(AmnesiaError, match="Mend line 2"):
        document.put(*SERVER)


def test_a_comment_below_a_yaml_entry_outlives_it():
    document = Document(Path("f.yaml"), "servers:\n  new:\n    a: 1 # why\n\n# about z\nz: 1\n")
    document.drop(SERVER[0], Document(Path("f.yaml"), ""))
    assert document.text == "# why\n# about z\nz: 1\n"


def test_an_edit_that_would_reach_another_setting_is_refused():
    document = Document(Path("f.yaml"), "servers: &shared\n  a: 1\nother: *shared\n")
    with pytest.raises(AmnesiaError, match="cannot be changed alone"):
        document.put(*SERVER)


_TEXT = st.text('ab/*"\\,:{}[] \né', max_size=6)
_VALUES = st.recursive(
    st.none() | st.integers() | _TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_TEXT, inner, max_size=3),
    max_leaves=8,
)


@given(st.dictionaries(_TEXT, _VALUES), st.sampled_from([None, 2, 4, "\t"]))
def test_any_json_comes_back(data, indent):
    text = json.dumps(data, indent=indent)
    document = Document(Path("f.json"), text)
    document.put(*SERVER)
    assert json.loads(document.text) == data | {"servers": {"new": SERVER[1]}}
    document.drop(SERVER[0], Document(Path("f.json"), text))
    assert document.text == text


@pytest.mark.parametrize("text", ["", "mine\n", "mine\n\n", "See <!-- amnesia:a:begin --> here\n"])
def test_a_block_is_replaced_in_place_and_leaves_no_trace(text):
    once = with_block(text, "a", "old")
    assert with_block(once + "after\n", "a", r"\1") == once.replace("old", r"\1") + "after\n"
    assert without_block(once, "b") == once
    assert without_block(once, "a") == text


def test_a_block_without_its_end_is_refused():
    with pytest.raises(AmnesiaError, match="Mend or delete"):
        without_block("<!-- amnesia:a:begin -->\nmine\n", "a")
