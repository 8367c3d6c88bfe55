"""The hourly pass in the system's own scheduler: planned, shown, and only then applied."""

from amnesia.schedule.health import Status, status
from amnesia.schedule.plans import Plan, plan_install, plan_remove
from amnesia.schedule.saved import restore_environment
from amnesia.schedule.schedulers import SCHEDULERS

__all__ = [
    "SCHEDULERS",
    "Plan",
    "Status",
    "plan_install",
    "plan_remove",
    "restore_environment",
    "status",
]
