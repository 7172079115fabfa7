"""A check of new rows as tables of text, which the page and the report both show."""

import math

import pandas as pd

from ..analysis.checking import Check
from ..evaluation.figures import Estimate
from ..evaluation.gauges import GAUGES, Gauge, Trend
from ..wording import number

MOST_PICTURES = 6
_IN_TRENDS = ("alert_rate", "recall", "precision", "roc_auc", "mean_score", "mae", "r2")


def measures_table(check: Check) -> pd.DataFrame:
    before = check.evaluation.judged.title.capitalize()
    return pd.DataFrame(
        {
            "Measure": each.gauge.title,
            before: _spelled(each.gauge, each.before),
            "New rows": _spelled(each.gauge, each.now),
            "Change": each.standing,
        }
        for each in check.holding.movements.values()
    )


def columns_table(check: Check) -> pd.DataFrame:
    """The shifted columns, those that matter most to the model first."""
    moves = "Moves a prediction by" if check.threshold is None else "Moves a score by"
    return pd.DataFrame(
        {
            "Column": column.name,
            "What changed": column.shift.summary,
            "PSI": f"{column.shift.psi:.2f}",
            moves: "not measured" if column.effect is None else number(column.effect, 2),
        }
        for column in check.shifted
    )


def trend_table(trend: Trend) -> pd.DataFrame:
    names = [name for name in _IN_TRENDS if any(name in period.measures for period in trend.periods)]
    return pd.DataFrame(
        {"Period": period.label, "Rows": f"{period.rows:,}", "With an outcome": f"{period.known:,}"}
        | {GAUGES[name].title: _spelled(GAUGES[name], period.measures.get(name)) for name in names}
        for period in trend.periods
    )


def _spelled(gauge: Gauge, estimate: Estimate | None) -> str:
    if estimate is None:
        return ""
    value, low, high = map(gauge.said, estimate)
    return value if math.isnan(estimate.low) else f"{value} ({low} to {high})"
