"""What the person is told before a model reads their sessions, and after, on any surface."""

from collections import Counter

from amnesia.adapters import label_of
from amnesia.core import phrases
from amnesia.distill.batches import due
from amnesia.distill.distiller import planned
from amnesia.distill.tasks import Distilled
from amnesia.model.access import Models
from amnesia.store import Store

WHAT_IS_SENT = (
    "Amnesia would send your prompts and parts of your agents' replies and plans as they are "
    "stored (without code, secrets or absolute paths), the names of projects and of commands that "
    "failed, its beliefs, and those lines of your instruction files, such as CLAUDE.md, that "
    "resemble them."
)
NOTHING_DUE = "Nothing to read. A session is due once it has ended, or been quiet for 30 minutes."
_MAX_NAMED = 10


def what_consent_covers(models: Models, until: str) -> str:
    if models.plan:
        return (
            f"Your answer also holds for later sessions of any client, until {until}. "
            "It does not cover the unattended pass."
        )
    return (
        f"Your answer also holds for later runs that you start or schedule, until {until}. "
        "It does not cover the passes that hooks start."
    )


def estimate(store: Store, models: Models) -> str:
    """Say whose sessions would go to whom, and what that would take."""
    plan = models.plan
    counts = Counter(session.client for session, _ in due(store))
    sent = [phrases.counted(n, f"{label_of(name)} session") for name, n in counts.most_common()]
    requests = list(planned(store, models))
    tokens = sum(
        request.estimated_tokens + (plan.own_tokens if plan else 0) for request in requests
    )
    payer = f" of {models.payer}" if models.payer else ""
    said = (
        f"{phrases.listed(sent) or 'Your beliefs'} would go to {models.destination}, newest first. "
        f"That takes about {phrases.compact(tokens)} tokens{payer}, in "
        f"{phrases.counted(len(requests), 'request')}, and a little more for the answers and for "
        "tidying them."
    )
    if tokens > models.tokens_left:
        left = phrases.compact(models.tokens_left)
        said += f"\nToday it stops within {left} tokens, and the next run goes on from there."
    return said


def outcome(done: Distilled) -> str:
    if not (done.requests or done.waiting or done.given_up):
        return NOTHING_DUE
    reasons = ", ".join(f"{n} {why}" for why, n in done.dropped_because.most_common())
    changes = {
        "added": done.added,
        "reinforced": done.reinforced,
        "merged into others": done.merged,
        "reworded": done.reworded,
        "retired": done.retired,
    }
    changed = ", ".join(f"{count} {what}" for what, count in changes.items() if count)
    is_done = not (done.sessions or done.failed or done.waiting or done.bad_answers)
    read = "Done" if is_done else f"Read {phrases.counted(done.sessions, 'session')}"
    lines = [
        f"{read} in {phrases.counted(done.requests, 'request')}. Beliefs: {changed or 'no change'}."
    ]
    if done.dropped:
        lines.append(f"Dropped from the model's answers: {reasons}.")
    lines += (f"  Dropped ({d['because']}): {d['text']}" for d in done.dropped_beliefs[:_MAX_NAMED])
    if done.doubted:
        more = phrases.counted(done.doubted, "belief")
        lines.append(f"The model would retire {more}, served until you decide in `amnesia review`.")
    if done.waiting:
        lines.append(f"Left for the next run: {phrases.counted(done.waiting, 'session')}.")
    if done.given_up:
        sessions = phrases.counted(done.given_up, "session")
        lines.append(f"Given up on after unusable answers: {sessions}.")
    return "\n".join(lines)
