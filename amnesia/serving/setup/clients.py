"""Turning a client's description into the parts that setup edits."""

import os
import shutil
from collections.abc import Sequence

from amnesia.adapters import served_client, served_clients, wiring
from amnesia.adapters.contract import Client
from amnesia.serving.setup import entries, parts

_PARTS: dict[type[wiring.Wiring], type[parts.WiringPart]] = {
    wiring.Server: entries.ServerPart,
    wiring.Hooks: entries.HooksPart,
    wiring.SoleHook: entries.SoleHookPart,
    wiring.Approvals: entries.ApprovalsPart,
    wiring.Instruction: parts.InstructionPart,
    wiring.Skill: parts.SkillPart,
    wiring.Plugin: parts.PluginPart,
}


def clients(names: Sequence[str] = ()) -> list[Client]:
    wanted = {served_client(name).name for name in names}
    return [client for client in served_clients() if client.name in wanted or not names]


def parts_of(client: Client) -> list[parts.WiringPart]:
    return [_PARTS[type(w)](client=client, **vars(w)) for w in client.wiring(client.home)]


def is_detected(client: Client) -> bool:
    has_home = os.path.isdir(client.home) and client.is_own(client.home)  # noqa: PTH112 - it never raises
    return has_home or bool(client.program and shutil.which(client.program))


def is_last_step_due(client: Client, *, for_plugin: bool = False) -> bool:
    """Tell whether the client's settings show that the person has yet to take its last step."""
    if not client.last_step_setting:
        return False
    file, keys = client.last_step_setting
    taken = entries.read_setting(client.home / file, keys)
    names = taken if isinstance(taken, dict) else ()
    return not any(name.startswith(wiring.PLUGIN_ID) == for_plugin for name in names)
