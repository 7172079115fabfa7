"""From settings to a fitted analysis, with nobody to ask: for the command line and for Python."""

from collections.abc import Callable
from dataclasses import replace

from ..data.spelling import require
from ..errors import InputError
from ..evaluation.spelling import parse_rule
from ..evaluation.thresholds import amount_column, guarantee_shortfall
from ..training.blending import key_among
from ..training.sampling import Sampling
from ..training.workers import Workers
from . import lineup
from .session import Analysis
from .settings import Settings
from .state import AnalysisState


def set_up(state: AnalysisState, settings: Settings, calibration: str | None = None) -> AnalysisState:
    """The settings' variants, and then any columns of scores that they do not cover, with this `calibration`.

    A guarantee that cannot be given is a refusal, not a footnote, and comes before the wait for the fits.
    """
    dataset = state.basis.require_dataset()
    variants, decisions = settings.on(dataset)
    if any(not variant.is_imported for variant in variants) and not dataset.columns:
        raise InputError("No column is left to fit a model on.")
    named = {variant.column for variant in variants if variant.is_imported}
    if unknown := named - set(dataset.question.scores):
        raise InputError(f"The settings import {unknown.pop()!r}, which is not among their columns of scores.")
    imported = [replace(each, calibration=calibration or "auto") for each in state.variants if each.column not in named]
    if decisions.costs is not None and decisions.costs.amount_column is not None:
        name = require(decisions.costs.amount_column, state.basis.table.frame.columns)
        decisions = replace(decisions, costs=replace(decisions.costs, amount_column=name))
    state = replace(lineup.arranged(state, ()), decisions=decisions, unit=settings.unit)
    ordered = sorted((*variants, *imported), key=lambda variant: variant.is_blend and not settings.written)
    for position, variant in enumerate(ordered):
        if variant.is_blend:  # Sampling and tuning are for its members.
            variant = replace(variant, sampling=Sampling(), search=None)
        state = lineup.added(state, replace(variant, id=f"first-{position}"))
    if (column := decisions.terms.costs.amount_column) != amount_column(state.evaluation):
        raise InputError(f"Column {column!r} does not hold numbers, so it cannot give the amounts.")
    for variant in state.variants if dataset.task == "classification" else ():
        rule = parse_rule(decisions.rule_for(variant.name))
        is_promised = rule.is_guaranteed and key_among(state.variants, variant, dataset) not in decisions.by_hand
        if is_promised and (shortfall := guarantee_shortfall(state.evaluation, rule)):
            raise InputError(shortfall)
    review = None if decisions.review_rule is None else parse_rule(decisions.review_rule)
    if review and review.is_guaranteed and (shortfall := guarantee_shortfall(state.evaluation, review)):
        raise InputError(shortfall)
    return state


def fit_all(state: AnalysisState, workers: Workers, report: Callable[[float], None] | None = None) -> AnalysisState:
    """Wait for every fit, and `report` the share done meanwhile. It is an error if none gives a result."""
    analysis = Analysis(state, workers)
    try:
        analysis.fit()
        activities = [activity for _, activity in analysis.running()]
        for waited in activities:
            while waited.is_running:
                waited.wait(0.2)
                if report is not None:
                    report(sum(activity.done for activity in activities) / len(activities))
    finally:
        analysis.pause()
    for activity in activities:
        activity.wait()  # Until it has given the native libraries their threads back.
    if not analysis.results():
        raise InputError(first_failure(analysis.state) or "The settings name no model to fit.")
    return analysis.state


def first_failure(state: AnalysisState) -> str:
    return next((f"{name}: {note}" for name, note in state.failures.items()), "")
