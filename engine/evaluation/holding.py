"""Whether a model and its threshold still do on new rows what they did on the rows that judged them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from scipy.special import ndtri

from ..wording import percent
from .design import Z
from .figures import Estimate
from .gauges import GAUGES, WITHOUT_OUTCOMES, Gauge
from .spelling import ThresholdRule

# The chances of a false alarm in one direction. With those about shifts, they must add up to under 5%.
_LEAD_TAIL = 0.015
_OTHERS_TAIL = 0.001


class Goal(NamedTuple):
    """The least that a measure should be, or the most if its `sign` is -1."""

    measure: str
    limit: float
    sign: int

    @classmethod
    def of(cls, rule: ThresholdRule, volume: float) -> "Goal | None":
        kind = rule.kind.removeprefix("guaranteed-")
        if kind in ("alerts", "alert-share"):
            return cls("alert_rate", rule.goal / volume if kind == "alerts" else rule.goal, -1)
        return cls(kind, rule.goal, GAUGES[kind].sign) if kind in ("recall", "precision", "fpr") else None

    def holds(self, seen: Estimate) -> bool | None:
        """None where it is missed by no more than luck could explain."""
        if self.sign * (seen.value - self.limit) >= 0:
            return True
        return False if self.sign * ((seen.high if self.sign > 0 else seen.low) - self.limit) < 0 else None

    @property
    def phrase(self) -> str:
        return f"the goal of at {'least' if self.sign > 0 else 'most'} {percent(self.limit)}"


@dataclass(frozen=True)
class Movement:
    """One measure `before` and `now`. It `is_real` if the gap is more than luck."""

    gauge: Gauge
    before: Estimate
    now: Estimate
    is_real: bool

    @classmethod
    def of(cls, gauge: Gauge, before: Estimate, now: Estimate, tail: float) -> "Movement":
        """The rows are different ones, so the margins that face each other add as squares."""
        lower, upper = sorted((before, now))
        margin = math.hypot(lower.high - lower.value, upper.value - upper.low) * ndtri(1 - tail) / Z
        return cls(gauge, before, now, bool(upper.value - lower.value > margin))

    @property
    def is_worse(self) -> bool:
        return self.is_real and self.gauge.sign * (self.now.value - self.before.value) < 0

    @property
    def standing(self) -> str:
        if self.is_real:
            return "Worse" if self.is_worse else "Better" if self.gauge.sign else "Changed"
        return "Too few to tell" if math.isnan(self.now.low + self.before.low) else "Could be luck"

    @property
    def clause(self) -> str:
        title, was, now = self.gauge.title, self.gauge.said(self.before.value), self.gauge.said(self.now.value)
        if self.is_real:
            verb = "rose" if self.now.value > self.before.value else "fell"
            return f"{title} {verb} from {was} to {now}, more than luck"
        if was == now:
            return f"{title} is {now}, as before"
        doubt = "on too few rows to tell" if math.isnan(self.now.low + self.before.low) else "which could be luck"
        return f"{title} went from {was} to {now}, {doubt}"


@dataclass(frozen=True, eq=False)
class Holding:
    """`lead` is the measure that the user cares for most."""

    movements: Mapping[str, Movement]
    lead: str
    goal: Goal | None

    @property
    def goal_holds(self) -> bool | None:
        if self.goal is None or self.goal.measure not in self.movements:
            return None
        return self.goal.holds(self.movements[self.goal.measure].now)

    @property
    def worse(self) -> list[str]:
        names = sorted(self.movements, key=lambda name: name != self.lead)
        return [name for name in names if self.movements[name].is_worse]

    @property
    def leading(self) -> dict[str, Movement]:
        """The four to show first."""
        usual = ("recall", "precision", "alert_rate", "roc_auc", "mae", "bias", "r2", "mean_score")
        names = [name for name in dict.fromkeys([self.lead, *self.worse[:1], *usual]) if name in self.movements]
        return {name: self.movements[name] for name in names[:4]}

    @property
    def sentence(self) -> str:
        """It opens on what has got worse, if anything has."""
        lead, on_goal = self.movements[self.lead], self._on_goal
        if self.worse and self.worse[0] != self.lead:
            return f"{self.movements[self.worse[0]].clause}. {lead.clause}{on_goal}."
        return f"{lead.clause}{on_goal}."

    @property
    def _on_goal(self) -> str:
        if self.goal is None or self.goal.measure != self.lead:
            return ""
        lead = self.movements[self.lead]
        if self.goal_holds is None:
            return f": {self.goal.phrase} is missed, but not clearly"
        has_slipped = lead.is_real and self.goal.sign * (lead.now.value - lead.before.value) < 0
        missed = "no longer holds" if has_slipped else "is missed"
        return f": {self.goal.phrase} {'holds' if self.goal_holds else missed}"


def compare_measures(
    before: Mapping[str, Estimate], now: Mapping[str, Estimate], goal: Goal | None, prefers_cost: bool = False
) -> Holding:
    names = [name for name in GAUGES if name in before and name in now]
    wanted = [goal.measure] if goal else ["cost"] * prefers_cost
    lead = next(name for name in (*wanted, *names) if name in names)

    def movement(name: str) -> Movement:
        is_judged = name == lead and (name not in WITHOUT_OUTCOMES or (goal is not None and goal.measure == name))
        gauge = GAUGES[name]._replace(sign=goal.sign) if goal and goal.measure == name else GAUGES[name]
        return Movement.of(gauge, before[name], now[name], _LEAD_TAIL if is_judged else _OTHERS_TAIL)

    return Holding({name: movement(name) for name in names}, lead, goal)
