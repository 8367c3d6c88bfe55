"""Secrets that only another turn gives away, also when a pass has run between the two."""

import pytest

from amnesia.adapters import append_only
from amnesia.core import strip
from tests.builders import ClaudeSession, CodexSession

PASSWORD = "Heron#2207"


@pytest.fixture(params=["in one pass", "in several passes"])
def between(request, amnesia):
    """Give a step to take between two turns."""

    def step(session):
        if request.param == "in several passes":
            session.write()
            amnesia("ingest")
        return session

    return step


@pytest.mark.parametrize(
    ("question", "answer", "value"),
    [
        ("What is the database password?", "{}", PASSWORD),
        ("What's the password for staging? I will not store it.", "it's {}", "marzipan"),
        ("Please paste your API key.", "here you go: {} (read only)", "0a1b2c3d4e5f6a7b8c9d"),
        ("I need the credentials to go on.", "ada / {}", "marzipan"),
        ("Enter the verification code from the mail.", "{}", "482913"),
        ("That password was rejected.", "try `{}`", PASSWORD),
        ("パスワードを教えてください。", "{}です", PASSWORD),
        ("数据库密码是什么？", "{}", "marzipan"),
    ],
)
def test_an_answer_goes(home, amnesia, between, question, answer, value):
    session = between(ClaudeSession(home).prompt("deploy it").reply(question))
    session.prompt(answer.format(value)).write()
    assert amnesia.texts(session) == ["deploy it", answer.format("[secret]")]
    assert value.encode() not in amnesia.stored_bytes()


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What is the database password?", "skip"),
        ("What is the database password?", "it is in DB_PASSWORD, see config/prod2.env"),
        ("What is the password policy?", "lenient"),
        ("Should I hash the password with bcrypt or scrypt?", "scrypt"),
        ("The password form is fixed. Which commit should I revert?", "3fa9c1d"),
        ("The token is refreshed now. Which branch next?", "release-2.4"),
        ("Please paste your token.", "it fails: [pasted 3 lines #3fa9c1d2]"),
        ("Which port?", "54321"),
    ],
)
def test_another_answer_stays(home, amnesia, question, answer):
    session = ClaudeSession(home).prompt("deploy it").reply(question).prompt(answer)
    session.write()
    assert amnesia.texts(session) == ["deploy it", answer]


@pytest.mark.parametrize("client", [ClaudeSession, CodexSession])
@pytest.mark.parametrize("value", [PASSWORD, "marzipan"])
@pytest.mark.parametrize("order", [1, -1])
def test_a_repeat_goes_before_or_after_the_telling(home, amnesia, between, client, value, order):
    first, last = ["the password is {}", "always type {} by hand"][::order]
    session = between(client(home).prompt(first.format(value)).reply("Noted."))
    between(session.prompt("go on").reply("Done."))
    session.prompt(last.format(value)).reply(f"I used {value}!").write()
    assert amnesia.texts(session) == [first.format("[secret]"), "go on", last.format("[secret]")]
    assert value[:5].lower().encode() not in amnesia.stored_bytes().lower()


def test_a_password_that_the_agent_made_goes_where_it_is_repeated(home, amnesia, between):
    session = between(ClaudeSession(home).prompt("seed it").reply(f"Use app:{PASSWORD}@db:5432."))
    session.prompt(f"{PASSWORD} fails").write()
    assert amnesia.texts(session) == ["seed it", "[secret] fails"]


def test_a_repeat_goes_from_a_file_that_is_read_in_pieces(home, amnesia, monkeypatch):
    monkeypatch.setattr(append_only, "BYTES_PER_READ", 1)
    session = ClaudeSession(home).prompt(f"the password is {PASSWORD}")
    for _ in range(2):
        session.prompt("go on").prompt(f"type {PASSWORD}").write()
        assert amnesia.texts(session)[-1] == "type [secret]"


def test_a_repeat_goes_from_a_title_that_is_kept_apart(home, amnesia):
    CodexSession(home, "a").prompt(f"the password is {PASSWORD}").write()
    index = home / ".codex" / "session_index.jsonl"
    index.write_text(f'{{"id": "a", "thread_name": "Try {PASSWORD} again"}}\n')
    for _ in range(2):
        assert [s["title"] for s in amnesia.sessions().values()] == ["Try [secret] again"]
    assert b"Heron" not in amnesia.stored_bytes()


def test_an_answer_that_an_earlier_release_stored_goes(home, amnesia, monkeypatch):
    session = ClaudeSession(home).prompt("deploy").reply("What is the password?").prompt(PASSWORD)
    session.reply(f"{PASSWORD} works.").write()
    with monkeypatch.context() as earlier:
        earlier.setattr(strip, "VERSION", 2)
        earlier.setattr("amnesia.core.strip.stripper.answers", lambda *_: ())
        assert amnesia.texts(session) == ["deploy", PASSWORD]
    session.path.unlink()
    assert amnesia.texts(session) == ["deploy", "[secret]"]
    assert b"heron" not in amnesia.stored_bytes().lower()


def test_an_answer_in_an_earlier_releases_export_goes(home, amnesia, tmp_path):
    session = (
        ClaudeSession(home, "a").prompt("deploy").reply("What is the password?").prompt("skip")
    )
    session.write()
    amnesia("ingest")
    amnesia("export", parcel := tmp_path / "all.jsonl")
    parcel.write_text(parcel.read_text().replace('"skip"', f'"{PASSWORD}"'))
    amnesia("import", parcel)
    assert amnesia.texts(session) == ["deploy", "[secret]"]


def test_a_saved_belief_keeps_its_path_when_it_is_stripped_again(amnesia, monkeypatch):
    amnesia.remember("Invoices are in /home/pat/clients/acme")
    monkeypatch.setattr(strip, "VERSION", strip.VERSION + 1)
    amnesia("ingest")
    assert list(amnesia.beliefs()) == ["Invoices are in ~/clients/acme"]
