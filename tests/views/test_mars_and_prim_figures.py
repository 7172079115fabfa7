"""The MARS and PRIM pictures show what the models compute."""

import numpy as np
import pytest

from engine.models.rules import Condition, DecisionRule
from engine.training.sampling import Sampling
from engine.training.variant import Variant
from engine.views import mars, prim
from engine.views.mars_summary import MARSSummary
from engine.views.prim_counts import BoxCounts
from engine.views.prim_map import map_figure
from tests.tables import claims, fitted

MARKUP = "<b>amount</b>"


@pytest.fixture(scope="module")
def results():
    frame = claims(2500).rename(columns={"amount": MARKUP})
    variants = [
        Variant("mars", "mars", {"caution": 0, "pruning": "none", "max_degree": 3}),
        Variant("steps", "mars", {"basis": "step"}),
        Variant("prim", "prim", {"peel_alpha": 0.05}, sampling=Sampling("smote")),
    ]
    return {result.name: result for result in fitted(frame, *variants).results()}


def log_odds(model, X):
    return sum(coefficient * term.values(X) for term, coefficient in zip(model.terms_, model.coef_, strict=True))


@pytest.mark.parametrize("name", ["mars", "steps"])
def test_effects_are_the_equations_partial_dependence(results, name):
    summary = MARSSummary(results[name])
    grids = {0: np.array([500.0, 2500.0]), 1: np.array([20.0, 45.0, np.nan]), 2: np.array([0.0, 1.0, 3.0, np.nan])}
    for columns in ((0,), (1,), (2,), (0, 2), (1, 0)):
        effect = summary.effect({column: grids[column] for column in columns})
        for place in np.ndindex(effect.shape):
            X = summary.X.copy()
            X[:, columns] = [grids[column][index] for column, index in zip(columns, place, strict=True)]
            expected = log_odds(summary.model, X).mean() - log_odds(summary.model, summary.X).mean()
            assert effect[place] == pytest.approx(expected, abs=1e-9)


def test_the_written_equation_gives_the_models_predictions():
    frame = claims(600).dropna().assign(outcome=lambda t: abs(t["age"] - 40) * np.sqrt(t["amount"]) - 300)
    (result,) = fitted(frame.drop(columns="region"), "mars").results()
    formula = MARSSummary(result).equation().split("=")[1].replace("−", "-").replace("×", "*").replace("\n", "")
    formula = formula.replace("max(0, ", "maximum(0; ").replace(",", "").replace(";", ",")
    X = result.dataset.X
    assert "maximum" in formula
    np.testing.assert_allclose(eval(formula.strip(), {"maximum": np.maximum, **X}), result.model.predict(X), atol=0.05)


@pytest.mark.parametrize("name", ["mars", "steps"])
def test_mars_figures_mark_the_knots_and_keep_names_as_text(results, name):
    summary = MARSSummary(results[name])
    curves = mars.curves_figure(summary, [0, 1, 2])
    assert list(curves.data[1].x) == summary.knots(0) != []
    surfaces = [mars.interaction_figure(summary, pair, solid) for pair in ((0, 1), (0, 2)) for solid in (False, True)]
    for figure in (curves, *surfaces):
        assert "&lt;b&gt;amount" in str(figure.layout)
        assert MARKUP not in str(figure.layout)


def test_boxes_show_real_rows_and_the_flags_of_the_scores(results):
    result = results["prim"]
    test = result.scored("test")
    threshold = float(np.quantile(test.scores, 0.7))
    counts = BoxCounts(result, threshold)
    assert counts.training.rows.sum() == len(result.fitted_rows)
    assert counts.training.total.sum() == result.dataset.y[result.fitted_rows].sum()
    assert counts.test.rows[counts.flagged].sum() == (test.scores > threshold).sum() > 0
    assert counts.test.total[counts.flagged].sum() == test.actual[test.scores > threshold].sum()
    flagged_bars = prim.outcomes_figure(counts).data[0]
    np.testing.assert_array_equal(flagged_bars.x, counts.training.mean[counts.flagged])


def test_the_solid_dots_lie_within_the_drawn_box(results):
    counts = BoxCounts(results["prim"], None)
    figure = map_figure(counts, (0, 2), 0, counts.model.boxes_[0], {})
    positives, outline = figure.data[2], figure.data[-1]
    solid = (np.array(positives.marker.opacity) > 0.9) & ~np.isnan(positives.y)
    assert solid.sum() > 5
    assert min(outline.x[:4]) <= np.min(positives.x[solid])
    assert min(outline.y[:4]) <= np.min(positives.y[solid]) <= np.max(positives.y[solid]) <= max(outline.y[:4])


def test_the_reports_figures_hold_one_point_per_box_and_no_rows(results):
    result = results["prim"]
    figures = prim.pictures(result, 0.2)
    assert len(figures) == 2
    for _, figure in figures:
        assert max(len(trace.x) for trace in figure.data) <= len(result.model.rules())
        assert MARKUP not in str(figure.to_dict())


@pytest.mark.parametrize(
    "box",
    [
        (Condition(1, low=0.0, high=0.0, missing=True),),
        (Condition(1, low=78.5, missing=True), Condition(2, codes=(1,), missing=True)),
        (Condition(2, codes=(), missing=True),),
    ],
    ids=["number is missing", "or missing", "category is missing"],
)
def test_rows_with_blanks_are_drawn_inside_their_box(results, box):
    counts = BoxCounts(results["prim"], None)
    figure = map_figure(counts, (1, 2), 0, box, {})
    corners = np.array([figure.data[-1].x, figure.data[-1].y], dtype=float).T.reshape(-1, 6, 2)[:, :4]
    dots = np.vstack([np.c_[trace.x, trace.y][trace.marker.opacity > 0.9] for trace in figure.data[0:3:2]])
    within = ((dots[:, None] >= corners.min(axis=1)) & (dots[:, None] <= corners.max(axis=1))).all(axis=2).any(axis=1)
    assert within.sum() == DecisionRule(box, 0).holds(counts.dots[0]).sum() > 20
    assert "missing" in figure.layout.xaxis.ticktext[-1]
    _, known, blank = prim.limits_figure(counts, box).data
    assert known.x[0] + blank.x[0] == pytest.approx(box[0].holds(counts.typical).mean())


def test_the_in_use_mark_is_the_finished_box(results):
    result = results["prim"]
    counts, actual = BoxCounts(result, None), result.dataset.y[result.fitted_rows]
    inside = counts.model.box_of(counts.model.encode(result.dataset.X.iloc[result.fitted_rows])) == 0
    first = counts.model.trajectories_[0]
    assert inside.sum() != first.rows[first.chosen]
    for by_coverage, size in ((False, inside.mean()), (True, actual[inside].sum() / actual.sum())):
        [mark] = prim.trajectory_figure(counts, 0, 1, by_coverage).select_traces({"name": "In use"})
        assert (*mark.x, *mark.y) == pytest.approx((size, actual[inside].mean()))
