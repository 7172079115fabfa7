import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import make_classification, make_friedman1
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.metrics import r2_score, roc_auc_score

from engine import ForestClassifier, ForestRegressor, Sampling, TreeRegressor
from engine.models.trees.draws import Draw, draw_rows
from tests.tables import claims


@pytest.fixture(scope="module")
def rare():
    X, y = make_classification(6000, 12, n_informative=5, weights=[0.9], shuffle=True, random_state=0)
    return X[:3000], y[:3000], X[3000:], y[3000:]


def test_ranks_as_well_as_scikit_learns_forest_and_finds_the_same_columns(rare):
    X, y, X_test, y_test = rare
    ours = ForestClassifier(100, random_state=0).fit(X, y)
    theirs = RandomForestClassifier(100, min_samples_split=7, oob_score=True, random_state=0).fit(X, y)
    found, expected = (roc_auc_score(y_test, model.predict_proba(X_test)[:, 1]) for model in (ours, theirs))
    assert found > expected - 0.01
    np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=0.02)
    assert ours.out_of_bag_.trees[-1] == 100
    assert ours.out_of_bag_.scores[-1] == pytest.approx(
        roc_auc_score(y, theirs.oob_decision_function_[:, 1]), abs=0.015
    )


def test_predicts_numbers_as_well_as_scikit_learns_forest():
    X, y = make_friedman1(3000, noise=1, random_state=0)
    ours = ForestRegressor(60, random_state=0).fit(X[:1500], y[:1500])
    theirs = RandomForestRegressor(60, max_features="sqrt", min_samples_split=4, random_state=0).fit(X[:1500], y[:1500])
    found = r2_score(y[1500:], ours.predict(X[1500:]))
    assert found > theirs.score(X[1500:], y[1500:]) - 0.01
    assert ours.out_of_bag_.scores[-1] == pytest.approx(found, abs=0.03)


def test_with_every_row_and_column_each_tree_is_the_single_tree():
    table = claims(3000)
    X, y, weight = table.drop(columns="amount"), table["amount"], np.linspace(0.5, 2, 3000)
    forest = ForestRegressor(2, max_features=None, bootstrap=False, max_samples=1.0, min_samples_split=30)
    tree = TreeRegressor(cv=None, min_samples_split=30, min_samples_leaf=1)
    np.testing.assert_allclose(forest.fit(X, y, weight).predict(X), tree.fit(X, y, weight).predict(X), rtol=1e-6)
    assert len(forest.out_of_bag_.trees) == 0


@pytest.mark.parametrize(
    ("settings", "share"),
    [
        ({}, 1 - np.exp(-1)),
        ({"max_samples": 0.3}, 1 - np.exp(-0.3)),
        ({"bootstrap": False}, 0.632),
        ({"bootstrap": False, "max_samples": 50}, 0.25),
    ],
)
def test_each_tree_draws_its_share_of_the_rows(settings, share):
    x = np.arange(200.0)[:, None]
    trees = ForestRegressor(40, min_samples_split=2, random_state=0, **settings).fit(x, x[:, 0]).trees_
    leaves = [len(trees.tree(position).leaves) for position in range(40)]
    assert np.mean(leaves) / 200 == pytest.approx(share, abs=0.015)
    assert (np.ptp(leaves) > 0) == settings.get("bootstrap", True)


@given(st.lists(st.floats(0.001, 50), min_size=2, max_size=12))
def test_rows_are_drawn_in_proportion_to_their_weight_within_each_stratum(weights):
    weight, copies = np.array(weights), np.empty(len(weights), dtype=np.int32)
    strata = [np.arange(first, len(weight), 2) for first in (0, 1)]
    draw_rows(Draw.of(strata, 200_000, True, weight), np.ones(1, dtype=np.uint64), copies)
    for stratum in strata:
        np.testing.assert_allclose(copies[stratum] / 200_000, weight[stratum] / weight[stratum].sum(), atol=0.005)


@pytest.mark.parametrize(("rows", "leaves"), [(10, 1), (11, 2)])
def test_a_node_of_rangers_size_is_not_split(rows, leaves):
    x = np.arange(rows)[:, None]
    forest = ForestClassifier(1, bootstrap=False, max_samples=1.0).fit(x, x[:, 0] == 0)
    assert len(forest.trees_.tree(0).leaves) == leaves


def test_a_classification_forest_counts_votes(rare):
    X, y, X_test, _ = rare
    settings = {"min_samples_split": 40, "min_evidence": 0, "random_state": 0}
    shares = ForestClassifier(15, **settings).fit(X, y).trees_
    scores = np.array([shares.tree(t).values[shares.tree(t).apply(X_test)] for t in range(15)])
    votes = ForestClassifier(15, voting="majority", **settings).fit(X, y)
    np.testing.assert_allclose(votes.score_rows(X_test), ((scores > 0.5) + (scores == 0.5) / 2).mean(axis=0))
    np.testing.assert_allclose(shares.score(X_test, threads=2), scores.mean(axis=0))
    assert votes.shifts_base_rate


@pytest.mark.parametrize("bootstrap", [True, False])
def test_a_balanced_draw_takes_as_many_of_each_class(bootstrap):
    forest = ForestClassifier(5, balanced=True, bootstrap=bootstrap).fit(np.zeros((500, 1)), np.arange(500) < 20)
    assert forest.score_rows([[0.0]]) == 0.5
    assert forest.shifts_base_rate


def test_copies_of_a_drawn_row_are_not_out_of_bag():
    rng = np.random.default_rng(0)
    forest = ForestClassifier(200, max_samples=0.2, random_state=0)
    curve = forest.fit(rng.normal(size=(1500, 4)), rng.random(1500) < 0.2, sampler=Sampling("over")).out_of_bag_
    assert curve.scores[-1] == pytest.approx(0.5, abs=0.06)


def test_the_out_of_bag_curve_is_marked_when_rows_have_kin(rare):
    X, y, *_ = rare
    ways = [{}, {"groups": np.arange(len(y)) // 3}, {"sampler": Sampling("smote")}]
    assert [ForestClassifier(2).fit(X, y, **way).out_of_bag_.optimistic for way in ways] == [False, True, True]


def test_constant_columns_do_not_use_up_the_columns_tried(rare):
    X, y, X_test, y_test = rare
    padded, padded_test = (np.pad(part, ((0, 0), (0, 200))) for part in (X, X_test))
    plain, wide = (ForestClassifier(50, max_features=3, random_state=0).fit(part, y) for part in (X, padded))
    assert roc_auc_score(y_test, wide.score_rows(padded_test)) > roc_auc_score(y_test, plain.score_rows(X_test)) - 0.01


def test_threads_do_not_change_the_forest(rare):
    X, y, *_ = rare
    alone, shared = (ForestClassifier(40, n_jobs=jobs, random_state=1).fit(X, y) for jobs in (1, 3))
    assert (alone.score_rows(X) == shared.score_rows(X)).all()
    assert (alone.out_of_bag_.scores == shared.out_of_bag_.scores).all()


def test_leaves_stay_large_where_the_classes_differ_only_by_noise():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(9000, 3))
    y = rng.random(9000) < 1 / (1 + np.exp(3 - X[:, 0]))
    ours, rangers = (
        ForestClassifier(60, random_state=0, **way).fit(X[:3000], y[:3000]) for way in ({}, {"criterion": "gini"})
    )
    assert len(ours.trees_.nodes) < 0.8 * len(rangers.trees_.nodes)
    assert (
        roc_auc_score(y[3000:], ours.score_rows(X[3000:]))
        > roc_auc_score(y[3000:], rangers.score_rows(X[3000:])) + 0.01
    )


def test_columns_that_matter_only_together_are_still_found():
    X = np.random.default_rng(0).integers(2, size=(5000, 12))
    y = (X[:, 0] ^ X[:, 1]) & (X[:, 2] ^ X[:, 3]) & X[:, 4]
    scores = ForestClassifier(60, random_state=0).fit(X[:4000], y[:4000]).score_rows(X[4000:])
    assert roc_auc_score(y[4000:], scores) > 0.995
