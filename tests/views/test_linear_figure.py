"""The linear model's picture and table, against what the model predicts for rows that are changed by hand."""

import numpy as np
import pytest
from scipy.special import logit

from engine.inspection.inspector import Inspector
from engine.views.influence import partners
from engine.views.linear import effects_figure, equation
from tests.tables import claims, fitted


@pytest.fixture(scope="module")
def result():
    return fitted(claims(1500), "logistic").results()[0]


def log_odds(result, **changes):
    rows = result.dataset.X.dropna().head(1).assign(**changes)
    return logit(result.model.predict_proba(rows)[0, 1])


def test_a_bar_is_what_its_step_does_to_the_odds(result):
    figure = effects_figure(result)
    name, step = figure.layout.yaxis.ticktext[0].split(" up by ")
    change = log_odds(result, **{name: 50 + float(step.replace(",", ""))}) - log_odds(result, **{name: 50})
    assert figure.data[0].x[0] == pytest.approx(change)
    assert float(figure.data[0].text[0].removeprefix("× ")) == pytest.approx(np.exp(change), rel=0.05)


def test_the_coefficients_give_the_models_score(result):
    weights = equation(result)["Coefficient"]
    total = weights["(intercept)"] + 900 * weights["amount"] + 40 * weights["age"] + weights["region is West"]
    assert total == pytest.approx(log_odds(result, amount=900, age=40, region="West"))


def test_a_near_copy_is_the_last_column_offered_to_plot_against():
    table = claims(600)
    table.insert(1, "with tax", (1.2 * table["amount"]).round())
    inspector = Inspector(fitted(table, "logistic").results()[0])
    offered = [inspector.features[column].name for column in partners(inspector, 0, range(4))]
    assert offered == ["age", "region", "with tax"]
