"""After `amnesia setup`, what is remembered is in the request that each client sends."""

import pytest

from tests.real_clients import clients

RULE = "Always name database migrations after the table they change."


def each(*chosen):
    return pytest.mark.parametrize("client", chosen, ids=lambda client: client.name)


@each(*(client for client in clients.ALL if client is not clients.JCODE))
def test_the_brief_arrives_unasked(amnesia, desk, model, client):
    client.install(desk, model)
    desk.set_up_amnesia()
    amnesia.remember(RULE)

    client.ask(desk, "Good morning")

    assert model.requests[0].count(RULE) == 1
