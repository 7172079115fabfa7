"""What the explorer is told: a small description of the analysis, and bulky scores that it fetches once."""

import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import pandas as pd

from ...analysis import thresholds
from ...analysis.state import Analysis
from ...data.dataset import Dataset
from ...data.table import Column, Table
from ...evaluation.counts import CELLS
from ...evaluation.rule_kinds import rule_menu
from ...evaluation.segments import MOST_SEGMENTS, by_segment
from ...evaluation.spelling import parse_rule
from ...training.result import Result
from ...types import Part
from ...wording import number
from ..theme import GUIDE, NEGATIVE, PLOTLY_CONFIG, POSITIVE, inert
from .packing import or_null, pack_scores


@dataclass(frozen=True)
class Payload:
    """`data` is plain JSON. It names scores by id, and `scores` gives for each id a way to pack them."""

    data: dict[str, Any]
    scores: dict[str, Callable[[], bytes]]


def report_payload(analysis: Analysis) -> Payload:
    """Test rows only, and nothing that needs a server."""
    return _payload(analysis, ["test"], is_live=False)


def dashboard_payload(analysis: Analysis, part: Part, segment_column: str | None) -> Payload:
    payload = _payload(analysis, analysis.parts, is_live=True)
    chosen = thresholds.chosen_result(analysis)
    columns = [column for column in _table(analysis).columns if column.name != chosen.dataset.question.target]
    segment_columns = _segment_columns(_table(analysis), chosen.dataset)
    data = payload.data | {
        "part": part,
        "rules": rule_menu(),
        "amountColumns": [column.name for column in columns if column.kind == "number"],
        "segmentColumns": segment_columns,
        "segments": _segments(analysis, chosen, part, segment_column) if segment_column in segment_columns else None,
        "alertsAmong": f"{number(analysis.decisions.volume or len(chosen.dataset.test))} {analysis.unit}",
        "hasReservedRows": bool(len(chosen.dataset.reserved)),
    }
    return Payload(data, payload.scores)


def _payload(analysis: Analysis, parts: Sequence[Part], is_live: bool) -> Payload:
    chosen, decisions = thresholds.chosen_result(analysis), analysis.decisions
    dataset, costs = chosen.dataset, decisions.costs_in_force
    amounts = thresholds.amount_column(analysis)
    priced_by = "" if amounts is None else f"/{_table(analysis).fingerprint}/{amounts.name}"
    scores: dict[str, Callable[[], bytes]] = {}
    models = []
    for result in analysis.results():
        ids: dict[str, str] = {}
        for part in parts:
            ids[part] = f"{result.key}/{part}{priced_by}"
            scores[ids[part]] = partial(_pack, result, part, amounts)
            if is_live and result.is_corrected:
                ids[f"{part}-raw"] = f"{result.key}/{part}-raw"
                scores[ids[f"{part}-raw"]] = partial(_pack, result, part, None, raw=True)
        models.append(_model(analysis, result, is_live) | {"scores": ids})
    data = {
        "isLive": is_live,
        "unit": analysis.unit,
        "positiveName": dataset.positive_name,
        "negativeName": dataset.negative_name,
        "part": parts[0],
        "parts": {part: thresholds.PART_NAMES[part] for part in parts},
        "models": models,
        "chosen": chosen.name,
        "pins": [asdict(pin) for _, pin in thresholds.live_pins(analysis)],
        "terms": {
            "costs": costs and asdict(costs) | {"amount_column": None if amounts is None else amounts.name},
            "baseRate": decisions.base_rate,
            "volume": decisions.volume,
        },
        "nearBest": costs and {"key": chosen.key, "range": list(thresholds.near_best(analysis, chosen))},
        "costRange": costs and _cost_range(analysis, chosen),
        "colours": {"positive": POSITIVE, "negative": NEGATIVE, "guide": GUIDE},
        "plotlyConfig": PLOTLY_CONFIG,
    }
    return Payload(data, scores)


def _table(analysis: Analysis) -> Table:
    assert analysis.table is not None
    return analysis.table


def _segment_columns(table: Table, dataset: Dataset) -> list[str]:
    """The first is shown unasked, so predictors with a few levels lead, and identifiers come last."""

    def rank(column: Column) -> tuple[bool, bool]:
        has_few_levels = column.kind == "category" and len(table.frame[column.name].cat.categories) <= MOST_SEGMENTS
        return not has_few_levels, column.name not in dataset.columns

    usable = [column for column in table.columns if column.kind != "text" and column.name != dataset.question.target]
    return [column.name for column in sorted(usable, key=rank)]


def _pack(result: Result, part: Part, amounts: pd.Series | None, raw: bool = False) -> bytes:
    return pack_scores(result.scored(part, raw), thresholds.amounts_of(amounts, result, part))


def _model(analysis: Analysis, result: Result, is_live: bool) -> dict[str, Any]:
    """`usual` is the threshold to go back to: that of the model's rule, or in a report the one decided on."""
    threshold = usual = thresholds.threshold_of(analysis, result)
    if is_live:
        rule = analysis.decisions.rule_for(result.name)
        is_fixed = parse_rule(rule).kind == "fixed"
        usual = thresholds.threshold_by_rule(analysis, result, analysis.decisions.rule if is_fixed else rule)
    return {
        "key": result.key,
        "name": result.name,
        "plotlyName": inert(result.name, 40),
        "colour": result.colour,
        "isProbability": result.run.is_probability or result.is_corrected,
        "threshold": _threshold(threshold),
        "usual": _threshold(usual),
    }


def _threshold(threshold: thresholds.Threshold) -> dict[str, Any]:
    if threshold.rule is None:
        return asdict(threshold)
    rule = parse_rule(threshold.rule)
    return asdict(threshold) | {"title": rule.title, "kind": rule.kind, "numbers": list(rule.numbers)}


def _cost_range(analysis: Analysis, result: Result) -> dict[str, Any] | None:
    """The interval that the report gives."""
    threshold = thresholds.threshold_of(analysis, result).value
    memo = ("cost", result.key, threshold, analysis.decisions.terms)
    _, *ends = result.dataset.cache.get(memo, lambda: thresholds.cost_on_test_rows(analysis, result, threshold))
    return {"key": result.key, "threshold": threshold, "range": ends} if all(map(math.isfinite, ends)) else None


def _segments(analysis: Analysis, result: Result, part: Part, column: str) -> dict[str, Any]:
    threshold = thresholds.threshold_of(analysis, result).value
    values = _table(analysis).frame[column].iloc[result.dataset.rows[result.rows(part)]]
    segments = by_segment(result.scored(part), threshold, values)
    rows = [
        {
            "name": name,
            "counts": {cell: getattr(segments.counts, cell)[index].item() for cell in CELLS},
            "intervals": {rate: [or_null(end[index]) for end in ends] for rate, ends in segments.intervals.items()},
        }
        for index, name in enumerate(segments.names)
    ]
    return {"column": column, "key": result.key, "part": part, "threshold": threshold, "rows": rows}
