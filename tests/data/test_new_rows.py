import numpy as np
import pandas as pd
import pytest

from engine.data.features import feature_frame
from engine.data.new_rows import read_new_rows
from engine.errors import InputError
from tests.data.tables import cells, claims, read, source

RANDOM = np.random.default_rng(0)
TYPED = claims(60, 10).assign(
    amount=lambda frame: ["1.234", *(f"{value:.2f}".replace(".", ",") for value in frame.amount[1:])],
    zip=["12345", *RANDOM.choice(["00123", "04567"], 59)],
    opened=["01/02/2024", *(f"{day}/03/2024 1{day % 10}:00" for day in RANDOM.integers(10, 29, 59))],
    country=["NA", *RANDOM.choice(["NA", "DE"], 59)],
    grade=["1", *RANDOM.choice(["1", "2", "3+"], 59)],
    card=[str(4000123412341234000 + at) for at in range(60)],
)
TABLE = read(TYPED.to_csv(index=False, sep=";"))
COLUMNS = [name for name in TYPED if name not in ("outcome", "card")]


def typed(*arguments):
    return read_new_rows(*arguments).typed


def inputs(table):
    return {name: cells(values) for name, values in feature_frame(table, COLUMNS).items()}


def training_inputs(rows):
    return {name: [values[row] for row in rows] for name, values in inputs(TABLE).items()}


@pytest.mark.parametrize("rows", [[0], [5], [7, 0, 3], range(60)])
def test_the_same_rows_give_the_same_inputs_whatever_the_columns_order(rows):
    new = TYPED.iloc[rows, ::-1].drop(columns="outcome").rename(columns=str.upper).assign(extra="x")
    assert inputs(typed(source(new.to_csv(index=False, sep=";")), TABLE, COLUMNS)) == training_inputs(rows)


def test_new_rows_may_come_in_another_dialect_or_format():
    new = TABLE.frame.assign(region=TYPED.region.str.upper(), zip=TYPED.zip.astype(int))
    for content in (new, new.to_parquet()):
        assert inputs(typed(source(content), TABLE, COLUMNS)) == training_inputs(range(60))


def test_a_missing_column_is_named():
    with pytest.raises(InputError, match="lacks the columns 'age' and 'zip'"):
        typed(source(TYPED.drop(columns=["age", "zip"])), TABLE, COLUMNS)


def test_surprises_are_noted_and_a_column_of_another_kind_is_refused():
    new = TYPED.assign(age=["old", *TYPED.age[1:]], region="West")
    assert [note.text.split(",")[0] for note in typed(source(new), TABLE, COLUMNS).notes] == ["In 'age'", "In 'region'"]
    with pytest.raises(InputError, match="'age' held numbers in training"):
        typed(source(TYPED.assign(age="old")), TABLE, COLUMNS)


def test_an_ambiguous_date_that_training_does_not_settle_is_refused():
    table, new = read(TYPED.assign(opened="2024-01-31")), TYPED.assign(opened="01/02/2024")
    with pytest.raises(InputError, match="day or the month first"):
        typed(source(new), table, ["opened"])
    assert typed(source(new, date_order="mdy"), table, ["opened"]).frame.opened[0] == pd.Timestamp("2024-01-02")


def test_cells_are_echoed_as_typed_for_the_same_rows():
    new = source("Export;;\n" + TYPED.to_csv(index=False, sep=";") + ";" * 8 + "\nEnd of report\n")
    table, written = read_new_rows(new, TABLE, COLUMNS)
    assert written.to_dict("list") == TYPED.astype(str).to_dict("list")
    assert len(table.frame) == 60


@pytest.mark.parametrize("encoding", ["cp1251", "koi8-r"])
def test_new_rows_inherit_an_encoding_that_had_to_be_named(encoding):
    data = TYPED.assign(region="Север").to_csv(index=False).encode(encoding)
    table = read(data, encoding=encoding)
    for new in (source(data), source(data.decode(encoding))):
        found = read_new_rows(new, table, ["region"])
        assert found.typed.frame.region[0] == found.written.region[0] == "Север"
