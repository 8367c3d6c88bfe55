"""Builders that write transcripts in each client's real format into a scratch home.

    ClaudeSession(home).prompt("add a retry").wait(minutes=3).shell("make").reply("Done.").write()

Only `wait` moves the clock, and only `reply` spends tokens, so that expected figures can be
worked out by hand.
"""

from tests.builders.claude_code import ClaudeSession
from tests.builders.codex import CodexSession
from tests.builders.jcode import JcodeSession
from tests.builders.transcript import json_lines

BUILDERS = (ClaudeSession, CodexSession, JcodeSession)

__all__ = ["BUILDERS", "ClaudeSession", "CodexSession", "JcodeSession", "json_lines"]
