"""The measures by which new rows are compared with the rows that judged a model."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..types import Floats
from ..wording import number, percent
from .business import cost_with_interval
from .comparison import measure_performance
from .decisions import Decisions
from .design import LEAST_UNITS
from .figures import Estimate, Total
from .intervals import precision_in_use, rate_intervals
from .scored import Scored

COST_ROWS = 1000


class Gauge(NamedTuple):
    """`sign` is 1 where higher is better, -1 where lower is, and 0 where either way is just a change."""

    title: str
    sign: int
    is_share: bool = True

    def said(self, value: float) -> str:
        return percent(value) if self.is_share else number(value, 3)


GAUGES = {
    "recall": Gauge("Recall", 1),
    "precision": Gauge("Precision", 1),
    "fpr": Gauge("False positive rate", -1),
    "cost": Gauge(f"Cost for {COST_ROWS:,} rows", -1, False),
    "roc_auc": Gauge("ROC AUC", 1, False),
    "base_rate": Gauge("Share of positives", 0),
    "alert_rate": Gauge("Alert rate", 0),
    "mae": Gauge("Average miss", -1, False),
    "rmse": Gauge("RMSE", -1, False),
    "r2": Gauge("R²", 1, False),
    "bias": Gauge("Average overestimate", 0, False),
    "mean_score": Gauge("Average prediction", 0, False),
}
WITHOUT_OUTCOMES = ("alert_rate", "mean_score")


class Period(NamedTuple):
    """So many `rows`, of which the `known` have an outcome."""

    label: str
    rows: int
    known: int
    measures: Mapping[str, Estimate]


class Trend(NamedTuple):
    """`step` reads like 'month of date'. `before` has the measures of the rows that judged the model."""

    step: str
    before: Mapping[str, Estimate]
    periods: Sequence[Period]


def measure_rows(
    scored: Scored, threshold: float | None, decisions: Decisions, amounts: Floats | None = None
) -> dict[str, Estimate]:
    """Those of `GAUGES` that these rows can give. `scored.actual` is NaN where the outcome is not known.

    Without a `threshold`, a number is predicted.
    """
    known = ~np.isnan(scored.actual)
    labelled = scored if known.all() else scored.take(known)
    if threshold is None:
        found = {"mean_score": _mean(scored, scored.scores)}
        if known.any():
            measured = measure_performance(labelled, "regression")
            found |= {name: measured.estimate(name) for name in measured.figures}
            found["bias"] = _mean(labelled, labelled.scores - labelled.actual)
    else:
        found = {"alert_rate": _share(scored, scored.scores > threshold)}
        if known.any():
            found |= _at_threshold(labelled, threshold, decisions, None if amounts is None else amounts[known])
    return {name: Estimate(*map(float, estimate)) for name, estimate in found.items() if math.isfinite(estimate.value)}


def _at_threshold(
    scored: Scored, threshold: float, decisions: Decisions, amounts: Floats | None
) -> dict[str, Estimate]:
    terms = replace(decisions.terms, volume=COST_ROWS)
    seen, intervals = scored.counts().at(threshold), rate_intervals(scored, threshold)
    found = {name: Estimate(getattr(seen, name), *intervals[name]) for name in ("recall", "precision", "fpr")}
    # With one class alone, the other's outcomes are probably not in yet, and whatever mixes the two would mislead.
    if not (seen.positives and seen.negatives):
        return {name: found[name] for name in ("recall", "fpr")}
    found["precision"] = Estimate(*(precision_in_use(seen, share, terms) for share in found["precision"]))
    found["base_rate"] = _share(scored, scored.actual == 1)
    found["roc_auc"] = measure_performance(scored, "classification").estimate("roc_auc")
    if decisions.costs_in_force is not None:
        found["cost"] = Estimate(*cost_with_interval(scored, threshold, terms, amounts))
    return found


def _share(scored: Scored, marked: np.ndarray) -> Estimate:
    flags = replace(scored, actual=np.zeros(len(marked)), scores=marked.astype(float))
    return Estimate(flags.counts().at(0.5).fpr, *rate_intervals(flags, 0.5)["fpr"])


def _mean(scored: Scored, values: Floats) -> Estimate:
    shares = scored.row_weights / scored.row_weights.sum()
    mean = float(shares @ values)
    if scored.units("regression") < LEAST_UNITS:
        return Estimate(mean, math.nan, math.nan)
    return Total.of(mean, shares * (values - mean), scored, (-math.inf, math.inf)).estimate()
