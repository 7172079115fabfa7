"""An evaluation's figures as tables. The pages, the exports and the report all show these."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from ..wording import free_name, number, percent, whole
from .bands import score_bands
from .business import Terms
from .calibration import CalibrationCheck, check_calibration
from .comparison import Estimate, Performance, point_measures
from .counts import CELLS, Cell, Confusion, cell_of
from .evaluation import Candidate, Evaluation
from .intervals import intervals_at_cuts
from .objective import OBJECTIVE
from .ranking import performances
from .reliability import Reliability, reliability
from .rules import apply_rule
from .spelling import parse_rule


def point_figures(evaluation: Evaluation, model: Candidate, part: str) -> dict[str, float]:
    return evaluation.remember(
        model, part, "figures", lambda: point_measures(evaluation.scored(model, part), evaluation.task)
    )


def leaderboard(evaluation: Evaluation, part: str) -> pd.DataFrame:
    """As text for reading: each measure with its 95% interval."""
    rows = []
    for name, measured in performances(evaluation, part).items():
        cells = {measured.measures[key].title: _with_interval(measured, key) for key in measured.values}
        rows.append({"Model": name, **cells})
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
        scored = evaluation.scored(model, part)
        counts = scored.counts()
        cuts = counts.spread_cuts(most)
        seen, thresholds = counts.curve.take(cuts), np.array([counts.threshold(cut) for cut in cuts])
        columns = {name: getattr(seen, name) for name in names}
        intervals = intervals_at_cuts(scored, cuts)
        for name in names:
            columns |= dict(zip((f"{name}_low", f"{name}_high"), intervals.get(name, ()), strict=False))
        # Net benefit takes the threshold for the risk at which one would act, so it needs probabilities.
        is_risk = scored.is_probability & (thresholds > 0) & (thresholds < 1)
        columns["net_benefit"] = seen.net_benefit(np.where(is_risk, thresholds, np.nan))
        tables.append(pd.DataFrame({"model": model.name, "threshold": thresholds, **columns}))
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


def calibration_of(evaluation: Evaluation, model: Candidate, part: str, raw: bool = False) -> CalibrationCheck:
    return evaluation.remember(
        model, part, ("calibration", raw), lambda: check_calibration(evaluation.scored(model, part, raw))
    )


def calibration_table(evaluation: Evaluation, part: str, raw: bool = False) -> pd.DataFrame:
    rows = []
    for model in evaluation.models:
        check = calibration_of(evaluation, model, part, raw)
        figures = {
            "Slope": check.slope,
            "Intercept": check.intercept,
            "Observed over expected": check.observed_over_expected,
        }
        cells = {title: _spelled(figure, "{:.2f}".format) for title, figure in figures.items()}
        rows.append(
            {"Model": model.name, **(cells if check.is_probability else dict.fromkeys(cells, "not a probability"))}
        )
    return pd.DataFrame(rows)


def band_numbers(evaluation: Evaluation, model: Candidate, part: str) -> pd.DataFrame:
    return evaluation.remember(model, part, "bands", lambda: score_bands(evaluation.scored(model, part)))


def bands(evaluation: Evaluation, model: Candidate, part: str) -> pd.DataFrame:
    """As text for reading, from the highest scores down."""
    return pd.DataFrame(
        {
            "Scores": " to ".join(dict.fromkeys(number(end, 3) for end in (band.lowest_score, band.highest_score))),
            "Rows": whole(band.rows),
            "Positives": whole(band.positives),
            "Rate": _spelled(Estimate(band.rate, band.rate_low, band.rate_high), percent),
            "Lift": f"{band.lift:.2f}×",
            "Rows so far": percent(band.flagged),
            "Positives so far": percent(band.capture),
            "Lift so far": f"{band.cumulative_lift:.2f}×",
        }
        for band in band_numbers(evaluation, model, part).itertuples()
    )


def bands_sentence(evaluation: Evaluation, model: Candidate, part: str) -> str:
    top, counts = band_numbers(evaluation, model, part).iloc[0], evaluation.scored(model, part).counts()
    return (
        f"The {percent(top['flagged'])} of {evaluation.subject.unit} that {model.name} scores highest hold "
        f"{percent(top['capture'])} of the positives. KS is {counts.ks:.3f} and Gini {counts.gini:.3f}."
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


def _with_interval(measured: Performance, measure: str) -> str:
    estimate = measured.estimate(measure)
    if np.isnan(estimate.value):
        return "not a probability" if measure in ("brier", "log_loss") else "undefined"
    if measure in ("rmse", "mae", OBJECTIVE):
        is_share = "{percent}" in measured.measures[measure].phrase
        return _spelled(estimate, percent if is_share else partial(number, digits=3))
    return _spelled(estimate, f"{{:.{4 if abs(estimate.value) < 0.1 else 3}f}}".format)


def _spelled(estimate: Estimate, spell: Callable[[float], str]) -> str:
    if np.isnan(estimate.value):
        return "undefined"
    return spell(estimate.value) + (
        "" if np.isnan(estimate.low) else f" ({spell(estimate.low)} to {spell(estimate.high)})"
    )
