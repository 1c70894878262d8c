import pytest

from support.storage import Cluster
from support.team import start, storage, team  # noqa: F401


@pytest.fixture(scope="session")
def cluster():
    with Cluster() as running:
        yield running


@pytest.fixture(scope="session")
def new_storage(cluster):
    return cluster.new_database
