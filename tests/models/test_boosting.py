from dataclasses import replace

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingRegressor

from engine.models.boosting.ensemble import BoostedTrees


@pytest.fixture(scope="module")
def booster_and_rows():
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.normal(size=2000), rng.choice([1, 4, 5, 40, 200], 2000), rng.normal(size=2000)])
    y = X[:, 0] * (X[:, 1] % 2) + (X[:, 1] == 40) + X[:, 2]
    X[rng.random(X.shape) < 0.1] = np.nan
    return HistGradientBoostingRegressor(max_iter=25, categorical_features=[False, True, False]).fit(X, y), X


def test_the_arrays_predict_as_scikit_learn_does(booster_and_rows):
    booster, X = booster_and_rows
    with_unseen_level = np.vstack([X, [0.5, 7, 0.5]])
    total = BoostedTrees.of(booster, X).total(with_unseen_level)
    np.testing.assert_allclose(total, booster.predict(with_unseen_level), atol=1e-12)


def test_nodes_that_point_backwards_are_refused(booster_and_rows):
    trees = BoostedTrees.of(*booster_and_rows)
    with pytest.raises(ValueError, match="inconsistent"):
        replace(trees, children=np.zeros_like(trees.children))
