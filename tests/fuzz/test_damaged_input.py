"""No damaged input crashes a command, leaves a key in the store or drives the terminal."""

import json
import re
import zipfile
from contextlib import suppress

import pytest

from amnesia.core.errors import AmnesiaError
from amnesia.core.strip.stripper import Stripper
from amnesia.history.ingest.imported import import_archive
from amnesia.ops.exchange.jsonl import read_export
from amnesia.serving.opening import open_user_store
from tests.adapters.samples import SAMPLES, claude_code, jcode, plain_work
from tests.adapters.test_any_file import faults
from tests.adapters.test_archives import chatgpt, claude_ai
from tests.adapters.test_prompt_history import line
from tests.builders import json_lines
from tests.builders.databases import CursorSession, HermesSession, OpenCodeSession
from tests.fuzz.mutator import Mutator
from tests.habits import say

COPIES = 8
DRIVES_A_TERMINAL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e]")
READERS = (
    ("sessions", "--all"), ("search", "retry"), ("report", "--all"), ("stuck", "--all"),
    ("context",), ("beliefs",), ("projects",), ("doctor",),
)  # fmt: skip


@pytest.fixture
def check(amnesia, mutator, tmp_path):
    def everything():
        assert faults(amnesia) == []
        amnesia("run")
        sessions = sorted(amnesia.sessions())
        assert sessions
        shown = [("show", name) for name in mutator.sample(sessions, min(len(sessions), 12))]
        for command in (*READERS, *shown):
            ran = amnesia(*command, status=AnyVerdict() if command == ("doctor",) else 0)
            assert not DRIVES_A_TERMINAL.search(ran.out + ran.err), command
        assert mutator.leaks(amnesia.stored_bytes(local=False)) == set()
        # A record that is stored here but refused elsewhere would stop every machine's sync.
        amnesia("export", tmp_path / "again.jsonl")
        amnesia.start_afresh()
        amnesia("import", tmp_path / "again.jsonl")

    return everything


class AnyVerdict:
    """`doctor` exits with 1 if it finds a damaged file."""

    __hash__ = None

    def __eq__(self, status):
        return status in {0, 1}


def parsed(content):
    return [json.loads(record) for record in content.splitlines()]


def write_database(builder, home, mutator):
    def storable(value):
        if isinstance(value, str):
            return value.encode(errors="replace").decode()
        return float(value) if isinstance(value, int) and value >= 2**63 else value

    def spoiled(table, name, *values):
        at = mutator.randrange(len(values))
        if mutator.random() < 0.3:
            values = (*values[:at], mutator.value(values[at], f"{table}.{at}"), *values[at + 1 :])
        return table, name, *map(storable, values)

    works = [plain_work(builder(home, f"s{number}")) for number in range(COPIES)]
    works[0].rows = [spoiled(*row) for work in works for row in work.rows()].copy
    works[0].write()


def test_every_client(home, mutator, check):
    for number in range(COPIES):
        for sample in SAMPLES:
            session = sample(home, f"{sample.__name__}-{number}")
            session.write().write_bytes(mutator.torn(mutator.lines(parsed(session.content()))))
        snapshot = jcode(home, f"folded-{number}").fold().write()
        snapshot.write_bytes(mutator.torn(mutator.lines(parsed(snapshot.read_bytes()), rate=1)))
    for builder in (OpenCodeSession, CursorSession, HermesSession):
        write_database(builder, home, mutator)
    typed = [line("add a retry", f"gone-{n % COPIES}", n) for n in range(5 * COPIES)]
    (home / ".claude" / "history.jsonl").write_bytes(mutator.torn(mutator.lines(typed)))

    check()


def test_archives(tmp_path, mutator, check):
    path = tmp_path / "export.zip"
    for number in range(COPIES):
        conversations = [
            service("add a retry", "Where?", "here")
            | dict.fromkeys(("id", "uuid"), f"c{number}-{n}")
            for n, service in enumerate((chatgpt, claude_ai) * 4)
        ]
        content = json.dumps(mutator.records(conversations, rate=0.9)).encode()
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("conversations.json", mutator.torn(content))
        path.write_bytes(mutator.torn(path.read_bytes()))
        with suppress(AmnesiaError), open_user_store() as store:
            import_archive(store, path)

    check()


def test_the_export(amnesia, home, tmp_path, mutator, check):
    path = tmp_path / "all.jsonl"
    sessions = claude_code(home), say(home, "b", "We always use pnpm here.")
    sessions[0].write()
    amnesia("run")
    amnesia("correct", amnesia.remember("Use tabs", "--global"), "Use spaces")
    amnesia("handoff", "note", "Start at step 3")
    amnesia("export", path)
    whole = path.read_bytes()
    header, *records, end = parsed(whole)
    for session in sessions:
        session.path.unlink()
    amnesia.start_afresh()

    # One record at a time, since one bad record refuses a whole file.
    for _ in range(10 * COPIES):
        damaged = mutator.lines([mutator.choice(records)], rate=1)
        path.write_bytes(mutator.torn(json_lines(header) + damaged + json_lines(end)))
        with suppress(AmnesiaError), open_user_store() as store:
            read_export(store, path)
    path.write_bytes(whole)
    amnesia("import", path)

    check()


def test_the_stripper(mutator):
    for _ in range(150):
        stripper = Stripper(mutator.choice([(), ("/home/ada/shop",)]), mutator.random() < 0.5)
        text = f"{mutator.noise()}{mutator.noise()} {mutator.key('text')} {mutator.noise()}"
        for kept in (stripper.text(text), stripper.text(text, typed=False), stripper.label(text)):
            assert not DRIVES_A_TERMINAL.search(kept), text
            assert not mutator.leaks(kept.encode()), text


@pytest.mark.parametrize("sample", SAMPLES)
def test_no_reader_remembers_a_key_for_its_next_read(amnesia, home, sample):
    mutator, session = Mutator(0), sample(home)
    planted = re.sub(
        r'"(model|selectedModel|entrypoint|originator)":"',
        lambda field: f"{field[0]}{mutator.key(field[1])} ",
        session.content().decode(),
    )
    session.write().write_bytes(planted.encode())

    assert amnesia.sessions()
    assert mutator.leaks(amnesia.stored_bytes()) == set()
