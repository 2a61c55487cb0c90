import gc
import os
import random
from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import HealthCheck, settings

from tests.cast import fresh_table
from tests.quick.stack import give_room

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


# At Python's usual pace, looking for garbage takes a seventh of the run.
gc.set_threshold(50_000)
give_room(pytest.CallInfo.from_call.__func__)


# Workers take files in this order, so that the run ends on short ones and no worker waits long.
SLOWEST_FIRST = [
    "tests/browser/test_every_page",
    "tests/rolls/test_live_pages",
    "tests/rolls/test_secrets",
    "tests/hosting/test_under_strain",
    "tests/browser/",
    "tests/hosting/",
    "tests/test_routes",
    "tests/rolls/test_state_machine",
]


# Of the tests that start a server, those that `make test` runs. The others are slow.
EVERYDAY_ON_A_SERVER = {"test_evening", "test_serve", "test_docs"}


def pytest_itemcollected(item):
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    if item.path.parent.name in ("browser", "hosting"):
        if item.path.stem not in EVERYDAY_ON_A_SERVER:
            item.add_marker("slow")
        if "cluster" in item.fixturenames or "postgresql" in parameters.values():
            item.add_marker("postgresql")
    elif {"db", "transactional_db"} & {*item.fixturenames} or item.get_closest_marker("django_db"):
        item.add_marker("either_database")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    def place(item):
        return [not item.nodeid.startswith(start) for start in SLOWEST_FIRST], item.path

    items.sort(key=place)


def pytest_collection_finish():
    # What is loaded by now lives for good, so collections need not keep walking it.
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"CI runs everything: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def seeded_dice(monkeypatch):
    """Each test meets the same results in every run, whichever tests ran before it."""
    monkeypatch.setattr("secrets.randbelow", random.Random(5).randrange)


@pytest.fixture
def table(db):
    return fresh_table("five-by-five")


@pytest.fixture
def dicex(db):
    return fresh_table("dicex")


@pytest.fixture
def wait(monkeypatch):
    """Moves the clock on."""
    real_now, ahead = timezone.now, [timedelta()]
    monkeypatch.setattr(timezone, "now", lambda: real_now() + ahead[0])

    def wait(**span):
        ahead[0] += timedelta(**span)

    return wait
