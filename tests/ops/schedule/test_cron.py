"""The person's crontab is theirs."""

import sys

import pytest

from amnesia.ops.schedule.plans import plan_install
from tests.ops.schedule.machine import process


@pytest.mark.parametrize(
    "theirs",
    [b"", b"# caf\xe9\r\n\n\nSHELL=/bin/fish\n@daily date +\\%F  \n\n", b"@daily backup # amnesia"],
)
def test_other_lines_are_kept_byte_for_byte(amnesia, machine, install, theirs):
    machine.table.write_bytes(theirs)
    install("cron")
    assert machine.table.read_bytes().partition(b"\n")[2] == theirs
    amnesia("schedule", "remove", "--yes")
    assert machine.table.read_bytes() == theirs


def test_a_line_added_while_the_question_is_open_is_kept(amnesia, machine):
    plan = plan_install(amnesia.folder, "cron")
    machine.table.write_text("@daily backup\n")
    plan.apply()
    assert machine.table.read_text().endswith("\n@daily backup\n")


@pytest.mark.parametrize(
    "complaint", ["", "Permission denied", "/var/spool/cron: No such file or directory"]
)
def test_an_unreadable_crontab_is_never_overwritten(amnesia, machine, install, complaint):
    machine.table.write_text("@daily backup\n")
    install("cron")
    before = machine.table.read_bytes()
    machine.refuse("crontab", complaint, when='[ "$1" = -l ]')
    for command in (["install", "--with", "cron"], ["install", "--with", "systemd"], ["remove"]):
        assert "left alone" in amnesia("schedule", *command, "--yes", status=1).err
    assert "left alone" in amnesia.json("schedule", "status")["problems"][0]
    assert machine.table.read_bytes() == before


def test_being_barred_from_cron_stops_only_cron(amnesia, machine, install):
    machine.refuse("crontab", "You (ada) are not allowed to use this program")
    amnesia("schedule", "install", "--with", "cron", "--yes", status=1)
    assert install("systemd")["problems"] == []


def test_busybox_has_its_own_words_for_no_crontab(machine, install):
    complaint = "crontab: can't open 'ada': No such file or directory"
    machine.refuse("crontab", complaint, when='[ "$1" = -l ] && [ ! -e table ]')
    assert install("cron")["installed"]


@pytest.mark.skipif(sys.platform == "darwin", reason="launchd starts cron when it is needed")
@pytest.mark.parametrize("other", [process("vi", "crond"), process("cron", status="zombie")])
def test_with_no_daemon_the_install_fails_until_one_is_started(amnesia, machine, other):
    machine.processes[1] = other
    command = "schedule", "install", "--with", "cron", "--yes"
    ran = amnesia(*command, status=1)
    assert "Installed" not in ran.out
    (problem,) = amnesia.json(*command, status=1)["problems"]
    assert problem == " ".join(ran.err.split())
    assert "no cron daemon is running. Start one" in problem
    assert "but not in order" in amnesia("schedule", "status").out
    machine.processes.append(process("cron"))
    assert amnesia(*command).out == "Already installed with cron.\n"


@pytest.mark.parametrize(
    "visible",
    [
        [process("crond", pid=1)],
        [process("init", pid=1), process("busybox", "crond", "-f")],
        [process("bash")],
    ],
    ids=["cronie", "busybox", "hidden"],
)
def test_a_daemon_of_another_name_or_out_of_sight_is_no_problem(machine, install, visible):
    machine.processes = visible
    assert install("cron")["problems"] == []
