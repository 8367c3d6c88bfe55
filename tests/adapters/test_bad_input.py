"""Damaged and odd files, for every client. A broken line costs that line and no more."""

import codecs

import pytest

from tests.builders import BUILDERS, JcodeSession

BOTH = ["first", "second"]


@pytest.fixture(params=BUILDERS, ids=lambda builder: builder.client)
def session(request, home):
    """Its last line holds the second prompt, and nothing else does."""
    built = request.param(home).prompt("first").reply("Done.").wait(seconds=1).prompt("second")
    built.write()
    return built


@pytest.fixture
def rewrite(amnesia, session):
    """Put other bytes in the file, and return the problems as `(line, reason)`."""

    def ingest(*pieces):
        session.path.write_bytes(b"".join(pieces))
        problems = amnesia.json("ingest")["problems"]
        assert all(problem["file"].endswith(session.path.name) for problem in problems)
        return [(problem["line"], problem["reason"]) for problem in problems]

    return ingest


def split(session):
    """All lines but the last, the last, and its number."""
    *head, last = session.content().splitlines(keepends=True)
    return b"".join(head), last, len(head) + 1


def with_field(line, value):
    return line.removesuffix(b"}\n") + b',"extra":' + value + b"}\n"


@pytest.mark.parametrize(
    ("line", "reason"), [(b'{"type": oops\n', "not valid JSON"), (b"[1]\n", "not a JSON object")]
)
def test_a_broken_line_is_reported_once(amnesia, session, rewrite, line, reason):
    head, last, number = split(session)

    assert rewrite(head, line, last) == [(number, reason)]
    assert amnesia.json("ingest")["problems"] == []
    assert amnesia.texts(session) == BOTH


def test_a_record_glued_to_a_torn_one_is_read(amnesia, session, rewrite):
    head, last, number = split(session)

    assert rewrite(head, last[:40], last) == [(number, "not valid JSON")]
    assert amnesia.texts(session) == BOTH


def test_a_half_written_last_line_waits(amnesia, session, rewrite):
    head, last, _ = split(session)
    assert rewrite(head, last[:-9]) == []
    assert amnesia.texts(session) == ["first"]

    assert rewrite(head, last) == []
    assert amnesia.texts(session) == BOTH


@pytest.mark.parametrize(
    "mangle",
    [
        pytest.param(bytes.rstrip, id="no-last-newline"),
        pytest.param(lambda data: data.replace(b"\n", b""), id="records-on-one-line"),
        pytest.param(lambda data: codecs.BOM_UTF8 + data, id="bom"),
        pytest.param(lambda data: data.replace(b"\n", b"\r\n"), id="crlf"),
        pytest.param(lambda data: data.replace(b"\n", b"\n \n"), id="blank-lines"),
        pytest.param(lambda data: data.replace(b"\n", b"\n\0\0"), id="zeros-after-a-crash"),
    ],
)
def test_an_untidy_file_is_read(amnesia, session, rewrite, mangle):
    assert rewrite(mangle(session.content())) == []
    assert amnesia.texts(session) == BOTH


@pytest.mark.parametrize(
    ("written", "read"),
    [
        pytest.param(b"caf\xe9 menu", "caf\ufffd menu", id="bad-utf-8"),
        pytest.param(rb"\ud83d\ude00 cut \ud83d", "\U0001f600 cut \ufffd", id="lone-surrogate"),
    ],
)
def test_a_bad_character_costs_that_character(amnesia, session, rewrite, written, read):
    assert rewrite(session.content().replace(b"second", written)) == []
    assert amnesia.texts(session) == ["first", read]


def test_a_unicode_line_separator_ends_no_line(amnesia, session, rewrite):
    assert rewrite(session.content().replace(b"second", "one\u2028two".encode())) == []
    assert amnesia.texts(session)[1].split() == ["one", "two"]


def test_a_time_of_the_wrong_type_costs_only_the_time(amnesia, session, rewrite):
    session.records[-1]["timestamp"] = ["soon"]

    assert rewrite(session.content()) == []
    assert amnesia.texts(session) == BOTH


def test_a_20_mb_line_is_read(amnesia, session, rewrite):
    head, last, _ = split(session)

    assert rewrite(head, with_field(last, b'"' + b"A" * 20_000_000 + b'"')) == []
    assert amnesia.texts(session) == BOTH


def test_a_line_past_the_size_limit_is_skipped(amnesia, session, rewrite):
    head, last, number = split(session)

    assert rewrite(head, b"x" * (65 << 20), b"\n", last) == [(number, "longer than 64 MiB")]
    assert amnesia.texts(session) == BOTH
    session.path.unlink()  # pytest keeps its last few temporary folders


def test_nesting_is_read_up_to_the_limit_and_refused_far_past_it(amnesia, session, rewrite):
    head, last, number = split(session)
    too_deep, deep = (with_field(last, b"[" * depth + b"]" * depth) for depth in (200_000, 511))

    assert rewrite(head, too_deep, deep) == [(number, "nested more than 512 levels deep")]
    assert amnesia.texts(session) == BOTH


def test_utf_16_is_refused_by_name(session, rewrite):
    ((_, reason),) = rewrite(session.content().decode().encode("utf-16"))

    assert "UTF-16" in reason


def test_an_empty_file_is_no_problem(rewrite):
    assert rewrite() == []


def test_a_jcode_snapshot_may_be_untidy_too(amnesia, home):
    session = JcodeSession(home).prompt("first").fold()
    saved = session.write().read_bytes().replace(b"first", rb"cut \ud83d")
    session.snapshot.write_bytes(codecs.BOM_UTF8 + saved.replace(b'", "', b'",\r\n"'))

    assert amnesia.texts(session) == ["cut \ufffd"]
