"""Every kind of threshold rule, in the order of the menu. All that is particular to a kind is in its entry."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from . import cuts
from .counts import Amount, Confusion


@dataclass(frozen=True)
class Blank:
    """A number that follows a rule: `needs` words what `accepts` checks. The menu shows a share in percent."""

    label: str
    default: float
    limits: tuple[float, float] = (0, 1)
    needs: str = "a share between 0 and 1 (0% and 100%)"
    is_share: bool = True
    is_open: bool = False
    is_whole: bool = False

    def accepts(self, value: float) -> bool:
        least, most = self.limits
        is_inside = least < value < most if self.is_open else least <= value <= most
        return is_inside and not (self.is_whole and value % 1)


class MenuLine(NamedTuple):
    """Each {} of the `sentence` is a field for one of the blanks."""

    group: str
    sentence: str
    term: str


class ReviewLine(NamedTuple):
    """A rule in the review threshold's menu. One with a `title` of its own is about the reviews alone."""

    sentence: str
    term: str
    title: str = ""


class Aim(NamedTuple):
    """What a rule makes as good as it can: a `gain` from the counts and the rule's numbers, or if None the cost.

    A rule that `is_goal` does so while meeting a goal. A gain is a share, unless it `is_count`.
    `title`, `help` and `phrase` are as in `Measure`, once the rule has filled in its numbers.
    """

    title: str
    help: str
    gain: Callable[..., Amount] | None
    is_goal: bool = True
    is_count: bool = False
    phrase: str = ""


class Guarantee(NamedTuple):
    """The class that a promise is about, and the share of it that may be got wrong, given the goal."""

    label: int
    error_rate: Callable[[float], float]


@dataclass(frozen=True)
class RuleKind:
    """`cut` is None where the number typed is itself the threshold. A guaranteed rule's `cut` merely aims at its goal.

    `lengths` are how many numbers may be typed, if not all. `note` says what the rule assumes.
    """

    example: str
    title: str
    cut: cuts.Cutter | None
    menu: MenuLine | None
    blanks: tuple[Blank, ...] = ()
    lengths: tuple[int, ...] = ()
    separator: str = ":"
    aim: Aim | None = None
    guarantee: Guarantee | None = None
    note: str = ""
    review: ReviewLine | None = None


def _recall(counts: Confusion, *_: float) -> Amount:
    return counts.recall


def _catches(budget: str) -> Aim:
    phrase = "{{value}} caught " + budget
    return Aim(f"Catches {budget}", _EQUAL_TERMS, lambda counts, *_: counts.tp, is_count=True, phrase=phrase)


def _maximising(
    example: str, title: str, short: str, merit: Callable[..., Amount], menu: MenuLine | None, *blanks: Blank
) -> RuleKind:
    return RuleKind(example, title, cuts.largest(merit), menu, blanks, aim=Aim(short, _OWN_THRESHOLD, merit, False))


FIRST, OTHER, GUARANTEE = "Decide by", "Other aims", "Guarantee a goal on new rows"

_ONLY_AIMS = "This only aims at the goal: new rows can miss it up to half the time. A guaranteed rule makes sure."
_EQUAL_TERMS = "Each model's threshold is read off the rows being judged, to compare like with like."
_OWN_THRESHOLD = "At each model's own threshold."
_AT_RECALL = Aim(
    "Precision at {share} recall",
    _EQUAL_TERMS,
    lambda counts, *_: counts.precision,
    phrase="{{percent}} precision at {share} recall",
)
_AT_FPR = Aim(
    "Recall at {share} of negatives flagged",
    _EQUAL_TERMS,
    _recall,
    phrase="{{percent}} recall at {share} of negatives flagged",
)
_COST = Blank(
    "Cost", 1, (0, math.nextafter(1e15, 0)), "the costs of a false alarm and of a miss, neither below 0", False
)


def _promised(label: str, default: float) -> Blank:
    return Blank(label, default, needs="shares above 0 and below 1", is_open=True)


CONFIDENCE_ASKED = _promised("Confidence", 0.95)

KINDS = {
    "cost": RuleKind(
        "cost:1,10",
        "Least cost",
        cuts.cheapest,
        MenuLine(FIRST, "Least cost", "From the Costs tab"),
        (_COST, _COST),
        lengths=(0, 2),
        separator=",",
        aim=Aim("Cost", f"{_OWN_THRESHOLD} Lower is better.", None, is_goal=False, phrase="a cost of {{value}}"),
        review=ReviewLine("Review where it pays", "Set what a review costs under Costs", "Reviews that pay"),
    ),
    "alerts": RuleKind(
        "alerts:50",
        "At most {number} alerts",
        cuts.within_alerts,
        MenuLine(FIRST, "Raise at most {} alerts", "Per {among}; set a volume under Costs"),
        (Blank("Number of alerts", 50, (0, 1e15), "a whole number of alerts or a percentage", False, is_whole=True),),
        aim=_catches("in {number} alerts"),
        review=ReviewLine("Review the next {}", "Per {among}; set a volume under Costs", "Review the next {number}"),
    ),
    "alert-share": RuleKind(
        "alerts:5%",
        "Flag at most {share}",
        cuts.within_share,
        MenuLine(FIRST, "Flag at most {}% of all rows", "Alert rate"),
        (Blank("Alert rate", 0.05),),
        aim=_catches("in the top {share}"),
        review=ReviewLine("Review the next {}% of all rows", "Below the flagged ones", "Review the next {share}"),
    ),
    "recall": RuleKind(
        "recall:0.8",
        "Recall at least {share}",
        cuts.enough_recall,
        MenuLine(FIRST, "Catch at least {}% of positives", "Recall"),
        (Blank("Recall", 0.8),),
        aim=_AT_RECALL,
        note=_ONLY_AIMS,
        review=ReviewLine("Reach at least {}% of positives", "Recall of flags and reviews together"),
    ),
    "precision": RuleKind(
        "precision:0.5",
        "Precision at least {share}",
        cuts.enough_precision,
        MenuLine(FIRST, "Be right in at least {}% of alerts", "Precision"),
        (Blank("Precision", 0.5),),
        aim=Aim("Recall at {share} precision", _EQUAL_TERMS, _recall, phrase="{{percent}} recall at {share} precision"),
    ),
    "youden": RuleKind(
        "youden",
        "Balance recall and specificity",
        cuts.largest(lambda curve: curve.recall - curve.fpr),
        MenuLine(FIRST, "Balance recall and specificity", "Youden's J"),
    ),
    "fpr": RuleKind(
        "fpr:0.05",
        "False positive rate at most {share}",
        cuts.within_fpr,
        MenuLine(OTHER, "Flag at most {}% of negatives", "False positive rate"),
        (Blank("False positive rate", 0.05),),
        aim=_AT_FPR,
        note=_ONLY_AIMS,
    ),
    "f1": _maximising("f1", "Balance recall and precision", "F1", lambda curve: curve.f1, None),
    "fbeta": _maximising(
        "fbeta:2",
        "Best F{number}",
        "F{number}",
        Confusion.fbeta,
        MenuLine(OTHER, "Let recall weigh {} × precision", "F-beta"),
        Blank("Beta", 1, (1e-9, 1000), "a beta above 0 and up to 1,000", False),
    ),
    "mcc": _maximising(
        "mcc",
        "Best correlation with the outcome",
        "Matthews correlation",
        lambda curve: np.nan_to_num(curve.mcc),
        MenuLine(OTHER, "Agree best with the outcome", "Matthews correlation"),
    ),
    "corner": RuleKind(
        "corner",
        "Closest to the perfect corner",
        cuts.largest(lambda curve: -np.hypot(curve.fnr, curve.fpr)),
        MenuLine(OTHER, "Come closest to a perfect model", "Top left of the ROC curve"),
    ),
    "guaranteed-recall": RuleKind(
        "guaranteed-recall:0.8",
        "Recall at least {share}, with {sure} confidence",
        lambda among, goal, *_: cuts.enough_recall(among, goal),
        MenuLine(GUARANTEE, "Catch at least {}% of positives, {}% sure", "Guaranteed recall"),
        (_promised("Guaranteed recall", 0.8), CONFIDENCE_ASKED),
        lengths=(1, 2),
        aim=_AT_RECALL,
        guarantee=Guarantee(1, lambda goal: 1 - goal),
    ),
    "guaranteed-fpr": RuleKind(
        "guaranteed-fpr:0.05",
        "False positive rate at most {share}, with {sure} confidence",
        lambda among, limit, *_: cuts.within_fpr(among, limit),
        MenuLine(GUARANTEE, "Flag at most {}% of negatives, {}% sure", "Guaranteed false positive rate"),
        (_promised("Guaranteed false positive rate", 0.05), CONFIDENCE_ASKED),
        lengths=(1, 2),
        aim=_AT_FPR,
        guarantee=Guarantee(0, lambda limit: limit),
    ),
    "fixed": RuleKind(
        "0.5", "Fixed at {exact}", None, None, (Blank("Threshold", 0.5, (-math.inf, math.inf), "a number", False),)
    ),
}


def rule_menu() -> list[dict[str, Any]]:
    """The menu as JSON, for `static/rule_menu.js`. A term's {among} stands for the rows that a budget is for."""
    return [
        {
            "kind": name,
            "word": kind.example.partition(":")[0],
            "isFirst": kind.menu.group == FIRST,
            "isGuaranteed": kind.guarantee is not None,
            "fields": [_field(blank) for blank in kind.blanks[: kind.menu.sentence.count("{}")]],
            "review": kind.review and kind.review._asdict(),
            **kind.menu._asdict(),
        }
        for name, kind in KINDS.items()
        if kind.menu
    ]


def _field(blank: Blank) -> dict[str, Any]:
    return {
        "label": blank.label + " in percent" * blank.is_share,
        "value": blank.default,
        "limits": blank.limits,
        "isPercent": blank.is_share,
        "isOpen": blank.is_open,
        "isWhole": blank.is_whole,
    }
