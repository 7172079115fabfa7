"""The network as scikit-learn estimators."""

from itertools import pairwise
from typing import Any, ClassVar, TypeVar

import numpy as np

from ...progress import Monitor
from ...storable import storable
from ...types import Floats
from ..base import Classifier, ModelSpec, Regressor
from ..design import Design, Inputs
from ..rows import Sample, TrainingRows
from ..schema import Schema
from ..standardised import SCALES, SCORED_TOGETHER, SEARCH_ROWS, Examples, StandardisedModel, respond, search_sample
from .network import Network
from .schedule import Schedule, suitable_batch, suitable_epochs, suitable_patience, suitable_penalty
from .settings import PARAMETERS
from .start import random_network, with_linear_model
from .trainer import Recipe, Trainer

# The automatic penalties, in standard errors of a slope that is pure noise.
L2_STRENGTH, L1_STRENGTH = 0.1, 0.1
AVERAGED_STEPS = 100
ENOUGH_RARE_ROWS = 150

Amount = TypeVar("Amount", int, float)


class _MLP(StandardisedModel):
    attributes: ClassVar = {
        "network_": "The weights of each layer, on the inputs of `design_`.",
        "history_": "The loss by epoch, and the epoch that was kept.",
        **SCALES,
    }
    parameters = PARAMETERS

    def __init__(
        self,
        hidden_layer_sizes: tuple[int, ...] = (64, 32),
        *,
        activation: str = "relu",
        alpha: float | str = "auto",
        input_l1: float | str = "auto",
        learning_rate: float = 0.003,
        batch_size: int | str = "auto",
        max_epochs: int | str = "auto",
        early_stopping: bool = True,
        patience: int | str = "auto",
        validation_fraction: float = 0.1,
        linear_start: bool = True,
        wary: str = "auto",
        average_weights: bool = True,
        compress_tails: bool = True,
        random_state: Any = None,
    ) -> None:
        self.hidden_layer_sizes = hidden_layer_sizes
        self.activation = activation
        self.alpha = alpha
        self.input_l1 = input_l1
        self.learning_rate = learning_rate
        self.batch_size = batch_size
        self.max_epochs = max_epochs
        self.early_stopping = early_stopping
        self.patience = patience
        self.validation_fraction = validation_fraction
        self.linear_start = linear_start
        self.wary = wary
        self.average_weights = average_weights
        self.compress_tails = compress_tails
        self.random_state = random_state

    def memory_needed(self, rows: int, schema: Schema) -> float:
        sizes = [Design.width(schema), *map(int, self.hidden_layer_sizes)]
        weights = sum(before * after for before, after in pairwise(sizes))
        at_once = max(_chosen(self.batch_size, suitable_batch(rows)), min(rows, SCORED_TOGETHER))
        table = rows * (2.0 * Design.row_bytes(schema) + 8 * len(schema.features) + 60)
        return table + 80.0 * weights + 16.0 * at_once * sum(sizes) + 8.0 * min(rows, SEARCH_ROWS) * sizes[0]

    def _fit(self, rows: TrainingRows) -> None:
        self._learn_scales(rows)
        sample, held = self._split(rows)
        rng, fit = np.random.default_rng(rows.seed), self._examples(sample)
        rows.monitor.report(0.02)
        recipe = self._recipe(fit)
        schedule = Schedule(
            _chosen(self.max_epochs, suitable_epochs(len(fit.y))),
            _chosen(self.patience, suitable_patience(len(fit.y), recipe.batch_size)),
            wary=self._is_wary(fit),
        )
        trainer = Trainer(self._start(sample, fit, rng, rows.monitor.part(0.02, 0.05)), fit, recipe)
        self.network_, self.history_ = schedule.run(trainer, held, rng, rows.monitor.part(0.05, 1))

    def _is_wary(self, fit: Examples) -> bool:
        is_bold = fit.classification and fit.information >= ENOUGH_RARE_ROWS
        return bool(self.linear_start) and (not is_bold if self.wary == "auto" else self.wary == "always")

    def _split(self, rows: TrainingRows) -> tuple[Sample, Examples | None]:
        """The rows to train on, and those to stop by, unless they would all have the same outcome."""
        split = rows.holdout(self.validation_fraction) if self.early_stopping else None
        if split is None or np.ptp(split[1].y) == 0:
            return rows.resampled(), None
        return split[0], self._examples(split[1])

    def _start(self, sample: Sample, fit: Examples, rng: np.random.Generator, monitor: Monitor) -> Network:
        sizes = (fit.inputs.width, *map(int, self.hidden_layer_sizes))
        network = random_network(sizes, self.activation, fit.baseline, rng)
        if not self.linear_start:
            return network
        few = search_sample(sample, fit.classification, rng)
        return with_linear_model(network, fit if few is sample else self._examples(few), self._is_wary(fit), monitor)

    def _recipe(self, fit: Examples) -> Recipe:
        return Recipe(
            _chosen(self.batch_size, suitable_batch(len(fit.y))),
            float(self.learning_rate),
            l2=_chosen(self.alpha, L2_STRENGTH * suitable_penalty(fit)),
            l1=_chosen(self.input_l1, L1_STRENGTH * suitable_penalty(fit)),
            memory=AVERAGED_STEPS if self.average_weights else 1,
        )

    def _score_inputs(self, inputs: Inputs) -> Floats:
        return respond(self.network_.output(inputs), isinstance(self, Classifier))


def _chosen(setting: Any, automatic: Amount) -> Amount:
    return automatic if setting == "auto" else type(automatic)(setting)


@storable("mlp-classifier")
class MLPClassifier(_MLP, Classifier):
    """A Keras network with a sigmoid output, trained on cross-entropy by Adam."""


@storable("mlp-regressor")
class MLPRegressor(_MLP, Regressor):
    """A Keras network with a linear output, trained on squared error by Adam."""


def _warm_up() -> None:
    MLPClassifier(max_epochs=1, batch_size=128, random_state=0).fit(np.arange(40.0)[:, None], np.arange(40) % 2)


MLP = ModelSpec(
    "mlp",
    "Neural network",
    "A multilayer perceptron in Keras: layers of simple units that learn smooth patterns and interactions.",
    MLPClassifier,
    MLPRegressor,
    warm_up=_warm_up,
)
