"""What the explorer is told: a small description of an evaluation, and bulky scores that it fetches once."""

import gzip
import math
from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from pandas.api.types import is_numeric_dtype

from ...evaluation import thresholds
from ...evaluation.decisions import DEFAULT_REVIEW_RULE, Segmenting
from ...evaluation.evaluation import Candidate, Evaluation
from ...evaluation.promise import against_promise
from ...evaluation.rule_kinds import rule_menu
from ...evaluation.spelling import parse_rule
from ...wording import number
from ..theme import GUIDE, NEGATIVE, PLOTLY_CONFIG, POSITIVE, inert
from .packing import pack_scores
from .segmenting import segment_columns, segments_data

# With more, choosing the threshold again and again would hold up every change of rule or cost by seconds.
MOST_ROWS_RESAMPLED = 200_000


@dataclass(frozen=True)
class Payload:
    """`data` is plain JSON. It names scores by id, and `scores` gives for each id a way to pack them."""

    data: dict[str, Any]
    scores: dict[str, Callable[[], bytes]]


def offline_data(evaluation: Evaluation) -> dict[str, Any]:
    """The judging rows only, as JSON with the scores inside, so that it needs no server. Numbers have no explorer."""
    if evaluation.task == "regression":
        return {"explorer": None, "scores": {}}
    payload = _payload(evaluation, [evaluation.roles.judging], is_live=False)
    packed = {name: gzip.compress(pack(), 1, mtime=0) for name, pack in payload.scores.items()}
    part, asked = evaluation.roles.judging, evaluation.decisions.reported_segments
    data = payload.data | {
        "segmentsInReport": [table for each in asked if (table := segments_data(evaluation, part, each))]
    }
    return {"explorer": data, "scores": {name: b64encode(scores).decode() for name, scores in packed.items()}}


def dashboard_payload(evaluation: Evaluation, part: str, segmenting: Segmenting | None) -> Payload:
    payload = _payload(evaluation, evaluation.shown_sets, is_live=True)
    table, subject = evaluation.sets[part].table, evaluation.subject
    dtypes = {name: dtype for name, dtype in table.dtypes.items() if name != subject.target}
    data = payload.data | {
        "part": part,
        "rules": rule_menu(),
        "firstReviewRule": DEFAULT_REVIEW_RULE,
        "amountColumns": [name for name, dtype in dtypes.items() if is_numeric_dtype(dtype)],
        "segmentColumns": segment_columns(evaluation, part),
        "segments": segments_data(evaluation, part, segmenting),
        "reportedSegments": list(map(asdict, evaluation.decisions.reported_segments)),
        "alertsAmong": f"{number(thresholds.terms_of(evaluation).volume or 0)} {subject.unit}",
        "hasReservedRows": evaluation.roles.guaranteeing is not None,
    }
    return Payload(data, payload.scores)


def _payload(evaluation: Evaluation, parts: Sequence[str], is_live: bool) -> Payload:
    chosen, decisions, subject = thresholds.chosen_model(evaluation), evaluation.decisions, evaluation.subject
    costs, amount_column = decisions.costs_in_force, thresholds.amount_column(evaluation)
    scores: dict[str, Callable[[], bytes]] = {}
    models = []
    for model in evaluation.models:
        ids: dict[str, str] = {}
        for part in parts:
            # A dashboard's tab keeps scores from page to page, so there an id must change whenever they do.
            ids[part] = f"{model.key}/{evaluation.sets[part].key}/{amount_column}" if is_live else model.key
            scores[ids[part]] = partial(_pack, evaluation, model, part)
            if is_live and model.is_calibrated:
                ids[f"{part}-raw"] = f"{model.key}/{evaluation.sets[part].key}-raw"
                scores[ids[f"{part}-raw"]] = partial(_pack, evaluation, model, part, raw=True)
        models.append(_model(evaluation, model, is_live, model is chosen) | {"scores": ids})
    data = {
        "isLive": is_live,
        "unit": subject.unit,
        "positiveName": subject.positive_name,
        "negativeName": subject.negative_name,
        "part": parts[0],
        "parts": {part: evaluation.sets[part].title for part in parts},
        "models": models,
        "chosen": chosen.name,
        "pins": [_pin(pin) for pin in thresholds.live_pins(evaluation)],
        "terms": {
            "costs": costs and asdict(costs) | {"amount_column": amount_column},
            "baseRate": decisions.base_rate,
            "volume": decisions.volume,
        },
        "spareCosts": asdict(decisions.spare_costs),
        "nearBest": costs and {"key": chosen.key, "range": list(thresholds.near_best(evaluation, chosen))},
        "costRange": costs and _cost_range(evaluation, chosen),
        "colours": {"positive": POSITIVE, "negative": NEGATIVE, "guide": GUIDE},
        "plotlyConfig": PLOTLY_CONFIG,
    }
    return Payload(data, scores)


def _pack(evaluation: Evaluation, model: Candidate, part: str, raw: bool = False) -> bytes:
    amounts = None if raw else thresholds.amounts_of(evaluation, model, part)
    return pack_scores(evaluation.scored(model, part, raw), amounts)


def _model(evaluation: Evaluation, model: Candidate, is_live: bool, is_chosen: bool) -> dict[str, Any]:
    """`usual` is the threshold to go back to: that of the model's rule, or in a report the one decided on."""
    threshold = usual = thresholds.threshold_of(evaluation, model)
    if is_live:
        rule = evaluation.decisions.rule_for(model.name)
        is_fixed = parse_rule(rule).kind == "fixed"
        usual = thresholds.threshold_by_rule(evaluation, model, evaluation.decisions.rule if is_fixed else rule)
    review = thresholds.review_of(evaluation, model)
    # These take many passes over the rows, and the dashboard can ask again when another model is chosen.
    luck = _luck(evaluation, model, usual) if is_chosen or not is_live else {}
    return {
        "key": model.key,
        "name": model.name,
        "plotlyName": inert(model.name, 40),
        "colour": model.colour,
        "isProbability": model.is_probability or model.is_calibrated,
        "threshold": _threshold(evaluation, model, threshold),
        "usual": _threshold(evaluation, model, usual) | luck,
        "review": review and _threshold(evaluation, model, review),
    }


def _luck(evaluation: Evaluation, model: Candidate, by_rule: thresholds.Threshold) -> dict[str, Any]:
    """Where the judging rows chose the threshold: what the rule gives on others, and how far it could move."""
    if len(evaluation.judged.actual) > MOST_ROWS_RESAMPLED:
        return {}
    expectation = thresholds.expectation_of(evaluation, model)
    return {"expected": expectation and expectation.sentence, "range": thresholds.range_of(evaluation, model, by_rule)}


def _pin(pin: thresholds.Decision) -> dict[str, Any]:
    assert pin.threshold is not None
    standing = {name: getattr(pin.threshold, name) for name in ("reason", "rule", "part")}
    review = pin.review and asdict(pin.review)
    return {"key": pin.model.key, "threshold": pin.threshold.value, "review": review, **standing}


def _threshold(evaluation: Evaluation, model: Candidate, threshold: thresholds.Threshold) -> dict[str, Any]:
    if threshold.rule is None:
        return asdict(threshold)
    rule = parse_rule(threshold.rule)
    note = f"{against_promise(evaluation, model, threshold)} {threshold.note}".strip()
    return asdict(threshold) | {"note": note, "title": rule.title, "kind": rule.kind, "numbers": list(rule.numbers)}


def _cost_range(evaluation: Evaluation, model: Candidate) -> dict[str, Any] | None:
    """The interval that the report gives."""
    threshold = thresholds.threshold_of(evaluation, model).value
    _, *ends = thresholds.cost_of(evaluation, model, threshold)
    seen = {"key": model.key, "part": evaluation.roles.judging, "threshold": threshold}
    return seen | {"range": ends} if all(map(math.isfinite, ends)) else None
