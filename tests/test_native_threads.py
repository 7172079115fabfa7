import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from engine.native_threads import one_native_thread
from tests.tables import claims, fitted, quick


def threads(kind="blas"):
    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == kind}


@pytest.fixture(autouse=True)
def three_blas_threads():
    """Set by a thread that ends, and so leaves them free to change, as they are when a process starts."""
    with ThreadPoolExecutor(1) as pool:
        limit = pool.submit(threadpool_limits, 3, "blas").result()
    yield
    with ThreadPoolExecutor(1) as pool:
        pool.submit(limit.restore_original_limits)


def test_fitting_leaves_the_threads_as_it_found_them_and_free_to_change():
    before = threads("openmp")
    analysis = fitted(claims(300), quick("logistic"))
    assert analysis.results()
    assert (threads(), threads("openmp")) == ({3}, before)
    with threadpool_limits(2):
        assert threads() == {2}


def test_the_limit_holds_in_every_thread_until_the_last_holder_leaves():
    inside, may_look, before = threading.Event(), threading.Event(), threads("openmp")

    def later():
        with one_native_thread():
            inside.set()
            may_look.wait()
            return threads() | threads("openmp")

    with ThreadPoolExecutor(1) as pool:
        with one_native_thread():
            seen = pool.submit(later)
            inside.wait()
        may_look.set()
        assert (seen.result(), threads(), threads("openmp")) == ({1}, {3}, before)
