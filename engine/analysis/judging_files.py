"""A file of new rows in a role of the evaluation: as the rows that judge, or those that choose the threshold."""

from dataclasses import replace

from ..errors import InputError
from ..evaluation import thresholds
from ..evaluation.evaluation import Evaluation, Roles
from ..evaluation.spelling import parse_rule
from ..evaluation.thresholds import Threshold
from ..wording import number
from .batches import row_set
from .caveats import outcome_bias
from .checking import Check
from .new_files import with_threshold_from
from .state import AnalysisState


def judged_on(state: AnalysisState, check: Check) -> Evaluation | None:
    """The evaluation with the file's labelled rows as its judges, and the models that can score them."""
    evaluation, results = check.evaluation, check.batch.scoring(state)
    try:
        rows = row_set(state, check.batch, results)
    except InputError:
        return None
    judged = replace(
        evaluation,
        models=tuple(evaluation.model(result.name) for result in results),
        sets={**evaluation.sets, check.batch.name: rows},
        roles=replace(evaluation.roles, judging=check.batch.name),
    )
    decisions = replace(evaluation.decisions, model=check.model.name)
    for model in judged.models:
        # A budget of alerts would follow the file's size, where the thresholds must stay as they are.
        frozen, following = (thresholds.decision_of(each, model) for each in (evaluation, judged))
        if frozen.threshold and following.threshold and frozen.threshold.value != following.threshold.value:
            decisions = decisions.with_threshold(model.key, frozen.threshold.value, evaluation.roles.choosing)
        if frozen.review:
            decisions = decisions.with_review(
                model.key, frozen.review.value, frozen.review.part or evaluation.roles.choosing
            )
    return replace(judged, decisions=decisions)


def threshold_again(state: AnalysisState, check: Check) -> Threshold:
    """What the model's rule picks on the file. Raises an `InputError` that says why, if it cannot."""
    evaluation, name = check.evaluation, check.batch.name
    if check.threshold is None:
        raise InputError(f"{evaluation.subject.target!r} is predicted as a number, so there is no threshold to choose.")
    if parse_rule(rule := evaluation.decisions.rule_for(check.model.name)).kind == "fixed":
        raise InputError(f"The threshold is fixed at {number(check.threshold.value)}, so no rule can choose it again.")
    if bias := outcome_bias(check.scored, check.threshold.value):
        raise InputError.of(bias)
    sets = {**evaluation.sets, name: row_set(state, check.batch, [state.result(check.model.name)])}
    on_file = replace(evaluation, sets=sets, roles=Roles(evaluation.roles.judging, name, name))
    return thresholds.threshold_by_rule(on_file, check.model, rule)


def with_threshold_again(state: AnalysisState, check: Check) -> AnalysisState:
    if (threshold := threshold_again(state, check)).shortfall:
        raise InputError(threshold.shortfall)
    return with_threshold_from(state, check.batch.name, check.model.key, threshold.value)
