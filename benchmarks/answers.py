"""Time reports, passes, pages and hooks: `python -m benchmarks.answers HOME STORE`.

STORE holds HOME's history, and a copy of it is given the beliefs. Questions are asked in the
busiest Claude Code project. The last column is a multiple of a bare Python start, which
imports only json, sqlite3 and subprocess.
"""

import argparse
import asyncio
import shutil
import statistics
import subprocess
import sys
import time
from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from urllib import request

import orjson

from benchmarks.formats import ClaudeCode
from benchmarks.generate import dense_turns
from benchmarks.text import Writer
from benchmarks.timing import Bench, Command, Results

_BARE = "bare Python start"
_MCP_CALLS = 100
_TURNS_IN_A_SESSION = 6
_PAGES = {"Status": "status", "Overview, all time": "?all=true"}


def busiest(home: Path) -> dict[str, str]:
    """Build a hook's input for a session of middling length, in the folder with the most."""
    files = list(home.glob(".claude/projects/*/*.jsonl"))
    ((folder, _),) = Counter(file.parent for file in files).most_common(1)
    files = sorted(folder.glob("*.jsonl"), key=lambda file: file.stat().st_size)
    file = files[len(files) // 2]
    with file.open("rb") as lines:
        cwd = next(filter(None, (orjson.loads(line).get("cwd") for line in lines)))
    return {"session_id": file.stem, "transcript_path": str(file), "cwd": cwd}


def quick_commands(bench: Bench, session: dict[str, str], writer: Writer) -> dict[str, Command]:
    words, project = writer.words(3), Path(session["cwd"]).name
    told = orjson.dumps({**session, "source": "startup", "prompt": writer.words(20)})
    hooks = {
        f"hook, {event}": bench.amnesia("hook", "claude-code", event, stdin=told)
        for event in ("session-start", "prompt", "stop")
    }
    for name, script in (("no match", "ls -l | wc -l"), ("refused", "cd . && npm install -D x")):
        call = orjson.dumps({**session, "tool_name": "Bash", "tool_input": {"command": script}})
        hooks[f"hook, tool, {name}"] = bench.amnesia("hook", "claude-code", "tool", stdin=call)
    return {
        _BARE: bench.python("-c", "import json, sqlite3, subprocess"),
        "Python, importing nothing": bench.python("-c", "pass"),
        **hooks,
        "recall": bench.amnesia("recall", words, "--project", project),
        "search": bench.amnesia("search", words),
        "search --no-ingest": bench.amnesia("search", words, "--no-ingest"),
    }


async def time_tools(bench: Bench, folder: str, writer: Writer) -> None:
    from mcp import Client, StdioServerParameters  # here, so that it is in no command's peak

    command = bench.amnesia("mcp")
    program, *arguments = command.arguments
    server = StdioServerParameters(command=program, args=arguments, env=command.environment)
    async with Client(server) as client:
        for tool in ("recall", "search"):
            times = []
            for _ in range(_MCP_CALLS):
                asked, start = {"query": writer.words(3), "folder": folder}, time.perf_counter()
                if (result := await client.call_tool(tool, asked)).is_error:
                    sys.exit(str(result.content))
                times.append((time.perf_counter() - start) * 1000)
            median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
            print(
                f"MCP {tool}: median {median:.0f} ms, 95th percentile {slow:.0f} ms, "
                f"first call {times[0]:.0f} ms"
            )


def add_session(bench: Bench, folder: str, writer: Writer) -> None:
    """Write one more session, under a further root so that the history itself is only read."""
    home = bench.scratch / "more"
    (bench.store / "config.toml").write_text(f"[roots]\nclaude-code = ['{home / '.claude'}']\n")
    transcript = ClaudeCode(home, writer, folder, datetime.now(UTC) - timedelta(hours=3))
    with transcript.opened() as file:
        turns = islice(dense_turns(writer, folder), _TURNS_IN_A_SESSION)
        file.writelines(map(transcript.turn, turns))


def time_pages(bench: Bench, rounds: int) -> None:
    command = bench.amnesia("serve", "--port", "0", "--no-open", "--no-ingest")
    browser = request.build_opener(request.ProxyHandler({}))
    with subprocess.Popen(
        command.arguments, env=command.environment, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            assert server.stdout  # noqa: S101
            site, _, token = server.stdout.readline().strip().partition("?token=")
            browser.addheaders = [("Authorization", f"Bearer {token}")]
            for name, path in _PAGES.items():
                times = []
                for _ in range(rounds):
                    start = time.perf_counter()
                    with browser.open(site + path) as page:
                        page.read()
                    times.append(time.perf_counter() - start)
                print(f"The page's {name}: {statistics.median(times):.2f} s")
        finally:
            server.terminate()


def main(bench: Bench, beliefs: int, decisions: int, rounds: int) -> None:
    results, writer, session = Results(), Writer(Random(1)), busiest(bench.home)
    counts = str(beliefs), "--decisions", str(decisions)
    seeding = bench.python("-m", "benchmarks.beliefs", str(bench.store), *counts)
    seeding.environment["PYTHONPATH"] = str(Path(__file__).parent.parent)
    seeding.cost()
    bench.amnesia("beliefs", "--tag", "none").cost()  # any command writes the filter
    everything = bench.amnesia("report", "--all")
    results.take_turns({"report, all time, first": everything})
    results.take_turns({"report, 30 days": bench.amnesia("report")}, rounds)
    results.take_turns({"report, all time": everything}, rounds)
    for _ in range(3 * rounds):
        results.take_turns(quick_commands(bench, session, writer))
    results.take_turns({"stuck, all time": bench.amnesia("stuck", "--all")}, rounds)
    results.take_turns({"run, first": bench.amnesia("run"), "run, second": bench.amnesia("run")})
    results.take_turns({"run, nothing new": bench.amnesia("run")}, rounds)
    for _ in range(rounds):
        add_session(bench, session["cwd"], Writer(Random()))
        results.take_turns({"run, one new session": bench.amnesia("run")})
        add_session(bench, session["cwd"], Writer(Random()))
        results.take_turns({"run, as a hook starts it": bench.amnesia("run", "--background")})
    results.show(against=_BARE)
    time_pages(bench, rounds)
    asyncio.run(time_tools(bench, session["cwd"], writer))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("store", type=Path, help="as kept by `benchmarks.run --keep`")
    parser.add_argument("--beliefs", type=int, default=10_000)
    parser.add_argument("--decisions", type=int, default=0, help="long, tagged, in one project")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        copy = Bench(options.home.resolve(), Path(scratch))
        shutil.copytree(options.store, copy.store)
        main(copy, options.beliefs, options.decisions, options.rounds)
