"""A row's card agrees with the models and the counts, and reaches the report only when asked."""

import io
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from engine.analysis.row_card import RowCard, _beside, reported_cards
from engine.analysis.rows import file_row, find_rows, table_row, worst_mistake
from engine.analysis.saving import from_archive, to_archive
from engine.analysis.scoring import score_file
from engine.analysis.what_if import WhatIf
from engine.errors import InputError
from engine.evaluation.decisions import Decisions
from engine.exports.documents import report_of
from engine.inspection.inspector import Inspector
from engine.progress import Monitor
from engine.views.influence import boundary, importance_figure, jittered, level_ticks
from engine.views.prim_cards import box_cards
from engine.views.row import reasons_figure
from engine.views.tree_cards import own_cards
from tests.tables import claims, fitted, source_of

MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    return claims(600).assign(
        claim_id=[f"C-{number:04}x" for number in range(600)],
        opened=pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 700, 600), "D"),
        month=rng.choice(MONTHS, 600),
        weight=rng.integers(1, 9, 600),
    )


@pytest.fixture(scope="module")
def analysis(table):
    return fitted(table, "tree", "logistic")


@pytest.fixture(scope="module")
def crossed(table):
    return fitted(table, "tree", "prim", evaluate="cv", weight="weight")


def card_of(analysis, number, name="logistic"):
    return RowCard(analysis.state, analysis.state.result(name), table_row(analysis.table, analysis.dataset, number))


@pytest.mark.parametrize(
    ("text", "rows"), [(" c-0042X ", [42]), ("42", [42]), ("C-059", range(590, 600)), ("Nord", []), ("(", [])]
)
def test_rows_are_found_by_identifier_or_number(analysis, text, rows):
    assert find_rows(analysis.table, analysis.dataset, text).tolist() == list(rows)


def test_the_card_of_a_missed_row_gives_the_scores_that_were_counted(analysis):
    number = worst_mistake(result := analysis.state.result("logistic"))
    card, test = card_of(analysis, number), result.scored("test")
    assert card.row.title == f"Row {number}, claim_id C-{number:04}x"
    assert card.explanation.score == pytest.approx(test.scores[test.actual == 1].min())
    assert card.headline.endswith(": missed.")
    counted = [result.run.scores[card.row.position] for result in analysis.results()]
    assert card.scores["Score"].astype(float).tolist() == pytest.approx(counted, rel=0.006)
    steps = reasons_figure(card.explanation, card.threshold, "red").data[0]
    assert steps.base[-1] + steps.x[-1] == pytest.approx(card.explanation.score)


def test_a_row_between_the_two_thresholds_goes_to_review(analysis):
    card = card_of(analysis, 3)
    score, key = card.explanation.score, card.result.key
    decisions = Decisions().with_threshold(key, score + 0.01, "test").with_review(key, score - 1e-4, "test")
    reviewed = replace(card, state=replace(card.state, decisions=decisions))
    assert "sent to review" in reviewed.headline
    assert reviewed.scores["Decision"].iloc[1] == "sent to review" != card.scores["Decision"].iloc[1]


def test_typed_values_score_as_the_same_row_would_in_a_file(analysis, table):
    card, edited = card_of(analysis, 4), table.head(50).copy()
    edited.loc[4, ["amount", "age", "opened", "region"]] = 1250.5, np.nan, pd.Timestamp("2025-03-01"), "Süd"
    score = score_file(analysis.state, card.result, source_of(edited)).rows["score"].iloc[4]
    what_if = WhatIf(card, card.explainer)
    assert card.verdict(score) in what_if.answer(
        {"amount": "1,250.5", "age": " ", "opened": "2025-03-01", "region": "Süd"}
    )
    own = {name: what_if.field(name)["own"] for name in card.explainer.columns}
    assert card.verdict(card.explanation.score) in what_if.answer(own)
    for wrong in ({"opened": "soon"}, {"amount": "1e999"}, {"outcome": "ok"}):
        with pytest.raises(InputError):
            what_if.answer(wrong)


def test_a_score_is_never_rounded_across_the_threshold():
    assert (_beside(0.200004, 0.2), _beside(0.19996, 0.19997), _beside(0.123456, 0.2)) == (
        "0.200004",
        "0.19996",
        "0.123",
    )


def test_only_added_rows_are_reported_and_they_survive_saving(analysis, table):
    result = analysis.state.result("logistic")
    unusual = table.head(50).copy()
    unusual.loc[3, ["age", "region"]] = np.nan, "Atlantis"
    new = file_row(analysis.table, analysis.dataset, analysis.dataset.columns, source_of(unusual, "march.csv"), 3)
    cards = [card_of(analysis, 7), RowCard(analysis.state, result, new)]
    assert cards[1].headline.startswith(f"It has outcome = {table['outcome'][3]}.")
    for card in cards:
        analysis.decide(lambda decisions, card=card: card.reported(decisions, True))
    state = from_archive(io.BytesIO(to_archive(analysis.state)), "saved")
    for card, again in zip(cards, reported_cards(state), strict=True):
        assert again.explainer.what_if(again.row.frame, {}) == card.explanation.score
        assert again.headline == card.headline
        assert again.is_reported
    report = report_of(state)
    assert set(re.findall(r"C-\d{4}x", report)) == {"C-0007x", "C-0003x"}
    assert "Row 3 of march.csv" in report
    for card in reported_cards(analysis.state):
        analysis.decide(lambda decisions, card=card: card.reported(decisions, False))
    assert "C-0007x" not in report_of(analysis.state)


def test_nothing_claims_to_be_held_out_under_cross_validation(crossed):
    tree, prim = crossed.results()
    card = card_of(crossed, 5, "tree")
    assert "trained on this row" in card.headline
    assert float(card.scores["Fitted without it"][0]) == pytest.approx(tree.run.scores[5], rel=0.006)
    assert "test row" not in str(box_cards(prim)) + str(own_cards(tree))
    inspector = Inspector(tree)
    assert "training rows" in importance_figure(inspector, inspector.importance(Monitor())).layout.xaxis.title.text


def test_a_cards_share_is_weighted(crossed, table):
    share = np.average(table["outcome"] == "fraud", weights=table["weight"])
    assert abs(share - (table["outcome"] == "fraud").mean()) > 0.002
    assert float(own_cards(crossed.results()[0])["cards"][0]["figure"][:-1]) == pytest.approx(100 * share, abs=0.051)


def test_months_stand_in_order_with_their_own_dots(analysis):
    inspector = Inspector(analysis.state.result("logistic"))
    column = inspector.model.schema_.names.index("month")
    ticks = level_ticks(inspector.features[column], inspector.grid(column))
    assert list(ticks["ticktext"]) == MONTHS
    under_dots = np.array(MONTHS)[jittered(inspector, inspector.X, column).round().astype(int)]
    assert under_dots.tolist() == analysis.dataset.X["month"].iloc[inspector.rows].tolist()


def test_the_boundary_parts_flagged_cells_from_the_others(analysis):
    inspector = Inspector(analysis.state.result("logistic"))
    scores = inspector.surface({column: inspector.grid(column) for column in (0, 2)})
    flagged = scores > (threshold := np.median(scores))
    upright = {(i + 1, j, i + 1, j + 1) for i, j in np.argwhere(flagged[1:] != flagged[:-1])}
    level = {(i, j + 1, i + 1, j + 1) for i, j in np.argwhere(flagged[:, 1:] != flagged[:, :-1])}
    pieces = boundary(inspector, 0, 2, scores)["pieces"]
    assert {tuple(ends) for *ends, low, high in pieces if low <= threshold < high} == upright | level != set()
