import math
import warnings

import numpy as np
import pytest
from hypothesis import given

from engine.errors import InputError
from engine.evaluation.business import Costs
from engine.evaluation.rule_kinds import rule_menu
from engine.evaluation.rules import choose_threshold, parse_rule
from tests.scores import scored_rows, small_cases


def outcome(actual, scores, threshold):
    flagged = scores > threshold
    return [int(np.sum((flagged == flag) & (actual == label))) for flag, label in ((1, 1), (1, 0), (0, 1), (0, 0))]


def correlation(tp, fp, fn, tn):
    return (tp * tn - fp * fn) / (math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)) or 1)


# What each rule wants as large as possible, written out from its definition.
MERITS = {
    "youden": lambda tp, fp, fn, tn: tp / (tp + fn) - fp / (fp + tn),
    "corner": lambda tp, fp, fn, tn: -((fn / (tp + fn)) ** 2) - (fp / (fp + tn)) ** 2,
    "f1": lambda tp, fp, fn, tn: 2 * tp / (2 * tp + fp + fn),
    "fbeta:2": lambda tp, fp, fn, tn: 5 * tp / (5 * tp + fp + 4 * fn),
    "mcc": correlation,
    "cost:1,3": lambda tp, fp, fn, tn: -fp - 3 * fn,
    "recall:0.8": lambda tp, fp, fn, tn: -tp - fp if 5 * tp >= 4 * (tp + fn) else -math.inf,
    "fpr:25%": lambda tp, fp, fn, tn: tp if 4 * fp <= fp + tn else -math.inf,
    "precision:0.5": lambda tp, fp, fn, tn: tp if tp >= fp and tp else -1 + tp / max(tp + fp, 1),
    "alerts:7": lambda tp, fp, fn, tn: tp + fp if tp + fp <= 7 else -math.inf,
    "alerts:30%": lambda tp, fp, fn, tn: tp + fp if 10 * (tp + fp) <= 3 * (tp + fp + fn + tn) else -math.inf,
}


@pytest.mark.parametrize("rule", MERITS)
@given(small_cases())
def test_a_rule_does_as_well_as_trying_every_threshold(rule, case):
    actual, scores = case
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        threshold = choose_threshold(actual, scores, rule)
    best = max(MERITS[rule](*outcome(actual, scores, other)) for other in [*scores, -math.inf])
    assert MERITS[rule](*outcome(actual, scores, threshold)) == pytest.approx(best)
    assert type(threshold) is float
    assert threshold not in scores


def test_an_unreachable_goal_says_so_and_gives_the_nearest():
    actual, scores = [0, 0, 1, 0, 1, 0], [0.1, 0.2, 0.5, 0.6, 0.7, 0.9]
    with pytest.warns(UserWarning, match="No threshold reaches a precision of 90%; the nearest gives 50%"):
        assert 0.2 < choose_threshold(actual, scores, "precision:0.9") < 0.5
    with pytest.warns(UserWarning, match="over the budget"):
        assert choose_threshold(actual, [0, 0, 0, 1, 1, 1], "alerts:2") > 1


def test_another_base_rate_acts_like_repeating_the_negatives():
    rows = scored_rows(600)
    repeated = np.repeat(np.arange(600), np.where(rows.actual == 1, 1, 4))
    actual, scores = rows.actual[repeated], rows.scores[repeated]
    for rule in ("f1", "mcc", "cost:1,20", "precision:0.2", "alerts:100"):
        rescaled = choose_threshold(rows.actual, rows.scores, rule, base_rate=actual.mean(), volume=len(actual))
        assert rescaled == choose_threshold(actual, scores, rule) != choose_threshold(rows.actual, rows.scores, rule)


def test_one_large_amount_is_worth_many_false_alarms():
    actual, scores = [0, 1, 0, 0, 0, 1], [0.05, 0.15, 0.3, 0.4, 0.5, 0.9]
    assert 0.5 < choose_threshold(actual, scores, "cost", costs=Costs(fn=0), amounts=[99, 2, 99, 99, 99, 2]) < 0.9
    assert choose_threshold(actual, scores, "cost", costs=Costs(fn=0), amounts=[0, 4, 0, 0, 0, 2]) == 0.1


@pytest.mark.parametrize(
    "text",
    ["", "best", "recall", "recall:80", "recall:x", "youden:1", "alerts:2.5", "alerts:-1", "cost:1", "cost:0,0", "nan",
     "inf", "fbeta:0", "guaranteed-recall:1", "guaranteed-fpr:0.05:95"],
)  # fmt: skip
def test_a_bad_rule_is_refused_by_name(text):
    with pytest.raises(InputError, match=repr(text)):
        parse_rule(text)


def test_groups_may_be_names_with_gaps():
    actual, scores = [0] + [1] * 6, np.arange(7.0)
    with pytest.raises(InputError, match="there are 4"):
        choose_threshold(actual, scores, "guaranteed-recall:0.8", groups=["a", "a", "a", "b", "b", None, None])


def test_spellings():
    assert parse_rule(" Recall:7% ") == parse_rule("recall:0.07")
    assert parse_rule("guaranteed-fpr:0.05").title == "False positive rate at most 5%, with 95% confidence"
    assert [parse_rule(text).is_guaranteed for text in ("guaranteed-recall:0.8:0.9", "recall:0.8")] == [True, False]
    assert choose_threshold([0, 1], [1, 2], "-620.5") == -620.5


@pytest.mark.parametrize(
    ("actual", "scores", "cause"),
    [
        ([1, 1], [0, 1], "0 and 1"),
        (["a", "b"], [0, 1], "labels"),
        ([0, 1], [0, math.nan], "scores"),
        ([0, 1], [0], "many"),
    ],
)
def test_bad_rows_are_refused(actual, scores, cause):
    with pytest.raises(InputError, match=cause):
        choose_threshold(actual, scores)


@pytest.mark.parametrize("line", rule_menu(), ids=lambda line: line["kind"])
def test_each_line_of_the_menu_spells_its_own_rule(line):
    spelled = [f"{100 * field['value']}%" if field["isPercent"] else str(field["value"]) for field in line["fields"]]
    rule = parse_rule(":".join([line["word"], *spelled]))
    assert (rule.kind, list(rule.numbers)) == (line["kind"], [field["value"] for field in line["fields"]])
