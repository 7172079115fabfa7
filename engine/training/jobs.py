"""The smallest piece of training: one model, fitted once. A job holds no session state, so it can run anywhere."""

import time
from dataclasses import dataclass, replace

import numpy as np

from ..data.dataset import Dataset
from ..data.splitter import Fold
from ..errors import InputError
from ..models.base import Model
from ..progress import Monitor
from ..storable import storable
from ..types import Floats, Ints
from .external import ExternalModel
from .variant import Variant

FOLDS = 5
QUICK_FOLDS = 3
HELD_OUT_SHARE = 0.2


@storable("job")
@dataclass(frozen=True, eq=False)
class Job:
    """Fit on the dataset's rows `fit`, and score its rows `scored`."""

    variant: Variant
    fit: Ints
    scored: Ints
    keeps_model: bool = False


@storable("job-result")
@dataclass(frozen=True, eq=False)
class JobResult:
    scores: Floats
    seconds: float
    model: Model | ExternalModel | None


def run_job(dataset: Dataset, job: Job, monitor: Monitor) -> JobResult:
    monitor.report(0)
    started = time.perf_counter()
    splitter = dataset.splitter.take(job.fit)
    model = job.variant.unfitted(dataset.task, dataset.question.seed).fit(
        dataset.X.iloc[job.fit],
        dataset.y[job.fit],
        relative(dataset.weights_of(job.fit)),
        groups=splitter.groups,
        times=splitter.times,
        sampler=job.variant.sampling if job.variant.sampling.is_active else None,
        monitor=monitor.part(0, 0.95),
    )
    seconds = time.perf_counter() - started
    scores = model.score_rows(dataset.X.iloc[job.scored]).astype(float)
    if not np.isfinite(scores).all():
        raise InputError("The fit diverged and gave no usable scores. Try gentler settings, such as the defaults.")
    monitor.report(1)
    return JobResult(scores, seconds, model if job.keeps_model else None)


def relative(weights: Floats | None) -> Floats | None:
    """Scaled to a mean of 1. A row that stands for a thousand is still one row's evidence against a penalty."""
    return None if weights is None else weights / weights.mean()


def is_large(dataset: Dataset, rows: Ints) -> bool:
    """Whether one held-out part has enough rows, and enough rare ones, to stand in for cross-validation."""
    rarer = min(dataset.y[rows].sum(), (1 - dataset.y[rows]).sum()) if dataset.task == "classification" else len(rows)
    return len(rows) > 200_000 or (len(rows) > 20_000 and rarer >= 1000)


def validation_folds(dataset: Dataset, rows: Ints, count: int = FOLDS, seed_shift: int = 0) -> list[Fold]:
    """Folds of these rows as positions in the dataset: `count` on a small table, and one on a large table."""
    splitter = replace(dataset.splitter.take(rows), seed=dataset.question.seed + seed_shift)
    single = splitter.holdout(HELD_OUT_SHARE) if is_large(dataset, rows) else None
    folds = [Fold(rows[fit], rows[held]) for fit, held in ([single] if single else splitter.folds(count))]
    if not folds or (dataset.task == "classification" and np.ptp(dataset.y[held_rows(folds)]) == 0):
        raise InputError(
            "The training rows cannot be divided for validation with both classes on each side. "
            "Add rows, lower the test share, or choose another split."
        )
    return folds


def held_rows(folds: list[Fold]) -> Ints:
    """The rows that the folds' scores belong to, fold after fold."""
    return np.concatenate([fold.held for fold in folds])
