import csv
import io
import re
import sqlite3

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import confusion_matrix

from engine.analysis.scoring import score_file
from engine.data.source import ReadOptions
from engine.errors import InputError
from engine.evaluation.tables import threshold_table
from engine.inspection.rule_export import rules_text
from engine.inspection.sql.query import rules_sql
from engine.storage.spreadsheet import to_csv, to_xlsx
from engine.training.sampling import Sampling
from engine.training.variant import Variant
from tests.tables import claims, fitted, source_of

NAMES = {"amount": 'the "amount"', "region": "order by"}


@pytest.fixture(scope="module")
def analysis():
    shifted = Variant("weighted tree", "tree", sampling=Sampling("weights"))
    return fitted(claims(3000).rename(columns=NAMES), "tree", "prim", shifted)


@pytest.mark.parametrize("position", range(3))
def test_the_sql_gives_the_models_scores_and_flags(analysis, position):
    result = analysis.results()[position]
    threshold = analysis.state.threshold(result)
    new = claims(1500, seed=5).drop(columns="outcome")
    new.loc[::7, "region"], new.loc[::11, "amount"] = "Atlantis", np.nan
    new = new.rename(columns=NAMES)
    with sqlite3.connect(":memory:") as database:
        new.to_sql("new_rows", database)
        answer = pd.read_sql(rules_sql(result, threshold, analysis.table, analysis.source), database)
    scores = result.score(new)
    assert len(set(scores)) > 1
    np.testing.assert_allclose(answer["score"], scores, rtol=1e-12)
    np.testing.assert_array_equal(answer["flagged"], scores > threshold)
    assert rules_text(result, threshold).count("the score is") == len(result.model.rules())


def test_new_rows_get_the_dashboards_scores_whatever_their_column_order(analysis):
    result = analysis.results()[2]
    rows = claims(3000).rename(columns=NAMES).iloc[analysis.dataset.rows[analysis.dataset.test]]
    shuffled = rows.iloc[:, ::-1].assign(score="007")
    scored = score_file(analysis.state, result, source_of(shuffled))
    expected = result.scored("test").scores
    assert list(scored.rows.columns) == [*shuffled.columns, "score_new", "flagged"]
    assert set(scored.rows["score"]) == {"007"}
    np.testing.assert_array_equal(scored.rows["score_new"], expected)
    assert scored.flagged == (expected > analysis.state.threshold(result)).sum()
    with pytest.raises(InputError, match="'age'"):
        score_file(analysis.state, result, source_of(rows.drop(columns="age")))


def test_every_row_of_the_threshold_table_reproduces_its_counts(analysis):
    scored = analysis.results()[0].scored("test")
    table = threshold_table(analysis.evaluation, "test").query("model == 'tree'")
    assert len(table) == len(set(scored.scores)) + 1
    for row in table.itertuples():
        for flagged in (scored.scores > row.threshold, scored.scores >= row.threshold):
            assert list(confusion_matrix(scored.actual, flagged).ravel()) == [row.tn, row.fp, row.fn, row.tp]


@given(st.lists(st.text('=+-@ \t1.,;e"\n', max_size=5), min_size=1), st.sampled_from(",;"))
def test_any_cell_reads_back_as_typed_and_none_starts_a_formula(texts, separator):
    data = to_csv(pd.DataFrame({"text": texts, "number": 0.5}), like=ReadOptions(separator=separator))
    _, *rows = csv.reader(io.StringIO(data.decode("utf-8-sig")), delimiter=separator)
    assert [(text.removeprefix("'"), half) for text, half in rows] == [
        (text, "0,5" if separator == ";" else "0.5") for text in texts
    ]
    assert not [text for text, _ in rows if re.match(r"\s*([=@]|[+-].*[=@;])", text)]


def test_text_never_becomes_a_formula():
    risky, safe = ["=1+1", "+SUM(A1)", "-2+3", "@cmd", " =1", "{=1}"], ["-1.234,5", 'a "b", c', "Süd"]
    frame = pd.DataFrame({"=name": risky + safe, "number": -np.arange(9) / 3})
    header, *rows = csv.reader(io.StringIO(to_csv(frame).decode("utf-8-sig")))
    assert header == ["'=name", "number"]
    assert [row[0] for row in rows] == [f"'{text}" for text in risky[:-1]] + ["{=1}", *safe]
    assert [float(row[1]) for row in rows] == list(frame["number"])
    cells = openpyxl.load_workbook(io.BytesIO(to_xlsx({"Sheet": frame}))).active["A"]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in ["=name", *risky, *safe]]
