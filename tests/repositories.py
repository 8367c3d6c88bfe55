"""Real git repositories."""

import shutil
import subprocess

import pytest

HAS_GIT = bool(shutil.which("git"))  # Wine has none


def git(folder, *arguments):
    if not HAS_GIT:
        pytest.skip("needs git")
    identity = ["-c", "user.name=Pat", "-c", "user.email=pat@example.com"]
    command = ["git", *identity, "-C", folder, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def repository(folder, *, remote=None, commit=True):
    folder.mkdir(parents=True, exist_ok=True)
    if not HAS_GIT and not remote:  # an empty repository, which is enough to be a project
        for name in ("objects", "refs"):
            (folder / ".git" / name).mkdir(parents=True, exist_ok=True)
        (folder / ".git/HEAD").write_bytes(b"ref: refs/heads/main\n")
        return folder
    git(folder, "init", "--initial-branch=main")
    if remote:
        git(folder, "remote", "add", "origin", remote)
    if commit:
        git(folder, "commit", "--allow-empty", "-m", f"Start {folder} {remote}")
    return folder


def commit(folder, subject, when, *options):
    """Make an empty commit that was written at `when`, and return its short hash."""
    git(
        folder,
        "commit",
        "--allow-empty",
        "-m",
        subject,
        "--date",
        when.replace("Z", ":00Z"),
        *options,
    )
    return git(folder, "rev-parse", "--short", "HEAD")
