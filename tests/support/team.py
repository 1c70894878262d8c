"""Fixtures for the server's tests. Each suite adds `new_storage`, which makes an empty database."""

from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from support.server import Server


@pytest.fixture(scope="module")
def team(new_storage):
    """A shared server. `agent` works for `owner`, and `ann` and `bob` review."""
    storage = new_storage()
    with Server(*storage.flags) as server:
        owner, ann, bob = map(server.reviewer, ["owner", "ann", "bob"])
        yield SimpleNamespace(server=server, storage=storage, admin=server.admin, anyone=server.anyone,
                              owner=owner, ann=ann, bob=bob, agent=server.agent_of(owner))


@pytest.fixture
def storage(new_storage):
    return new_storage()


@pytest.fixture
def start(storage):
    """Starts servers on the test's own database."""
    with ExitStack() as servers:
        yield lambda *flags, **options: servers.enter_context(Server(*storage.flags, *flags, **options))
