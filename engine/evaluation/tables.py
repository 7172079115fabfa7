"""An evaluation's figures as tables. The pages, the exports and the report all show these."""

import numpy as np
import pandas as pd

from ..wording import free_name, number
from .business import Terms
from .comparison import MEASURES, TASK_MEASURES, Estimate, Performance, measure_performance, point_measures
from .counts import CELLS, Cell, Confusion, cell_of
from .evaluation import Candidate, Evaluation
from .reliability import Reliability, reliability
from .rules import apply_rule
from .spelling import parse_rule


def performance(evaluation: Evaluation, model: Candidate, part: str) -> Performance:
    return evaluation.remember(
        model, part, "performance", lambda: measure_performance(evaluation.scored(model, part), evaluation.task)
    )


def point_figures(evaluation: Evaluation, model: Candidate, part: str) -> dict[str, float]:
    return evaluation.remember(
        model, part, "figures", lambda: point_measures(evaluation.scored(model, part), evaluation.task)
    )


def performances(evaluation: Evaluation, part: str) -> dict[str, Performance]:
    """By name, best first on the task's first measure."""
    first = TASK_MEASURES[evaluation.task][0]
    sign = -1 if MEASURES[first].higher_is_better else 1
    measured = [(model.name, performance(evaluation, model, part)) for model in evaluation.models]
    return dict(sorted(measured, key=lambda pair: np.nan_to_num(sign * pair[1].values[first], nan=np.inf)))


def leaderboard(evaluation: Evaluation, part: str) -> pd.DataFrame:
    """As text for reading: each measure with its 95% interval."""
    rows = []
    for name, measured in performances(evaluation, part).items():
        cells = {MEASURES[key].title: _with_interval(measured.estimate(key), key) for key in measured.values}
        seconds = evaluation.model(name).seconds
        rows.append({"Model": name, **cells, "Fit time": "imported" if seconds is None else f"{number(seconds, 2)} s"})
    return pd.DataFrame(rows)


def leaderboard_numbers(evaluation: Evaluation, part: str) -> pd.DataFrame:
    """The same as numbers, for export."""
    rows = []
    for name, measured in performances(evaluation, part).items():
        row: dict[str, object] = {"model": name}
        for key in measured.values:
            row |= dict(zip((key, f"{key}_low", f"{key}_high"), measured.estimate(key), strict=True))
        rows.append(row | {"fit_seconds": evaluation.model(name).seconds or 0.0})
    return pd.DataFrame(rows)


def scores_table(evaluation: Evaluation) -> pd.DataFrame:
    """Every row that was scored without being trained on. `row` counts the file's data rows from 0."""
    roles, tables = evaluation.roles, []
    for part in dict.fromkeys(filter(None, (roles.judging, roles.guaranteeing, roles.choosing))):
        rows = evaluation.sets[part]
        actual = rows.actual.astype(int) if evaluation.task == "classification" else rows.actual
        table = pd.DataFrame({"row": rows.rows, "part": part, "actual": actual})
        if rows.folds is not None:
            table["fold"] = rows.folds
        if rows.weights is not None:
            table["weight"] = rows.weights
        for model in evaluation.models:
            table[free_name(model.name, table.columns)] = rows.scores[model.key]
        tables.append(table[table.iloc[:, -len(evaluation.models) :].notna().any(axis=1)])
    return pd.concat(tables).drop_duplicates("row").sort_values("row", ignore_index=True)


def threshold_table(evaluation: Evaluation, part: str, most: int = 10_000) -> pd.DataFrame:
    """Each model's counts and rates at every threshold that makes a difference, or at `most` spread through them."""
    names = (*CELLS, "recall", "precision", "specificity", "fpr", "accuracy", "f1", "mcc")
    tables = []
    for model in evaluation.models:
        counts = evaluation.scored(model, part).counts()
        cuts = counts.spread_cuts(most)
        columns = {name: getattr(counts.curve, name)[cuts] for name in names}
        tables.append(pd.DataFrame({"model": model.name, "threshold": map(counts.threshold, cuts), **columns}))
    return pd.concat(tables, ignore_index=True)


def matrix_at(evaluation: Evaluation, model: Candidate, part: str, rule: str) -> tuple[float, Confusion]:
    """The threshold that a rule picks on these very rows, and its counts. For comparing, not for use."""

    def compute() -> tuple[float, Confusion]:
        scored = evaluation.scored(model, part)
        threshold = apply_rule(parse_rule(rule), scored, Terms()).value
        return threshold, scored.counts().at(threshold)

    return evaluation.remember(model, part, ("matrix", rule), compute)


def reliability_of(evaluation: Evaluation, model: Candidate, part: str, raw: bool) -> Reliability:
    return evaluation.remember(
        model, part, ("reliability", raw), lambda: reliability(evaluation.scored(model, part, raw))
    )


def rows_in_cell(
    evaluation: Evaluation, model: Candidate, part: str, threshold: float, cell: Cell, most: int
) -> tuple[pd.DataFrame, int]:
    """Up to `most` rows of one cell of the matrix, highest score first, and how many there are."""
    scored, predictions = evaluation.scored(model, part), evaluation.sets[part]
    inside = np.flatnonzero(cell_of(scored.actual, scored.scores, threshold) == CELLS.index(cell))
    shown = inside[np.argsort(-scored.scores[inside], kind="stable")[:most]]
    positions = predictions.rows[predictions.known(model.key)][shown]
    rows = predictions.table.iloc[positions].reset_index(drop=True)
    for name in rows.select_dtypes("category"):
        rows[name] = rows[name].cat.remove_unused_categories()
    for name, values in (("score", scored.scores[shown]), ("row", positions)):
        rows.insert(0, free_name(name, rows.columns), values)
    return rows, len(inside)


def _with_interval(estimate: Estimate, measure: str) -> str:
    if np.isnan(estimate.value):
        return "not a probability" if measure in ("brier", "log_loss") else "undefined"
    in_units = measure in ("rmse", "mae")
    decimals = 4 if abs(estimate.value) < 0.1 else 3
    value, low, high = (number(figure, 3) if in_units else f"{figure:.{decimals}f}" for figure in estimate)
    return value if np.isnan(estimate.low) else f"{value} ({low} to {high})"
