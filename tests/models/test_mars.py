"""MARS against brute force, a regression tree, scikit-learn's logistic regression and published fits."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, log_loss, roc_auc_score
from sklearn.tree import DecisionTreeRegressor

from benchmarks.driving import ROOT
from engine import LinearClassifier, MARSClassifier, MARSRegressor, Sampling
from engine.models.mars.terms import LINE, Hinge, basis_matrix

TEXTBOOK = {"caution": 0, "alpha": 0, "tol": 0, "min_span": 1, "end_span": 1, "max_knots": 10_000}


def fitted_values(columns, y, weight):
    root = np.sqrt(weight)
    design = np.column_stack(columns)
    return design @ np.linalg.lstsq(design * root[:, None], y * root, rcond=1e-10)[0]


def squared_error(columns, y, weight):
    return weight @ (y - fitted_values(columns, y, weight)) ** 2


def brute_force_forward(X, y, weight, steps, degree):
    """Refits by least squares for every term, column and knot."""
    terms = [(np.ones(len(y)), frozenset())]
    for _ in range(steps):
        offers = []
        for parent, used in terms:
            for column in set(range(X.shape[1])) - used if len(used) < degree else ():
                x = X[:, column]
                pairs = [
                    (np.fmax(x - t, 0), np.fmax(t - x, 0)) for t in np.unique(x[(parent != 0) & ~np.isnan(x)])[:-1]
                ]
                pairs += [(np.isnan(x), ~np.isnan(x))]
                offers += [[(parent * side, used | {column}) for side in pair] for pair in pairs]
        terms += min(offers, key=lambda offer: squared_error([values for values, _ in terms + offer], y, weight))
    return [values for values, _ in terms]


def bent(rows, seed, noise=0.2):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 3))
    y = 2 * np.abs(X[:, 0]) + 3 * np.maximum(X[:, 1], 0) * np.maximum(X[:, 0], 0) + np.cos(2 * X[:, 2])
    return X, y + rng.normal(scale=noise, size=rows), rng


@pytest.mark.parametrize(
    ("degree", "weighted", "tied", "gaps"), [(1, 0, 0, 0), (2, 0, 0, 0), (2, 1, 1, 0), (3, 1, 0, 1)]
)
def test_the_forward_pass_finds_the_knots_that_brute_force_does(degree, weighted, tied, gaps):
    X, y, rng = bent(70, degree + tied)
    weight = rng.gamma(3, size=70) if weighted else np.ones(70)
    X = np.maximum(X.round(1), -0.5) if tied else X
    X[rng.random(X.shape) < 0.1 * gaps] = np.nan
    columns = brute_force_forward(X, y, weight, 4, degree)
    size = np.linalg.matrix_rank(np.column_stack(columns))
    model = MARSRegressor(degree, int(size), pruning="none", **TEXTBOOK).fit(X, y, weight)
    np.testing.assert_allclose(model.predict(X), fitted_values(columns, y, weight), atol=1e-7)


@given(seed=st.integers(0, 10_000), leaves=st.integers(2, 9))
def test_the_step_basis_grows_a_regression_tree(seed, leaves):
    X, y, rng = bent(120, seed)
    X, weight = X.round(2), rng.gamma(3, size=120)
    model = MARSRegressor(None, leaves, pruning="none", basis="step", **TEXTBOOK).fit(X, y, weight)
    tree = DecisionTreeRegressor(max_leaf_nodes=leaves, random_state=0).fit(X, y, weight)
    np.testing.assert_allclose(model.predict(X), tree.predict(X), atol=1e-7)


@pytest.mark.parametrize(("degree", "knot_cost"), [(1, 2), (2, 3)])
def test_gcv_follows_its_formula_and_picks_the_size(degree, knot_cost):
    X, y, _ = bent(300, 0)
    model = MARSRegressor(degree, 15, caution=0, alpha=0).fit(X, y)
    assert len(model.terms_) == np.argmin(model.sizes_.gcv) + 1
    for size in (1, 2, 3, 5):
        pruned = MARSRegressor(degree, 15, n_terms=size, caution=0, alpha=0).fit(X, y)
        knots = {
            (term.factors[:depth], factor.feature, factor.knot)
            for term in pruned.terms_
            for depth, factor in enumerate(term.factors)
        }
        expected = np.mean((y - pruned.predict(X)) ** 2) / (1 - (size + knot_cost * len(knots)) / 300) ** 2
        assert model.sizes_.gcv[size - 1] == pytest.approx(expected)


def test_without_a_cost_for_knots_pruning_drops_the_least_useful_term():
    X, y, _ = bent(200, 1)
    model = MARSRegressor(2, 13, pruning="none", penalty=0, **TEXTBOOK).fit(X, y)
    columns, errors = list(basis_matrix(model.terms_, X)), []
    while len(columns) > 1:
        trials = [columns[:term] + columns[term + 1 :] for term in range(1, len(columns))]
        columns = min(trials, key=lambda trial: squared_error(trial, y, np.ones(200)))
        errors.append(squared_error(columns, y, np.ones(200)) / 200)
    np.testing.assert_allclose(model.sizes_.training[:-1], errors[::-1], rtol=1e-6)


def test_recovers_a_planted_equation_in_the_users_units():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"epoch": 1.7e9 + rng.integers(0, 50, 900), "dose": rng.integers(0, 40, 900) / 1e4})
    frame["ward"] = rng.choice(list("abcdef"), 900)
    y = 5 + 0.2 * np.maximum(frame["epoch"] - 1.7e9 - 30, 0) + 500 * frame["dose"] + 3 * frame["ward"].isin(["b", "e"])
    model = MARSRegressor(alpha=0, min_span=1).fit(frame, y)
    np.testing.assert_allclose(model.predict(frame), y, atol=1e-7)
    words = sorted(term.text(model.schema_, [False] * 3) for term in model.terms_)
    assert len(words) == 4
    assert words[2] in ("[ward is b or e]", "[ward is e or b]")
    assert words[3] == "max(0, epoch − 1,700,000,030)"


@pytest.mark.parametrize("seed", range(4))
def test_finds_two_columns_that_matter_only_together(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(3000, 8))
    model = MARSClassifier().fit(X, rng.random(3000) < expit(1.2 * X[:, 2] * X[:, 5] - 3))
    assert (2, 5) in [term.features for term in model.terms_]


def test_learns_that_a_missing_cell_means_something():
    rng = np.random.default_rng(0)
    x, gone = rng.normal(size=500), rng.random(500) < 0.2
    model = MARSRegressor().fit(np.where(gone, np.nan, x)[:, None], np.where(gone, 10, x) + rng.normal(0, 0.1, 500))
    np.testing.assert_allclose(model.predict([[np.nan], [-1], [1]]), [10, -1, 1], atol=0.1)


@given(seed=st.integers(0, 1000), degree=st.integers(1, 3), span=st.integers(1, 30))
def test_terms_keep_to_the_degree_the_end_span_and_observed_knots(seed, degree, span):
    X, y, _ = bent(150, seed)
    model = MARSRegressor(degree, 17, pruning="none", end_span=span, caution=0).fit(X, y)
    assert 1 < len(model.terms_) <= 17
    for term in model.terms_[1:]:
        assert len(term.features) == len(term.factors) <= degree
        assert np.count_nonzero(term.values(X)) >= span - (term.factors[-1].side == LINE)
        assert all(factor.knot in X[:, factor.feature] for factor in term.factors)


def test_knots_keep_the_minimum_span_apart():
    x = np.arange(120.0)
    model = MARSRegressor(1, pruning="none", min_span=15, caution=0).fit(x[:, None], np.sin(x / 6))
    knots = {factor.knot for term in model.terms_ for factor in term.factors if factor.side != LINE}
    assert len(knots) > 3
    assert np.diff(sorted(knots)).min() >= 15


@given(
    seed=st.integers(0, 10_000),
    rows=st.integers(4, 60),
    classes=st.booleans(),
    basis=st.sampled_from(["hinge", "step"]),
)
def test_tied_collinear_and_wide_tables_give_finite_scores(seed, rows, classes, basis):
    rng = np.random.default_rng(seed)
    base = rng.integers(0, rng.integers(1, 6), (rows, 12)) * 10.0 ** rng.integers(-9, 9, 12)
    X = np.column_stack([base, base[:, :3], base[:, 0] + base[:, 1], np.full(rows, np.nan)])
    X[rng.random(X.shape) < 0.1] = np.nan
    y = np.r_[0, 1, rng.random(rows - 2) < 0.2] if classes else rng.normal(size=rows)
    model = (MARSClassifier if classes else MARSRegressor)(3, pruning="none", basis=basis, **TEXTBOOK)
    assert np.isfinite(model.fit(X, y, rng.gamma(0.5, size=rows) + 1e-6).score_rows(X)).all()


@pytest.mark.parametrize("criterion", ["log_loss", "squared_error"])
def test_classes_get_the_logistic_fit_of_the_chosen_terms(criterion):
    X, signal, rng = bent(1500, 2)
    y, weight = rng.random(1500) < expit(0.7 * signal - 3), rng.gamma(4, size=1500)
    model = MARSClassifier(alpha=0, criterion=criterion).fit(X, y, weight)
    design = basis_matrix(model.terms_[1:], X).T
    expected = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10).fit(design, y, weight)
    assert len(model.terms_) > 3
    np.testing.assert_allclose(model.predict_proba(X), expected.predict_proba(design), atol=1e-4)


def test_separable_classes_are_not_scored_as_certain():
    x = np.linspace(-1, 1, 60)[:, None]
    scores = MARSClassifier().fit(x, x[:, 0] > 0.7).score_rows(x)
    assert roc_auc_score(x[:, 0] > 0.7, scores) == 1
    assert 0.05 < scores[x[:, 0] > 0.7].min() < scores.max() < 0.999


def test_matches_the_published_fit_of_ozone():
    frame = pd.read_csv(ROOT / "sample_data" / "ozone.csv")
    y = np.cbrt(frame.pop("ozone"))
    model = MARSRegressor(max_degree=1).fit(frame, y)
    assert model.score(frame, y) == pytest.approx(0.765, abs=0.02)
    assert 4 <= len(model.terms_) <= 6


def rare_table(rows, seed):
    """1% positives, weak straight-line effects, heavy tails, and a useless category of 200 levels."""
    rng = np.random.default_rng(seed)
    x = rng.standard_t(2.5, (rows, 10))
    y = rng.random(rows) < expit(x[:, :4].clip(-5, 5) @ [0.4, -0.3, 0.3, 0.2] - 5)
    return pd.DataFrame(x).add_prefix("x").assign(shop=rng.integers(0, 200, rows).astype(str)), y


@pytest.mark.parametrize("sampling", [None, "over", "smote"])
def test_a_rare_class_with_heavy_tails_is_not_overfitted(sampling):
    (X, y), (new_X, new_y) = rare_table(6000, 0), rare_table(30_000, 1)
    model = MARSClassifier(random_state=0).fit(X, y, sampler=sampling and Sampling(sampling))
    yardstick = LinearClassifier().fit(X.drop(columns="shop"), y).score_rows(new_X.drop(columns="shop"))
    assert len(model.terms_) <= 12
    assert roc_auc_score(new_y, model.score_rows(new_X)) > roc_auc_score(new_y, yardstick) - (
        0.05 if sampling else 0.02
    )


def test_the_scale_of_the_weights_does_not_matter():
    X, y, rng = bent(300, 3, noise=2)
    weight = rng.gamma(4, size=300)
    small, large = (MARSRegressor().fit(X, y, weight * scale).predict(X) for scale in (1e-6, 1e6))
    np.testing.assert_allclose(small, large, atol=1e-7)


def test_rows_that_share_a_group_do_not_vouch_for_each_other():
    def days(seed):
        rng = np.random.default_rng(seed)
        day, own = np.repeat(np.arange(80), 60), rng.normal(size=4800)
        y = rng.random(4800) < expit(own + rng.normal(scale=1.5, size=80)[day] - 3.5)
        return np.column_stack([own, rng.normal(size=(80, 5))[day]]), y, day

    new_X, new_y, _ = days(99)
    outcomes = []
    for X, y, day in map(days, range(5)):
        models = MARSClassifier().fit(X, y, groups=day), MARSClassifier().fit(X, y)
        outcomes.append([(len(model.terms_), log_loss(new_y, model.score_rows(new_X))) for model in models])
    (terms, loss), (fooled_terms, fooled_loss) = np.mean(outcomes, axis=0)
    assert terms <= 5 < fooled_terms
    assert loss < fooled_loss


@pytest.mark.parametrize("estimator", [MARSRegressor, MARSClassifier])
def test_cross_validation_prunes_what_a_free_gcv_keeps(estimator):
    X, signal, rng = bent(400, 4, noise=2)
    X, y = np.column_stack([X, rng.normal(size=(400, 5))]), signal if estimator is MARSRegressor else signal > 5
    loose = {"max_terms": 31, "penalty": 0, "caution": 0, "alpha": 0.01, "random_state": 0}
    model = estimator(pruning="cv", **loose).fit(X, y)
    assert 1 < len(model.terms_) == np.argmin(model.sizes_.held_out) + 1 < len(estimator(**loose).fit(X, y).terms_)


def test_a_sampled_search_still_gives_the_real_base_rate():
    rng = np.random.default_rng(0)
    X = rng.integers(0, 30, (20_000, 2)).astype(float)
    y = rng.random(20_000) < expit(0.4 * np.maximum(X[:, 0] - 20, 0) - 5)
    model = MARSClassifier(search_rows=2000, random_state=0).fit(X, y)
    assert model.score_rows(X).mean() == pytest.approx(y.mean(), rel=1e-3)
    assert any(isinstance(factor, Hinge) and abs(factor.knot - 20) <= 2 for factor in model.terms_[1].factors)


def test_a_few_rows_far_out_do_not_hide_a_columns_effect():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(6000, 4))
    y = X[:, 0] + X[:, 1] > 2.7
    X[rng.random(X.shape) < 0.004] *= 5000
    capped, plain = (MARSClassifier(cap_tails=caps).fit(X[:3000], y[:3000]) for caps in (True, False))
    assert average_precision_score(y[3000:], capped.score_rows(X[3000:])) > 0.8
    assert average_precision_score(y[3000:], plain.score_rows(X[3000:])) < 0.5
    for term in capped.terms_:
        formula = term.text(capped.schema_).replace("−", "-").replace("×", "*")
        names = {"max": np.maximum, "min": np.minimum, **{f"x{j}": column for j, column in enumerate(X.T)}}
        np.testing.assert_allclose(eval(formula, names), term.values(X), atol=1e-4)


def test_a_rare_class_that_lives_in_the_tail_is_not_capped_away():
    X = np.random.default_rng(0).lognormal(sigma=2, size=(12_000, 2))
    y = X[:, 0] > 200
    scores = MARSClassifier().fit(X[:6000], y[:6000]).score_rows(X[6000:])
    assert average_precision_score(y[6000:], scores) > 0.95
