"""What every place to run jobs offers, and the usual one: this machine's threads."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field

from joblib import cpu_count

from ..data.dataset import Dataset
from ..errors import Cancelled
from ..native_threads import one_native_thread
from ..progress import Curves, Monitor
from .jobs import Job, JobResult, run_job
from .warm_up import warm_up


@dataclass
class Ticket:
    """Passes one job's progress out, and the order to stop in."""

    done: float = 0.0
    curves: Curves | None = None
    stopped: bool = False
    future: Future[JobResult] = field(default_factory=Future)
    on_stop: Callable[[], None] | None = None

    def hear(self, done: float, curves: Curves | None) -> None:
        if self.stopped:
            raise Cancelled
        self.done, self.curves = done, curves or self.curves

    def stop(self) -> None:
        self.stopped = True
        if self.on_stop is not None and not self.future.done():
            self.on_stop()
        self.future.cancel()


class Workers(ABC):
    @abstractmethod
    def _start(self, dataset: Dataset, job: Job, ticket: Ticket) -> None:
        """Queue the job, and see that `ticket.future` gets its outcome."""

    def run(self, dataset: Dataset, jobs: Sequence[Job], monitor: Monitor) -> list[JobResult]:
        """Wait for all the jobs. If one fails or the monitor cancels, the rest are stopped."""
        tickets = [Ticket() for _ in jobs]
        try:
            for job, ticket in zip(jobs, tickets, strict=True):
                self._start(dataset, job, ticket)
            pending = {ticket.future for ticket in tickets}
            while pending:
                finished, pending = wait(pending, timeout=0.1, return_when=FIRST_EXCEPTION)
                for future in finished:
                    future.result()
                curves = next((ticket.curves for ticket in reversed(tickets) if ticket.curves), None)
                monitor.report(sum(ticket.done for ticket in tickets) / len(tickets), curves)
            return [ticket.future.result() for ticket in tickets]
        finally:
            for ticket in tickets:
                ticket.stop()


class Threads(Workers):
    """A thread per core. Each analysis has its own, so that one user's long fit never holds up another's."""

    def __init__(self, count: int | None = None) -> None:
        self._pool = ThreadPoolExecutor(count or cpu_count(), thread_name_prefix="skewlens-fit")

    def _start(self, dataset: Dataset, job: Job, ticket: Ticket) -> None:
        if job.variant.is_native:
            warm_up(job.variant.model)  # Here, so that compiling one model keeps no thread from those that are ready.
        ticket.future = self._pool.submit(run_alone, dataset, job, Monitor(ticket.hear))


def run_alone(dataset: Dataset, job: Job, monitor: Monitor) -> JobResult:
    with one_native_thread():
        return run_job(dataset, job, monitor)
