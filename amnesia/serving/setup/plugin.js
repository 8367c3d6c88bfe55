// Written by `amnesia setup`, which overwrites this file. `amnesia setup --remove` deletes it.
import { execFile } from "node:child_process";

const HOOKS = {};
const TIMEOUT_MS = 5000;

// The text to give the model. It is empty on any failure: memory must never get in the way.
function hook(event, input) {
  return new Promise((resolve) => {
    const [program, ...args] = HOOKS[event];
    const options = { timeout: TIMEOUT_MS, killSignal: "SIGKILL", windowsHide: true };
    const child = execFile(program, args, options, (error, out) => resolve(error ? "" : out.trim()));
    child.stdin.on("error", () => {});
    child.stdin.end(JSON.stringify(input));
  }).catch(() => "");
}

const started = new Set();
const briefed = new Set(); // a compaction takes a session out again

// The brief comes with a session's first prompt, the earliest that text can be added.
async function recall(session, prompt) {
  const isFirst = !briefed.has(session.session_id);
  briefed.add(session.session_id);
  const source = started.has(session.session_id) ? "compact" : "startup";
  started.add(session.session_id);
  const brief = isFirst ? await hook("session-start", { ...session, source }) : "";
  return [brief, await hook("prompt", { ...session, prompt })].filter(Boolean).join("\n\n");
}

function quietly(handler) {
  return (...args) => handler(...args).catch(() => undefined);
}
