"""A pattern matches what the shell would run or change, and none of its look-alikes."""

import os
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from amnesia.core.calls.actions import actions_of
from amnesia.serving.guards import prefilter
from amnesia.serving.guards.matching import ToolRule, prefilter_for

FOLDER = os.path.abspath("/work-that-is-not-there/dist/shop")  # noqa: PTH100

RUNS_NPM_INSTALL = [
    "npm install",
    "npm install --save-dev left-pad",
    "cd . && CI=1 npm install",
    "false || npm install; echo done",
    "echo y | npm install 2>&1 | tail -n 3",
    "npm \\\n  install",
    "echo start\nnpm install >/dev/null &\nwait",
    "(npm install)",
    "{ npm install; }",
    "if ! npm install; then echo no; fi",
    "for d in a; do npm install; done",
    "case a in b) ;; a) npm install;; esac",
    "case a in a) (npm install);; esac",
    "echo case; npm install",
    "out=$(npm install)",
    'echo "said: $(cd . && npm install)"',
    "echo `npm install`",
    'echo "`npm install`"',
    "cat <(npm install)",
    "cat <<END\n$(npm install)\nEND",
    "cat <<'END'\nit's\nEND\nnpm install",
    "bash <<'END'\nnpm install\nEND",
    "bash -c 'npm install'",
    'sh -ec "x=$PWD; npm install"',
    """bash -c "sh -c 'npm install'" """,
    "eval 'npm install'",
    "env -u X A='b c' npm install",
    "time timeout -k 5 60 npm install",
    "echo a | xargs -n 1 npm install",
    "find . -maxdepth 0 -exec npm install {} +",
    """'npm' "install" """,
    "\\npm in''stall",
    "2>/dev/null npm install",
    "npm --prefix web install",
    "npm --loglevel error install",
    "npm i",
]
ONLY_LOOKS_LIKE_IT = [
    "pnpm install",
    "npm install-test",
    "npm run install",
    "npm --silent run install",
    "npm view install",
    "npm --prefix install ci",
    'git commit -m "Stop using npm install"',
    "git commit -m 'x; npm install'",
    "git commit -m 'Never `npm install` or $(npm install)'",
    'git commit -m "Never \\`npm install\\`"',
    "git commit -m \"$(cat <<'END'\nDon't (ever)\nnpm install\nEND\n)\"",
    "cat <<END\nnpm install\nEND",
    "cat <<'END'\n$(npm install)\nEND",
    "echo npm install",
    "echo a \\; npm install",
    "grep -r 'npm install' . # && npm install",
    "command -v npm install",
    "words=(npm install)",
    "bash -c 'echo npm install'",
    "echo >npm install",
]


def matches(pattern, script="", file=""):
    """Go the whole way that the hook goes, through its first quick look too."""
    rule = ToolRule(pattern, is_guard=not pattern.startswith("program:"))
    actions = actions_of(script, filter(None, [file]), FOLDER)
    is_match = any(rule.matches(action, FOLDER) for action in actions)
    assert not is_match or prefilter.may_match(prefilter_for([rule]), script, file, FOLDER)
    assert not is_match or any(rule.matches(action, "") for action in actions)
    return is_match


@pytest.mark.parametrize("script", RUNS_NPM_INSTALL + ONLY_LOOKS_LIKE_IT)
def test_a_command_is_matched_wherever_the_shell_runs_it(script):
    assert matches("command:npm install", script) == (script in RUNS_NPM_INSTALL)


@pytest.mark.skipif(os.name != "posix" or not shutil.which("bash"), reason="needs bash")
def test_bash_agrees_with_those_lists(tmp_path):
    ran, programs = tmp_path / "ran", tmp_path / "bin"
    programs.mkdir()
    for name in ("npm", "pnpm", "git", "timeout"):
        body = 'shift 3; "$@"' if name == "timeout" else f'echo {name} "$@" >>"{ran}"'
        (programs / name).write_text(f"#!/bin/sh\n{body}\n")
        (programs / name).chmod(0o755)
    environment = os.environ | {"PATH": f"{programs}:{os.environ['PATH']}"}
    for script in RUNS_NPM_INSTALL + ONLY_LOOKS_LIKE_IT:
        ran.write_text("")
        subprocess.run(["bash", "-c", script], env=environment, capture_output=True, check=False)
        started_npm = ran.read_text().startswith("npm ")
        if not (script.startswith("npm") and script in ONLY_LOOKS_LIKE_IT):
            assert started_npm == (script in RUNS_NPM_INSTALL), script


@pytest.mark.parametrize(
    ("pattern", "script", "expected"),
    [
        ("command:git push --force", "git -C web push origin main --force", True),
        ("command:git push --force", "git push -uf origin main", True),
        ("command:git push --force", "git push --force-with-lease", False),
        ("command:git push --force", "git push && git add --force x", False),
        ("command:git push", "git stash push", False),
        ("command:git push main", "git push -u origin main", True),
        ("command:git commit --no-verify", "git commit -nm x", True),
        ("command:git commit --no-verify", "git commit -m 'no --no-verify'", False),
        ("command:git add .", "git add ./", True),
        ("command:git add .", "git add ./src", False),
        ("command:rm -rf", "sudo /bin/rm -f -R build", True),
        ("command:rm -rf", "rm -f build", False),
        ("command:rm -r data", "rm -rf build ./data/", True),
        ("command:sudo", "sudo -u root ls", True),
        ("command:npm", "case $1 in yarn) ;; npm) ;; esac", False),
        ("command:npm", "case $1 in yarn) ;; npm|bun) ;; esac", False),
        ("command:npm", "npm.cmd ci", True),
        ("command:npm i", "npm install", True),
        ("command:pip install", "python3 -m pip install x", True),
        ("command:pip install", "pip3 install x", True),
        ("command:pip install", "uv pip install x", False),
        ("command:python", "python3 x.py", False),
        ("command:pytest", "uv run pytest", False),
        ("program:pytest", "uv run --with x python -m pytest", True),
        ("command:prisma migrate reset", "npx -y prisma@5 migrate reset", True),
        ("command:./deploy.sh", "scripts/deploy.sh prod", True),
        ("command:npm run build", "npm run build:docs", False),
        ("path:.env*", "echo A=1 >> web/.env.local", True),
        ("path:.env*", "cat > '.env' <<END\nA=1\nEND", True),
        ("path:.env*", "sed -i.bak s/a/b/ .env", True),
        ("path:.env*", "cp .env.example .env", True),
        ("path:.env*", "apply_patch <<'END'\n*** Begin Patch\n*** Delete File: .env\nEND", True),
        ("path:.env*", "cat .env 2>&1; sort <.env; sed s/a/b/ .env; cp .env /tmp/x", False),
        ("path:.env*", "echo .env >> .gitignore", False),
        ("path:db/*.sql", "cd db && rm a.sql", True),
        ("path:db/*.sql", "(cd db); rm a.sql", False),
    ],
)
def test_options_runners_and_writes(pattern, script, expected):
    assert matches(pattern, script) == expected


@pytest.mark.parametrize(
    ("glob", "file", "expected"),
    [
        (".env*", "web/.ENV.local", True),
        (".env*", "src/app.env.ts", False),
        ("migrations/", "db/migrations/old/1.sql", True),
        ("migrations/", "db/old_migrations/1.sql", False),
        ("src/*.py", "src/deep/a.py", False),
        ("src/**/*.py", "src/a.py", True),
        ("app/[id]/page.tsx", "app/[id]/page.tsx", True),
        ("dist/", "src/a.py", False),  # the project itself lies in such a folder
        ("dist/", "src/../dist/a.js", True),
    ],
)
def test_a_path_counts_from_the_project(glob, file, expected):
    assert matches(f"path:{glob}", file=file) == expected


@given(st.lists(st.sampled_from([*"\"'`()<>|&;\n\\#$ \0", "$(", "<<a", "npm", "cd", "eval", "-c"])))
def test_no_script_breaks_it(pieces):
    assert not matches("command:npm install", "".join(pieces))


def test_deep_nesting_fails_open():
    assert not matches("command:npm install", '"$(' * 5000 + "npm install")
