import errno
import io
import json
from pathlib import Path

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


def test_a_column_of_scores_may_have_a_long_name(skewlens, tmp_path):
    name = "probability_of_fraud_" * 4
    claims(300).rename(columns={"amount": name}).to_csv("long.csv", index=False)
    assert skewlens(f"run long.csv --target outcome --scores {name} --out out")[0] == 0
    assert list(outputs(tmp_path)[0].iloc[:, -1]) == list(claims(300)["amount"])


@pytest.mark.parametrize("costs", ["--cost fp=200 --cost fn=50", "--rule cost:200,50"])
def test_costs_choose_the_threshold_and_are_added_up(skewlens, tmp_path, costs):
    assert (
        skewlens(f"run claims.csv --target outcome --models logistic {costs} --amount-column AMOUNT --out out")[0] == 0
    )
    scores, results = outputs(tmp_path)
    scores["miss"] = 50 + claims(1500)["amount"]

    def cost(part, threshold):
        rows = scores[scores["part"] == part]
        flagged, positive = rows["logistic"] > threshold, rows["actual"] == 1
        return 200 * (flagged & ~positive).sum() + rows["miss"][positive & ~flagged].sum()

    model = results["models"]["logistic"]
    assert model["cost"] == pytest.approx(cost("test", model["threshold"]))
    assert cost("validation", model["threshold"]) <= min(cost("validation", cut) for cut in np.linspace(0, 1, 41))


def test_scored_rows_come_with_commas_for_programs_and_in_the_files_own_dialect_for_excel(skewlens):
    skewlens("run claims.csv --target outcome --models logistic --out out")
    new = claims(40, seed=3)
    new.to_csv("plain.csv", index=False)
    new.to_csv("german.csv", index=False, sep=";", decimal=",", encoding="cp1252")
    plain, german = (pd.read_csv(io.StringIO(skewlens(f"score out {name}.csv")[1])) for name in ("plain", "german"))
    assert list(german["score"]) == list(plain["score"])
    for_excel = skewlens("score out german.csv --for-excel")[1]
    assert for_excel.startswith("\ufeffamount;age;")
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(for_excel), sep=";", decimal=","), plain)


def test_a_run_that_cannot_be_written_leaves_the_last_one_whole(skewlens, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    skewlens("run claims.csv --target outcome --scores amount --out out")
    before = {path: path.read_bytes() for path in (tmp_path / "out").iterdir()}
    monkeypatch.setattr("engine.exports.folder.report_of", full)
    assert "No space left" in skewlens("run claims.csv --target outcome --scores age --out out")[2]
    assert {path: path.read_bytes() for path in (tmp_path / "out").iterdir()} == before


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
    analysis.decide(lambda _: Decisions(rule="f1").with_threshold(analysis.results()[1].key, 0.123, "test"))
    (tmp_path / "kept.json").write_text(Settings.of(analysis.state).dumps())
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
        ("run claims.csv --target amount --rule f1 --out out", "--rule has no effect"),
        ("run claims.csv --target outcome --ratio 0.5 --out out", "--ratio has no effect"),
        ("run claims.csv --target outcome --scores amount --tune 5 --out out", "--tune has no effect"),
        ("run claims.csv --target outcome --split stratified --split-column age --out out", "--split-column"),
        ("run claims.csv --target outcome --cost fn=100 --out out", "--cost fp="),
        ("run claims.csv --target outcome --rule cost:1,5 --cost fn=100 --out out", "--cost has no effect"),
        ("run claims.csv --target outcome --cost fp=1 --amount-column region --out out", "'region'"),
        ("run claims.csv --target outcome --set max_depth=3 --out out", "MODEL.SETTING"),
        ("score nowhere claims.csv", "nowhere"),
        ("score claims.csv claims.csv", "not a Skewlens analysis"),
    ],
)
def test_a_refusal_is_one_line_that_names_the_cause_and_writes_nothing(skewlens, tmp_path, words, cause):
    status, printed, complaint = skewlens(words)
    assert (status, printed, complaint.count("\n")) == (2, "", 1)
    assert cause in complaint
    assert not (tmp_path / "out").exists()


def test_run_overwrites_only_what_a_run_wrote_and_all_of_it_or_none(tmp_path, monkeypatch, capsys):
    claims(300).to_csv(file := tmp_path / "claims.csv", index=False)
    (out := tmp_path / "out").mkdir()
    run = ["run", str(file), "--target", "outcome", "--models", "logistic", "--out", str(out)]
    (out / "report.html").write_text("my own")
    with pytest.raises(SystemExit):
        main(run)
    assert "would overwrite report.html" in capsys.readouterr().err
    assert [path.read_text() for path in out.iterdir()] == ["my own"]

    (out / "report.html").unlink()
    main(run)
    earlier, move = {path.name: path.read_bytes() for path in out.iterdir()}, Path.replace

    def move_unless_open_elsewhere(path, target):
        if path == out / "results.json":
            raise PermissionError(errno.EACCES, "Permission denied")
        return move(path, target)

    monkeypatch.setattr(Path, "replace", move_unless_open_elsewhere)
    with pytest.raises(SystemExit):
        main([*run, "--seed", "1"])
    assert {path.name: path.read_bytes() for path in out.iterdir()} == earlier
