"""Pockets of rows where a model errs most: sought by PRIM on some rows, and named only if others bear them out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal

import numpy as np
import pandas as pd
from scipy.stats import hypergeom

from ..evaluation.scored import Scored
from ..models.prim.estimators import PRIMClassifier
from ..models.rules import Condition, DecisionRule, amount_text
from ..models.schema import MOST_LEVELS
from ..progress import Monitor
from ..training.result import Result
from ..types import Bools, Floats, Ints
from ..wording import percent
from .phrasing import Phrasing

ErrorKind = Literal["miss", "false alarm", "large error"]

_MOST_SPOTS = _MOST_LIMITS = 3
# The chance of naming any pocket where errors are evenly spread.
_RISK = 0.05
_LEAST_ERRORS, _LEAST_RATIO = 5, 1.25
# For a numeric target, an error is large if it is among this share of the search rows' largest.
_LARGE_SHARE = 0.2


@dataclass(frozen=True, eq=False)
class WeakSpot:
    """`limits` name every level, where `sentence` cuts a long list short. The rates are the confirming rows', weighted.

    `rows` are the positions of those in the pocket that could have this error, and `errors` of those that do.
    """

    kind: ErrorKind
    limits: tuple[str, ...]
    rate: float
    elsewhere: float
    rows: Ints
    errors: Ints
    p_value: float
    sentence: str


@dataclass(frozen=True)
class WeakSpots:
    spots: tuple[WeakSpot, ...]

    @property
    def sentence(self) -> str:
        if self.spots:
            return self.spots[0].sentence
        return "No pocket of errors was confirmed on test rows. With few errors, one could still go unseen."


@dataclass(frozen=True, eq=False)
class _Errors:
    """The rows that could have one kind of error, by position, and whether each does."""

    rows: Ints
    wrong: Bools
    weights: Floats
    groups: Ints

    @classmethod
    def of(cls, scored: Scored, at_risk: Bools, wrong: Bools) -> "_Errors":
        weights = np.ones(len(wrong)) if scored.weights is None else scored.weights
        rows = np.flatnonzero(at_risk & (weights > 0))
        return cls(rows, wrong[rows], weights[rows], rows if scored.groups is None else scored.groups[rows])

    def rate(self, among: Bools) -> float:
        return float(np.average(self.wrong[among], weights=self.weights[among])) if among.any() else 0.0

    def log_p(self, inside: Bools, outside: Bools) -> float:
        """Fisher's one-sided test, with each side counted as Kish's effective number of its weighted groups."""
        if not inside.any() or not outside.any():
            return 0.0
        sizes = []
        for side in (inside, outside):
            totals = np.bincount(np.unique(self.groups[side], return_inverse=True)[1], self.weights[side])
            sizes.append(round(1 / ((totals / totals.sum()) ** 2).sum()))
        within, without = round(self.rate(inside) * sizes[0]), round(self.rate(outside) * sizes[1])
        return float(hypergeom.logsf(within - 1, sum(sizes), within + without, sizes[0]))


def weak_spots(result: Result, threshold: float | None, monitor: Monitor | None = None) -> WeakSpots:
    """Sought on validation rows and confirmed on test rows. A spot's positions are in the dataset."""
    dataset = result.dataset

    def find() -> WeakSpots:
        test = result.rows("test")
        parts = [(result.rows("validation"), result.scored("validation")), (test, result.scored("test"))]
        # Where no validation row stands apart from the test rows, half of those do the seeking.
        if not len(parts[0][0]) or np.isin(parts[0][0], test).any():
            if (fold := dataset.splitter.take(test).holdout(0.5)) is None:
                return WeakSpots(())
            parts = [(test[half], result.scored("test").take(half)) for half in (fold.fit, fold.held)]
        search, confirm = ((dataset.X.iloc[rows], scored) for rows, scored in parts)
        names, rows = (dataset.negative_name, dataset.positive_name), parts[1][0]
        found = find_weak_spots(search, confirm, threshold, names, dataset.question.seed, monitor)
        return WeakSpots(tuple(replace(spot, rows=rows[spot.rows], errors=rows[spot.errors]) for spot in found.spots))

    return dataset.cache.get(("weak spots", result.key, threshold), find)


def find_weak_spots(
    search: tuple[pd.DataFrame, Scored],
    confirm: tuple[pd.DataFrame, Scored],
    threshold: float | None,
    class_names: tuple[str, str] = ("negative", "positive"),
    seed: int = 0,
    monitor: Monitor | None = None,
) -> WeakSpots:
    """Each pair is some rows' columns and their scores, and the two share no row. None stands for a numeric target."""
    (X, scored), (later_X, later), monitor = search, confirm, monitor or Monitor()
    if X.empty or later_X.empty:
        return WeakSpots(())
    kinds: tuple[ErrorKind, ...] = ("miss", "false alarm")
    if threshold is None:
        kinds = ("large error",)
        threshold = float(f"{np.quantile(abs(scored.scores - scored.actual), 1 - _LARGE_SHARE):.2g}")
    candidates = []
    for position, kind in enumerate(kinds):
        errors, trial = _errors(kind, scored, threshold), _errors(kind, later, threshold)
        if min(errors.wrong.sum(), (~errors.wrong).sum(), trial.wrong.sum()) < _LEAST_ERRORS:
            continue
        rows, watch = X.iloc[errors.rows], monitor.part(position / len(kinds), (position + 1) / len(kinds))
        prim = PRIMClassifier(max_boxes=_MOST_SPOTS, random_state=seed)
        prim.fit(
            rows, errors.wrong, errors.weights, groups=None if scored.groups is None else errors.groups, monitor=watch
        )
        phrasing = Phrasing(prim.schema_, pd.concat([X, later_X]))
        encoded, free = prim.encode(later_X.iloc[trial.rows]), np.ones(len(trial.rows), dtype=bool)
        for box in _short_boxes(prim.boxes_, prim.encode(rows), errors):
            inside = box.holds(encoded)
            # Judged without the rows of earlier boxes, so that it cannot pass on their errors.
            p_value = float(np.exp(trial.log_p(inside & free, ~inside & free)))
            free &= ~inside
            limits = tuple(phrasing.condition(limit, most_levels=MOST_LEVELS) for limit in box.conditions)
            where = " and ".join(map(phrasing.condition, box.conditions))
            rate, elsewhere = trial.rate(inside), trial.rate(~inside)
            opening = _opening(kind, percent(round(rate, 2 if rate > 0.1 else 3)), class_names, threshold)
            others = percent(round(elsewhere, 2 if elsewhere > 0.1 else 3))
            sentence = f"{opening} where {where}, against {others} elsewhere."
            members = trial.rows[inside], trial.rows[inside & trial.wrong]
            candidates.append(WeakSpot(kind, limits, rate, elsewhere, *members, p_value, sentence))
    spots = [spot for spot in _confirmed(candidates) if spot.rate >= _LEAST_RATIO * spot.elsewhere]
    # Misses are the fewer, and would never make the list by their evidence alone: the kinds take turns.
    turns = [sum(other.kind == spot.kind for other in spots[:position]) for position, spot in enumerate(spots)]
    order = sorted(range(len(spots)), key=lambda position: (turns[position], kinds.index(spots[position].kind)))
    return WeakSpots(tuple(spots[position] for position in order[:_MOST_SPOTS]))


def _errors(kind: ErrorKind, scored: Scored, threshold: float) -> _Errors:
    if kind == "large error":
        return _Errors.of(
            scored, np.ones(len(scored.actual), dtype=bool), abs(scored.scores - scored.actual) > threshold
        )
    return _Errors.of(scored, scored.actual == (kind == "miss"), (scored.scores > threshold) != scored.actual)


def _opening(kind: ErrorKind, share: str, class_names: tuple[str, str], threshold: float) -> str:
    if kind == "large error":
        return f"Is off by more than {amount_text(threshold)} in {share} of rows"
    return f"{'Misses' if kind == 'miss' else 'Wrongly flags'} {share} of the rows with {class_names[kind == 'miss']}"


def _short_boxes(boxes: Sequence[Sequence[Condition]], X: Floats, errors: _Errors) -> Iterator[DecisionRule]:
    """Each box with as few of its limits as tell best on the search rows, so that it fits in a sentence."""
    free = np.ones(len(X), dtype=bool)
    for box in boxes:
        # PRIM lists a box's limits in the order in which it came to them.
        shorter = [
            DecisionRule(limits, 0.0) for size in range(1, _MOST_LIMITS + 1) for limits in combinations(box[:6], size)
        ]
        insides = [rule.holds(X) for rule in shorter]
        costs = [
            errors.log_p(inside & free, ~inside & free) + np.log(X.shape[1] * 10) * len(rule.conditions)
            for rule, inside in zip(shorter, insides, strict=True)
        ]
        best = int(np.argmin(costs))
        free &= ~insides[best]
        yield shorter[best]


def _confirmed(candidates: Sequence[WeakSpot]) -> Iterator[WeakSpot]:
    """Holm's procedure, surest first."""
    for position, spot in enumerate(sorted(candidates, key=lambda spot: spot.p_value)):
        if spot.p_value > _RISK / (len(candidates) - position):
            return
        yield spot
