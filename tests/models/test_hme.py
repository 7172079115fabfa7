"""The mixture of experts against planted mixtures, the textbook's likelihood and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, softmax
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import adjusted_rand_score, log_loss, r2_score, roc_auc_score

from engine import HMEClassifier, HMERegressor, TreeRegressor
from engine.errors import InputError
from engine.models.design import Design
from engine.models.hme.fitting import MixtureFit
from engine.models.hme.likelihood import LEAST_SPREAD, log_likelihood
from engine.models.hme.mixture import Topology
from engine.models.hme.objective import PenalisedLikelihood
from engine.models.schema import Schema
from engine.models.standardised import SEARCH_ROWS, Examples

SLOPES = np.array([[2.0, 0, -1], [-2, 1, 0], [0, -2, 2], [1, 2, 1]])
NOISE = np.array([0.2, 0.3, 0.5, 0.4])


def planted(rows, seed):
    """Column 0 picks a half, and column 1 or 2 an expert within it. Experts read columns 3 to 5; two more are idle."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 8))
    regime = np.where(X[:, 0] > 0, 2 + (X[:, 2] > 0.3), X[:, 1] > -0.3)
    signal = (X[:, 3:6] * SLOPES[regime]).sum(axis=1)
    return X, regime, signal + NOISE[regime] * rng.normal(size=rows), expit(signal - 2)


def draw(chances, seed=0):
    return (np.random.default_rng([seed, 1]).random(len(chances)) < chances).astype(int)


def owners(model, X):
    mixture = model.mixture_
    return mixture.reach(model.design_.compact(model.encode(X)))[mixture.topology.experts].argmax(axis=0)


def random_fit(topology, classification, seed, rows=600):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({"a": rng.normal(size=rows), "b": rng.choice([*"pqrst", None], rows)})
    schema = Schema.learn(frame)
    X, weight = schema.encode(frame), rng.gamma(3, 1 / 3, rows)
    design = Design.learn(X, weight, schema)
    y = (rng.random(rows) < 0.3).astype(float) if classification else rng.normal(size=rows)
    table = rng.normal(scale=0.4, size=(2 * len(topology.experts), len(design.source) + 2))
    objective = PenalisedLikelihood(Examples(design.compact(X), y, weight, classification), 1.0, 0.5)
    return MixtureFit(objective, topology, table, lambda: None), np.column_stack([design.apply(X), np.ones(rows)])


def textbook_likelihood(fit, table, inputs):
    topology, examples = fit.topology, fit.objective.examples
    gate_lines = dict(zip(topology.later_branches, table, strict=False))
    experts = dict(zip(topology.experts, table[len(gate_lines) : -1] + table[-1], strict=True))

    def density(node):
        if node in experts:
            mean, spread = inputs @ experts[node][:-1], LEAST_SPREAD + np.exp(experts[node][-1])
            return expit((2 * examples.y - 1) * mean) if examples.classification else norm.pdf(examples.y, mean, spread)
        children = topology.children(node)
        chances = softmax([inputs @ gate_lines.get(child, 0 * table[0])[:-1] for child in children], axis=0)
        return (chances * [density(child) for child in children]).sum(axis=0)

    return examples.weight @ np.log(density(0))


@st.composite
def topologies(draw):
    children, leaves = {}, [0]
    for _ in range(draw(st.integers(1, 4))):
        start = 1 + sum(map(len, children.values()))
        new = list(range(start, start + draw(st.integers(2, 3))))
        children[leaves.pop(draw(st.integers(0, len(leaves) - 1)))] = new
        leaves += new
    return Topology.of(children)[0]


@given(topologies(), st.booleans(), st.integers(0, 99))
def test_the_kernel_gives_the_textbook_likelihood_and_its_slopes(topology, classification, seed):
    fit, inputs = random_fit(topology, classification, seed)
    slopes = np.empty_like(fit.table)
    value = log_likelihood(fit._problem, fit.table, slopes, np.empty(len(slopes)))
    assert value == pytest.approx(textbook_likelihood(fit, fit.table, inputs), rel=1e-5)
    step = 1e-6 * np.random.default_rng(seed).normal(size=slopes.shape)
    ahead, behind = (textbook_likelihood(fit, fit.table + sign * step, inputs) for sign in (1, -1))
    assert (slopes * step).sum() == pytest.approx((ahead - behind) / 2, rel=1e-3, abs=1e-8)


@given(topologies(), st.booleans(), st.integers(0, 99))
def test_no_em_round_or_gradient_step_lowers_the_textbook_objective(topology, classification, seed):
    fit, inputs = random_fit(topology, classification, seed, rows=200)
    ridge, lasso, knee, _ = fit.objective.penalty(len(topology.experts))

    def objective():
        w = fit.table.ravel()
        penalty = ridge @ w**2 / 2 + (lasso * knee) @ np.log1p(np.abs(w) / knee)
        return textbook_likelihood(fit, fit.table, inputs) - penalty

    values = [objective()]
    for advance in [fit.em] * 3 + [fit.climb] * 3:
        advance(1, 0.0)
        values.append(objective())
    assert (np.diff(values) > 0).all()
    np.testing.assert_allclose(np.diff(fit.trace), np.diff(values), atol=0.01)


@given(topologies(), st.integers(0, 99))
def test_dropping_an_expert_that_gets_no_rows_changes_no_score(topology, seed):
    fit, _ = random_fit(topology, True, seed, rows=50)
    expert = seed % len(topology.experts)
    node, later = topology.experts[expert], topology.later_branches
    if node in later:
        fit.table[np.searchsorted(later, node), -2] = -40
    else:
        fit.table[np.flatnonzero(topology.parent[later] == topology.parent[node]), -2] += 40
    smaller, inputs = fit.without(expert).mixture(), fit.objective.examples.inputs
    assert len(smaller.experts) == len(topology.experts) - 1
    np.testing.assert_allclose(smaller.score(inputs, True), fit.mixture().score(inputs, True), atol=1e-4)


@pytest.mark.parametrize("solver", ["gradient", "em"])
@pytest.mark.parametrize("seed", range(3))
def test_recovers_a_planted_mixture_of_lines(solver, seed):
    X, regime, y, _ = planted(2000, seed)
    model = HMERegressor(solver=solver, random_state=seed).fit(X, y)
    found = owners(model, X)
    assert adjusted_rand_score(regime, found) > 0.95
    matched = [np.bincount(found[regime == k]).argmax() for k in range(4)]
    slopes = model.mixture_.experts[matched, :-1] / model.design_.scale * model.target_scale_
    np.testing.assert_allclose(slopes, np.pad(SLOPES, ((0, 0), (3, 2))), atol=0.12)
    np.testing.assert_allclose(model.mixture_.spreads[matched] * model.target_scale_, NOISE, rtol=0.2)
    assert all((np.diff(trace) >= 0).all() for trace in model.log_.starts)


@pytest.mark.parametrize("rows", [8000, 2 * SEARCH_ROWS])
def test_recovers_a_planted_mixture_of_logistic_models(rows):
    (X, _, _, chances), (X_new, regime, _, truth) = planted(rows, 0), planted(10_000, 1)
    model = HMEClassifier(random_state=0).fit(X, draw(chances))
    assert adjusted_rand_score(regime, owners(model, X_new)) > 0.8
    y_new = draw(truth, 1)
    assert log_loss(y_new, model.score_rows(X_new)) < log_loss(y_new, truth) + 0.025
    assert all((np.diff(trace) >= 0).all() for trace in (*model.log_.starts, model.log_.finish))
    assert (len(model.log_.finish) > 1) == (rows > SEARCH_ROWS)


def test_one_gate_of_three_branches_finds_three_bands():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1500, 3))
    band = np.digitize(X[:, 0], [-0.5, 0.5])
    model = HMERegressor(depth=1, branching=3, random_state=0)
    model.fit(X, np.array([2, -2, 0.5])[band] * X[:, 1] + rng.normal(0, 0.2, 1500))
    assert model.mixture_.topology.parent.tolist() == [-1, 0, 0, 0]
    assert adjusted_rand_score(band, owners(model, X)) > 0.9


def test_the_cart_topology_is_that_of_the_tree():
    rng = np.random.default_rng(0)
    X = rng.random((1500, 3))
    y = 8.0 * (X[:, 0] > 0.6) + np.where(X[:, 0] > 0.6, 0, 4.0 * (X[:, 1] > 0.5)) + X[:, 2] + rng.normal(0, 0.1, 1500)
    model = HMERegressor(topology="cart", max_experts=3, n_init=1, alpha=0.1, random_state=0).fit(X, y)
    tree = TreeRegressor(max_leaf_nodes=3, ccp_alpha=0.0, cv=None).fit(X, y)
    assert model.mixture_.topology.parent.tolist() == [-1, 0, 0, 1, 1]
    assert adjusted_rand_score(tree.apply(X), owners(model, X)) > 0.95
    assert r2_score(y, model.predict(X)) > 0.97


def test_idle_experts_are_dropped_which_leaves_logistic_regression():
    X = np.random.default_rng(0).normal(size=(4000, 5))
    y = draw(expit(X @ [1, -1, 0.5, 0, 0] - 3))
    model = HMEClassifier(random_state=0).fit(X, y)
    assert len(model.mixture_.experts) == 1
    assert np.abs(model.score_rows(X) - LogisticRegression().fit(X, y).predict_proba(X)[:, 1]).mean() < 0.005
    assert len(HMEClassifier(prune=False, depth=3, random_state=0).fit(X, y).mixture_.experts) == 8


def test_an_expert_on_equal_values_keeps_a_finite_likelihood():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1000, 3))
    y = np.where(X[:, 0] > 0.5, 5 + X[:, 1] + rng.normal(0, 0.5, 1000), 0.0)
    assert r2_score(y, HMERegressor(random_state=0).fit(X, y).predict(X)) > 0.9


def test_the_units_of_the_weights_do_not_matter():
    X, _, _, chances = planted(1500, 0)
    y, weight = draw(chances), np.random.default_rng(0).gamma(4, size=1500)
    small, large = (HMEClassifier(random_state=0).fit(X, y, weight * unit).score_rows(X) for unit in (2**-20, 2**20))
    np.testing.assert_array_equal(small, large)


def test_copies_of_a_row_in_one_group_are_no_evidence_for_more_experts():
    X = np.random.default_rng(0).normal(size=(1000, 8))
    y, copies = draw(expit(X[:, 0] - 3)), np.repeat(np.arange(1000), 8)
    assert len(HMEClassifier(random_state=0).fit(X[copies], y[copies]).mixture_.experts) > 1
    assert len(HMEClassifier(random_state=0).fit(X[copies], y[copies], groups=copies).mixture_.experts) == 1


def test_too_many_experts_are_refused():
    with pytest.raises(InputError, match="4,096 experts"):
        HMERegressor(depth=4, branching=8).fit([[0], [1]], [0, 1])


@pytest.mark.parametrize("parent", [[], [0], [-1, 1], [-1, -1], [-1, 0, 0, 2, 1]])
def test_a_stored_topology_must_be_a_tree(parent):
    with pytest.raises(ValueError, match="tree"):
        Topology(np.array(parent, dtype=int))


def test_rearranging_the_gates_leaves_a_poor_optimum():
    rng = np.random.default_rng(112)
    X, slopes = rng.normal(size=(20_000, 10)), rng.normal(scale=0.7, size=(4, 10))
    normals = rng.normal(size=(10, 3)) * (rng.random((10, 3)) < 0.25) + np.eye(10, 3) / 2
    top, left, right = expit(6 * X @ (normals / np.linalg.norm(normals, axis=0))).T
    shares = np.c_[top * left, top * (1 - left), (1 - top) * right, (1 - top) * (1 - right)]
    chance = (shares * expit(X @ slopes.T - 3.5)).sum(axis=1)
    y = rng.random(len(X)) < chance
    stuck, freed = (HMEClassifier(recombinations=k, random_state=0).fit(X[:10_000], y[:10_000]) for k in (0, 3))
    best, *found = (roc_auc_score(y[10_000:], s[10_000:]) for s in (chance, stuck.score_rows(X), freed.score_rows(X)))
    assert found[1] > max(found[0] + 0.015, best - 0.012)
    assert (np.diff(freed.log_.starts[freed.log_.winner]) >= 0).all()
