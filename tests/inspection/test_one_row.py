"""Reasons, what-ifs, paths and smallest changes, on a table with gaps, a date and a long name."""

import io
import re

import numpy as np
import pandas as pd
import pytest

from engine.analysis.saving import to_archive
from engine.analysis.scoring import score_file
from engine.cli import main
from engine.errors import InputError
from engine.inspection.changes import smallest_changes
from engine.inspection.explainer import Explainer
from engine.inspection.reasons import explain_row, reason_columns, rule_path
from engine.models.registry import MODEL_KEYS
from engine.training.sampling import Sampling
from engine.training.variant import Variant
from tests.inspection.oracles import exact_shapley, leading_share
from tests.tables import claims, fitted, quick, source_of

AMOUNT = "amount claimed, " + "before any excess " * 5 + "is taken off"
# A network only differs in its score, and would take seconds to load.
KEYS = [key for key in MODEL_KEYS if key != "mlp"]


def dated(rows=900):
    days = np.random.default_rng(0).integers(700, size=rows)
    frame = claims(rows).rename(columns={"amount": AMOUNT})
    return frame.assign(opened=(pd.Timestamp("2023-01-01") + pd.to_timedelta(days, "D")).where(days % 20 > 0))


@pytest.fixture(scope="module")
def analysis():
    under = Variant("under", "forest", {"n_estimators": 100}, sampling=Sampling("under"))
    return fitted(dated(), *map(quick, KEYS), under, split="stratified")


def explainer_of(analysis, name):
    return Explainer(next(result for result in analysis.results() if result.name == name), analysis.table)


@pytest.mark.parametrize("name", [*KEYS, "under"])
def test_a_rows_reasons_lead_to_its_score_and_its_changes_cross(analysis, name):
    explainer = explainer_of(analysis, name)
    scores = explainer.result.scored("test").scores
    threshold = float(scores.min() + scores.max()) / 2
    for position in (scores.argmax(), scores.argmin()):
        row = analysis.table.frame.iloc[[analysis.dataset.rows[analysis.dataset.test[position]]]]
        told = explain_row(explainer, row)
        assert {reason.column for reason in told.reasons} == {AMOUNT, "age", "region", "opened"}
        assert told.score == scores[position]
        assert told.typical + sum(reason.contribution for reason in told.reasons) == pytest.approx(told.score)
        assert told.reasons[0].text in told.sentence
        found = smallest_changes(explainer, row, threshold).found
        assert found or position == scores.argmin()
        for way in found:
            score = explainer.what_if(row, {change.column: change.value for change in way.changes})
            assert score == way.score
            assert (score > threshold) == way.flagged != (told.score > threshold)


def test_a_corrected_score_is_shared_as_brute_force_would_with_a_date_as_one_column(analysis):
    explainer, rows = explainer_of(analysis, "under"), analysis.table.frame[:60]
    assert explainer.result.is_corrected
    assert len(explainer.column_of) > len(explainer.columns)
    true = exact_shapley(explainer.score, explainer.encode(rows), explainer.background.X, explainer.column_of)
    assert leading_share(explainer.contributions(rows).to_numpy(), true) >= 0.95


def test_a_trees_contributions_are_exact_even_when_corrected():
    analysis = fitted(dated(500), Variant("tree", "tree", sampling=Sampling("over")), split="stratified")
    explainer, rows = explainer_of(analysis, "tree"), analysis.table.frame[:20]
    true = exact_shapley(explainer.score, explainer.encode(rows), explainer.background.X, explainer.column_of)
    assert explainer.result.is_corrected
    assert true.any()
    np.testing.assert_allclose(explainer.contributions(rows), true, atol=1e-6)


def test_a_what_if_scores_as_a_file_with_those_cells_would(analysis):
    explainer, row = explainer_of(analysis, "logistic"), analysis.table.frame[:1]
    for edits in ({"age": None, "region": "süd "}, {"opened": "2024-02-29", AMOUNT: 9000}, {"region": "Atlantis"}):
        scored = score_file(analysis.state, explainer.result, source_of(dated()[:2].assign(**edits)))
        assert explainer.what_if(row, edits) == scored.rows["score"][0] != explainer.what_if(row, {})
    with pytest.raises(InputError, match="'age' takes a number"):
        explainer.what_if(row, {"age": "old"})


def test_only_flagged_rows_get_reasons_and_only_those_that_raised_the_score(analysis):
    explainer, rows = explainer_of(analysis, "logistic"), analysis.table.frame[:80]
    texts, values = reason_columns(explainer, rows, 0.2, 5), explainer.contributions(rows)
    flagged = explainer.score(explainer.encode(rows)) > 0.2
    assert 0 < flagged.sum() < len(rows)
    assert list((texts != "").sum(axis=1)) == list((values > 0).sum(axis=1) * flagged)
    for text, name in zip(texts["reason_1"][flagged], values.idxmax(axis=1)[flagged], strict=True):
        assert re.fullmatch(rf"{name} is .+ \(\+0\.\d+\)", text)
    assert (reason_columns(explainer, rows, 1.0, 2) == "").all(axis=None)


def test_the_score_command_adds_reasons_after_the_flag(analysis, tmp_path, capsys):
    (tmp_path / "saved.skewlens").write_bytes(to_archive(analysis.state))
    dated()[:60].iloc[:, ::-1].to_csv(tmp_path / "new.csv", index=False)
    main(["score", str(tmp_path / "saved.skewlens"), str(tmp_path / "new.csv"), "--model", "forest", "--reasons", "2"])
    scored = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert list(scored.columns[-4:]) == ["score", "flagged", "reason_1", "reason_2"]
    flagged = scored[scored["flagged"] == 1]
    assert scored["reason_1"].count() == len(flagged) > 0
    leading = explainer_of(analysis, "forest").contributions(analysis.table.frame[:60]).idxmax(axis=1)
    assert all(text.startswith(leading[row]) for row, text in flagged["reason_1"].items())


def test_a_numeric_target_gives_every_row_reasons_either_way():
    frame = dated(300).assign(outcome=lambda frame: frame[AMOUNT] / 10 + np.random.default_rng(7).normal(0, 30, 300))
    analysis = fitted(frame, "logistic", split="stratified", include=(AMOUNT,))
    texts = reason_columns(explainer_of(analysis, "logistic"), analysis.table.frame[:30], None, 1)["reason_1"]
    assert set(texts.str.extract(r"\(([-+])[\d.,]+\)$")[0]) == {"+", "-"}
    assert texts.str.startswith(AMOUNT).mean() > 0.7


def test_the_smallest_change_is_the_nearest_training_value_that_crosses(analysis):
    explainer = explainer_of(analysis, "logistic")
    row = explainer.edited(analysis.table.frame[:1], {AMOUNT: 2500})
    threshold = explainer.what_if(row, {AMOUNT: 1500})
    (way,) = smallest_changes(explainer, row, threshold, [AMOUNT]).found
    assert [change.value for change in way.changes] == [explainer.typical_rows[AMOUNT].loc[lambda a: a <= 1500].max()]
    assert "instead of 2,500, it would score" in way.sentence
    assert smallest_changes(explainer, row, threshold, []).sentence.startswith("No realistic change")


def test_a_change_never_makes_a_row_that_training_plainly_lacks():
    rng = np.random.default_rng(0)
    age = rng.integers(18, 70, 1500)
    years = (rng.random(1500) * (age - 17)).astype(int)
    frame = pd.DataFrame(
        {"age": age, "years": years, "outcome": np.where(rng.random(1500) < 0.4 / (1 + years / 4), 1, 0)}
    )
    explainer = explainer_of(fitted(frame, "logistic"), "logistic")
    for years_old, is_possible in ((60, True), (19, False)):
        row = explainer.edited(explainer.table.frame[:1], {"age": years_old, "years": 1})
        threshold = explainer.what_if(row, {"years": 25})
        assert bool(smallest_changes(explainer, row, threshold, ["years"]).found) == is_possible


def test_a_path_ends_in_the_rule_that_gave_the_score(analysis):
    tree, prim = explainer_of(analysis, "tree"), explainer_of(analysis, "prim")
    for position in range(30):
        row = analysis.table.frame.iloc[[position]]
        leaf, box = rule_path(tree, row), rule_path(prim, row)
        assert tree.model.tree_.values[leaf.place] == tree.what_if(row, {})
        assert tree.model.schema_.names[tree.model.tree_.branch(1).feature] in leaf.steps[0]
        assert prim.model.rules()[box.place].value == prim.what_if(row, {})
        assert ("outside" in box.sentence) == (box.place == len(prim.model.boxes_))
    assert rule_path(explainer_of(analysis, "forest"), row) is None
