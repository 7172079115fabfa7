import numpy as np
import pandas as pd
import pytest
from imblearn.combine import SMOTEENN
from imblearn.over_sampling import SMOTE, SMOTENC, KMeansSMOTE
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import ClusterCentroids, TomekLinks
from imblearn.utils.testing import all_estimators
from sklearn.preprocessing import StandardScaler

from engine.errors import InputError
from engine.models.foreign_sampler import as_sampler
from engine.models.rows import Sample
from engine.models.schema import Schema

SETTINGS = {
    SMOTENC: {"categorical_features": ["region"]},
    KMeansSMOTE: {"cluster_balance_threshold": 0.1, "kmeans_estimator": 2},
}


def table(rows=120):
    rng = np.random.default_rng(0)
    y = np.arange(rows) % 5 == 0
    frame = pd.DataFrame(
        {
            "amount": rng.normal(size=rows) + y,
            "region": rng.choice(["north", "south", "east", None], rows),
            "visits": np.where(rng.random(rows) < 0.3, np.nan, rng.poisson(2, rows)),
        }
    )
    return frame, y


def resampled(sampler, frame, y, **options):
    """Each row weighs its position plus one."""
    schema, index = Schema.learn(frame), np.arange(len(y))
    return as_sampler(sampler, **options)(Sample(schema.encode(frame), index, y * 1.0, index + 1.0), schema, 0)


@pytest.mark.parametrize("kind", [kind for _, kind in all_estimators(type_filter="sampler")])
def test_every_sampler_takes_gaps_and_categories_and_keeps_weights(kind):
    frame, y = table()
    sample = resampled(kind(**SETTINGS.get(kind, {})), frame, y)
    real = len(sample.index)
    assert list(sample.weight[:real]) == list(sample.index + 1)
    assert list(sample.y[:real]) == list(y[sample.index])
    assert len(sample.X) == len(sample.y) == len(sample.weight)
    assert set(np.nan_to_num(sample.X[:, 1])) <= {0, 1, 2}
    assert (np.nan_to_num(sample.X[:, 2]) % 1 == 0).all()
    means = np.array([np.flatnonzero(~y).mean(), np.flatnonzero(y).mean()]) + 1
    np.testing.assert_allclose(sample.weight[real:], means[sample.y[real:].astype(int)])


@pytest.mark.parametrize(
    "sampler", [SMOTE(random_state=3), SMOTEENN(random_state=3), ClusterCentroids(random_state=3), TomekLinks()]
)
def test_plain_numbers_give_the_samplers_own_rows(sampler):
    X, y = np.random.default_rng(0).normal(size=(150, 3)) * [1, 50, 0.1], np.arange(150) % 5 == 0
    sample = resampled(sampler, pd.DataFrame(X), y)
    assert not hasattr(sampler, "sampling_strategy_")
    expected = np.column_stack(sampler.fit_resample(X, y))
    np.testing.assert_allclose(sorted(np.column_stack([sample.X, sample.y]).tolist()), sorted(expected.tolist()))


@pytest.mark.parametrize("sampler", [SMOTE(), SMOTENC("auto"), SMOTENC([1])])
def test_new_rows_have_the_rare_rows_levels_and_gaps(sampler):
    frame, y = table(1000)
    frame.loc[y, "region"] = "west"
    sample = resampled(sampler, frame, y)
    assert set(sample.synthetic[:, 1]) == set(sample.source[y, 1])
    assert np.isnan(sample.synthetic[:, 2]).mean() == pytest.approx(frame["visits"][y].isna().mean(), abs=0.06)
    np.testing.assert_array_equal(sample.X, resampled(sampler, frame, y).X)


def test_equal_rows_each_keep_their_own_weight():
    frame, y = pd.DataFrame({"same": np.arange(60) % 2}), np.arange(60) % 5 == 0
    assert set(resampled(SMOTE(), frame, y).weight) >= set(np.arange(60) + 1)


def test_a_strategy_may_name_the_users_class():
    assert resampled(SMOTE(sampling_strategy={"yes": 40}), *table(), classes=["no", "yes"]).y.sum() == 40


@pytest.mark.parametrize(
    ("sampler", "words"),
    [
        (SMOTE(k_neighbors=50), "SMOTE could not resample these 120 training rows"),
        (SMOTENC(["visits"]), "SMOTENC could not resample.*region"),
        (make_pipeline(StandardScaler(), SMOTE()), "changed every row"),
        (SMOTE, "such as SMOTE"),
        ("smote", "such as Sampling"),
    ],
)
def test_refusals_name_the_cause(sampler, words):
    with pytest.raises(InputError, match=words):
        resampled(sampler, *table())
