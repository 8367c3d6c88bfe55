"""`amnesia schedule`."""

import textwrap
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from amnesia.cli import output
from amnesia.cli.options import DryRun, Json, Yes, chosen_zone
from amnesia.cli.questions import require_yes
from amnesia.core.settings import amnesia_home
from amnesia.ops.schedule.health import status
from amnesia.ops.schedule.plans import SchedulePlan, plan_install, plan_remove
from amnesia.ops.schedule.schedulers import SCHEDULERS

schedule = typer.Typer(
    help="Have the system's scheduler start `amnesia run` every hour.", no_args_is_help=True
)

With = Annotated[
    str | None,
    Option("--with", metavar="NAME", help=f"{', '.join(SCHEDULERS)}. Default: what works here."),
]


@schedule.command()
def install(
    scheduler: With = None, yes: Yes = False, dry_run: DryRun = False, as_json: Json = False
) -> None:
    """Show what would be written and run, ask, and install the hourly job."""
    home = amnesia_home()
    plan = plan_install(home, scheduler)
    question = f"Install the hourly job with {plan.scheduler}?"
    changed = _carry_out(plan, question, yes=yes, dry_run=dry_run, as_json=as_json)
    done = "Installed" if changed else "Already installed"
    _conclude(home, plan, f"{done} with {plan.scheduler}.", changed=changed, as_json=as_json)


@schedule.command("status")
def show_status(as_json: Json = False) -> None:
    """Say whether the hourly job is installed, and what would keep it from running."""
    found = status(amnesia_home(), search=True)
    since = None if found.since is None else chosen_zone(None).iso(found.since)
    if as_json:
        output.as_json({**asdict(found), "since": since})
        return
    if found.installed:
        how = f" with {found.scheduler}" if found.scheduler else ""
        when = f" since {since.partition('T')[0]}" if since else ""
        output.say(f"Installed{how}{when}{', but not in order' if found.problems else ''}.")
    else:
        output.say("Not installed. `amnesia schedule install` sets it up.")
    for problem in found.problems:
        output.say(output.wrapped(problem))


@schedule.command()
def remove(yes: Yes = False, dry_run: DryRun = False, as_json: Json = False) -> None:
    """Take out the hourly job, and the variables and key that were saved for it."""
    home = amnesia_home()
    plan = plan_remove(home)
    changed = _carry_out(plan, "Remove the hourly job?", yes=yes, dry_run=dry_run, as_json=as_json)
    outcome = "Removed." if changed else "There is no job to remove."
    _conclude(home, plan, outcome, changed=changed, as_json=as_json)


def _carry_out(
    plan: SchedulePlan, question: str, *, yes: bool, dry_run: bool, as_json: bool
) -> bool:
    """Show the plan, ask, apply it, and return whether anything was changed."""
    if not plan.steps:
        return False
    show = output.warn if as_json else output.say
    for step in plan.steps:
        show(step.summary)
        if step.detail:
            show(f"\n{textwrap.indent(step.detail.rstrip(), '    ')}\n")
    if plan.caveat:
        show(output.wrapped(plan.caveat))
    if dry_run:
        return False
    require_yes(question, yes=yes, otherwise="Nothing was changed.")
    plan.apply()
    return True


def _conclude(
    home: Path, plan: SchedulePlan, outcome: str, *, changed: bool, as_json: bool
) -> None:
    found = status(home)
    only_shown = bool(plan.steps) and not changed
    reply = {
        "changed": changed,
        "installed": found.installed,
        "scheduler": plan.scheduler,
        "steps": [
            {"summary": output.harmless(step.summary), "detail": output.harmless(step.detail)}
            for step in plan.steps
        ],
        "problems": found.problems,
    }
    if found.problems and not only_shown:
        if as_json:
            output.as_json(reply)
        for problem in found.problems:
            output.warn(output.wrapped(problem))
        raise typer.Exit(1)
    output.reply(reply, "Nothing was changed." if only_shown else outcome, as_json)
