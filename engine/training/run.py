"""From a variant to a run: the fitted model, and its scores on rows it did not train on."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..data.dataset import Dataset
from ..models.base import Model
from ..progress import Monitor
from ..storable import storable
from ..types import Floats, Ints
from .calibration import Calibrator, fit_calibrator, match_levels
from .jobs import Job, held_rows, is_large, validation_folds
from .tuning import Trial, search
from .variant import Variant
from .workers import Workers


@storable("run")
@dataclass(frozen=True, eq=False)
class Run:
    """`raw` has a score for every row of the dataset, and NaN where the row has no honest one.

    `params` are the settings used, which a search has chosen if there are `trials`. `seconds` is the time
    that fitting the final model took.
    """

    raw: Floats
    fitted_rows: Ints
    is_probability: bool
    model: Model | None = None
    correction: Calibrator | None = None
    seconds: float = 0.0
    params: Mapping[str, Any] = field(default_factory=dict)
    trials: tuple[Trial, ...] = ()


def fit_variant(dataset: Dataset, variant: Variant, workers: Workers, monitor: Monitor) -> Run:
    """On a small table, validate out of fold and refit on all training rows. On a large one, fit once."""
    folds = validation_folds(dataset, dataset.train)
    fits_once = len(folds) == 1 and is_large(dataset, dataset.train)
    fitted_rows = folds[0].fit if fits_once else dataset.train
    trials: tuple[Trial, ...] = ()
    if variant.search is not None:
        trials = search(dataset, fitted_rows, variant, variant.search, workers, monitor.part(0, 0.9))
        best = max(trials, key=lambda trial: trial.score)
        variant, monitor = replace(variant, params=best.params, search=None), monitor.part(0.9, 1)

    validation = held_rows(folds)
    unseen = np.concatenate([dataset.reserved, dataset.test])
    matches_levels = variant.spec.stepped and dataset.task == "classification" and not fits_once
    scored = np.append(unseen, validation) if fits_once or matches_levels else unseen
    jobs = [] if fits_once else [Job(variant, fold.fit, fold.held) for fold in folds]
    final, *others = workers.run(dataset, [Job(variant, fitted_rows, scored, keeps_model=True), *jobs], monitor)

    raw = np.full(len(dataset.y), np.nan)
    raw[scored] = final.scores
    if others:
        out_of_fold = np.concatenate([outcome.scores for outcome in others])
        seed = dataset.question.seed
        raw[validation] = match_levels(out_of_fold, raw[validation], seed) if matches_levels else out_of_fold
    run = Run(raw, fitted_rows, dataset.task == "classification", final.model, None, final.seconds, variant.params)
    return _corrected(replace(run, trials=trials), dataset, variant, validation)


def import_scores(dataset: Dataset, variant: Variant, scores: Floats) -> Run:
    """Scores made elsewhere. No row was trained on here, so every training row serves for validation."""
    is_probability = dataset.task == "classification" and bool(scores.min() >= 0 and scores.max() <= 1)
    return _corrected(Run(scores, dataset.train[:0], is_probability), dataset, variant, dataset.train)


def _corrected(run: Run, dataset: Dataset, variant: Variant, validation: Ints) -> Run:
    is_shifted = variant.sampling.is_active or (run.model is not None and run.model.shifts_base_rate)
    needed = is_shifted if variant.calibration == "auto" else variant.calibration != "none"
    if not needed or dataset.task == "regression":
        return run
    correction = fit_calibrator(
        dataset.y[validation],
        run.raw[validation],
        is_probability=run.is_probability,
        isotonic=variant.calibration == "isotonic",
    )
    return replace(run, correction=correction)
