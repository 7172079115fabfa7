"""Files saved by released versions. They are never regenerated: if one fails here, write a migration."""

from pathlib import Path

import numpy as np
import pytest

from engine.analysis.saving import from_archive
from engine.analysis.scoring import score_file
from engine.analysis.session import Analysis
from engine.evaluation.business import Costs
from engine.evaluation.thresholds import live_pins, threshold_of
from engine.exports.documents import report_of

MODELS = ["tree", "forest", "mars", "prim", "hme", "mlp", "logistic", "boosting"]


def opened(name):
    return Analysis(from_archive(Path(__file__).parent / f"{name}.skewlens", name))


@pytest.mark.parametrize(
    ("name", "models"), [("version_1", ["points", *MODELS, "resampled", "tuned"]), ("version_1_regression", MODELS)]
)
def test_every_model_still_gives_the_scores_that_were_stored(name, models):
    analysis = opened(name)
    assert [result.name for result in analysis.results()] == models
    test_rows = analysis.dataset.rows[analysis.dataset.test]
    for result in analysis.results():
        rescored = score_file(analysis.state, result, analysis.source).rows["score"][test_rows]
        np.testing.assert_allclose(rescored, result.scored("test").scores, rtol=1e-9)
    assert analysis.state.result().name in report_of(analysis.state)


def test_version_1_keeps_its_decisions():
    analysis = opened("version_1")
    evaluation = analysis.evaluation
    results = {result.name: result for result in analysis.results()}
    assert (analysis.state.title, analysis.state.result().name) == ("Claims", "mars")
    assert analysis.state.decisions.costs == Costs(fp=40, fn=5, amount_column="amount")
    assert threshold_of(evaluation, evaluation.model("forest")).value == 0.3
    assert threshold_of(evaluation, evaluation.model("tree")).rule == "recall:0.8"
    assert [(result.name, pin.value) for result, pin in live_pins(evaluation)] == [("prim", 0.25)]
    assert (len(results["tuned"].run.trials), len(analysis.state.current_study.cells)) == (3, 2)
