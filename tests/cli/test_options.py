"""Options and settings, as people really type and save them."""

import shlex

import pytest
from freezegun import freeze_time

from amnesia import __version__


@freeze_time("2026-03-31 23:30")
@pytest.mark.parametrize(
    ("options", "since", "until"),
    [
        ("", "2026-03-02", "2026-03-31"),
        ("--days 1", "2026-03-31", "2026-03-31"),
        ("--days 1 --tz oslo", "2026-04-01", "2026-04-01"),
        ("--since 2026/3/5", "2026-03-05", "2026-03-31"),
        ("--since 20260305 --days 2", "2026-03-05", "2026-03-06"),
        ("--until yesterday --days 7", "2026-03-24", "2026-03-30"),
        ("--since tuesday", "2026-03-31", "2026-03-31"),
        ("--since 'last Tue'", "2026-03-24", "2026-03-31"),
        ("--since wednesday --until friday", "2026-03-25", "2026-03-27"),
        ("--since monday --until friday", "2026-03-30", "2026-04-03"),
        ("--since 'last week' --until last-week", "2026-03-23", "2026-03-29"),
        ("--since 2026-02 --until 2026-02", "2026-02-01", "2026-02-28"),
        ("--since april --until 2025", "2025-04-01", "2025-12-31"),
        ("--since 'March 3rd, 2026' --until '5 mar'", "2026-03-03", "2026-03-05"),
        ("--since '2 weeks ago' --until '1 day ago'", "2026-03-17", "2026-03-30"),
        ("--since 'last 3 days'", "2026-03-29", "2026-03-31"),
        ("--days 99999999999", "2000-01-01", "2026-03-31"),
    ],
)
def test_periods(amnesia, options, since, until):
    report = amnesia.json("report", *shlex.split(options))
    assert (report["since"], report["until"]) == (since, until)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--since 01/02/2026", "year first"),
        ("--since 2026-13", "not a day"),
        ("--since someday", "last week"),
        ("--since 1999", "out of range"),
        ("--since 2026-02-30", "not a day"),
        ("--since 2026-03-02 --until 2026-03-01", "Swap them"),
        ("--all --days 3", "Leave out"),
        ("--days 0", "--days"),
        ("--tz Mars/Olympus", "not a time zone"),
        ("--tz ../../etc/passwd", "not a time zone"),
        ("--client vim", "claude-code, codex"),
        ("--project nothing", "amnesia projects"),
        ("--json --markdown", "either"),
    ],
)
def test_wrong_usage_names_the_cure(amnesia, options, message):
    refused = amnesia("report", *options.split(), status=2)
    assert message in refused.err
    assert refused.out == ""


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("idle_minute = 5", "Did you mean idle_minutes?"),
        ('idle_minutes = "5"', "without quotes"),
        ("idle_minutes = true", "a number"),
        ('exclude = "~/x"', "a list of folders"),
        ("[roots]\nclaude = []", "Did you mean claude-code?"),
        (r'exclude = ["C:\Users\pat"]', "single quotes"),
        (r'exclude = ["D:\temp"]', "single quotes"),
        ('[roots]\ncodex = ["D:\\backup"]', "single quotes"),
        ("[model]\nidle_minutes = 5", "Move it above the first [heading]"),
        ('[model]\nprovider = "gemni"', 'unknown provider "gemni". Use one of: "gemini"'),
        ("[sync]\nexlude = []", "under [sync]. Did you mean exclude?"),
        ("idle_minutes = nan", "a number"),
        ('timezone = "Mars/Olympus"', "timezone"),
    ],
)
def test_a_wrong_setting_names_the_file_and_the_cure(amnesia, toml, message):
    amnesia.configure(toml)
    refused = amnesia("report", status=1).err
    assert "config.toml" in refused
    assert message in refused


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_settings_are_read_as_windows_saves_them(amnesia, encoding):
    amnesia.configure("")
    toml = '# café\r\ntimezone = "Asia/Tokyo"\r\n'
    (amnesia.folder / "config.toml").write_bytes(toml.encode(encoding))
    assert amnesia.json("report")["timezone"] == "Asia/Tokyo"


def test_settings_in_a_windows_code_page_are_refused_with_the_cause(amnesia):
    amnesia.configure("")
    (amnesia.folder / "config.toml").write_bytes("# café\r\n".encode("cp1252"))
    assert "Save it as UTF-8" in amnesia("report", status=1).err


def test_the_default_database_can_be_named(amnesia):
    amnesia.configure('[sync]\ndatabase = "(default)"')
    assert amnesia.beliefs() == {}


def test_the_version(amnesia):
    assert amnesia("--version").out == f"amnesia {__version__}\n"
