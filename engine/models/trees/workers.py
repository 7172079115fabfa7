"""Runs kernels on threads while the caller's thread reports progress and can be cancelled."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import islice
from typing import TypeVar

from joblib import effective_n_jobs

from ...progress import Monitor
from ...types import Ints

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")


def in_order(
    run: Callable[[Job], Outcome], jobs: Sequence[Job], n_jobs: int | None, monitor: Monitor, stop: Ints | None = None
) -> Iterator[Outcome]:
    """Each job's outcome, in the order of the jobs. `stop` is set on the way out, to end running kernels."""
    threads = effective_n_jobs(n_jobs)
    with ThreadPoolExecutor(threads) as pool:
        futures = (pool.submit(run, job) for job in jobs)
        # Only a few run ahead, so that outcomes do not pile up in memory.
        ahead = deque(islice(futures, 2 * threads))
        try:
            for done in range(len(jobs)):
                monitor.report(done / len(jobs))
                while not wait([ahead[0]], timeout=0.2).done:
                    monitor.report(done / len(jobs))
                ahead.extend(islice(futures, 1))
                yield ahead.popleft().result()
        finally:
            if stop is not None:
                stop[0] = 1
            pool.shutdown(cancel_futures=True)
