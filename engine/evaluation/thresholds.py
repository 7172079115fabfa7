"""Which model is in use, and at which threshold. The judging rows play no part unless the user drags on them."""

from dataclasses import dataclass, replace

from ..errors import InputError
from ..types import Floats
from ..wording import number
from .business import Terms, cost_with_interval, near_best_range
from .decisions import RESERVED_SHARE, Pin
from .evaluation import Candidate, Evaluation
from .expectation import Expectation, even_folds, expected, threshold_range
from .guarantee import shortage
from .objective import Objective, merit, objective_of
from .rules import RuleOutcome, apply_rule
from .scored import Scored
from .spelling import ThresholdRule, parse_rule
from .zones import Zone, count_zones, next_in_line


@dataclass(frozen=True)
class Threshold:
    """`reason` is a plain phrase, `rule` its spelling (None if set by hand), and `part` the set it was chosen on.

    `shortfall` is a sentence when the rule's goal was not reached, and `note` one on what the rule assumes.
    A guaranteed threshold comes with the one that is merely `aimed` at the same goal, which shows its price.
    """

    value: float
    reason: str
    rule: str | None = None
    part: str | None = None
    shortfall: str = ""
    note: str = ""
    aimed: float | None = None

    @property
    def reached(self) -> bool:
        return not self.shortfall


@dataclass(frozen=True)
class Decision:
    """The model in use and, for classes, its threshold. Rows between that and any lower `review` go to a person."""

    model: Candidate
    threshold: Threshold | None
    review: Threshold | None = None


def decision_of(evaluation: Evaluation, model: Candidate | None = None) -> Decision:
    """The decision in force, or what it would be with another model."""
    model = model or chosen_model(evaluation)
    if evaluation.task == "regression":
        return Decision(model, None)
    return Decision(model, threshold_of(evaluation, model), review_of(evaluation, model))


def chosen_model(evaluation: Evaluation) -> Candidate:
    """The user's pick, or else the best on the choosing rows."""
    picked = [model for model in evaluation.models if model.name == evaluation.decisions.model]
    return picked[0] if picked else best_model(evaluation)


def best_model(evaluation: Evaluation, among: list[Candidate] | None = None) -> Candidate:
    """By the user's objective on the choosing rows, of the models that cannot have been trained on those."""
    if not evaluation.models:
        raise InputError("No model has been fitted yet.")
    part, models = evaluation.roles.choosing, among or list(evaluation.models)
    objective = None
    if not evaluation.decisions.recommends_by_auc:
        objective = objective_in_force(evaluation)
        models = [model for model in models if part not in model.suspect_sets] or models

    def merit_of(model: Candidate) -> tuple[float, ...]:
        return evaluation.remember(
            model,
            part,
            ("merit", objective and (objective.rule, objective.terms)),
            lambda: merit(
                evaluation.scored(model, part), evaluation.task, objective, amounts_of(evaluation, model, part)
            ),
        )

    return models[0] if len(models) == 1 else max(models, key=merit_of)


def objective_in_force(evaluation: Evaluation) -> Objective | None:
    """That of the rule. Where the rule has none, whoever has entered costs wants them low."""
    if evaluation.task == "regression":
        return None
    decisions, terms = evaluation.decisions, terms_of(evaluation)
    own = objective_of(parse_rule(decisions.rule), terms)
    return objective_of(parse_rule("cost"), terms) if own is None and decisions.costs_in_force else own


def expectation_of(evaluation: Evaluation, model: Candidate) -> Expectation | None:
    """What the model's rule gives on rows that did not choose it. None unless the judging rows themselves chose."""
    threshold, part = threshold_of(evaluation, model), evaluation.roles.judging
    if threshold.rule is None or threshold.part != part:
        return None
    rule, terms, rows = parse_rule(threshold.rule), terms_of(evaluation), evaluation.judged

    def compute() -> Expectation:
        scored = evaluation.scored(model)
        folds = even_folds(scored, evaluation.seed) if rows.folds is None else rows.folds[rows.known(model.key)]
        return expected(rule, scored, folds, terms, amounts_of(evaluation, model, part), evaluation.seed)

    return evaluation.remember(model, part, ("expected", rule, terms), compute)


def range_of(evaluation: Evaluation, model: Candidate, threshold: Threshold) -> tuple[float, float] | None:
    """How far a rule's threshold could move on other rows like the judging ones. None unless those chose it."""
    part = evaluation.roles.judging
    if threshold.rule is None or threshold.part != part or (rule := parse_rule(threshold.rule)).is_guaranteed:
        return None
    terms, amounts = terms_of(evaluation), amounts_of(evaluation, model, part)
    return evaluation.remember(
        model,
        part,
        ("range", rule, terms),
        lambda: threshold_range(rule, evaluation.scored(model), terms, amounts, evaluation.seed),
    )


def threshold_of(evaluation: Evaluation, model: Candidate) -> Threshold:
    hand_set = evaluation.decisions.by_hand.get(model.key)
    if hand_set is not None:
        return _by_hand(evaluation, hand_set.threshold, hand_set.part)
    return threshold_by_rule(evaluation, model, evaluation.decisions.rule_for(model.name))


def threshold_by_rule(evaluation: Evaluation, model: Candidate, spelling: str) -> Threshold:
    rule, part = parse_rule(spelling), evaluation.roles.choosing
    if rule.kind == "fixed":
        return Threshold(rule.goal, rule.title, spelling)
    if rule.is_guaranteed:
        return _guaranteed(evaluation, model, rule, spelling)
    choice = _choice(evaluation, model, rule, part)
    title, note = rule.title + _among(evaluation, rule), "" if choice.shortfall else rule.note
    if rule.kind == "cost" and evaluation.decisions.review_rule is not None:
        title += " without reviews"
    if rule.kind == "cost" and not rule.numbers and evaluation.decisions.costs_in_force is None:
        note = "No costs were entered, so a miss and a false alarm count the same."
    reason = f"{'Nearest to: ' if choice.shortfall else ''}{title}, chosen on {evaluation.sets[part].title}"
    return Threshold(choice.value, reason, spelling, part, choice.shortfall, note)


def review_of(evaluation: Evaluation, model: Candidate) -> Threshold | None:
    """The review threshold, which is never above the other."""
    decisions = evaluation.decisions
    if decisions.review_rule is None:
        return None
    threshold, hand_set = threshold_of(evaluation, model).value, decisions.review_by_hand.get(model.key)
    if hand_set is not None:
        return _by_hand(evaluation, min(hand_set.threshold, threshold), hand_set.part)
    return review_by_rule(evaluation, model, threshold, decisions.review_rule)


def review_by_rule(evaluation: Evaluation, model: Candidate, threshold: float, spelling: str) -> Threshold:
    """A budget or a cost is that of the reviews alone. Any other goal is for flags and reviews together."""
    rule, part, terms = parse_rule(spelling), evaluation.roles.choosing, terms_of(evaluation)
    if rule.entry.review is None or not rule.entry.review.title:
        both = threshold_by_rule(evaluation, model, spelling)
        if rule.kind != "fixed":
            both = replace(both, reason=f"{both.reason}, counting flags and reviews together")
        if both.value < threshold:
            return both
        return replace(both, value=threshold, note="", shortfall="The flags alone go that far, so nobody is reviewed.")
    choice = evaluation.remember(
        model,
        part,
        ("review", rule, threshold, terms),
        lambda: next_in_line(
            rule, evaluation.scored(model, part), threshold, terms, amounts_of(evaluation, model, part)
        ),
    )
    title = rule.fill(rule.entry.review.title) + _among(evaluation, rule)
    return Threshold(
        choice.value, f"{title}, chosen on {evaluation.sets[part].title}", spelling, part, choice.shortfall
    )


def live_pins(evaluation: Evaluation) -> list[Decision]:
    """The pins whose model still has the scores that it was pinned with, each labelled by what is true of it now."""
    by_key = {model.key: model for model in reversed(evaluation.models)}
    return [pinned(evaluation, by_key[pin.key], pin) for pin in evaluation.decisions.pins if pin.key in by_key]


def pinned(evaluation: Evaluation, model: Candidate, pin: Pin) -> Decision:
    """Each of a pin's thresholds has the standing of its rule for as long as the rule still gives it."""

    def standing(value: float, part: str, by_rule: Threshold | None) -> Threshold:
        by_hand = _by_hand(evaluation, value, part)
        if by_rule is None or by_rule.value == value:
            return by_rule or by_hand
        return replace(by_hand, reason=f"Kept from earlier settings; its rule now gives {number(by_rule.value)}")

    threshold = standing(pin.threshold, pin.part, threshold_by_rule(evaluation, model, pin.rule) if pin.rule else None)
    if pin.review is None:
        return Decision(model, threshold)
    by_rule = review_by_rule(evaluation, model, pin.threshold, pin.review_rule) if pin.review_rule else None
    return Decision(model, threshold, standing(pin.review, pin.review_part, by_rule))


def guarantee_shortfall(evaluation: Evaluation, rule: ThresholdRule) -> str:
    """Why a guaranteed rule cannot keep its promise, or ''. That follows from the labels, before any fit."""
    if evaluation.roles.guaranteeing is not None:
        return _shortage(evaluation, evaluation.roles.guaranteeing, rule)
    too_few = _shortage(evaluation, evaluation.roles.choosing, rule, RESERVED_SHARE)
    return too_few or "No rows are set aside for a guarantee; choose the rule again."


def is_worth_reserving(evaluation: Evaluation, spelling: str) -> bool:
    """Whether the rule needs rows set aside, and those would be enough. Otherwise a refit would be for nothing."""
    rule, roles = parse_rule(spelling), evaluation.roles
    needs_rows = rule.is_guaranteed and roles.guaranteeing is None
    return needs_rows and not _shortage(evaluation, roles.choosing, rule, RESERVED_SHARE)


def near_best(evaluation: Evaluation, model: Candidate) -> tuple[float, float]:
    """The range of thresholds that cost about as little as the best, on the choosing rows."""
    terms, part = terms_of(evaluation), evaluation.roles.choosing
    return evaluation.remember(
        model,
        part,
        ("near best", terms),
        lambda: near_best_range(evaluation.scored(model, part), terms, amounts_of(evaluation, model, part)),
    )


def cost_of(
    evaluation: Evaluation, model: Candidate, threshold: float, review: float | None = None
) -> tuple[float, float, float]:
    """The total cost in use, as the judging rows show it, and the ends of its interval."""
    terms, part = evaluation.decisions.terms, evaluation.roles.judging
    return evaluation.remember(
        model,
        part,
        ("cost", threshold, review, terms),
        lambda: cost_with_interval(
            evaluation.scored(model), threshold, terms, amounts_of(evaluation, model, part), review
        ),
    )


def zones_of(evaluation: Evaluation, model: Candidate, threshold: float, review: float) -> dict[str, Zone]:
    amounts = amounts_of(evaluation, model, evaluation.roles.judging)
    return count_zones(evaluation.scored(model), threshold, review, evaluation.decisions.terms, amounts)


def amount_column(evaluation: Evaluation) -> str | None:
    """The column that costs are a share of, provided that the rows still have it as numbers."""
    name = evaluation.decisions.terms.costs.amount_column
    return name if evaluation.judged.has_numbers(name) else None


def amounts_of(evaluation: Evaluation, model: Candidate, part: str) -> Floats | None:
    return evaluation.sets[part].amounts(amount_column(evaluation), model.key)


def terms_of(evaluation: Evaluation) -> Terms:
    """Without a volume, a budget of N alerts is for as many rows as judge the models."""
    terms, rows = evaluation.decisions.terms, evaluation.judged
    size = len(rows.actual) if rows.weights is None else float(rows.weights.sum())
    return replace(terms, volume=terms.volume or size)


def _among(evaluation: Evaluation, rule: ThresholdRule) -> str:
    """The rows that a number of alerts is for."""
    return f" in {number(terms_of(evaluation).volume or 0)} {evaluation.subject.unit}" * (rule.kind == "alerts")


def _by_hand(evaluation: Evaluation, value: float, part: str) -> Threshold:
    rows = evaluation.sets[part].title if part in evaluation.sets else f"{part} rows"
    return Threshold(value, f"Set by hand on {rows}", None, part)


def _guaranteed(evaluation: Evaluation, model: Candidate, rule: ThresholdRule, spelling: str) -> Threshold:
    part = evaluation.roles.guaranteeing
    if part is None:
        usual = threshold_by_rule(evaluation, model, _unguaranteed(rule))
        shortfall = guarantee_shortfall(evaluation, rule)
        return Threshold(usual.value, f"{usual.reason}, not guaranteed", spelling, usual.part, shortfall)
    choice, rows = _choice(evaluation, model, rule, part), evaluation.sets[part]
    if choice.shortfall:
        reason = f"The most cautious on {rows.title}, not guaranteed"
        return Threshold(choice.value, reason, spelling, part, choice.shortfall)
    notes = []
    if rows.groups is not None:
        notes.append("It counts one row from each group, so it holds for a typical row of a new group.")
    if evaluation.subject.is_in_time_order:
        notes.append("It assumes no drift: later rows must behave like the reserved ones.")
    aimed = _choice(evaluation, model, parse_rule(_unguaranteed(rule)), part).value
    return Threshold(choice.value, f"{rule.title}, chosen on {rows.title}", spelling, part, "", " ".join(notes), aimed)


def _shortage(evaluation: Evaluation, part: str, rule: ThresholdRule, share: float = 1.0) -> str:
    rows = evaluation.sets[part]
    return shortage(rule, Scored(rows.actual, rows.actual, rows.groups, weights=rows.weights), share)


def _unguaranteed(rule: ThresholdRule) -> str:
    """The spelling of the rule that merely aims at a guaranteed rule's goal."""
    return f"{rule.kind.removeprefix('guaranteed-')}:{rule.goal!r}"


def _choice(evaluation: Evaluation, model: Candidate, rule: ThresholdRule, part: str) -> RuleOutcome:
    terms = terms_of(evaluation)

    def choose() -> RuleOutcome:
        amounts = amounts_of(evaluation, model, part)
        return apply_rule(rule, evaluation.scored(model, part), terms, amounts, evaluation.seed)

    return evaluation.remember(model, part, ("threshold", rule, terms), choose)
