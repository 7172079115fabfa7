"""Multivariate adaptive regression splines as scikit-learn estimators."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
from scipy.special import expit

from ...data.splitter import Fold
from ...magnitudes import unit_of
from ...progress import Monitor
from ...storable import storable
from ...types import Floats, Ints
from ..base import Classifier, Model, Regressor
from ..rows import Sample, TrainingRows
from ..schema import Schema
from .backward import Path, backward_pass, final_coefficients, held_out_errors
from .forward import ForwardPass, Growth
from .grid import build_grid
from .problem import MARSProblem, MARSSettings, design_effects
from .settings import CAP_TAILS, CRITERION, SHARED
from .tails import tail_caps
from .terms import weighted_sum

# Without any ridge, classes that a term separates would send its coefficient to infinity.
_LEAST_LOGISTIC_RIDGE = 1e-6
# Between classes of like size a 0/1 target has about the same variance everywhere, as least squares assumes.
_RARE_BELOW = 0.25
# A step takes time for each pair of a parent term and a column.
_SEARCHED_PAIRS = 1600
# With more knots than this, their sums no longer fit the processor's cache.
_ALL_KNOTS = 64_000
# The powers of ten that a term's factors may span together, so that its square is far from overflowing.
_PRODUCT_DIGITS = 120


@storable("mars-size-curve")
@dataclass(frozen=True, eq=False)
class SizeCurve:
    """Error per row for 1, 2, ... terms: on the training rows, by GCV, and on held-out folds if they chose.

    The error is the deviance if `likelihood`, and otherwise squared.
    """

    training: Floats
    gcv: Floats
    held_out: Floats | None
    likelihood: bool


class _MARS(Model):
    attributes: ClassVar = {
        "terms_": "The equation's terms, the constant first. `term.text(model.schema_)` writes one out.",
        "coef_": "The coefficient of each term.",
        "sizes_": "The error of each number of terms that was compared.",
    }
    coef_: Floats
    criterion, cap_tails = "squared_error", False

    def __init__(
        self,
        max_degree: int | None = 2,
        max_terms: int | None = None,
        pruning: str = "gcv",
        n_terms: int | None = None,
        basis: str = "hinge",
        cv: int = 5,
        penalty: float | None = None,
        caution: float = 0.5,
        alpha: float = 0.01,
        tol: float = 0.0005,
        min_span: int | None = None,
        end_span: int | None = None,
        max_parents: int | None = None,
        max_knots: int | None = None,
        search_rows: int | None = 50_000,
        random_state: Any = None,
    ) -> None:
        self.max_degree = max_degree
        self.max_terms = max_terms
        self.pruning = pruning
        self.n_terms = n_terms
        self.basis = basis
        self.cv = cv
        self.penalty = penalty
        self.caution = caution
        self.alpha = alpha
        self.tol = tol
        self.min_span = min_span
        self.end_span = end_span
        self.max_parents = max_parents
        self.max_knots = max_knots
        self.search_rows = search_rows
        self.random_state = random_state

    def memory_needed(self, rows: int, schema: Schema) -> float:
        searched, terms = min(rows, self.search_rows or rows), self._most_terms(rows, schema)
        levels = sum(len(feature.levels or ()) for feature in schema.features)
        slots = levels + min(self._most_knots(schema), searched) * sum(not f.is_category for f in schema.features)
        parents = (
            terms if self.basis == "step" else 1 if self.max_degree == 1 else min(terms, self._most_parents(schema))
        )
        scans = parents * (16.0 * searched + 65.0 * slots + 8.0 * terms * levels)
        search = searched * (24.0 * len(schema.features) + 16.0 * terms) + scans
        return 16.0 * rows * len(schema.features) + max(search, 8.0 * rows * (terms + 8))

    def _most_terms(self, rows: int, schema: Schema) -> int:
        automatic = min(max(21, min(2 * len(schema.features) + 21, rows // 20)), 101)
        return min(self.max_terms or automatic, rows)

    def _most_knots(self, schema: Schema) -> int:
        return self.max_knots or min(max(_ALL_KNOTS // len(schema.features), 20), 128)

    def _most_parents(self, schema: Schema) -> int:
        return self.max_parents or max(_SEARCHED_PAIRS // len(schema.features), 8)

    def _settings(self, rows: TrainingRows) -> MARSSettings:
        degree = self.max_degree or len(rows.schema.features)
        is_rare = rows.is_classification and not _RARE_BELOW <= rows.y.mean() <= 1 - _RARE_BELOW
        return MARSSettings(
            classes=rows.is_classification,
            likelihood=self.criterion == "log_loss" or (self.criterion == "auto" and is_rare),
            steps=self.basis == "step",
            max_terms=self._most_terms(len(rows.y), rows.schema),
            max_degree=degree,
            max_parents=self._most_parents(rows.schema),
            penalty=float((3 if degree > 1 else 2) if self.penalty is None else self.penalty),
            caution=float(self.caution),
            alpha=max(self.alpha, _LEAST_LOGISTIC_RIDGE if rows.is_classification else 0.0),
            tol=self.tol,
            min_span=self.min_span,
            end_span=self.end_span,
            design_effects=design_effects(rows),
        )

    def _fit(self, rows: TrainingRows) -> None:
        rows, changes = self._tamed(rows)
        settings, sample = self._settings(rows), rows.resampled()
        folds = rows.splitter.folds(self.cv) if self.pruning == "cv" else []
        share = 0.85 / (len(folds) + 1)
        growth, path = self._search(rows, sample, np.arange(len(rows.y)), settings, rows.monitor.part(0, share))
        gcv, held_out = path.gcv(settings.likelihood), None
        if folds:
            monitors = [rows.monitor.part(done * share, (done + 1) * share) for done in range(1, len(folds) + 1)]
            errors = [self._held_out(rows, *job, settings, len(gcv)) for job in zip(folds, monitors, strict=True)]
            held_out = np.average(errors, axis=0, weights=[rows.weight[fold.held].sum() for fold in folds])
        self.sizes_ = SizeCurve(path.loss / path.rows, gcv, held_out, settings.likelihood)
        best = len(gcv) if self.pruning == "none" else _best_size(gcv if held_out is None else held_out)
        kept = path.kept(self.n_terms or best)
        problem = MARSProblem.of(sample, settings.classes)
        self.terms_ = tuple(growth.terms[term].restored(changes) for term in kept)
        self.coef_ = final_coefficients(growth, kept, problem, settings, rows.monitor.part(0.9, 1))

    def _tamed(self, rows: TrainingRows) -> tuple[TrainingRows, Floats]:
        """The rows with far tails capped and extreme columns divided, and each column's unit and caps."""
        X, changes = rows.X, np.tile([1.0, -np.inf, np.inf], (rows.X.shape[1], 1))
        if self.basis == "step":
            return rows, changes
        if self.cap_tails and np.isfinite(caps := tail_caps(rows)).any():
            X, changes[:, 1:] = X.clip(*caps), caps.T
        changes[:, 0] = [unit_of(column, _PRODUCT_DIGITS // max(self.max_degree or 10, 4)) for column in X.T]
        return replace(rows, X=X / changes[:, 0] if (changes[:, 0] != 1).any() else X), changes

    def _search(
        self, rows: TrainingRows, sample: Sample, real: Ints, settings: MARSSettings, monitor: Monitor
    ) -> tuple[Growth, Path]:
        """Grow on the sample, and prune on the `real` rows behind it, where no copy or blend can vouch for a term."""
        problem = MARSProblem.of(sample, settings.classes, self.search_rows, rows.seed)
        grid = build_grid(problem.X, problem.real, problem.rare, rows.schema, self._most_knots(rows.schema), monitor)
        growth = ForwardPass(problem, grid, settings, monitor.part(0, 0.85)).run()
        if rows.sampler is not None:
            unsampled = Sample(rows.X, real, rows.y[real], rows.weight[real])
            problem = MARSProblem.of(unsampled, settings.classes, self.search_rows, rows.seed)
        return growth, backward_pass(growth, problem, settings, monitor.part(0.85, 1))

    def _held_out(self, rows: TrainingRows, fold: Fold, monitor: Monitor, settings: MARSSettings, sizes: int) -> Floats:
        """The fold's held-out error per row at each size, after both passes on its other rows."""
        fit, held = rows.divide(fold)
        growth, path = self._search(rows, fit, fold.fit, settings, monitor)
        errors = held_out_errors(
            growth, path, MARSProblem.of(fit, settings.classes), held, settings, monitor.part(1, 1)
        )
        errors = errors[:sizes]
        return np.pad(errors, (0, sizes - len(errors)), mode="edge")

    def _scale_predictions(self, unit: float) -> None:
        with np.errstate(over="ignore"):
            self.coef_ = self.coef_ * unit
        if not np.isfinite(self.coef_).all():
            super()._scale_predictions(unit)

    def score_encoded(self, X: Floats) -> Floats:
        total = weighted_sum(self.terms_, self.coef_, X)
        return expit(total) if isinstance(self, Classifier) else total


def _best_size(errors: Floats) -> int:
    """The fewest terms whose error is the least, but for rounding."""
    return 1 + int(np.argmax(errors <= errors.min() + 1e-10 * abs(errors[0])))


@storable("mars-classifier")
class MARSClassifier(_MARS, Classifier):
    """MARS for two classes: the equation gives the log-odds of the positive class."""

    parameters = (*SHARED, CRITERION, CAP_TAILS)

    def __init__(
        self,
        max_degree: int | None = 2,
        max_terms: int | None = None,
        pruning: str = "gcv",
        n_terms: int | None = None,
        basis: str = "hinge",
        cv: int = 5,
        penalty: float | None = None,
        caution: float = 1.5,
        alpha: float = 1.0,
        tol: float = 0.0005,
        min_span: int | None = None,
        end_span: int | None = None,
        max_parents: int | None = None,
        max_knots: int | None = None,
        search_rows: int | None = 100_000,
        criterion: str = "auto",
        random_state: Any = None,
        *,
        cap_tails: bool = True,
    ) -> None:
        super().__init__(
            max_degree,
            max_terms,
            pruning,
            n_terms,
            basis,
            cv,
            penalty,
            caution,
            alpha,
            tol,
            min_span,
            end_span,
            max_parents,
            max_knots,
            search_rows,
            random_state,
        )
        self.criterion = criterion
        self.cap_tails = cap_tails


@storable("mars-regressor")
class MARSRegressor(_MARS, Regressor):
    """MARS for a numeric target."""

    parameters = SHARED
