import pytest

from tests.servers import Cluster, QuickServer, Server


@pytest.fixture(scope="session")
def cluster():
    if not Cluster.programs():
        pytest.skip("PostgreSQL is not installed")
    with Cluster() as running:
        yield running


@pytest.fixture
def production_server(tmp_path):
    with Server(tmp_path) as running:
        yield running


@pytest.fixture
def sqlite_server(tmp_path):
    with QuickServer(tmp_path) as running:
        yield running


@pytest.fixture(params=["sqlite", "postgresql"])
def server(request, tmp_path):
    is_sqlite = request.param == "sqlite"
    url = "" if is_sqlite else request.getfixturevalue("cluster").migrated_database()
    with QuickServer(tmp_path, DATABASE_URL=url) as running:
        yield running
