"""What setup would do to each client. One that cannot be wired does not stop the others."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from amnesia.adapters.contract import Client
from amnesia.core import user_files
from amnesia.core.errors import AmnesiaError, naming
from amnesia.serving.setup.backups import Backups
from amnesia.serving.setup.changes import FileChange, FileEdit
from amnesia.serving.setup.clients import clients, is_detected, is_last_step_due, parts_of
from amnesia.serving.setup.commands import Launcher
from amnesia.serving.setup.marketplace import plugin_events
from amnesia.serving.setup.parts import WiringPart


@dataclass
class ClientPlan:
    client: Client
    parts: list[WiringPart] = field(default_factory=list)
    changes: list[FileChange] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    edits: list[FileEdit] = field(default_factory=list, repr=False)
    changed: bool = False

    def apply(self) -> None:
        try:
            for edit in self.edits:
                edit.apply()
                self.changed = True
        except AmnesiaError as error:
            self.problems.append(str(error))


def plan_install(home: Path, names: Sequence[str] = ()) -> list[ClientPlan]:
    """Plan the wiring of the clients named, found or not, or else of all that are found.

    One that has the plugin is wired only when it is named.
    """
    return [
        _install(client, home) if names or not plugin_events(client) else _leave_to_plugin(client)
        for client in clients(names)
        if names or is_detected(client)
    ]


def plan_remove(home: Path, names: Sequence[str] = ()) -> list[ClientPlan]:
    plans = [ClientPlan(client, parts_of(client)) for client in clients(names)]
    for plan in plans:
        _preview(plan, home, removing=True)
    return [plan for plan in plans if plan.changes or plan.problems]


def _leave_to_plugin(client: Client) -> ClientPlan:
    note = f"The plugin does it. `amnesia setup --client {client.name}` would take its place."
    due = [client.last_step] if is_last_step_due(client, for_plugin=True) else []
    return ClientPlan(client, notes=[note, *due])


def _install(client: Client, home: Path) -> ClientPlan:
    plan = ClientPlan(client)
    try:
        for part in parts_of(client):
            with naming(part.path):
                obstacle = part.obstacle(user_files.decoded(user_files.read(part.path)))
            if obstacle:
                plan.notes.append(obstacle)
            else:
                plan.parts.append(part)
    except AmnesiaError as error:
        return ClientPlan(client, problems=[str(error)])
    _preview(plan, home, removing=False)
    if plan.problems:  # half a wiring would look whole
        return ClientPlan(client, problems=plan.problems)
    if client.last_step and (plan.changes or is_last_step_due(client)):
        plan.notes.append(client.last_step)
    return plan


def _preview(plan: ClientPlan, home: Path, *, removing: bool) -> None:
    launcher = Launcher.of(home)
    by_file = defaultdict(list)
    for part in plan.parts:
        by_file[part.path].append(part)
    for path, parts in by_file.items():
        edit = FileEdit(path, parts, launcher, Backups(home, path), removing)
        try:
            if change := edit.preview():
                plan.changes.append(change)
                plan.edits.append(edit)
        except AmnesiaError as error:
            plan.problems.append(str(error))
