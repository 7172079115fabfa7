"""What all estimators share: input checks, encoding, and the scikit-learn interface."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags, check_array, check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ..data.splitter import Splitter
from ..errors import InputError
from ..memory import FITS
from ..progress import Monitor
from ..types import Floats, Task
from ..wording import count
from .docstrings import estimator_help
from .foreign_sampler import as_sampler
from .parameters import Parameter
from .rows import Sampler, TrainingRows
from .scales import relative_weights, target_unit
from .schema import Schema

Features: TypeAlias = pd.DataFrame | ArrayLike

CELLS_SCORED_TOGETHER = 4_000_000


class Model(BaseEstimator, ABC):
    """A model fills in `parameters`, `_fit` and `score_encoded`, and keeps only storable fitted attributes.

    `attributes` describes those for `help()`.
    """

    parameters: ClassVar[tuple[Parameter, ...]] = ()
    attributes: ClassVar[Mapping[str, str]] = {}
    random_state: Any
    schema_: Schema

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        is_complete = issubclass(cls, ClassifierMixin | RegressorMixin) and cls.parameters
        if is_complete and cls.__doc__ and "\nParameters\n" not in inspect.cleandoc(cls.__doc__):
            cls.__doc__ = estimator_help(cls, cls.parameters, cls.attributes, issubclass(cls, ClassifierMixin))

    @abstractmethod
    def _fit(self, rows: TrainingRows) -> None: ...

    @abstractmethod
    def score_encoded(self, X: Floats) -> Floats:
        """The positive class's probability, or the predicted number, for rows encoded by `schema_`.

        A row's score does not depend on the rows that are scored with it.
        """

    @abstractmethod
    def _encode_target(self, y: NDArray[Any], weight: Floats) -> Floats: ...

    def _scale_predictions(self, unit: float) -> None:
        """Multiply by `unit` all that is in the target's units. A target of extreme size was fitted divided by it."""
        raise InputError(f"This model cannot predict numbers of the size of {unit:.0e}. Use another unit.")

    def memory_needed(self, rows: int, schema: Schema) -> float:
        """Roughly the bytes that a fit needs at its peak. It waits for them, or is refused if they are too many."""
        return 24.0 * rows * len(schema.features)

    @property
    def shifts_base_rate(self) -> bool:
        """Whether these settings give scores that need correcting before they are probabilities."""
        return False

    def check_parameters(self) -> None:
        for parameter in self.parameters:
            parameter.check(getattr(self, parameter.name))

    def fit(
        self,
        X: Features,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        groups: ArrayLike | None = None,
        times: ArrayLike | None = None,
        sampler: Sampler | BaseEstimator | None = None,
        monitor: Monitor | None = None,
    ) -> Self:
        """Fit on an array or DataFrame, which may hold text and missing cells.

        Only the ratios of `sample_weight` count. The model's inner splits keep each of `groups` on one side and
        follow `times`. `sampler`, a `Sampling` or one of imbalanced-learn's, is applied to the fitted side of each.
        """
        self.check_parameters()
        if sampler is not None and not isinstance(self, Classifier):
            raise InputError("A sampler evens out two classes, and a numeric target has none. Leave it out.")
        frame = self._frame(X, y, reset=True)
        target = column_or_1d(check_array(y, ensure_2d=False, dtype=None, input_name="y"), warn=True)
        weight = _checked_weights(sample_weight, len(frame))
        check_consistent_length(frame, target, groups, times)
        encoded = self._encode_target(target, weight)
        sampler = None if sampler is None else as_sampler(sampler, self.classes_)
        splitter = Splitter(
            len(frame),
            labels=encoded == 1 if isinstance(self, Classifier) else None,
            groups=None if groups is None else pd.factorize(np.asarray(groups))[0],
            times=None if times is None else _ranks(times),
            seed=self._seed(),
        )
        if not weight.all():
            kept = np.flatnonzero(weight)
            frame, encoded, weight, splitter = (
                frame.iloc[kept],
                encoded[kept],
                weight[kept],
                splitter.take(kept),
            )
        self.schema_ = Schema.learn(frame)
        monitor, weight, unit = monitor or Monitor(), relative_weights(weight), target_unit(encoded)
        with FITS.claim(self.memory_needed(len(frame) * (1 if sampler is None else 2), self.schema_), monitor):
            matrix = self.schema_.encode(frame)
            monitor.report(0)
            self._fit(TrainingRows(matrix, encoded / unit, weight, self.schema_, splitter, sampler, monitor))
        if isinstance(self, Regressor):
            self.target_unit_ = unit
        if unit != 1:
            self._scale_predictions(unit)
        return self

    def encode(self, X: Features) -> Floats:
        check_is_fitted(self)
        return self.schema_.encode(self._frame(X, "no_validation", reset=False))

    def score_rows(self, X: Features) -> Floats:
        """One number per row: the positive class's probability, or the prediction."""
        check_is_fitted(self)
        frame = self._frame(X, "no_validation", reset=False)
        step = max(CELLS_SCORED_TOGETHER // frame.shape[1], 1)
        blocks = (frame.iloc[start : start + step] for start in range(0, len(frame), step))
        return np.concatenate([self.score_encoded(self.schema_.encode(block)) for block in blocks])

    def _frame(self, X: Features, y: Any, *, reset: bool) -> pd.DataFrame:
        if isinstance(X, pd.DataFrame):
            frame = X
            if frame.empty:
                raise InputError(f"The table is empty: it has {len(X)} rows and {X.shape[1]} columns.")
        else:
            # A list that mixes text and numbers would otherwise become all text.
            cells = np.array(X, dtype=object) if isinstance(X, list) else X
            X = check_array(cells, dtype=None, ensure_all_finite=False, estimator=self)
            frame = pd.DataFrame(X, columns=[f"x{i}" for i in range(np.shape(X)[1])], copy=False)
        validate_data(self, X, y, reset=reset, skip_check_array=True)
        return frame

    def _seed(self) -> int:
        if isinstance(self.random_state, Integral):
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31 - 1))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


class Classifier(ClassifierMixin, Model):
    """A binary classifier. The positive class is `classes_[1]`."""

    def _encode_target(self, y: NDArray[Any], weight: Floats) -> Floats:
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) > 2:
            raise InputError(
                f"Only binary classification is supported. The target has {len(self.classes_)} classes: "
                "turn it into the chosen values against the rest."
            )
        if np.ptp(codes[weight > 0]) == 0:
            raise InputError("The training rows hold only one class, and a classifier needs two.")
        return codes.astype(float)

    def predict_proba(self, X: Features) -> Floats:
        positive = self.score_rows(X)
        return np.column_stack([1 - positive, positive])

    def predict(self, X: Features) -> NDArray[Any]:
        flagged = self.score_rows(X) > 0.5
        return self.classes_[flagged.astype(int)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


class Regressor(RegressorMixin, Model):
    def _encode_target(self, y: NDArray[Any], weight: Floats) -> Floats:
        return check_array(y, ensure_2d=False, dtype=float, input_name="y")

    def predict(self, X: Features) -> Floats:
        return self.score_rows(X)


@dataclass(frozen=True)
class ModelSpec:
    """A registry entry.

    `stepped` marks a model whose scores are a few levels that change with every refit. `warm_up` loads or
    compiles whatever a first fit would wait for; without it, a fit on a tiny table does.
    """

    key: str
    title: str
    summary: str
    classifier: type[Classifier]
    regressor: type[Regressor]
    stepped: bool = False
    warm_up: Callable[[], None] | None = None

    def estimator(self, task: Task) -> type[Model]:
        return self.classifier if task == "classification" else self.regressor


def _ranks(times: ArrayLike) -> Floats:
    """Only the order of the times matters."""
    moments = pd.Series(times)
    if not pd.api.types.is_numeric_dtype(moments):
        try:
            moments = pd.to_datetime(moments, utc=True, format="ISO8601")
        except (ValueError, TypeError) as error:
            raise InputError("times must be numbers, dates, or text such as 2024-01-31.") from error
    return moments.rank(method="dense").to_numpy(dtype=float, na_value=np.nan)


def _checked_weights(sample_weight: ArrayLike | None, rows: int) -> Floats:
    if sample_weight is None:
        return np.ones(rows)
    weight = check_array(sample_weight, ensure_2d=False, dtype=float, input_name="sample_weight", copy=True)
    if weight.shape != (rows,):
        raise InputError(f"sample_weight has shape {weight.shape}, but there are {count(rows, 'row')}.")
    if (weight < 0).any():
        raise InputError("Negative values in sample_weight: weights must be zero or more.")
    if not weight.any():
        raise InputError("Sample weights must contain at least one non-zero number.")
    return weight
