"""Models side by side on one set of rows, by the user's own objective first."""

import numpy as np

from ..wording import listing
from .comparison import TASK_MEASURES, Performance, measure_performance
from .evaluation import Candidate, Evaluation
from .objective import OBJECTIVE
from .thresholds import amounts_of, objective_in_force, threshold_by_rule
from .verdict import Verdict, judge


def measures_of(evaluation: Evaluation) -> tuple[str, ...]:
    """What models can be judged by. They are sorted by the first."""
    usual = TASK_MEASURES[evaluation.task]
    return usual if objective_in_force(evaluation) is None else (OBJECTIVE, *usual)


def performance(evaluation: Evaluation, model: Candidate, part: str) -> Performance:
    """On the rows that every model has scored, so that differences are paired."""
    rows = evaluation.sets[part]
    shared = rows.scored_by_all[rows.known(model.key)]
    scored = evaluation.scored(model, part)
    scored, size = scored if shared.all() else scored.take(shared), int(shared.sum())
    usual = evaluation.remember(
        model, part, ("performance", size), lambda: measure_performance(scored, evaluation.task)
    )
    if (objective := objective_in_force(evaluation)) is None:
        return usual
    threshold = None if objective.aim.is_goal else threshold_by_rule(evaluation, model, objective.rule.spelling).value

    def with_objective() -> Performance:
        amounts = amounts_of(evaluation, model, part)
        return objective.added_to(usual, scored, None if amounts is None else amounts[shared], threshold)

    return evaluation.remember(model, part, (objective.rule, objective.terms, threshold, size), with_objective)


def performances(evaluation: Evaluation, part: str) -> dict[str, Performance]:
    """By name, best first."""
    first = measures_of(evaluation)[0]

    def rank(pair: tuple[str, Performance]) -> float:
        value = pair[1].values[first]
        return float(np.nan_to_num(-value if pair[1].measures[first].higher_is_better else value, nan=np.inf))

    return dict(sorted(((model.name, performance(evaluation, model, part)) for model in evaluation.models), key=rank))


def verdict_of(evaluation: Evaluation, part: str, measure: str | None = None) -> Verdict:
    """No winner is named while a model may be judged on rows that it was trained on, beside one that is not."""
    suspects = [model.name for model in evaluation.models if part in model.suspect_sets]
    if 0 < len(suspects) < len(evaluation.models):
        sentence = (
            f"No winner yet: the model behind {listing(suspects, 'or', most=4)} may have been trained on these rows, "
            "which would flatter it. Say which rows it never saw."
        )
        return Verdict(None, {}, sentence, awaits_unseen_rows=True)
    return judge(performances(evaluation, part), measure or measures_of(evaluation)[0])
