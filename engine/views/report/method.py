"""How the data was split and the model and threshold chosen, as headed paragraphs."""

from ...analysis import thresholds
from ...analysis.state import Analysis
from ...data.dataset import Dataset
from ...training.result import Result
from ...wording import count, exact, listing, number, percent


def describe_method(analysis: Analysis) -> dict[str, str]:
    dataset, result = analysis.require_dataset(), thresholds.chosen_result(analysis)
    paragraphs = {"Data": _data(analysis, dataset), "Split": _split(dataset), "Model": _model(analysis, result)}
    if dataset.task == "classification":
        paragraphs["Threshold"] = _threshold(analysis, result)
    if dataset.task == "classification" and analysis.decisions.costs_in_force is not None:
        paragraphs["Costs"] = _costs(analysis)
    grouped = "" if dataset.groups is None else " Related rows are resampled as whole groups."
    paragraphs["Intervals"] = f"All are 95% intervals, for the chance in which rows happened to be tested.{grouped}"
    return paragraphs


def _data(analysis: Analysis, dataset: Dataset) -> str:
    text = f"{len(dataset.y):,} {analysis.unit}"
    if dataset.task == "classification":
        text += f", of which {int(dataset.y.sum()):,} ({percent(dataset.y.mean())}) have {dataset.positive_name}"
    text += "."
    if any(result.model is not None for result in analysis.results()):
        text += f" The models use {count(len(dataset.columns), 'column')}: {listing(dataset.columns, most=25)}."
        if dataset.excluded:
            text += f" Left out: {listing(list(dataset.excluded), most=12)}."
    return text


def _split(dataset: Dataset) -> str:
    question = dataset.question
    ways = {
        "group": f"as whole groups of {question.split_column}",
        "time": f"as the latest by {question.split_column}",
    }
    way = ways.get(question.split, "at random")
    text = f"{count(len(dataset.test), 'test row')} were set aside {way} (seed {question.seed})."
    if len(dataset.reserved):
        text += f" Another {len(dataset.reserved):,} were reserved for guaranteed thresholds and nothing else."
    return f"{text} Models were fitted, and rules applied, on the other {len(dataset.train):,}."


def _model(analysis: Analysis, result: Result) -> str:
    results = analysis.results()
    best = thresholds.best_result(results)
    if len(results) == 1:
        text = f"{result.name} was the only model."
    elif best.name == result.name:
        text = f"{result.name} did best of {len(results)} models on validation rows."
    else:
        text = f"{result.name} was picked by hand; {best.name} did best of {len(results)} models on validation rows."
    if result.model is None:
        text += " Its scores came with the file, so this report cannot tell which rows it was trained on."
    if result.variant.sampling.is_active:
        text += f" Resampling of its training rows: {result.variant.sampling.title}."
    if result.is_corrected:
        text += " Its scores were brought to the real base rate on validation rows."
    return text


def _threshold(analysis: Analysis, result: Result) -> str:
    threshold = thresholds.threshold_of(analysis, result)
    rule = f"A row is flagged when its score is above {exact(threshold.value)}. {threshold.reason}."
    return " ".join(filter(None, [rule, threshold.shortfall, threshold.note]))


def _costs(analysis: Analysis) -> str:
    costs, column = analysis.decisions.terms.costs, thresholds.amount_column(analysis)
    amount = "" if column is None else f" plus its {column.name}"
    return (
        f"A miss costs {number(costs.fn)}{amount}, a false alarm {number(costs.fp)}, a catch {number(costs.tp)} "
        f"and a row rightly left alone {number(costs.tn)}. A negative cost is a gain."
    )
