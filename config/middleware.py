"""The project's own middleware."""
