"""A test kit for authors of workflows and plugins. It needs Django set up, but no database or broker."""

from routing.testing.contract import check_scorer
from routing.testing.floor import Decision, Floor

__all__ = ["Decision", "Floor", "check_scorer"]
