"""How the data was split and the model and threshold chosen, as headed paragraphs."""

from ...evaluation import thresholds
from ...evaluation.comparison import MEASURES, TASK_MEASURES
from ...evaluation.evaluation import Candidate, Evaluation
from ...wording import exact, number


def describe_method(evaluation: Evaluation) -> dict[str, str]:
    decision = thresholds.decision_of(evaluation)
    paragraphs = {**evaluation.subject.method, "Model": _model(evaluation, decision.model)}
    if decision.threshold is not None:
        paragraphs["Threshold"] = _threshold(decision.threshold)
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


def _threshold(threshold: thresholds.Threshold) -> str:
    rule = f"A row is flagged when its score is above {exact(threshold.value)}. {threshold.reason}."
    return " ".join(filter(None, [rule, threshold.shortfall, threshold.note]))


def _costs(evaluation: Evaluation) -> str:
    costs, column = evaluation.decisions.terms.costs, thresholds.amount_column(evaluation)
    amount = "" if column is None else f" plus its {column}"
    return (
        f"A miss costs {number(costs.fn)}{amount}, a false alarm {number(costs.fp)}, a catch {number(costs.tp)} "
        f"and a row rightly left alone {number(costs.tn)}. A negative cost is a gain."
    )
