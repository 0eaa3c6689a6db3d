"""Importing tickets and agents from an uploaded file."""

from django.contrib import admin
from django.urls import URLPattern, path

from console.admin.imports.views import ImportAgents, ImportTickets


def urls() -> list[URLPattern]:
    return [
        path("import/tickets/", admin.site.admin_view(ImportTickets.as_view()), name="import_tickets"),
        path("import/agents/", admin.site.admin_view(ImportAgents.as_view()), name="import_agents"),
    ]


admin.site.extra_urls = urls  # type: ignore[attr-defined]  # Unfold's hook for pages that belong to no model.
