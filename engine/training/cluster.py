"""Runs jobs on a Dask cluster. Datasets, jobs and outcomes travel in the saved format."""

import logging
import os
import threading
import time
import uuid
from collections.abc import Callable, Sequence
from concurrent.futures import InvalidStateError
from contextlib import suppress
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

import dask.config
from distributed import Client, Event, KilledWorker, get_worker

from ..data.dataset import Dataset
from ..errors import Cancelled, InputError
from ..progress import Curves, Monitor
from ..storage import codec
from .jobs import Job, JobResult
from .warm_up import warm_up
from .workers import Ticket, Workers, run_alone

REPORT_SECONDS = 0.3
CONNECT_SECONDS = 10
WORKER_WAIT_SECONDS = 20

# Dask's settings are the whole process's, so only one thread at a time may change one and put it back.
_sending = threading.Lock()


class Cluster(Workers):
    """The scheduler keeps each dataset's bytes, so the cluster recovers from losing any or all workers."""

    def __init__(self, address: str) -> None:
        self._address = address
        self._datasets: WeakKeyDictionary[Dataset, Any] = WeakKeyDictionary()

    def run(self, dataset: Dataset, jobs: Sequence[Job], monitor: Monitor) -> list[JobResult]:
        watch = _WorkerWatch(self._address)

        def hear(done: float, curves: Curves | None) -> None:
            monitor.report(done, curves)
            watch.check()

        return super().run(dataset, jobs, Monitor(hear))

    def _start(self, dataset: Dataset, job: Job, ticket: Ticket) -> None:
        with _sending, dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 PB"}):
            link = _connect(self._address)
            if dataset not in self._datasets:
                self._datasets[dataset] = link.submit("Loaded", codec.dumps(dataset))
        link.start(self._datasets[dataset], job, ticket)


class _WorkerWatch:
    """Gives up on a scheduler that stays without workers. The jobs are queued meanwhile, so a cluster can scale up."""

    def __init__(self, address: str) -> None:
        self._address = address
        self._asked = self._last_seen = time.monotonic()
        self._has_warned = False
        patience = os.environ.get("SKEWLENS_WORKER_WAIT") or str(WORKER_WAIT_SECONDS)
        if not patience.isdecimal():
            raise InputError(f"SKEWLENS_WORKER_WAIT must be a whole number of seconds, not {patience!r}.")
        self._patience = int(patience)

    def check(self) -> None:
        if time.monotonic() - self._asked < 1:
            return
        self._asked = time.monotonic()
        problem = f"The Dask scheduler at {self._address} has no workers."
        if _link(self._address).has_workers():
            self._last_seen = self._asked
        elif self._asked - self._last_seen >= self._patience:
            raise InputError(
                f"{problem} Start one with 'dask worker {self._address}', and fit again. "
                "If they are slow to start, set SKEWLENS_WORKER_WAIT to the seconds that they need."
            )
        elif not self._has_warned:
            self._has_warned = True
            logging.getLogger("skewlens").warning("%s Waiting up to %d seconds for one.", problem, self._patience)


class _Link:
    """One process's connection to a scheduler, and the jobs whose progress it is waiting to hear of."""

    def __init__(self, address: str) -> None:
        try:
            self.client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"No Dask scheduler answers at {address}. Check the address, and that it runs.") from error
        self._topic = f"skewlens-{uuid.uuid4().hex}"
        self._tickets: dict[str, Ticket] = {}
        self.client.subscribe_topic(self._topic, self._hear)

    def has_workers(self) -> bool:
        """Also true once the connection is lost, which the jobs themselves report."""
        with suppress(OSError):
            return self.client.status != "running" or bool(self.client.nthreads())
        return True

    def submit(self, function: str, *arguments: Any) -> Any:
        # Nested, so that it is sent by value: the workers may know the engine by its other import name.
        def call(function: str, *arguments: Any) -> Any:
            from importlib import import_module

            try:
                package = import_module("skewlens.engine")
            except ModuleNotFoundError:
                package = import_module("engine")
            return getattr(import_module(".training.cluster", package.__name__), function)(*arguments)

        return self.client.submit(call, function, *arguments, key=f"{function}-{uuid.uuid4().hex}")

    def start(self, dataset: Any, job: Job, ticket: Ticket) -> None:
        name = uuid.uuid4().hex
        self._tickets[name] = ticket
        remote = self.submit("fit_job", dataset, codec.dumps(job), self._topic, name)

        def stop() -> None:
            if self.client.status == "running":
                # Dask can drop a queued task, but one that is running has to see the event and return.
                Event(name, self.client).set()
                remote.cancel()

        def finish(_: Any) -> None:
            self._tickets.pop(name, None)
            with suppress(InvalidStateError):  # Stopped meanwhile.
                try:
                    ticket.future.set_result(_outcome(remote.result))
                    ticket.done = 1.0
                except Exception as error:
                    ticket.future.set_exception(error)

        ticket.on_stop = stop
        remote.add_done_callback(finish)

    def _hear(self, event: tuple[float, Any]) -> None:
        name, done, curves = event[1]
        if ticket := self._tickets.get(name):
            ticket.done, ticket.curves = done, curves


def _outcome(fetch: Callable[[], bytes | str]) -> Any:
    try:
        answer = fetch()
    except KilledWorker as error:
        raise InputError("This fit killed several workers in a row, most likely by running out of memory.") from error
    except BaseException as error:
        if "Cancelled" not in type(error).__name__:
            raise
        raise InputError("The connection to the cluster was lost. Fit again once it is back.") from error
    if isinstance(answer, str):
        raise InputError(answer)
    return codec.loads(answer)


_link = cache(_Link)


def _connect(address: str) -> _Link:
    if _link(address).client.status != "running":
        _link.cache_clear()
    return _link(address)


class Loaded:
    """A dataset on a worker, decoded once and passed between workers as its bytes."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self.dataset: Dataset = codec.loads(data)

    def __reduce__(self) -> tuple[Any, ...]:
        return Loaded, (self._data,)


def fit_job(loaded: Loaded, job: bytes, topic: str, name: str) -> bytes | str:
    """On a worker: the outcome, or the sentence that says why there is none."""
    worker, stopped, last = get_worker(), Event(name), 0.0

    def hear(done: float, curves: Curves | None) -> None:
        nonlocal last
        if time.monotonic() - last >= REPORT_SECONDS:
            if stopped.is_set():
                stopped.clear()
                raise Cancelled
            lists = curves and {label: [float(value) for value in values] for label, values in curves.items()}
            worker.log_event(topic, [name, float(done), lists])
            last = time.monotonic()

    try:
        wanted: Job = codec.loads(job)
        warm_up(wanted.variant.model)
        return codec.dumps(run_alone(loaded.dataset, wanted, Monitor(hear)))
    except (InputError, Cancelled) as error:
        return str(error)
