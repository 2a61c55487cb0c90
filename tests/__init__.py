import pytest

pytest.register_assert_rewrite(
    "tests.browser.chromium", "tests.cast", "tests.hosting.play", "tests.servers"
)
