"""The admin, a package for each area. Importing one registers its pages."""

from console.admin import imports, simulations, staffing, tickets, webhooks, workflows

__all__ = ["imports", "simulations", "staffing", "tickets", "webhooks", "workflows"]
