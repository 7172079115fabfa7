import io
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import nnls
from sklearn.metrics import log_loss

from engine import BlendClassifier, ForestClassifier, load
from engine.analysis.saving import from_archive, to_archive
from engine.cli import main
from engine.exports.documents import report_of
from engine.models.blend import blend_weights
from engine.training.sampling import Sampling
from tests.tables import claims, finish, fitted, quick


def test_with_many_cases_the_weights_are_the_true_mixture():
    rng = np.random.default_rng(0)
    chances = rng.beta(1, 4, (3, 60_000))
    truth = np.array([0.7, 0.3, 0.0])
    y, ones = 1.0 * (rng.random(60_000) < truth @ chances), np.ones(60_000)
    assert blend_weights(chances, y, ones, "classification") == pytest.approx(truth, abs=0.03)
    assert blend_weights(chances, y, ones, "regression") == pytest.approx(nnls(chances.T, y)[0], abs=0.03)


def test_a_blend_is_its_members_weighted_follows_their_refits_and_is_saved_whole():
    members = quick("forest"), quick("logistic", sampling=Sampling("under")), "tree"
    analysis = fitted(claims(), *members, "blend", quick("boosting"))
    blend, (forest, line) = analysis.state.result("blend"), analysis.results()[:2]
    assert [member.name for member in blend.members] == ["forest", "logistic"]
    expected = blend.model.weights_ @ [member.scored("test").scores for member in (forest, line)]
    again = from_archive(io.BytesIO(to_archive(analysis.state)), "saved").result("blend")
    for scores in (blend.scored("test").scores, again.score(analysis.dataset.X)[analysis.dataset.test]):
        np.testing.assert_allclose(scores, expected, rtol=1e-12)
    assert again.key == blend.key
    assert "how much each model&#39;s score counts" in report_of(analysis.state)

    analysis.edit(line.variant, replace(line.variant, sampling=Sampling()))
    assert "blend" not in [result.name for result in analysis.results()]
    assert finish(analysis).state.result("blend").key != blend.key


def test_its_validation_scores_come_from_weights_that_never_saw_the_row():
    table = claims(600, signal=0, shift=-1)
    analysis = fitted(
        table, *(replace(quick("forest", name=f"f{n}"), params={"n_estimators": n}) for n in (2, 3, 4)), "blend"
    )
    *members, blend = analysis.results()
    scored = blend.scored("validation")
    in_sample = blend.model.weights_ @ [member.scored("validation").scores for member in members]
    assert log_loss(scored.actual, scored.scores) > log_loss(scored.actual, in_sample)


def test_run_blends_the_other_models_wherever_it_is_named(tmp_path, capsys):
    claims().to_csv(file := tmp_path / "claims.csv", index=False)
    run = ["run", str(file), "--target", "outcome", "--out", str(out := tmp_path / "out"), "--models"]
    main([*run, "blend,logistic,tree", "--sampling", "weights", "--rule", "guaranteed-recall:0.5"])
    results = json.loads((out / "results.json").read_text())
    assert list(results["models"]) == ["logistic", "tree", "blend"]
    capsys.readouterr()
    main(["score", str(out), str(file), "--model", "blend", "--reasons", "1"])
    printed = pd.read_csv(io.StringIO(capsys.readouterr().out))
    np.testing.assert_array_equal(printed["flagged"], load(out).predictor("blend").predict(claims()))
    assert printed["reason_1"].notna().sum() == printed["flagged"].sum() > 0
    with pytest.raises(SystemExit):
        main([*run, "blend,logistic"])
    assert "two fitted models" in capsys.readouterr().err


def test_the_estimator_gives_its_members_the_users_own_categories():
    X, y = (table := claims()).drop(columns="outcome"), table["outcome"] == "fraud"
    blend = BlendClassifier(["logistic", ForestClassifier(n_estimators=10)], random_state=0).fit(X, y)
    alone = [type(member)(**member.get_params()).fit(X, y).predict_proba(X)[:, 1] for member in blend.members_]
    np.testing.assert_allclose(blend.predict_proba(X)[:, 1], blend.weights_ @ alone, rtol=1e-9)
