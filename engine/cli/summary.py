"""What the run command prints: notes on standard error, and the figures on standard output."""

import click

from ..analysis.state import Analysis
from ..analysis.tables import leaderboard, performances
from ..analysis.thresholds import chosen_result, cost_on_test_rows, threshold_of
from ..evaluation.comparison import MEASURES, TASK_MEASURES
from ..evaluation.counts import count
from ..evaluation.verdict import judge
from ..training.result import Result
from ..wording import count as counted
from ..wording import exact, number


def print_notes(analysis: Analysis) -> None:
    assert analysis.table is not None
    dataset = analysis.require_dataset()
    notes = [note.with_flags() for note in (*analysis.table.notes, *dataset.notes)]
    notes += [f"Left out {column}: {reason}" for column, reason in dataset.excluded.items()]
    for result in analysis.results() if dataset.task == "classification" else ():
        threshold = threshold_of(analysis, result)
        notes += [threshold.note, threshold.shortfall and f"{result.name}: {threshold.shortfall}"]
    for note in dict.fromkeys(filter(None, notes)):
        click.echo(note, err=True)


def print_figures(analysis: Analysis) -> None:
    dataset, results = analysis.require_dataset(), analysis.results()
    measures = TASK_MEASURES[dataset.task]
    rare = f", {int(dataset.y[dataset.test].sum()):,} with {dataset.positive_name}" if dataset.positive else ""
    click.echo(f"On {counted(len(dataset.test), 'test row')}{rare}:")
    board = leaderboard(analysis, "test").set_index("Model")
    for result in results:
        figures = [f"{MEASURES[key].title} {board.at[result.name, MEASURES[key].title]}" for key in measures[:2]]
        click.echo(f"{result.name}: {', '.join(figures)}")
        if dataset.task == "classification":
            click.echo(f"  {_at_threshold(analysis, result)}")
    if len(results) > 1:
        click.echo(judge(performances(analysis, "test"), measures[0]).sentence)
        why = "as the settings say" if analysis.decisions.model else "the best on validation rows"
        click.echo(f"The report and the score command use {chosen_result(analysis).name}, {why}.")


def _at_threshold(analysis: Analysis, result: Result) -> str:
    threshold, scored = threshold_of(analysis, result).value, result.scored("test")
    seen = count(scored.actual, scored.scores).at(threshold)
    alarms = counted(seen.fp, "false alarm")
    text = f"Above {exact(threshold)} it catches {seen.tp:,} and misses {seen.fn:,}, with {alarms}."
    if analysis.decisions.costs_in_force is None:
        return text
    cost, volume = cost_on_test_rows(analysis, result, threshold)[0], analysis.decisions.volume or seen.total
    return f"{text} That {'gains' if cost < 0 else 'costs'} {number(abs(cost))} for {number(volume)} rows."
