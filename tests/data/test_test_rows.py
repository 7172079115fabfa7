"""Which rows judge a model: the user's own, or all of a small study."""

import io

import numpy as np
import pandas as pd
import pytest

from engine.analysis.opening import open_file
from engine.analysis.saving import from_archive, to_archive
from engine.analysis.session import Analysis
from engine.cli import main
from engine.data.building import build_dataset
from engine.data.dataset import NO_FOLD, NO_TEST_ROWS, Question
from engine.data.second_file import join_test_file, without_test_file
from engine.errors import InputError
from tests.data.tables import ask, claims, read, source

CLAIMS = claims(1000, 200)
DATED = CLAIMS.assign(day=pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(1000) // 5, "D"))


def with_test_file(training, test, **choices):
    table = join_test_file(read(training), source(test))
    return build_dataset(table, Question("outcome", test_file="claims.csv", **choices))


def texts(dataset):
    return " ".join(note.text for note in dataset.notes)


@pytest.mark.parametrize(
    ("values", "where"),
    [(("train", "test"), "part=test"), ((0, 1), "Part = 1.0"), (("a", "x=y"), "part=x=y"), (("", "yes"), "part=YES")],
)
def test_the_rows_with_a_value_are_the_test_rows_and_its_column_is_no_predictor(values, where):
    marked = np.arange(1000) % 3 == 0
    dataset = ask(CLAIMS.assign(part=np.where(marked, values[1], values[0])), test_where=where)
    assert dataset.test.tolist() == np.flatnonzero(marked).tolist()
    assert (len(dataset.train), list(dataset.excluded), dataset.notes) == (666, ["part"], ())
    assert dataset.unseen_by_imports == "test"


def test_a_table_that_marks_its_test_rows_offers_them():
    frame = CLAIMS.assign(set=np.where(np.arange(1000) < 100, "Test", "Train"))
    (remedy,) = ask(frame).notes[0].remedies
    assert ask(frame, **remedy.changes).test.tolist() == list(range(100))


@pytest.mark.parametrize("choices", [{}, {"split_column": "day"}, {"split": "group", "split_column": "age"}])
def test_the_rows_from_a_date_on_are_the_test_rows(choices):
    frame = DATED.sample(frac=1, random_state=0, ignore_index=True)
    frame.loc[:9, "day"] = None
    dataset = ask(frame, test_from="2024-06-01", **choices)
    assert dataset.rows[dataset.test].tolist() == frame.index[frame.day >= "2024-06-01"].tolist()
    assert dataset.rows[dataset.train].tolist() == frame.index[frame.day < "2024-06-01"].tolist()
    assert "day" in dataset.excluded
    assert (dataset.times is not None) == ("split" not in choices)


@pytest.mark.parametrize(
    ("choices", "words"),
    [
        ({"test_where": "region"}, "COLUMN=VALUE"),
        ({"test_where": "region=Ost"}, "No row has region = 'Ost'"),
        ({"test_where": "outcome=ok"}, "what is predicted"),
        ({"test_from": "01/02/2024"}, "a date like 2024-01-31"),
        ({"test_from": "2025-01-01"}, "runs from 2024-01-01 to 2024-07-18.*no rows to test on"),
        ({"test_from": "2020-01-01"}, "no rows to train on"),
        ({"test_from": "2024-06-01", "test_where": "region=Nord"}, "one way only"),
        ({"test_where": "region=Nord", "evaluate": "cv"}, "cannot go with your own test rows"),
        ({"split": "time", "split_column": "day", "evaluate": "cv"}, "cannot go with a split by time"),
        ({"test_file": "june.csv"}, "june.csv, which is not there"),
    ],
)
def test_test_rows_that_cannot_be_had_are_refused_with_the_reason(choices, words):
    with pytest.raises(InputError, match=words):
        ask(DATED, **choices)


def test_a_second_file_is_read_like_the_first_whatever_its_layout():
    later = claims(200, 40, seed=1)
    later.loc[:2, "region"] = "West"
    respelled = later.iloc[:, ::-1].rename(columns=str.upper).assign(extra=1).to_csv(index=False, sep=";", decimal=",")
    dataset = with_test_file(CLAIMS, respelled)
    assert (dataset.train.tolist(), dataset.test.tolist()) == (list(range(1000)), list(range(1000, 1200)))
    assert dataset.X.iloc[dataset.test].to_numpy().tolist() == later.iloc[:, :3].to_numpy().tolist()
    assert dataset.y[dataset.test].tolist() == (later.outcome == "fraud").tolist()
    table = read(CLAIMS)
    assert without_test_file(join_test_file(table, source(respelled))).fingerprint == table.fingerprint


def test_a_column_that_the_second_file_lacks_is_left_out():
    dataset = with_test_file(CLAIMS, claims(200, 40, seed=1).drop(columns=["age", "region"]))
    assert (dataset.columns, dataset.excluded["age"]) == (("amount",), "The test rows have no value for it.")
    with pytest.raises(InputError, match="no test row"):
        with_test_file(CLAIMS, claims(200, 40).drop(columns="outcome"))


def test_overlap_with_the_training_rows_is_counted():
    later = claims(200, 40, seed=1)
    assert "30 of the 230 test rows are copies" in texts(with_test_file(CLAIMS, pd.concat([later, CLAIMS[:30]])))
    people = with_test_file(CLAIMS.assign(patient=np.arange(5000, 6000)), later.assign(patient=np.arange(5975, 6175)))
    assert "25 of the 200 test rows share a 'patient'" in texts(people)


@pytest.mark.parametrize("name", ["id", ""])
def test_two_files_that_each_count_their_rows_do_not_overlap(name):
    dataset = with_test_file(*(frame.assign(**{name: frame.index}) for frame in (CLAIMS, claims(200, 40, seed=1))))
    assert (dataset.columns, dataset.notes, dataset.groups) == (("amount", "age", "region"), (), None)


@pytest.mark.parametrize(
    ("positives", "choices", "is_folded"),
    [
        (119, {}, True),
        (5, {}, True),
        (900, {}, True),
        (120, {}, False),
        (120, {"evaluate": "cv"}, True),
        (50, {"test_share": 0.25}, False),
        (50, {"split": "time", "split_column": "age"}, False),
        (50, {"test_where": "region=Nord"}, False),
    ],
)
def test_a_small_study_is_cross_validated_unless_the_user_chose_its_test(positives, choices, is_folded):
    dataset = ask(claims(1000, positives), **{"evaluate": "auto", **choices})
    assert (dataset.is_cross_validated, dataset.question.evaluate) == (is_folded, "cv" if is_folded else "holdout")
    assert (len(dataset.test) == 1000) == is_folded


def test_folds_keep_groups_whole_share_out_the_rare_rows_and_spare_reserved_ones():
    frame = claims(1000, 80).assign(patient=np.arange(1000) // 4)
    dataset = ask(frame, evaluate="auto", reserved_share=0.2)
    assert pd.Series(dataset.folds).groupby(frame.patient).nunique().max() == 1
    assert np.flatnonzero(dataset.folds == NO_FOLD).tolist() == dataset.reserved.tolist()
    assert np.ptp([dataset.y[fold.held].sum() for fold in dataset.outer_folds]) <= 3
    assert all(sorted([*fit, *held]) == dataset.train.tolist() for fit, held in dataset.outer_folds)


def test_the_question_as_answered_gives_the_same_dataset():
    table = read(DATED.assign(outcome=np.where(np.arange(1000) // 5 % 10 == 0, "fraud", "ok")))
    for choices in ({}, {"evaluate": "holdout"}, {"test_from": "2024-06-01"}, {"test_where": "region=nord"}):
        dataset = build_dataset(table, Question("outcome", **choices))
        assert build_dataset(table, dataset.question).fingerprint == dataset.fingerprint


def test_a_second_file_stays_through_rereading_and_saving_until_other_test_rows_are_chosen():
    analysis = Analysis(open_file(source(CLAIMS), Question("outcome"), ()))
    drawn = analysis.dataset.fingerprint
    analysis.test_on(source(claims(200, 40, seed=1).assign(amount=lambda frame: frame.amount * 100)))
    analysis.reread(**analysis.problem.remedies[0].changes)
    assert analysis.dataset.X.amount.iloc[analysis.dataset.test].mean() == pytest.approx(1500, abs=100)
    analysis = Analysis(from_archive(io.BytesIO(to_archive(analysis.state)), "saved"))
    analysis.reread(kinds=(("age", "category"),))
    assert (len(analysis.dataset.test), analysis.dataset.X.age.dtype) == (200, "category")
    analysis.reread(kinds=())
    analysis.ask(**NO_TEST_ROWS)
    assert (analysis.dataset.fingerprint, analysis.state.basis.test_source) == (drawn, None)


def test_run_tests_on_a_second_file_and_its_settings_ask_for_that_file_again(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    CLAIMS.to_csv("old.csv", index=False)
    (later := claims(200, 40, seed=1)).to_csv("new.csv", index=False)
    main(["run", "old.csv", "--target", "outcome", "--models", "logistic", "--test-file", "new.csv", "--out", "a"])
    scores = pd.read_csv("a/scores.csv")
    assert scores.actual[scores.part == "test"].tolist() == (later.outcome == "fraud").tolist()
    assert "200 test rows were set aside as a second file, new.csv" in (tmp_path / "a/report.html").read_text()
    main(["run", "old.csv", "--settings", "a/settings.json", "--test-file", "new.csv", "--out", "b"])
    assert pd.read_csv("b/scores.csv").equals(scores)
    with pytest.raises(SystemExit):
        main(["run", "old.csv", "--settings", "a/settings.json", "--out", "c"])
    assert "new.csv, which is not there (--test-file)" in capsys.readouterr().err
