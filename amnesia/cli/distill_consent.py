"""What `amnesia distill` says before it sends anything, and the yes that it asks for."""

from amnesia.adapters import CLIENTS
from amnesia.cli import questions
from amnesia.distill import offer
from amnesia.model.access import Models
from amnesia.model.own_plan import OwnPlan
from amnesia.store import Store

_WHAT_IS_SENT = f"{offer.WHAT_IS_SENT} `amnesia distill --dry-run` prints the exact requests."
_WITHDRAWN = "`amnesia distill --withdraw`"


def require_consent(store: Store, models: Models, *, yes: bool) -> None:
    if models.has_consent:
        return
    said = f"{_WHAT_IS_SENT} {offer.what_consent_covers(models, _WITHDRAWN)}"
    if models.plan:
        said = f"{_offer(store, models, models.plan)}\n\n{said}"
    questions.require_consent(models, said, yes=yes)


def allow_hourly(store: Store, *, yes: bool) -> str:
    """Ask whether the hourly pass may distil, and return what then holds."""
    models = Models(store, "distill", unattended=True)
    ceiling = f"{models.ceiling.tokens:,} tokens a day"
    if not (plan := models.plan):
        require_consent(store, models, yes=yes)
    else:
        said = (
            f"`amnesia run`, which the hourly job starts, would use {plan.label} while you are "
            f"away, for every client's unread sessions, until {_WITHDRAWN}. It stops at "
            f"{ceiling} ({models.ceiling.setting} under [model] in config.toml)."
            f"\n\n{plan.on_a_timer} Read the terms: {plan.terms}\n\n{_WHAT_IS_SENT}"
        )
        questions.require_consent(models, said, yes=yes)
    return (
        f"`amnesia run` will send unread sessions to {models.destination}, within {ceiling}. "
        "`amnesia schedule install` starts it every hour."
    )


def _offer(store: Store, models: Models, plan: OwnPlan) -> str:
    """Say what was found, whose sessions would go to whom, and what that would take."""
    lines = [f"Found {plan.label}, which can read your history for Amnesia. No key is needed."]
    lines += (
        f'For {CLIENTS[name].label} instead, set provider = "{name}" under [model] in config.toml.'
        for name in models.clients_found[1:]
    )
    return "\n".join((*lines, "", offer.estimate(store, models)))
