"""How many days things are kept."""

from config.settings.environment import env

ROUTER_HISTORY_DAYS = env.int("ROUTER_HISTORY_DAYS", default=90)
ROUTER_AUDIT_DAYS = env.int("ROUTER_AUDIT_DAYS", default=730)
ROUTER_TICKET_DAYS = env.int("ROUTER_TICKET_DAYS", default=None)

if any(days is not None and days < 1 for days in (ROUTER_HISTORY_DAYS, ROUTER_AUDIT_DAYS, ROUTER_TICKET_DAYS)):
    raise SystemExit("ROUTER_HISTORY_DAYS, ROUTER_AUDIT_DAYS and ROUTER_TICKET_DAYS must each be at least 1.")
