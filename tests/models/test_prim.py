"""PRIM against planted boxes, a peeler written straight from the definition, and SQLite."""

import json
import sqlite3

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone

from engine import PRIMClassifier, PRIMRegressor, Sampling
from engine.models.rules import DecisionRule
from tests.tables import claims

CLAIMS = claims(2000)
X, FRAUD = CLAIMS.drop(columns="outcome"), (CLAIMS["outcome"] == "fraud").to_numpy()


def planted(rows, seed, inside=0.8, outside=0.01):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.random((rows, 5)).round(3), columns=list("abcde"))
    frame["shop"] = rng.choice(list("pqrstuvw"), rows)
    first = frame["a"].between(0.3, 0.55) & (frame["b"] > 0.75)
    second = frame["shop"].isin(["q", "v"]) & (frame["c"] < 0.2) & ~first
    chance = np.select([first, second], [inside, 0.6 * inside], outside)
    return frame, rng.random(rows) < chance, (first, second)


def overlap(one, other):
    return (one & other).sum() / (one | other).sum()


@pytest.mark.parametrize("seed", range(3))
def test_recovers_planted_boxes_and_nothing_else(seed):
    frame, y, _ = planted(8000, seed)
    model = PRIMClassifier(random_state=0).fit(frame, y)
    new, _, truths = planted(8000, 99)
    box = model.box_of(model.encode(new))
    for place, (truth, columns) in enumerate(zip(truths, ({0, 1}, {2, 5}), strict=True)):
        assert overlap(box == place, truth) > 0.85
        assert {condition.feature for condition in model.boxes_[place]} == columns
    assert model.score_rows(new)[~truths[0] & ~truths[1]].mean() < 0.015


@pytest.mark.parametrize(("goal", "sign"), [("high", 1), ("low", -1)])
def test_finds_the_box_of_a_numeric_target(goal, sign):
    frame, _, (truth, _) = planted(3000, 0)
    y = 1e6 + sign * 5 * truth + np.random.default_rng(1).normal(size=3000)
    model = PRIMRegressor(goal=goal, random_state=0).fit(frame, y)
    assert overlap(model.box_of(model.encode(frame)) == 0, truth) > 0.9
    assert model.scores_[0] - 1e6 == pytest.approx(sign * 5, abs=0.4)


def test_the_smallest_box_suits_a_very_rare_class():
    rng = np.random.default_rng(0)
    table = rng.lognormal(size=(30_000, 4))
    truth = table[:, 2] > np.quantile(table[:, 2], 0.997)
    y = rng.random(30_000) < np.where(truth, 0.9, 0.001)
    model = PRIMClassifier(random_state=0).fit(table, y)
    assert overlap(model.box_of(table) == 0, truth) > 0.85
    floored = PRIMClassifier(min_support=0.05, random_state=0).fit(table, y)
    assert (floored.box_of(table) == 0).mean() >= 0.05


def test_a_box_can_be_the_missing_cells():
    rng = np.random.default_rng(0)
    table, gone = rng.normal(size=(2000, 3)), rng.random(2000) < 0.1
    table[gone, 1] = np.nan
    model = PRIMClassifier(random_state=0).fit(table, rng.random(2000) < np.where(gone, 0.7, 0.02))
    assert [condition.text(model.schema_) for condition in model.boxes_[0]] == ["x1 is missing"]


def peel_by_definition(table, y, weight, alpha, least, per_row):
    inside, path = np.ones(len(y), dtype=bool), []
    while True:
        path.append((inside.sum(), np.average(y[inside], weights=weight[inside])))
        offers = []
        for x in (*table.T, *-table.T):
            depth = min(max(int(alpha * inside.sum()), 1), inside.sum() - least)
            if depth > 0:
                kept = inside & (x > np.sort(x[inside])[depth - 1])
                rise = np.average(y[kept], weights=weight[kept]) - path[-1][1]
                offers.append((rise / (weight[inside & ~kept].sum() if per_row else 1), kept))
        if not offers:
            return np.array(path)
        inside = max(offers, key=lambda offer: offer[0])[1]


@given(
    seed=st.integers(0, 10_000),
    alpha=st.sampled_from([0.05, 0.1, 0.25]),
    criterion=st.sampled_from(["mean", "per_row"]),
)
def test_peeling_follows_the_definition(seed, alpha, criterion):
    rng = np.random.default_rng(seed)
    table, weight = rng.normal(size=(200, 3)), rng.gamma(3, size=200)
    y = table[:, 0] - table[:, 1] ** 2 + rng.normal(size=200)
    model = PRIMRegressor(1, alpha, min_support=0.1, cv=None, criterion=criterion).fit(table, y, weight)
    rows, means = peel_by_definition(table, y, weight, alpha, 20, criterion == "per_row").T
    np.testing.assert_array_equal(model.trajectories_[0].rows, rows)
    np.testing.assert_allclose(model.trajectories_[0].mean, means, atol=1e-9)


@given(
    seed=st.integers(0, 10_000), criterion=st.sampled_from(["look_ahead", "mean", "per_row"]), bins=st.integers(2, 40)
)
def test_every_step_holds_the_rows_that_its_conditions_select(seed, criterion, bins):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({"tied": rng.integers(0, 4, 150), "fine": rng.lognormal(size=150), "empty": np.nan})
    frame = frame.assign(text=rng.choice(list("abcdefg"), 150)).mask(rng.random((150, 4)) < 0.15)
    y, weight = rng.random(150) < 0.1 + 0.5 * (frame["tied"] > 2), rng.gamma(2, size=150)
    model = PRIMClassifier(3, cv=None, criterion=criterion, max_bins=bins).fit(frame, y, weight)
    encoded = model.encode(frame)
    for place, trajectory in enumerate(model.trajectories_):
        assert (np.diff(trajectory.rows) < 0).all()
        for step, (rows, mean) in enumerate(zip(trajectory.rows, trajectory.mean, strict=True)):
            inside = DecisionRule(trajectory.conditions(step), 0).holds(encoded) & (model.box_of(encoded) >= place)
            assert (rows, mean) == (inside.sum(), pytest.approx(np.average(y[inside], weights=weight[inside])))


def test_pasting_mends_a_box_that_was_peeled_too_hard():
    frame, _, (truth, _) = planted(6000, 0)
    y = truth * (2 - frame["b"])
    hasty = {"max_boxes": 1, "peel_alpha": 0.4, "criterion": "mean", "cv": None, "min_evidence": 0, "min_support": 0.02}
    peeled, pasted = (PRIMRegressor(paste_alpha=share, **hasty).fit(frame, y) for share in (0, 0.05))
    before, after = (model.box_of(model.encode(frame)) == 0 for model in (peeled, pasted))
    assert after[before].all()
    assert y[after].mean() > y[before].mean()


def test_limits_that_add_nothing_are_dropped():
    frame, y, _ = planted(8000, 0)
    frame["twin"] = frame["b"]
    greedy = {"max_boxes": 1, "cv": None, "box_rule": "best"}
    kept, dropped = (PRIMClassifier(min_evidence=level, **greedy).fit(frame, y).boxes_[0] for level in (0, 5))
    assert len(kept) > 2
    assert sorted(condition.feature for condition in dropped) in ([0, 1], [0, 6])


@pytest.mark.parametrize("sampling", [None, "over", "smote"])
def test_cross_validation_sees_through_boxes_in_noise(sampling):
    rng = np.random.default_rng(0)
    lifts = []
    for seed in range(6):
        table, y = rng.normal(size=(1500, 8)), rng.random(1500) < 0.08
        model = PRIMClassifier(random_state=seed).fit(table, y, sampler=sampling and Sampling(sampling))
        first = model.trajectories_[0]
        lifts.append([first.mean[-1] / y.mean(), first.held_out[-1] / y.mean(), len(model.boxes_)])
    training, held_out, boxes = np.mean(lifts, axis=0)
    assert held_out < 1.5 < 2 < training
    assert boxes <= 1.5


def test_scores_are_the_boxes_means_pulled_towards_the_rest():
    plain, smooth = (PRIMClassifier(smoothing=rows, random_state=0).fit(X, FRAUD) for rows in (0, 50))
    box = plain.box_of(plain.encode(X))
    np.testing.assert_allclose(plain.scores_, pd.Series(FRAUD).groupby(box).mean())
    assert smooth.scores_[0] == pytest.approx((FRAUD[box == 0].sum() + 50 * FRAUD.mean()) / ((box == 0).sum() + 50))


def test_the_rules_run_as_sql_give_the_scores_of_new_rows():
    model = PRIMClassifier(random_state=0).fit(X, FRAUD)
    *boxes, rest = model.rules()
    assert len(boxes) > 1
    assert rest.conditions == ()
    new = claims(800, seed=5).drop(columns="outcome")
    new.loc[::7, "region"], new.loc[::11, "amount"] = "Atlantis", np.nan
    cases = [f"WHEN {' AND '.join(c.sql(model.schema_) for c in box.conditions)} THEN {box.value!r}" for box in boxes]
    database = sqlite3.connect(":memory:")
    new.to_sql("claims", database)
    found = database.execute(f"SELECT CASE {' '.join(cases)} ELSE {rest.value!r} END FROM claims").fetchall()
    database.close()
    np.testing.assert_allclose(np.ravel(found), model.score_rows(new), rtol=1e-12)


def test_limits_are_short_decimals_even_where_the_values_are_not():
    table = np.random.default_rng(0).random((20_000, 2))
    model = PRIMClassifier(1, random_state=0).fit(table, (table[:, 0] > 0.61803) & (table[:, 1] < 0.31416))
    limits = [limit for condition in model.boxes_[0] for limit in (condition.low, condition.high) if np.isfinite(limit)]
    assert limits == [round(limit, 4) for limit in limits]
    assert sorted(limits) == pytest.approx([0.31416, 0.61803], abs=0.01)


@pytest.mark.parametrize("sampling", [None, "smote"])
@pytest.mark.parametrize(("box", "step"), [(0, 3), (1, 5)])
def test_an_adopted_step_becomes_that_very_box(box, step, sampling):
    sampler = sampling and Sampling(sampling)
    model = PRIMClassifier(random_state=0).fit(X, FRAUD, sampler=sampler)
    settings = json.loads(json.dumps(model.adoption(box, step)))
    adopted = clone(model).set_params(**settings).fit(X, FRAUD, sampler=sampler)
    assert adopted.boxes_[:box] == model.boxes_[:box]
    assert set(adopted.boxes_[box]) == set(model.trajectories_[box].conditions(step))
    on_fewer = clone(adopted).fit(X[:1600], FRAUD[:1600], sampler=sampler)
    support = (on_fewer.box_of(on_fewer.encode(X[:1600])) == box).mean()
    assert support == pytest.approx(model.trajectories_[box].support[step], rel=0.25)


def test_with_resampling_the_trajectory_counts_real_rows():
    model = PRIMClassifier(random_state=0).fit(X, FRAUD, sampler=Sampling("smote"))
    first = model.trajectories_[0]
    assert (first.rows[0], first.mean[0]) == (len(X), pytest.approx(FRAUD.mean()))
    assert first.held_out[0] == pytest.approx(FRAUD.mean())


def test_steps_that_peel_only_synthetic_rows_are_adopted_as_themselves():
    model = PRIMClassifier(max_boxes=1, cv=None, peel_alpha=0.01, random_state=0)
    first = model.fit(X[:500], FRAUD[:500], sampler=Sampling("smote")).trajectories_[0]
    tied = np.flatnonzero((np.diff(first.rows) == 0) & (first.rows[1:] > 0)) + 1
    assert len(tied) > 2
    for step in tied[-3:]:
        adopted = (
            clone(model).set_params(**model.adoption(0, step)).fit(X[:500], FRAUD[:500], sampler=Sampling("smote"))
        )
        assert adopted.trajectories_[0].chosen == step
        assert set(adopted.boxes_[0]) == set(first.conditions(step))
