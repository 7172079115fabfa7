import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def private_home(tmp_path_factory):
    """No test touches the developer's own saved analyses."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SKEWLENS_HOME", str(tmp_path_factory.mktemp("home")))
        patch.delenv("SKEWLENS_SCHEDULER", raising=False)
        yield
