import pytest

from engine.native_threads import one_native_thread


@pytest.fixture(autouse=True, scope="module")
def as_in_the_dashboard():
    """Thousands of small sums on several threads each would fight the other test process for the cores."""
    with one_native_thread():
        yield
