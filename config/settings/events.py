"""Event streams and webhooks."""

from ipaddress import ip_network

from config.settings.environment import env, names, text

# Where the event-stream process is reached. Empty: at the same address, behind a proxy that routes to it.
ROUTER_STREAM_URL = text("ROUTER_STREAM_URL").rstrip("/")
# Where `up` runs that process. Zero: on any free port.
ROUTER_STREAM_PORT = env.int("ROUTER_STREAM_PORT", default=0)

try:
    ROUTER_WEBHOOK_PRIVATE_NETWORKS = [ip_network(name) for name in names("ROUTER_WEBHOOK_PRIVATE_NETWORKS")]
except ValueError as error:
    raise SystemExit(f"ROUTER_WEBHOOK_PRIVATE_NETWORKS lists networks such as 10.1.0.0/16: {error}.") from None
