"""Pasted code and output leave a marker, whose fingerprint tells one error from another."""

import re

import pytest

from amnesia.core.strip.stripper import Stripper

strip = Stripper().text

PASTES = {
    "python": "import os\n\ndef main():\n    return os.getcwd()",
    "javascript": "const total = items.length;\nif (total) {\n  render(total);\n}",
    "go": 'func main() {\n\tfmt.Println("hello there my good old friend")\n}',
    "json": '{\n  "name": "shop",\n  "private": true\n}',
    "yaml": "  web:\n    image: shop\n    restart: always",
    "sql": "SELECT id\nFROM orders\nWHERE total > 5",
    "env": "HOST=db\nPORT=5432\nMODE=dev",
    "diff": "@@ -1,2 +1,2 @@\n-the old words of this line\n+the new words of this line",
    "traceback": 'Traceback (most recent call last):\n  File "a.py", line 3\n    go()\nKeyError: 7',
    "log": "12:00:01 starting\n12:00:02 listening on a port\n12:00:03 stopped",
    "progress": "\n".join(f"mirror: sent {n} objects, {n * 7} reused so far" for n in range(4)),
}


def outline(text, *, typed=True):
    return re.sub(r"\[pasted \d+ lines?(?: #[\da-f]{8})?\]", "[pasted]", strip(text, typed=typed))


def fingerprint(output):
    return re.search(r"#(\w+)", strip(f"```\n{output}\n```"))[1]


@pytest.mark.parametrize("typed", [True, False])
@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("see\n```py\ncode\n```\nwhy?", "see\n[pasted]\nwhy?"),
        ("see\r\n```\r\ncode\r\n```\r\nwhy?", "see\n[pasted]\nwhy?"),
        ("see\n~~~\ncode\n~~~\nwhy?", "see\n[pasted]\nwhy?"),
        ("see\n```\nnever closed", "see\n[pasted]"),
        ("see: ```\nnever closed", "see: [pasted]"),
        ("see ```\ncode```\nwhy?", "see [pasted]\nwhy?"),
        ("see ```## Notes\nmore `code` here``` why?", "see [pasted] why?"),
        ("see\n```\ncode``` why?", "see\n[pasted] why?"),
        ("看```\ncode\n```\nwhy?", "看[pasted]\nwhy?"),
        ("see ```" + "a long `quoted` remark " * 5 + "``` why?", "see [pasted] why?"),
        ("see\n````\n```\ncode\n```\n````\nwhy?", "see\n[pasted]\nwhy?"),
        ("see\n```md\n```sh\ncode\n```\nmore\n```\nwhy?", "see\n[pasted]\nwhy?"),
        ('see\n```\nfence = "```"\ncode\n```\nwhy?', "see\n[pasted]\nwhy?"),
        ("```\na\n```\nor\n```\nb\n```", "[pasted]\nor\n[pasted]"),
        ("see <pasted_content>any words</pasted_content> why?", "see [pasted] why?"),
    ],
)
def test_a_fenced_or_tagged_block_leaves_a_marker(text, left, typed):
    assert outline(text, typed=typed) == left


@pytest.mark.parametrize("paste", PASTES.values(), ids=PASTES)
def test_a_bare_paste_leaves_a_marker(paste):
    assert outline(f"Look at this:\n{paste}\nWhat is wrong?") == (
        "Look at this:\n[pasted]\nWhat is wrong?"
    )


def test_a_remark_between_two_pastes_stays():
    text = f"{PASTES['python']}\n\nand then it prints this\n\n{PASTES['traceback']}"
    assert outline(text) == "[pasted]\n\nand then it prints this\n\n[pasted]"


def test_the_marker_counts_lines():
    assert strip("```\na\nb\nc\n```").startswith("[pasted 3 lines #")


@pytest.mark.parametrize(
    "text",
    [
        "call `total(items)` or ```sum(items)``` instead",
        "always use ```python fences\nand keep them short",
        "wrap the answer in ```",
        "Plan:\n- add parse()\n- call it from main()\n- ship",
        "1. fix test 1 on line 10 of the cart\n2. fix test 2 on line 20 of the cart\n3. rest",
        "yes\nno\nmaybe",
        "先修复登录问题\n然后运行测试\n最后提交代码",
        "Error: that is not what I asked for.\nPlease undo it.\nThen try again.",
        "NEVER push to main\nCREATE a branch for every single change\nUPDATE the docs as you go",
    ],
)
def test_the_persons_own_words_stay(text):
    assert strip(text) == text


@pytest.mark.parametrize(
    ("first", "again"),
    [
        ("12:00:01 error: no disk after 1.5s", "18:30:59 error: no disk after 20ms"),
        ("/home/a/x.py:3: KeyError: 'id'", "/home/b/x.py:9: KeyError: 'id'"),
        ("cannot open /tmp/run-kqzw", "cannot open /tmp/run-mxvt"),
        ("panic at 0xc000123abc", "panic at 0xc000fed321"),
        ("FAIL cart\nFAIL login", "FAIL login\nFAIL cart"),
        ("$ make\nerror: no disk", "building\n\x1b[31merror\x1b[0m: no disk"),
    ],
)
def test_the_same_error_has_the_same_fingerprint(first, again):
    assert fingerprint(first) == fingerprint(again)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("KeyError: 'id'", "KeyError: 'name'"),
        ("FAIL cart\nexit code 1", "FAIL login\nexit code 1"),
        ("no disk\nexit code 1", "no network\nexit code 1"),
        ("error TS2304", "error TS2551"),
        ("error[E0382]", "error[E0499]"),
        ("request failed with status 404", "request failed with status 500"),
        ("FAILED tests/a.py::test_cart", "FAILED tests/a.py::test_login"),
        ("Cannot find module './cart'", "Cannot find module './login'"),
    ],
)
def test_different_errors_have_different_fingerprints(one, other):
    assert fingerprint(f"{one}\nbuild failed") != fingerprint(f"{other}\nbuild failed")


@pytest.mark.parametrize("typed", [True, False])
@pytest.mark.parametrize(
    ("language", "command"),
    [("", "just lint"), ("", "./gradlew test"), ("bash", "acmectl sync"), ("", "tox -e py312")],
)
def test_a_fenced_command_becomes_inline_code(language, command, typed):
    text = f"first run\n```{language}\n{command}\n```\nand wait"
    assert strip(text, typed=typed) == f"first run\n`{command}`\nand wait"


@pytest.mark.parametrize("block", ["py\nprint(total)", "\nnpm error missing: test", "sh\nls\npwd"])
def test_other_fenced_lines_still_go(block):
    assert outline(f"```{block}\n```") == "[pasted]"


def test_a_fenced_command_loses_its_secrets_and_paths():
    text = "```sh\nredis-cli -a swordfish --rdb /srv/acme/dump.rdb\n```"
    assert strip(text) == "`redis-cli -a [secret] --rdb [path]`"


def test_a_fingerprint_cannot_confirm_a_guessed_password():
    assert strip("```\nswordfish\n```") == "[pasted 1 line]"
    assert fingerprint("user: ada\npassword: swordfish") == fingerprint("user: ada\npassword: tuna")
