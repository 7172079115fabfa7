"""The run command: options to settings, settings to a fitted analysis, and the analysis to a folder."""

import json
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from ..analysis.outputs import results_summary, write_outputs
from ..analysis.settings import Settings, with_tuples
from ..analysis.state import RESERVED_SHARE, Analysis
from ..analysis.thresholds import amount_column, threshold_of
from ..data.dataset import Question
from ..data.source import Source
from ..errors import InputError
from ..evaluation.business import Costs
from ..evaluation.comparison import MEASURES, TASK_MEASURES
from ..evaluation.counts import CELLS
from ..evaluation.decisions import Decisions
from ..evaluation.rules import parse_rule
from ..models.parameters import Counts
from ..models.registry import MAIN_MODELS, model_spec
from ..training.sampling import Sampling
from ..training.variant import Search, Variant
from ..training.workers import open_workers
from ..wording import exact, listing, number
from .options import given, pairs, read_options

DEFAULT_MODELS = ("tree", "forest")


def run_analysis(file: Path, out: Path, flags: dict[str, Any]) -> None:
    scheduler = flags.pop("scheduler")
    settings = _settings_from_flags(flags) if flags["settings"] is None else _settings_from_file(flags)
    analysis = Analysis(open_workers(scheduler))
    analysis.load(Source.from_path(file, settings.reading), settings.question, models=())
    _prepare(analysis, settings, flags["calibration"])
    if any((out / name).resolve() == file.resolve() for name in ("scores.csv", "results.json", "settings.json")):
        raise InputError(f"Writing to {out} would overwrite {file.name}. Choose another folder.")
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot create the folder {out}: {error.strerror}.") from error
    _fit(analysis)
    failed = [(variant, analysis.lineup.activity(variant)) for variant in analysis.lineup.variants]
    problems = [f"{variant.name}: {activity.problem}" for variant, activity in failed if activity]
    if not analysis.results():
        raise InputError(problems[0])
    shortfalls = _shortfalls(analysis)
    write_outputs(analysis, out)
    _print_summary(analysis, shortfalls)
    if problems:
        raise InputError(f"{problems[0]} The other models' results are in {out}.")


def _prepare(analysis: Analysis, settings: Settings, calibration: str | None) -> None:
    dataset = analysis.require_dataset()
    if any(not variant.is_imported for variant in settings.variants) and not dataset.columns:
        raise InputError("No column is left to fit a model on.")
    imported = [replace(variant, calibration=calibration or "auto") for variant in analysis.lineup.variants]
    named = {variant.column for variant in settings.variants}
    analysis.lineup.arrange(dataset, ())
    for variant in (*settings.variants, *(variant for variant in imported if variant.column not in named)):
        analysis.lineup.add(variant)
    analysis.unit = settings.unit
    analysis.decide(settings.decisions)
    wanted = settings.decisions.terms.costs.amount_column
    if wanted is not None and amount_column(analysis) is None:
        raise InputError(f"There is no numeric column called {wanted!r} to take amounts from.")


def _fit(analysis: Analysis) -> None:
    analysis.fit()
    activities = [activity for _, activity in analysis.lineup.running()]
    try:
        with click.progressbar(length=100, label="Fitting", file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
            for waited in activities:
                while waited.is_running:
                    waited.wait(0.2)
                    bar.update(int(100 * sum(activity.done for activity in activities) / len(activities)) - bar.pos)
    finally:
        analysis.cancel()


def _shortfalls(analysis: Analysis) -> list[str]:
    """Goals that were out of reach. A guarantee that cannot be given is a refusal, not a footnote."""
    found = []
    for result in analysis.results() if analysis.require_dataset().task == "classification" else ():
        threshold = threshold_of(analysis, result)
        if threshold.shortfall and threshold.rule and parse_rule(threshold.rule).is_guaranteed:
            raise InputError(threshold.shortfall)
        found += [f"{result.name}: {text}" for text in (threshold.shortfall, threshold.note) if text]
    return found


def _print_summary(analysis: Analysis, shortfalls: list[str]) -> None:
    summary = results_summary(analysis)
    left_out = [f"Left out {column}: {reason}" for column, reason in summary["excluded"].items()]
    for note in (*summary["notes"], *left_out, *shortfalls):
        click.echo(note, err=True)
    for name, model in summary["models"].items():
        measures = [key for key in TASK_MEASURES[summary["task"]][:2] if model[key] is not None]
        line = ", ".join(f"{MEASURES[key].title} {number(model[key], 3)}" for key in measures)
        if "threshold" in model:
            line += f"; above {exact(model['threshold'])} it catches {model['tp']:,} of {model['tp'] + model['fn']:,}"
            line += f" with {model['fp']:,} false alarms"
        click.echo(f"{name}: {line}")


def _settings_from_file(flags: dict[str, Any]) -> Settings:
    path = flags["settings"]
    if any(value not in (None, ()) for name, value in flags.items() if name != "settings"):
        raise InputError("--settings holds every choice, so it goes with --out and --scheduler only.")
    return Settings.loads(Source.from_path(path).data, path.name)


def _settings_from_flags(flags: dict[str, Any]) -> Settings:
    if flags["target"] is None:
        raise InputError("Name the column to predict with --target.")
    decisions = Decisions(**given({**flags, "costs": _costs(flags)}, Decisions))
    question = Question(**given(flags, Question))
    if decisions.needs_reserved_rows and not question.reserved_share:
        question = replace(question, reserved_share=RESERVED_SHARE)
    return Settings(read_options(flags), question, _variants(flags), decisions)


def _costs(flags: dict[str, Any]) -> Costs | None:
    amounts = {}
    for cell, amount in pairs(flags["costs"], "--cost"):
        if cell not in CELLS:
            raise InputError(f"--cost is for {listing(CELLS, 'or')}, not {cell!r}.")
        try:
            amounts[cell] = float(amount)
        except ValueError:
            raise InputError(f"The cost for {cell} must be a number, not {amount!r}.") from None
    if not amounts and flags["amount_column"] is None:
        return None
    return Costs(**dict.fromkeys(CELLS, 0.0) | amounts, amount_column=flags["amount_column"])


def _variants(flags: dict[str, Any]) -> tuple[Variant, ...]:
    keys = list(() if flags["scores"] else DEFAULT_MODELS)
    if flags["models"] is not None:
        words = [word.strip().lower() for word in flags["models"].split(",")]
        keys = [model_spec(key).key for word in words for key in (MAIN_MODELS if word == "all" else [word])]
    params: dict[str, dict[str, Any]] = {key: {} for key in keys}
    for path, text in pairs(flags["params"], "--set"):
        key, _, name = path.partition(".")
        if key not in params:
            raise InputError(f"--set {path} is for a model that --models does not name.")
        params[key][name] = _value(key, name, text)
    sampling = Sampling(flags["sampling"] or "none", 1.0 if flags["ratio"] is None else flags["ratio"])
    search = None if flags["tune"] is None else Search(flags["tune"])
    return tuple(Variant(key, key, params[key], sampling, flags["calibration"] or "auto", search) for key in params)


def _value(key: str, name: str, text: str) -> Any:
    """A number, true, false or none, a list such as 64,32, or else the text itself. The spec then checks it."""
    is_list = any(isinstance(item, Counts) and item.name == name for item in model_spec(key).classifier.parameters)
    with suppress(ValueError):
        return with_tuples(json.loads(f"[{text.strip('[]()')}]" if is_list else text.lower()))
    specs = (*model_spec(key).classifier.parameters, *model_spec(key).regressor.parameters)
    return None if text.lower() == "none" and not any(s.name == name and s.accepts(text) for s in specs) else text
