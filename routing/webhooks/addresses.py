"""Which addresses a webhook may reach. A URL must not become a way into the network behind the router."""

from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

from django.conf import settings

_NAT64 = IPv6Network("64:ff9b::/96")


def _destination(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """Some IPv6 addresses only wrap an IPv4 one."""
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


def is_allowed(text: str) -> bool:
    """Raises ValueError if the text is no IP address."""
    address = _destination(ip_address(text))
    if any(address in network for network in settings.ROUTER_WEBHOOK_PRIVATE_NETWORKS):
        return True
    site_local = isinstance(address, IPv6Address) and address.is_site_local
    return address.is_global and not (address.is_multicast or address.is_reserved or site_local)


def refusal(address: str) -> str:
    return f"{address} is a private address. To allow it, add its network to ROUTER_WEBHOOK_PRIVATE_NETWORKS."
