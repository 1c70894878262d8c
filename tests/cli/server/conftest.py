import pytest

from support.storage import Sqlite
from support.team import start, storage, team  # noqa: F401


@pytest.fixture(scope="session")
def new_storage(tmp_path_factory):
    return lambda: Sqlite(tmp_path_factory.mktemp("server") / "data")
