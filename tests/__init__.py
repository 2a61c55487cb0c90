import pytest

pytest.register_assert_rewrite("tests.cast", "tests.servers")
