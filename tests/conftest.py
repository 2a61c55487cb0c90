import os
from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import HealthCheck, settings

from tests.cast import Table

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"CI runs everything: {report.longrepr}"
    return report


@pytest.fixture
def table(db):
    return Table()


@pytest.fixture
def dicex(db):
    return Table("dicex")


@pytest.fixture
def wait(monkeypatch):
    """Moves the clock on."""
    real_now, ahead = timezone.now, [timedelta()]
    monkeypatch.setattr(timezone, "now", lambda: real_now() + ahead[0])

    def wait(**span):
        ahead[0] += timedelta(**span)

    return wait
