"""Holds BLAS and OpenMP to one thread, whose sums round alike on any number of cores."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache

from threadpoolctl import LibController, ThreadpoolController

_lock = threading.Lock()
_holders = 0
_found: dict[str, tuple[LibController, int]] = {}


@contextmanager
def one_native_thread() -> Iterator[None]:
    """Limits that are the whole process's are restored by the last holder to leave, and a thread's own by each."""
    global _holders
    with _lock:
        controller = _controller(len(sys.modules))
        if new := [library for library in controller.lib_controllers if library.filepath not in _found]:
            _on_a_passing_thread(lambda: _lower(new))
        _holders += 1
    try:
        own = [library.filepath for library in controller.lib_controllers if library.num_threads != 1]
        with controller.select(filepath=own).limit(limits=1):
            yield
    finally:
        with _lock:
            _holders -= 1
            if not _holders:
                _on_a_passing_thread(_restore)


def _lower(libraries: list[LibController]) -> None:
    for library in libraries:
        _found[library.filepath] = library, library.num_threads
        library.set_num_threads(1)


def _restore() -> None:
    while _found:
        library, count = _found.popitem()[1]
        library.set_num_threads(count)


def _on_a_passing_thread(change: Callable[[], None]) -> None:
    """Once a thread has limited OpenBLAS, threadpoolctl ignores all others for as long as that one lives."""
    thread = threading.Thread(target=change)
    thread.start()
    thread.join()


@lru_cache(maxsize=1)
def _controller(modules_imported: int) -> ThreadpoolController:
    """The search for libraries is slow, and only an import can bring another."""
    return ThreadpoolController()
