"""Searches a model's parameter spec with Optuna, by cross-validation on training rows."""

import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.metrics import average_precision_score, r2_score

from ..data.dataset import Dataset
from ..errors import InputError
from ..models.parameters import Number, Parameter
from ..progress import Monitor
from ..storable import storable
from ..types import Ints, Task
from .jobs import QUICK_FOLDS, Job, validation_folds
from .variant import Search, Variant
from .workers import Workers

# Trials are proposed in batches of a fixed size, so the search is the same on any number of workers.
BATCH = 4
TUNING_MEASURES = {"classification": "average precision", "regression": "R²"}
_quieting = threading.Lock()


@storable("trial")
@dataclass(frozen=True)
class Trial:
    """A variant's whole `params`, and their mean score over the folds."""

    params: Mapping[str, Any]
    score: float


def searched_parameters(variant: Variant, task: Task) -> list[Parameter]:
    """The settings that have a search range and, given the variant's other settings, an effect."""
    estimator = variant.estimator(task)
    searchable = [parameter for parameter in estimator.parameters if getattr(parameter, "search", None)]
    names = {parameter.name for parameter in searchable}
    values = estimator.get_params()
    return [item for item in searchable if item.applies(values) or (item.only_if and item.only_if[0] in names)]


def tuned(
    dataset: Dataset, rows: Ints, variant: Variant, workers: Workers, monitor: Monitor
) -> tuple[Variant, tuple[Trial, ...]]:
    """The variant with the best settings that its search finds on these rows, if it has one, and the trials."""
    if variant.search is None:
        return variant, ()
    trials = search(dataset, rows, variant, variant.search, workers, monitor)
    return replace(variant, params=max(trials, key=lambda trial: trial.score).params, search=None), trials


def search(
    dataset: Dataset, rows: Ints, variant: Variant, budget: Search, workers: Workers, monitor: Monitor
) -> tuple[Trial, ...]:
    """All trials in order. The first is the variant as it stands, so the best is never worse on these folds."""
    import optuna  # Slow to import, and only a search needs it.

    parameters = searched_parameters(variant, dataset.task)
    if not parameters:
        raise InputError(f"With these settings, {variant.spec.title} has nothing left to tune.")
    sampler = optuna.samplers.TPESampler(seed=dataset.question.seed, n_startup_trials=2 * BATCH - 1)
    with _quieting:  # Optuna announces each new study, and its verbosity is the whole process's.
        verbosity = optuna.logging.get_verbosity()
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        study = optuna.create_study(direction="maximize", sampler=sampler)
        optuna.logging.set_verbosity(verbosity)
    # Other folds than validation uses, so that the winner's luck on these does not carry over in full.
    folds = validation_folds(dataset, rows, QUICK_FOLDS, seed_shift=1)
    measure = average_precision_score if dataset.task == "classification" else r2_score
    judged = [fold for fold in folds if np.ptp(dataset.y[fold.held]) > 0] or folds
    trials: list[Trial] = []
    started = time.monotonic()

    def spent(count: int) -> float:
        return max(count / budget.trials, (time.monotonic() - started) / budget.seconds if budget.seconds else 0)

    while not trials or spent(len(trials)) < 1:
        size = min(BATCH, budget.trials - len(trials))
        asked = [study.ask() for _ in range(size if trials else size - 1)]
        proposals = [{**variant.params, **{item.name: _suggest(ask, item) for item in parameters}} for ask in asked]
        batch = proposals if trials else [dict(variant.params), *proposals]
        jobs = [Job(replace(variant, params=params, search=None), *fold) for params in batch for fold in judged]
        outcomes = iter(workers.run(dataset, jobs, monitor.part(spent(len(trials)), spent(len(trials) + size))))
        for params in batch:
            scores = [
                measure(dataset.y[held], next(outcomes).scores, sample_weight=dataset.weights_of(held))
                for _, held in judged
            ]
            trials.append(Trial(params, float(np.mean(scores))))
        for ask, trial in zip(asked, trials[-len(asked) :], strict=True):
            study.tell(ask, trial.score)
    return tuple(trials)


def _suggest(trial: Any, parameter: Any) -> Any:
    if not isinstance(parameter, Number):
        return parameter.search[trial.suggest_categorical(parameter.name, range(len(parameter.search)))]
    low, high = parameter.search or (parameter.low, parameter.high)
    if parameter.whole and high > 1:
        return trial.suggest_int(parameter.name, int(low), int(high), log=parameter.log)
    return float(f"{trial.suggest_float(parameter.name, low, high, log=parameter.log):.3g}")
