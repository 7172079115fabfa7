"""A weighted mean of other models' scores."""

from collections.abc import Callable, Sequence
from copy import copy
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from sklearn.base import clone

from ..errors import InputError
from ..storable import storable
from ..types import Floats, Task
from .base import Classifier, Model, ModelSpec, Regressor
from .registry import model_spec
from .rows import TrainingRows
from .schema import Schema

FOLDS = 5
# With this many cases of the rarer class, the learned weights count as much as equal ones.
_CASES_WORTH_EQUAL_WEIGHTS = 100
_EDGE = 1e-6


def blend_weights(scores: Floats, y: Floats, weight: Floats, task: Task) -> Floats:
    """`scores` has a row for each model, from fits that never saw these cases. The weights are positive and sum to 1.

    They minimise log loss, or squared error for a number, and are then pulled towards equal, since with few cases the
    best weights seen are mostly luck.
    """
    weight, equal = weight / weight.sum(), np.full(len(scores), 1 / len(scores))
    spread = max(float(np.abs(scores - y).mean()), np.finfo(float).tiny)

    def loss(shares: Floats) -> tuple[float, Floats]:
        blended = shares @ scores
        if task == "regression":
            error = (blended - y) / spread
            return float(weight @ error**2), scores @ (2 * weight * error / spread)
        given = np.clip(np.where(y == 1, blended, 1 - blended), _EDGE, 1)
        return float(-weight @ np.log(given)), scores @ (weight * (1 - 2 * y) / given)

    summing = {"type": "eq", "fun": lambda shares: shares.sum() - 1, "jac": np.ones_like}
    found = minimize(loss, equal, jac=True, method="SLSQP", bounds=[(0, 1)] * len(equal), constraints=summing, tol=1e-8)
    best = np.clip(found.x, 0, None) if np.isfinite(found.x).all() and found.x.any() else equal
    cases = len(y) if task == "regression" else min(y.sum(), len(y) - y.sum())
    trust = cases / (cases + _CASES_WORTH_EQUAL_WEIGHTS)
    return trust * best / best.sum() + (1 - trust) * equal


def weighted_sum(weights: Floats, scores: Sequence[Floats] | Floats) -> Floats:
    """Model by model: a matrix product rounds a row differently by its place in the batch."""
    return sum((share * row for share, row in zip(weights, scores, strict=True)), np.zeros(len(scores[0])))


_HELP = """{summary}

    The weights are learned from the members' cross-validated scores. The members are then fitted on all rows.

    Parameters
    ----------
    models : sequence, default ("forest", "mars", "hme", "mlp")
        The members: keys, or Skewlens estimators with settings of their own.
    random_state : int, RandomState or None
        Seeds the folds and the members.

    Attributes
    ----------
    members_ : tuple
        The fitted members.
    weights_ : array
        Each member's weight. They sum to 1.

    Examples
    --------
    >>> import numpy as np
    >>> from skewlens import {name}
    >>> X = np.random.default_rng(0).normal(size=(300, 2))
    >>> blend = {name}(["logistic", "tree"], random_state=0).fit(X, X.sum(axis=1){outcome})
    >>> bool(blend.weights_[0] > blend.weights_[1])
    True
    """


class _Blend(Model):
    task: ClassVar[Task]
    members_: tuple[Model, ...]
    corrections_: tuple[Callable[[Floats], Floats] | None, ...]
    weights_: Floats

    def __init__(self, models: Sequence[Any] = ("forest", "mars", "hme", "mlp"), random_state: Any = None) -> None:
        self.models = models
        self.random_state = random_state

    @classmethod
    def of_fitted(
        cls, members: Sequence[Model], corrections: Sequence[Callable[[Floats], Floats] | None], weights: Floats
    ) -> Self:
        """Over members that were fitted on the same columns, each followed by any correction of its scores."""
        blend = cls(())
        for name in ("schema_", "n_features_in_", "feature_names_in_", "classes_", "target_unit_"):
            if hasattr(members[0], name):
                setattr(blend, name, copy(getattr(members[0], name)))
        blend.members_, blend.corrections_, blend.weights_ = tuple(members), tuple(corrections), weights
        return blend

    def _fit(self, rows: TrainingRows) -> None:
        if rows.sampler is not None:
            raise InputError("A blend averages probabilities at the real base rate, so it takes no sampler.")
        frame, folds, splitter = _decoded(rows.X, rows.schema), rows.splitter.folds(FOLDS), rows.splitter
        everyone = np.arange(len(rows.y))

        def fitted(place: int, fit: np.ndarray, step: int) -> Model:
            member, part = self._member(self.models[place], rows.seed), splitter.take(fit)
            done = (place * (len(folds) + 1) + step + np.arange(2)) / (len(self.models) * (len(folds) + 1))
            X, y, weight, monitor = frame.iloc[fit], rows.y[fit], rows.weight[fit], rows.monitor.part(*done)
            return member.fit(X, y, weight, groups=part.groups, times=part.times, monitor=monitor)

        scores, members = [], []
        for place in range(len(self.models)):
            scores.append(
                [fitted(place, fit, step).score_rows(frame.iloc[held]) for step, (fit, held) in enumerate(folds)]
            )
            members.append(fitted(place, everyone, len(folds)))
        self.members_, self.corrections_ = tuple(members), (None,) * len(members)
        self.weights_ = np.full(len(members), 1 / len(members))
        if folds:
            held = np.concatenate([fold.held for fold in folds])
            self.weights_ = blend_weights(np.block(scores), rows.y[held], rows.weight[held], self.task)

    def check_parameters(self) -> None:
        if isinstance(self.models, str) or not len(self.models):
            raise InputError("models must list at least one model, such as ['forest', 'mars'].")

    def _member(self, given: Any, seed: int) -> Model:
        member = model_spec(given).estimator(self.task)() if isinstance(given, str) else clone(given)
        if not isinstance(member, Classifier if self.task == "classification" else Regressor):
            raise InputError(f"A member of this blend must be a key or a Skewlens {self.task} model, not {given!r}.")
        return member.set_params(random_state=seed)

    def score_encoded(self, X: Floats) -> Floats:
        raw = (member.score_encoded(_recoded(X, self.schema_, member.schema_)) for member in self.members_)
        scores = [each if fix is None else fix(each) for each, fix in zip(raw, self.corrections_, strict=True)]
        blended = weighted_sum(self.weights_, scores)
        return blended.clip(0, 1) if self.task == "classification" else blended


@storable("blend-classifier")
class BlendClassifier(_Blend, Classifier):
    __doc__ = _HELP.format(
        summary="A weighted mean of several models' probabilities.", name="BlendClassifier", outcome=" > 0"
    )
    task = "classification"


@storable("blend-regressor")
class BlendRegressor(_Blend, Regressor):
    __doc__ = _HELP.format(summary="A weighted mean of several models' predictions.", name="BlendRegressor", outcome="")
    task = "regression"


def _decoded(X: Floats, schema: Schema) -> pd.DataFrame:
    def column(values: Floats, levels: tuple[str, ...] | None) -> Any:
        return (
            values if levels is None else pd.Categorical.from_codes(np.nan_to_num(values, nan=-1).astype(int), levels)
        )

    return pd.DataFrame({place: column(X[:, place], each.levels) for place, each in enumerate(schema.features)})


def _recoded(X: Floats, schema: Schema, wanted: Schema) -> Floats:
    """Members that were fitted on other rows may number a category's levels in another order."""
    pairs = enumerate(zip(schema.features, wanted.features, strict=True))
    differing = [(place, mine, theirs) for place, (mine, theirs) in pairs if mine.levels != theirs.levels]
    recoded = X.copy(order="F") if differing else X
    for place, mine, theirs in differing:
        codes = np.append(theirs.encode(pd.Series(mine.levels, dtype="str")), np.nan)
        recoded[:, place] = codes[np.nan_to_num(X[:, place], nan=-1).astype(int)]
    return recoded


BLEND = ModelSpec(
    "blend",
    "Blend",
    "A weighted mean of the models above it, learned from their validation scores. It needs no fit of its own.",
    BlendClassifier,
    BlendRegressor,
)
