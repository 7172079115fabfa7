"""How a long computation reports its progress and learns that it should stop."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

Curves = Mapping[str, Sequence[float]]


@dataclass(frozen=True)
class Monitor:
    """Passes progress to a listener, which stops the work by raising `Cancelled`."""

    listener: Callable[[float, Curves | None], None] | None = None
    start: float = 0.0
    end: float = 1.0

    def report(self, done: float, curves: Curves | None = None) -> None:
        """Report the share done, from 0 to 1, and any curves worth watching, such as loss by epoch."""
        if self.listener is not None:
            self.listener(self._overall(done), curves)

    def part(self, start: float, end: float) -> "Monitor":
        """A monitor for one step that takes the work from `start` to `end`."""
        return Monitor(self.listener, self._overall(start), self._overall(end))

    def _overall(self, done: float) -> float:
        return self.start + (self.end - self.start) * min(done, 1.0)
