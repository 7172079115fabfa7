"""The run command: settings to a fitted analysis, and the analysis to a folder."""

import sys
from dataclasses import replace
from pathlib import Path

import click

from ..analysis.settings import Settings
from ..analysis.state import Analysis
from ..analysis.thresholds import amount_column, guarantee_shortfall
from ..data.source import Source
from ..data.spelling import require
from ..errors import InputError
from ..evaluation.decisions import Decisions
from ..evaluation.spelling import parse_rule
from ..training.backends import open_workers
from ..training.variant import Variant
from .flags import refuse_options_for_classes, settings_of
from .options import Flags
from .outputs import make_folder, write_outputs
from .summary import print_figures, print_notes


def run_analysis(file: Path, out: Path, scheduler: str | None, flags: Flags) -> None:
    settings = settings_of(flags)
    analysis = Analysis(open_workers(scheduler))
    analysis.load(Source.from_path(file, settings.reading), settings.question, models=())
    if (dataset := analysis.require_dataset()).task == "regression":
        refuse_options_for_classes(flags, dataset.question.target)
    _line_up(analysis, settings.variants, flags["calibration"])
    _decide(analysis, settings)
    make_folder(out, file)
    _fit(analysis)
    problem = next((f"{name}: {problem}" for name, problem in analysis.lineup.problems().items()), "")
    if not analysis.results():
        raise InputError(problem or "The settings name no model to fit.")
    write_outputs(analysis, out)
    print_notes(analysis)
    print_figures(analysis)
    if problem:
        raise InputError(f"{problem} The other models' results are in {out}.")


def _line_up(analysis: Analysis, variants: tuple[Variant, ...], calibration: str | None) -> None:
    """The given variants, and then any columns of scores that they do not cover."""
    dataset = analysis.require_dataset()
    if any(not variant.is_imported for variant in variants) and not dataset.columns:
        raise InputError("No column is left to fit a model on.")
    imported = [replace(variant, calibration=calibration or "auto") for variant in analysis.lineup.variants]
    named = {variant.column for variant in variants}
    if unknown := {variant.column for variant in variants if variant.is_imported} - set(dataset.question.scores):
        raise InputError(f"The settings import {unknown.pop()!r}, which is not among their columns of scores.")
    analysis.lineup.arrange(dataset, ())
    for variant in (*variants, *(variant for variant in imported if variant.column not in named)):
        analysis.lineup.add(variant)


def _decide(analysis: Analysis, settings: Settings) -> None:
    """A guarantee that cannot be given is a refusal, not a footnote, and comes before the wait for the fits."""
    dataset, decisions = analysis.require_dataset(), settings.decisions
    analysis.unit = settings.unit
    analysis.decide(decisions)
    if decisions.costs is not None and decisions.costs.amount_column is not None:
        _take_amounts(analysis, decisions, decisions.costs.amount_column)
    for variant in analysis.lineup.variants if dataset.task == "classification" else ():
        rule = parse_rule(decisions.rule_for(variant.name))
        is_promised = rule.is_guaranteed and variant.key(dataset) not in decisions.by_hand
        if is_promised and (shortfall := guarantee_shortfall(dataset, rule)):
            raise InputError(shortfall)


def _take_amounts(analysis: Analysis, decisions: Decisions, wanted: str) -> None:
    assert analysis.table is not None
    name = require(wanted, analysis.table.frame.columns)
    analysis.decide(replace(decisions, costs=replace(decisions.terms.costs, amount_column=name)))
    if amount_column(analysis) is None:
        raise InputError(f"Column {name!r} does not hold numbers, so it cannot give the amounts.")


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
