"""What every estimator promises, whatever its method."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from imblearn.under_sampling import RandomUnderSampler
from sklearn.base import clone, is_classifier
from sklearn.metrics import roc_auc_score
from sklearn.utils.estimator_checks import check_estimator

from benchmarks.driving import ROOT
from engine.errors import Cancelled, InputError
from engine.models.registry import MODEL_KEYS, model_spec
from engine.models.rows import TrainingRows
from engine.native_threads import one_native_thread
from engine.progress import Monitor
from engine.storage import codec
from engine.training.sampling import Sampling
from tests.tables import QUICK, claims

FRAME = claims(900)
X, FRAUD = FRAME.drop(columns="outcome"), (FRAME["outcome"] == "fraud").to_numpy().astype(int)

REPEATS_DIFFER = "A row of weight 2 is drawn, held out and counted towards node sizes as one row; two copies are two."
EXPECTED_FAILURES = {"check_sample_weight_equivalence_on_dense_data": REPEATS_DIFFER}


@pytest.fixture(params=[(key, task) for key in MODEL_KEYS for task in ("classification", "regression")], ids="-".join)
def model(request):
    key, task = request.param
    return model_spec(key).estimator(task)(**QUICK.get(key, {}), random_state=0)


@one_native_thread()
def test_passes_scikit_learns_checks(model):
    outcomes = check_estimator(model, expected_failed_checks=EXPECTED_FAILURES, on_fail=None, on_skip=None)
    assert len(outcomes) > 40
    assert {item["check_name"]: item["exception"] for item in outcomes if item["status"] == "failed"} == {}


def test_learns_from_text_and_missing_cells(model):
    fresh = claims(3000, seed=1)
    scores = model.fit(X, FRAUD).score_rows(fresh.drop(columns="outcome"))
    assert roc_auc_score(fresh["outcome"] == "fraud", scores) > 0.62


def test_scores_unseen_levels_and_gaps_in_columns_that_had_none(model):
    odd = pd.DataFrame({"amount": [np.nan, 1e12, 900], "age": [np.nan, -5, 40], "region": ["Atlantis", None, "Nord"]})
    scores = model.fit(X, FRAUD).score_rows(odd)
    assert np.isfinite(scores).all()
    assert not is_classifier(model) or ((scores >= 0) & (scores <= 1)).all()


def test_a_row_scores_the_same_alone_as_among_others(model):
    together = model.fit(X, FRAUD).score_rows(X)
    assert [model.score_rows(X.iloc[[row]])[0] for row in range(0, 900, 97)] == list(together[::97])


def test_weights_shift_the_scores_and_a_zero_weight_removes_a_row(model):
    plain = clone(model).fit(X, FRAUD).score_rows(X)
    boosted = clone(model).fit(X, FRAUD, np.where(FRAUD, 4.5, 0.75)).score_rows(X)
    assert boosted.mean() > plain.mean() + 0.05
    padded = clone(model).fit(pd.concat([X, X]), np.r_[FRAUD, 1 - FRAUD], np.repeat([1.0, 0.0], len(X)))
    np.testing.assert_array_equal(padded.score_rows(X), plain)


@pytest.mark.parametrize(
    "columns",
    [X[["amount"]], X.assign(twin=X["amount"], constant=1.0, same="a", empty=np.nan, flag=X["age"] > 40)],
    ids=["one column", "twin, constant and empty columns"],
)
def test_copes_with_awkward_columns(model, columns):
    assert roc_auc_score(FRAUD, model.fit(columns, FRAUD).score_rows(columns)) > 0.62


def test_with_nothing_to_learn_from_gives_the_mean(model):
    blank = pd.DataFrame({"constant": np.ones(len(X))})
    np.testing.assert_allclose(model.fit(blank, FRAUD).score_rows(blank), FRAUD.mean(), atol=0.03)


def test_the_same_seed_gives_the_same_result_across_threads(model):
    alone = clone(model)
    if "n_jobs" in alone.get_params():
        alone.set_params(n_jobs=1)
    expected = alone.fit(X, FRAUD).score_rows(X)
    with ThreadPoolExecutor(3) as pool:
        for scores in pool.map(lambda _: clone(model).fit(X, FRAUD).score_rows(X), range(3)):
            np.testing.assert_array_equal(scores, expected)


def test_survives_saving(model):
    model.fit(X, FRAUD)
    reopened = codec.loads(codec.dumps(model))
    np.testing.assert_array_equal(reopened.score_rows(X), model.score_rows(X))
    assert reopened.get_params() == model.get_params()


def test_stops_when_cancelled_in_mid_fit(model, monkeypatch):
    heard, fit = [], type(model)._fit

    def listen_inside(self, rows):
        fit(self, replace(rows, monitor=Monitor(cancel_once_under_way)))

    def cancel_once_under_way(done, _):
        heard.append(done)
        if done > 0.06:
            raise Cancelled

    monkeypatch.setattr(type(model), "_fit", listen_inside)
    with pytest.raises(Cancelled):
        model.fit(X, FRAUD)
    assert max(heard[:-1]) <= 0.06 < heard[-1] < 0.9


def test_help_names_every_parameter_and_attribute(model):
    _, parameters, attributes, _ = re.split(r"\n(?:Parameters|Attributes|Examples)\n-+\n", type(model).__doc__)
    assert set(re.findall(r"^(\w+) : ", parameters, re.MULTILINE)) == set(model.get_params())
    fitted = {name for name in dir(model.fit(X, FRAUD)) if name.endswith("_") and not name.startswith("_")}
    assert set(re.findall(r"^\w+$", attributes, re.MULTILINE)) == fitted


@pytest.mark.parametrize("key", MODEL_KEYS)
def test_takes_a_sampler_from_imbalanced_learn(key):
    model = model_spec(key).classifier(**QUICK.get(key, {}), random_state=0)
    sampler = RandomUnderSampler(sampling_strategy={"no": 60})
    scores = model.fit(X, np.where(FRAUD, "yes", "no"), sampler=sampler).score_rows(X)
    assert scores.mean() > 0.3 > 2 * FRAUD.mean()
    assert roc_auc_score(FRAUD, scores) > 0.62
    assert not hasattr(sampler, "sample_indices_")


@pytest.mark.parametrize("key", ["tree", "prim", "mlp", "boosting"])
def test_inner_choices_are_judged_on_real_rows_of_other_groups(key, monkeypatch):
    divide, seen = TrainingRows.divide, []

    def spy(rows, fold):
        fit, held = divide(rows, fold)
        seen.append((rows.splitter.groups[fit.index], rows.splitter.groups[held.index], fit.synthetic, held.synthetic))
        return fit, held

    monkeypatch.setattr(TrainingRows, "divide", spy)
    model = model_spec(key).classifier(**QUICK.get(key, {}), random_state=0)
    model.fit(X, FRAUD, groups=np.arange(len(X)) // 3, sampler=Sampling("smote"))
    assert seen
    for fitted_groups, held_groups, made_to_fit, made_to_judge in seen:
        assert not set(fitted_groups) & set(held_groups)
        assert made_to_fit is not None
        assert made_to_judge is None


def test_every_setting_has_a_spec_that_accepts_its_default(model):
    defaults = type(model)().get_params()
    assert {parameter.name for parameter in model.parameters} == defaults.keys() - {"random_state", "n_jobs"}
    for parameter in model.parameters:
        assert parameter.accepts(defaults[parameter.name])
        with pytest.raises(InputError, match=parameter.name):
            clone(model).set_params(**{parameter.name: "nonsense"}).fit(X, FRAUD)


def test_settings_that_would_exhaust_memory_are_refused():
    wide = np.random.default_rng(0).random((20_000, 4))
    forest = model_spec("forest").regressor()
    most_trees = next(item.high for item in forest.parameters if item.name == "n_estimators")
    with pytest.raises(InputError, match="GB of memory"):
        forest.set_params(n_estimators=int(most_trees)).fit(np.tile(wide, (100, 1)), np.tile(wide[:, 0], 100))


def test_the_engine_imports_neither_streamlit_nor_keras():
    program = (
        "import re, sys, pkgutil, importlib, engine\n"
        "[getattr(engine, name) for name in engine.__all__]\n"
        "assert not {'keras', 'jax'} & set(sys.modules)\n"
        "names = [module.name for module in pkgutil.walk_packages(engine.__path__, 'engine.')]\n"
        "[importlib.import_module(name) for name in names if not re.search(r'[.]__|[.]mlp[.]|top_level', name)]\n"
        "assert 'streamlit' not in sys.modules\n"
    )
    assert subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=False).returncode == 0


def test_times_count_by_their_order_however_they_are_spelled():
    order = np.random.default_rng(0).permutation(len(X))
    dates = pd.Series(pd.Timestamp("2024-01-01", tz="Europe/Oslo") + pd.to_timedelta(order, "D"))
    tree = model_spec("tree").classifier(random_state=0)
    spellings = (order, dates, dates.dt.strftime("%Y-%m-%d"), None)
    *curves, shuffled = (tree.fit(X, FRAUD, times=times).curve_.held_out.tolist() for times in spellings)
    assert curves[0] == curves[1] == curves[2] != shuffled


@pytest.mark.parametrize(
    ("task", "options", "message"),
    [
        ("classification", {"times": ["soon"] * len(X)}, "times must be numbers"),
        ("classification", {"sampler": "smote"}, "must be a Sampling"),
        ("regression", {"sampler": Sampling("smote")}, "numeric target has none"),
    ],
)
def test_options_that_make_no_sense_are_named(task, options, message):
    with pytest.raises(InputError, match=message):
        model_spec("tree").estimator(task)().fit(X, FRAUD, **options)
