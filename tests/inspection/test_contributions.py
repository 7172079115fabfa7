import doctest
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC

import engine
from engine import ForestClassifier, ForestRegressor, InputError, contributions
from engine.api import explaining
from engine.inspection.background import Background
from engine.inspection.forest_credits import ForestSampler
from engine.inspection.shapley import shapley_values
from engine.inspection.walks import WalkSampler
from tests.inspection.oracles import exact_shapley, leading_share
from tests.tables import claims


@pytest.fixture(scope="module")
def forest():
    noise = pd.DataFrame(np.random.default_rng(1).normal(size=(1200, 2)), columns=["a", "b"])
    X = claims().join(noise).assign(constant=1.0)
    y = X.pop("outcome") == "fraud"
    return ForestClassifier(n_estimators=150, random_state=0).fit(X[100:], y[100:]), X


@pytest.mark.parametrize("size", [30, 200])
def test_the_leading_reason_is_that_of_brute_force_and_rows_add_up(forest, size):
    model, X = forest
    rows, background = X[:60], X[-size:]
    found = contributions(model, rows, background)
    true = exact_shapley(model.score_encoded, model.encode(rows), model.encode(background))
    assert leading_share(found.to_numpy(), true) >= 0.95
    gap = model.score_rows(rows) - model.score_rows(background).mean()
    np.testing.assert_allclose(found.sum(axis=1), gap, atol=1e-14)
    assert (found["constant"] == 0).all()


@pytest.mark.parametrize("column_of", [[0, 1, 2, 3, 4, 5], [0, 1, 2, 0, 1, 3]])
def test_a_forests_credits_are_exact_once_every_tree_meets_every_row(forest, column_of):
    table, column_of = forest[1], np.array(column_of)
    model = ForestRegressor(n_estimators=5, random_state=0).fit(table, table["amount"] * (table["region"] == "West"))
    X, score = model.encode(table), model.score_encoded
    sampler = ForestSampler(model.trees_, Background.of(score, X[-40:]), column_of, 0)
    true = exact_shapley(score, X[:20], X[-40:], column_of)
    np.testing.assert_allclose(sampler.credits(X[:20], np.ones_like(true, dtype=bool), 0), true, atol=1e-7)


@pytest.mark.parametrize("wrapped", [False, True])
def test_a_row_gets_the_same_values_alone_or_among_others(forest, wrapped):
    model, X = forest
    model = make_pipeline(model) if wrapped else model
    together, alone = (contributions(model, rows, X[-300:]) for rows in (X[:9], X[7:8]))
    pd.testing.assert_frame_equal(together[7:8], alone, check_exact=True)
    assert not contributions(model, X[7:8], X[-300:], random_state=1).equals(alone)


@given(st.integers(1, 6), st.integers(1, 9), st.integers(0, 99))
def test_values_are_exact_where_columns_interact_only_in_pairs(inputs, size, seed):
    rng = np.random.default_rng(seed)
    rows, typical, pairs = rng.integers(3, size=(3, inputs)), rng.integers(3, size=(size, inputs)), rng.random((6, 6))
    column_of = np.unique(rng.integers(inputs, size=inputs), return_inverse=True)[1]

    def score(X):
        return ((X @ pairs[:inputs, :inputs]) * X).sum(axis=1)

    found = shapley_values(score, rows, WalkSampler([score], Background.of(score, typical), column_of, 0))
    np.testing.assert_allclose(found, exact_shapley(score, rows, typical, column_of), atol=1e-10)


def test_weights_count_in_the_background():
    rng = np.random.default_rng(0)
    typical = rng.random((3000, 3))
    weights, total = typical[:, 0] ** 3, lambda X: X.sum(axis=1)
    sampler = WalkSampler([total], Background.of(total, typical, weights), np.arange(3), 0)
    found = shapley_values(total, np.ones((1, 3)), sampler)
    np.testing.assert_allclose(found[0], 1 - np.average(typical, axis=0, weights=weights), atol=0.015)


@pytest.mark.parametrize("last", [LogisticRegression(), LinearSVC(), Ridge()])
def test_any_pipeline_gets_its_columns_as_they_were_typed(last):
    X = claims(300).dropna().astype({"age": int})
    y = X.pop("outcome") == "fraud"
    model = make_pipeline(make_column_transformer((OneHotEncoder(), ["region"]), remainder=StandardScaler()), last)
    model.fit(X, y)

    def score(cells):
        rows = pd.DataFrame(cells, columns=X.columns)
        if hasattr(model, "predict_proba"):
            return model.predict_proba(rows)[:, 1]
        return getattr(model, "decision_function", model.predict)(rows)

    found = contributions(model, X[:3], X[-20:].iloc[:, ::-1])
    assert found.index.equals(X.index[:3])
    np.testing.assert_allclose(found, exact_shapley(score, X[:3].to_numpy(), X[-20:].to_numpy()), atol=2e-3)


@pytest.mark.parametrize("model", ["logistic", LogisticRegression()])
def test_a_predictor_is_explained_on_its_calibrated_score_in_the_users_columns(model):
    table = claims(400).assign(opened=pd.date_range("2024-01-01", periods=400).astype(str))
    options = {"calibration": "sigmoid", "split": "stratified", "evaluate": "holdout"}
    predictor = engine.analyse(table, "outcome", models={"mine": model}, **options).predictor("mine")
    rows, background = table[5:9], table[-50:]
    found = contributions(predictor, rows, background)
    assert set(found.columns) == {"amount", "age", "region", "opened"}
    assert found.index.equals(rows.index)
    gap = predictor.predict_proba(rows)[:, 1] - predictor.predict_proba(background)[:, 1].mean()
    np.testing.assert_allclose(found.sum(axis=1), gap, atol=1e-12)


def test_arrays_serve_too_and_bad_input_is_named():
    X = np.random.default_rng(0).normal(size=(50, 3))
    line = Ridge().fit(X, X @ [1, 2, 3])
    np.testing.assert_allclose(contributions(line, X[:2], X), (X[:2] - X.mean(axis=0)) * line.coef_)
    assert contributions(line, X[:0], X).shape == (0, 3)
    for model, rows, background, cause in (
        (line, X[0], X, "For one row"),
        (line, X, X[:, :2], "same columns"),
        (line, X, X[:0], "at least one row"),
        (LogisticRegression().fit(X, np.arange(50) % 3), X, X, "3 classes"),
    ):
        with pytest.raises(InputError, match=cause):
            contributions(model, rows, background)


def test_the_docstrings_example_runs(monkeypatch):
    monkeypatch.setitem(sys.modules, "skewlens", engine)
    failed, attempted = doctest.testmod(explaining)
    assert attempted > 0 == failed
