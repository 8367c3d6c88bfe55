"""The one table of pairs for `same`, `opposed` and `covers`."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from amnesia.memory.compare import Index, at_odds, covers, opposed, same

# The earlier text, how the later one stands to it, and the later text.
PAIRS = """
Always delete stale branches | opposed | Never delete stale branches
Never skip the slow tests | opposed | Always skip the slow tests
Always run the slow tests | opposed | From now on, skip the slow tests
Always stop the server before migrating | opposed | Don't stop the server before migrating
Always squash commits before merging | opposed | Never squash commits
Never squash commits | opposed | Always squash commits before merging
Always write docstrings | opposed | Stop writing docstrings
Always add comments | opposed | No more comments from now on
Use emojis in commit messages | opposed | Avoid emojis in commit messages
Never push to main | opposed | From now on you can push to main
Always use yarn | opposed | Never use npm or yarn
Install packages with yarn | opposed | Don't use yarn anymore
Always use npm for installs | opposed | Use pnpm instead of npm
Always use npm | opposed | We use pnpm for installs now
Always use npm | opposed | We switched to pnpm
Use pnpm, not npm | opposed | Use npm, not pnpm
Use pnpm, not npm | opposed | Always use npm
Always use the ORM | opposed | Use plain SQL instead of the ORM
I prefer composition over inheritance | opposed | I prefer inheritance over composition
Indent with tabs | opposed | Always use spaces
Always use single quotes | opposed | Always use double quotes
Keep answers short | opposed | Keep your replies detailed
Always answer in English | opposed | From now on, reply in German
Always keep old migrations | opposed | Always remove old migrations
Always ask before pushing | opposed | Push without asking
Write tests with mocks | opposed | Write tests without mocks
Always lint before testing | opposed | Always test before linting
The preview runs on port 4000 | opposed | The preview runs on port 4100 now
The preview runs on port 4000 | opposed | The preview moved to port 4100
Keep lines under 80 characters | opposed | Keep lines under 120 characters
We use Python 3.11 | opposed | We use Python 3.13
Releases go out on Tuesdays | opposed | Releases go out on Thursdays
The default branch is master | opposed | The default branch is main
The staging host is kestrel | opposed | The staging host is osprey
Fixtures live in tests/data | opposed | Fixtures live in testdata
The queue runs on the old server | opposed | The queue no longer runs on the old server
Use moment for dates | opposed | Use dayjs for dates
Use tabs over spaces | opposed | Use spaces over tabs
Avoid docstrings for private methods | opposed | Give each private method a docstring
Include the ticket number in branch names | opposed | Keep ticket numbers out of branch names
Always update the lockfile | opposed | Leave the lockfile alone
Write the scripts in Bash | opposed | Scripts should be in PowerShell
We use Poetry | opposed | We're back on pip
Indent YAML with two spaces | opposed | Indent YAML with four spaces
Merge to develop without asking | apart | Never merge to production without asking
Before changing module 1, read its notes | apart | Before changing module 2, read its notes
Write each PR from the template | apart | Keep drafts local, never include them in a PR
Cache tiles instead of drawing them | apart | Don't cache labels, just draw them
Ticket 41 | apart | Ticket 42
Use Node 20 | opposed | Use Node 22
Set timeouts to 5 seconds | apart | Set upload timeouts to 60 seconds
Keep classes under 200 lines | apart | Keep files under 500 lines
以后都要写注释 | opposed | 以后不要写注释
以后提交信息一律用英文 | opposed | 以后提交信息一律用中文
今後はコメントを書いてください | opposed | 今後はコメントを書かないでください
Sempre use mocks nos testes | opposed | Nunca use mocks nos testes
Always rebase feature branches | apart | Never rebase the shared branch
Always rebase | apart | Never rebase the shared branch
Never use mocks | apart | Always use mocks for the payment API
Never commit secrets | apart | Always commit
Always write commit messages in English | apart | Never commit
Never commit secrets, tokens or keys | apart | Never use tokens
Always commit after each step | apart | Never commit or push without asking
Never delete tests | apart | Never skip tests
Never use npm | apart | Never use yarn
Always use pnpm | apart | Never use npm
Always use tabs | apart | Use spaces, not tabs, in YAML
Use spaces in YAML | apart | Always use tabs
Use SQLite in tests | apart | Use Postgres in production
In Python, use snake_case | apart | In TypeScript, use camelCase
Backend: use tabs | apart | Frontend: use spaces
Always back up Postgres | apart | Always back up MySQL
Use ruff for Python | apart | Use mypy for Python
Always merge from main | apart | Never merge into main
The API runs on port 4000 | apart | The admin panel runs on port 4100
The database runs on the host | apart | The database runs on port 5432
Staging is slow | apart | Staging is shared
Always remove emojis | apart | No emojis
Always run the tests | apart | Fix the code instead of the tests
Always run ruff before committing | apart | Always run mypy before committing
Always run the tests before pushing | apart | Never run the tests after pushing
Port 4000 is taken | apart | Port 4100 is taken
Squash commits before merging | same | Always squash the commits before a merge
Use pnpm, not npm | same | Use pnpm instead of npm
Never push to main | same | Please don't ever push to main.
Always ask before pushing | same | Never push without asking
Always run the tests | same | Don't forget to run the tests
Never remove old migrations | same | Don't delete old migrations
Use uv instead of pip or poetry | same | Always use uv instead of pip or poetry
Use poetry | opposed | Use uv instead of pip or poetry
Sign tags | covered | Always sign tags and commits with the team's key
Never amend | covered | Keep the history clean, never amend a commit
"""
ROWS = [tuple(row.split(" | ")) for row in PAIRS.strip().splitlines()]


@pytest.mark.parametrize(("earlier", "relation", "later"), ROWS)
def test_a_pair(earlier, relation, later):
    assert opposed(earlier, later) is (relation == "opposed")
    assert covers(later, earlier) is (relation in {"same", "covered"})
    assert same(earlier, later) is same(later, earlier) is (relation == "same")


def test_an_index_finds_what_comparing_every_pair_does():
    texts = sorted({text for earlier, _, later in ROWS for text in (earlier, later)})
    index = Index(texts)
    for text in texts:
        assert index.at_odds_with(text) == [n for n, its in enumerate(texts) if at_odds(text, its)]


@given(st.lists(st.sampled_from(sorted(set(PAIRS.split()))) | st.text(max_size=3), max_size=12))
def test_no_text_is_both_the_same_as_a_rule_and_opposed_to_it(words):
    text = " ".join(words)
    for rule in ("Always use npm", "Never push to main"):
        assert same(text, rule) is same(rule, text)
        assert not (opposed(rule, text) and (same(rule, text) or covers(text, rule)))


@pytest.mark.parametrize(
    ("conclusion", "rule", "reverses"),
    [
        ("GHCR was chosen over Docker Hub, because of limits.", "Never use Docker Hub.", False),
        ("GHCR was chosen over Docker Hub, because of limits.", "Never use GHCR.", True),
        ("Redis was rejected for the queue.", "Never use Redis for the queue.", False),
        ("Docker Hub was dropped because of rate limits.", "Don't use Docker Hub.", False),
        ("Mocks were tried and abandoned, because they hid a bug.", "Never use mocks.", False),
        ("Force push fails, because the branch is protected.", "Never force push.", False),
        ("Redis was chosen for the queue.", "Never use Redis.", True),
    ],
)
def test_a_ban_does_not_reverse_a_conclusion_that_agrees_with_it(conclusion, rule, reverses):
    assert opposed(conclusion, rule) is reverses
