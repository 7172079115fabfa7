import json
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from imblearn.under_sampling import RandomUnderSampler
from lightgbm import LGBMClassifier
from sklearn.base import clone, is_classifier
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import confusion_matrix, roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_info
from xgboost import XGBClassifier

from benchmarks.driving import ROOT
from engine import Costs, InputError, Sampling, TreeClassifier, analyse, choose_threshold, explore, load
from engine.cli import main
from tests.scores import scored_table
from tests.tables import claims

TABLE = claims(1600)
IS_FRAUD = TABLE["outcome"] == "fraud"
SCORED = scored_table()


def cells(figures):
    return [figures[cell] for cell in ("tn", "fp", "fn", "tp")]


def pipeline():
    numbers = make_pipeline(SimpleImputer(), StandardScaler())
    text = make_column_selector(dtype_exclude="number")
    columns = make_column_transformer((numbers, ["amount", "age"]), (OneHotEncoder(handle_unknown="ignore"), text))
    return make_pipeline(columns, LogisticRegression())


@pytest.mark.parametrize("weighted", [False, True])
def test_explore_judges_all_rows_as_scikit_learn_does_and_saves_the_same(tmp_path, weighted):
    weights = SCORED["amount"].fillna(1).abs() + 1 if weighted else None
    view = explore(SCORED["outcome"], SCORED[["crowded", "points"]], SCORED[["amount"]], weights, rule="recall:0.8")
    actual = SCORED["outcome"] == "fraud"
    for name, figures in view.results()["models"].items():
        threshold = choose_threshold(actual, SCORED[name], "recall:0.8", weights=weights)
        assert figures["threshold"] == threshold
        assert figures["roc_auc"] == pytest.approx(roc_auc_score(actual, SCORED[name], sample_weight=weights))
        expected = confusion_matrix(actual, SCORED[name] > threshold, sample_weight=weights).ravel()
        assert cells(figures) == pytest.approx(expected)
    assert load(view.save(tmp_path / "mine.skewlens")).results()["models"] == view.results()["models"]
    assert "outcome = fraud" in view.report(tmp_path / "report.html").read_text()


def test_explore_takes_the_two_columns_of_predict_proba():
    model = pipeline().fit(X := TABLE.drop(columns="outcome"), IS_FRAUD)
    probabilities = model.predict_proba(X)
    expected = roc_auc_score(IS_FRAUD, probabilities[:, 1])
    # As labels, 'fraud' sorts first, so its column would be the first.
    for actual, scores in ((IS_FRAUD, probabilities), (TABLE["outcome"], probabilities[:, ::-1])):
        assert explore(actual, scores).results()["models"]["scores"]["roc_auc"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([0, 1, 2], [0.1, 0.2, 0.3]), "two labels"),
        (([0, 1, None], [0.1, 0.2, 0.3]), "blanks"),
        (([0, 1, 0], [0.1, 0.2]), "as many"),
        (([0, 1, 0], [0.1, np.nan, 0.2]), "finite"),
        (([0, 1, 0], {}), "at least one"),
    ],
)
def test_explore_says_what_is_wrong_with_its_arrays(arguments, cause):
    with pytest.raises(InputError, match=cause):
        explore(*arguments)


def test_analyse_gives_what_run_writes_and_its_predictor_what_score_prints(tmp_path, capsys):
    TABLE.to_csv(file := tmp_path / "claims.csv", index=False)
    flags = "--target outcome --models tree,logistic --sampling under --cost fp=1 --cost fn=9 --set tree.max_depth=4"
    main(["run", str(file), "--out", str(tmp_path / "out"), *flags.split()])
    options = {"sampler": Sampling("under"), "costs": Costs(fn=9), "set": {"tree.max_depth": 4}}
    view = analyse(TABLE, "outcome", ["tree", "logistic"], **options)
    assert view.results() == json.loads((tmp_path / "out/results.json").read_text()) == load(tmp_path / "out").results()

    (new := claims(300, seed=9).iloc[:, ::-1]).to_csv(file, index=False)
    capsys.readouterr()
    main(["score", str(tmp_path / "out"), str(file), "--model", "logistic"])
    file.write_text(capsys.readouterr().out)
    printed, predictor = pd.read_csv(file), clone(pickle.loads(pickle.dumps(view.predictor("logistic"))))
    assert is_classifier(predictor)
    np.testing.assert_allclose(predictor.predict_proba(new)[:, 1], printed["score"])
    np.testing.assert_array_equal(predictor.predict(new), printed["flagged"])
    np.testing.assert_array_equal(predictor.predict(new.iloc[[7]]), printed["flagged"][[7]])


def test_a_pipeline_is_fitted_on_the_users_own_columns_and_our_training_rows():
    view = analyse(TABLE, "outcome", {"mine": pipeline(), "tree": TreeClassifier(max_depth=3)})
    dataset, X = view._state.basis.dataset, TABLE.drop(columns="outcome")
    by_hand = pipeline().fit(X.iloc[dataset.train], IS_FRAUD.iloc[dataset.train]).predict_proba(X)[:, 1]
    figures = view.results()["models"]
    assert figures["mine"]["roc_auc"] == pytest.approx(roc_auc_score(dataset.y[dataset.test], by_hand[dataset.test]))
    np.testing.assert_allclose(pickle.loads(pickle.dumps(view.predictor("mine"))).predict_proba(TABLE)[:, 1], by_hand)
    assert figures["tree"]["settings"] == {"max_depth": 3}


def test_bare_estimators_take_text_and_gaps_and_the_process_is_left_as_it_was():
    models = [
        LogisticRegression(),
        LinearSVC(),
        LGBMClassifier(n_estimators=20, verbose=-1),
        XGBClassifier(n_estimators=9),
    ]
    before = threadpool_info()
    view = analyse(TABLE, "outcome", models)
    assert [library for library in threadpool_info() if library in before] == before
    assert not hasattr(models[0], "coef_")
    for name, figures in view.results()["models"].items():
        assert figures["roc_auc"] > 0.65, name
        assert abs(view.predictor(name).predict_proba(TABLE)[:, 1].mean() - IS_FRAUD.mean()) < 0.04, name


def test_the_scores_of_ones_own_estimator_are_saved_and_it_says_that_the_estimator_is_not(tmp_path):
    view = analyse(TABLE, "outcome", {"mine": pipeline()})
    with pytest.warns(UserWarning, match="'mine' are saved, but not the estimator"):
        again = load(view.save(tmp_path / "mine.skewlens"))
    assert again.results() == view.results()
    with pytest.raises(InputError, match="not its estimator"):
        again.predictor("mine")


def test_a_sampler_of_imbalanced_learn_is_used_and_corrected_for():
    plain, sampled = (
        analyse(TABLE, "outcome", "logistic", sampler=s).predictor() for s in (None, RandomUnderSampler())
    )
    scores = sampled.predict_proba(TABLE)[:, 1]
    assert abs(scores.mean() - IS_FRAUD.mean()) < 0.02
    assert not np.allclose(scores, plain.predict_proba(TABLE)[:, 1], atol=0.01)


def test_a_number_is_predicted_too():
    view = analyse(TABLE.assign(cost=2 * TABLE["amount"] + TABLE["age"].fillna(0) ** 2), "cost", [Ridge(), "tree"])
    assert view.results()["models"]["Ridge"]["r2"] > 0.8
    assert view.predictor("tree").predict(TABLE).shape == (len(TABLE),)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"sead": 1}, "no option 'sead'"),
        ({"seed": -1}, "seed"),
        ({"models": [Ridge()]}, "must be a scikit-learn classifier"),
    ],
)
def test_analyse_refuses_what_it_cannot_use(options, cause):
    with pytest.raises(InputError, match=cause):
        analyse(TABLE, "outcome", **options)


def test_a_call_leaves_other_libraries_settings_alone():
    program = (
        "import csv, os, optuna, numpy, threadpoolctl, sklearn.ensemble, engine\n"
        "pools = {pool['filepath'] for pool in threadpoolctl.threadpool_info()}\n"
        "def look():\n"
        "    threads = [p['num_threads'] for p in threadpoolctl.threadpool_info() if p['filepath'] in pools]\n"
        "    return csv.field_size_limit(), optuna.logging.get_verbosity(), dict(os.environ), sorted(threads)\n"
        "before = look()\n"
        "engine.analyse('sample_data/ozone.csv', 'ozone', 'logistic', tune=2)\n"
        "assert look() == before, (look(), before)"
    )
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=True)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("scale", [1e-170, 1e197])
def test_an_extreme_unit_changes_no_figure_from_the_file_to_the_report(tmp_path, scale):
    table = claims(500).assign(cost=lambda rows: rows["amount"] + 9 * rows["age"].fillna(0))
    ordinary, view = (
        analyse(table.assign(cost=table["cost"] * by), "cost", "tree,logistic,blend") for by in (1, scale)
    )
    for name, figures in view.results()["models"].items():
        usual = ordinary.results()["models"][name]
        assert figures["r2"] == pytest.approx(usual["r2"], abs=0.01)
        assert figures["intervals"]["rmse"] == pytest.approx(
            np.multiply(usual["intervals"]["rmse"], scale), rel=0.1, abs=0
        )
    assert "clearly ahead" in view.report(tmp_path / "report.html").read_text()

    sampled = (
        analyse(TABLE.assign(amount=TABLE["amount"] * by), "outcome", "logistic", sampling="smote") for by in (1, scale)
    )
    usual, extreme = (each.results()["models"]["logistic"]["roc_auc"] for each in sampled)
    assert extreme == pytest.approx(usual, abs=0.01)
