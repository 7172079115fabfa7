"""Runs under cross-validation, row weights, a time split and reversed scores."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from engine.progress import Monitor
from engine.training.calibration import fit_calibrator, match_levels, match_scale
from engine.training.result import Result
from engine.training.run import fit_variant, import_scores
from engine.training.sampling import Sampling
from engine.training.variant import IMPORTED, Search, Variant
from engine.training.workers import Threads
from tests.data.tables import ask
from tests.tables import claims, quick

LOGISTIC = quick("logistic")


def result_of(dataset, variant):
    return Result("key", variant, fit_variant(dataset, variant, Threads(), Monitor()), dataset)


@pytest.mark.parametrize(
    "variant",
    [
        quick("forest"),
        quick("logistic", search=Search(2)),
        quick("logistic", sampling=Sampling("under"), calibration="isotonic"),
    ],
)
def test_a_folds_own_outcomes_play_no_part_in_its_scores(variant):
    dataset = ask(claims(300), evaluate="cv")
    dataset = replace(dataset, folds=dataset.folds % 3)
    own = dataset.folds == 0
    first, second = (result_of(replace(dataset, y=y), variant) for y in (dataset.y, np.abs(dataset.y - own)))
    np.testing.assert_array_equal(first.scored("test").scores[own], second.scored("test").scores[own])
    assert (first.scored("test").scores[~own] != second.scored("test").scores[~own]).any()
    np.testing.assert_array_equal(first.scored("test").scores, first.scored("validation").scores)
    assert len(first.fitted_rows) == 300


@pytest.mark.parametrize("sampling", ["none", "over"])
def test_out_of_fold_scores_of_a_tree_are_on_the_final_trees_levels(sampling):
    dataset = ask(claims(600, signal=2), evaluate="cv")
    result = result_of(dataset, quick("tree", sampling=Sampling(sampling)))
    np.testing.assert_array_equal(np.sort(result.scored("test").scores), np.sort(result.score(dataset.X)))


def test_cross_validation_finds_nothing_in_noise_although_the_final_model_has_learnt_it():
    dataset = ask(claims(600, signal=0, shift=-2), evaluate="auto")
    result = result_of(dataset, quick("forest"))
    assert (
        roc_auc_score(dataset.y, result.scored("test").scores) < 0.6 < roc_auc_score(dataset.y, result.score(dataset.X))
    )


@pytest.mark.parametrize("variant", [LOGISTIC, quick("forest"), quick("logistic", sampling=Sampling("smote"))])
def test_weights_bring_scores_to_the_base_rate_of_the_population(variant):
    population = claims(12_000, shift=-3.6)
    is_fraud = population.outcome == "fraud"
    frame = population.assign(w=np.where(is_fraud, 1000, 10_000))[is_fraud | (population.index % 10 == 0)]
    scored = result_of(ask(frame, weight="w"), variant).scored("test")
    assert np.average(scored.scores, weights=scored.weights) == pytest.approx(is_fraud.mean(), rel=0.25)


def test_weighted_calibration_is_scikit_learns():
    random = np.random.default_rng(0)
    scores = random.normal(size=20_000)
    actual = 1.0 * (random.logistic(size=20_000) < scores - 1)
    weights = np.where(actual == 1, 1, 9) * random.uniform(0.5, 1.5, 20_000)
    line = LogisticRegression(C=1e9).fit(scores[:, None], actual, weights)
    ours = fit_calibrator(actual, scores, weights, is_probability=False, isotonic=True)
    assert (ours.slope, ours.intercept) == pytest.approx((line.coef_[0, 0], line.intercept_[0]), abs=0.01)
    steps = IsotonicRegression().fit(scores, actual, weights)
    assert np.abs(ours(scores) - steps.predict(scores)).mean() < 0.001


def test_matched_levels_flag_the_same_weight():
    random = np.random.default_rng(0)
    weights, final = random.lognormal(size=2000), random.integers(0, 4, 2000) / 4
    matched = match_levels(random.random(2000) + np.log(weights), final, 0, weights)
    assert weights[matched > 0.3].sum() == pytest.approx(weights[final > 0.3].sum(), abs=weights.max())


def test_matching_scales_undoes_a_rising_distortion():
    shared, own = np.random.default_rng(0).random((2, 500))
    np.testing.assert_allclose(match_scale(own**2, shared**2, shared), own, atol=0.01)


def test_under_a_time_split_the_latest_validation_scores_are_the_kept_models_own():
    by_time = {"split": "time", "split_column": "week"}
    frame = claims(1200).assign(week=np.arange(1200) // 10)
    result = result_of(dataset := ask(frame, **by_time), LOGISTIC)
    latest = np.setdiff1d(dataset.train, result.fitted_rows)
    assert (latest.tolist(), len(result.rows("validation"))) == (list(range(750, 900)), 750)
    np.testing.assert_array_equal(result.run.scores[latest], result.score(dataset.X.iloc[latest]))
    assert len(result_of(refitted := ask(frame, **by_time, refit_latest=True), LOGISTIC).fitted_rows) == 900
    assert refitted.fingerprint != dataset.fingerprint


@pytest.mark.parametrize(("scale", "is_probability"), [(1, True), (850, False)])
def test_reversed_scores_are_turned_round_for_new_rows_too(scale, is_probability):
    frame = claims(800).assign(safety=lambda frame: scale * (1 - frame.amount.rank(pct=True)))
    (remedy,) = ask(frame, scores=("safety",)).notes[0].remedies
    dataset, variant = ask(frame, **remedy.changes), Variant("safety", IMPORTED, column="safety")
    result = Result("key", variant, import_scores(dataset, variant, frame.safety.to_numpy()), dataset)
    scored = result.scored("all")
    assert roc_auc_score(scored.actual, scored.scores) == pytest.approx(roc_auc_score(dataset.y, frame.amount))
    assert (scored.is_probability, dataset.notes) == (is_probability, ())
    np.testing.assert_array_equal(result.score(frame), scored.scores)
