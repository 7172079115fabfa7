"""How the data was split and the model and threshold chosen, as headed paragraphs."""

from ...evaluation import thresholds
from ...evaluation.comparison import MEASURES, TASK_MEASURES
from ...evaluation.counts import Cell
from ...evaluation.evaluation import Candidate, Evaluation
from ...wording import exact, number, percent


def describe_method(evaluation: Evaluation) -> dict[str, str]:
    decision = thresholds.decision_of(evaluation)
    paragraphs = {**evaluation.subject.method, "Model": _model(evaluation, decision.model)}
    if decision.threshold is not None:
        paragraphs["Threshold"] = _threshold(decision.threshold, "A row is flagged")
        if decision.review is not None:
            paragraphs["Review"] = _threshold(decision.review, "Any other row is reviewed")
        if evaluation.decisions.costs_in_force is not None:
            paragraphs["Costs"] = _costs(evaluation)
    grouped = "" if evaluation.judged.groups is None else " Each group of related rows counts as one case."
    paragraphs["Intervals"] = f"All are 95% intervals, for the chance in which rows happened to be tested.{grouped}"
    return paragraphs


def _model(evaluation: Evaluation, model: Candidate) -> str:
    best = thresholds.best_model(evaluation)
    objective = None if evaluation.decisions.recommends_by_auc else thresholds.objective_in_force(evaluation)
    measure = MEASURES[TASK_MEASURES[evaluation.task][0]] if objective is None else objective.measure
    did_best = f"did best on {evaluation.sets[evaluation.roles.choosing].title} ({measure.title})"
    if len(evaluation.models) == 1:
        text = f"{model.name} was the only model."
    elif best.name == model.name:
        text = f"{model.name} {did_best}."
    else:
        text = f"{model.name} was picked by hand; {best.name} {did_best}."
    return f"{text} {model.method}".strip()


def _threshold(threshold: thresholds.Threshold, what: str) -> str:
    rule = f"{what} when its score is above {exact(threshold.value)}. {threshold.reason}."
    return " ".join(filter(None, [rule, threshold.shortfall, threshold.note]))


def _costs(evaluation: Evaluation) -> str:
    costs, column = evaluation.decisions.terms.costs, thresholds.amount_column(evaluation)

    def of(cell: Cell) -> str:
        fixed, share = getattr(costs, cell), costs.share(cell)
        if column is None or not share:
            return number(fixed)
        part = f"its {column}" if abs(share) == 1 else f"{percent(abs(share))} of its {column}"
        return part if share > 0 and not fixed else f"{number(fixed)} {'plus' if share > 0 else 'less'} {part}"

    outcomes = [f"A miss costs {of('fn')}", f"a false alarm {of('fp')}", f"a catch {of('tp')}"]
    text = f"{', '.join(outcomes)} and a row rightly left alone {of('tn')}. A negative cost is a gain."
    if evaluation.decisions.review_rule is None:
        return text
    if costs.review is None:
        return f"{text} A reviewed row costs what a flagged one does."
    return f"{text} A review costs {number(costs.review)} on top, and is taken to find the truth."
