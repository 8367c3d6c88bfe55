"""Sixty days of a made-up developer: a month to report on, and one to compare it with."""

import uuid
from collections import Counter
from collections.abc import Iterator
from datetime import date, timedelta
from random import Random

from amnesia.core.period import Zone
from amnesia.core.timeline import (
    HOUR,
    MINUTE,
    SECOND,
    Event,
    Kind,
    Outcome,
    Session,
    Tokens,
    digest,
)
from amnesia.ops.demo import script
from amnesia.ops.demo.script import DemoProject, DemoTask

_DAYS = 60
_STUCK_DAYS_AGO = 6
_SATURDAY = 5
_CLIENTS = {"claude-code": 6, "codex": 3, "jcode": 1}
# When a sitting may start, and how likely it is on a weekday and at the weekend.
_START_HOURS = (
    (10.0, 0.45, 0.1),
    (14.5, 0.5, 0.2),
    (20.0, 0.8, 0.3),
    (21.5, 0.7, 0.3),
    (23.0, 0.5, 0.2),
)
"""The hours at which work may start, each with its chance on a weekday and at a weekend."""


def live(zone: Zone, now: int) -> Iterator[Session]:
    """Yield the made-up sessions up to now, day by day."""
    begun: Counter[str] = Counter()
    for days_ago in reversed(range(_DAYS)):
        day = zone.day(now) - timedelta(days=days_ago)
        for actor in _day(Random(days_ago), day, zone.midnight(day), days_ago):  # noqa: S311
            if actor.at <= now:
                actor.reword_opening(begun[actor.session.title])
                begun[actor.session.title] += 1
                yield actor.session


def _day(random: Random, day: date, midnight: int, days_ago: int) -> Iterator["_Actor"]:
    if days_ago % 3 == 2:  # noqa: PLR2004 - every third night
        yield _Actor(random, "codex", script.PROJECTS[0], midnight + 3 * HOUR).review()
    if days_ago == _STUCK_DAYS_AGO:
        yield _Actor(random, "claude-code", script.PROJECTS[1], midnight + 17 * HOUR).get_stuck()
    for hour, on_weekdays, at_weekends in _START_HOURS:
        if random.random() > (on_weekdays if day.weekday() < _SATURDAY else at_weekends):
            continue
        start = midnight + round(random.gauss(hour, 0.6) * HOUR)
        (project,) = random.choices(script.PROJECTS, [p.weight for p in script.PROJECTS])
        (client,) = random.choices(list(_CLIENTS), list(_CLIENTS.values()))
        actor = _Actor(random, client, project, start).work()
        yield actor
        if client == "claude-code" and actor.chance(0.12):
            actor.add(Kind.LIMIT)
            yield _Actor(random, "codex", project, actor.at + 2 * MINUTE).work()


class _Actor:
    """The builder of one made-up session."""

    def __init__(self, random: Random, client: str, project: DemoProject, at: int) -> None:
        self._random, self._project, self.at = random, project, at
        self._model = random.choice(script.MODELS[client])
        self.session = Session(
            client,
            str(uuid.UUID(int=random.getrandbits(128), version=4)),
            folder=f"/demo/{project.name}",
            remote=f"example.com/demo/{project.name}",
            branch="main",
        )

    def work(self) -> "_Actor":
        random = self._random
        task = random.choice(self._project.tasks)
        self.session.title = task.title
        self._turn(task, task.ask, task.reply)
        for ask, reply in random.sample(script.FOLLOW_UPS, random.randint(1, 7)):
            self._turn(task, ask.format(file=task.file), reply)
            if self.chance(0.06):
                self._turn(task, random.choice(self._project.remarks), "Understood, and changed.")
        if self.chance(0.25):
            self._turn(task, random.choice(script.HABITS), "Done.")
        self._shell("git commit")
        return self

    def get_stuck(self) -> "_Actor":
        self.session.title = "Login redirect loop"
        for ask, reply in zip(script.STUCK, script.STUCK_REPLIES, strict=True):
            self.add(Kind.PROMPT, ask, seconds=self._random.randint(180, 420))
            self._tool("Edit", files=("session.ts",))
            failure = "" if reply == script.STUCK_REPLIES[-1] else script.STUCK_FAILURE
            self._shell("pnpm exec playwright test", failure)
            self._reply(reply)
        self.add(Kind.PROMPT, "that works, thanks")
        return self

    def review(self) -> "_Actor":
        self.session.launcher, self.session.title = "codex_exec", "Nightly review"
        self._turn(self._project.tasks[0], "Review yesterday's commits.", "No problems found.")
        return self

    def reword_opening(self, times_before: int) -> None:
        """Reword a repeated task's first prompt, or it would pass for a standing instruction."""
        if times_before > 1 and not self.session.launcher:
            opening = script.RETURNS[times_before % len(script.RETURNS)]
            next(iter(self.session.events.values())).text = opening.format(
                self.session.title.lower()
            )

    def chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def add(self, kind: Kind, text: str = "", *, seconds: int = 5) -> Event:
        self.at += seconds * SECOND
        event = Event(digest(self.session.id, len(self.session.events)), kind, self.at, text)
        self.session.add(event)
        return event

    def _turn(self, task: DemoTask, ask: str, reply: str) -> None:
        random = self._random
        self.add(Kind.PROMPT, ask, seconds=round(random.expovariate(1 / 240)) + 20)
        for _ in range(random.choice((1, 1, 1, 2, 2, 3, 3, 10))):
            self._shell(random.choice(("rg", "git diff", "git status", *self._project.checks)))
            self._tool("Edit", files=(task.file,))
        if self.chance(0.04):
            self.add(Kind.INTERRUPT)
            return
        if self.session.client != "jcode" and self.chance(0.02):
            self._tool("Bash").outcome = Outcome.REFUSED
        if self.chance(0.2):
            case = "".join(random.choices("ghijklmnop", k=6))
            self._shell(self._project.test, f"FAILED test_{case}")
        self._shell(self._project.test)
        self._reply(reply)

    def _shell(self, command: str, failure: str = "") -> None:
        call = self._tool("Bash")
        call.shell, call.failure = command, failure
        call.outcome = Outcome.FAILED if failure else Outcome.OK

    def _tool(self, name: str, files: tuple[str, ...] = ()) -> Event:
        call = self.add(Kind.TOOL, seconds=self._random.randint(10, 80))
        call.tool, call.files = name, files
        call.outcome, call.ended_at = Outcome.OK, self.at + SECOND
        return call

    def _reply(self, text: str) -> None:
        self.add(Kind.REPLY, text, seconds=20)
        usage, scale = self.add(Kind.USAGE, seconds=0), self._random.randint(20, 90)
        usage.model = self._model
        usage.tokens = Tokens(40 * scale, 55 * scale, 7000 * scale, 300 * scale)
