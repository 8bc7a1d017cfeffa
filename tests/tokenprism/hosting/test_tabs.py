from dataclasses import dataclass

import pytest

from tests.tokenprism.hosting.test_server import BUDGET_WITH_100_MB, MB
from tests.tokenprism.hosting.test_shares import Clock
from tokenprism.hosting.server import Seat, Server, Tenant, TooLargeError
from tokenprism.hosting.tabs import TabRegistry

TTL_SECONDS = 1_800


@dataclass
class FakeTab:
    tenant: Tenant
    has_connection: bool

    def get_retained_bytes(self):
        return self.tenant.holding

    def is_connected(self):
        return self.has_connection

    def release_uploads(self):
        self.tenant.holding = 0


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def server(clock):
    server = Server(BUDGET_WITH_100_MB, 100 * MB)
    server.tabs = TabRegistry(TTL_SECONDS, clock)
    return server


def add_tab(server, token, has_connection):
    tab = FakeTab(server.new_tenant(), has_connection)
    tab.tenant.holding = 20 * MB
    server.tabs.register_tab(token, tab)
    return tab


def test_closed_tab_expires_and_open_tab_does_not(server, clock):
    closed, opened = add_tab(server, "closed", False), add_tab(server, "open", True)
    server.forget_leavers()
    clock.time += TTL_SECONDS - 1
    assert server.tabs.get_state("closed") is closed
    clock.time += 1
    assert (server.tabs.get_state("closed"), server.tabs.get_state("open")) == (None, opened)
    assert server.room == 80 * MB


def test_memory_pressure_evicts_closed_then_idle_tabs_and_never_active_ones(server, clock):
    tabs = {"idle": add_tab(server, "idle", True)}
    clock.time += TTL_SECONDS
    for token in ("older", "newer", "active"):
        clock.time += 1
        tabs[token] = add_tab(server, token, has_connection=token == "active")

    def list_retained():
        return [token for token, tab in tabs.items() if tab.tenant.holding]

    with pytest.raises(TooLargeError), Seat(server).memory(81 * MB):
        pass
    assert list_retained() == ["idle", "older", "newer", "active"]
    for megabytes, expected in [
        (40, ["idle", "newer", "active"]),
        (60, ["idle", "active"]),
        (80, ["active"]),
    ]:
        with Seat(server).memory(megabytes * MB):
            assert list_retained() == expected
