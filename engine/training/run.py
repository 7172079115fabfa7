"""From a variant to a run: the fitted model, and its scores on rows it did not train on."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..data.dataset import Dataset
from ..data.splitter import Fold
from ..models.base import Model
from ..progress import Monitor
from ..storable import NOT_STORED, storable
from ..types import Floats, Ints
from .calibration import Calibrator, fit_calibrator, match_levels, match_scale
from .external import ExternalModel
from .jobs import QUICK_FOLDS, Job, JobResult, held_rows, is_large, validation_folds
from .tuning import Trial, tuned
from .variant import Variant
from .workers import Workers

# With a few coarse dates the last fold can be a large part of the past, which is too much to learn nothing from.
_MOST_LATEST = 0.25


@storable("run")
@dataclass(frozen=True, eq=False)
class Run:
    """`raw` has a score for every row of the dataset, and NaN where the row has no honest one.

    `params` are the settings used, which a search has chosen if there are `trials`. `seconds` is the time
    that fitting the final model took. Under cross-validation the `correction` has seen every row's outcome, so
    `nested` has each score as corrected without its own fold. Imported scores that run the other way were
    subtracted from `reversed_from`. The user's own estimator is `external`, and no `model`.
    """

    raw: Floats
    fitted_rows: Ints
    is_probability: bool
    model: Model | None = None
    correction: Calibrator | None = None
    seconds: float = 0.0
    params: Mapping[str, Any] = field(default_factory=dict)
    trials: tuple[Trial, ...] = ()
    nested: Floats | None = None
    reversed_from: float | None = None
    external: ExternalModel | None = field(default=None, metadata=NOT_STORED)

    @cached_property
    def scores(self) -> Floats:
        """`raw` at the real base rate: what is judged, thresholded and exported."""
        if self.nested is not None:
            return self.nested
        return self.calibrated(self.raw)

    def calibrated(self, raw: Floats) -> Floats:
        return raw if self.correction is None else self.correction(np.asarray(raw, dtype=float))

    def score(self, frame: pd.DataFrame) -> Floats:
        """For a frame like the dataset's `X`, or for one that holds just the imported column."""
        raw = (
            self.upright(frame.iloc[:, 0].to_numpy(dtype=float)) if self.model is None else self.model.score_rows(frame)
        )
        return self.calibrated(raw.astype(float))

    def upright(self, imported: Floats) -> Floats:
        """The values of an imported column as raw scores, of which higher means more likely."""
        return imported if self.reversed_from is None else self.reversed_from - imported


def fit_variant(dataset: Dataset, variant: Variant, workers: Workers, monitor: Monitor) -> Run:
    return (_cross_validate if dataset.is_cross_validated else _hold_out)(dataset, variant, workers, monitor)


def _hold_out(dataset: Dataset, variant: Variant, workers: Workers, monitor: Monitor) -> Run:
    """Validate out of fold, and then refit on all training rows unless the last fold's model is the one to keep."""
    folds = validation_folds(dataset, dataset.train)
    keeps_last = _keeps_last_fold(dataset, variant, folds)
    fitted_rows, validation = folds[-1].fit if keeps_last else dataset.train, held_rows(folds)
    searching = 0.0 if variant.search is None else 0.9
    variant, trials = tuned(dataset, fitted_rows, variant, workers, monitor.part(0, searching))

    unseen = np.concatenate([dataset.reserved, dataset.test])
    matches_levels = _is_stepped(dataset, variant) and not keeps_last
    shared = folds[-1].held if keeps_last else validation[:0]
    scored = np.append(unseen, validation if matches_levels else shared)
    earlier = folds[:-1] if keeps_last else folds
    jobs = [Job(variant, fold.fit, np.append(fold.held, shared)) for fold in earlier]
    jobs.insert(0, Job(variant, fitted_rows, scored, keeps_model=True))
    final, *others = workers.run(dataset, jobs, monitor.part(searching, 1))

    raw = np.full(len(dataset.y), np.nan)
    raw[scored] = final.scores
    if matches_levels:
        raw[validation] = _at_levels(dataset, validation, _scores(others), raw[validation])
    else:
        for fold, outcome in zip(earlier, others, strict=True):
            own, on_shared = np.split(outcome.scores, [len(fold.held)])
            raw[fold.held] = match_scale(own, on_shared, raw[shared]) if keeps_last else own
    return _finished(dataset, variant, raw, fitted_rows, validation, final, trials)


def _keeps_last_fold(dataset: Dataset, variant: Variant, folds: list[Fold]) -> bool:
    """A refit on more rows scores more boldly than the models that chose its threshold, and so flags more.

    That matters under a time split, whose earlier folds are small. On a large table a refit would gain nothing.
    """
    if len(folds) == 1 and is_large(dataset, dataset.train):
        return True
    is_affordable = len(folds[-1].held) <= _MOST_LATEST * len(dataset.train)
    return dataset.question.keeps_latest_back and is_affordable and not _is_stepped(dataset, variant)


def _cross_validate(dataset: Dataset, variant: Variant, workers: Workers, monitor: Monitor) -> Run:
    """Each fold is scored by a model that was tuned, fitted and calibrated without it. The final one has all rows."""
    folds, rows = dataset.outer_folds, dataset.train
    steps = np.linspace(0, 0.0 if variant.search is None else 0.9, len(folds) + 2)
    (variant, trials), *of_folds = [
        tuned(dataset, fit, variant, workers, part)
        for fit, part in zip([rows, *(fold.fit for fold in folds)], map(monitor.part, steps, steps[1:]), strict=True)
    ]
    jobs = [Job(variant, rows, np.arange(len(dataset.y)), keeps_model=True)]
    jobs += [Job(own, *fold) for (own, _), fold in zip(of_folds, folds, strict=True)]
    is_corrected = _needs_correction(dataset, variant)
    inner = [validation_folds(dataset, fold.fit, QUICK_FOLDS) if is_corrected else [] for fold in folds]
    jobs += [Job(own, *fold) for (own, _), within in zip(of_folds, inner, strict=True) for fold in within]
    final, *others = workers.run(dataset, jobs, monitor.part(steps[-1], 1))
    outer, held = others[: len(folds)], held_rows(folds)

    def on_final_scale(out_of_fold: Floats, final_scores: Floats) -> Floats:
        scores = final_scores.copy()
        is_stepped = _is_stepped(dataset, variant)
        scores[held] = _at_levels(dataset, held, out_of_fold, scores[held]) if is_stepped else out_of_fold
        return scores

    run = _finished(dataset, variant, on_final_scale(_scores(outer), final.scores), rows, rows, final, trials)
    if run.correction is None:
        return run
    remaining, corrected = iter(others[len(folds) :]), []
    for outcome, within in zip(outer, inner, strict=True):
        scores = _scores([next(remaining) for _ in within])
        corrected.append(_calibrator(dataset, variant, held_rows(within), scores)(outcome.scores))
    return replace(run, nested=on_final_scale(np.concatenate(corrected), run.correction(final.scores)))


def import_scores(dataset: Dataset, variant: Variant, scores: Floats) -> Run:
    """Scores made elsewhere. No row was trained on here, so every training row serves for validation."""
    is_probability = dataset.task == "classification" and bool(scores.min() >= 0 and scores.max() <= 1)
    reversed_from = float(is_probability) if variant.column in dataset.question.reversed_scores else None
    run = Run(scores, dataset.train[:0], is_probability, reversed_from=reversed_from)
    return calibrated_afterwards(dataset, variant, replace(run, raw=run.upright(scores)), dataset.train)


def calibrated_afterwards(dataset: Dataset, variant: Variant, run: Run, validation: Ints) -> Run:
    """For scores that are there already, and so need no inner fits to be calibrated fold by fold."""
    if not _needs_correction(dataset, variant):
        return run

    def calibrator(rows: Ints) -> Calibrator:
        return _calibrator(dataset, variant, rows, run.raw[rows], run.is_probability)

    correction = calibrator(validation)
    nested = correction(run.raw)
    for fit, held in dataset.outer_folds:
        nested[held] = calibrator(fit)(run.raw[held])
    return replace(run, correction=correction, nested=nested if dataset.is_cross_validated else None)


def _finished(
    dataset: Dataset,
    variant: Variant,
    raw: Floats,
    fitted_rows: Ints,
    validation: Ints,
    final: JobResult,
    trials: tuple[Trial, ...],
) -> Run:
    is_corrected = _needs_correction(dataset, variant)
    correction = _calibrator(dataset, variant, validation, raw[validation]) if is_corrected else None
    is_probability = dataset.task == "classification"
    if isinstance(final.model, ExternalModel):
        return Run(raw, fitted_rows, is_probability, None, correction, final.seconds, external=final.model)
    return Run(raw, fitted_rows, is_probability, final.model, correction, final.seconds, variant.params, trials)


def _needs_correction(dataset: Dataset, variant: Variant) -> bool:
    if dataset.task == "regression" or variant.calibration != "auto":
        return dataset.task == "classification" and variant.calibration != "none"
    if variant.is_imported or variant.is_blend:
        return False
    return variant.sampling.is_active or variant.unfitted(dataset.task).shifts_base_rate or _was_resampled(dataset)


def _was_resampled(dataset: Dataset) -> bool:
    """Whether one class was drawn far more often than the other. Weights cannot undo that in a leaf of a few rows."""
    if dataset.weights is None:
        return False
    weights, y = dataset.weights[dataset.train], dataset.y[dataset.train]
    lighter, heavier = sorted(weights[y == label].mean() for label in (0, 1))
    return bool(heavier > 1.5 * lighter)


def _calibrator(dataset: Dataset, variant: Variant, rows: Ints, raw: Floats, is_probability: bool = True) -> Calibrator:
    isotonic, weights = variant.calibration == "isotonic", dataset.weights_of(rows)
    return fit_calibrator(dataset.y[rows], raw, weights, is_probability=is_probability, isotonic=isotonic)


def _is_stepped(dataset: Dataset, variant: Variant) -> bool:
    return variant.is_native and variant.spec.stepped and dataset.task == "classification"


def _at_levels(dataset: Dataset, rows: Ints, out_of_fold: Floats, final_scores: Floats) -> Floats:
    return match_levels(out_of_fold, final_scores, dataset.question.seed, dataset.weights_of(rows))


def _scores(outcomes: list[JobResult]) -> Floats:
    return np.concatenate([outcome.scores for outcome in outcomes])
