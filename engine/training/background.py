"""Runs a long computation on its own thread, where it can be watched and cancelled."""

import logging
import threading
from collections.abc import Callable
from typing import Literal

from ..errors import Cancelled, InputError
from ..native_threads import one_native_thread
from ..notes import Note
from ..progress import Curves, Monitor

State = Literal["running", "done", "failed", "cancelled"]


class Activity:
    """Starts `work` at once. Whatever goes wrong ends as a note in `problem`, and harms nothing else."""

    def __init__(self, work: Callable[[Monitor], None]) -> None:
        self.state: State = "running"
        self.done = 0.0
        self.curves: Curves | None = None
        self.problem: Note | None = None
        self._thread = threading.Thread(target=self._run, args=(work,), daemon=True)
        self._thread.start()

    @property
    def is_running(self) -> bool:
        return self.state == "running"

    def cancel(self) -> None:
        if self.is_running:
            self.state = "cancelled"

    def wait(self, seconds: float | None = None) -> None:
        self._thread.join(seconds)

    def _hear(self, done: float, curves: Curves | None) -> None:
        if self.state == "cancelled" or not threading.main_thread().is_alive():
            raise Cancelled
        self.done, self.curves = max(self.done, done), curves

    def _run(self, work: Callable[[Monitor], None]) -> None:
        try:
            with one_native_thread():
                work(Monitor(self._hear))
            self.state = "done"
        except Cancelled:
            self.state = "cancelled"
        except Exception as error:
            self.problem, self.state = (None, "cancelled") if is_shutdown(error) else (explain_failure(error), "failed")


def is_shutdown(error: Exception) -> bool:
    """When the server is stopped in mid-fit, thread pools refuse further work. That is no fault to report."""
    return isinstance(error, RuntimeError) and str(error).startswith("cannot schedule new futures")


def explain_failure(error: Exception) -> Note:
    if isinstance(error, InputError):
        return error.note
    if isinstance(error, MemoryError):
        return Note("out-of-memory", "There was not enough memory. Try fewer columns or smaller settings.")
    logging.getLogger("skewlens").error("Unexpected failure", exc_info=error)
    cause = f"{type(error).__name__}: {str(error).partition(chr(10))[0][:200]}"
    return Note("unexpected", f"Something unexpected went wrong ({cause}).")
