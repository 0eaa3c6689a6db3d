from ipaddress import ip_network

import pytest

from tests.routing.webhooks.receiver import LOOPBACK, receiving


@pytest.fixture
def receiver(settings):
    settings.ROUTER_WEBHOOK_PRIVATE_NETWORKS = [ip_network(LOOPBACK)]
    with receiving() as server:
        yield server
