"""An analysis's results as tables. The pages, the exports and the report all show these."""

import numpy as np
import pandas as pd

from ..evaluation.business import Terms
from ..evaluation.comparison import MEASURES, TASK_MEASURES, Estimate, Performance, measure_performance, point_measures
from ..evaluation.counts import CELLS, Confusion, count
from ..evaluation.reliability import Reliability, reliability
from ..evaluation.rules import apply_rule, parse_rule
from ..training.result import Result
from ..types import Part
from ..wording import number
from .state import Analysis


def performance(result: Result, part: Part) -> Performance:
    dataset = result.dataset
    return dataset.cache.get(
        ("performance", result.key, part), lambda: measure_performance(result.scored(part), dataset.task)
    )


def point_figures(result: Result, part: Part) -> dict[str, float]:
    dataset = result.dataset
    return dataset.cache.get(("figures", result.key, part), lambda: point_measures(result.scored(part), dataset.task))


def performances(analysis: Analysis, part: Part) -> dict[str, Performance]:
    """By name, best first on the task's first measure."""
    first = TASK_MEASURES[analysis.require_dataset().task][0]
    sign = -1 if MEASURES[first].higher_is_better else 1
    measured = [(result.name, performance(result, part)) for result in analysis.results()]
    return dict(sorted(measured, key=lambda pair: np.nan_to_num(sign * pair[1].values[first], nan=np.inf)))


def leaderboard(analysis: Analysis, part: Part) -> pd.DataFrame:
    """As text for reading: each measure with its 95% interval."""
    results = {result.name: result for result in analysis.results()}
    rows = []
    for name, measured in performances(analysis, part).items():
        cells = {MEASURES[key].title: _with_interval(measured.estimate(key), key) for key in measured.values}
        seconds = "imported" if results[name].model is None else f"{number(results[name].seconds, 2)} s"
        rows.append({"Model": name, **cells, "Fit time": seconds})
    return pd.DataFrame(rows)


def leaderboard_numbers(analysis: Analysis, part: Part) -> pd.DataFrame:
    """The same as numbers, for export."""
    seconds = {result.name: result.seconds for result in analysis.results()}
    rows = []
    for name, measured in performances(analysis, part).items():
        row: dict[str, object] = {"model": name}
        for key in measured.values:
            row |= dict(zip((key, f"{key}_low", f"{key}_high"), measured.estimate(key), strict=True))
        rows.append(row | {"fit_seconds": seconds[name]})
    return pd.DataFrame(rows)


def scores_table(analysis: Analysis) -> pd.DataFrame:
    """Every row that was scored without being trained on. `row` counts the file's data rows from 0."""
    dataset, results = analysis.require_dataset(), analysis.results()
    part = np.full(len(dataset.y), "validation", dtype=object)
    part[dataset.reserved], part[dataset.test] = "reserved", "test"
    actual = dataset.y.astype(int) if dataset.task == "classification" else dataset.y
    table = pd.DataFrame({"row": dataset.rows, "part": part, "actual": actual})
    scored = np.zeros(len(table), dtype=bool)
    for result in results:
        scored[result.rows("all")] = True
        table[free_name(result.name, table.columns)] = result.correct(result.run.raw)
    return table[scored]


def threshold_table(analysis: Analysis, part: Part, most: int = 10_000) -> pd.DataFrame:
    """Each model's counts and rates at every threshold that makes a difference, or at `most` spread through them."""
    names = (*CELLS, "recall", "precision", "specificity", "fpr", "accuracy", "f1", "mcc")
    tables = []
    for result in analysis.results():
        scored = result.scored(part)
        counts = count(scored.actual, scored.scores)
        cuts = counts.spread_cuts(most)
        columns = {name: getattr(counts.curve, name)[cuts] for name in names}
        tables.append(pd.DataFrame({"model": result.name, "threshold": map(counts.threshold, cuts), **columns}))
    return pd.concat(tables, ignore_index=True)


def matrix_at(result: Result, part: Part, rule: str) -> tuple[float, Confusion]:
    """The threshold that a rule picks on these very rows, and its counts. For comparing, not for use."""

    def compute() -> tuple[float, Confusion]:
        scored = result.scored(part)
        threshold = apply_rule(parse_rule(rule), scored, Terms()).value
        return threshold, count(scored.actual, scored.scores).at(threshold)

    return result.dataset.cache.get(("matrix", result.key, part, rule), compute)


def reliability_of(result: Result, part: Part, raw: bool) -> Reliability:
    return result.dataset.cache.get(
        ("reliability", result.key, part, raw), lambda: reliability(result.scored(part, raw))
    )


def free_name(name: str, taken: pd.Index) -> str:
    """A column name that overwrites none of those already there."""
    return free_name(f"{name}_new", taken) if name in taken else name


def _with_interval(estimate: Estimate, measure: str) -> str:
    if np.isnan(estimate.value):
        return "not a probability" if measure in ("brier", "log_loss") else "undefined"
    in_units = measure in ("rmse", "mae")
    decimals = 4 if abs(estimate.value) < 0.1 else 3
    value, low, high = (number(figure, 3) if in_units else f"{figure:.{decimals}f}" for figure in estimate)
    return value if np.isnan(estimate.low) else f"{value} ({low} to {high})"
