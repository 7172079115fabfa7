import gc
import threading
import weakref
from dataclasses import replace

import pytest

from engine.analysis.lineup import SPARE_RUNS
from engine.data.source import Source
from engine.errors import InputError
from engine.models.linear import LinearClassifier
from engine.training.variant import Variant
from tests.tables import claims, finish, fitted, loaded


@pytest.fixture
def held_fits(monkeypatch):
    """Linear fits with alpha 7 wait, reporting progress, until the event is set; those with alpha 13 fail."""
    release, fit = threading.Event(), LinearClassifier._fit

    def scripted(model, rows):
        if model.alpha == 13:
            raise ZeroDivisionError("unlucky")
        while model.alpha == 7 and not release.wait(0.01):
            rows.monitor.report(0.5)
        fit(model, rows)

    monkeypatch.setattr(LinearClassifier, "_fit", scripted)
    yield release
    release.set()


def linear(alpha):
    return Variant(f"alpha {alpha}", "logistic", {"alpha": alpha})


def names(analysis):
    return [result.name for result in analysis.results()]


def test_renaming_or_adding_refits_nothing_and_an_edit_refits_one():
    analysis = fitted(claims(300), linear(1), linear(2))
    first, second = (result.run for result in analysis.results())
    analysis.lineup.edit("alpha 1", replace(linear(1), name="Renamed"))
    analysis.lineup.edit("alpha 2", linear(3))
    assert names(analysis) == ["Renamed"]
    analysis.lineup.add(linear(2))
    runs = [result.run for result in finish(analysis).results()]
    assert [run is first or run is second for run in runs] == [True, False, True]


def test_changing_the_data_hides_results_and_changing_it_back_returns_them():
    analysis = fitted(claims(300), linear(1))
    question, run = analysis.question, analysis.results()[0].run
    for change in ({"seed": 1}, {"exclude": ("age",)}, {"positive": ("ok",)}, {"target": "no such column"}):
        analysis.ask(replace(question, **change))
        assert analysis.results() == []
    assert "no such column" in analysis.problem.text
    analysis.ask(question)
    assert analysis.results()[0].run is run


def test_a_refused_file_or_setting_loses_nothing():
    analysis = fitted(claims(300), linear(1))
    with pytest.raises(InputError):
        analysis.load(Source("empty.csv", b""))
    with pytest.raises(InputError, match="Ridge penalty"):
        analysis.lineup.edit("alpha 1", linear(-1))
    assert names(analysis) == ["alpha 1"]


def test_one_failure_or_cancellation_leaves_the_others(held_fits):
    analysis = loaded(claims(300), linear(13), linear(7), linear(1))
    analysis.fit()
    analysis.lineup.cancel([linear(7)])
    analysis.lineup.wait()
    failed, cancelled = map(analysis.lineup.activity, (linear(13), linear(7)))
    assert (failed.state, cancelled.state, names(analysis)) == ("failed", "cancelled", ["alpha 1"])
    assert "unlucky" in failed.problem
    analysis.fit(retry=False)
    assert analysis.lineup.running() == []


@pytest.mark.usefixtures("held_fits")
def test_changing_the_data_in_mid_fit_stops_the_fit():
    analysis = loaded(claims(300), linear(7))
    analysis.fit()
    ((_, activity),) = analysis.lineup.running()
    analysis.ask(replace(analysis.question, seed=5))
    activity.wait()
    assert (activity.state, analysis.lineup.runs) == ("cancelled", {})


def test_fifty_refits_keep_a_bounded_number_of_runs_and_datasets():
    analysis, runs, datasets = loaded(claims(200), linear(1)), [], []
    for seed in range(50):
        analysis.ask(replace(analysis.question, seed=seed))
        runs.append(weakref.ref(finish(analysis).results()[0].run))
        datasets.append(weakref.ref(analysis.dataset))
    gc.collect()
    assert sum(run() is not None for run in runs) == SPARE_RUNS + 1
    assert sum(dataset() is not None for dataset in datasets) == 1


def test_variants_of_one_model_get_their_own_names_and_colours():
    variants = loaded(claims(200), *["logistic"] * 3).lineup.variants
    assert [variant.name for variant in variants] == ["logistic", "logistic 2", "logistic 3"]
    assert len({variant.colour for variant in variants}) == 3
