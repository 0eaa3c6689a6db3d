"""The built-in steps. Importing a module registers its steps, as in any other app's `steps.py`."""

from routing.steps import assign, fetch, prioritize, score, ticket

__all__ = ["assign", "fetch", "prioritize", "score", "ticket"]
