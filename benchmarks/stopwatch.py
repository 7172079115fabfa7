"""Times named steps, and watches a process's memory."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil


class Stopwatch:
    def __init__(self) -> None:
        self.waits: dict[str, float] = {}

    @contextmanager
    def __call__(self, step: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.waits[step] = time.perf_counter() - started
        print(f"{step}: {self.waits[step]:.2f} s", file=sys.stderr)

    @contextmanager
    def peak_memory(self, step: str, pid: int) -> Iterator[None]:
        peak, ended = 0, threading.Event()

        def watch() -> None:
            nonlocal peak
            with suppress(psutil.Error):
                process = psutil.Process(pid)
                while not ended.wait(0.05):
                    peak = max(peak, process.memory_info().rss)

        threading.Thread(target=watch, daemon=True).start()
        yield
        ended.set()
        self.waits[step] = peak / 1e9
