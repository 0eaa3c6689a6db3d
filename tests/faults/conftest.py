import pytest

from tests.faults.site import running_site


@pytest.fixture(scope="module")
def site():
    with running_site() as site:
        yield site
