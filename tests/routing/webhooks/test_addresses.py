"""The check is a pure function: nothing here opens a connection."""

from ipaddress import ip_network

import pytest
from hypothesis import given
from hypothesis import strategies as st

from routing.webhooks.addresses import is_allowed


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "224.0.0.1"),
        *("::", "::1", "fe80::1%eth0", "fd00::1", "fec0::1", "ff02::1", "::10.0.0.1"),
    ],
)
def test_private_addresses_are_refused(address):
    assert not is_allowed(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800:220:1::1"])
def test_public_addresses_are_allowed(address):
    assert is_allowed(address)


@given(st.ip_addresses(v=4))
def test_wrapping_an_address_in_ipv6_changes_nothing(address):
    digits = address.packed.hex()
    wrapped = [f"::ffff:{address}", f"64:ff9b::{address}", f"2002:{digits[:4]}:{digits[4:]}::1"]

    assert set(map(is_allowed, wrapped)) == {is_allowed(str(address))}


def test_the_operator_allows_only_the_networks_they_name(settings):
    settings.ROUTER_WEBHOOK_PRIVATE_NETWORKS = [ip_network("10.1.0.0/16")]

    assert is_allowed("10.1.2.3")
    assert not is_allowed("10.2.0.1")
    assert not is_allowed("::1")
