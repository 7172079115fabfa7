"""One model's figures from file to file, or period by period."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from ..errors import InputError
from ..evaluation.gauges import Period, Trend, measure_rows
from ..evaluation.scored import Scored
from ..evaluation.thresholds import decision_of
from ..training.result import Result
from ..types import Floats, Ints
from .batches import Batch, batch_of
from .caveats import outcome_bias
from .checking import measures_before, scored_rows
from .state import AnalysisState

MOST_PERIODS = 20
_LENGTHS = {
    "D": ("day", "%d %b %Y"),
    "W": ("week", "%d %b %Y"),
    "M": ("month", "%b %Y"),
    "Q": ("quarter", "Q%q %Y"),
    "Y": ("year", "%Y"),
}


def readable_batches(state: AnalysisState, result: Result) -> list[Batch]:
    batches = []
    for file in state.new_files:
        with suppress(InputError):  # Its own check says why.
            scored_rows(state, batch := batch_of(state, file), result)
            batches.append(batch)
    return batches


def trend_choices(state: AnalysisState, batches: Sequence[Batch]) -> list[str | None]:
    """The date columns that every file has, and None for file by file. The likeliest comes first."""
    dates = [{column.name for column in batch.table.columns if column.kind == "date"} for batch in batches]
    split_column = state.basis.require_dataset().question.split_column
    shared = sorted(set.intersection(*dates) if dates else (), key=lambda name: (name != split_column, name))
    spanning = [name for name in shared if _dates(batches, name).dt.floor("D").nunique() > 1]
    return [*[None] * (len(batches) > 1), *spanning]


def trend_of(state: AnalysisState, result: Result, batches: Sequence[Batch], by: str | None) -> Trend:
    """By one of `trend_choices`. Rows with no date are left out."""
    evaluation = state.own_evaluation
    model = evaluation.model(result.name)
    threshold = decision_of(evaluation, model).threshold
    value = None if threshold is None else threshold.value
    parts = [scored_rows(state, batch, result)[0] for batch in batches]
    # Amounts may be absent from a file without outcomes, and no trend shows a cost.
    decisions = replace(evaluation.decisions, costs=None, rule="youden")

    def period(label: str, scored: Scored) -> Period:
        found = measure_rows(scored, value, decisions)
        if value is not None and outcome_bias(scored, value):
            found = {name: found[name] for name in found.keys() & {"alert_rate", "precision"}}
        return Period(label, len(scored.actual), int((~np.isnan(scored.actual)).sum()), found)

    before = measures_before(evaluation, model, threshold)
    if by is None:
        return Trend("file", before, [period(batch.name, part) for batch, part in zip(batches, parts, strict=True)])
    dates, joined = _dates(batches, by), _joined(parts)
    code = next((code for code in _LENGTHS if dates.dt.to_period(code).nunique() <= MOST_PERIODS), "Y")
    periods = [period(label, joined.take(rows)) for label, rows in _periods(dates, code)]
    return Trend(f"{_LENGTHS[code][0]} of {by}", before, periods)


def _dates(batches: Sequence[Batch], name: str) -> pd.Series:
    return pd.concat([batch.table.frame[name].iloc[batch.rows] for batch in batches], ignore_index=True)


def _periods(dates: pd.Series, code: str) -> Iterator[tuple[str, Ints]]:
    codes, periods = pd.factorize(dates.dt.to_period(code), sort=True)
    for at, period in enumerate(periods):
        yield (
            (period.asfreq("D", "start") if code == "W" else period).strftime(_LENGTHS[code][1]),
            np.flatnonzero(codes == at),
        )


def _joined(parts: Sequence[Scored]) -> Scored:
    def stacked(arrays: Sequence[Floats]) -> Floats:
        return np.concatenate(arrays)

    starts = np.cumsum([0, *(len(part.actual) for part in parts)])
    groups = np.concatenate([part.unit_of + start for part, start in zip(parts, starts, strict=False)])
    return Scored(
        stacked([part.actual for part in parts]),
        stacked([part.scores for part in parts]),
        groups if any(part.groups is not None for part in parts) else None,
        parts[0].is_probability,
        stacked([part.row_weights for part in parts]) if any(part.weights is not None for part in parts) else None,
    )
