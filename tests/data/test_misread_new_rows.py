"""New rows in other terms give the same inputs or a stop that names the column. Drift gives neither."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from engine.data.new_rows import read_new_rows
from engine.errors import InputError
from tests.data.tables import read, source


def loans(rows, seed):
    random = np.random.default_rng(seed)
    days = {"year": 2023, "month": random.integers(1, 13, rows), "day": random.integers(1, 13 + 16 * (not seed), rows)}
    return pd.DataFrame(
        {
            "amount": random.lognormal(6, 1, rows).round(2),
            "rate": random.uniform(1, 30, rows).round(1),
            "share": random.uniform(0, 1, rows).round(3),
            "weight": random.normal(75, 10, rows).round(1),
            "fever": random.normal(37, 0.6, rows).round(1),
            "late": random.integers(0, 2, rows),
            "vip": random.choice(["TRUE", "FALSE"], rows),
            "job": random.choice(["Self-employed", "Café owner", "Clerk", "NA"], rows),
            "opened": pd.to_datetime(pd.DataFrame(days)) + pd.to_timedelta(random.integers(0, 24, rows), "h"),
        }
    )


def spell(form):
    return lambda values: values.map(form.format)


def dated(form):
    return lambda values: values.dt.strftime(form)


USUAL = {"amount": spell("${}"), "rate": spell("{}%"), "weight": spell("{} kg"), "opened": dated("%d/%m/%Y %H:%M")}


def written(frame, **spellings):
    return frame.assign(**{name: write(frame[name]) for name, write in (USUAL | spellings).items()})


NEW = loans(200, 1)
TABLE = read(written(loans(800, 0)))
COLUMNS = list(NEW)


def typed(content, **options):
    return read_new_rows(source(content, **options), TABLE, COLUMNS).typed


REFERENCE = typed(written(NEW))
SAME = [
    ("amount", spell("{:,.2f} USD")),
    ("amount", spell("{}")),
    ("rate", spell("{}")),
    ("share", lambda values: (values * 100).map("{:.1f}%".format)),
    ("weight", spell("{}KG")),
    ("late", lambda values: values.map({0: "No", 1: "Yes"})),
    ("late", lambda values: values.astype(bool)),
    ("vip", lambda values: values.map({"TRUE": 1.0, "FALSE": 0.0})),
    ("vip", lambda values: values.map({"TRUE": "WAHR", "FALSE": "FALSCH"})),
    ("job", lambda values: values.str.upper().str.replace("[ -]", "_", regex=True).str.replace("É", "E")),
    ("job", lambda values: values.replace("NA", None)),
    ("opened", dated("%Y-%m-%dT%H:%M:%SZ")),
    ("opened", dated("%b %d, %Y %I:%M %p")),
    ("opened", dated("%d.%m.%y %H:%M")),
    ("opened", lambda values: (values - pd.Timestamp("1899-12-30")) / pd.Timedelta(days=1)),
]
STOPPED = [
    ("amount", spell("{} €"), "changed-unit"),
    ("amount", lambda values: (values * 100).round(), "changed-scale"),
    ("amount", lambda values: values / 1000, "changed-scale"),
    ("amount", lambda values: values * 10, "changed-scale"),
    ("amount", lambda values: -values, "changed-scale"),
    ("amount", lambda values: None, "empty-column"),
    ("amount", lambda values: ["$5"] * 140 + ["5 €"] * 60, "changed-kind"),
    ("rate", lambda values: values / 100, "changed-scale"),
    ("share", lambda values: values * 100, "changed-scale"),
    ("weight", spell("{} lb"), "changed-unit"),
    ("weight", lambda values: (values * 2.2046).round(1), "changed-scale"),
    ("fever", lambda values: (values * 1.8 + 32).round(1), "changed-scale"),
    ("late", lambda values: values + 1, "changed-codes"),
    ("job", lambda values: values.str[:2], "changed-labels"),
    ("job", lambda values: values.replace("Clerk", "Office worker"), "changed-labels"),
    ("opened", dated("%d/%m/%Y"), "coarser-dates"),
    ("opened", dated("%Y-%m-%dT%H:%M:%S+05:00"), "changed-zone"),
    ("opened", dated("%m/%d/%Y %I:%M %p"), "unclear-date-order"),
    ("opened", dated("%m-%d-%y %H:%M"), "unclear-date-order"),
]


@pytest.mark.parametrize(("name", "write"), SAME)
def test_another_spelling_gives_the_same_values(name, write):
    pd.testing.assert_frame_equal(typed(written(NEW, **{name: write})).frame, REFERENCE.frame, check_exact=True)


def test_percentages_in_a_workbook_are_read_as_they_are_shown():
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer, engine="xlsxwriter") as writer:
        NEW.assign(rate=NEW.rate / 100).to_excel(writer, sheet_name="Loans", index=False)
        writer.sheets["Loans"].set_column(1, 1, None, writer.book.add_format({"num_format": "0.0%"}))
    assert typed(buffer.getvalue()).fingerprint == REFERENCE.fingerprint


@pytest.mark.parametrize(("name", "write", "code"), STOPPED)
def test_other_terms_stop_the_reading_and_every_remedy_lets_it_go_on(name, write, code):
    new = written(NEW, **{name: write})
    with pytest.raises(InputError, match=f"'{name}'") as stop:
        typed(new)
    assert stop.value.note.code == code
    remedies = [remedy for remedy in stop.value.note.remedies if remedy.is_complete]
    assert remedies
    for remedy in remedies:
        table = typed(new, **remedy.changes)
        if "multiply" in remedy.changes or remedy.changes == {"date_order": "mdy"}:
            assert table.fingerprint == REFERENCE.fingerprint
        if "accept" in remedy.changes:
            assert code in [note.code for note in table.notes]


def test_even_one_row_is_stopped_where_its_spelling_shows_the_change():
    for spelling in ({"rate": lambda values: values / 100}, {"weight": spell("{} lb")}, {"opened": dated("%d/%m/%Y")}):
        with pytest.raises(InputError, match=next(iter(spelling))):
            typed(written(NEW[:1], **spelling))


@pytest.mark.parametrize("rows", [1, 3, 8, 30, 200])
def test_rows_like_those_of_training_are_never_stopped(rows):
    for seed in range(2, 8):
        assert not {note.code for note in typed(written(loans(rows, seed))).notes} - {"unusual-values"}


@pytest.mark.parametrize(
    ("name", "drift", "code"),
    [
        ("amount", lambda values: values * 3, {"shifted-values", "unusual-values"}),
        ("weight", lambda values: values + 15, {"shifted-values", "unusual-values"}),
        ("amount", lambda values: [1e7] * 4 + list(values[4:]), {"unusual-values"}),
        ("amount", lambda values: values.mask(values.index < 40), {"more-gaps"}),
        ("amount", lambda values: values.mask(values.index < 5, -9999), {"placeholders"}),
        ("job", lambda values: values.mask(values.index < 60, "Pilot"), {"unseen-values"}),
    ],
)
def test_drift_and_a_few_odd_rows_are_read_with_a_note(name, drift, code):
    assert code & {note.code for note in typed(written(NEW, **{name: drift})).notes}


def test_optional_columns_are_read_where_present_and_never_stop():
    new = written(NEW, rate=lambda values: values / 100, late=lambda values: ["yes"] + [None] * 199).assign(Extra=2)
    optional = ["late", "rate", "extra", "absent"]
    table = read_new_rows(source(new), TABLE, ["amount"], optional).typed
    assert list(table.frame) == ["amount", "late", "rate", "extra"]
    assert (table.frame.late[0], table.column("late").missing, table.frame.extra.sum()) == (1, 199, 400)
    assert [note.code for note in table.notes if note.is_doubt] == ["changed-scale"]


def test_a_table_of_format_1_keeps_its_date_order_for_any_spelling():
    old = replace(TABLE, columns=tuple(replace(column, date_style=()) for column in TABLE.columns))
    new = source(written(NEW, opened=dated("%d/%m/%y %H:%M")))
    assert read_new_rows(new, old, COLUMNS).typed.fingerprint == REFERENCE.fingerprint


def test_a_table_of_format_1_keeps_its_limits_as_gaps():
    cells = pd.DataFrame({"crp": ["<1.5", "", *range(2, 40)], "y": "a"})
    table = read(cells)
    old = replace(table, columns=tuple(replace(column, has_limits=None) for column in table.columns))
    assert [read_new_rows(source(cells), each, ["crp"]).typed.column("crp").missing for each in (table, old)] == [1, 2]


def test_a_thousands_mark_that_training_never_had_is_settled_by_size():
    table = read(pd.DataFrame({"income": range(20_000, 60_000, 1000), "y": "a"}))
    for text in ('income,y\n"24,320",a\n', "income;y\n24.320;a\n", "income;y\n24,320;a\n"):
        assert read_new_rows(source(text), table, ["income"]).typed.frame.income[0] == 24320
