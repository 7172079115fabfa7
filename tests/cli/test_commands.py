import io
import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, confusion_matrix, roc_auc_score

from engine import choose_threshold
from engine.analysis.settings import Settings
from engine.cli import main
from engine.evaluation.decisions import Decisions
from engine.training.sampling import Sampling
from engine.training.variant import Search, Variant
from tests.tables import claims, fitted, quick


@pytest.fixture
def skewlens(capsys, tmp_path, monkeypatch):
    """Runs a command line in a folder that holds claims.csv, and gives its status, output and error text."""
    monkeypatch.chdir(tmp_path)
    claims(1500).to_csv("claims.csv", index=False)

    def call(line):
        status = 0
        try:
            main(line.split())
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return call


def outputs(tmp_path):
    scores = pd.read_csv(tmp_path / "out/scores.csv")
    return scores, json.loads((tmp_path / "out/results.json").read_text())


def test_inspect_describes_the_columns(skewlens):
    described, frame = json.loads(skewlens("inspect claims.csv")[1]), claims(1500)
    _, age, region, _ = described["columns"]
    assert (described["rows"], age["missing"]) == (1500, frame["age"].isna().sum())
    assert age["mean"] == pytest.approx(frame["age"].mean())
    assert set(region["levels"]) == set(frame["region"].dropna())


def test_run_reports_what_its_scores_show_and_score_repeats_them(skewlens, tmp_path):
    line = "run claims.csv --target outcome --out out --sampling smote --rule recall:0.8 --set forest.n_estimators=20"
    assert skewlens(line)[0] == 0
    scores, results = outputs(tmp_path)
    test, validation = scores.query("part == 'test'"), scores.query("part == 'validation'")
    assert (results["positive"], list(results["models"])) == (["fraud"], ["tree", "forest"])
    np.testing.assert_array_equal(scores["actual"], claims(1500)["outcome"][scores["row"]] == "fraud")
    for name, model in results["models"].items():
        assert model["threshold"] == choose_threshold(validation["actual"], validation[name], "recall:0.8")
        assert model["roc_auc"] == pytest.approx(roc_auc_score(test["actual"], test[name]))
        assert model["average_precision"] == pytest.approx(average_precision_score(test["actual"], test[name]))
        flagged = test[name] > model["threshold"]
        assert list(confusion_matrix(test["actual"], flagged).ravel()) == [model[c] for c in ("tn", "fp", "fn", "tp")]
        scored = pd.read_csv(io.StringIO(skewlens(f"score out claims.csv --model {name}")[1]))
        assert list(scored.columns) == ["amount", "age", "region", "outcome", "score", "flagged"]
        assert list(scored["score"][test["row"]]) == list(test[name])
        assert list(scored["flagged"][test["row"]]) == list(flagged)
    assert str(results["models"][results["recommended"]]["threshold"]) in (tmp_path / "out/report.html").read_text()


def test_a_guaranteed_rule_reserves_rows_of_its_own(skewlens, tmp_path):
    assert skewlens("run claims.csv --target outcome --out out --models logistic --rule guaranteed-recall:0.8")[0] == 0
    scores, results = outputs(tmp_path)
    reserved = scores.query("part == 'reserved'")
    expected = choose_threshold(reserved["actual"], reserved["logistic"], "guaranteed-recall:0.8")
    assert results["models"]["logistic"]["threshold"] == expected


def test_existing_scores_need_no_fit(skewlens, tmp_path):
    assert skewlens("run claims.csv --target outcome --scores amount --out out --rule 1500")[0] == 0
    scores, results = outputs(tmp_path)
    assert list(scores["amount"]) == list(claims(1500)["amount"])
    assert list(results["models"]) == ["amount"]
    assert (results["models"]["amount"]["brier"], results["models"]["amount"]["threshold"]) == (None, 1500)


def test_a_number_is_predicted_or_cut(skewlens, tmp_path):
    assert skewlens("run claims.csv --target amount --out out --models logistic")[0] == 0
    scores, results = outputs(tmp_path)
    errors = scores.query("part == 'test'").eval("logistic - actual")
    assert results["models"]["logistic"]["mae"] == pytest.approx(errors.abs().mean())
    assert skewlens("run claims.csv --target amount --above 2000 --out out --models logistic")[0] == 0
    assert outputs(tmp_path)[0]["actual"].sum() == (claims(1500)["amount"] > 2000).sum()


def test_exported_settings_reproduce_the_analysis(skewlens, tmp_path):
    tuned = Variant("Tuned line", "logistic", search=Search(50, seconds=1e-6))
    analysis = fitted(claims(1500), quick("forest", sampling=Sampling("under", 0.5)), tuned, seed=4, exclude=("age",))
    analysis.decide(Decisions(rule="f1").with_threshold(analysis.results()[1].key, 0.123, "test"))
    (tmp_path / "kept.json").write_text(Settings.of(analysis).dumps())
    assert skewlens("run claims.csv --settings kept.json --out out")[0] == 0
    scores, results = outputs(tmp_path)
    for result in analysis.results():
        assert list(scores[result.name]) == list(result.scored("all").scores)
    assert results["models"]["Tuned line"]["threshold"] == 0.123


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("run nothing.csv --target outcome --out out", "nothing.csv"),
        ("run claims.csv --out out", "--target"),
        ("run claims.csv --target result --out out", "'result'"),
        ("run claims.csv --target outcome --positive theft --out out", "theft"),
        ("run claims.csv --target outcome --models svm --out out", "'svm'"),
        ("run claims.csv --target outcome --sampling magic --out out", "'magic'"),
        ("run claims.csv --target outcome --rule recall:8 --out out", "recall"),
        ("run claims.csv --target outcome --set tree.max_depth=-3 --out out", "max_depth"),
        ("run claims.csv --target outcome --set tree.colour=red --out out", "'colour'"),
        ("run claims.csv --target outcome --seed x --out out", "--seed"),
        ("run claims.csv --target outcome --out claims.csv", "folder"),
        ("run claims.csv --target amount --sampling smote --out out", "need classes"),
        ("run claims.csv --target outcome --models logistic --rule guaranteed-recall:0.999 --out out", "2,995"),
        ("run claims.csv --settings claims.csv --out out", "settings file"),
        ("score nowhere claims.csv", "nowhere"),
        ("score claims.csv claims.csv", "not a Skewlens analysis"),
    ],
)
def test_a_refusal_is_one_line_that_names_the_cause(skewlens, words, cause):
    status, printed, complaint = skewlens(words)
    assert (status, printed, complaint.count("\n")) == (2, "", 1)
    assert cause in complaint
