import json

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from engine import Sampling
from engine.models.rules import DecisionRule
from engine.training.variant import Variant
from engine.views.forest import growth_curve, growth_figure, importance_figure
from engine.views.tree import pictures, pruning_figure
from engine.views.tree_cards import MOST_SPLITS, tree_cards
from engine.views.tree_counts import TreeCounts
from tests.tables import claims, fitted, quick

HOSTILE = "<b>amount</b>"


@pytest.fixture(scope="module")
def results():
    table = claims(4000).rename(columns={"amount": HOSTILE})
    smote = Variant("smote", "tree", {"max_leaf_nodes": 20}, sampling=Sampling("smote"))
    deep = Variant("forest", "forest", {"n_estimators": 20, "criterion": "gini"})
    best = Variant("tree", "tree", {"cv_rule": "minimum"})
    return {result.name: result for result in fitted(table, best, smote, deep).results()}


@pytest.mark.parametrize("name", ["tree", "smote"])
def test_cards_count_the_real_rows_that_meet_their_rule(results, name):
    result = results[name]
    counts, rows = TreeCounts(result, result.model.tree_, 0.15), result.fitted_rows
    encoded, actual = result.model.encode(result.dataset.X.iloc[rows]), result.dataset.y[rows]
    scores = result.score(result.dataset.X.iloc[rows])
    cards = tree_cards(counts)["cards"]
    assert 0 < sum(score > 0.15 for card in cards for score in card["scores"]) < cards[0]["leaves"]
    for card in cards:
        inside = DecisionRule(counts.tree.conditions(card["id"]), 0).holds(encoded)
        assert card["rows"].startswith(f"{inside.sum():,} row")
        assert float(card["figure"].rstrip("%")) == pytest.approx(100 * actual[inside].mean(), abs=0.051)
        assert counts.rows_at(card["id"], rows).tolist() == rows[inside].tolist()
        if card["leaves"] == 1:
            assert card["scores"] == np.unique(scores[inside]).tolist()
            assert float(card["scoreText"].removeprefix("score ")) == pytest.approx(scores[inside][0], rel=0.006)


def test_a_large_tree_is_sent_in_part_and_any_branch_can_be_drawn(results):
    counts = TreeCounts(results["forest"], results["forest"].model.trees_.tree(3), None)
    data = json.loads(json.dumps(tree_cards(counts), allow_nan=False))
    ends = [card for card in data["cards"] if not card["children"]]
    assert len(ends) == MOST_SPLITS + 1 < sum(card["leaves"] for card in ends) == len(counts.tree.leaves)
    folded = max(ends, key=lambda card: card["leaves"])
    assert len(tree_cards(counts, folded["id"])["cards"]) == 2 * folded["leaves"] - 1


def test_figures_keep_a_column_name_as_text(results):
    [(_, outline)] = pictures(results["tree"], 0.15)
    for figure in (outline, importance_figure(results["forest"])):
        text = str(figure.to_dict())
        assert "&lt;b&gt;amount" in text
        assert HOSTILE not in text


def test_the_curves_show_auc_rising_from_a_coin(results):
    model = results["tree"].model
    held_out = pruning_figure(model.curve_, model.get_n_leaves(), 0, "red").data[1]
    assert held_out.y[0] == pytest.approx(0.5)
    assert held_out.x[np.argmax(held_out.y)] == model.get_n_leaves()
    out_of_bag = growth_figure(results["forest"], growth_curve(results["forest"])).data[0].y
    assert out_of_bag[-1] > out_of_bag[0] > 0.5


@pytest.mark.parametrize("copies", [1, 4])
def test_a_forest_on_copied_or_synthetic_rows_is_not_drawn_too_high(copies):
    noise = claims(1600 // copies, signal=0, shift=-1.5)
    variant = quick("forest", sampling=Sampling("smote" if copies == 1 else "none"))
    [result] = fitted(noise.loc[noise.index.repeat(copies)], variant).results()
    curve, test = growth_curve(result), result.scored("test", raw=True)
    assert curve.rows == "test rows"
    assert curve.scores[-1] == pytest.approx(roc_auc_score(test.actual, test.scores))
    assert result.model.out_of_bag_.scores[-1] > 0.9 or copies == 1
