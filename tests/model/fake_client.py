"""A program that stands in for `claude` or `codex`: it notes how it was run, and does as told."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

name, folder, *arguments = sys.argv[1:]
script, log = Path(folder, "script.json"), Path(folder, "runs.jsonl")
steps = json.loads(script.read_text())
step = steps.pop(0) if steps else {"answer": {"beliefs": []}}
script.write_text(json.dumps(steps))


def after(flag):
    return arguments[arguments.index(flag) + 1]


schema = after("--json-schema") if name == "claude" else Path(after("--output-schema")).read_text()
run = {"program": name, "arguments": arguments, "input": sys.stdin.read()}
run |= {"schema": json.loads(schema), "cwd": str(Path.cwd()), "files": os.listdir()}  # noqa: PTH208
run["variables"] = list(os.environ)
if "hang" in step:
    run["child"] = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(300)"]).pid
with log.open("a") as file:
    file.write(json.dumps(run) + "\n")

if "hang" in step:
    time.sleep(300)
if "crash" in step:
    sys.exit(step["crash"])
usage = {"input_tokens": step.get("tokens", 700), "output_tokens": 30}
if name == "claude":
    failed = {"is_error": True, "result": step.get("error"), "api_error_status": step.get("status")}
    outcome = failed if "error" in step else {"structured_output": step["answer"], "usage": usage}
    records = [{"type": "result", "subtype": "success"} | outcome]
    if "limit" in step and "--verbose" in arguments:
        records = [[{"type": "rate_limit_event", "rate_limit_info": step["limit"]}, *records]]
elif "error" in step:
    records = [{"type": "turn.failed", "error": {"message": step["error"]}}]
else:
    item = {"type": "agent_message", "text": json.dumps(step["answer"])}
    records = [
        {"type": "error", "message": "Reconnecting... 1/5"},
        {"type": "item.completed", "item": item},
        {"type": "turn.completed", "usage": usage},
    ]
sys.stdout.write("\n".join(("A notice.", *map(json.dumps, records))))
sys.exit(1 if "error" in step else 0)
