import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from engine.data.building import build_dataset, suggest_question
from engine.data.calendar import varying_parts
from engine.data.features import feature_frame
from engine.data.reading import read_table
from engine.data.samples import SAMPLES
from engine.data.target import suggest_cut
from engine.errors import InputError
from tests.data.tables import ask, claims, read

CLAIMS = claims()
IS_FRAUD = (CLAIMS.outcome == "fraud").to_numpy()


def test_the_rarest_value_is_positive_and_names_match_forgivingly():
    dataset = ask(CLAIMS.rename(columns={"outcome": " Final Outcome "}), "final_outcome")
    assert (dataset.question.target, dataset.positive) == ("Final Outcome", ("fraud",))
    assert (dataset.positive_name, dataset.negative_name) == ("Final Outcome = fraud", "Final Outcome = ok")
    assert np.array_equal(dataset.y, IS_FRAUD)


@pytest.mark.parametrize(
    ("values", "wanted"), [((1.0, 0.0), "1"), ((1, 0), "1.0"), ((True, False), "TRUE"), ((True, False), "1")]
)
def test_positive_values_match_however_they_are_typed(values, wanted):
    frame = CLAIMS.assign(outcome=np.where(IS_FRAUD, *values[::-1]))
    assert np.array_equal(ask(frame, positive=(wanted,)).y, ~IS_FRAUD)


def test_several_values_can_be_one_event():
    dataset = ask(CLAIMS, "region", positive=("nord", "Su\u0308d"))
    assert np.array_equal(dataset.y, CLAIMS.region != "Côte")
    assert dataset.positive_name == "region = Nord or Süd"


@pytest.mark.parametrize("mark", ["", " ", "NA", "?", "NULL", "#N/A"])
def test_unlabelled_rows_are_left_out_and_counted(mark):
    dataset = ask(CLAIMS.assign(outcome=[mark] * 5 + list(CLAIMS.outcome[5:])))
    assert list(dataset.rows) == list(range(5, 300))
    assert np.array_equal(dataset.y, IS_FRAUD[5:])
    assert "5 rows" in dataset.notes[0].text
    assert list(dataset.X.age) == list(CLAIMS.age[5:])


def test_none_is_a_class_among_other_words():
    outcome = np.where(IS_FRAUD, "Major", np.where(CLAIMS.index % 3, "None", "Minor"))
    assert len(ask(CLAIMS.assign(outcome=outcome)).y) == 300


def test_a_number_is_predicted_or_cut_into_an_event():
    age = CLAIMS.age
    assert (ask(CLAIMS, "age").task, list(ask(CLAIMS, "age").y)) == ("regression", list(age))
    for limits, event in (
        ({"above": 70}, age > 70),
        ({"below": 25}, age < 25),
        ({"above": 30, "below": 40}, (age > 30) & (age < 40)),
        ({"above": 70, "below": 25}, (age > 70) | (age < 25)),
    ):
        assert np.array_equal(ask(CLAIMS, "age", **limits).y, event)
    assert ask(CLAIMS, "age", above=70).positive_name == "age above 70"
    assert 0.07 < (CLAIMS.amount > suggest_cut(read(CLAIMS), "amount", above=True)).mean() < 0.13
    assert 0.07 < (CLAIMS.amount < suggest_cut(read(CLAIMS), "amount", above=False)).mean() < 0.13


def test_scores_are_no_predictors_and_need_none():
    frame = CLAIMS[["outcome"]].assign(points=CLAIMS.amount.mask(CLAIMS.index < 3), flat=0.5)
    dataset = ask(frame, scores=("Points", "flat"))
    assert (dataset.X.shape, dataset.question.scores, dataset.groups) == ((297, 0), ("points", "flat"), None)
    assert dataset.fingerprint != ask(frame.assign(flat=0.6), scores=("points", "flat")).fingerprint


@pytest.mark.parametrize(
    ("frame", "choices", "cause"),
    [
        (claims(100, 1), {}, "Only 1 row has outcome = fraud, but at least 5 positive"),
        (CLAIMS.assign(outcome=["frud", *CLAIMS.outcome[1:]]), {}, "'frud', the rarest value.*--positive"),
        (CLAIMS, {"target": "outcom"}, "did you mean 'outcome'"),
        (CLAIMS, {"positive": ("theft",)}, "its values are 'ok' and 'fraud'"),
        (CLAIMS, {"positive": ("ok", "fraud")}, "Every value"),
        (CLAIMS.assign(outcome="ok"), {}, "Every row has outcome = 'ok'"),
        (CLAIMS, {"task": "regression"}, "holds labels"),
        (CLAIMS, {"target": "age", "above": 200}, "No row has age above 200"),
        (CLAIMS, {"scores": ("region",)}, "does not hold numbers"),
        (CLAIMS, {"exclude": ("amount", "age", "region")}, "No column is left"),
        (CLAIMS, {"test_share": 1.0}, "between 0 and 1"),
        (CLAIMS, {"seed": -1}, "seed"),
        (CLAIMS, {"split": "group"}, "Choose the column"),
        (CLAIMS, {"split": "time", "split_column": "region"}, "neither dates nor numbers"),
        (CLAIMS.assign(week=~IS_FRAUD * CLAIMS.index), {"split": "time", "split_column": "week"}, "no test row with"),
        (CLAIMS.assign(day="01/02/2024"), {"split": "time", "split_column": "day"}, "day or the month first"),
    ],
)
def test_a_question_that_cannot_be_asked_says_why(frame, choices, cause):
    with pytest.raises(InputError) as refusal:
        ask(frame, **choices)
    assert re.search(cause, refusal.value.note.with_flags())


def test_scores_that_run_the_wrong_way_are_noted():
    frame = CLAIMS.assign(safety=CLAIMS.amount - 600 * IS_FRAUD, risk=CLAIMS.amount + 600 * IS_FRAUD)
    assert ask(frame, scores=("safety", "risk", "age")).notes[0].text.startswith("In 'safety', lower scores")


def test_five_positives_leave_some_on_every_side():
    dataset = ask(claims(400, 5))
    assert (dataset.y[dataset.train].sum(), dataset.y[dataset.test].sum()) == (4, 1)


def test_reserved_rows_come_out_of_training_rows_only():
    plain, reserving = ask(CLAIMS), ask(CLAIMS, reserved_share=0.3)
    assert np.array_equal(plain.test, reserving.test)
    assert sorted([*reserving.train, *reserving.reserved]) == list(plain.train)
    assert len(reserving.reserved) == pytest.approx(0.3 * len(plain.train), abs=2)


def test_a_time_split_tests_on_the_latest_rows_and_dates_give_calendar_parts():
    days = pd.Series(pd.Timestamp("2024-01-01") + pd.to_timedelta(np.random.default_rng(0).permutation(300), "D"))
    frame = CLAIMS.assign(day=days.dt.strftime("%d/%m/%Y"))
    dataset = ask(frame, split="time", split_column="day")
    assert days[dataset.train].max() < days[dataset.test].min()
    assert "day" in dataset.excluded
    features = ask(frame).X
    assert list(features.columns[3:]) == ["day (month)", "day (day)", "day (weekday)"]
    assert list(features["day (weekday)"]) == list(days.dt.strftime("%a"))


def test_the_fingerprint_follows_what_a_fit_depends_on():
    same = [ask(CLAIMS.to_csv(index=False, sep=";")), ask(CLAIMS.assign(same=1), "OUTCOME", positive=("FRAUD",))]
    assert {dataset.fingerprint for dataset in same} == {ask(CLAIMS).fingerprint}
    choices = [{}, {"seed": 1}, {"exclude": ("age",)}, {"positive": ("ok",)}, {"test_share": 0.3}]
    different = [ask(CLAIMS, **choice) for choice in (*choices, {"reserved_share": 0.2})]
    different += [ask(CLAIMS.assign(age=CLAIMS.age + 1)), ask(CLAIMS.replace("Nord", "North"))]
    assert len({dataset.fingerprint for dataset in different}) == len(different)


@pytest.mark.parametrize("key", SAMPLES)
def test_each_sample_suggests_its_own_target_and_keeps_its_predictors(key):
    sample = SAMPLES[key]
    table = read_table(sample.source())
    expected = pd.read_csv(f"sample_data/{key}.csv")
    dataset = build_dataset(table, sample.question)
    if key != "ozone":
        assert suggest_question(table).target == sample.question.target
    assert list(dataset.excluded) == (["date"] if key == "flight_cancellations" else [])
    pd.testing.assert_frame_equal(
        dataset.X, expected[list(dataset.columns)], check_dtype=False, check_categorical=False
    )
    pd.testing.assert_frame_equal(dataset.X, feature_frame(table, dataset.columns).iloc[dataset.rows])
    assert build_dataset(table, replace(dataset.question)).fingerprint == dataset.fingerprint


def test_evenly_spaced_dates_keep_every_part_that_varies():
    assert "hour" in varying_parts(pd.Series(pd.date_range("2010-01-01", periods=120_000, freq="h")))
    assert "weekday" in varying_parts(pd.Series(pd.date_range("1920-01-01", periods=35_000)))


@pytest.mark.parametrize(
    ("yes", "no"),
    [
        (("Yes", "Y"), ("No", "N")),
        (("1", "TRUE"), ("0", "FALSE")),
        (("yes", "1"), ("no", "no")),
        ((">50K", ">50K."), ("<=50K", "<=50K.")),
        (("Malignant", "M"), ("Benign", "B")),
    ],
)
def test_two_spellings_of_a_class_are_one_class_and_are_named(yes, no):
    spelling = (np.arange(300) % 3 == 0).astype(int)
    frame = CLAIMS.assign(outcome=np.where(IS_FRAUD, np.take(yes, spelling), np.take(no, spelling)))
    for choices in ({}, {"positive": yes[1:]}):
        assert np.array_equal(ask(frame, **choices).y, IS_FRAUD)


def test_the_values_that_make_up_each_class_are_named_and_grades_are_not_merged():
    dataset = ask(CLAIMS.assign(outcome=np.where(IS_FRAUD, "F", np.take(["0", "A", "A+"], CLAIMS.index % 3))))
    assert dataset.positive == ("F",)
    assert all(f"'{label}'" in dataset.notes[0].text.partition("Negative")[2] for label in ("0", "A", "A+"))


@pytest.mark.parametrize("marks", [["x"], [1], ["theft", "arson"]])
def test_one_remedy_says_that_blank_means_no(marks):
    frame = CLAIMS.assign(outcome=pd.Series(np.resize(marks, 300)).where(IS_FRAUD))
    assert suggest_question(read(frame)).target == "outcome" or len(marks) > 1
    try:
        note = next(note for note in ask(frame).notes if note.is_doubt)
    except InputError as error:
        note = error.note
    assert np.array_equal(ask(frame, **note.remedies[0].changes).y, IS_FRAUD)


@pytest.mark.parametrize(
    ("names", "target"),
    [
        (["y_true", "y_pred"], "y_true"),
        (["label", "predicted_label"], "label"),
        (["deposit", "flagged"], "deposit"),
        (["isFraud", "isFlaggedFraud"], "isFraud"),
        (["Machine failure", "TWF", "HDF", "RNF"], "Machine failure"),
    ],
)
def test_neither_a_prediction_nor_a_flag_is_suggested_as_the_target(names, target):
    flags = {name: 1 * (np.random.default_rng(at).random(300) < 0.1) for at, name in enumerate(names)}
    assert suggest_question(read(CLAIMS.drop(columns="outcome").assign(**flags))).target == target


def test_a_models_scores_are_offered_and_a_credit_score_is_not():
    dataset = ask(CLAIMS.assign(y_score=CLAIMS.amount.rank(pct=True), credit_score=CLAIMS.amount // 3))
    assert [remedy.changes for remedy in dataset.notes[0].remedies] == [{"scores": ("y_score",)}]
