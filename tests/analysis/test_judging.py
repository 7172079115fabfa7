"""Which model is recommended, when a winner is named, and what a rule should give on new rows."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ks_2samp
from sklearn.metrics import roc_auc_score

from engine import Costs, explore
from engine.evaluation.ranking import verdict_of
from engine.evaluation.tables import leaderboard, scores_table, threshold_table
from engine.exports.documents import report_of, results_of
from tests.tables import claims, fitted


def two_scores(rows=6000):
    """`broad` ranks better overall, and `sharp` finds most positives with hardly a false alarm."""
    rng = np.random.default_rng(0)
    y = rng.random(rows) < 0.02
    return y, {"broad": rng.normal(1.9 * y), "sharp": rng.normal(6.0 * y * (rng.random(rows) < 0.7))}


@pytest.mark.parametrize(
    ("options", "best"),
    [
        ({}, "broad"),
        ({"costs": Costs(fn=10)}, "sharp"),
        ({"rule": "recall:0.5"}, "sharp"),
        ({"rule": "recall:0.95"}, "broad"),
    ],
)
def test_the_recommendation_and_the_leaderboard_go_by_the_users_objective(options, best):
    y, scores = two_scores()
    assert roc_auc_score(y, scores["broad"]) > roc_auc_score(y, scores["sharp"])
    view = explore(y, scores, **options)
    assert view.results()["recommended"] == leaderboard(view._evaluation, "test")["Model"][0] == best


def test_results_and_exports_hold_intervals_ks_calibration_and_net_benefit():
    y, scores = two_scores()
    view = explore(y, chances := 1 / (1 + np.exp(4 - scores["broad"])), costs=Costs(fn=10))
    figures = view.results()["models"]["scores"]
    assert figures["ks"] == pytest.approx(ks_2samp(chances[y], chances[~y]).statistic)
    assert figures["intervals"]["calibration_slope"][0] < 1.9 < figures["intervals"]["calibration_slope"][1]
    for measure in ("roc_auc", "cost"):
        assert figures["intervals"][measure][0] < figures[measure] < figures["intervals"][measure][1]
    row = threshold_table(view._evaluation, "test").iloc[5800]
    odds = row["threshold"] / (1 - row["threshold"])
    assert row["net_benefit"] == pytest.approx((row["tp"] - odds * row["fp"]) / len(y))
    assert row["recall_low"] < row["recall"] < row["recall_high"]


def test_no_winner_is_named_until_the_user_says_what_an_imported_model_never_saw():
    table = claims(1600)
    table["vendor"] = (table["outcome"] == "fraud") + np.random.default_rng(0).normal(0, 0.4, len(table))
    analysis = fitted(table, "logistic", scores=("vendor",))
    assert (verdict_of(analysis.evaluation, "test").leader, analysis.state.result().name) == (None, "logistic")
    assert "No winner yet" in report_of(analysis.state)
    analysis.ask(scores_unseen=True)
    assert (verdict_of(analysis.evaluation, "test").leader, analysis.state.result().name) == ("vendor", "vendor")


def test_a_small_study_tests_every_row_and_leads_with_what_the_rule_gives_elsewhere():
    analysis = fitted(table := claims(500), "logistic", evaluate="auto")
    exported, figures = scores_table(analysis.evaluation), results_of(analysis.state)["models"]["logistic"]
    assert (len(exported), set(exported["part"]), exported["fold"].nunique() >= 5) == (len(table), {"test"}, True)
    assert figures["tp"] == ((exported["logistic"] > figures["threshold"]) & (exported["actual"] == 1)).sum()
    assert figures["expected"]["recall"] != figures["tp"] / (figures["tp"] + figures["fn"])
    assert '<p class="summary">On rows that did not choose the threshold' in report_of(analysis.state)


def test_the_report_has_bands_calibration_and_columns_and_no_fit_times():
    weights = pd.Series(np.random.default_rng(0).uniform(1, 9, 1600))
    report = report_of(fitted(claims(1600).assign(w=weights), "logistic", weight="w").state)
    words = report[report.index("<main>") : report.index("</main>")]
    for expected in ("Score bands", "Are the probabilities right?", "leans most on amount", "by their weights"):
        assert expected in words
    assert "Fit time" not in words
    assert not pd.Series([words]).str.contains(r"\d\.\d{7}").any()
