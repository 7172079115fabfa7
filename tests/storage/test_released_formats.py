"""Files saved by released versions. They are never regenerated: if one fails here, write a migration."""

import io
import json
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from engine.analysis.library import Library, Visit
from engine.analysis.saving import from_archive, from_path, to_archive
from engine.analysis.scoring import score_file
from engine.analysis.session import Analysis
from engine.cli import main
from engine.evaluation.business import Costs
from engine.evaluation.thresholds import live_pins, threshold_of
from engine.exports.documents import report_of, results_of
from engine.storable import CLASSES, TAGS
from engine.training.sampling import Sampling
from engine.training.variant import Variant

HERE = Path(__file__).parent
MODELS = ["tree", "forest", "mars", "prim", "hme", "mlp", "logistic", "boosting"]


def opened(name):
    return Analysis(from_archive(HERE / f"{name}.skewlens", name))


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
    assert [(pin.model.name, pin.threshold.value) for pin in live_pins(evaluation)] == [("prim", 0.25)]
    assert (len(results["tuned"].run.trials), len(analysis.state.current_study.cells)) == (3, 2)


def figures(state):
    models = results_of(state)["models"]
    return {name: {key: model[key] for key in ("roc_auc", "threshold", "tp", "fp")} for name, model in models.items()}


def assert_as_released(state):
    released = json.loads((HERE / "version_1_results.json").read_text())
    assert figures(state) == {name: pytest.approx(model, rel=1e-9) for name, model in released.items()}
    pins = [(pin.model.name, pin.threshold.value, pin.threshold.reason) for pin in live_pins(state.evaluation)]
    assert pins == [("line", 0.3, "Set by hand on validation rows")]


def test_mending_a_version_1_question_brings_its_fits_back():
    analysis = opened("version_1_question_at_fault")
    assert analysis.problem.options == {"include"}
    analysis = Analysis(from_archive(io.BytesIO(to_archive(analysis.state)), "saved again"))
    analysis.ask(exclude=())
    assert_as_released(analysis.state)


def test_version_1_settings_give_the_same_scores_flags_and_pins(tmp_path):
    (file := tmp_path / "claims.csv").write_bytes(opened("version_1_question_at_fault").source.data)
    main(["run", str(file), "--settings", str(HERE / "version_1_settings.json"), "--out", str(tmp_path / "out")])
    assert_as_released(from_path(tmp_path / "out"))


def test_a_new_field_and_a_renamed_class_lose_no_result(monkeypatch):
    @dataclass(frozen=True)
    class Resampling(Sampling):
        neighbours: int = 5

    monkeypatch.setitem(CLASSES, "sampling", Resampling)
    monkeypatch.setitem(TAGS, Resampling, "sampling")
    analysis = opened("version_1")
    assert isinstance(analysis.variants[0].sampling, Resampling)
    assert len(from_archive(io.BytesIO(to_archive(analysis.state)), "saved again").results) == 11


def test_a_changed_default_never_passes_an_old_fit_as_current(monkeypatch):
    before = opened("version_1").state.result("logistic")
    defaults = Variant.defaults
    changed = {"logistic": {"alpha": 99.0}}
    monkeypatch.setattr(Variant, "defaults", lambda each, task: defaults(each, task) | changed.get(each.model, {}))
    analysis = opened("version_1")
    after = analysis.state.result("logistic")
    assert (after.key, after.variant.params, after.run.params) == (before.key, *[{"alpha": before.model.alpha}] * 2)
    assert analysis.add(Variant("today's", "logistic")).id not in analysis.state.links


def test_a_version_1_folder_is_not_written_by_looking_and_is_whole_after_a_change(tmp_path):
    with zipfile.ZipFile(HERE / "version_1.skewlens") as archive:
        archive.extractall(folder := tmp_path / "analyses" / ("a" * 32))
    stored = {path: path.read_bytes() for path in folder.iterdir()}
    analysis = Library(tmp_path).open(folder.name, Visit())
    analysis.fit(retry=False)
    analysis.flush()
    assert {path: path.read_bytes() for path in folder.iterdir()} == stored
    analysis.rename("Changed")
    analysis.flush()
    assert figures(Library(tmp_path).open(folder.name, Visit()).state) == figures(opened("version_1").state)


def test_version_2_keeps_its_models_files_and_decisions():
    state = opened("version_2").state
    test_rows = state.basis.dataset.rows[state.basis.dataset.test]
    for result in state.results:
        rescored = score_file(state, result, state.basis.source).rows["score"][test_rows]
        np.testing.assert_allclose(rescored, result.scored("test").scores, rtol=1e-9)
    released = json.loads((HERE / "version_2_results.json").read_text())
    assert figures(state) == {name: pytest.approx(model, rel=1e-9) for name, model in released.items()}
    assert (len(state.new_files), len(live_pins(state.evaluation)), state.decisions.costs.fn_share) == (1, 1, 0.45)


def test_version_2_settings_give_the_same_scores_and_flags(tmp_path):
    (file := tmp_path / "claims.csv").write_bytes(opened("version_2").source.data)
    main(["run", str(file), "--settings", str(HERE / "version_2_settings.json"), "--out", str(tmp_path / "out")])
    released = json.loads((HERE / "version_2_results.json").read_text())
    assert figures(from_path(tmp_path / "out")) == {
        name: pytest.approx(each, rel=1e-6) for name, each in released.items()
    }
