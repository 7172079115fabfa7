"""The mixture of experts as scikit-learn estimators."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, ClassVar

import numpy as np

from ...errors import InputError
from ...storable import storable
from ...types import Floats
from ..base import Classifier, ModelSpec, Regressor
from ..design import Design, Inputs
from ..rows import Sample, TrainingRows
from ..schema import Schema
from ..standardised import SCALES, SEARCH_ROWS, StandardisedModel, search_sample
from .mixture import Topology
from .objective import PenalisedLikelihood
from .residuals import Residuals
from .search import HMESearch, Start
from .settings import MOST_EXPERTS, PARAMETERS
from .starts import Splits, cart_start, recombined


class _HME(StandardisedModel):
    attributes: ClassVar = {
        "mixture_": "The gates and experts, on the inputs of `design_`.",
        "log_": "The objective by iteration of each start, and which won.",
        "n_iter_": "The iterations that the winning start took.",
        **SCALES,
    }
    parameters = PARAMETERS

    def __init__(
        self,
        *,
        topology: str = "balanced",
        depth: int = 2,
        branching: int = 2,
        max_experts: int = 5,
        sparsity: float | str = "auto",
        alpha: float = 1.0,
        n_init: int = 5,
        recombinations: int = 3,
        prune: bool = True,
        solver: str = "gradient",
        max_iter: int = 300,
        tol: float = 2e-4,
        compress_tails: bool = True,
        random_state: Any = None,
    ) -> None:
        self.topology = topology
        self.depth = depth
        self.branching = branching
        self.max_experts = max_experts
        self.sparsity = sparsity
        self.alpha = alpha
        self.n_init = n_init
        self.recombinations = recombinations
        self.prune = prune
        self.solver = solver
        self.max_iter = max_iter
        self.tol = tol
        self.compress_tails = compress_tails
        self.random_state = random_state

    @property
    def n_iter_(self) -> int:
        return max(len(self.log_.starts[self.log_.winner]) - 1, 1)

    def check_parameters(self) -> None:
        super().check_parameters()
        if self._most_experts > MOST_EXPERTS:
            raise InputError(
                f"{self.depth} levels of gates with {self.branching} branches each lead to {self._most_experts:,} "
                f"experts, and at most {MOST_EXPERTS} can be fitted. Choose fewer levels or branches."
            )

    def memory_needed(self, rows: int, schema: Schema) -> float:
        search = min(rows, SEARCH_ROWS) * (20.0 * Design.width(schema) + 40 * self._most_experts)
        return search + rows * (Design.row_bytes(schema) + 8.0 * len(schema.features) + 4 * self._most_experts + 60)

    @property
    def _most_experts(self) -> int:
        return int(self.max_experts) if self.topology == "cart" else int(self.branching) ** int(self.depth)

    def _fit(self, rows: TrainingRows) -> None:
        self._learn_scales(rows)
        rng, everything = np.random.default_rng(rows.seed), rows.resampled()
        sample = search_sample(everything, rows.is_classification, rng)
        monitor = rows.monitor.part(0.1, 1.0 if sample is everything else 0.4)
        search = HMESearch(
            self.solver == "em",
            int(self.max_iter),
            float(self.tol),
            int(self.n_init),
            bool(self.prune),
            int(self.recombinations),
        )
        examples, sparsity = self._examples(sample), None if isinstance(self.sparsity, str) else float(self.sparsity)
        single = search.single(PenalisedLikelihood(examples, float(self.alpha), sparsity), monitor.part(0, 0.1))
        residuals = Residuals.of(single.mixture(), examples, self.design_.apply(sample.X, np.float32))
        if rows.splitter.groups is not None and examples.inputs.width:
            clustering = residuals.clustering(rows.splitter.groups[sample.index])
            single = search.single(replace(single.objective, clustering=clustering), monitor.part(0.1, 0.1))
        starts = self._starts(replace(rows, monitor=monitor.part(0.1, 0.15)), sample, residuals, rng)
        recombine = partial(recombined, residuals, rng)
        best, self.log_ = search.best(single, islice(starts, self.n_init), recombine, monitor.part(0.15, 1))
        if sample is not everything:
            best = search.finish(best, self._examples(everything), rows.monitor.part(0.4, 1))
            self.log_ = replace(self.log_, finish=np.array(best.trace) / best.objective.examples.weight.sum())
        self.mixture_ = best.mixture()

    def _starts(
        self, rows: TrainingRows, sample: Sample, residuals: Residuals, rng: np.random.Generator
    ) -> Iterator[Start]:
        if len(self.design_.source) == 0:
            yield Topology.balanced(0, 2), np.ones((1, len(sample.y)))
            return
        if self.topology == "cart":
            topology, posterior = cart_start(rows, sample, int(self.max_experts))
            yield topology, posterior
        else:
            topology = Topology.balanced(int(self.depth), int(self.branching))
        for posterior in Splits.promising(residuals).draws(residuals, topology, rng):
            yield topology, posterior

    def _score_inputs(self, inputs: Inputs) -> Floats:
        return self.mixture_.score(inputs, isinstance(self, Classifier))


@storable("hme-classifier")
class HMEClassifier(_HME, Classifier):
    """Softmax gates over logistic experts."""


@storable("hme-regressor")
class HMERegressor(_HME, Regressor):
    """Softmax gates over linear experts, each with normal noise of its own size."""


HME = ModelSpec(
    "hme",
    "HME",
    "A hierarchical mixture of experts: soft gates share the rows among a few simple, specialised models.",
    HMEClassifier,
    HMERegressor,
)
