import os

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.fixtures", "tests.stack"]

settings.register_profile(
    "quick", derandomize=True, max_examples=50, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("quick")


def pytest_configure():
    if not os.environ.get("DATABASE_URL"):
        raise pytest.UsageError("Use ./run test, which starts a throw-away PostgreSQL and Redis.")
