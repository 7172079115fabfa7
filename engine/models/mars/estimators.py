"""Multivariate adaptive regression splines as scikit-learn estimators."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import expit

from ...progress import Monitor
from ...storable import storable
from ...types import Floats
from ..base import Classifier, Model, Regressor
from ..rows import Sample, TrainingRows
from ..schema import Schema
from .algebra import combine, deviance
from .backward import Path, backward_pass, solve
from .forward import ForwardPass, Growth
from .grid import build_grid
from .problem import Problem, Settings
from .settings import CRITERION, SHARED
from .terms import basis_matrix, weighted_sum

# Without any ridge, classes that a term separates would send its coefficient to infinity.
_LEAST_LOGISTIC_RIDGE = 1e-6


@storable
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
    """Fitted: `terms_` (the constant first) with their `coef_`, and the `sizes_` that were compared."""

    criterion = "squared_error"

    def __init__(
        self,
        max_degree: int | None = 2,
        max_terms: int | None = None,
        pruning: str = "auto",
        basis: str = "hinge",
        cv: int = 5,
        penalty: float | None = None,
        caution: float = 0.0,
        alpha: float = 0.0,
        tol: float = 0.0005,
        min_span: int | None = None,
        end_span: int | None = None,
        max_knots: int = 128,
        search_rows: int | None = 100_000,
        random_state: Any = None,
    ) -> None:
        self.max_degree = max_degree
        self.max_terms = max_terms
        self.pruning = pruning
        self.basis = basis
        self.cv = cv
        self.penalty = penalty
        self.caution = caution
        self.alpha = alpha
        self.tol = tol
        self.min_span = min_span
        self.end_span = end_span
        self.max_knots = max_knots
        self.search_rows = search_rows
        self.random_state = random_state

    def memory_needed(self, rows: int, schema: Schema) -> float:
        searched, terms = min(rows, self.search_rows or rows), self._settings(rows, schema).max_terms
        levels = sum(len(feature.levels or ()) for feature in schema.features)
        slots = levels + sum(min(self.max_knots, searched) for feature in schema.features if not feature.is_category)
        parents = 1 if self.max_degree == 1 and self.basis == "hinge" else terms
        scans = parents * (16.0 * searched + 65.0 * slots + 8.0 * terms * levels)
        search = searched * (24.0 * len(schema.features) + 16.0 * terms) + scans
        return 16.0 * rows * len(schema.features) + max(search, 8.0 * rows * (terms + 8))

    def _settings(self, rows: int, schema: Schema) -> Settings:
        columns = len(schema.features)
        degree = self.max_degree or columns
        automatic_terms = min(max(21, min(2 * columns + 21, rows // 20)), 101)
        likelihood = self.criterion == "log_loss"
        return Settings(
            max_terms=min(self.max_terms or automatic_terms, rows),
            max_degree=degree,
            steps=self.basis == "step",
            likelihood=likelihood,
            penalty=float((3 if degree > 1 else 2) if self.penalty is None else self.penalty),
            caution=float(self.caution),
            alpha=max(self.alpha, _LEAST_LOGISTIC_RIDGE) if likelihood else float(self.alpha),
            tol=self.tol,
            min_span=self.min_span,
            end_span=self.end_span,
        )

    def _fit(self, rows: TrainingRows) -> None:
        settings, sample = self._settings(len(rows.y), rows.schema), rows.resampled()
        folds = rows.splitter.folds(self.cv) if self._cross_validates(rows) else []
        share = 0.85 / (len(folds) + 1)
        real = sample if rows.sampler is None else replace(rows, sampler=None).resampled()
        growth, path, evidence = self._search(rows, sample, real, settings, rows.monitor.part(0, share))
        gcv = path.gcv(evidence, settings.likelihood)
        held_out = None
        if folds:
            errors, weights = np.zeros(len(gcv)), 0.0
            for index, fold in enumerate(folds, start=1):
                fit, held = rows.divide(fold)
                real = Sample(rows.X, fold.fit, rows.y[fold.fit], rows.weight[fold.fit])
                monitor = rows.monitor.part(index * share, (index + 1) * share)
                errors += self._held_out_errors(
                    rows, fit, real if rows.sampler else fit, held, settings, len(gcv), monitor
                )
                weights += held.weight.sum()
            held_out = errors / weights
        self.sizes_ = SizeCurve(path.loss / evidence, gcv, held_out, settings.likelihood)
        size = len(gcv) if self.pruning == "none" else _best_size(gcv if held_out is None else held_out)
        self.terms_ = tuple(growth.terms[term] for term in path.kept(size))
        problem = Problem.of(sample, rows.is_classification)
        alpha = max(self.alpha, _LEAST_LOGISTIC_RIDGE) if rows.is_classification else self.alpha
        basis = basis_matrix(self.terms_, problem.X)
        self.coef_ = solve(basis, problem, rows.is_classification, alpha, rows.monitor.part(0.9, 1)).coefficients

    def _cross_validates(self, rows: TrainingRows) -> bool:
        groups = rows.splitter.groups
        return self.pruning == "cv" or (
            self.pruning == "auto" and groups is not None and len(np.unique(groups)) < len(groups) / 1.5
        )

    def _search(
        self, rows: TrainingRows, sample: Sample, real: Sample, settings: Settings, monitor: Monitor
    ) -> tuple[Growth, Path, float]:
        """Grow on the resampled rows and prune on the real ones, where no copy or blend can vouch for a term."""
        problem = Problem.of(sample, rows.is_classification, self.search_rows, rows.seed)
        grid = build_grid(problem.X, problem.real, problem.rare, rows.schema, self.max_knots, monitor)
        growth = ForwardPass(problem, grid, settings, monitor.part(0, 0.85)).run()
        if real is not sample:
            problem = Problem.of(real, rows.is_classification, self.search_rows, rows.seed)
        return growth, backward_pass(growth, problem, settings, monitor.part(0.85, 1)), problem.weight.sum()

    def _held_out_errors(self, rows, fit, real, held, settings, sizes, monitor):
        growth, path, _ = self._search(rows, fit, real, settings, monitor)
        problem = Problem.of(fit, rows.is_classification)
        basis, held_basis = basis_matrix(growth.terms, problem.X), basis_matrix(growth.terms, held.X)
        errors = []
        for size in range(1, min(sizes, len(path.order)) + 1):
            kept = path.kept(size)
            coefficients = solve(
                basis[kept], problem, settings.likelihood, settings.alpha, monitor.part(1, 1)
            ).coefficients
            total = combine(held_basis[kept], coefficients)
            errors.append(
                deviance(total, held.y, held.weight)
                if settings.likelihood
                else (held.weight * (held.y - total) ** 2).sum()
            )
        return np.pad(errors, (0, sizes - len(errors)), mode="edge")

    def score_encoded(self, X: Floats) -> Floats:
        total = weighted_sum(self.terms_, self.coef_, X)
        return expit(total) if isinstance(self, Classifier) else total


def _best_size(errors: Floats) -> int:
    """The fewest terms whose error is the least, but for rounding."""
    return 1 + int(np.argmax(errors <= errors.min() + 1e-10 * abs(errors[0])))


@storable
class MARSClassifier(_MARS, Classifier):
    """MARS for two classes: the equation gives the log-odds of the positive class."""

    parameters = (*SHARED, CRITERION)

    def __init__(
        self,
        max_degree: int | None = 2,
        max_terms: int | None = None,
        pruning: str = "auto",
        basis: str = "hinge",
        cv: int = 5,
        penalty: float | None = None,
        caution: float = 1.0,
        alpha: float = 1.0,
        tol: float = 0.0005,
        min_span: int | None = None,
        end_span: int | None = None,
        max_knots: int = 128,
        search_rows: int | None = 100_000,
        criterion: str = "log_loss",
        random_state: Any = None,
    ) -> None:
        super().__init__(
            max_degree,
            max_terms,
            pruning,
            basis,
            cv,
            penalty,
            caution,
            alpha,
            tol,
            min_span,
            end_span,
            max_knots,
            search_rows,
            random_state,
        )
        self.criterion = criterion


@storable
class MARSRegressor(_MARS, Regressor):
    """MARS for a numeric target."""

    parameters = SHARED
