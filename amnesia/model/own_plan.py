"""The person's own clients as destinations: where each sends a request, and who pays for it."""

import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from amnesia.adapters.claude_code.layout import VARIABLE
from amnesia.adapters.files import root_from
from amnesia.core.settings import ModelSettings
from amnesia.model.destination import Destination, host_of, via
from amnesia.model.messages import Json

CODEX_DEFAULT = "codex-default"
"""In a chain, whichever model Codex itself chooses."""

_CLOUDS = {
    "CLAUDE_CODE_USE_BEDROCK": ("Amazon Bedrock", "ANTHROPIC_BEDROCK_BASE_URL"),
    "CLAUDE_CODE_USE_FOUNDRY": ("Microsoft Foundry", "ANTHROPIC_FOUNDRY_BASE_URL"),
    "CLAUDE_CODE_USE_ANTHROPIC_AWS": ("Claude Platform on AWS", "ANTHROPIC_AWS_BASE_URL"),
    "CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD": ("Google Cloud", "ANTHROPIC_GOOGLE_CLOUD_BASE_URL"),
    "CLAUDE_CODE_USE_MANTLE": ("Amazon Bedrock", "ANTHROPIC_BEDROCK_MANTLE_BASE_URL"),
    "CLAUDE_CODE_USE_VERTEX": ("Google's Vertex AI", "ANTHROPIC_VERTEX_BASE_URL"),
}
"""Claude Code's switch for each cloud, with its name and the variable that redirects it."""
_CLAUDE_KEYS = ("ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY")
_ON = frozenset({"1", "true", "yes", "on"})

MANAGED_FOLDER = Path(
    {
        "darwin": "/Library/Application Support/ClaudeCode",
        "win32": "C:/Program Files/ClaudeCode",
    }.get(sys.platform, "/etc/claude-code")
)


class Route(NamedTuple):
    """Where a client sends its requests, as it is set up now."""

    recipient: str
    mark: str = ""
    """What sets it apart from the vendor's own service, in the identity of a consent."""
    reason: str = ""
    """The variable that chose the recipient, if that is not the vendor."""
    key: str = ""
    """Where a key comes from that pays in place of the plan."""


class OwnPlan(NamedTuple):
    """A client of the person's, through which requests are usually charged to their plan."""

    label: str
    program: str
    plan: str
    route: Callable[[], Route]
    terms: str
    on_a_timer: str
    """What the vendor says of starting the client on a schedule."""
    at_the_limit: str
    chain: tuple[str, ...]
    remark: str
    own_tokens: int
    """About what the client's own instructions add to each request."""

    def destination(self, _settings: ModelSettings) -> Destination:
        route = self.route()
        goes = f"The text goes to {route.recipient}, under its terms and your privacy settings."
        payer = f"your {self.plan} plan, or whichever account {self.label} is signed in to"
        cost = f"It is charged to {payer}. {self.at_the_limit}"
        if route.reason:
            goes = f"{route.reason} is set, so the text goes to {route.recipient}, under its terms."
        if route.reason or route.key:
            account = f"the key from {route.key}" if route.key else route.recipient
            payer = f"the account that you use with {account}"
            cost = f"It is charged to {payer}, which may be billed by the token."
        notice = (
            f"{goes} {cost} Amnesia starts `{self.program}` in an empty folder, with no shell, "
            f"hooks or saved transcript, and never sees its login. {self.remark}"
        )
        identity = self.program + route.mark
        return Destination(
            f"{identity} with a key" if route.key else identity,
            f"{route.recipient} through {self.label}",
            notice.strip(),
            self.chain,
            timeout_seconds=600,
            payer=payer,
            covers=(identity,) if route.key else (),
        )


class _ClaudeSettings(NamedTuple):
    variables: dict[str, str]
    """The environment as Claude Code sees it: `env` in its settings overrules the shell."""
    has_key_helper: bool


def _claude_settings() -> _ClaudeSettings:
    """Read the settings that hold in any folder. `--safe-mode` switches none of these off."""
    weakest_first = (
        root_from(VARIABLE, "") / ".claude.json",
        root_from(VARIABLE, ".claude") / "settings.json",
        MANAGED_FOLDER / "managed-settings.json",
        *sorted(MANAGED_FOLDER.glob("managed-settings.d/*.json")),
    )
    variables, helper = dict(os.environ), None
    for settings in map(_read_settings, weakest_first):
        if isinstance(own := settings.get("env"), dict):
            variables |= {name: str(value) for name, value in own.items() if value is not None}
        helper = settings.get("apiKeyHelper", helper)
    return _ClaudeSettings(variables, bool(helper))


def _read_settings(file: Path) -> Json:
    """Return nothing for a file that is missing or broken, which Claude Code passes over too."""
    try:
        found = json.loads(file.read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    return found if isinstance(found, dict) else {}


def _claude_route() -> Route:
    variables, has_key_helper = _claude_settings()
    switch = next((name for name in _CLOUDS if variables.get(name, "").lower() in _ON), "")
    if switch:
        cloud, redirect = _CLOUDS[switch]
        route = Route(cloud, f" on {cloud}", switch)
    else:
        keys = [name for name in _CLAUDE_KEYS if variables.get(name)]
        key = next(iter(keys), "apiKeyHelper" if has_key_helper else "")
        route, redirect = Route("Anthropic", key=key), "ANTHROPIC_BASE_URL"
    if not (address := variables.get(redirect, "").rstrip("/")):
        return route
    route = route._replace(mark=route.mark + via(redirect, address))
    if (host := host_of(address)) == "api.anthropic.com":
        return route
    return route._replace(recipient=host or "the server that it names", reason=redirect)


def _codex_route() -> Route:
    """Codex goes to OpenAI always: its config.toml is not read, nor is OPENAI_BASE_URL."""
    return Route("OpenAI", key="CODEX_API_KEY" if os.environ.get("CODEX_API_KEY") else "")


CLAUDE_CODE = OwnPlan(
    "Claude Code",
    "claude",
    "Claude",
    _claude_route,
    "https://code.claude.com/docs/en/legal-and-compliance",
    "Anthropic lets you sign in to the unmodified program, and does not say whether a local tool "
    "may start it on a timer.",
    "Amnesia stops at the plan's limit. If you have usage credits on, they pay for the one request "
    "that finds it.",
    ("sonnet",),  # its own default is the dearest
    "",
    500,
)
CODEX = OwnPlan(
    "Codex",
    "codex",
    "ChatGPT",
    _codex_route,
    "https://openai.com/policies/terms-of-use",
    "OpenAI's manual names scheduled jobs as a use of `codex exec`.",
    "Amnesia stops at the plan's limit, unless you have bought credits: Codex spends those without "
    "a sign, up to Amnesia's daily ceiling.",
    (CODEX_DEFAULT,),
    "Codex adds your own AGENTS.md, unstripped, as it does in every session. A provider in its "
    "config.toml, or in OPENAI_BASE_URL, is not used.",
    8_000,
)
