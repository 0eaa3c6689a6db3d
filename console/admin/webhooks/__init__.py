"""Webhook endpoints and their delivery log."""

from console.admin.webhooks import deliveries, endpoints

__all__ = ["deliveries", "endpoints"]
