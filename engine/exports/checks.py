"""A check of new rows as it is handed over: its figures, its report, and its sections of the main report."""

import math
from contextlib import suppress
from typing import Any

from ..analysis.checking import Check, check_file
from ..analysis.judging_files import judged_on, threshold_again
from ..analysis.state import AnalysisState
from ..analysis.trends import readable_batches, trend_choices, trend_of
from ..errors import InputError
from ..evaluation.figures import Estimate
from ..evaluation.gauges import Trend
from ..evaluation.summary import summarise
from ..evaluation.thresholds import decision_of
from ..views.report.headline import Fact, Headline
from ..views.report.new_rows import build_new_rows_report
from ..views.report.sections import Section
from ..views.shifts import shifts_figure, trend_figure
from ..views.theme import Picture
from .check_tables import MOST_PICTURES, columns_table, measures_table, trend_table


def check_results(state: AnalysisState, check: Check) -> dict[str, Any]:
    """What results.json holds. Without outcomes of both classes, a model has only its threshold."""
    evaluation, batch, judged = check.evaluation, check.batch, judged_on(state, check)
    subject = {"target": evaluation.subject.target, "task": evaluation.task, "recommended": check.model.name}
    results: dict[str, Any] = summarise(judged) if judged else subject | {"models": {check.model.name: {}}}
    for name, figures in results["models"].items():
        decision = decision_of(evaluation, evaluation.model(name))
        for entry, threshold in ((figures, decision.threshold), (figures.get("review", {}), decision.review)):
            if threshold is not None:
                entry |= {"threshold": threshold.value, "rule": threshold.reason, "goal_reached": threshold.reached}
    again, trend = None, _trend(state, check)
    with suppress(InputError):
        again = threshold_again(state, check).value
    return results | {
        "positive": list(state.basis.require_dataset().positive),
        "file": batch.name,
        "rows": {"file": len(batch.table.frame), "test": len(batch.known), "unknown": len(batch.y) - len(batch.known)},
        "verdict": check.verdict,
        "alarm": check.is_alarming,
        "goal_holds": check.holding.goal_holds,
        "threshold_again": again,
        "changes": {
            name: {"before": _ends(each.before), "now": _ends(each.now), "more_than_luck": each.is_real}
            for name, each in check.holding.movements.items()
        },
        "psi": check.scores.psi,
        "scores_shifted": check.have_scores_shifted,
        "shifted": [column.name for column in sorted(check.shifted, key=lambda column: -column.shift.psi)],
        "columns": {
            column.name: {"psi": column.shift.psi, "shifted": column.is_shifted, "effect": column.effect}
            for column in check.columns
        },
        "trend": [
            {"period": period.label, "rows": period.rows, "known": period.known}
            | {name: _ends(estimate) for name, estimate in period.measures.items()}
            for period in (trend.periods if trend else ())
        ],
        "notes": [note.with_flags() for note in check.notes],
    }


def check_report(state: AnalysisState, check: Check) -> str:
    facts = [
        Fact(each.gauge.title, each.gauge.said(each.now.value), f"It was {each.gauge.said(each.before.value)}", "")
        for each in check.holding.leading.values()
    ]
    verdict = Headline(check.verdict, _summary(check), facts, [note.text for note in check.caveats])
    sections = [Section("Before and now", "Ranges are 95% intervals.", measures_table(check)), *_evidence(state, check)]
    judged = judged_on(state, check) if "recall" in check.holding.movements else None
    return build_new_rows_report(judged or check.evaluation, verdict, sections)


def new_rows_sections(state: AnalysisState) -> list[Section]:
    """For the main report: the model in use on the latest file, if the analysis has one."""
    if not state.new_files:
        return []
    title = f"Does it still hold on {state.new_files[-1].name}?"
    try:
        check = check_file(state, state.new_files[-1], state.result())
    except InputError as error:
        return [Section(title, f"That could not be checked. {error}")]
    answer = " ".join([check.verdict, _summary(check), *(note.text for note in check.caveats)])
    return [Section(title, answer, measures_table(check)), *_evidence(state, check)]


def _summary(check: Check) -> str:
    threshold = "" if check.threshold is None else f" Threshold: {check.threshold.reason}."
    return f"{check.batch.name}: {check.on_rows}{threshold}"


def _evidence(state: AnalysisState, check: Check) -> list[Section]:
    before, colour = check.evaluation.judged.title.capitalize(), check.model.colour
    scores = shifts_figure({check.score_name.capitalize(): check.scores}, before, colour)
    pictures = [Picture(f"{check.model.name}: the share of rows in each band of {check.score_name}", scores)]
    if shown := {column.name: column.shift for column in check.shifted[:MOST_PICTURES]}:
        caption = "The shifted columns that matter most to the model: the share of rows with each value"
        pictures.append(Picture(caption, shifts_figure(shown, "Original table", colour)))
    sections = [Section("What has shifted", check.on_drift, columns_table(check) if shown else None, pictures)]
    if trend := _trend(state, check):
        picture = Picture("Bars and bands are 95% intervals", trend_figure(trend, before, colour))
        sections.append(Section(f"The trend by {trend.step}", "", trend_table(trend), [picture]))
    return sections


def _trend(state: AnalysisState, check: Check) -> Trend | None:
    def compute() -> Trend | None:
        batches = readable_batches(state, result := state.result(check.model.name))
        choices = trend_choices(state, batches)
        return trend_of(state, result, batches, choices[0]) if choices else None

    key = (check.model.key, check.threshold, state.decisions.terms, [file.id for file in state.new_files])
    return check.batch.cache.latest("trend", repr((key, [file.source.options for file in state.new_files])), compute)


def _ends(estimate: Estimate) -> dict[str, float | None]:
    return {name: float(value) if math.isfinite(value) else None for name, value in estimate._asdict().items()}
