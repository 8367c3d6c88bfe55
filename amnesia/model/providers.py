"""The table of model providers. A new one is a module with a `Sender`, and a row here."""

import shutil
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

from amnesia.core.errors import AmnesiaError
from amnesia.core.settings import ModelSettings
from amnesia.model import keys
from amnesia.model.destination import Destination, gemini_api, server_at, vertex_ai
from amnesia.model.own_plan import CLAUDE_CODE, CODEX, OwnPlan
from amnesia.model.sender import Sender


class Provider(NamedTuple):
    sender: str
    """The class that sends a request, as `module:Class`. Its library is slow to import."""
    destination: Callable[[ModelSettings], Destination]
    needs: Mapping[str, str] = {}
    """The settings under `[model]` that it cannot do without, and what to say of a missing one."""
    missing_key: Callable[[Path], str] = lambda _home: ""
    """Says why it cannot be asked, where that is known before a request."""
    plan: OwnPlan | None = None
    """Set for a client of the person's own. Its name as a provider is its name as a client."""

    def connect(self, settings: ModelSettings, home: Path) -> Sender:
        sender: Sender = resolve_name(self.sender)(settings, home)
        return sender


def _own_client(sender: str, plan: OwnPlan) -> Provider:
    def missing(_home: Path) -> str:
        cure = f"Install {plan.label}, or change provider under [model] in config.toml."
        return "" if shutil.which(plan.program) else f"`{plan.program}` is not on PATH. {cure}"

    return Provider(sender, plan.destination, missing_key=missing, plan=plan)


PROVIDERS = {
    "gemini": Provider(
        "amnesia.model.gemini:Gemini", gemini_api, missing_key=keys.problem_with_key
    ),
    "vertex": Provider(
        "amnesia.model.gemini:Vertex",
        vertex_ai,
        {"project": 'names no Google Cloud project. Add one, such as project = "demo"'},
    ),
    "openai": Provider(
        "amnesia.model.openai:OpenAICompatible",
        lambda settings: server_at(settings.endpoint, settings.chain),
        {
            "endpoint": 'names no server. Add one, such as endpoint = "http://localhost:11434/v1"',
            "chain": 'names no model. Add one, such as chain = ["qwen3"]',
        },
    ),
    "claude-code": _own_client("amnesia.model.claude_code:ClaudeCode", CLAUDE_CODE),
    "codex": _own_client("amnesia.model.codex:Codex", CODEX),
}
DEFAULT = "gemini"


def installed_clients(settings: ModelSettings, home: Path) -> list[str]:
    """Name the clients that can stand in, for a person who has set up no model and has no key."""
    if settings.provider or settings.chain or keys.has_key(home):
        return []
    return [name for name, its in PROVIDERS.items() if its.plan and not its.missing_key(home)]


def check_settings(settings: ModelSettings, home: Path) -> None:
    """Refuse an unknown provider, and settings that do not suit the one that is named."""
    if fault := next(_faults(settings), ""):
        raise AmnesiaError(f"{home / 'config.toml'}: [model] {fault}.")


def _faults(settings: ModelSettings) -> Iterator[str]:
    provider = settings.provider or DEFAULT
    if provider not in PROVIDERS:
        known = ", ".join(f'"{name}"' for name in PROVIDERS)
        yield f'has the unknown provider "{settings.provider}". Use one of: {known}'
    needs = PROVIDERS[provider].needs
    # An address that was ignored would send elsewhere what was meant to stay at home.
    for address in ("endpoint", "project"):
        if getattr(settings, address) and address not in needs:
            user = next(name for name, other in PROVIDERS.items() if address in other.needs)
            yield f'sets {address}, which would not be used. Add provider = "{user}", or remove it'
    yield from (hint for name, hint in needs.items() if not getattr(settings, name))
