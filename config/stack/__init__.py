"""The local stack: a private PostgreSQL and Redis, and the processes that `up` runs on them."""

from pathlib import Path

PROJECT_ROOT = Path(__file__).resolve().parents[2]


class StackError(Exception):
    """Something the user can put right. Shown as a message, with no traceback."""
