"""The built-in scorers. Importing a module registers its scorer, as in any other app's `scorers.py`."""

from scoring.scorers import add, age, deadline, multiply, nearest_deadline, proficiency, remote

__all__ = ["add", "age", "deadline", "multiply", "nearest_deadline", "proficiency", "remote"]
