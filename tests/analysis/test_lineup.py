import gc
import weakref
from dataclasses import replace

import pytest

from engine.analysis.lineup import MOST_VARIANTS, SPARE_FITS
from engine.errors import InputError
from engine.palette import model_colour
from engine.training.description import describe
from engine.training.sampling import Sampling
from engine.training.variant import Search, Variant
from tests.tables import claims, finish, fitted, loaded


def linear(alpha):
    return Variant(f"alpha {alpha}", "logistic", {"alpha": alpha})


def names(analysis):
    return [result.name for result in analysis.results()]


def test_renaming_or_adding_refits_nothing_and_an_edit_refits_one():
    analysis = fitted(claims(300), linear(1), linear(2))
    first, second = (result.run for result in analysis.results())
    analysis.edit(analysis.variants[0], replace(linear(1), name="Renamed"))
    analysis.edit(analysis.variants[1], linear(3))
    assert names(analysis) == ["Renamed"]
    analysis.add(linear(2))
    runs = [result.run for result in finish(analysis).results()]
    assert [run is first or run is second for run in runs] == [True, False, True]


def test_changing_the_data_hides_results_and_changing_it_back_returns_them():
    analysis = fitted(claims(300), linear(1))
    question, run = analysis.question, analysis.results()[0].run
    for change in ({"seed": 1}, {"exclude": ("age",)}, {"positive": ("ok",)}, {"target": "no such column"}):
        analysis.ask(**vars(question) | change)
        assert analysis.results() == []
    assert "no such column" in analysis.problem.text
    analysis.ask(**vars(question))
    assert analysis.results()[0].run is run


def test_a_refused_file_or_setting_loses_nothing():
    analysis = fitted(claims(300), linear(1))
    with pytest.raises(InputError):
        analysis.reread(header_row=9999)
    with pytest.raises(InputError, match="Ridge penalty"):
        analysis.edit(analysis.variants[0], linear(-1))
    assert names(analysis) == ["alpha 1"]


def test_one_failure_or_cancellation_leaves_the_others(held_fits):
    analysis = loaded(claims(300), linear(13), linear(7), linear(1))
    analysis.fit()
    analysis.cancel([analysis.variants[1]])
    analysis.fitting.wait()
    failed, cancelled = (analysis.state.failures[name] for name in ("alpha 13", "alpha 7"))
    assert (failed.code, cancelled.code, names(analysis)) == ("unexpected", "cancelled", ["alpha 1"])
    assert "unlucky" in failed.text
    analysis.fit(retry=False)
    assert analysis.running() == []


@pytest.mark.usefixtures("held_fits")
def test_changing_the_data_in_mid_fit_stops_the_fit():
    analysis = loaded(claims(300), linear(7))
    analysis.fit()
    ((_, activity),) = analysis.running()
    analysis.ask(seed=5)
    activity.wait()
    assert (activity.state, analysis.state.fits) == ("cancelled", {})


def test_fifty_refits_keep_a_bounded_number_of_runs_and_datasets():
    analysis, runs, datasets = loaded(claims(200), linear(1)), [], []
    for seed in range(50):
        analysis.ask(seed=seed)
        runs.append(weakref.ref(finish(analysis).results()[0].run))
        datasets.append(weakref.ref(analysis.dataset))
    gc.collect()
    assert sum(run() is not None for run in runs) == SPARE_FITS + 1
    assert [dataset() for dataset in datasets if dataset()] == [analysis.last_undo.basis.dataset, analysis.dataset]


def test_variants_of_one_model_get_their_own_names_and_colours():
    variants = loaded(claims(200), *["logistic"] * 3).variants
    assert [variant.name for variant in variants] == ["logistic", "logistic 2", "logistic 3"]
    assert len({variant.colour for variant in variants}) == 3


def test_a_name_says_only_what_was_done():
    analysis = loaded(claims(200))
    smote = analysis.add(Variant("Tree", "tree").resampled(Sampling("smote")))
    tuned = analysis.add(replace(smote, search=Search(2)).named_after(smote))
    again = analysis.add(tuned)
    assert [smote.name, tuned.name, again.name] == ["Tree + SMOTE", "Tree + SMOTE tuned", "Tree + SMOTE tuned 2"]
    assert smote.resampled(Sampling("under")).name == "Tree + Undersampling"
    assert analysis.edit(smote, replace(smote, sampling=Sampling())).name == "Tree"
    assert analysis.edit(again, replace(again, search=None)).name == "Tree + SMOTE"
    assert describe(tuned, analysis.dataset) == "SMOTE · To be tuned"
    assert "no effect" in describe(replace(smote, sampling=Sampling("smote", 0.02)), analysis.dataset)


def test_the_answer_on_resampling_goes_with_the_model_that_it_was_about():
    analysis = fitted(claims(300), linear(1))
    analysis.start_study(analysis.state.unsampled, [Sampling("weights")])
    analysis.studying.wait()
    assert analysis.state.current_study is not None
    analysis.edit(analysis.variants[0], replace(linear(1), params={"alpha": 50}))
    assert finish(analysis).state.current_study is None


def test_every_model_has_a_colour_of_its_own():
    variants = loaded(claims(200), *["logistic"] * MOST_VARIANTS).variants
    assert len({model_colour(variant.colour) for variant in variants}) == MOST_VARIANTS
