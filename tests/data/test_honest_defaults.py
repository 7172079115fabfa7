"""No default may flatter a model, and none may cost it a fair predictor."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.metrics import roc_auc_score

from engine.data.reading import read_table
from engine.errors import InputError
from tests.data.tables import ask, claims
from tests.tables import source_of

CLAIMS = claims(1000, 100)
IS_FRAUD = (CLAIMS.outcome == "fraud").to_numpy()
SORTED = CLAIMS.sort_values("outcome", ignore_index=True)


def random(seed=1):
    return np.random.default_rng(seed)


def memorising_auc(dataset):
    """The test AUC of a model that learns its training rows by heart."""
    X = dataset.X.apply(lambda column: column.cat.codes if column.dtype == "category" else column)
    model = ExtraTreesClassifier(20, random_state=0).fit(X.iloc[dataset.train], dataset.y[dataset.train])
    return roc_auc_score(dataset.y[dataset.test], model.predict_proba(X.iloc[dataset.test])[:, 1])


def assert_never_parted(dataset, units):
    units = np.asarray(units)
    assert not set(units[dataset.train]) & set(units[dataset.test])
    for fold in dataset.splitter.take(dataset.train).folds(3):
        assert not set(units[dataset.train][fold.fit]) & set(units[dataset.train][fold.held])


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("customer_id", np.arange(1001, 2001)),
        ("", np.arange(1000)),
        ("x", np.arange(1000) * 1000),
        ("x", np.cumsum(random().integers(1, 12, 1000))),
        ("Claim No", np.cumsum(random().integers(1, 9000, 1000))),
        ("x", [f"C-{at:05}" for at in range(1000)]),
        ("x", [f"The customer called about claim {at // 2} again today" for at in range(1000)]),
    ],
)
def test_identifiers_and_free_text_are_left_out_even_after_shuffling(name, values):
    frame = SORTED.assign(**{name: values}).sample(frac=1, random_state=0)
    dataset = ask(frame)
    assert (dataset.columns, dataset.groups) == (("amount", "age", "region"), None)
    assert memorising_auc(dataset) < 0.62
    (left_out,) = dataset.excluded
    assert left_out in ask(frame, include=(left_out,)).columns


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("income", np.sort(random().integers(10_000, 900_000, 1000))),
        ("price", random().permutation(np.unique(random().lognormal(12, 0.5, 1100).astype(int)))[:1000]),
        ("credit score", random().integers(300, 850, 1000)),
        ("number of visits", random().poisson(40, 1000)),
        ("store_id", random().integers(0, 25, 1000)),
        ("customer_type", random().choice(list("abcdefghijklmnop"), 1000)),
        ("calls per customer", random().poisson(40, 1000)),
        ("orders_per_user", random().poisson(40, 1000)),
        ("follower_num", random().lognormal(9, 2, 1000).astype(int)),
        ("subject", random().choice(list("abcdefghijklmnop"), 1000)),
        ("cc", random().integers(10, 40, 1000) * 100),
        ("merchant", [f"m{code}" for code in random().integers(0, 400, 1000)]),
        ("flag", IS_FRAUD ^ (random().random(1000) < 0.015)),
        ("risk", IS_FRAUD * 4 + random().normal(size=1000)),
    ],
)
def test_fair_predictors_are_kept_however_strong_or_like_an_identifier(name, values):
    dataset = ask(CLAIMS.assign(**{name: values}))
    assert (dataset.excluded, dataset.question.split, dataset.groups) == ({}, "stratified", None)


@pytest.mark.parametrize(
    "values",
    [
        np.where(IS_FRAUD, "referred", "closed"),
        np.where(IS_FRAUD, random().choice(["police", "court"], 1000), random().choice(["paid", "void", ""], 1000)),
        1 - IS_FRAUD,
        IS_FRAUD ^ (np.arange(1000) == 7),
        IS_FRAUD * CLAIMS.amount,
        CLAIMS.amount.where(IS_FRAUD),
        np.where(IS_FRAUD, [f"2024-03-{1 + at % 28:02}" for at in range(1000)], ""),
    ],
)
def test_a_restated_target_is_left_out_and_can_be_put_back(values):
    frame = CLAIMS.assign(status=values)
    assert list(ask(frame).excluded) == ["status"]
    assert "restates 'outcome'" in ask(frame).excluded["status"]
    assert "status" in ask(frame, include=("status",)).columns


@pytest.mark.parametrize("choices", [{}, {"above": 2000}])
def test_a_numeric_target_in_other_units_is_left_out(choices):
    close = CLAIMS.amount + random().normal(0, 60, 1000)
    frame = CLAIMS.assign(dollars=(CLAIMS.amount * 1.1).round(), inverse=1 / CLAIMS.amount, close=close)
    assert list(ask(frame, "amount", **choices).excluded) == ["dollars", "inverse"]


def test_a_measurement_that_never_errs_is_kept_with_a_note():
    dataset = ask(CLAIMS.assign(risk=IS_FRAUD * 20 + random().normal(size=1000)))
    assert not dataset.excluded
    assert "'risk' alone" in dataset.notes[0].text


def test_test_labels_play_no_part_in_choosing_columns():
    frame = CLAIMS.assign(status=IS_FRAUD, week=np.arange(1000) // 10)
    by_time = {"split": "time", "split_column": "week", "positive": ("fraud",)}
    before = ask(frame, **by_time)
    frame.loc[before.test, "outcome"] = random().permutation(frame.outcome[before.test])
    assert "status" in before.excluded
    assert ask(frame, **by_time).excluded == before.excluded


def test_luck_among_many_columns_is_no_restatement():
    frame = pd.DataFrame(random().integers(0, 2, (12, 600))).add_prefix("x").assign(outcome=list("ab") * 6)
    assert not any("restates" in reason for reason in ask(frame).excluded.values())


COARSE = pd.DataFrame(random().integers(0, 5, (1000, 4))).add_prefix("x").assign(outcome=CLAIMS.outcome)


@pytest.mark.parametrize(
    ("frame", "times"),
    [
        (CLAIMS, 3),
        (CLAIMS, np.where(IS_FRAUD, 9, 1)),
        (CLAIMS, random().integers(1, 4, 1000)),
        (CLAIMS, np.where(np.arange(1000) < 4, 2, 1)),
        (CLAIMS[["amount", "outcome"]], 2),
        (CLAIMS[["amount", "outcome"]], np.where(IS_FRAUD, 9, 1)),
        (CLAIMS[["amount", "region", "outcome"]], random().integers(1, 4, 1000)),
        (COARSE, 3),
    ],
)
def test_copies_stay_on_one_side_of_every_split_even_with_new_identifiers(frame, times):
    copied = frame.loc[frame.index.repeat(times)].sample(frac=1, random_state=0)
    dataset = ask(copied.assign(id=np.arange(len(copied))))
    assert_never_parted(dataset, copied.index)
    assert memorising_auc(dataset) < 0.64


@pytest.mark.parametrize(
    "frame",
    [
        COARSE,
        COARSE[["x0", "x1", "outcome"]],
        pd.get_dummies(COARSE, columns=["x0", "x1", "x2", "x3"]),
        COARSE[["x0", "outcome"]].assign(**{f"twin{at}": COARSE.x0 for at in range(8)}),
        CLAIMS[["age", "region", "outcome"]],
        CLAIMS[["age", "outcome"]],
    ],
)
def test_rows_that_coincide_by_chance_split_normally(frame):
    dataset = ask(frame)
    assert dataset.groups is None
    assert (len(dataset.test), dataset.y[dataset.test].sum()) == (250, 25)


@pytest.mark.parametrize(
    ("name", "spelling"),
    [("patient_id", "{}"), ("Customer", "C{}"), ("loanId", "{}7"), ("kto", "K-{}"), ("who", "Person {}")],
)
def test_a_repeating_person_becomes_the_group_unless_the_user_declines(name, spelling):
    people = claims(300, 60)
    visits = people.loc[people.index.repeat(5)].sample(frac=1, random_state=0)
    frame = visits.assign(
        amount=visits.amount + random().normal(size=1500), **{name: visits.index.map(spelling.format)}
    )
    dataset = ask(frame)
    assert (dataset.question.split, dataset.question.split_column) == ("group", name)
    assert name in dataset.excluded
    assert_never_parted(dataset, visits.index)
    assert memorising_auc(dataset) < 0.65
    declined = ask(frame, split="stratified")
    assert memorising_auc(declined) > 0.9
    assert name in declined.notes[0].text


def test_copies_link_the_groups_that_they_are_in():
    frame = pd.concat([CLAIMS, CLAIMS[:200]]).assign(shop=np.arange(1200) // 4)
    dataset = ask(frame, split="group", split_column="shop")
    assert_never_parted(dataset, frame.index)
    assert_never_parted(dataset, frame.shop)


def test_empty_and_constant_columns_go_and_the_other_awkward_ones_stay():
    frame = CLAIMS.assign(twin=CLAIMS.amount, constant=1, empty=None, flag=np.where(CLAIMS.age > 40, "True", ""))
    assert list(ask(frame).excluded) == ["constant", "empty"]


def test_copies_stay_together_even_if_each_was_stamped_when_it_was_loaded():
    copied = CLAIMS.loc[CLAIMS.index.repeat(random().integers(1, 4, 1000))]
    dataset = ask(copied.assign(loaded=pd.date_range("2024-01-01", periods=len(copied), freq="17min")))
    assert_never_parted(dataset, copied.index)
    assert memorising_auc(dataset) < 0.64


@pytest.mark.parametrize(
    ("split", "column", "is_noted"), [("time", "day", True), ("group", "ward", True), ("group", "town", False)]
)
def test_people_on_both_sides_of_a_chosen_split_are_noted(split, column, is_noted):
    patient = np.arange(1000) // 5
    frame = CLAIMS.assign(patient=patient, day=random().integers(0, 99, 1000), ward=np.arange(1000) % 37)
    dataset = ask(frame.assign(town=patient % 40), split=split, split_column=column)
    known = np.isin(patient[dataset.test], patient[dataset.train])
    assert (
        any(f"{known.sum()} of the {len(known)} test rows share a 'patient'" in n.text for n in dataset.notes)
        == is_noted
    )


@pytest.mark.parametrize("days", [3, 40, 300, 3000])
def test_days_stay_together_only_where_outcomes_come_by_the_day(days):
    day = random().integers(0, days, 1000)
    frame = CLAIMS.assign(
        date=pd.Timestamp("2020-01-01") + pd.to_timedelta(day + random(3).random(1000), "D").round("s")
    )
    assert (ask(frame).question.split, ask(frame).notes) == ("stratified", ())
    stormy = frame.assign(outcome=random(2).random(1000) < np.where(day % 8 == 0, 0.7, 0.02))
    if days in (40, 300):
        assert_never_parted(ask(stormy), day)
        assert "date" in ask(stormy).columns
    if days <= 300:
        declined = ask(stormy, **({} if days == 3 else {"split": "stratified"}))
        assert (declined.groups, declined.notes[0].code) == (None, "streaks")


def test_one_copy_among_many_rows_is_kept_with_its_twin_but_makes_no_groups():
    frame = pd.concat([claims(1746, 300), claims(1746, 300)[:1]])
    for seed in range(8):
        dataset = ask(frame, seed=seed)
        assert (dataset.groups, dataset.notes) == (None, ())
        assert_never_parted(dataset, frame.index)


def test_a_test_on_a_few_rare_rows_or_groups_is_called_rough():
    assert ask(CLAIMS).notes == ()
    assert "only 2 rows with outcome = fraud" in ask(claims(1000, 8)).notes[0].text
    assert "only 1 group" in ask(CLAIMS, split="group", split_column="region").notes[0].text


def test_sales_of_one_product_at_different_times_are_no_copies():
    catalogue = claims(150, 10).drop(columns="outcome")
    sales = catalogue.iloc[random().integers(0, 150, 1000)].reset_index(drop=True)
    assert ask(sales.assign(sold=pd.date_range("2024-01-01", periods=1000, freq="7h"), outcome=IS_FRAUD)).groups is None


@pytest.mark.parametrize("name", ["", "Unnamed: 0", "X", "index", "rownames"])
def test_the_row_names_of_a_subset_are_left_out(name):
    frame = CLAIMS.copy()
    frame.insert(0, name, random().choice(40_000, 1000, replace=False) + 50_000 * IS_FRAUD)
    assert ask(frame).columns == ("amount", "age", "region")


@pytest.mark.parametrize(("unset", "is_set"), [(0, 1), ("no", "yes"), (np.nan, 12.5)])
@pytest.mark.parametrize(("marked", "is_left_out"), [(0.97, True), (0.5, False)])
def test_flags_that_are_set_on_positive_rows_only_go_if_together_they_mark_nearly_all(
    unset, is_set, marked, is_left_out
):
    cause = np.where(IS_FRAUD & (random().random(1000) < marked), random(2).integers(0, 3, 1000), -1)
    flags = {f"cause {at}": np.where(cause == at, is_set, unset) for at in range(3)}
    dataset = ask(CLAIMS.assign(**flags, chance=np.where(random(3).random(1000) < 0.02, is_set, unset)))
    assert list(dataset.excluded) == (list(flags) if is_left_out else [])
    assert [note.code for note in dataset.notes] == ([] if is_left_out else ["possible-leak"])


def test_an_amount_that_only_the_common_class_can_have_is_left_out():
    spent = CLAIMS.amount * (~IS_FRAUD & (np.arange(1000) % 150 > 0))
    assert list(ask(CLAIMS.assign(spent=spent)).excluded) == ["spent"]


@pytest.mark.parametrize("name", ["product", "x", "Surname"])
@pytest.mark.parametrize("is_sorted", [False, True])
def test_a_row_number_makes_no_category_a_customer(name, is_sorted):
    values = [f"P{code}" for code in random().integers(0, 60, 1000)]
    dataset = ask(CLAIMS.assign(row=np.arange(1000), **{name: sorted(values) if is_sorted else values}))
    assert (list(dataset.excluded), dataset.groups) == (["row"], None)


@pytest.mark.parametrize("name", ["City", "Gemeinde"])
def test_a_place_is_no_customer_although_its_rows_share_its_figures(name):
    place = random().integers(0, 200, 1000)
    names = ["".join(letters) for letters in random().choice(list("abcdefgh"), (200, 8))]
    figures = {"Latitude": random().normal(36, 2, 200)[place], "people": random().lognormal(9, 1, 200)[place]}
    dataset = ask(CLAIMS.assign(**{name: np.take(names, place)}, **figures))
    assert (dataset.excluded, dataset.groups) == ({}, None)


def test_different_loans_with_popular_payments_are_no_copies():
    payment = random().choice(random().uniform(50, 900, 1500).round(2), 3000, p=random().dirichlet([0.5] * 1500))
    loans = claims(3000, 450).assign(amount=payment, age=(payment * 100).round() % 5)
    assert (ask(loans).groups, ask(loans).notes) == (None, ())


def test_one_flight_on_different_days_is_no_copy():
    flights = claims(500, 10).drop(columns="outcome").iloc[random().integers(0, 500, 1000)].reset_index(drop=True)
    dataset = ask(flights.assign(day=pd.date_range("2024-01-01", periods=1000, freq="7h").date, outcome=IS_FRAUD))
    assert (dataset.groups, dataset.notes) == (None, ())


def test_identifiers_that_a_spreadsheet_rounded_are_named_and_group_nothing():
    dataset = ask(frame := CLAIMS.assign(account_id=[f"{4.1e15 + step * 3e8:.5E}" for step in range(1000)]))
    assert (list(dataset.excluded), dataset.groups) == (["account_id"], None)
    assert "4.10030E+15 have lost their last digits" in read_table(source_of(frame)).notes[0].text


def test_when_no_column_is_left_each_one_has_its_reason():
    with pytest.raises(
        InputError, match=r"'id': It is a row identifier.*'same': It has the same.*'status': It restates"
    ):
        ask(CLAIMS[["outcome"]].assign(id=np.arange(1000), same=1, status=IS_FRAUD))


def test_rows_that_many_customers_share_do_not_chain_them_into_one_group():
    shoppers = CLAIMS.iloc[random().integers(0, 200, 1000)].assign(customer_id=np.arange(1000) // 10)
    dataset = ask(shoppers)
    assert_never_parted(dataset, shoppers.customer_id)
    assert len(dataset.test) == pytest.approx(250, abs=50)
