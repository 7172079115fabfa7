import doctest
import io
import json
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix, mean_absolute_error, recall_score, roc_auc_score

import engine
from engine import InputError, View, analyse
from engine.analysis.checking import check_file
from engine.analysis.saving import from_archive, to_archive
from engine.analysis.session import Analysis
from engine.cli import main
from engine.evaluation.thresholds import threshold_of
from tests.tables import claims, finish, fitted, source_of


@pytest.fixture(scope="module")
def view():
    return analyse(claims(4000), "outcome", "logistic", rule="recall:0.8")


def weakened(rows=3000):
    """The columns are spread as before, and tell nothing of the outcome any more."""
    return claims(rows, seed=1, signal=0, shift=-2)


def test_a_fall_in_recall_leads_and_the_figures_are_scikit_learns(view):
    new = weakened()
    found, predictor, actual = view.check(new).results(), view.predictor(), new["outcome"] == "fraud"
    figures = found["models"]["logistic"]
    assert [figures[cell] for cell in ("tn", "fp", "fn", "tp")] == list(
        confusion_matrix(actual, predictor.predict(new)).flat
    )
    assert figures["roc_auc"] == pytest.approx(roc_auc_score(actual, predictor.predict_proba(new)[:, 1]))
    assert found["verdict"].startswith("Recall fell from")
    assert found["verdict"].endswith("more than luck: the goal of at least 80% no longer holds.")
    assert (found["alarm"], found["goal_holds"], found["shifted"]) == (True, False, [])


def test_unchanged_rows_raise_no_alarm_and_training_rows_are_named(view):
    assert not view.check(claims(2000, seed=2)).results()["alarm"]
    assert "3,000 of these rows are copies" in view.check(claims(4000)).results()["notes"][0]


def test_shifted_columns_are_listed_by_size_and_ranked_by_what_they_do_to_the_scores():
    def table(seed, by):
        frame = claims(3000, seed).assign(noise=np.random.default_rng(seed + 9).normal(10 + 2 * by, 1, 3000))
        return frame.assign(amount=frame["amount"] * (1 + 0.3 * by))

    view, new = analyse(table(0, 0), "outcome", "logistic"), table(1, 1).drop(columns="outcome")
    found, score = view.check(new).results(), view.predictor().predict_proba
    assert found["shifted"] == ["noise", "amount"]
    assert list(found["columns"])[:2] == ["amount", "noise"]
    truth = np.abs(score(new) - score(new.assign(amount=new["amount"] / 1.3)))[:, 1].mean()
    assert found["columns"]["amount"]["effect"] == pytest.approx(truth, rel=0.25)
    assert (found["rows"]["unknown"], "tp" in found["models"]["logistic"]) == (3000, False)


@pytest.mark.parametrize("mark", [None, "pending", "?"])
@pytest.mark.parametrize("classes", [("ok", "fraud"), (0, 1)])
def test_outcomes_that_are_not_known_are_counted_and_never_negative(mark, classes):
    old, new = (
        claims(1500, seed).replace({"outcome": dict(zip(("ok", "fraud"), classes, strict=True))}) for seed in (0, 1)
    )
    view = analyse(old.infer_objects(), "outcome", "logistic")
    waiting = new.assign(outcome=new["outcome"].astype(str).where(new.index < 900, mark))
    found, known = view.check(waiting).results(), view.check(new[:900].infer_objects()).results()
    assert found["rows"] == {"file": 1500, "test": 900, "unknown": 600}
    assert found["models"] == known["models"]


def test_outcomes_known_only_for_alerts_give_no_recall(view):
    new = claims(3000, seed=3)
    checked = view.check(new.assign(outcome=new["outcome"].where(view.predictor().predict(new) == 1)))
    assert set(checked.results()["changes"]) == {"precision", "alert_rate"}
    assert checked.results()["threshold_again"] is None


def test_outcomes_in_other_codes_stop_the_check():
    old = claims(1000).assign(outcome=lambda frame: (frame["outcome"] == "fraud") * 1)
    with pytest.raises(InputError, match="held 0 and 1 in training, but holds 1 and 2"):
        analyse(old, "outcome", "logistic").check(old.assign(outcome=old["outcome"] + 1))


def test_weights_count_and_a_budget_of_alerts_does_not_follow_the_size_of_the_file():
    old, new = (claims(rows, rows).assign(w=np.arange(rows) % 5) for rows in (1500, 4000))
    analysis = fitted(old, "logistic", weight="w")
    analysis.decide(lambda decisions: replace(decisions, rule="alerts:50", review_rule="alerts:40"))
    view = View(analysis.evaluation, analysis.state)
    found, flags = view.check(new).results(), view.predictor().predict(new)
    actual, figures, frozen = (
        new["outcome"] == "fraud",
        found["models"]["logistic"],
        view.results()["models"]["logistic"],
    )
    assert (figures["threshold"], figures["review"]["threshold"]) == (
        frozen["threshold"],
        frozen["review"]["threshold"],
    )
    scores = view.predictor().predict_proba(new)[:, 1]
    in_review = (scores > frozen["review"]["threshold"]) & (flags == 0)
    assert figures["review"]["zones"]["review"]["rows"] == new["w"][in_review].sum()
    assert figures["tp"] == new["w"][actual & (flags == 1)].sum()
    assert found["changes"]["recall"]["now"]["value"] == pytest.approx(
        recall_score(actual, flags, sample_weight=new["w"])
    )


def test_a_number_is_judged_by_its_misses(tmp_path):
    view, new = analyse(claims(1500), "age", "logistic"), claims(1000, 1).assign(age=lambda frame: frame["age"] + 15)
    checked, known = view.check(new), new.dropna(subset="age")
    assert checked.results()["verdict"].startswith("Average miss rose")
    truth = mean_absolute_error(known["age"], view.predictor().predict(known))
    assert checked.results()["models"]["logistic"]["mae"] == pytest.approx(truth)
    assert "Average miss rose" in checked.report(tmp_path / "check.html").read_text(encoding="utf-8")


def test_a_date_column_and_several_files_give_the_same_trend(view):
    months = [frame.assign(day=f"2025-0{at}-15") for at, frame in enumerate([claims(800, 5), weakened(900)], 1)]
    by_file, by_date = view.check(*months).results()["trend"], view.check(pd.concat(months)).results()["trend"]
    assert [period.pop("period") for period in by_date] == ["15 Jan 2025", "15 Feb 2025"]
    assert [period.pop("period") for period in by_file] == ["DataFrame", "DataFrame (2)"]
    assert by_date == by_file
    assert by_date[0]["recall"]["low"] > by_date[1]["recall"]["high"]


def test_a_file_is_a_set_of_rows_that_is_saved_and_follows_refits():
    analysis = fitted(claims(1200), "logistic")
    file = analysis.add_file(source_of(weakened(500), "july.csv"))
    assert analysis.add_file(source_of(weakened(500), "july.csv")) is file
    analysis.add_file(source_of(weakened(500).drop(columns="outcome"), "august.csv"))
    assert analysis.evaluation.shown_sets == ("test", "validation", "july.csv")
    (first,) = analysis.evaluation.sets["july.csv"].scores.values()
    analysis.ask(exclude=("amount",))
    (second,) = finish(analysis).evaluation.sets["july.csv"].scores.values()
    assert not np.allclose(first, second)
    analysis.remove_file(file)
    assert "july.csv" not in analysis.evaluation.sets
    analysis.undo(analysis.last_undo)
    analysis.take_threshold(file, analysis.results()[0], 0.2)
    evaluation = Analysis(from_archive(io.BytesIO(to_archive(analysis.state)), "saved")).evaluation
    assert np.array_equal(*evaluation.sets["july.csv"].scores.values(), second)
    assert "july.csv rows" in threshold_of(evaluation, evaluation.models[0]).reason


def test_an_earlier_file_takes_a_place_among_the_sets_when_it_is_explored():
    analysis = fitted(claims(1200), "logistic")
    first, *_ = [analysis.add_file(source_of(claims(200, month), f"{month}.csv")) for month in (1, 2, 3)]
    assert analysis.evaluation.shown_sets[2:] == ("2.csv", "3.csv")
    analysis.explore_file(first)
    assert analysis.evaluation.shown_sets[2:] == ("1.csv", "3.csv")


def test_a_misread_file_is_kept_until_its_remedy_is_taken():
    analysis, new = fitted(claims(1200), "logistic"), claims(400, 1)
    file = analysis.add_file(source_of(new.assign(amount=new["amount"] * 100)))
    with pytest.raises(InputError, match="another unit") as stopped:
        check_file(analysis.state, file, analysis.results()[0])
    assert file.name not in analysis.evaluation.sets
    analysis.reread_file(file, **stopped.value.note.remedies[0].changes)
    analysis.add_file(source_of(new))
    mended, clean = (check_file(analysis.state, file, analysis.results()[0]) for file in analysis.state.new_files)
    assert mended.scored.scores == pytest.approx(clean.scored.scores)


def test_the_command_writes_what_python_gives_and_can_choose_again(view, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "run").mkdir()
    view.save("run/analysis.skewlens")
    weakened().to_csv("july.csv", index=False)
    main(["check", "run", "july.csv", "--out", "july", "--choose-again"])
    found, scores = json.loads((tmp_path / "july/results.json").read_text()), pd.read_csv("july/scores.csv")
    assert found == view.check("july.csv").results()
    assert capsys.readouterr().out.startswith(found["verdict"])
    again = engine.load("july")
    assert again.results()["models"]["logistic"]["threshold"] == found["threshold_again"]
    assert found["threshold_again"] == engine.choose_threshold(scores["actual"], scores["logistic"], "recall:0.8")
    assert "These rows chose the threshold" in again.report("report.html").read_text(encoding="utf-8")
    with pytest.raises(SystemExit):
        main(["check", "run", "july.csv", "--out", "run"])
    assert [path.name for path in (tmp_path / "run").iterdir()] == ["analysis.skewlens"]


def test_the_example_in_the_help_runs(monkeypatch):
    monkeypatch.setitem(sys.modules, "skewlens", engine)
    example = doctest.DocTestParser().get_doctest(View.check.__doc__, {}, "check", None, None)
    assert doctest.DocTestRunner().run(example) == (0, 5)


@pytest.mark.parametrize("names", [lambda group: group + 10**7, lambda group: [f"new-{each}" for each in group]])
def test_groups_are_kept_although_their_names_are_all_new(names):
    analysis = fitted(claims(1200).assign(site=np.arange(1200) // 20), "logistic", split="group", split_column="site")
    analysis.add_file(source_of(claims(400, 1).assign(site=names(np.arange(400) // 20)), "july.csv"))
    assert list(analysis.evaluation.sets["july.csv"].groups) == list(np.arange(400) // 20)
