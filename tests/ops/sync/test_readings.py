"""What a model said of a session reaches the machines that will never read it themselves."""

import pytest

from amnesia.serving.opening import open_user_store
from amnesia.store import distilled
from tests.habits import proposal
from tests.measure.stuck.history import found
from tests.readings import TITLE, answer, entry, episode, invoices, title

pytestmark = pytest.mark.usefixtures("firestore")

RULE = "We always bill in shillings here."


def settle(*machines):
    for machine in (*machines, *machines):
        machine.sync()
    assert [machine.sync()["pushed"] for machine in machines] == [0] * len(machines)


def test_the_latest_verdict_reaches_every_machine(machines, uploaded):
    laptop, desktop, _ = machines
    session = invoices(laptop.home)
    answer(laptop, entry(episode()))
    settle(laptop, desktop)
    assert (found(desktop), title(desktop)) == (found(laptop), TITLE)
    assert found(desktop)[0]["inferred"]
    desktop.do("ingest")
    with open_user_store() as store, store.writing():
        distilled.save(store, [(session.session_id, distilled.Progress())])
    answer(desktop, entry(title="Invoice totals"))
    settle(laptop, desktop)
    assert (found(laptop), title(laptop)) == ([], "Invoice totals")
    assert b"zanzibar" not in uploaded()


@pytest.mark.parametrize("is_pushed", [True, False])
@pytest.mark.parametrize("what", ["belief", "claude-code:s1", "shop"])
def test_forgetting_on_another_machine_removes_it_everywhere(machines, uploaded, what, is_pushed):
    laptop, desktop, _ = machines
    session = invoices(laptop.home, RULE)
    laptop.do("run")
    settle(laptop, desktop)
    (belief,) = desktop.beliefs().values()
    answer(laptop, entry(episode()), beliefs=[proposal(RULE, (session, RULE))])
    if is_pushed:
        laptop.sync()
        assert b"zanzibar" in uploaded()
    desktop.do("forget", belief["id"] if what == "belief" else what, "--yes")
    desktop.sync()
    assert b"zanzibar" not in uploaded()
    settle(laptop, desktop)
    for held in (uploaded(), laptop.stored_bytes(), desktop.stored_bytes()):
        assert b"zanzibar" not in held.lower()


def test_it_stays_at_home_once_its_project_is_excluded(machines, uploaded):
    laptop, *_ = machines
    session = invoices(laptop.home)
    answer(laptop, entry(title="Invoice totals"))
    laptop.sync()
    laptop.configure('[sync]\nexclude = ["shop"]')
    session.wait(minutes=1).prompt("now the receipts").write()
    answer(laptop, entry())
    laptop.sync()
    assert (b"invoice totals" in uploaded(), b"zanzibar" in uploaded()) == (True, False)
