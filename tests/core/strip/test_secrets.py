"""Credentials go, and what only resembles one stays. Fake keys are built in parts."""

import pytest

from amnesia.core.strip.stripper import Stripper

strip = Stripper().text

NOISE = "q7Xk2Vb9" + "Zr4Tn8Wc" + "3Jd6Hy1P" + "f5Ls0GmB"
HEX = "9f86d081" + "884c7d65" + "9a2feaa0" + "c55ad015"
KEYS = {
    "anthropic": "sk-" + "ant-api03-" + NOISE,
    "openai": "sk-" + "proj-" + NOISE,
    "openai, old": "sk-" + NOISE,
    "hexadecimal sk": "sk-" + HEX,
    "google": "AI" + "za" + NOISE,
    "google oauth": "ya" + "29." + NOISE,
    "github": "gh" + "p_" + NOISE,
    "github, fine-grained": "github" + "_pat_" + NOISE + "_" + NOISE,
    "gitlab": "gl" + "pat-" + NOISE,
    "aws id": "AK" + "IA" + "QWERTYUIOPASDFGH",
    "aws secret": NOISE[:13] + "/" + NOISE[13:20] + "/" + NOISE[14:],
    "slack": "xo" + "xb-" + "1234567890-abcdefghij",
    "stripe": "sk" + "_live_" + NOISE,
    "npm": "np" + "m_" + NOISE,
    "hugging face": "h" + "f_" + NOISE,
    "sendgrid": "S" + "G." + NOISE + "." + NOISE,
    "telegram": "123456789" + ":AA" + NOISE,
    "jwt": "ey" + "JhbGciOiJub25lIn0" + ".ey" + "JzdWIiOiIxIn0." + NOISE,
    "random": NOISE,
    "random, lower case": "kexo4buna7" + "wiqa2zofu9" + "rame5tuvi",
    "base64": NOISE + "+" + NOISE[:9] + "==",
}
BEGIN, END = (f"-----{edge} RSA PRIVATE" + " KEY-----" for edge in ("BEGIN", "END"))


@pytest.mark.parametrize("key", KEYS.values(), ids=KEYS)
@pytest.mark.parametrize("sentence", ["try {} now", "try `{}`.", "id:{}", '("{}")', "用{}吧"])
def test_a_key_goes_wherever_it_stands(key, sentence):
    assert strip(sentence.format(key)) == sentence.format("[secret]")


@pytest.mark.parametrize(
    ("sentence", "value"),
    [
        ("DB_PASSWORD={} make run", "swordfish"),
        ("DB_PASSWORD_PROD={}", "swordfish"),
        ("PGPASSWORD={} psql", "swordfish"),
        ("export API_KEY='{}'", "plain words"),
        ("SECRET_KEY_BASE={}", HEX),
        ("STRIPE_KEY={}", HEX),
        ("stripe_key={}", HEX),
        ("API key: {}", HEX),
        ('send {{"apiKey": "{}"}}', "abc123"),
        ('send {{"dbPass": "{}"}}', "abc123"),
        ("password: {}", "swordfish"),
        ("password={}", "(tr1cky"),
        ("password={}", "$2b$12$abc"),
        ("the password is {}, I think", "hunter22"),
        ("my api key is {}", HEX),
        ("run it with --token {} please", "abc123def"),
        ("open https://example.com/a?token={}&page=2", "abc123"),
        ("postgres://app:{}@db.example.com/shop", "swordfish"),
        ("postgres://app:{}@db.example.com/shop", "p@ss:word"),
        ("postgres://app:{}@db.example.com/shop", "sword/fish"),
        ("redis://:{}@cache:6379", "swordfish"),
        ("https://{}@example.com/shop.git", HEX),
        ("Authorization: Bearer {}", "abcdefghij"),
        ("Authorization: Basic {}", "YTpi" + "Y2RlZg=="),
        ("curl -H 'X-Api-Key: {}' example.com", HEX),
        ("curl -u admin:{} example.com", "swordfish"),
        ("mysql -u root -p{} shop", "swordfish"),
        ("Cookie: {}", "sid=abc; theme=dark"),
        ("https://example.com/hook/{}/run", NOISE),
        ("refs/builds/nightly/{}", NOISE),
    ],
)
def test_a_value_goes_when_its_place_says_it_is_secret(sentence, value):
    assert strip(sentence.format(value)) == sentence.format("[secret]")


@pytest.mark.parametrize("typed", [True, False])
def test_a_private_key_goes_whole(typed):
    text = f"use this\n{BEGIN}\nshort\nlines\n{END}\nand retry"
    assert strip(text, typed=typed) == "use this\n[secret]\nand retry"


def test_an_unclosed_private_key_runs_to_the_end():
    assert strip(f"use {BEGIN}\nshort\nlines") == "use [secret]"


@pytest.mark.parametrize("hidden", ["\u200b", "\x1b[0m", "\0"])
def test_an_invisible_character_does_not_shield_a_key(hidden):
    assert strip("gh" + "p_" + NOISE[:8] + hidden + NOISE[8:]) == "[secret]"


@pytest.mark.parametrize(
    "text",
    [
        f"revert {HEX}1a2b3c4d and 4d84594",
        f"the image is sha256:{HEX}{HEX}",
        "job 123e4567-e89b-42d3-a456-426614174000 hangs",
        "row 01ARZ3NDEKTSV4RRFFQ69G5FAV is missing",
        "rename AbstractSingletonProxyFactoryBean2 to convertUtf8ToBase64UrlString",
        "test_parses_iso8601_dates_with_v2_offsets fails",
        "use claude-sonnet-4-5-20250929 on x86_64-unknown-linux-gnu",
        "the task-runner-configuration-file uses sk-learn",
        "the token is expired, so the password is wrong",
        "the key: keep it simple",
        "the cache key: user_id plus day",
        "tests pass: 12 of 12",
        "bypass=true and compass=north",
        "use bearer authentication, not basic auth",
        "set max_tokens=4096 and TOKEN_LIMIT=8000",
        "set TOKEN_STORE=file",
        "see check_token (L12-14)",
        "sort with key=len",
        "API_KEY=$API_KEY or API_KEY=<your key>",
        "write token = os.environ['TOKEN']",
        "add password: str to the model",
        "clone ssh://git@example.com/team/shop.git",
        "open http://localhost:3000/@alice",
        "open https://example.com:8443/a/b@2",
    ],
)
def test_what_only_resembles_a_secret_stays(text):
    assert strip(text) == text
