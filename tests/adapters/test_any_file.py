"""What holds for any file: no field can crash a read, and how reads are split does not matter."""

import json
import random
from itertools import accumulate, pairwise

import pytest

from tests.adapters.samples import SAMPLES, jcode
from tests.builders import json_lines

WRONG_VALUES = (None, True, -1, 10**30, 1.5e300, "", "text", [], [None, [1], {}], {}, {"type": []})


def mutations(value):
    """Yields the value once for each of its parts and each wrong value put in that part's place."""
    if isinstance(value, dict):
        for name, part in value.items():
            yield from (value | {name: wrong} for wrong in (*WRONG_VALUES, *mutations(part)))
    elif isinstance(value, list):
        for n, part in enumerate(value):
            for wrong in (*WRONG_VALUES, *mutations(part)):
                yield [*value[:n], wrong, *value[n + 1 :]]


def faults(amnesia):
    return [p for p in amnesia.json("ingest")["problems"] if "fault in Amnesia" in p["reason"]]


@pytest.mark.parametrize("sample", SAMPLES)
def test_no_field_of_the_wrong_type_is_a_fault(amnesia, home, sample):
    """Each record is followed by every mutation of itself."""
    session = sample(home)
    records = map(json.loads, session.content().splitlines())
    lines = [line for record in records for line in (record, *mutations(record))]
    session.write().write_bytes(json_lines(*lines))

    assert faults(amnesia) == []


@pytest.mark.parametrize("sample", SAMPLES)
def test_no_mix_of_wrong_fields_is_a_fault(amnesia, home, sample):
    """Here mutations take their records' place, so a header or a call can be the one hit."""
    chance = random.Random(0)
    records = map(json.loads, sample(home).content().splitlines())
    choices = [(record, list(mutations(record))) for record in records]
    for number in range(60):
        lines = (chance.choice(wrong) if chance.random() < 0.5 else ok for ok, wrong in choices)
        sample(home, f"s{number}").write().write_bytes(json_lines(*lines))

    assert faults(amnesia) == []
    amnesia("sessions", "--all")


def test_no_wrong_field_in_a_jcode_snapshot_is_a_fault(amnesia, home):
    snapshot = jcode(home).fold().write()
    mutated = list(mutations(json.loads(snapshot.read_bytes())))
    for number, saved in enumerate(random.Random(0).sample(mutated, 300)):
        snapshot.with_stem(f"s{number}").write_bytes(json_lines(saved))

    assert faults(amnesia) == []


def at_line_ends(content):
    return list(accumulate(map(len, content.splitlines(keepends=True))))


def anywhere(content):
    inside_a_character = content.index("é".encode()) + 1
    before_a_newline = content.index(b"\n")
    chosen = random.Random(0).sample(range(len(content)), 12)
    return sorted({*chosen, inside_a_character, before_a_newline, len(content)})


@pytest.mark.parametrize("cuts", [at_line_ends, anywhere])
@pytest.mark.parametrize("sample", SAMPLES)
def test_split_reads_store_what_one_read_does(amnesia, home, sample, cuts):
    def stored():
        return amnesia.json("show", session.session_id), amnesia.report()

    session = sample(home)
    path, content = session.write(), session.content()
    whole = stored()

    amnesia.start_afresh()
    path.write_bytes(b"")
    for start, end in pairwise([0, *cuts(content)]):
        with path.open("ab") as file:
            file.write(content[start:end])
        assert amnesia.json("ingest")["problems"] == []

    assert stored() == whole
