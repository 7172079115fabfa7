"""What the run command prints: notes on standard error, and the figures on standard output."""

import click

from ..analysis.state import AnalysisState
from ..data.dataset import UNSEEN_ROWS
from ..evaluation.comparison import MEASURES, TASK_MEASURES
from ..evaluation.evaluation import Candidate, Evaluation
from ..evaluation.promise import against_promise
from ..evaluation.ranking import verdict_of
from ..evaluation.tables import leaderboard
from ..evaluation.thresholds import chosen_model, cost_of, expectation_of, review_of, threshold_of, zones_of
from ..notes import Note
from ..wording import count, exact, number, whole


def print_notes(state: AnalysisState) -> None:
    dataset, evaluation = state.basis.require_dataset(), state.evaluation
    notes = [note.with_flags() for note in state.notes]
    notes += [f"Left out {column}: {reason}" for column, reason in dataset.excluded.items()]
    for model in evaluation.models if evaluation.task == "classification" else ():
        for threshold in filter(None, (threshold_of(evaluation, model), review_of(evaluation, model))):
            short = threshold.shortfall or against_promise(evaluation, model, threshold)
            notes += [threshold.note, short and f"{model.name}: {short}"]
    for note in dict.fromkeys(filter(None, notes)):
        click.echo(note, err=True)


def print_figures(evaluation: Evaluation) -> None:
    measures, part, rows = TASK_MEASURES[evaluation.task], evaluation.roles.judging, evaluation.judged
    has_classes = evaluation.task == "classification"
    rare = f", {int(rows.actual.sum()):,} with {evaluation.subject.positive_name}" if has_classes else ""
    click.echo(f"On {rows.counted}{rare}:")
    board = leaderboard(evaluation, part).set_index("Model")
    for model in evaluation.models:
        figures = [f"{MEASURES[key].title} {board.at[model.name, MEASURES[key].title]}" for key in measures[:2]]
        click.echo(f"{model.name}: {', '.join(figures)}")
        if has_classes:
            if expectation := expectation_of(evaluation, model):
                click.echo(f"  {expectation.sentence}")
            click.echo(f"  {_at_threshold(evaluation, model)}")
            if review := review_of(evaluation, model):
                click.echo(f"  {_in_review(evaluation, model, review.value)}")
    if len(evaluation.models) > 1:
        click.echo(_verdict(evaluation))
        best = f"the best on {evaluation.sets[evaluation.roles.choosing].title}"
        why = "as the settings say" if evaluation.decisions.model else best
        click.echo(f"The report and the score command use {chosen_model(evaluation).name}, {why}.")


def _verdict(evaluation: Evaluation) -> str:
    verdict = verdict_of(evaluation, evaluation.roles.judging)
    remedies = UNSEEN_ROWS if verdict.awaits_unseen_rows else ()
    return Note("verdict", verdict.sentence, remedies).with_flags()


def _at_threshold(evaluation: Evaluation, model: Candidate) -> str:
    threshold = threshold_of(evaluation, model).value
    seen = evaluation.scored(model).counts().at(threshold)
    alarms = count(seen.fp, "false alarm")
    text = f"Above {exact(threshold)} it catches {whole(seen.tp)} and misses {whole(seen.fn)}, with {alarms}."
    if evaluation.decisions.costs_in_force is None:
        return text
    cost, volume = cost_of(evaluation, model, threshold)[0], evaluation.decisions.volume or seen.total
    return f"{text} That {'gains' if cost < 0 else 'costs'} {number(abs(cost))} for {number(volume)} rows."


def _in_review(evaluation: Evaluation, model: Candidate, review: float) -> str:
    zone = zones_of(evaluation, model, threshold_of(evaluation, model).value, review)["review"]
    return f"Above {exact(review)}, {whole(zone.rows)} more go to review, {whole(zone.positives)} of them positive."
