from dataclasses import replace

import numpy as np
import pytest

from engine.analysis.scoring import score_file
from engine.analysis.settings import Settings
from engine.errors import InputError
from engine.evaluation.business import Costs, Terms, cost_with_interval
from engine.evaluation.decisions import Decisions, Pin, Segmenting
from engine.evaluation.promise import against_promise
from engine.evaluation.spelling import parse_rule
from engine.evaluation.summary import summarise
from engine.evaluation.thresholds import Threshold, decision_of, live_pins
from engine.evaluation.zones import count_zones, next_in_line
from engine.views.report.method import describe_method
from tests.scores import scored_rows, scored_table
from tests.tables import loaded, source_of

COSTS = Costs(tp=1, fp=6, fn=10, tn=-0.1, fp_share=0.08, fn_share=0.45, review=2)


def deciding(column="crowded", **choices):
    analysis = loaded(scored_table(), scores=(column,))
    analysis.decide(lambda _: Decisions(**choices))
    return analysis


@pytest.mark.parametrize("seed", range(3))
def test_the_cheapest_review_threshold_is_found_and_costed_as_by_hand(seed):
    rows, rng = scored_rows(400, seed, decimals=2), np.random.default_rng(seed)
    amounts, weights = rng.lognormal(2, size=400), rng.uniform(0.5, 2, 400)
    rows = replace(rows, weights=weights)

    def by_hand(review):
        if_positive = np.select([rows.scores > 0.4, rows.scores > review], [1, 3], 10 + 0.45 * amounts)
        if_negative = np.select([rows.scores > 0.4, rows.scores > review], [6 + 0.08 * amounts, 1.9], -0.1)
        return weights @ np.where(rows.actual == 1, if_positive, if_negative)

    review = next_in_line(parse_rule("cost"), rows, 0.4, Terms(COSTS), amounts).value
    least = min(map(by_hand, [-1, *rows.scores[rows.scores <= 0.4]]))
    zones = count_zones(rows, 0.4, review, Terms(COSTS), amounts).values()
    total, low, high = cost_with_interval(rows, 0.4, Terms(COSTS), amounts, review)
    assert [by_hand(review), sum(zone.cost for zone in zones), total] == pytest.approx([least] * 3)
    assert low < least < high


def test_a_budget_of_reviews_comes_after_the_flags_at_the_volume_in_use():
    rows = scored_rows()
    for spelling in ("alerts:20", "alerts:5%"):
        review = next_in_line(parse_rule(spelling), rows, 0.3, Terms(volume=400)).value
        assert np.sum((rows.scores > review) & (rows.scores <= 0.3)) == 50


@pytest.mark.parametrize("rule", ["recall:0.1", "0.9", "alerts:0", "cost"])
def test_a_review_rule_that_the_flags_exhaust_reviews_nobody_and_says_so(rule):
    decision = decision_of(deciding(rule="cost:1,9", review_rule=rule).evaluation)
    assert decision.review.value == decision.threshold.value
    assert "nobody is reviewed" in decision.review.shortfall


def test_results_scored_files_and_settings_carry_both_thresholds():
    analysis = deciding(rule="precision:0.6", review_rule="recall:0.9", costs=replace(COSTS, amount_column="amount"))
    result = analysis.results()[0]
    summary = summarise(analysis.evaluation)["models"]["crowded"]
    rows = score_file(analysis.state, result, source_of(scored_table().iloc[result.rows("test")])).rows
    for name, zone in summary["review"]["zones"].items():
        outcomes = rows["outcome"][rows["decision"] == name]
        assert (zone["rows"], zone["positives"]) == (len(outcomes), sum(outcomes == "fraud"))
    assert rows["flagged"].eq(1).equals(rows["decision"].eq("flag"))
    assert (
        "A miss costs 10 plus 45% of its amount, a false alarm 6 plus 8%"
        in describe_method(analysis.evaluation)["Costs"]
    )

    pins = [Pin(result.key, 0.02), Pin(result.key, 0.02, review=0.004, review_rule="alerts:5")]
    analysis.decide(lambda old: old.with_review(result.key, 0.003, "test").with_pin(pins[0]).with_pin(pins[1]))
    assert [pin.review and pin.review.reason[:4] for pin in live_pins(analysis.evaluation)] == [None, "Kept"]
    analysis.decide(lambda old: old.with_reported(Segmenting("amount", (10.0, 40.5), "under 10"), True))
    settings = Settings.loads(Settings.of(analysis.state).dumps().encode(), "settings.json")
    assert settings.on(result.dataset)[1] == analysis.state.decisions


def test_exported_scores_can_be_brought_to_the_base_rate_in_use():
    analysis, table = deciding(base_rate=0.01), scored_table()
    result = analysis.results()[0]
    rows = score_file(analysis.state, result, source_of(table), at_base_rate=True).rows
    odds = rows[["score", "score_at_base_rate"]].transform(lambda share: share / (1 - share))
    seen = result.scored("validation").actual.mean()
    np.testing.assert_allclose(odds["score_at_base_rate"] / odds["score"], (1 / 99) / (seen / (1 - seen)))
    for refused, cause in ((deciding(), "No base rate"), (deciding("points", base_rate=0.01), "not probabilities")):
        with pytest.raises(InputError, match=cause):
            score_file(refused.state, refused.results()[0], source_of(table), at_base_rate=True)


@pytest.mark.parametrize(("recall", "words"), [(0.95, None), (0.88, "within luck"), (0.6, "Do not rely")])
def test_test_rows_below_a_guarantee_get_their_sentence(recall, words):
    evaluation = deciding().evaluation
    scored = evaluation.scored(model := evaluation.models[0])
    value = np.quantile(scored.scores[scored.actual == 1], 1 - recall)
    sentence = against_promise(evaluation, model, Threshold(value, "", "guaranteed-recall:0.9", aimed=0.5))
    assert words in sentence if words else not sentence
