import sqlite3
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from engine import Sampling, TreeClassifier, TreeRegressor
from engine.data.splitter import Splitter
from engine.models.rows import Sample
from engine.models.trees.sizing import losses_along
from tests.tables import claims

SAMPLES = Path(__file__).parents[2] / "sample_data"
UNPRUNED = {"cv": None, "ccp_alpha": 0.0}


def coarse(rows=3000, seed=0, gaps=0.0):
    """Few enough distinct values to be split exactly, and real weights, which leave no two gains tied."""
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 60, (rows, 5)).astype(float)
    y = np.sin(X[:, 0] / 9) + (X[:, 1] > 40) * X[:, 2] / 30 + rng.normal(size=rows)
    X[rng.random(X.shape) < gaps] = np.nan
    return X, y, rng.uniform(0.2, 3, rows)


@pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error"])
@pytest.mark.parametrize(
    "limit",
    [
        {"max_depth": 5},
        {"max_leaf_nodes": 17},
        {"min_samples_split": 200},
        {"min_impurity_decrease": 0.001},
        {"ccp_alpha": 0.002},
    ],
    ids=str,
)
@pytest.mark.parametrize("gaps", [0.0, 0.1])
def test_matches_scikit_learns_tree(criterion, limit, gaps):
    X, y, weight = coarse(gaps=gaps)
    settings = {"min_samples_leaf": 15, **limit}
    if criterion == "squared_error":
        ours = TreeRegressor(**UNPRUNED | settings).fit(X, y, weight)
        expected = DecisionTreeRegressor(**settings, random_state=0).fit(X, y, weight).predict(X)
    else:
        ours = TreeClassifier(criterion=criterion, **UNPRUNED | settings).fit(X, y > 1, weight)
        theirs = DecisionTreeClassifier(criterion=criterion, **settings, random_state=0).fit(X, y > 1, weight)
        expected = theirs.predict_proba(X)[:, 1]
    assert ours.get_n_leaves() > 4
    np.testing.assert_allclose(ours.score_rows(X), expected, atol=1e-9)


def test_the_pruning_sequence_is_scikit_learns():
    X, y, weight = coarse(400)
    ours = TreeRegressor(cv=None, min_samples_leaf=8).fit(X, y, weight)
    path = DecisionTreeRegressor(min_samples_leaf=8).cost_complexity_pruning_path(X, y, weight)
    np.testing.assert_allclose(np.unique(ours.grown_.strength), path.ccp_alphas, rtol=1e-7)
    np.testing.assert_allclose(ours.curve_.training, path.impurities[::-1])
    assert [len(ours.grown_.pruned(alpha).leaves) for alpha in ours.curve_.alphas] == ours.curve_.leaves.tolist()


@pytest.mark.parametrize(
    ("prune_by", "loss"),
    [
        ("roc_auc", lambda y, score: 1 - roc_auc_score(y, score)),
        ("squared_error", lambda y, score: np.mean((y - score) ** 2)),
        ("misclassification", lambda y, score: np.mean(y != (score > 0.5))),
    ],
)
def test_the_curve_equals_refitting_each_fold_at_each_alpha(prune_by, loss):
    X, y, _ = coarse(900)
    X, y, settings = X // 10, y > 0.8, {"prune_by": prune_by, "min_samples_leaf": 20, "random_state": 3}
    settings["smoothing"] = 20 * (prune_by == "roc_auc")
    curve = TreeClassifier(cv=3, **settings).fit(X, y).curve_
    folds = Splitter(len(y), y, seed=3).folds(3)
    for alpha, found in list(zip(curve.alphas, curve.held_out, strict=True))[1::3]:
        model = TreeClassifier(cv=None, ccp_alpha=alpha, **settings)
        losses = [loss(y[held], model.fit(X[fit], y[fit]).score_rows(X[held])) for fit, held in folds]
        assert found == pytest.approx(np.average(losses, weights=[len(fold.held) for fold in folds]))


def test_one_standard_error_keeps_a_smaller_tree_than_the_minimum():
    X, y, _ = coarse()
    best, modest = (TreeRegressor(cv_rule=rule, random_state=0).fit(X, y) for rule in ("minimum", "one_se"))
    curve = best.curve_
    assert best.get_n_leaves() == curve.leaves[curve.held_out.argmin()] > modest.get_n_leaves() > 1


@given(seed=st.integers(0, 10_000), levels=st.integers(2, 8))
def test_a_set_split_is_the_best_of_all_subsets(seed, levels):
    rng = np.random.default_rng(seed)
    codes, y, weight = rng.integers(0, levels, 80), rng.normal(size=80), rng.uniform(0.1, 2, 80)
    frame = pd.DataFrame({"kind": pd.Series(codes.astype(str)).mask(codes == 0)})
    model = TreeRegressor(max_depth=1, min_samples_leaf=1, level_penalty=0, **UNPRUNED).fit(frame, y, weight)

    def error(side):
        return (weight[side] * (y[side] - np.average(y[side], weights=weight[side])) ** 2).sum()

    sides = [np.isin(codes, chosen) for size in range(1, levels) for chosen in combinations(range(levels), size)]
    least = min(error(side) + error(~side) for side in sides)
    assert (weight * (y - model.predict(frame)) ** 2).sum() == pytest.approx(least)


def test_splitting_by_misclassification_finds_the_fewest_errors():
    X, y, _ = coarse(300)
    y = y > 0.3
    model = TreeClassifier(criterion="misclassification", max_depth=1, min_samples_leaf=1, **UNPRUNED).fit(X, y)
    wrong = [((column > cut) != y).sum() for column in X.T for cut in range(60)]
    assert (model.predict(X) != y).sum() == min(*wrong, len(y) - max(wrong))


def test_hundreds_of_meaningless_levels_do_not_hide_a_weak_signal():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"shop": rng.integers(0, 240, 4000).astype(str), "amount": rng.random(4000)})
    y = rng.random(4000) < 0.03 + 0.05 * (frame["amount"] > 0.7)
    first = [TreeClassifier(max_depth=1, level_penalty=level, **UNPRUNED).fit(frame, y).rules()[0] for level in (0, 1)]
    assert [rule.conditions[0].feature for rule in first] == [0, 1]


def test_levels_that_matter_are_still_found_among_hundreds():
    rng = np.random.default_rng(0)
    shop = rng.integers(0, 240, 12_000)
    frame, y = pd.DataFrame({"shop": shop.astype(str), "amount": rng.random(12_000)}), rng.random(12_000)
    model = TreeClassifier(random_state=0).fit(frame, y < np.where(shop % 10 == 0, 0.3, 0.02))
    assert roc_auc_score(shop % 10 == 0, model.score_rows(frame)) > 0.97


@pytest.mark.parametrize("share", [0.0004, 0.0031, 0.9987])
def test_a_rare_class_in_a_tail_is_cut_off_exactly(share):
    x = np.random.default_rng(0).lognormal(size=(50_000, 1))
    y = x[:, 0] > np.quantile(x, 1 - share)
    assert (TreeClassifier(cv=3, random_state=0).fit(x, y).predict(x) == y).all()


def test_six_positives_can_have_a_leaf_to_themselves():
    x = np.arange(400.0)[:, None]
    x[-6:] += 100
    assert TreeClassifier(random_state=0).fit(x, x[:, 0] > 400).predict(x).sum() == 6


def test_noise_is_mostly_pruned_to_the_root():
    rng = np.random.default_rng(0)
    fits = [TreeClassifier(random_state=0).fit(rng.normal(size=(1000, 4)), rng.random(1000) < 0.1) for _ in range(15)]
    assert sum(model.get_n_leaves() == 1 for model in fits) >= 10


def test_a_target_far_from_zero_gives_the_same_tree():
    X, y, _ = coarse(600)
    near, far = (TreeRegressor(random_state=0).fit(X, y + shift).predict(X) - shift for shift in (0, 1e9))
    np.testing.assert_allclose(far, near, atol=1e-4)


@pytest.mark.parametrize("sampling", ["none", "over", "smote"])
def test_rules_give_the_models_scores_in_python_and_in_sql(sampling):
    table, new = claims(), claims(seed=1).drop(columns="outcome")
    new.loc[::7, "region"], new.loc[::11, "amount"] = "Atlantis", np.nan
    sampler = None if sampling == "none" else Sampling(sampling)
    model = TreeClassifier(min_samples_leaf=3, **UNPRUNED).fit(table[new.columns], table["outcome"], sampler=sampler)
    rules, scores = model.rules(), model.score_rows(new)
    held = np.array([rule.holds(model.encode(new)) for rule in rules])
    assert len(rules) > 30
    assert (held.sum(axis=0) == 1).all()
    assert [rules[position].value for position in held.argmax(axis=0)] == scores.tolist()
    database = sqlite3.connect(":memory:")
    new.to_sql("claims", database)
    tests = (" AND ".join(condition.sql(model.schema_) for condition in rule.conditions) for rule in rules)
    cases = " ".join(f"WHEN {test} THEN {position}" for position, test in enumerate(tests))
    found = [position for (position,) in database.execute(f"SELECT CASE {cases} END FROM claims")]
    assert found == held.argmax(axis=0).tolist()


def test_ozone_splits_first_where_rpart_does():
    table = pd.read_csv(SAMPLES / "ozone.csv")
    model = TreeRegressor(random_state=0).fit(table.drop(columns="ozone"), np.cbrt(table["ozone"]))
    assert model.tree_.branch(1).text(model.schema_, say_missing=False) == "temperature ≤ 82.5"


def test_the_default_ranks_cancellations_where_the_textbooks_pruning_cannot():
    table = pd.read_csv(SAMPLES / "flight_cancellations.csv")
    day, y = pd.factorize(table.pop("date"))[0], table.pop("cancelled") == "yes"
    test, found = day % 4 == 0, {}
    for name, settings in {"default": {}, "textbook": {"prune_by": "misclassification", "cv_rule": "one_se"}}.items():
        model = TreeClassifier(random_state=0, **settings).fit(table[~test], y[~test], groups=day[~test])
        found[name] = roc_auc_score(y[test], model.score_rows(table[test]))
    assert found["textbook"] < 0.55
    assert found["default"] > 0.68


def test_smoothing_shortens_each_step_by_its_nodes_rows():
    table = claims(1500)
    X, y = table.drop(columns="outcome"), table["outcome"] == "fraud"
    plain, smooth = (TreeClassifier(ccp_alpha=0.001, smoothing=k, cv=None).fit(X, y) for k in (0, 30))
    tree, expected = plain.tree_, plain.tree_.values.copy()
    [rows] = tree.totals(plain.apply(X), np.ones(len(X)))
    for node, above in enumerate(tree.parent[1:], start=1):
        expected[node] = expected[above] + (tree.values[node] - tree.values[above]) * rows[above] / (rows[above] + 30)
    assert len(expected) > 15
    np.testing.assert_allclose(smooth.tree_.values, expected)


def test_each_sizes_average_precision_is_scikit_learns():
    table = claims(1500)
    X, y = table.drop(columns="outcome"), (table["outcome"] == "fraud").to_numpy(dtype=float)
    model = TreeClassifier(random_state=0).fit(X, y)
    grown, alphas, encoded = model.grown_, model.curve_.alphas, model.encode(X)
    judged = Sample(encoded, np.arange(len(y)), y, np.ones(len(y)))
    found = losses_along(grown, alphas, "roc_auc", judged, grown.tree.apply(encoded)).average_precision
    trees = map(grown.pruned, alphas)
    np.testing.assert_allclose(found, [average_precision_score(y, tree.values[tree.apply(encoded)]) for tree in trees])
