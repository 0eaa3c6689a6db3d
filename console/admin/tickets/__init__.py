"""Tickets, assignments and events."""

from console.admin.tickets import assignments, events, tickets

__all__ = ["assignments", "events", "tickets"]
