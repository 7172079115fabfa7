import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from imblearn.combine import SMOTEENN
from imblearn.over_sampling import SMOTE, SMOTENC
from scipy.spatial.distance import cdist
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import StandardScaler

from engine.models.rows import Sample
from engine.models.schema import Schema
from engine.training import resamplers
from engine.training.neighbours import MixedNeighbours
from engine.training.sampling import METHODS, Sampling
from tests.tables import claims, fitted, quick

SAMPLERS = [method for method in METHODS if method != "none"]


def resampled(frame, y, sampling):
    schema = Schema.learn(frame)
    real = Sample(schema.encode(frame), np.arange(len(y)), np.asarray(y, dtype=float), np.ones(len(y)))
    return sampling(real, schema, 0)


def mixed(rows=600):
    frame = claims(rows)
    return frame.drop(columns="outcome"), frame["outcome"] == "fraud"


@pytest.mark.parametrize("method", ["weights", "under", "over", "smote", "borderline", "adasyn"])
@pytest.mark.parametrize("block_rows", [10_000, 200])
def test_reaches_the_ratio_asked_for(method, block_rows, monkeypatch):
    monkeypatch.setattr(resamplers, "BLOCK_ROWS", block_rows)
    monkeypatch.setattr(resamplers, "SMOTE_BLOCK_ROWS", block_rows)
    sample = resampled(*mixed(1000), Sampling(method, 0.5))
    common, rare = np.bincount(sample.y.astype(int), sample.weight)
    assert rare / common == pytest.approx(0.5, abs=0.04)


@pytest.mark.parametrize("method", ["smote", "borderline", "adasyn", "smoteenn"])
@pytest.mark.parametrize("columns", [["amount", "age", "region"], ["amount", "age"]])
def test_new_rows_look_like_real_rare_ones(method, columns):
    frame, fraud = mixed()
    sample = resampled(frame[columns], fraud, Sampling(method))
    real, made = sample.source[fraud], sample.synthetic
    assert len(made) > 100
    assert np.nanmin(real[:, 0]) - 1e-6 <= made[:, 0].min() <= made[:, 0].max() <= np.nanmax(real[:, 0]) + 1e-6
    assert (np.nan_to_num(made[:, 1:]) % 1 == 0).all(), "ages stay whole, and levels are not blended"


def test_smote_on_plain_numbers_is_imbalanced_learns_on_standardised_columns():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(300, 3)) * [1, 100, 0.01], np.arange(300) % 10 == 0
    scaler = StandardScaler().fit(X)
    expected = scaler.inverse_transform(SMOTE(random_state=0).fit_resample(scaler.transform(X), y)[0][300:])
    np.testing.assert_allclose(resampled(pd.DataFrame(X), y, Sampling("smote")).synthetic, expected)


def test_smote_on_mixed_columns_is_imbalanced_learns_smotenc():
    rng = np.random.default_rng(0)
    X = np.column_stack([StandardScaler().fit_transform(rng.normal(size=(400, 3))), rng.integers(2, size=(400, 2))])
    y = np.arange(400) % 8 == 0
    expected = SMOTENC([3, 4], random_state=0).fit_resample(X, y)[0][400:]
    frame = pd.DataFrame(X).astype({3: str, 4: str})
    made = resampled(frame, y, Sampling("smote")).synthetic
    np.testing.assert_allclose(made, Schema.learn(frame).encode(pd.DataFrame(expected).astype({3: str, 4: str})))


def test_smote_with_enn_is_imbalanced_learns():
    X = StandardScaler().fit_transform(np.random.default_rng(0).normal(size=(600, 4)))
    y = np.arange(600) % 6 == 0
    expected = SMOTEENN(random_state=0).fit_resample(X, y)[0]
    made = resampled(pd.DataFrame(X), y, Sampling("smoteenn")).X
    np.testing.assert_allclose(np.sort(made, axis=0), np.sort(expected, axis=0), atol=1e-9)


@given(rows=st.integers(6, 1200), numbers=st.integers(0, 5), categories=st.integers(1, 4), gap=st.floats(0.1, 3))
def test_mixed_neighbours_are_the_nearest_with_a_column_per_level(rows, numbers, categories, gap):
    rng = np.random.default_rng(rows)
    cells = np.hstack([rng.normal(size=(rows, numbers)), rng.integers(-1, 4, size=(rows, categories))])
    marks = (cells[:, numbers:, None] == np.arange(-1, 4)).reshape(rows, -1) * gap / 2**0.5
    spread = np.hstack([cells[:, :numbers], marks])
    distances = cdist(spread[:20], spread)
    found = MixedNeighbours(6, numbers, gap).fit(cells).kneighbors(cells[:20])
    np.testing.assert_allclose(np.take_along_axis(distances, found, 1), np.sort(distances)[:, :6], atol=1e-5)
    assert all(len(set(nearest)) == 6 for nearest in found)


def test_tomek_drops_exactly_the_common_half_of_each_mutual_pair():
    X, y = np.random.default_rng(0).normal(size=(300, 2)), np.arange(300) % 5 == 0
    nearest = NearestNeighbors().fit(StandardScaler().fit_transform(X)).kneighbors(n_neighbors=1)[1][:, 0]
    linked = ~y & y[nearest] & (nearest[nearest] == np.arange(300))
    assert linked.any()
    assert list(resampled(pd.DataFrame(X), y, Sampling("tomek")).index) == list(np.flatnonzero(~linked))


@pytest.mark.parametrize("method", SAMPLERS)
@pytest.mark.parametrize("positives", [1, 2, 4])
@pytest.mark.parametrize("kind", ["separated numbers", "categories only"])
def test_a_few_rare_rows_are_enough(method, positives, kind):
    y = np.arange(60) < positives
    cells = np.arange(60) + 1000.0 * ~y if kind == "separated numbers" else np.array(list("abc") * 20)
    sample = resampled(pd.DataFrame({"only": cells}), y, Sampling(method))
    assert set(sample.y) == {0, 1}
    assert np.isfinite(sample.X).all()


@pytest.mark.parametrize("method", SAMPLERS)
def test_noise_stays_noise_at_its_base_rate(method):
    variants = [quick(key, sampling=Sampling(method)) for key in ("forest", "tree")]
    areas = []
    for seed in range(3):
        for result in fitted(claims(1600, seed, signal=0, shift=-2), *variants, test_share=0.5).results():
            for scored in map(result.scored, ("validation", "test")):
                areas.append(roc_auc_score(scored.actual, scored.scores))
                assert scored.scores.mean() == pytest.approx(scored.actual.mean(), abs=0.015)
    assert np.reshape(areas, (3, 4)).mean(axis=0) == pytest.approx(0.5, abs=0.06)
