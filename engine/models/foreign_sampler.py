"""Lets any of imbalanced-learn's samplers stand where a `Sampler` is wanted."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import clone
from sklearn.utils import get_tags

from ..errors import InputError
from ..types import Bools, Floats, Ints
from ..wording import listing
from .rows import Sample, Sampler
from .schema import Schema


def as_sampler(sampler: Any, classes: ArrayLike = (0, 1)) -> Sampler:
    """One of ours as it is, and anything with `fit_resample` wrapped.

    `classes` are the user's two labels, negative first, by which a `sampling_strategy` may name them.
    """
    if isinstance(sampler, type) or not (callable(sampler) or hasattr(sampler, "fit_resample")):
        raise InputError(
            "sampler must be a Sampling, such as Sampling('smote'), or one of imbalanced-learn's samplers, "
            f"such as SMOTE(), not {sampler!r}."
        )
    return partial(_resample, sampler, np.asarray(classes)) if hasattr(sampler, "fit_resample") else sampler


def _resample(prototype: Any, classes: NDArray[Any], real: Sample, schema: Schema, seed: int) -> Sample:
    """A real row keeps its weight and its gaps. A new row weighs the mean of its class."""
    sampler, name = _seeded(prototype, seed), type(prototype).__name__
    cells = _SamplerInput.of(real.X, schema, get_tags(sampler).input_tags.string)
    given = cells.frame()
    try:
        returned, labels = sampler.fit_resample(given, classes[real.y.astype(int)])
    except (ValueError, RuntimeError) as error:
        categories = listing([repr(column) for column in given.select_dtypes("category")])
        hint = f" (the columns with categories are {categories})" if categories else ""
        raise InputError(f"{name} could not resample these {len(given):,} training rows{hint}: {error}") from error
    y = (np.asarray(labels) == classes[1]).astype(float)
    if len(np.unique(y)) < 2:
        raise InputError(f"{name} left only one class. Choose a milder sampler.")
    if hasattr(sampler, "sample_indices_"):
        kept = np.sort(sampler.sample_indices_)
        return Sample(real.source, real.index[kept], real.y[kept], real.weight[kept])
    numbers = cells.numbers(pd.DataFrame(returned))
    origin = _origins(np.column_stack([cells.numbers(given), real.y]), np.column_stack([numbers, y]))
    is_new = origin < 0
    if is_new.all():
        raise InputError(f"{name} changed every row. A sampler may add and drop rows, but not transform them.")
    kept = np.sort(origin[~is_new])
    mean_weight = np.array([real.weight[real.y == label].mean() for label in (0, 1)])
    return Sample(
        real.source,
        real.index[kept],
        np.append(real.y[kept], y[is_new]),
        np.append(real.weight[kept], mean_weight[y[is_new].astype(int)]),
        cells.restore(numbers[is_new]) if is_new.any() else None,
    )


def _seeded(prototype: Any, seed: int) -> Any:
    """A copy, so that the user's stays unfitted and threads share nothing. The model's seed fills in for none."""
    sampler = clone(prototype)
    unset = [name for name, value in sampler.get_params().items() if name.endswith("random_state") and value is None]
    return sampler.set_params(**dict.fromkeys(unset, seed))


def _origins(given: Floats, returned: Floats) -> Ints:
    """Each returned row's position among the given, or -1. Equal rows, whose weights may differ, take turns."""
    both = pd.DataFrame(np.vstack([given, returned]))
    kinds = both.groupby(list(both.columns), sort=False, dropna=False).ngroup()
    before, after = kinds.iloc[: len(given)].to_numpy(), kinds.iloc[len(given) :]
    copies = np.bincount(before, minlength=kinds.max() + 1)
    turn = after.groupby(after).cumcount().to_numpy() % np.maximum(copies[after], 1)
    by_kind = np.append(np.argsort(before, kind="stable"), -1)
    return by_kind[np.where(copies[after] > 0, (np.cumsum(copies) - copies)[after] + turn, -1)]


@dataclass(frozen=True, eq=False)
class _SamplerInput:
    """The rows as a sampler can take them, and the way back.

    Numbers keep their scale, as in imbalanced-learn's own pipeline. A gap in one is its mean, with a mark in a
    column at the end; a gap in a category is one more level. A sampler that `takes_text`, such as SMOTENC, finds
    categories in place. Any other gets a column for each level, and a new row takes its strongest.
    """

    X: Floats
    names: list[str]
    levels: dict[int, Floats]
    gappy: Ints
    takes_text: bool

    @classmethod
    def of(cls, X: Floats, schema: Schema, takes_text: bool) -> "_SamplerInput":
        is_category = np.array([feature.is_category for feature in schema.features])
        levels = {int(column): np.unique(X[:, column]) for column in np.flatnonzero(is_category)}
        return cls(X, schema.names, levels, np.flatnonzero(np.isnan(X).any(axis=0) & ~is_category), takes_text)

    def frame(self) -> pd.DataFrame:
        columns: list[tuple[str, Any]] = []
        for position, (name, values) in enumerate(zip(self.names, self.X.T, strict=True)):
            if position not in self.levels:
                known = values[~np.isnan(values)]
                columns.append((name, np.nan_to_num(values, nan=known.mean() if len(known) else 0.0)))
                continue
            codes, count = np.searchsorted(self.levels[position], values), len(self.levels[position])
            if self.takes_text:
                # Words, so that a category which the sampler was not told of is refused and never blended.
                columns.append((name, pd.Categorical.from_codes(codes, [f"{name} {code}" for code in range(count)])))
            else:
                columns += [(f"{name} = level {code}", (codes == code).astype(float)) for code in range(count)]
        columns += [(f"{self.names[column]} is missing", np.isnan(self.X[:, column]) * 1.0) for column in self.gappy]
        return pd.DataFrame(dict(columns))

    def numbers(self, frame: pd.DataFrame) -> Floats:
        """A frame shaped like `frame()`, with any categories as codes."""
        return np.column_stack(
            [column.cat.codes if column.dtype == "category" else column.astype(float) for _, column in frame.items()]
        ).astype(float)

    def restore(self, numbers: Floats) -> Floats:
        """Back to the models' encoding. Counts stay whole, or a tree could tell new rows by their fractions."""
        X, start = np.empty((len(numbers), len(self.names))), 0
        is_whole: Bools = (np.nan_to_num(self.X) % 1 == 0).all(axis=0)
        for position in range(len(self.names)):
            levels = self.levels.get(position)
            width = 1 if levels is None or self.takes_text else len(levels)
            block, start = numbers[:, start : start + width], start + width
            if levels is None:
                X[:, position] = block[:, 0].round() if is_whole[position] else block[:, 0]
            else:
                X[:, position] = levels[block[:, 0].astype(int) if self.takes_text else block.argmax(axis=1)]
        X[:, self.gappy] = np.where(numbers[:, start:] > 0.5, np.nan, X[:, self.gappy])
        return X
