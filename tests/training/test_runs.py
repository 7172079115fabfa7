from dataclasses import replace

import numpy as np
import pytest

from engine import choose_threshold
from engine.models.registry import MAIN_MODELS
from engine.progress import Monitor
from engine.training import jobs
from engine.training.run import fit_variant
from engine.training.sampling import Sampling
from engine.training.study import study_sampling
from engine.training.tuning import searched_parameters
from engine.training.variant import Search, Variant
from engine.training.workers import Threads
from tests.tables import claims, finish, fitted, loaded, quick

TUNED = quick("forest", name="tuned", search=Search(6))
RESAMPLED = quick("tree", name="resampled", sampling=Sampling("smote"), calibration="isotonic")


@pytest.mark.parametrize("variant", [*map(quick, MAIN_MODELS), TUNED, RESAMPLED], ids=lambda variant: variant.name)
def test_neither_held_back_labels_nor_the_number_of_workers_change_a_run(variant):
    dataset = loaded(claims(700), reserved_share=0.2).dataset
    altered = dataset.y.copy()
    held_back = np.r_[dataset.test, dataset.reserved]
    altered[held_back] = 1 - altered[held_back]
    first = fit_variant(dataset, variant, Threads(1), Monitor())
    second = fit_variant(replace(dataset, y=altered), variant, Threads(3), Monitor())
    np.testing.assert_array_equal(first.raw, second.raw)
    assert (first.params, first.trials) == (second.params, second.trials)
    assert not set(first.fitted_rows) & set(held_back)
    if variant is RESAMPLED:
        np.testing.assert_array_equal(first.correction(first.raw), second.correction(second.raw))


@pytest.mark.parametrize("key", ["tree", "prim"])
@pytest.mark.parametrize("seed", range(3))
def test_a_validation_threshold_flags_a_like_share_with_the_final_model(key, seed):
    (result,) = fitted(claims(4000, seed), key, test_share=0.6).results()
    validation, test = result.scored("validation"), result.scored("test")
    threshold = choose_threshold(validation.actual, validation.scores, "youden")
    assert (test.scores > threshold).mean() == pytest.approx((validation.scores > threshold).mean(), abs=0.045)


def test_a_large_table_is_validated_by_the_very_model_that_is_kept():
    analysis = fitted(claims(30_000), "logistic")
    (result,) = analysis.results()
    rows = result.rows("validation")
    assert len(rows) == pytest.approx(jobs.HELD_OUT_SHARE * len(analysis.dataset.train), abs=2)
    assert not set(rows) & set(result.fitted_rows)
    np.testing.assert_array_equal(result.scored("validation").scores, result.score(analysis.dataset.X.iloc[rows]))


def test_a_search_starts_from_the_variant_and_keeps_its_best_trial():
    start = Variant("tuned", "logistic", {"alpha": 1e5}, search=Search(8))
    (result,) = fitted(claims(600), start).results()
    trials = result.run.trials
    best = max(trials, key=lambda trial: trial.score)
    assert (len(trials), trials[0].params) == (8, {"alpha": 1e5})
    assert result.model.alpha == best.params["alpha"] < 1e5


def test_a_search_ends_when_its_time_is_up():
    (result,) = fitted(claims(300), Variant("tuned", "logistic", search=Search(1000, seconds=1e-6))).results()
    assert len(result.run.trials) == 4


def test_a_search_runs_again_when_its_rows_become_test_rows():
    analysis = fitted(claims(600), Variant("tuned", "logistic", search=Search(4)))
    before = analysis.results()[0].run.trials
    analysis.ask(test_share=0.5)
    assert finish(analysis).results()[0].run.trials != before


@pytest.mark.parametrize("key", MAIN_MODELS)
@pytest.mark.parametrize("task", ["classification", "regression"])
def test_every_search_range_holds_valid_settings(key, task):
    parameters = searched_parameters(Variant(key, key), task)
    assert parameters
    assert all(parameter.accepts(value) for parameter in parameters for value in parameter.search)


def test_the_study_finds_no_help_where_the_plain_model_is_right():
    dataset = loaded(claims(1500)).dataset
    study = study_sampling(
        dataset, {"Linear": quick("logistic")}, [Sampling("over"), Sampling("smote")], Threads(), Monitor()
    )
    plain, *tried = study.cells
    assert study.sentence().startswith("No:")
    for cell in tried:
        assert cell.recall > plain.recall + 0.3
        assert cell.moved_recall == pytest.approx(cell.recall, abs=0.06)


def test_the_study_finds_help_where_the_plain_model_ignores_the_rare_class():
    dataset = loaded(claims(3000, shift=-3.6)).dataset
    textbook = Variant("Tree", "tree", {"prune_by": "misclassification", "cv_rule": "one_se"})
    study = study_sampling(dataset, {"Tree": textbook}, [Sampling("weights")], Threads(), Monitor())
    assert study.sentence().startswith("Yes, for Tree: Class weights lifts")
