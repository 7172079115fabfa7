"""What the pictures of the mixture of experts and of the network say."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from engine.inspection.inspector import Inspector
from engine.models.mlp.network import History, Network
from engine.training.variant import Variant
from engine.views import hme, mlp
from engine.views.hme_map import owners, ownership_figure
from engine.views.hme_summary import HMESummary
from tests.tables import fitted

DOSE = "<b>dose</b>"


@pytest.fixture(scope="module")
def result():
    """Above an age of 60, each unit of dose adds 3; below it, each takes 1 away."""
    rng = np.random.default_rng(0)
    age, dose = rng.uniform(20, 80, 1500), rng.normal(100, 10, 1500)
    outcome = np.where(age > 60, 3, -1) * (dose - 100) + rng.normal(0, 2, 1500)
    frame = pd.DataFrame({"age": age, DOSE: dose, "outcome": outcome}).round(2)
    return fitted(frame, Variant("hme", "hme", {"depth": 1}), task="regression").results()[0]


def test_gates_and_experts_are_read_in_the_users_units(result):
    summary = HMESummary.of(result)
    older = int(summary.reasons[2] == ["age above 60"])
    assert summary.reasons[1 + older] == ["age above 60"]
    assert summary.reasons[2 - older] == ["age below 60"]
    assert summary.shares[1 + older] == pytest.approx(1 / 3, abs=0.03)
    np.testing.assert_allclose(summary.slopes()[[older, 1 - older]], [[0, 3], [0, -1]], atol=0.05)
    figure = hme.coefficients_figure(summary)
    assert figure.layout.yaxis.ticktext[0].endswith("up by 10")
    assert figure.data[0].text[0][older] == "+30"
    assert owners(summary, np.array([[70.0, 100], [40, 100]])).tolist() == [older, 1 - older]


def test_the_listed_coefficients_reproduce_the_predictions(result):
    X = result.dataset.X
    first, second, gate = (np.c_[np.ones(len(X)), X] @ HMESummary.of(result).equations().to_numpy()).T
    np.testing.assert_allclose(first + expit(gate) * (second - first), result.score(X), atol=0.01)


def test_the_map_changes_owner_at_the_planted_boundary(result):
    heatmap = ownership_figure(Inspector(result), HMESummary.of(result), 0, 1).data[0]
    changes = np.flatnonzero(np.diff(heatmap.z[len(heatmap.z) // 2]))
    assert heatmap.x[changes + 1] == pytest.approx([60], abs=1)


def test_markup_in_names_stays_text(result):
    summary, inspector = HMESummary.of(result), Inspector(result)
    network = Network((np.ones((2, 2)), np.ones((1, 3))), "relu")
    for figure in (
        hme.coefficients_figure(summary),
        ownership_figure(inspector, summary, 0, 1),
        ownership_figure(inspector, summary, 1, None),
        mlp.architecture_figure(network, [DOSE], np.ones(1), DOSE),
    ):
        assert set(re.findall(r"\S{4}dose", str(figure.to_dict()))) == {"&gt;dose"}


def test_the_loss_is_in_the_targets_units_and_marks_the_kept_epoch():
    figure = mlp.loss_figure(History(np.array([1, 0.25, 0.04]), np.array([1, 0.25, 0.36]), 2), "blue", False, 10.0)
    np.testing.assert_allclose(figure.data[1].y, [10, 5, 6])
    assert figure.layout.shapes[0].x0 == 2


def test_the_input_that_reaches_the_output_is_listed_first():
    first = np.array([[9.0, 0, 0], [0, 1, 0]])
    network = Network((first, np.array([[0.0, 1, 0]])), "relu")
    figure = mlp.architecture_figure(network, ["dead end", "used"], np.ones(2), "y")
    assert figure.layout.yaxis.ticktext == ("used", "dead end")
