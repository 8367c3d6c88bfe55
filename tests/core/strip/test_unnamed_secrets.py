"""Secrets known by a provider's prefix, by the code around them, or by the address beside them."""

import hashlib

import pytest

from amnesia.core.strip.stripper import Stripper
from tests.core.strip.test_secrets import HEX, NOISE

UUID = "123e4567-e89b-42d3-a456-426614174000"


def strip(text):
    return Stripper().text(text, typed=False)


def digits(count):
    return hashlib.shake_256(b"made up").hexdigest(count)[:count]


KEYS = [
    *(prefix + digits(32) for prefix in ("shpss_", "shpua_", "lsv2_pt_", "fc-", "NRAK-", "p8e-")),
    *(prefix + digits(40) for prefix in ("squ_", "sgp_", "bkua_", "shippo_test_", "glptt-")),
    *(prefix + digits(64) for prefix in ("xkeysib-", "sntryu_", "rdme_", "CLOJARS_", "EZAK")),
    *(prefix + UUID for prefix in ("access-sandbox-", "pat-eu1-", "sk-lf-", "HRKU-")),
    f"PMAK-{digits(24)}-{digits(34)}",
    f"pat{NOISE[:14]}.{digits(64)}",
    f"{digits(32)}-us6",
    f"{digits(32)}-{digits(8)}-{digits(8)}",
    f"{digits(14)}.atlasv1.{digits(67)}",
    f"dp.st.dev.{digits(43)}",
    f"sha256~{digits(43)}",
    f"ab.8Q~{digits(34)}",
    f"live_{digits(35)}",
    "hf_" + "abcdefghijklmnopq" * 2,
    "A3-" + "-".join(digits(size).upper() for size in (6, 11, 5, 5, 5)),
]


@pytest.mark.parametrize("key", KEYS)
def test_a_providers_key_goes_whole_though_its_body_looks_like_a_hash(key):
    assert strip(f"retry with {key}.") == "retry with [secret]."


@pytest.mark.parametrize("value", [HEX, UUID, "k3v9x2m7q1w8z4"])
@pytest.mark.parametrize(
    "code",
    [
        "BILLING_TOKEN ::= {}",
        "BILLING_TOKEN ?= {}",
        'billing_token: str = "{}"',
        'const BILLING_KEY: &str = "{}";',
        "billingSecret ??= '{}'",
        'token <- "{}"',
        'api_key = b"{}"',
        'config["billing_token"] = "{}"',
        'os.getenv("BILLING_TOKEN", "{}")',
        'process.env.BILLING_KEY || "{}"',
        'client.setApiKey("{}")',
        '#define BILLING_TOKEN "{}"',
        "<billingToken>{}</billingToken>",
        '<entry name="token" value="{}"/>',
        "- name: BILLING_TOKEN\n  value: {}",
        "token: >-\n  {}",
        "tokenForBilling: {}",
        "billing_creds = {}",
        "BILLING_API={}",
        "| `BILLING_KEY` | `{}` |",
        "<key>BillingToken</key><string>{}</string>",
        '"auth": "{}"',
        "my billing key {} fails",
        "curl -u {}: example.com",
        "Authorization: Api-Key {}",
    ],
)
def test_a_token_goes_however_it_is_assigned(code, value):
    assert strip(code.format(value)) == code.format("[secret]")


@pytest.mark.parametrize("value", ["swordfish", "Heron#2207"])
@pytest.mark.parametrize(
    "sentence",
    [
        'user.setPassword("{}")',
        'if password == "{}":',
        'getenv("DB_PASSWORD", "{}")',
        "password_staging: {}",
        "smtp_pw={}",
        "**Wi-Fi password** `{}`",
        "| Password | `{}` |",
        "| User | Password |\n|---|---|\n| ada | {} |\n| bob | - |",
        "try ada@example.com / {}",
        "`ada@example.com` / `{}` works",
        "sign in as ada@example.com:{}",
        "**Login:** admin / {}",
        "mount //ada:{}@files/share",
        "dial shop:{}@tcp(db)/shop",
        "use shop:{}@localhost",
        "psql to shop:{}@db:5432 hangs",
        "curl -u ':{}' example.com",
        "log in as ada with password {}",
        "user: ada, pass: {}",
        "machine example.com login ada password {}",
        "jdbc:oracle:thin:ada/{}@db:1521:shop",
        "db:5432:shop:ada:{}",
        "root:{}@/shop",
    ],
)
def test_a_password_goes_beside_its_label_or_user(sentence, value):
    assert strip(sentence.format(value)) == sentence.format("[secret]")


@pytest.mark.parametrize(
    "label", ["__Password__", "*Mail password*", "<b>Password</b>", "**密码**"]
)
def test_a_labels_markup_does_not_hide_its_value(label):
    assert strip(f"{label} Heron#2207 (old)") == f"{label} [secret] (old)"


@pytest.mark.parametrize(
    ("sentence", "value"),
    [
        ("open https://auth.example.com/c/{} now", digits(12)),
        ("https://example.com/invite/{}.", UUID),
        ("https://example.com/verify-email/{}?next=1", digits(24)),
        ("https://example.com/activate?user_code={}", "bdfg-hjkl"),
        ("https://example.com/login?code={}&next=1", "482913"),
        ("https://hooks.slack.com/workflows/{}", "T01/A02/345/abc"),
        ("https://example.webhook.office.com/webhookb2/{}", f"{UUID}@{UUID}/IncomingWebhook/{HEX}"),
        ("your verification code is {}.", "482 913"),
        ("OTP: {}", "4829"),
        ("open example.com/login/device and enter {}, then log in", "WDJB-MJHT"),
        ("see login.example.com/a/{}", digits(12)),
        ("https://example.com/#/reset/{}", HEX),
        ("enter the code **{}** there", "WDJB-MJHT"),
        ("Enter this one-time code (expires soon)\n  {}", "AB12-CD345"),
        ("验证码是{}，快点", "482913"),
    ],
)
def test_a_login_link_or_code_goes(sentence, value):
    assert strip(sentence.format(value)) == sentence.format("[secret]")


@pytest.mark.parametrize(
    "text",
    [
        "call test_checkout_with_2_items and sk_buff_head_init_v2",
        f"the build_{HEX} folder",
        f'idempotencyKey = "{UUID}"',
        f'token_id = "{UUID}"',
        'fields = ["password", "email"]',
        'form.get("password", "")',
        'if kind == "password":',
        "password_hash_algorithm = argon2id",
        "--- PASS: TestLogin2Users",
        "**Password rules** `min_length` is 12",
        "| Field | Password |\n|---|---|\n| type | required |",
        "scp dump.sql ada@example.com:backups",
        "ssh ada@example.com:2222",
        "search from:ada@example.com",
        "ask ada@example.com / Grace Hopper",
        "login with email / password",
        "the login offers Google/GitHub",
        "pull shop:latest@sha256:1234abcd",
        "add jsr:path@1.0.8 and workspace:ui@next",
        f"https://example.com/team/auth/commit/{HEX}",
        "https://example.com/docs/login/getting-started-2024",
        "the one-time cost is 12000",
        "the verification code expires after 600 seconds",
        "the exit code is 137",
        "mail ada@example.com python3 logs",
        "the author: 0a1b2c3d4e5f6a7b",
        "a user table and password storage",
    ],
)
def test_a_look_alike_stays(text):
    assert strip(text) == text


@pytest.mark.parametrize(
    "sentence", ["ada@example.com, {}", "ada@example.com\n{}", "(ada / {})", 'auth=("ada", "{}")']
)
def test_a_value_that_can_only_be_a_password_needs_no_label(sentence):
    assert strip(sentence.format("Heron#2207")) == sentence.format("[secret]")
