"""What the run command prints: notes on standard error, and the figures on standard output."""

import click

from ..analysis.state import AnalysisState
from ..evaluation.comparison import MEASURES, TASK_MEASURES
from ..evaluation.evaluation import Candidate, Evaluation
from ..evaluation.tables import leaderboard, performances
from ..evaluation.thresholds import chosen_model, cost_of, threshold_of
from ..evaluation.verdict import judge
from ..wording import count, exact, number


def print_notes(state: AnalysisState) -> None:
    dataset, evaluation = state.basis.require_dataset(), state.evaluation
    notes = [note.with_flags() for note in state.notes]
    notes += [f"Left out {column}: {reason}" for column, reason in dataset.excluded.items()]
    for model in evaluation.models if evaluation.task == "classification" else ():
        threshold = threshold_of(evaluation, model)
        notes += [threshold.note, threshold.shortfall and f"{model.name}: {threshold.shortfall}"]
    for note in dict.fromkeys(filter(None, notes)):
        click.echo(note, err=True)


def print_figures(evaluation: Evaluation) -> None:
    measures, part, rows = TASK_MEASURES[evaluation.task], evaluation.roles.judging, evaluation.judged
    has_classes = evaluation.task == "classification"
    rare = f", {int(rows.actual.sum()):,} with {evaluation.subject.positive_name}" if has_classes else ""
    click.echo(f"On {len(rows.actual):,} {rows.title}{rare}:")
    board = leaderboard(evaluation, part).set_index("Model")
    for model in evaluation.models:
        figures = [f"{MEASURES[key].title} {board.at[model.name, MEASURES[key].title]}" for key in measures[:2]]
        click.echo(f"{model.name}: {', '.join(figures)}")
        if has_classes:
            click.echo(f"  {_at_threshold(evaluation, model)}")
    if len(evaluation.models) > 1:
        click.echo(judge(performances(evaluation, part), measures[0]).sentence)
        best = f"the best on {evaluation.sets[evaluation.roles.choosing].title}"
        why = "as the settings say" if evaluation.decisions.model else best
        click.echo(f"The report and the score command use {chosen_model(evaluation).name}, {why}.")


def _at_threshold(evaluation: Evaluation, model: Candidate) -> str:
    threshold = threshold_of(evaluation, model).value
    seen = evaluation.scored(model).counts().at(threshold)
    alarms = count(seen.fp, "false alarm")
    text = f"Above {exact(threshold)} it catches {seen.tp:,} and misses {seen.fn:,}, with {alarms}."
    if evaluation.decisions.costs_in_force is None:
        return text
    cost, volume = cost_of(evaluation, model, threshold)[0], evaluation.decisions.volume or seen.total
    return f"{text} That {'gains' if cost < 0 else 'costs'} {number(abs(cost))} for {number(volume)} rows."
