"""The query on real databases, against the scores of the same file in Skewlens."""

import csv
import io
import sqlite3
from contextlib import closing, suppress

import duckdb
import numpy as np
import pandas as pd
import pytest
import sqlglot

from engine.analysis.saving import to_archive
from engine.analysis.scoring import score_file
from engine.cli import main
from engine.inspection.sql.query import rules_sql
from engine.training.variant import Variant
from tests.tables import claims, fitted, source_of

FAILURES = (sqlite3.Error, duckdb.Error)
DEEP = Variant("tree", "tree", {"ccp_alpha": 0.0, "max_depth": 6, "min_samples_leaf": 5})


def accounts(rows=900, seed=0):
    """Every column bears on the outcome, and none is spelled as a database would like."""
    rng = np.random.default_rng(seed)
    opened = pd.Series(pd.Timestamp("1999-06-01") + pd.to_timedelta(rng.integers(0, 24 * 900, rows), "h"))
    plan = rng.choice(["basic", "BASIC", "Basic ", "Prémium", "PRÉMIUM", "it's  on", ""], rows)
    active, paper, branch = rng.random(rows) < 0.5, rng.random(rows) < 0.5, rng.integers(1, 5, rows)
    balance, visits = rng.normal(500, 2000, rows).round(2), rng.integers(0, 9, rows)
    signs = (opened.dt.day_of_week > 4, opened.dt.month > 8, np.char.str_len(plan) == 7, active, paper)
    risk = sum(np.asarray(sign, dtype=int) for sign in (*signs, branch == 2, balance < 0, visits > 5))
    return pd.DataFrame(
        {
            "opened": opened.dt.strftime("%d/%m/%Y %H:%M").mask(rng.random(rows) < 0.03, ""),
            "plan": plan,
            "active": active,
            "paper": np.where(paper, "yes", "no"),
            "branch": [f"{code:03}" for code in branch],
            'the "balance"': [f"${value:,.2f}" if value >= 0 else f"(${-value:,.2f})" for value in balance],
            "score": np.where(rng.random(rows) < 0.1, rng.choice(["NA", "", "?"], rows), visits),
            "Flagged": 1,
            "outcome": np.where(risk + rng.normal(0, 0.3, rows) > 3.9, "lost", "kept"),
        }
    )


def sqlite_import(path):
    """As the sqlite3 shell's .import does it: every cell is text."""
    names, *rows = csv.reader(io.StringIO(path.read_text("utf-8")))
    database = sqlite3.connect(":memory:")
    pd.DataFrame(rows, columns=names).to_sql("new_rows", database, index=False)
    return database


def pandas_import(path):
    database = sqlite3.connect(":memory:")
    pd.read_csv(path).to_sql("new_rows", database, index=False)
    return database


def duckdb_import(path):
    database = duckdb.connect(config={"threads": 1})
    database.execute("SET TimeZone = 'UTC'")
    database.execute("CREATE TABLE new_rows AS FROM read_csv(?)", [str(path)])
    return database


LOADS = [
    (sqlite_import, "standard"),
    (pandas_import, "sqlite"),
    (duckdb_import, "standard"),
    (duckdb_import, "duckdb"),
]


@pytest.fixture
def answer(tmp_path):
    def run(analysis, frame, load, dialect, position=0, threshold=None, **options):
        result, path = analysis.results()[position], tmp_path / "rows.csv"
        if threshold is None and result.dataset.task == "classification":
            threshold = analysis.state.threshold(result)
        frame.to_csv(path, index=False)
        query = rules_sql(result, threshold, analysis.table, analysis.source, dialect=dialect, **options)
        with closing(load(path)) as database:
            cursor = database.execute(query)
            return pd.DataFrame(cursor.fetchall(), columns=[column[0] for column in cursor.description])

    return run


def assert_same(found, analysis, frame, position=0):
    expected = score_file(analysis.state, analysis.results()[position], source_of(frame)).rows
    assert found.shape == expected.shape
    assert expected.iloc[:, frame.shape[1]].nunique() > 1
    added = slice(frame.shape[1], None)
    np.testing.assert_allclose(found.iloc[:, added].astype(float), expected.iloc[:, added].astype(float), rtol=1e-14)


@pytest.fixture(scope="module")
def analysis():
    return fitted(accounts(), DEEP, "prim", "logistic", positive=("lost",), split="stratified")


def one_column(cells, risky):
    frame = pd.DataFrame({"x": np.tile(cells, 40), "outcome": np.where(np.tile(risky, 40), "lost", "kept")})
    frame["noise"] = np.random.default_rng(0).random(len(frame))
    return frame, fitted(frame, DEEP, positive=("lost",), split="stratified", include=("x",))


@pytest.mark.parametrize(("load", "dialect"), LOADS)
@pytest.mark.parametrize("position", [0, 1])
def test_a_table_as_an_import_leaves_it_gets_the_dashboards_flags(analysis, answer, load, dialect, position):
    new = accounts(400, seed=1)
    new.loc[::9, "plan"] = "Atlantis"
    new.loc[1::9, "plan"], new.loc[::50, "paper"] = "Zürich", "Y"
    found = answer(analysis, new, load, dialect, position)
    assert list(found.columns[-2:]) == ["score_new", "flagged_new"]
    assert_same(found, analysis, new, position)


def test_the_tree_in_these_tests_uses_every_awkward_column(analysis):
    model = analysis.results()[0].model
    used = {model.schema_.names[test.feature] for rule in model.rules() for test in rule.conditions}
    assert used >= {"opened (weekday)", "opened (month)", "plan", "active", "paper", "branch", 'the "balance"', "score"}


@pytest.mark.parametrize(("load", "dialect"), LOADS)
@pytest.mark.parametrize(
    ("column", "cell"),
    [
        ("score", "12-15"),
        ('the "balance"', "12,5"),
        ("opened", "31/02/2001"),
        ("plan", "Pre\u0301mium"),
        ("plan", None),
    ],
)
def test_a_doubtful_cell_or_a_missing_column_stops_the_query(analysis, answer, load, dialect, column, cell):
    new = accounts(30)
    new = new.drop(columns=column) if cell is None else new.assign(**{column: cell})
    with pytest.raises(FAILURES, match="overflow|Skewlens" if cell else column):
        answer(analysis, new, load, dialect)


@pytest.mark.parametrize(
    "layout", ["%Y-%m-%d", "%Y%m%d", "%-m/%-d/%y %-I:%M %p", "%d.%m.%Y", "%d %b %Y", "%Y-%m-%dT%H:%M:%S+02:00"]
)
def test_dates_in_any_layout(answer, layout):
    days = pd.date_range("1999-12-20 01:00", periods=30, freq="83h")
    frame, analysis = one_column(days.strftime(layout), days.day_of_week > 4)
    assert analysis.table.column("x").kind == "date"
    for load, dialect in LOADS[:2]:
        assert_same(answer(analysis, frame, load, dialect), analysis, frame)
    with suppress(duckdb.Error):
        assert_same(answer(analysis, frame, duckdb_import, "duckdb"), analysis, frame)


def test_a_new_spelling_gets_the_readers_flag_or_stops_the_query(answer):
    frame, analysis = one_column(["Côte-Nord", "Koln", "NA", "south", "east", "west"], [1, 1, 1, 0, 0, 0])
    stopped = set()
    for cell in ("cote nord", "CÔTE-NORD", "Köln", "koln.", "\uff2boln", "n/a", "", "Zürich", "north"):
        new = frame.assign(x=[*frame["x"][:-1], cell])
        try:
            assert_same(answer(analysis, new, sqlite_import, "sqlite"), analysis, new)
        except FAILURES:
            stopped.add(cell)
    assert stopped.isdisjoint({"n/a", "", "Zürich", "north"})


def test_a_placeholder_is_a_gap_however_the_table_writes_it(answer):
    frame, analysis = one_column([*np.arange(1, 30) / 2, -9999], np.arange(30) > 25)
    assert analysis.table.column("x").placeholders == (-9999,)
    for load, dialect in LOADS:
        assert_same(answer(analysis, frame.replace(-9999, "-9999.00"), load, dialect), analysis, frame)


@pytest.mark.parametrize(
    ("cells", "lossy"),
    [
        (["None", "", "gold"], [pandas_import]),
        (["None", "silver", "gold"], []),
        (["01", "1", "002"], [pandas_import]),
        (["1.250,5", "1.100", "7,25"], []),
        (["1.250.000", "1.100", "987"], []),
    ],
)
def test_cells_that_an_import_may_confuse_are_right_or_refused(answer, cells, lossy):
    frame, analysis = one_column(cells, [True, False, False])
    for load, dialect in LOADS:
        try:
            found = answer(analysis, frame, load, dialect)
        except FAILURES:
            assert load in lossy
        else:
            assert_same(found, analysis, frame)


@pytest.mark.parametrize(("load", "dialect"), LOADS)
def test_a_score_column_that_training_never_had_changes_no_flag(answer, load, dialect):
    analysis = fitted(claims(), "tree")
    new = claims(200, seed=3).assign(score=999, flagged=1)
    assert_same(answer(analysis, new, load, dialect), analysis, new)


def test_a_review_threshold_adds_the_decision(analysis, answer):
    found = answer(analysis, accounts(), sqlite_import, "sqlite", threshold=0.9, review=0.01)
    expected = np.select([found["score_new"] > 0.9, found["score_new"] > 0.01], ["flag", "review"], "pass")
    assert list(found["decision"]) == list(expected)
    assert found["decision"].nunique() == 3


@pytest.mark.parametrize(("load", "dialect"), LOADS)
def test_a_numeric_target_gets_a_score_alone_even_from_one_leaf(answer, load, dialect):
    frame = claims(200).assign(outcome=np.random.default_rng(0).normal(size=200))
    analysis = fitted(frame, Variant("stump", "tree", {"ccp_alpha": 100.0}))
    found = answer(analysis, frame, load, dialect)
    assert list(found.columns) == [*frame.columns, "score"]
    np.testing.assert_allclose(found["score"], analysis.results()[0].score(analysis.dataset.X), rtol=1e-14)


@pytest.mark.parametrize("dialect", ["snowflake", "bigquery"])
def test_a_translation_means_the_same_when_translated_back(analysis, tmp_path, dialect):
    result, new = analysis.results()[0], accounts(100, seed=2)
    query = rules_sql(result, analysis.state.threshold(result), analysis.table, analysis.source, dialect=dialect)
    new.to_csv(tmp_path / "rows.csv", index=False)
    found = duckdb_import(tmp_path / "rows.csv").execute(sqlglot.transpile(query, dialect, "duckdb")[0]).df()
    assert_same(found, analysis, new)


def test_the_command_prints_the_query_or_says_what_to_choose(analysis, tmp_path, capsys):
    (path := tmp_path / "saved.skewlens").write_bytes(to_archive(analysis.state))
    main(["sql", str(path), "--model", "prim", "--dialect", "mysql", "--table", "bank.accounts"])
    assert "FROM `bank`.`accounts`" in capsys.readouterr().out
    for words, advice in (
        (["--model", "logistic"], "'tree' or 'prim'"),
        (["--model", "tree", "--dialect", "x"], "duck"),
    ):
        with pytest.raises(SystemExit):
            main(["sql", str(path), *words])
        assert advice in capsys.readouterr().err
