"""Three zones from two thresholds: flag above the first, review above the second, and pass the rest."""

from dataclasses import dataclass, replace

import numpy as np

from ..types import Floats
from .business import Terms, row_costs, rows_in_use, zone_of
from .cuts import Candidates, within_share
from .rules import RuleOutcome, candidates
from .scored import Scored
from .spelling import ThresholdRule

ZONES = ("flag", "review", "pass")


@dataclass(frozen=True)
class Zone:
    """The rows and positives counted, and their cost in use."""

    rows: float
    positives: float
    cost: float


def count_zones(
    scored: Scored, threshold: float, review: float, terms: Terms, amounts: Floats | None = None
) -> dict[str, Zone]:
    zones, costs = zone_of(scored.scores, threshold, review), row_costs(scored, threshold, terms, amounts, review)
    ones = np.ones(len(zones), dtype=int) if scored.weights is None else scored.weights
    columns = (ones, ones * (scored.actual == 1), rows_in_use(scored, terms) * costs)
    return {name: Zone(*(each[zones == zone].sum().item() for each in columns)) for zone, name in enumerate(ZONES)}


def next_in_line(
    rule: ThresholdRule, scored: Scored, threshold: float, terms: Terms, amounts: Floats | None = None
) -> RuleOutcome:
    """The review threshold by a budget or by cost. Both are about the reviews alone, below the given `threshold`."""
    among = candidates(rule, scored, terms, amounts)
    counts, flagged = among.counts, among.counts.cut(threshold)
    if rule.kind == "cost":
        reviewing = Candidates(counts, replace(among.terms, costs=among.terms.costs.in_review), among.amounts)
        cut = flagged - int(np.argmin(reviewing.costs[flagged::-1]))
        why = "No review saves more than it costs"
    else:
        share = rule.goal / among.curve.total[0] if rule.kind == "alerts" else rule.goal
        cut = within_share(among, among.curve.alert_rate[flagged] + share).position
        why = "The next score down has more rows than the budget" if flagged else "Everyone is flagged"
    if cut >= flagged:
        return RuleOutcome(threshold, f"{why}, so nobody is reviewed.")
    return RuleOutcome(counts.threshold(cut))
