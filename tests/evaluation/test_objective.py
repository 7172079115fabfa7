import numpy as np
import pytest
from scipy.stats import norm
from sklearn import metrics

from engine.evaluation.business import Costs, Terms
from engine.evaluation.comparison import measure_performance
from engine.evaluation.expectation import expected, threshold_range
from engine.evaluation.objective import OBJECTIVE, objective_of, recommend
from engine.evaluation.rule_kinds import KINDS
from engine.evaluation.rules import choose_threshold, parse_rule
from engine.evaluation.scored import Scored
from engine.evaluation.verdict import judge
from tests.scores import scored_rows


def objective(rule, terms=None):
    return objective_of(parse_rule(rule), terms or Terms())


@pytest.fixture(scope="module")
def models():
    """One model is better overall, and the other is sure of half the positives and blind to the rest."""
    rng, actual = np.random.default_rng(0), 1.0 * (np.arange(4000) < 300)
    gaps = {"broad": 1.4 * actual, "sharp": 6 * actual * (np.arange(4000) % 2)}
    return {name: Scored(actual, rng.normal(gap), is_probability=False) for name, gap in gaps.items()}


@pytest.mark.parametrize(
    ("rule", "best"),
    [("youden", "broad"), ("0.5", "broad"), ("recall:0.8", "broad"), ("cost:1,2", "sharp"), ("alerts:150", "sharp"),
     ("precision:0.8", "sharp"), ("fpr:0.01", "sharp"), ("f1", "sharp")],
)  # fmt: skip
def test_the_recommended_model_and_the_verdict_follow_the_rule(models, rule, best):
    aim = objective(rule)
    assert recommend(models, "classification", aim) == best
    measured = {name: measure_performance(scored, "classification") for name, scored in models.items()}
    if aim:
        measured = {name: aim.added_to(measured[name], scored) for name, scored in models.items()}
    assert judge(measured, OBJECTIVE if aim else "roc_auc").sentence.startswith(f"{best} is clearly ahead")


def test_an_objective_reads_as_a_phrase():
    assert objective("recall:0.8").measure.said(0.25) == "25% precision at 80% recall"
    assert objective("alerts:50").measure.said(31) == "31 caught in 50 alerts"


def test_objectives_match_counting_by_hand():
    rows = scored_rows()
    precision, recall, _ = metrics.precision_recall_curve(rows.actual, rows.scores)
    assert objective("recall:0.8").value(rows) == pytest.approx(precision[recall >= 0.8][-1])
    assert objective("precision:0.5").value(rows) == pytest.approx(recall[precision >= 0.5].max())
    assert objective("alerts:50").value(rows) == pytest.approx(rows.actual[np.argsort(-rows.scores)[:50]].sum())
    assert objective("alerts:500", Terms(volume=10_000)).value(rows) == pytest.approx(
        10 * objective("alerts:5%").value(rows)
    )
    flagged, costs = rows.scores > 0.3, objective("cost", Terms(Costs(fp=2, fn=7)))
    assert (
        costs.value(rows, threshold=0.3) == np.where(rows.actual, 7 * ~flagged, 2 * flagged).sum() > costs.value(rows)
    )
    assert objective("precision:0.9").value(Scored(np.array([1.0, 0, 1, 0]), np.arange(4.0))) == 0


@pytest.mark.parametrize("threshold", [None, 0.2])
@pytest.mark.parametrize("rule", [kind.example for kind in KINDS.values() if kind.aim])
def test_every_objective_lies_within_its_interval(rule, threshold):
    rows = scored_rows(300, decimals=2)
    value, low, high = objective(rule).figure(rows, threshold=threshold).estimate()
    assert low <= value < high
    assert value == pytest.approx(objective(rule).value(rows, threshold=threshold))


def test_the_expected_recall_is_not_flattered_by_the_choice():
    rng, actual, rule = np.random.default_rng(0), np.repeat([1.0, 0], [60, 240]), parse_rule("youden")
    errors, held = [], []
    for _ in range(150):
        rows = Scored(actual, rng.normal(actual))
        threshold, found = choose_threshold(actual, rows.scores), expected(rule, rows, np.arange(300) % 5, Terms())
        truth = norm.sf(threshold - 1)
        errors.append([rows.counts().at(threshold).recall - truth, found.recall.value - truth])
        held.append(found.recall.low <= truth <= found.recall.high)
    flattered, fair = np.mean(errors, axis=0)
    assert abs(fair) < 0.02 < flattered
    assert np.mean(held) >= 0.92


def test_a_budget_of_alerts_is_for_all_folds_together():
    rows, folds = scored_rows(), np.arange(1000) % 2
    assert expected(parse_rule("alerts:100"), rows, folds, Terms()) == expected(
        parse_rule("alerts:10%"), rows, folds, Terms()
    )


def test_the_range_of_a_threshold_is_that_of_its_order_statistic():
    actual = np.repeat([1.0, 0], 400)
    rows = Scored(actual, np.random.default_rng(0).normal(actual))
    low, high = threshold_range(parse_rule("recall:0.5"), rows, Terms())
    assert low < choose_threshold(actual, rows.scores, "recall:0.5") < high
    assert high - low == pytest.approx(2 * 1.96 * np.sqrt(np.pi / 2 / 400), rel=0.3)
    assert threshold_range(parse_rule("0.3"), rows, Terms()) == (0.3, 0.3)
