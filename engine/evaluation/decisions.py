"""Everything the user decides in the explorer."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ..storable import storable
from .business import Costs, Terms
from .reported_row import ReportedRow
from .spelling import parse_rule

# Of the training rows, when a guaranteed rule needs some set aside.
RESERVED_SHARE = 0.3
DEFAULT_RULE = "youden"
DEFAULT_REVIEW_RULE = "alerts:10%"


@storable("hand-set")
@dataclass(frozen=True)
class HandSet:
    """A threshold dragged or typed while looking at the rows of `part`."""

    threshold: float
    part: str = "test"


@storable("pin")
@dataclass(frozen=True)
class Pin:
    """A threshold kept for comparison, with the `rule` that gave it, if any, and the set that it was chosen on.

    It lapses while no model has its `key`. It may have a `review` threshold too, with a rule and a set of its own.
    """

    key: str
    threshold: float
    rule: str | None = None
    part: str = "test"
    review: float | None = None
    review_rule: str | None = None
    review_part: str = "test"


@storable("segmenting")
@dataclass(frozen=True)
class Segmenting:
    """A column to divide the rows by, any `edges` of the user's own ranges, and the segment to compare with."""

    column: str
    edges: tuple[float, ...] = ()
    reference: str | None = None


@storable("decisions")
@dataclass(frozen=True)
class Decisions:
    """`model` is a result's name, or None for the best on validation scores.

    A model's threshold is the one in `by_hand`, else that of its rule in `own_rules`, else that of `rule`.
    Rules go by the model's name, so they carry over to a refit. Numbers go by the result's key, so they do not.
    `base_rate` and `volume` describe the rows expected in use. An analysis from before models were recommended by the
    rule's objective `recommends_by_auc`, until a rule is next chosen. `spare_costs` are those to go back to while
    costs are switched off.

    While there is a `review_rule`, every model has a review threshold too: that in `review_by_hand`, else the rule's.
    """

    model: str | None = None
    rule: str = DEFAULT_RULE
    own_rules: dict[str, str] = field(default_factory=dict)
    by_hand: dict[str, HandSet] = field(default_factory=dict)
    pins: tuple[Pin, ...] = ()
    costs: Costs | None = None
    base_rate: float | None = None
    volume: float | None = None
    reported_rows: tuple[ReportedRow, ...] = field(default=(), kw_only=True)
    recommends_by_auc: bool = False
    spare_costs: Costs = field(default_factory=Costs)
    review_rule: str | None = None
    review_by_hand: dict[str, HandSet] = field(default_factory=dict)
    reported_segments: tuple[Segmenting, ...] = ()

    def __post_init__(self) -> None:
        for spelling in self._rules:
            parse_rule(spelling)
        Terms(base_rate=self.base_rate, volume=self.volume)

    @property
    def _rules(self) -> list[str]:
        return [self.rule, *self.own_rules.values(), *([] if self.review_rule is None else [self.review_rule])]

    @property
    def costs_in_force(self) -> Costs | None:
        """The costs that were entered, or else those spelled out in the rule."""
        rule = parse_rule(self.rule)
        if self.costs is None and rule.kind == "cost" and rule.numbers:
            return Costs(fp=rule.numbers[0], fn=rule.numbers[1])
        return self.costs

    @property
    def terms(self) -> Terms:
        return Terms(self.costs_in_force or Costs(), self.base_rate, self.volume)

    @property
    def needs_reserved_rows(self) -> bool:
        return any(parse_rule(spelling).is_guaranteed for spelling in self._rules)

    def rule_for(self, name: str) -> str:
        return self.own_rules.get(name, self.rule)

    def with_rule(self, name: str, key: str, rule: str) -> "Decisions":
        """Give this model a rule. Models with no choice of their own follow it, unless it is a fixed number."""
        return replace(
            self,
            rule=self.rule if parse_rule(rule).kind == "fixed" else rule,
            own_rules={**self.own_rules, name: rule},
            by_hand={other: hand_set for other, hand_set in self.by_hand.items() if other != key},
            costs=self._costs_for(rule),
            recommends_by_auc=False,
        )

    def with_name(self, old: str, new: str) -> "Decisions":
        """After a model was renamed."""
        own_rules = {name: rule for name, rule in self.own_rules.items() if name not in (old, new)}
        if old in self.own_rules:
            own_rules[new] = self.own_rules[old]
        return replace(self, model=new if self.model == old else self.model, own_rules=own_rules)

    def with_threshold(self, key: str, threshold: float, part: str) -> "Decisions":
        return replace(self, by_hand={**self.by_hand, key: HandSet(float(threshold), part)})

    def with_review_rule(self, key: str, rule: str | None) -> "Decisions":
        """For this model, and for those with no review threshold set by hand. None takes reviews away from all."""
        by_hand = {other: hand_set for other, hand_set in self.review_by_hand.items() if rule and other != key}
        return replace(self, review_rule=rule, review_by_hand=by_hand, costs=self._costs_for(rule))

    def with_review(self, key: str, review: float, part: str) -> "Decisions":
        by_hand = {**self.review_by_hand, key: HandSet(float(review), part)}
        return replace(self, review_rule=self.review_rule or DEFAULT_REVIEW_RULE, review_by_hand=by_hand)

    def with_terms(self, costs: Mapping[str, Any] | None = None, **in_use: Any) -> "Decisions":
        """Change some of the costs, or the `base_rate` or `volume`, and leave the rest as they are.

        New costs also replace those that a rule such as 'cost:1,10' spells out.
        """
        if costs is None:
            return replace(self, **in_use)
        entered = replace(self.costs_in_force or self.spare_costs, **costs)
        return replace(self._with_cost_rules("cost", "cost"), costs=entered, **in_use)

    def without_costs(self) -> "Decisions":
        """Switch costs off. Rules that went by them give way to the default one."""
        spare = self.costs_in_force or self.spare_costs
        return replace(self._with_cost_rules(DEFAULT_RULE, DEFAULT_REVIEW_RULE), costs=None, spare_costs=spare)

    def _costs_for(self, rule: str | None) -> Costs | None:
        """Asking for the least cost switches on any costs that were entered earlier."""
        is_wanted = rule == "cost" and self.spare_costs != Costs()
        return self.costs_in_force or (self.spare_costs if is_wanted else None)

    def _with_cost_rules(self, spelling: str, for_review: str) -> "Decisions":
        def current(rule: str, instead: str = spelling) -> str:
            return instead if parse_rule(rule).kind == "cost" else rule

        own_rules = {name: current(rule) for name, rule in self.own_rules.items()}
        review_rule = self.review_rule and current(self.review_rule, for_review)
        return replace(self, rule=current(self.rule), own_rules=own_rules, review_rule=review_rule)

    def with_reported(self, segmenting: Segmenting, is_reported: bool) -> "Decisions":
        """The report has each column once."""
        others = tuple(other for other in self.reported_segments if other.column != segmenting.column)
        return replace(self, reported_segments=(*others, segmenting) if is_reported else others)

    def rekeyed(self, keys: Mapping[str, str]) -> "Decisions":
        """With new keys for the same scores. Numbers that belong to any others are dropped."""
        by_hand, review_by_hand = (
            {keys[key]: hand_set for key, hand_set in numbers.items() if key in keys}
            for numbers in (self.by_hand, self.review_by_hand)
        )
        pins = tuple(replace(pin, key=keys[pin.key]) for pin in self.pins if pin.key in keys)
        return replace(self, by_hand=by_hand, review_by_hand=review_by_hand, pins=pins)

    def with_pin(self, pin: Pin) -> "Decisions":
        return replace(self, pins=(*self.without_pin(pin.key, pin.threshold, pin.review).pins, pin))

    def without_pin(self, key: str, threshold: float, review: float | None = None) -> "Decisions":
        gone = key, threshold, review
        return replace(self, pins=tuple(pin for pin in self.pins if (pin.key, pin.threshold, pin.review) != gone))
