"""From the run command's options to an analysis's settings. An option that would have no effect is refused."""

import json
import math
import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..analysis.settings import Settings
from ..data.dataset import Question
from ..data.source import Source
from ..errors import InputError
from ..evaluation.business import Costs
from ..evaluation.counts import CELLS
from ..evaluation.decisions import RESERVED_SHARE, Decisions
from ..evaluation.spelling import parse_rule
from ..evaluation.typed import read_number
from ..models.parameters import WholeNumbers
from ..models.registry import DEFAULT_MODELS, MAIN_MODELS, model_spec
from ..training.sampling import Sampling
from ..training.variant import Search, Variant
from ..wording import listing
from .options import Flags, given, is_given, pairs
from .reading_options import read_options

_FOR_CLASSES = (
    "positive",
    "above",
    "below",
    "blank_means_no",
    "rule",
    "review_rule",
    "costs",
    "amount_column",
    "base_rate",
    "volume",
    "reserved_share",
)
_SPELLINGS = {"costs": "cost", "params": "set"}


def settings_of(flags: Flags) -> Settings:
    if (path := flags["settings"]) is not None:
        if any(is_given(flags, name) for name in flags if name not in ("settings", "test_file")):
            raise InputError("--settings holds every choice, so it goes with --out, --test-file and --scheduler only.")
        return Settings.loads(bytes(Source.from_path(path).data), path.name)
    if flags["target"] is None:
        raise InputError("Name the column to predict with --target.")
    if flags["above"] is not None or flags["below"] is not None:
        _refuse(flags, ("positive",), "beside --above or --below")
    if flags["split"] == "stratified":
        _refuse(flags, ("split_column", "whole_days"), "on a stratified split")
    if flags["evaluate"] == "cv":
        _refuse(flags, ("test_share",), "under cross-validation")
    if any(is_given(flags, name) for name in ("test_file", "test_where", "test_from")):
        _refuse(flags, ("test_share",), "beside your own test rows")
    if flags["test_file"] is None:
        _refuse(flags, ("multiply", "accept"), "without --test-file")
    if not _has_scores(flags):
        _refuse(flags, ("scores_unseen",), "without --scores")
    decisions, question = _decisions(flags), Question(**given({**flags, "test_file": None}, Question))
    if decisions.needs_reserved_rows and not question.reserved_share:
        question = replace(question, reserved_share=RESERVED_SHARE)
    return Settings(question, _variants(flags), read_options(flags), decisions)


def refuse_options_for_classes(flags: Flags, target: str) -> None:
    _refuse(flags, _FOR_CLASSES, f"while {target!r} is predicted as a number, not as an event")


def _refuse(flags: Flags, names: tuple[str, ...], when: str) -> None:
    for name in names:
        if is_given(flags, name):
            raise InputError(f"--{_SPELLINGS.get(name, name).replace('_', '-')} has no effect {when}.")


def _decisions(flags: Flags) -> Decisions:
    """Whoever names costs and no rule wants the least cost."""
    if not flags["costs"] and flags["amount_column"] is None:
        return Decisions(**given(flags, Decisions))
    rule = parse_rule(spelling := flags["rule"] or "cost")
    amounts = dict(part for cell, text in pairs(flags["costs"], "--cost") for part in _parts(cell, text))
    if flags["amount_column"] is None and any(name.endswith("_share") for name in amounts):
        raise InputError("A cost in percent is a share of each row's amount: name its column with --amount-column.")
    if "review" in amounts and flags["review_rule"] is None:
        raise InputError("--cost review has no effect without --review-rule.")
    if rule.kind == "cost" and rule.numbers:
        _refuse(flags, ("costs",), f"beside --rule {spelling}, which has its own")
        amounts = dict(zip(("fp", "fn"), rule.numbers, strict=True))
    priced = {name.removesuffix("_share") for name in amounts}
    if rule.kind == "cost" and priced.isdisjoint({"fp", "tn"}):
        raise InputError("The least cost depends on what a false alarm costs too: add --cost fp=AMOUNT.")
    if rule.kind == "cost" and priced.isdisjoint({"fn", "tp"}) and flags["amount_column"] is None:
        raise InputError("The least cost depends on what a miss costs too: add --cost fn=AMOUNT or --amount-column.")
    costs = Costs(**dict.fromkeys(CELLS, 0.0) | amounts, amount_column=flags["amount_column"])
    return Decisions(**given({**flags, "rule": spelling, "costs": costs}, Decisions))


def _parts(cell: str, text: str) -> list[tuple[str, float]]:
    """The fields of `Costs` that a cost such as '20+45%' sets."""
    if cell not in (*CELLS, "review"):
        raise InputError(f"--cost is for {listing([*CELLS, 'review'], 'or')}, not {cell!r}.")
    terms = re.split(r"(?<=[0-9%])\s*\+|(?<=[0-9%])(?=-)", text.strip())
    parts = {cell + "_share" * term.endswith("%"): read_number(term) for term in terms}
    if len(parts) < len(terms) or any(map(math.isnan, parts.values())) or "review_share" in parts:
        forms = "a number" if cell == "review" else "a number, a percentage or both, as in 20+45%"
        raise InputError(f"The cost for {cell} must be {forms}, not {text!r}.")
    return list(parts.items())


def _variants(flags: Flags) -> tuple[Variant, ...]:
    params: dict[str, dict[str, Any]] = {key: {} for key in _model_keys(flags)}
    if not params:
        _refuse(flags, ("sampling", "tune", "params"), "unless --models names a model to fit")
    for path, text in pairs(flags["params"], "--set"):
        key, _, name = path.lower().partition(".")
        if key not in params or not name:
            models = listing(list(params), "or", most=20)
            raise InputError(f"--set takes MODEL.SETTING=VALUE, where MODEL is {models} (--models), not {path!r}.")
        params[key][name] = _value(key, name, text)
    sampling = Sampling((flags["sampling"] or "none").lower(), 1.0 if flags["ratio"] is None else flags["ratio"])
    if not sampling.has_ratio:
        _refuse(flags, ("ratio",), f"with --sampling {sampling.method}")
    search = None if flags["tune"] is None else Search(flags["tune"])
    return tuple(Variant(key, key, params[key], sampling, flags["calibration"] or "auto", search) for key in params)


def _has_scores(flags: Flags) -> bool:
    return is_given(flags, "scores") or is_given(flags, "reversed_scores")


def _model_keys(flags: Flags) -> list[str]:
    if flags["models"] is None:
        return [] if _has_scores(flags) else list(DEFAULT_MODELS)
    words = [word.strip().lower() for word in flags["models"].split(",")]
    return [model_spec(key).key for word in words for key in (MAIN_MODELS if word == "all" else [word])]


def _value(key: str, name: str, text: str) -> Any:
    """A number, true, false or none, a list such as 64,32, or else the text itself. The spec then checks it."""
    spec = model_spec(key)
    named = [item for item in (*spec.classifier.parameters, *spec.regressor.parameters) if item.name == name]
    with suppress(ValueError):
        if any(isinstance(item, WholeNumbers) for item in named):
            return tuple(json.loads(f"[{text.strip('[]()')}]"))
        return json.loads(text.lower())
    return None if text.lower() == "none" and not any(item.accepts(text) for item in named) else text
