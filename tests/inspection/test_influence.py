import numpy as np
import pytest

from engine.inspection.influence import permutation_importance, scores_on_grid
from engine.progress import Monitor

X = np.random.default_rng(0).normal(size=(3000, 3))


def formula(X):
    return 2 * X[:, 0] + X[:, 1]


def test_importance_of_a_linear_formula_is_twice_each_terms_share_of_variance():
    importance = permutation_importance(formula, X, formula(X), "regression", Monitor())
    assert importance.mean == pytest.approx([2 * 4 / 5, 2 * 1 / 5, 0], abs=0.05)


def test_a_grid_has_one_axis_per_column_and_then_the_rows():
    scores = scores_on_grid(formula, X[:5], {2: np.zeros(4), 0: np.array([0.0, 10.0])})
    np.testing.assert_allclose(scores, np.broadcast_to([X[:5, 1], 20 + X[:5, 1]], (4, 2, 5)))
