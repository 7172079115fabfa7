"""The user's own objective as a measure: what the rule in force is trying to make as good as it can."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..types import Floats, Task
from .bootstrap import resampled_weights
from .business import Terms, cost_curve, cost_figure
from .comparison import MEASURES, TASK_MEASURES, Measure, Performance, point_measures
from .counts import Counts, Ranking
from .cuts import Candidates
from .design import by_unit, effective_size
from .figures import Figure, Share, Total
from .rule_kinds import Aim
from .rules import apply_rule, cut_by
from .scored import Scored
from .spelling import ThresholdRule

OBJECTIVE = "objective"


@dataclass(frozen=True)
class Objective:
    """A goal, such as a recall or a budget, is met on the very rows being judged, which puts models on equal terms.

    A cost or an F-score is taken at the model's own `threshold`, since the best one for these rows would flatter.
    Without a threshold it is that best one, which is for choosing on validation rows.
    """

    rule: ThresholdRule
    terms: Terms
    aim: Aim

    @property
    def measure(self) -> Measure:
        title, phrase = map(self.rule.fill, (self.aim.title, self.aim.phrase))
        return Measure(title, self.aim.gain is not None, self.aim.help, phrase)

    def value(self, scored: Scored, amounts: Floats | None = None, threshold: float | None = None) -> float:
        counts = scored.counts()
        if self.aim.gain is None:
            costs = cost_curve(scored, self.terms, amounts)
            return float(costs.min() if threshold is None else costs[counts.cut(threshold)])
        return self._gain(counts, None if self.aim.is_goal else threshold)

    def figure(self, scored: Scored, amounts: Floats | None = None, threshold: float | None = None) -> Figure:
        if self.aim.is_goal:
            return self._resampled(scored, _runs(scored.ranking), None)
        if threshold is None:
            threshold = apply_rule(self.rule, scored, self.terms, amounts).value
        if self.aim.gain is None:
            return cost_figure(scored, threshold, self.terms, amounts)
        return self._resampled(scored, Ranking(scored.actual, 1.0 * (scored.scores > threshold)), 0.5)

    def added_to(
        self, performance: Performance, scored: Scored, amounts: Floats | None = None, threshold: float | None = None
    ) -> Performance:
        """With this as its first measure, under the name `OBJECTIVE`."""
        return replace(
            performance,
            figures={OBJECTIVE: self.figure(scored, amounts, threshold), **performance.figures},
            measures={OBJECTIVE: self.measure, **performance.measures},
        )

    def _gain(self, counts: Counts, threshold: float | None) -> float:
        """Nothing is achieved where the goal is out of reach."""
        assert self.aim.gain is not None
        if not counts.tp[0] or not counts.fp[0]:
            return math.nan
        cut, shortfall = (
            (counts.cut(threshold), "") if threshold is not None else cut_by(self.rule, Candidates(counts, self.terms))
        )
        gain = self.aim.gain(self.terms.in_use(counts.at_cut(cut)), *self.rule.numbers)
        return 0.0 if shortfall or math.isnan(gain) else float(gain)

    def _resampled(self, scored: Scored, ranking: Ranking, threshold: float | None) -> Figure:
        counts = ranking.counts(scored.weights)
        gain, same_size = self._gain(counts, threshold), replace(self, terms=self.terms.for_rows(counts))
        draws = np.array([same_size._gain(ranking.counts(weights), threshold) for weights in resampled_weights(scored)])
        errors = np.nan_to_num(draws - gain) / math.sqrt(len(draws))
        cases = effective_size(by_unit(scored, scored.row_weights * scored.actual))
        if not self.aim.is_count:
            return Share.of_draws(gain, errors, cases)
        one_case = self.terms.in_use(counts.at_cut(0)).positives / cases
        return Total(gain, errors, (-one_case, one_case), (0, math.inf), is_stepped=True)


def objective_of(rule: ThresholdRule, terms: Terms) -> Objective | None:
    """None where the rule states no objective, as Youden's and a fixed threshold do not."""
    return rule.entry.aim and Objective(rule, rule.own_terms(terms), rule.entry.aim)


def merit(scored: Scored, task: Task, objective: Objective | None, amounts: Floats | None = None) -> tuple[float, ...]:
    """Larger for the better model: by the objective, and among equals or without one by ROC AUC or RMSE."""
    usual = TASK_MEASURES[task][0]
    values = [(point_measures(scored, task)[usual], MEASURES[usual])]
    if objective is not None and task == "classification":
        values.insert(0, (objective.value(scored, amounts), objective.measure))
    return tuple(-math.inf if math.isnan(value) else value if by.higher_is_better else -value for value, by in values)


def recommend(
    models: Mapping[str, Scored], task: Task, objective: Objective | None, amounts: Floats | None = None
) -> str:
    """The name with the most `merit`. Give it validation rows, never those that will judge the choice."""
    return max(models, key=lambda name: merit(models[name], task, objective, amounts))


def _runs(ranking: Ranking) -> Ranking:
    """The same ranking with each run of negative-only scores merged, which changes no catch and is far shorter."""
    has_positive = np.bincount(ranking.level_of, ranking.is_positive) > 0
    starts = has_positive | np.append(True, has_positive[:-1])
    return Ranking(ranking.is_positive, np.cumsum(starts)[ranking.level_of].astype(float))
