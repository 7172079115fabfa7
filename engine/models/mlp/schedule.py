"""Training from the first epoch to the last, and what the automatic settings come to."""

import math
from dataclasses import dataclass

import numpy as np

from ...errors import InputError
from ...progress import Monitor
from ...types import Floats
from ..standardised import SCORED_TOGETHER, Examples
from .layout import PRODUCTS_PER_CALL
from .network import History, Network
from .trainer import Trainer

ROWS_VISITED = 8_000_000
PATIENT_STEPS = 400
# A fall in the validation loss of less than this share is kept, but does not renew the patience.
LEAST_GAIN = 2e-4


def suitable_batch(rows: int) -> int:
    """Powers of four, so that the folds of one table seldom need different compiled loops."""
    return 32 if rows < 600 else 128 if rows < 40_000 else 512


def suitable_epochs(rows: int) -> int:
    return int(np.clip(ROWS_VISITED // rows, 5, 200))


def suitable_patience(rows: int, batch_size: int) -> int:
    return int(np.clip(PATIENT_STEPS * batch_size // rows, 3, 50))


def suitable_penalty(examples: Examples) -> float:
    """The standard error of the mean loss's slope along an input that is pure noise."""
    return math.sqrt(examples.information) / float(examples.weight.sum())


@dataclass(frozen=True)
class Schedule:
    """A `wary` schedule leaves the weights that it has kept only for ones that beat them by a standard error.

    A linear start is already good, and a few rare rows would often prefer overfitted weights by luck.
    """

    epochs: int
    patience: int
    wary: bool

    def run(
        self, trainer: Trainer, held: Examples | None, rng: np.random.Generator, monitor: Monitor
    ) -> tuple[Network, History]:
        """The best network by the `held` rows, or without them the last."""
        training: list[float] = []
        judge = None if held is None else _Judge(held, self.wary)
        best, best_epoch = trainer.network, 0
        for epoch in range(1, self.epochs + 1):
            part = monitor.part((epoch - 1) / self.epochs, epoch / self.epochs)
            training.append(trainer.epoch(rng.permutation(trainer.rows), part.report))
            network = trainer.network
            if not math.isfinite(training[-1]) or not all(np.isfinite(layer).all() for layer in network.layers):
                raise InputError("The network's loss grew without limit. Lower the learning rate.")
            if judge is None or judge.prefers(network, part.part(1, 1)):
                best, best_epoch = network, epoch
            validation = {} if judge is None else {"Validation loss": judge.losses.copy()}
            part.report(1, {"Training loss": training.copy(), **validation})
            if judge is not None and judge.idle_epochs >= self.patience:
                break
        return best, History(np.array(training), np.array(judge.losses if judge else []), best_epoch)


class _Judge:
    """Follows the loss on the held-out rows from epoch to epoch."""

    def __init__(self, held: Examples, wary: bool) -> None:
        self.losses: list[float] = []
        self.idle_epochs = 0
        self._held, self._share = held, held.weight / held.weight.sum()
        self._wary = wary
        self._kept: Floats | None = None

    def prefers(self, network: Network, monitor: Monitor) -> bool:
        """Whether this epoch's network is the best so far."""
        by_row = _row_losses(network, self._held, monitor)
        loss = float((self._share * by_row).sum())
        gained = loss < min(self.losses, default=math.inf) * (1 - LEAST_GAIN)
        self.idle_epochs = 0 if gained else self.idle_epochs + 1
        self.losses.append(loss)
        if self._kept is not None:
            gain = (self._share * (self._kept - by_row)).sum()
            error = math.sqrt(np.square(self._share * (self._kept - by_row - gain)).sum())
            if gain <= error * self._wary:
                return False
        self._kept = by_row
        return True


def _row_losses(network: Network, examples: Examples, monitor: Monitor) -> Floats:
    """Cross-entropy or squared error."""
    outputs, weights = [], sum(layer.size for layer in network.layers)
    together = min(max(PRODUCTS_PER_CALL // weights, 64), SCORED_TOGETHER)
    for start in range(0, len(examples.y), together):
        monitor.report(start / len(examples.y))
        outputs.append(network.output(examples.inputs.between(start, start + together)))
    output, y = np.concatenate(outputs).astype(float), examples.y
    return np.logaddexp(0, output) - y * output if examples.classification else (y - output) ** 2
