import pytest

from tests.servers import Cluster, Server


@pytest.fixture(scope="session")
def cluster():
    if not Cluster.programs():
        pytest.skip("PostgreSQL is not installed")
    with Cluster() as running:
        yield running


@pytest.fixture
def sqlite_server(tmp_path):
    with Server(tmp_path) as running:
        yield running


@pytest.fixture(params=["sqlite", "postgresql"])
def server(request, tmp_path):
    url = "" if request.param == "sqlite" else request.getfixturevalue("cluster").new_database()
    with Server(tmp_path, DATABASE_URL=url) as running:
        yield running
