import numpy as np
import pytest

from engine.data.building import suggest_question
from engine.errors import InputError
from tests.data.tables import ask, claims, read

CLAIMS = claims(1000, 200)
RANDOM = np.random.default_rng(1)
BY_CLASS = np.where(CLAIMS.outcome == "fraud", 1, 10)
HEIGHT = RANDOM.uniform(60, 190, 1000)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("weight", BY_CLASS),
        ("Weight", BY_CLASS * RANDOM.uniform(0.8, 1.2, 1000)),
        ("wt", RANDOM.uniform(0.6, 1.5, 1000)),
        ("weight", RANDOM.lognormal(8, 0.8, 1000)),
        ("sample_weight", RANDOM.normal(75, 10, 1000)),
        ("fnlwgt", RANDOM.lognormal(12, 0.5, 1000).astype(int)),
        ("WTMEC2YR", RANDOM.lognormal(10, 0.9, 1000)),
        ("_LLCPWT", RANDOM.lognormal(5, 1, 1000)),
    ],
)
def test_sampling_weights_are_asked_about_and_neither_predictor_nor_target(name, values):
    frame = CLAIMS.rename(columns={"outcome": "x"}).assign(**{name: values})
    assert suggest_question(read(frame)).target == "x"
    dataset = ask(frame, "x")
    (doubt,) = dataset.notes
    assert (doubt.is_doubt, list(dataset.excluded), dataset.weights) == (True, [name], None)
    weighted, predicting, without = (ask(frame, "x", **remedy.changes) for remedy in doubt.remedies)
    np.testing.assert_allclose(weighted.weights, values)
    assert [name in each.columns for each in (weighted, predicting, without)] == [False, True, False]
    assert not any(note.is_doubt for each in (weighted, predicting, without) for note in each.notes)
    assert weighted.fingerprint != without.fingerprint


@pytest.mark.parametrize(
    "columns",
    [
        {"weight": RANDOM.normal(75, 14, 1000).round()},
        {"Weight": RANDOM.normal(3000, 700, 1000).round()},
        {"weight": (HEIGHT / 100) ** 2 * RANDOM.normal(21, 4, 1000), "height": HEIGHT},
        {"weight_kg": RANDOM.lognormal(1, 1, 1000)},
        {"birth weight": RANDOM.integers(1, 6, 1000)},
    ],
)
def test_what_was_weighed_stays_a_predictor(columns):
    dataset = ask(CLAIMS.assign(**columns))
    assert (dataset.excluded, dataset.notes) == ({}, ())


def test_rows_that_stand_for_nothing_are_left_out_and_counted():
    dataset = ask(CLAIMS.assign(w=[0, None, *[2.5] * 998]), weight="w")
    assert (dataset.rows[0], dataset.weights.sum()) == (2, 2495)
    assert "2 rows with no weight above zero" in dataset.notes[0].text


@pytest.mark.parametrize(("name", "words"), [("w", "below zero in 1 row"), ("region", "numbers"), ("outcome", "both")])
def test_what_cannot_be_weights_is_refused(name, words):
    with pytest.raises(InputError, match=words):
        ask(CLAIMS.assign(w=[-1, *[1] * 999]), weight=name)
