"""Codex as a model: `codex exec`, with no shell, hook, MCP server or transcript."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from amnesia.adapters.files import root_from
from amnesia.model.messages import Json, as_text
from amnesia.model.own_client import Ended, Launch, OwnClient
from amnesia.model.own_plan import CODEX_DEFAULT
from amnesia.model.sender import RawAnswer
from amnesia.model.single_turn import SingleTurn
from amnesia.store.ledger import Usage

_SCHEMA = "schema.json"
_MUST_BE_OFF = ("hooks", "shell_tool", "unified_exec", "view_image")
"""The features that `--disable` turns off. A version that does not know one refuses to start."""
_FEATURES_OFF = (
    *("plugins", "apps", "multi_agent", "goals", "image_generation", "sleep_tool", "tool_suggest"),
    *("browser_use", "computer_use", "daemon_auto_start", "unbounded_connection_retries"),
    "shell_snapshot",
)
_SETTINGS = (
    *(f"features.{name}=false" for name in _FEATURES_OFF),
    *("web_search=disabled", "project_doc_max_bytes=0", "agents.enabled=false"),
    "skills.include_instructions=false",
)
_SKILL_MENTION = re.compile(r"\$(?=[\w:-])")
"""Matches the `$` that would make Codex attach a skill, unstripped.

It is sent as a JSON escape, which the model reads the same.
"""


class Codex(OwnClient):
    program = "codex"
    sign_in = "Run `codex login`, then try again."
    withheld = ("OPENAI_BASE_URL",)  # today's Codex ignores it, and older ones must do the same

    def launch(self, model: str, turn: SingleTurn, folder: Path) -> Launch:
        arguments = [
            *("exec", "--ephemeral", "--ignore-user-config", "--ignore-rules"),
            *("--skip-git-repo-check", "-s", "read-only"),
            *(word for name in _MUST_BE_OFF for word in ("--disable", name)),
            *(word for setting in (*_SETTINGS, *_login_settings()) for word in ("-c", setting)),
            *(() if model == CODEX_DEFAULT else ("-m", model)),
            *("--output-schema", str(folder / _SCHEMA), "--json", "-"),
        ]
        prompt = _SKILL_MENTION.sub(r"\\u0024", f"{turn.system}\n\n# The input\n\n{turn.prompt}")
        return Launch(arguments, {_SCHEMA: as_text(_strict(turn.schema))}, prompt)

    def answer(self, ended: Ended) -> RawAnswer:
        text, complaint = "", ended.complaint
        for event in ended.records():
            match event:
                case {"type": "item.completed", "item": {"type": "agent_message", "text": said}}:
                    text = str(said)
                case {"type": "turn.completed"}:
                    counts = event.get("usage") or {}
                    usage = Usage(counts.get("input_tokens") or 0, counts.get("output_tokens") or 0)
                    return RawAnswer(text, usage=usage if usage.input else None)
                case {"error": {"message": said}} | {"type": "error", "message": said}:
                    complaint = str(said)
        raise self.failure(complaint)


def _login_settings() -> Iterator[str]:
    """Yield the settings that say where the login is kept, which `--ignore-user-config` drops."""
    try:
        file = root_from("CODEX_HOME", ".codex") / "config.toml"
        config = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError, RecursionError):
        return
    match config:
        case {"cli_auth_credentials_store": str(store)} if store.isalpha():
            yield f"cli_auth_credentials_store={store}"
    match config:
        case {"features": {"secret_auth_storage": bool(is_on)}}:
            yield f"features.secret_auth_storage={str(is_on).lower()}"


def _strict(schema: Json) -> Json:
    """Close every object and require all its fields, as OpenAI demands. Null stands for absent."""
    if "items" in schema:
        return schema | {"items": _strict(schema["items"])}
    if "properties" not in schema:
        return schema
    fields = {name: _strict(field) for name, field in schema["properties"].items()}
    for name in fields.keys() - schema.get("required", ()):
        fields[name] = {"anyOf": [fields[name], {"type": "null"}]}
    return schema | {"properties": fields, "required": list(fields), "additionalProperties": False}
