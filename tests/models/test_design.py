"""The standardised inputs, and weighted sums of them."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.preprocessing import StandardScaler

from engine.models.affine import weighted_sums
from engine.models.design import Design
from engine.models.rows import Sample
from engine.models.schema import Schema
from engine.models.standardised import SEARCH_ROWS, search_sample


def learn(frame, weight=None, target=None):
    schema = Schema.learn(frame)
    X = schema.encode(frame)
    return Design.learn(X, np.ones(len(X)) if weight is None else weight, schema, compress_for=target), schema, X


def mixed(rows, levels, rng):
    frame = pd.DataFrame({"size": rng.lognormal(size=rows), "kind": rng.integers(levels, size=rows).astype(str)})
    return frame.mask(rng.random(frame.shape) < 0.1)


def test_numbers_are_scaled_as_scikit_learn_scales_them():
    rng = np.random.default_rng(0)
    frame, weight = pd.DataFrame(rng.normal(5, 3, (200, 3))), rng.gamma(2, size=200)
    design, _, X = learn(frame, weight)
    np.testing.assert_allclose(design.apply(X), StandardScaler().fit(X, sample_weight=weight).transform(X), atol=1e-12)


@given(rows=st.integers(20, 1200), levels=st.integers(1, 300), seed=st.integers(0, 99))
def test_sums_of_the_compact_form_equal_a_matrix_product(rows, levels, seed):
    rng = np.random.default_rng(seed)
    design, schema, _ = learn(mixed(rows, levels, rng), target=rng.random(rows))
    X = schema.encode(mixed(rows, levels + 3, rng))
    weights = rng.normal(size=(3, len(design.source) + 1))
    expected = weights[:, :-1] @ design.apply(X).T + weights[:, -1:]
    np.testing.assert_allclose(weighted_sums(design.compact(X), weights), expected, atol=1e-4)
    np.testing.assert_allclose(weights[:, :-1] @ design.compact(X).matrix().T + weights[:, -1:], expected, atol=1e-4)


def test_weights_of_the_wrong_size_are_refused_before_any_kernel_reads_them():
    design, _, X = learn(mixed(50, 8, np.random.default_rng(0)))
    with pytest.raises(ValueError, match="do not match"):
        weighted_sums(design.compact(X), np.zeros((1, 3)))


def test_a_tail_is_compressed_only_where_the_target_does_not_follow_it():
    amount = np.sort(np.random.default_rng(0).lognormal(0, 1.5, 2000))
    frame = pd.DataFrame({"amount": amount})
    design, _, X = learn(frame, target=np.log(amount))
    compressed = design.apply(X)[:, 0]
    assert compressed.max() < 6 < (amount.max() - amount.mean()) / amount.std()
    assert (np.diff(compressed) > 0).all()
    assert np.corrcoef(learn(frame, target=amount)[0].apply(X)[:, 0], amount)[0, 1] == pytest.approx(1)


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_the_units_of_a_column_do_not_matter(unit):
    rng = np.random.default_rng(0)
    frame, target = pd.DataFrame({"amount": rng.lognormal(size=300)}), rng.random(300)
    (plain, _, X), (scaled, _, X_scaled) = learn(frame, target=target), learn(frame * unit, target=target)
    np.testing.assert_allclose(scaled.apply(X_scaled), plain.apply(X), atol=1e-9)


def test_a_search_sample_keeps_every_rare_row_and_the_base_rate():
    y = (np.random.default_rng(0).random(100_000) < 0.002).astype(float)
    whole = Sample(np.zeros((90_000, 1)), np.arange(90_000), y, np.ones(len(y)), np.ones((10_000, 1)))
    drawn = search_sample(whole, True, np.random.default_rng(1))
    assert len(drawn.X) == len(drawn.y) == SEARCH_ROWS
    assert drawn.y.sum() == y.sum()
    assert np.average(drawn.y, weights=drawn.weight) == pytest.approx(y.mean())
    np.testing.assert_array_equal(drawn.y[: len(drawn.index)], y[drawn.index])
