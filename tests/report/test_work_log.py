"""The work log: its days, titles and commits."""

import html
import json
import shutil

import pytest
from freezegun import freeze_time
from markdown_it import MarkdownIt

from tests.builders import ClaudeSession, CodexSession
from tests.builders.transcript import json_lines
from tests.habits import say, work
from tests.repositories import commit, git, repository

KEY = "ghp_" + "a1B2c3D4e5" * 4


@pytest.fixture
def shop(home):
    (home / ".gitconfig").write_text("[user]\nname = Pat\nemail = pat@example.com\n")
    return repository(home / "shop", remote="https://example.com/pat/shop")


def entries(amnesia, *options):
    days = amnesia.json("log", *(options or ["2026-03"]))["days"]
    return {(day["date"], p["project"]): p for day in days for p in day["projects"]}


def subjects(amnesia):
    found = {key: entry["commits"] for key, entry in entries(amnesia).items()}
    return {day: c and [one["subject"] for one in c] for (day, _), c in found.items()}


def test_a_day_reads_as_a_standup(home, amnesia, shop):
    say(home, "a", "q", "8", "ok lets get back to main", "make the cart survive a reload", cwd=shop)
    say(home, "b", "q", cwd=shop)
    say(home, "c", "review the nightly build", cwd=shop, headless=True)
    short = commit(shop, "Keep the cart", "2026-03-02T10:00Z")
    assert amnesia("log", "2", "march", "2026").out == (
        "Work log · 2 Mar 2026 · local time\n\n"
        "Monday 2 Mar 2026 · 7 min\n"
        "  shop · 7 min\n"
        "    - make the cart survive a reload\n"
        f"    {short} Keep the cart\n\n"
        "Not listed: 1 session with only chores or no title fit to post.\n"
        "Hours are active time with an agent, with no gap over 15 min.\n"
    )


def test_hours_are_unioned_and_split_at_local_midnight(home, amnesia):
    work(home, "a", start="2026-03-02T22:30Z")
    work(home, "b", start="2026-03-02T22:30Z", minutes=15)
    work(home, "c", start="2026-03-02T22:30Z", minutes=15, cwd="/home/pat/blog")
    log = amnesia.json("log", "--all", "--tz", "oslo")
    assert [
        (
            day["date"],
            day["active_hours"],
            {p["project"]: p["active_hours"] for p in day["projects"]},
        )
        for day in log["days"]
    ] == [("2026-03-02", 0.5, {"shop": 0.5, "blog": 0.25}), ("2026-03-03", 0.5, {"shop": 0.5})]


def test_a_continued_session_says_what_was_asked_that_day(home, amnesia):
    session = ClaudeSession(home).prompt("add the checkout page").reply("Done.")
    session.wait(days=1).prompt("yes").prompt("handle declined cards").reply("Done.")
    session.wait(days=1).user("<command-name>/exit</command-name>").write()
    shown = amnesia("log", "--all").out
    assert "Tuesday 3 Mar 2026\n  shop\n    - handle declined cards\n" in shown
    assert "Wednesday" not in shown
    (logged,) = entries(amnesia)["2026-03-03", "shop"]["sessions"]
    assert (logged["title"], logged["continued"]) == ("add the checkout page", True)
    assert logged["request"] == "handle declined cards"


def test_unknown_hours_are_not_zero(home, amnesia):
    say(home, "a", "rename the tables", client=CodexSession, generation="bare")
    (day,) = amnesia.json("log", "--all")["days"]
    assert (day["active_hours"], day["projects"][0]["active_hours"]) == (None, None)
    assert "hours unknown" in amnesia("log", "--all").out


@freeze_time("2026-03-10 12:00")
def test_it_covers_a_week_unless_told_otherwise(home, amnesia):
    for day in 3, 4, 9:
        say(home, f"s{day}", "fix the login", day=day)
    assert [day for day, _ in entries(amnesia, "--tz", "utc")] == ["2026-03-04", "2026-03-09"]
    assert [day for day, _ in entries(amnesia, "last week")] == ["2026-03-03", "2026-03-04"]
    assert "see it with --all" in amnesia("log", "today").err
    assert "Give either" in amnesia("log", "today", "--days", "2", status=2).err


class TestTitles:
    @pytest.mark.parametrize(
        ("prompts", "title"),
        [
            (["hi", "2", "yes, go ahead", "fix login"], "fix login"),
            (["ok", "commit and push"], "commit and push"),
            (["review the retry", "only retry timeouts"], "review the retry"),
            (["q", "8"], ""),
            (["继续", "修复登录页面"], "修复登录页面"),
            (["```\na = 1\n```", "```\nb = 2\n```\nwhy is\nthis slow"], "why is this slow"),
            (["look into [this bug](https://example.com/7)"], "look into this bug"),
            (["migrate " + "everything " * 20], "migrate" + " everything" * 6 + "…"),
            (["修复" * 60], ("修复" * 60)[:79] + "…"),
        ],
    )
    def test_the_first_real_request(self, home, amnesia, prompts, title):
        session = say(home, "a", *prompts)
        assert amnesia.sessions()[session.session_id]["title"] == title

    def test_a_slash_command_counts_if_it_starts_work(self, home, amnesia):
        session = ClaudeSession(home)
        for name, given in ("/model", "big one"), ("/triage", "issue 12"):
            session.user(f"<command-name>{name}</command-name><command-args>{given}</command-args>")
        session.reply("Done.").write()
        assert amnesia.sessions()[session.session_id]["title"] == "/triage issue 12"

    def test_codex_names_are_followed_stripped_and_add_no_session(self, home, amnesia):
        amnesia.configure('exclude = ["/home/pat/client"]')
        say(home, "a", "fix the login", client=CodexSession)
        say(home, "b", "fix the login", client=CodexSession, cwd="/home/pat/client")
        index = home / ".codex" / "session_index.jsonl"
        names = [("a", "First"), ("b", "Zanzibar deal"), ("gone", "Zanzibar"), ("a", "Login")]
        index.write_bytes(json_lines(*({"id": i, "thread_name": name} for i, name in names)))
        assert [s["title"] for s in amnesia.sessions().values()] == ["Login"]
        with index.open("a") as file:
            file.write(f"torn\n{json.dumps({'id': 'a', 'thread_name': f'Rotate {KEY}'})}\n")
        assert [p["line"] for p in amnesia.json("ingest")["problems"]] == [5]
        assert [s["title"] for s in amnesia.sessions().values()] == ["Rotate [secret]"]
        assert b"Zanzibar" not in amnesia.stored_bytes()


class TestCommits:
    def test_all_branches_and_worktrees_once_each(self, home, amnesia, shop):
        work(home, cwd=shop)
        git(shop, "switch", "-c", "cart")
        commit(shop, "Picked", "2026-03-02T09:00Z")
        commit(shop, "On a branch", "2026-03-02T10:00Z")
        git(shop, "switch", "main")
        commit(shop, "Without an agent", "2026-03-03T10:00Z")
        git(shop, "cherry-pick", "--allow-empty", "cart~")
        git(shop, "worktree", "add", "--detach", home / "aside")
        commit(home / "aside", "Detached", "2026-03-02T11:00Z")
        commit(shop, "Too late", "2026-04-01T00:00Z")
        commit(shop, "A tool's snapshot", "2026-03-02T12:00Z")
        git(shop, "update-ref", "refs/snapshots/1", "HEAD")
        git(shop, "reset", "HEAD~")
        assert subjects(amnesia) == {
            "2026-03-02": ["Picked", "On a branch", "Detached"],
            "2026-03-03": ["Without an agent"],
        }

    def test_only_the_persons_own(self, home, amnesia, shop):
        work(home, cwd=shop)
        (shop / ".mailmap").write_text("Pat Doe <pat@example.com> <old@example.org>\n")
        for subject, author in {
            "Squashed": "Pat <1+pat@forge.example>",
            "Earlier address": "pd <old@example.org>",
            "Theirs": "Patrick <notpat@example.com>",
        }.items():
            commit(shop, subject, "2026-03-02T10:00Z", "--author", author)
        assert subjects(amnesia) == {"2026-03-02": ["Squashed", "Earlier address"]}

    @pytest.mark.parametrize("is_replaced", [False, True])
    def test_a_repository_that_is_gone_is_named(self, home, amnesia, shop, is_replaced):
        work(home, cwd=shop)
        amnesia("ingest")
        shutil.rmtree(shop)
        if is_replaced:
            repository(shop, remote="https://example.com/pat/other")
            commit(shop, "Of another project", "2026-03-02T10:00Z")
        assert subjects(amnesia) == {"2026-03-02": None}
        shown = amnesia("log", "--all").out
        assert "shop · 1.0 h" in shown
        assert "No commits shown for shop: the repository is not on this machine." in shown

    def test_an_unknown_author_is_named(self, home, amnesia, shop):
        work(home, cwd=shop)
        (home / ".gitconfig").write_text("[user]\nuseConfigOnly = true\n")
        assert "set user.email" in amnesia.json("log", "--all")["commits_unknown"]["shop"]


def test_text_stays_text_and_secrets_stay_out(home, amnesia, shop):
    hostile = "1. <script> **bold** @all [a](b)"
    say(home, "a", "why?", cwd=shop).row("custom-title", customTitle=hostile).write()
    commit(shop, f"{hostile} \x1b[2J {KEY}", "2026-03-02T10:00Z")
    markdown = amnesia("log", "--all", "--markdown").out
    page = MarkdownIt().render(markdown)
    assert page.count("1. &lt;script&gt; **bold** @all [a](b)") == 2
    for shown in markdown, amnesia("log", "--all").out:
        assert KEY not in shown
        assert "\x1b" not in shown


@pytest.mark.parametrize(
    ("subject", "is_plain"),
    [
        ("Add /chat/:id for R&D (#86), 2 * 3 > 5, at ~$4!", True),
        ("Read snake_case [beta] rows from `a_b<T>` in <1 min", True),
        ("Release 1.2. Then rest", True),
        ("_a_ ~~b~~ &amp; <b>c</b> ![d](e) <pat@example.com> \\* ` C#", False),
        ("# Heading", False),
        ("> quote", False),
        ("- item", False),
        ("[a]: b", False),
    ],
)
def test_markdown_escapes_only_what_would_be_markup(home, amnesia, shop, subject, is_plain):
    say(home, "a", "why?", cwd=shop).row("custom-title", customTitle=f"{subject} cart").write()
    markdown = amnesia("log", "--all", "--markdown").out
    if is_plain:
        assert f"- {subject} cart\n" in markdown
    else:
        page = MarkdownIt().enable("strikethrough").render(markdown)
        assert f"<li>{html.escape(subject)} cart</li>" in page
