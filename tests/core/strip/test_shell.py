"""A command line leaves its programs and their known subcommands, never an argument."""

import pytest

from amnesia.core.strip.stripper import Stripper
from amnesia.core.timeline import Event, Kind


def programs(shell):
    return Stripper().event(Event(1, Kind.TOOL, 0, shell=shell)).programs


@pytest.mark.parametrize(
    ("shell", "kept"),
    [
        ("git commit -m 'acme'", "git commit"),
        ("git -C acme status", "git status"),
        ("git \\\nstatus", "git status"),
        ("git acme", "git"),
        ("gh pr view 7", "gh pr view"),
        ("uv run --with acme pytest -k acme", "uv run pytest"),
        ("uv run acme", "uv run"),
        ("python3.12 -m pytest", "python -m pytest"),
        ("python3 -m acme", "python"),
        ("npm run test:acme", "npm run test"),
        ("/home/ada/.venv/bin/pytest -x", "pytest"),
        ('"/home/ada/my tools/pytest" -x', "pytest"),
        ("./acme.sh --fast", "[script]"),
        ("cd acme && make test || make test; ls", "make test; ls"),
        ("cat acme | grep acme", "cat"),
        ("TOKEN='a b' sudo -u acme timeout 5 cargo test 2>&1", "cargo test"),
        ("for x in acme; do rm $x; done", "rm"),
        ("(cd acme && go test) > acme", "go test"),
        ("bash -lc 'cd acme && git push'", "git push"),
        ("Get-ChildItem acme", "Get-ChildItem"),
        (r".venv\Scripts\pytest.exe -x", "pytest"),
        ("rtk git commit -m acme", "git commit"),
        ("rtk proxy gh api acme", "gh api"),
        ("bash -ce 'npm install'", "npm install"),
        ('sh -c "cd $ACME && npm install"', "npm install"),
        ("bash <<'END'\nnpm install\nEND", "npm install"),
        ("/usr/bin/env python3 acme.py", "python"),
        ("grep case acme; make", "grep; make"),
    ],
)
def test_programs_are_named(shell, kept):
    assert programs(shell) == kept


@pytest.mark.parametrize(
    ("shell", "kept"),
    [
        ("say 'a; acme' \"b; acme\" `c; acme` $(d; acme)", "say"),
        ('say "$(cat "a; acme")"; ls', "say; ls"),
        ("say 'never closed; acme", "say"),
        (r"say $'it\'s; acme'", "say"),
        ("say ${name:-a; acme }", "say"),
        (r"say a\; acme", "say"),
        ("say \\\n  acme", "say"),
        ("ls # then; acme", "ls"),
        ("cat <<'EOF'\nacme\nEOF\nls", "cat; ls"),
        ("cat <<'1 END'\nacme\n1 END\nls", "cat; ls"),
        ("cat <<EOF\n  EOF\nacme\nEOF\nls", "cat; ls"),
        ("cat <<-EOF\nacme\n\tEOF\nls", "cat; ls"),
        ("git commit -m \"$(cat <<'EOF'\nit's (a\nacme\nEOF\n)\" && ls", "git commit; ls"),
        ("diff <(ls) acme", "diff"),
        ("names=(acme\nglobex); ls", "ls"),
        ("ls *(.) acme", "ls"),
        ("((acme++)); ls", "ls"),
        ("[[ -f a && acme == b ]] && ls", "ls"),
        ("case $x in\n acme|globex) ls;;\n initech) pwd;;\nesac", "ls; pwd"),
        ("acme() { ls; }", "ls"),
        ("command -v acme", ""),
        ("xargs -a acme -I globex rm globex", "rm"),
        ("if ($x) { 'acme' }", ""),
        ('"acme" | Out-File globex', ""),
        ("case $x in a) ls;& acme) pwd;; esac", "ls; pwd"),
    ],
)
def test_an_argument_is_never_taken_for_a_program(shell, kept):
    assert programs(shell) == kept
