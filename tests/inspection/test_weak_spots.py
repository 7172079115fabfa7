from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import fisher_exact

from engine.inspection.weak_spots import find_weak_spots, weak_spots
from tests.inspection.oracles import erring
from tests.tables import claims, fitted


def test_a_planted_pocket_is_named_with_the_confirming_rows_figures():
    X, scored, _ = erring(3000, 1, pocket=0.71)
    (spot,) = find_weak_spots(erring(9000, 0, pocket=0.71)[:2], (X, scored), 0.5, ("ok", "fraud")).spots
    amount, channel = sorted(spot.limits)
    limit = int(amount.removeprefix("amount ≤ "))
    assert channel == "channel is phone"
    assert 35 <= limit <= 45
    inside = ((X["channel"] == "phone") & (X["amount"] <= limit)).to_numpy()
    missed = [scored.scores[(scored.actual == 1) & side] == 0 for side in (inside, ~inside)]
    assert spot.sentence.startswith(f"Misses {missed[0].mean():.0%} of the rows with fraud where ")
    assert spot.sentence.endswith(f", against {missed[1].mean():.0%} elsewhere.")
    table = [[side.sum(), (~side).sum()] for side in missed]
    assert spot.p_value == pytest.approx(fisher_exact(table, "greater").pvalue)


def test_a_pocket_that_other_rows_do_not_bear_out_is_not_named():
    search = erring(4000, 0, pocket=0.9)[:2]
    named = [find_weak_spots(search, erring(1500, seed)[:2], 0.5).spots for seed in range(1, 7)]
    assert not any(named)


def test_copies_add_no_evidence_and_weights_shape_the_rates():
    search, (X, scored, inside) = erring(6000, 0, pocket=0.9)[:2], erring(2000, 1, pocket=0.9)
    plain = find_weak_spots(search, (X, scored), 0.5).spots[0]
    copies = find_weak_spots(search, erring(10_000, 1, pocket=0.9, group_size=5)[:2], 0.5).spots[0]
    assert copies.p_value == pytest.approx(plain.p_value)
    weights = np.where(inside & (scored.scores == 0), 2.0, 1.0)
    weighted = find_weak_spots(search, (X, replace(scored, weights=weights)), 0.5).spots[0]
    assert weighted.rate == pytest.approx(weights[plain.errors].sum() / weights[plain.rows].sum())
    assert weighted.rate > plain.rate


def test_the_spots_of_a_result_follow_the_threshold_and_point_at_test_rows():
    result = fitted(claims(3000), "logistic").results()[0]
    spots = weak_spots(result, 0.2).spots
    assert {spot.kind for spot in spots} == {"miss", "false alarm"}
    for spot in spots:
        assert np.isin(spot.rows, result.dataset.test).all()
        assert (result.dataset.y[spot.rows] == (spot.kind == "miss")).all()
        assert ((result.score(result.dataset.X.iloc[spot.errors]) > 0.2) == (spot.kind != "miss")).all()
    assert weak_spots(result, 1.0).sentence.startswith("No pocket")


def test_a_numeric_target_has_pockets_of_large_errors():
    frame = claims(2000)
    noise = np.random.default_rng(7).normal(0, np.where(frame["region"] == "West", 10, 1))
    result = fitted(frame.assign(outcome=noise), "logistic").results()[0]
    (spot,) = weak_spots(result, None).spots
    assert spot.limits == ("region is West",)
    assert spot.sentence.startswith("Is off by more than ")
