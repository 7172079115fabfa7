"""Training from the first epoch to the last, and what the automatic settings come to."""

import math
from dataclasses import dataclass

import numpy as np

from ...errors import InputError
from ...progress import Monitor
from ..standardised import SCORED_TOGETHER, Examples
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
    epochs: int
    patience: int

    def run(
        self, trainer: Trainer, held: Examples | None, rng: np.random.Generator, monitor: Monitor
    ) -> tuple[Network, History]:
        """The best network by the `held` rows, or without them the last."""
        training: list[float] = []
        validation: list[float] = []
        best, best_epoch, last_gain = trainer.network, 0, 0
        for epoch in range(1, self.epochs + 1):
            part = monitor.part((epoch - 1) / self.epochs, epoch / self.epochs)
            training.append(trainer.epoch(rng.permutation(trainer.rows), part.report))
            network = trainer.network
            if not math.isfinite(training[-1]) or not all(np.isfinite(layer).all() for layer in network.layers):
                raise InputError("The network's loss grew without limit. Lower the learning rate.")
            if held is not None:
                lowest = min(validation, default=math.inf)
                validation.append(mean_loss(network, held, part.part(1, 1)))
            if held is None or validation[-1] < lowest:
                best, best_epoch = network, epoch
            if held is None or validation[-1] < lowest * (1 - LEAST_GAIN):
                last_gain = epoch
            curves = {"Training loss": training.copy(), "Validation loss": validation.copy()}
            part.report(1, {name: curve for name, curve in curves.items() if curve})
            if epoch - last_gain >= self.patience:
                break
        return best, History(np.array(training), np.array(validation), best_epoch)


def mean_loss(network: Network, examples: Examples, monitor: Monitor) -> float:
    """Cross-entropy or squared error."""
    outputs = []
    for start in range(0, len(examples.y), SCORED_TOGETHER):
        monitor.report(start / len(examples.y))
        outputs.append(network.output(examples.inputs.between(start, start + SCORED_TOGETHER)))
    output, y = np.concatenate(outputs).astype(float), examples.y
    losses = np.logaddexp(0, output) - y * output if examples.classification else (y - output) ** 2
    return float(np.average(losses, weights=examples.weight))
