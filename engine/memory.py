"""The memory that this process may use, and how fits that run side by side share it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from .errors import InputError
from .progress import Monitor
from .wording import number

# The rest is for tables, finished models and whatever else the machine is doing.
_SHARE_FOR_FITS = 0.5


def memory_limit(root: Path = Path("/")) -> int:
    """The machine's bytes of memory, or fewer where a control group, such as a container's, allows fewer."""
    limits = [psutil.virtual_memory().total]
    for path in _limit_files(root):
        with suppress(OSError, ValueError):  # No limit is a missing file, or the word "max".
            limits.append(int(path.read_text()))
    return min(limits)


def _limit_files(root: Path) -> Iterator[Path]:
    """Those of this process's group and of every group above it, in both versions of Linux's layout."""
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            if controllers in ("", "memory"):
                name, own = "memory.limit_in_bytes" if controllers else "memory.max", Path(group.lstrip("/"))
                yield from (root / "sys/fs/cgroup" / controllers / folder / name for folder in (own, *own.parents))


class MemoryBudget:
    """Lets fits start in the order in which they ask, each once it has room beside all that asked before it."""

    def __init__(self) -> None:
        self._claims: dict[int, float] = {}
        self._changed = threading.Condition()

    @contextmanager
    def claim(self, needed: float, monitor: Monitor) -> Iterator[None]:
        """Wait for `needed` bytes, or refuse a fit that would lack them even alone. Waiting can be cancelled."""
        allowed, thread = _SHARE_FOR_FITS * memory_limit(), threading.get_ident()
        if needed > allowed:
            raise InputError(
                f"These settings would need about {number(needed / 1e9, 2)} GB of memory, and fits may use "
                f"{number(allowed / 1e9, 2)} GB here. Choose a smaller model or fewer columns."
            )
        if thread in self._claims:  # A fit within a fit would wait for itself.
            yield
            return
        try:
            with self._changed:
                self._claims[thread] = needed
            while not self._has_room(thread, allowed):
                monitor.report(0)
            yield
        finally:
            with self._changed:
                self._claims.pop(thread, None)
                self._changed.notify_all()

    def _has_room(self, thread: int, allowed: float) -> bool:
        def claimed() -> float:
            return sum(list(self._claims.values())[: list(self._claims).index(thread) + 1])

        with self._changed:
            return self._changed.wait_for(lambda: claimed() <= allowed, timeout=0.1)


FITS = MemoryBudget()
