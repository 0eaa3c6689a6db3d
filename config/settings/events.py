"""Event streams and webhooks."""

from config.settings.environment import text

# Where the event-stream process is reached. Empty: at the same address, behind a proxy that routes to it.
ROUTER_STREAM_URL = text("ROUTER_STREAM_URL").rstrip("/")
